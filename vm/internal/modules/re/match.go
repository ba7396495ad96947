package re

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/capy/capy/vm/internal/algo/regex"
	"github.com/capy/capy/vm/internal/object"
)

var matchType = object.NewType("re.Match", matchClass{})

const matchSize = 96

// match is a successful match. Its spans are byte offsets.
type match struct {
	object.Header
	subject
	pattern     *pattern
	pos, endpos int
	lastGroup   int
	spans       []int
}

// inlineMatch keeps a few spans in the same allocation as their match.
type inlineMatch[A any] struct {
	match
	room A
}

func (c *cursor) newMatch(t *object.Thread, spans []int) object.Value {
	var m *match
	switch {
	case len(spans) <= 4:
		block := new(inlineMatch[[4]int])
		m, block.spans = &block.match, block.room[:len(spans)]
	case len(spans) <= 12:
		block := new(inlineMatch[[12]int])
		m, block.spans = &block.match, block.room[:len(spans)]
	default:
		m = &match{spans: make([]int, len(spans))}
	}
	copy(m.spans, spans)
	m.subject, m.pattern, m.pos, m.endpos = c.subject, c.pattern, c.pos, c.endpos
	m.lastGroup = c.pattern.matcher.LastGroup()
	t.Charge(matchSize + 8*len(spans))
	return object.Ref(m)
}

func (*match) Type() *object.Type { return matchType }

func (m *match) Walk(w *object.Walker) {
	w.Bytes(8 * cap(m.spans))
	w.Value(m.value)
	object.Visit(w, m.pattern)
}

// ReportsAll makes it an [object.Accountable].
func (*match) ReportsAll() bool { return true }

// groupNumber resolves a group's number or name. Nil is the whole match.
func (m *match) groupNumber(t *object.Thread, key object.Value) (group int, err error) {
	prog := m.pattern.prog
	if key.IsNil() {
		return 0, nil
	} else if key.IsInt() {
		group = int(key.Int64())
	} else if name := key.AsStr(); name != nil {
		if group, ok := prog.Index(name.String()); ok {
			return group, t.TickBytes(name.Len())
		}
		group = -1
	} else if key.HasIndex() {
		group, err = t.ToClampedInt(key)
	} else if group = -1; len(prog.Names()) > 0 {
		_, err = t.HashKey(key, "dict key")
	}
	if err == nil && (group < 0 || group > prog.Groups()) {
		err = t.Errorf(object.IndexError, "no such group")
	}
	return group, err
}

func getGroup(t *object.Thread, self, key object.Value) (object.Value, error) {
	m := object.Self[*match](self)
	group, err := m.groupNumber(t, key)
	if err != nil {
		return object.Nil, err
	}
	return m.group(t, m.spans, group, object.None), nil
}

func (m *match) bound(i int) object.Value { return object.Int(m.index(m.spans[i])) }

func (m *match) span(t *object.Thread, group int) object.Value {
	return t.NewTuple(m.bound(2*group), m.bound(2*group+1))
}

type matchClass struct{}

func (matchClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Generic()
	b.CopiesAsItselfWith("", "memo, /")
	b.GetItem, b.Repr = getGroup, matchRepr
	b.Iter = func(t *object.Thread, _ object.Value) (object.Value, error) {
		return object.Nil, t.TypeErrorf("'re.Match' object is not iterable")
	}
	b.Method("group", "*groups", matchGroup)
	b.Method("groups", "default=", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		m := object.Self[*match](self)
		return m.groups(t, m.spans, a[0].Or(object.None))
	})
	b.Method("groupdict", "default=", matchGroupDict)
	b.Method("expand", "template", expand)

	position := func(name string, get func(t *object.Thread, m *match, group int) object.Value) {
		b.Method(name, "group=, /", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
			m := object.Self[*match](self)
			group, err := m.groupNumber(t, a[0])
			if err != nil {
				return object.Nil, err
			}
			return get(t, m, group), nil
		})
	}
	position("start", func(_ *object.Thread, m *match, group int) object.Value { return m.bound(2 * group) })
	position("end", func(_ *object.Thread, m *match, group int) object.Value { return m.bound(2*group + 1) })
	position("span", func(t *object.Thread, m *match, group int) object.Value { return m.span(t, group) })
	defineMatchAttributes(b)
}

func defineMatchAttributes(b *object.TypeBuilder) {
	attribute := func(name string, get func(t *object.Thread, m *match) object.Value) {
		b.Getter(name, func(t *object.Thread, self object.Value) (object.Value, error) {
			return get(t, object.Self[*match](self)), nil
		})
	}
	attribute("string", func(_ *object.Thread, m *match) object.Value { return m.value })
	attribute("re", func(_ *object.Thread, m *match) object.Value { return object.Ref(m.pattern) })
	attribute("pos", func(_ *object.Thread, m *match) object.Value { return object.Int(m.pos) })
	attribute("endpos", func(_ *object.Thread, m *match) object.Value { return object.Int(m.endpos) })
	attribute("lastindex", func(_ *object.Thread, m *match) object.Value {
		if m.lastGroup == 0 {
			return object.None
		}
		return object.Int(m.lastGroup)
	})
	attribute("lastgroup", func(t *object.Thread, m *match) object.Value {
		names := m.pattern.prog.Names()
		at, found := slices.BinarySearchFunc(names, m.lastGroup, func(g regex.NamedGroup, index int) int { return g.Index - index })
		if !found {
			return object.None
		}
		return t.NewStr(names[at].Name)
	})
	attribute("regs", func(t *object.Thread, m *match) object.Value {
		regs := t.AllocTuple(len(m.spans) / 2)
		for group := range regs.Len() {
			regs.Items()[group] = m.span(t, group)
		}
		t.Spend(8 * regs.Len())
		return regs.Value()
	})
}

func matchGroup(t *object.Thread, self object.Value, keys []object.Value) (object.Value, error) {
	if len(keys) == 0 {
		return getGroup(t, self, object.Nil)
	}
	return t.GetEach(self, keys, getGroup)
}

func matchGroupDict(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	m := object.Self[*match](self)
	names, err := m.pattern.groupIndex(t)
	if err != nil {
		return object.Nil, err
	}
	groups := t.NewDict()
	for name, group := range names.All() {
		value := m.group(t, m.spans, int(group.Int64()), a[0].Or(object.None))
		if err := cmp.Or(groups.Set(t, name, value), t.Tick(4)); err != nil {
			return object.Nil, err
		}
	}
	return groups.Value(), nil
}

func matchRepr(t *object.Thread, self object.Value) (object.Value, error) {
	m := object.Self[*match](self)
	matched, err := clippedRepr(t, m.group(t, m.spans, 0, object.None), 50)
	if err != nil {
		return object.Nil, err
	}
	return t.NewStr(fmt.Sprintf("<re.Match object; span=(%d, %d), match=%s>", m.index(m.spans[0]), m.index(m.spans[1]), matched)), nil
}
