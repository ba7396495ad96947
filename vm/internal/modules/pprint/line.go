package pprint

import (
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

var (
	nameRepr  = object.Intern("__repr__")
	nameItems = object.Intern("items")
	grouped   = object.Intern("_d")
)

// showsAs reports whether v is of a builtin class, and has not replaced its repr.
func showsAs(v value, class *object.Type) bool {
	return v.Type() == class || v.Is(class) && v.Type().Lookup(nameRepr) == class.Lookup(nameRepr)
}

// repr returns v on one line.
func (p *printer) repr(v value, level int) *object.Str {
	return p.build(func() { p.addLine(v, level) })
}

func (p *printer) addLine(v value, level int) {
	switch {
	case !p.OK(p.T.Tick(4)):
	case p.isCustom:
		p.addCustom(v, level)
	default:
		p.addPlain(v, level)
	}
}

// addCustom asks the format method of a subclass.
func (p *printer) addCustom(v value, level int) {
	t, context := p.T, p.T.NewDict()
	if !p.context.IsNil() {
		p.OK(context.Update(t, p.context))
	}
	for _, container := range p.open {
		p.OK(context.Set(t, object.Int64(t.ID(container)), object.Int(1)))
	}
	depth := object.None
	if p.depth != 0 {
		depth = object.Int(p.depth)
	}
	result := p.CallMethod(p.self, nameFormat, v, context.Value(), depth, object.Int(level))
	if p.Err != nil {
		return
	}
	if parts, err := t.Unpack(result, 3); p.OK(err) {
		text, readable, recursive := parts[0], parts[1], parts[2]
		if s, err := t.StrArg(text, "the text from format()"); p.OK(err) {
			p.out.Add(s.String())
			p.unreadable = !p.Truth(readable) || p.unreadable
			p.recursive = p.Truth(recursive) || p.recursive
		}
	}
}

func (p *printer) isOpen(v value) bool {
	p.T.Spend(len(p.open))
	if slices.Contains(p.open, v) {
		return true
	}
	if p.context.IsNil() {
		return false
	}
	found, err := p.T.Contains(p.context, object.Int64(p.T.ID(v)))
	return p.OK(err) && found
}

// inside runs show with v marked as open.
func (p *printer) inside(v value, show func()) {
	if p.Err != nil || !p.OK(p.T.Enter()) {
		return
	}
	p.open = append(p.open, v)
	show()
	p.open = p.open[:len(p.open)-1]
	p.T.Leave()
}

func (p *printer) addRecursion(v value) {
	p.unreadable, p.recursive = true, true
	p.out.Add("<Recursion on " + v.Type().Name() + " with id=")
	p.out.AddInt(p.T.ID(v))
	p.out.AddByte('>')
}

func (p *printer) addRepr(v value) {
	if p.Err == nil {
		p.OK(p.out.AddRepr(v))
	}
}

func (p *printer) addPlain(v value, level int) {
	switch {
	case p.underscores && showsAs(v, object.IntType):
		if s, err := p.T.Format(v, grouped); p.OK(err) {
			p.out.Add(s.String())
		}
	case showsAs(v, object.DictType):
		p.addContainer(v, v.AsDict().Len(), "{", "}", level)
	case showsAs(v, object.ListType):
		p.addContainer(v, v.ListToRead().Len(), "[", "]", level)
	case showsAs(v, object.TupleType):
		p.addContainer(v, v.AsTuple().Len(), "(", tupleEnd(v), level)
	default:
		start := p.out.Len()
		p.addRepr(v)
		if text := p.out.View()[min(start, p.out.Len()):]; text == "" || strings.HasPrefix(text, "<") {
			p.unreadable = true
		}
	}
}

func tupleEnd(tuple value) string {
	if tuple.AsTuple().Len() == 1 {
		return ",)"
	}
	return ")"
}

func (p *printer) addContainer(v value, length int, opening, closing string, level int) {
	switch {
	case length == 0:
		p.out.Add(opening + closing)
	case p.depth != 0 && level >= p.depth:
		p.unreadable, p.recursive = true, p.isOpen(v) || p.recursive
		p.out.Add(opening + "..." + closing)
	case p.isOpen(v):
		p.addRecursion(v)
	default:
		p.out.Add(opening)
		p.inside(v, func() { p.addMembers(v, level+1) })
		p.out.Add(closing)
	}
}

func (p *printer) addMembers(v value, level int) {
	isDict, members := v.AsDict() != nil, []value(nil)
	if isDict {
		members = p.entries(v)
	} else {
		members = p.items(v)
	}
	for i := 0; i < len(members) && p.Err == nil; i++ {
		if isDict && i%2 == 1 {
			p.out.Add(": ")
		} else if i > 0 {
			p.out.Add(", ")
		}
		p.addLine(members[i], level)
	}
}

// entries returns the keys and values of a dict in turn, in the order to show them.
func (p *printer) entries(dict value) []value {
	return p.flatten(p.CallMethod(dict, nameItems), p.sortDicts)
}

// flatten returns the halves of pairs in turn.
func (p *printer) flatten(pairs value, sort bool) []value {
	items := p.items(pairs)
	if sort {
		items = p.sorted(items, true)
	}
	flat := p.T.NewList()
	for _, item := range items {
		if pair, err := p.T.Unpack(item, 2); !p.OK(err) || !p.OK(flat.AppendAll(p.T, pair)) || !p.OK(p.T.Tick(2)) {
			return nil
		}
	}
	return flat.Items
}

// sorted orders values of any types, or pairs by their first halves.
func (p *printer) sorted(items []value, arePairs bool) []value {
	list := p.T.NewList()
	if len(items) < 2 || !p.OK(list.AppendAll(p.T, items)) {
		return items
	}
	key := p.T.NewFunction("key", "item", func(t *thread, _ value, a []value) (value, error) {
		if !arePairs {
			return t.New(&sortKey{item: a[0]}), nil
		}
		first, err := t.GetItem(a[0], object.Int(0))
		return t.New(&sortKey{item: first}), err
	})
	if !p.OK(list.Sort(p.T, key, false)) {
		return nil
	}
	return list.Items
}

// sortKey orders values that cannot be compared by their classes' names.
type sortKey struct {
	object.Header
	item value
}

var sortKeyType = object.NewType("pprint._safe_key", sortKeyClass{})

func (*sortKey) Type() *object.Type { return sortKeyType }

type sortKeyClass struct{}

func (sortKeyClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Compare = func(t *thread, self, other value, op object.CompareOp) (value, error) {
		key, ok := object.As[*sortKey](other)
		if !ok || op != object.OpLt {
			return object.NotImplemented, nil
		}
		x, y := object.Self[*sortKey](self).item, key.item
		less, err := t.Less(x, y)
		if object.Catch(err, object.TypeError) == nil {
			return object.Bool(less), err
		}
		// CPython orders values of one class by address, which as a rule is the order they came in.
		return object.Bool(t.Describe(x.Type().Value()) < t.Describe(y.Type().Value())), nil
	}
}
