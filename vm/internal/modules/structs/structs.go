// Package structs is Python's struct module.
package structs

import "github.com/capy/capy/vm/internal/object"

// Module is struct.
var Module = object.NewModule("struct", define)

var (
	errorType  = object.NewExceptionType("struct.error", object.ExceptionType)
	structType = object.NewType("_struct.Struct", structClass{})

	nameEncode = object.Intern("encode")
)

// operation is a method of Struct, and with a format in front a function of the module.
type operation struct {
	name, method, function string
	apply                  func(l *layout, t *object.Thread, a []object.Value) (object.Value, error)
}

func operations() []operation {
	return []operation{
		{"pack", "*values", "*values", (*layout).pack},
		{"pack_into", "*values", "*values", (*layout).packInto},
		{"unpack", "buffer, /", "format, buffer, /", (*layout).unpack},
		{"unpack_from", "buffer, offset=", "format, /, buffer, offset=", (*layout).unpackFrom},
		{"iter_unpack", "buffer, /", "format, buffer, /", (*layout).iterUnpack},
	}
}

func define(b *object.ModuleBuilder) {
	b.Types(errorType, structType)
	size := func(l *layout, _ *object.Thread, _ []object.Value) (object.Value, error) {
		return object.Int(l.size), nil
	}
	for _, op := range append(operations(), operation{name: "calcsize", function: "format, /", apply: size}) {
		b.Function(op.name, op.function, func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
			if len(a) == 0 {
				return object.Nil, t.TypeErrorf("missing format argument")
			}
			c, err := recent(t, a[0])
			if err != nil {
				return object.Nil, err
			}
			return op.apply(&c.layout, t, a[1:])
		})
	}
}

// compiled is a Struct.
type compiled struct {
	object.Header
	layout
}

func (*compiled) Type() *object.Type { return structType }

func (c *compiled) Walk(w *object.Walker) { w.Bytes(len(c.format) + cap(c.fields)*fieldSize) }

func formatText(t *object.Thread, v object.Value) (string, error) {
	if s := v.AsStr(); s != nil && s.IsASCII() {
		return s.String(), nil
	} else if s != nil {
		_, err := t.CallMethod(s.Value(), nameEncode, t.NewStr("ascii"))
		return "", err
	}
	if data, ok := object.As[*object.Bytes](v); ok {
		return data.Data(), nil
	}
	return "", t.TypeErrorf("Struct() argument 1 must be a str or bytes object, not %s", v.TypeName())
}

func (c *compiled) compile(t *object.Thread, format string) error {
	defer t.ReleaseScratch(t.ScratchMark())
	l, err := parseFormat(&t.Meter, format)
	if message, ok := err.(formatError); ok {
		return t.Errorf(errorType, "%s", message)
	}
	if err == nil {
		c.layout, c.format = l, format
	}
	return err
}

// state holds the short formats that a run has used lately, by hash.
type state struct {
	object.Header
	formats [32]*compiled
}

const maxKeptFormat = 128

func (*state) Type() *object.Type { return object.ObjectType }

func (s *state) Walk(w *object.Walker) {
	for _, c := range s.formats {
		object.Visit(w, c)
	}
}

// recent returns a Struct for a format. No script may see it.
func recent(t *object.Thread, v object.Value) (*compiled, error) {
	format, err := formatText(t, v)
	if err != nil {
		return nil, err
	}
	slot := new(*compiled)
	if len(format) <= maxKeptFormat {
		s := object.State(t, func() *state { return &state{} })
		slot = &s.formats[object.HashText(format)%uint32(len(s.formats))]
	}
	if *slot == nil || (*slot).format != format {
		c := &compiled{}
		t.New(c)
		if err := c.compile(t, format); err != nil {
			return nil, err
		}
		*slot = c
	}
	return *slot, nil
}

type structClass struct{}

func (structClass) Define(b *object.TypeBuilder) {
	b.New(object.AnyArguments, func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		return t.New(&compiled{}), nil
	})
	b.Init("format", func(t *object.Thread, self object.Value, a []object.Value) error {
		format, err := formatText(t, a[0])
		if err != nil {
			return err
		}
		return object.Self[*compiled](self).compile(t, format)
	})
	for _, op := range operations() {
		b.Method(op.name, op.method, func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
			l := object.Self[*compiled](self).layout // a copy, since a callback may call __init__ again
			return op.apply(&l, t, a)
		})
	}
	b.Getter("format", func(t *object.Thread, self object.Value) (object.Value, error) {
		return t.NewStr(object.Self[*compiled](self).format), nil
	})
	b.Getter("size", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Int(object.Self[*compiled](self).size), nil
	})
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return t.NewStr(self.Type().Name() + "(" + t.Describe(t.NewStr(object.Self[*compiled](self).format)) + ")"), nil
	}
}
