// Package csv is Python's csv module.
package csv

import "github.com/capy/capy/vm/internal/object"

// Module is csv.
var Module = object.NewModule("csv", define)

var errorType = object.NewExceptionType("_csv.Error", object.ExceptionType)

// The values of a dialect's quoting.
const (
	quoteMinimal = iota
	quoteAll
	quoteNonNumeric
	quoteNone
	quoteStrings
	quoteNotNull
)

const defaultFieldLimit = 128 << 10

func define(b *object.ModuleBuilder) {
	b.Types(errorType, dialectBaseType, excelType, excelTabType, unixType, dictReaderType, dictWriterType, snifferType)
	for value, name := range []string{"MINIMAL", "ALL", "NONNUMERIC", "NONE", "STRINGS", "NOTNULL"} {
		b.Const("QUOTE_"+name, object.Int(value))
	}
	b.Function("reader", "iterable, /, dialect=, **fmtparams", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return newReader(t, a[0], a[1], a[2])
	})
	b.Function("writer", "fileobj, /, dialect=, **fmtparams", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return newWriter(t, a[0], a[1], a[2])
	})
	b.Function("register_dialect", "name, /, dialect=, **fmtparams", registerDialect)
	b.Function("unregister_dialect", "name", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		removed, err := stateOf(t).registry(t).Delete(t, a[0])
		if err == nil && removed.IsNil() {
			err = t.Errorf(errorType, "unknown dialect")
		}
		return object.None, err
	})
	b.Function("get_dialect", "name", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return namedDialect(t, a[0])
	})
	b.Function("list_dialects", "", func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		return t.Call(object.ListType.Value(), stateOf(t).registry(t).Value())
	})
	b.Function("field_size_limit", "new_limit=", fieldSizeLimit)
}

// state is a run's dialects and its limit on fields.
type state struct {
	object.Header
	dialects   *object.Dict
	fieldLimit int
}

func stateOf(t *object.Thread) *state {
	return object.State(t, func() *state { return &state{fieldLimit: defaultFieldLimit} })
}

func (*state) Type() *object.Type { return object.ObjectType }

func (s *state) registry(t *object.Thread) *object.Dict {
	if s.dialects == nil {
		tab, unix := excelDialect(), excelDialect()
		tab.delimiter = '\t'
		unix.terminator, unix.quoting = object.ASCIIChar('\n').ExactStr(), quoteAll
		s.dialects = t.AllocDict(0)
		s.dialects.SetStr(t, nameExcel, t.New(excelDialect()))
		s.dialects.SetStr(t, object.Intern("excel-tab"), t.New(tab))
		s.dialects.SetStr(t, object.Intern("unix"), t.New(unix))
	}
	return s.dialects
}

func namedDialect(t *object.Thread, name object.Value) (object.Value, error) {
	found, err := stateOf(t).registry(t).Get(t, name)
	if err == nil && found.IsNil() {
		err = t.Errorf(errorType, "unknown dialect")
	}
	return found, err
}

func registerDialect(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	if a[0].AsStr() == nil {
		return object.Nil, t.TypeErrorf("dialect name must be a string")
	}
	d, err := newDialect(t, a[1], a[2])
	if err != nil {
		return object.Nil, err
	}
	return object.None, stateOf(t).registry(t).Set(t, a[0], object.Ref(d))
}

func fieldSizeLimit(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	s := stateOf(t)
	old := object.Int(s.fieldLimit)
	if a[0].IsNil() {
		return old, nil
	}
	if a[0].Type() != object.IntType {
		return object.Nil, t.TypeErrorf("limit must be an integer")
	}
	limit, err := t.ToInt(a[0])
	if err == nil {
		s.fieldLimit = limit
	}
	return old, err
}
