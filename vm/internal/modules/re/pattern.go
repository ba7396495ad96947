package re

import (
	"slices"

	"github.com/capy/capy/vm/internal/algo/regex"
	"github.com/capy/capy/vm/internal/object"
)

var patternType = object.NewType("re.Pattern", patternClass{})

// pattern is a compiled pattern.
type pattern struct {
	object.Header
	source  object.Value
	prog    *regex.Program
	matcher *regex.Matcher // the run's
	// template is the last replacement that was parsed, and names maps names to groups.
	template *template
	names    *object.Dict
}

func (*pattern) Type() *object.Type { return patternType }

func (p *pattern) Walk(w *object.Walker) {
	w.Bytes(p.prog.Size())
	w.Fields()
}

// ReportsAll makes it an [object.Accountable].
func (*pattern) ReportsAll() bool { return true }

// groupIndex returns the dict from names to groups, which a script must not get to change.
func (p *pattern) groupIndex(t *object.Thread) (*object.Dict, error) {
	if p.names == nil {
		names := t.NewDict()
		for _, group := range p.prog.Names() {
			if err := names.Set(t, t.NewStr(group.Name), object.Int(group.Index)); err != nil {
				return nil, err
			}
		}
		p.names = names
	}
	return p.names, nil
}

// scanOperation is a method that takes a subject and bounds, and is a function of the module too.
type scanOperation struct {
	name  string
	apply func(t *object.Thread, p *pattern, subject, pos, endpos object.Value) (object.Value, error)
}

func scanOperations() []scanOperation {
	once := func(name string, mode regex.Mode) scanOperation {
		return scanOperation{name, func(t *object.Thread, p *pattern, subject, pos, endpos object.Value) (object.Value, error) {
			var c cursor
			if err := c.open(t, p, subject, pos, endpos); err != nil {
				return object.Nil, err
			}
			return c.nextMatch(t, mode)
		}}
	}
	return []scanOperation{
		once("match", regex.Match), once("fullmatch", regex.FullMatch), once("search", regex.Search),
		{"findall", findAll}, {"finditer", newScanner(matchIteratorType)},
	}
}

type patternClass struct{}

func (patternClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Generic()
	b.CopiesAsItselfWith("", "memo, /")
	for _, op := range append(scanOperations(), scanOperation{"scanner", newScanner(scannerType)}) {
		b.Method(op.name, "string, pos=, endpos=", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
			return op.apply(t, object.Self[*pattern](self), a[0], a[1], a[2])
		})
	}
	b.Method("split", "string, maxsplit=", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		return object.Self[*pattern](self).split(t, a[0], a[1])
	})
	for _, name := range []string{"sub", "subn"} {
		b.Method(name, "repl, string, count=", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
			return object.Self[*pattern](self).substitute(t, a[0], a[1], a[2], name == "subn")
		})
	}
	b.Getter("pattern", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Self[*pattern](self).source, nil
	})
	b.Getter("flags", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Int(int(object.Self[*pattern](self).prog.Flags())), nil
	})
	b.Getter("groups", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Int(object.Self[*pattern](self).prog.Groups()), nil
	})
	b.Getter("groupindex", groupIndexView)
	b.Repr, b.Compare = patternRepr, comparePatterns
	b.Hash = func(t *object.Thread, self object.Value) (int64, error) {
		p := object.Self[*pattern](self)
		return t.HashItems([]object.Value{p.source, object.Int(int(p.prog.Flags()))})
	}
}

func groupIndexView(t *object.Thread, self object.Value) (object.Value, error) {
	names, err := object.Self[*pattern](self).groupIndex(t)
	if err == nil {
		names, err = names.Copy(t)
	}
	if err != nil {
		return object.Nil, err
	}
	if names.Len() == 0 {
		return names.Value(), nil
	}
	return t.Call(object.MappingProxyType.Value(), names.Value())
}

// clippedRepr returns the first limit characters of repr(v).
func clippedRepr(t *object.Thread, v object.Value, limit int) (string, error) {
	s, err := t.Repr(v)
	if err != nil {
		return "", err
	}
	return s.String()[:s.Offset(min(limit, s.Len()))], nil
}

func patternRepr(t *object.Thread, self object.Value) (object.Value, error) {
	p := object.Self[*pattern](self)
	arguments, err := clippedRepr(t, p.source, 200)
	if err != nil {
		return object.Nil, err
	}
	if flags := p.prog.Flags() &^ regex.Unicode; flags != 0 {
		order := flagNames()
		slices.SortFunc(order, func(a, b flagName) int { return int(a.bit - b.bit) })
		arguments += ", " + spellFlags(int64(uint32(flags)), "re.", order)
	}
	return t.NewStr("re.compile(" + arguments + ")"), nil
}

func comparePatterns(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	p := object.Self[*pattern](self)
	q, ok := object.As[*pattern](other)
	if !ok || op != object.OpEq && op != object.OpNe {
		return object.NotImplemented, nil
	}
	equal, err := t.Equal(p.source, q.source)
	return object.Bool((equal && p.prog.Flags() == q.prog.Flags()) == (op == object.OpEq)), err
}
