package difflib

import (
	"math"
	"slices"

	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/modules/internal/record"
	"github.com/capy/capy/vm/internal/object"
)

var (
	matcherType = object.NewType("difflib.SequenceMatcher", matcherClass{})
	matchType   = record.NewType("difflib.Match", "a b size")

	nameIsJunk   = object.Intern("isjunk")
	nameAutoJunk = object.Intern("autojunk")
	nameSetSeqs  = object.Intern("set_seqs")
	nameSetSeq1  = object.Intern("set_seq1")
	nameSetSeq2  = object.Intern("set_seq2")
	nameFind     = object.Intern("find_longest_match")
	nameBlocks   = object.Intern("get_matching_blocks")
	nameOpcodes  = object.Intern("get_opcodes")

	tags = [...]value{
		equal: object.Intern("equal").Value(), deletion: object.Intern("delete").Value(),
		insertion: object.Intern("insert").Value(), replacement: object.Intern("replace").Value(),
	}
)

type matcher struct {
	object.Header
	object.Attrs
	a, b  value
	index *index
	// These are made on first use, and dropped when a sequence is set.
	comparison      *comparison
	blocks, opcodes *object.List
}

func (*matcher) Type() *object.Type { return matcherType }

func matcherOf(self value) *matcher { return object.Self[*matcher](self) }

func (m *matcher) forget() { m.comparison, m.blocks, m.opcodes = nil, nil, nil }

type matcherClass struct{}

func (matcherClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Generic()
	b.New(object.AnyArguments, func(t *thread, _ value, _ []value) (value, error) { return t.New(&matcher{}), nil })
	b.Init("def isjunk=, a=, b=, autojunk=", initMatcher)
	b.Method("set_seqs", "def a, b", func(t *thread, self value, a []value) (value, error) {
		if _, err := t.CallMethod(self, nameSetSeq1, a[0]); err != nil {
			return object.Nil, err
		}
		_, err := t.CallMethod(self, nameSetSeq2, a[1])
		return object.None, err
	})
	b.Method("set_seq1", "def a", setFirst)
	b.Method("set_seq2", "def b", setSecond)
	b.Method("find_longest_match", "def alo=, ahi=, blo=, bhi=", compared(findLongestMatch))
	b.Method("get_matching_blocks", "def ", compared(getMatchingBlocks))
	b.Method("get_opcodes", "def ", getOpcodes)
	coro.GeneratorMethod(b, "get_grouped_opcodes", "n=", groupOpcodes)
	b.Method("ratio", "def ", compared(func(t *thread, self value, c *comparison, _ []value) (value, error) {
		blocks, err := askForBlocks(t, self)
		return object.Float(c.ratioOf(blocks)), err
	}))
	b.Method("quick_ratio", "def ", compared(func(t *thread, _ value, c *comparison, _ []value) (value, error) {
		ratio, err := c.quickRatio(t)
		return object.Float(ratio), err
	}))
	b.Method("real_quick_ratio", "def ", compared(func(_ *thread, _ value, c *comparison, _ []value) (value, error) {
		return object.Float(lengthRatio(len(c.a), len(c.b.items))), nil
	}))
	b.Property("a", func(_ *thread, self value) (value, error) { return matcherOf(self).a, nil }, assigning(setFirst))
	b.Property("b", func(_ *thread, self value) (value, error) { return matcherOf(self).b, nil }, assigning(setSecond))
	b.Getter("b2j", placesByItem)
	b.Getter("bjunk", itemsWhere(func(k kind) bool { return k.isJunk }))
	b.Getter("bpopular", itemsWhere(func(k kind) bool { return k.isPopular }))
}

// assigning makes the setter of a sequence from the method that sets it.
func assigning(set object.Func) func(t *thread, self, sequence value) error {
	return func(t *thread, self, sequence value) error {
		_, err := set(t, self, []value{sequence.Or(object.None)})
		return err
	}
}

func initMatcher(t *thread, self value, a []value) error {
	m := matcherOf(self)
	m.a, m.b, m.index = object.None, object.None, nil
	m.forget()
	if err := t.SetAttr(self, nameIsJunk, a[0].Or(object.None)); err != nil {
		return err
	}
	if err := t.SetAttr(self, nameAutoJunk, a[3].Or(object.True)); err != nil {
		return err
	}
	_, err := t.CallMethod(self, nameSetSeqs, a[1].Or(object.EmptyStr), a[2].Or(object.EmptyStr))
	return err
}

func setFirst(_ *thread, self value, a []value) (value, error) {
	if m := matcherOf(self); m.a != a[0] {
		m.a = a[0]
		m.forget()
	}
	return object.None, nil
}

func setSecond(t *thread, self value, a []value) (value, error) {
	m := matcherOf(self)
	if m.b == a[0] {
		return object.None, nil
	}
	findsPopular, err := t.Flag(self.OwnAttr(nameAutoJunk), true)
	if err != nil {
		return object.Nil, err
	}
	x, err := newIndex(t, a[0], self.OwnAttr(nameIsJunk).Or(object.None), findsPopular)
	if err == nil {
		_, err = t.Len(a[0])
	}
	if err == nil {
		m.b, m.index = a[0], x
		m.forget()
	}
	return object.None, err
}

// compared makes a method that needs the comparison of the two sequences.
func compared(method func(t *thread, self value, c *comparison, a []value) (value, error)) object.Func {
	return func(t *thread, self value, a []value) (value, error) {
		m := matcherOf(self)
		if m.comparison == nil {
			if _, err := t.Len(m.a.Or(object.None)); err != nil {
				return object.Nil, err
			}
			if m.index == nil {
				return object.Nil, t.TypeErrorf("object of type 'NoneType' has no len()")
			}
			c, err := m.index.compare(t, m.a)
			if err != nil {
				return object.Nil, err
			}
			m.comparison = c
		}
		t.Hold(object.Ref(m.comparison))
		return method(t, self, m.comparison, a)
	}
}

// toPosition converts an optional number, which is clamped so that sums cannot overflow.
func toPosition(t *thread, v value, fallback int) (int, error) {
	if v.IsAbsent() {
		return fallback, nil
	}
	n, err := t.ToClampedInt(v)
	return max(min(n, math.MaxInt32/2), math.MinInt32/2), err
}

func findLongestMatch(t *thread, _ value, c *comparison, a []value) (_ value, err error) {
	r := c.whole()
	for i, bound := range []*int{&r.i1, &r.i2, &r.j1, &r.j2} {
		if *bound, err = toPosition(t, a[i], *bound); err != nil {
			return object.Nil, err
		}
	}
	if r.i1 < 0 || r.j1 < 0 {
		return object.Nil, t.Unsupported("find_longest_match() from a negative index")
	}
	if r.i2 > max(len(c.a), r.i1) {
		return object.Nil, t.Errorf(object.IndexError, "sequence index out of range")
	}
	r.j2 = min(r.j2, len(c.b.items))
	m, err := c.longestMatch(t, r)
	return m.value(t), err
}

func (m block) value(t *thread) value {
	return record.New(t, matchType, object.Int(m.i), object.Int(m.j), object.Int(m.size))
}

func (e edit) value(t *thread) value {
	return t.NewTuple(tags[e.operation], object.Int(e.i1), object.Int(e.i2), object.Int(e.j1), object.Int(e.j2))
}

// unpackPositions stores the last items of a tuple of count items, and returns the first.
func unpackPositions(t *thread, tuple value, count int, positions ...*int) (first value, err error) {
	items, err := t.Unpack(tuple.Unwrap(), count)
	if err != nil {
		return object.Nil, err
	}
	items = slices.Clone(items)
	for i, item := range items[count-len(positions):] {
		if *positions[i], err = toPosition(t, item, 0); err != nil {
			break
		}
	}
	return items[0], err
}

func toBlock(t *thread, v value) (m block, err error) {
	_, err = unpackPositions(t, v, 3, &m.i, &m.j, &m.size)
	return m, err
}

func toEdit(t *thread, v value) (e edit, err error) {
	tag, err := unpackPositions(t, v, 5, &e.i1, &e.i2, &e.j1, &e.j2)
	if err != nil {
		return e, err
	}
	at := slices.IndexFunc(tags[:], func(known value) bool { return tag.AsStr() != nil && tag.AsStr().Equal(known.AsStr()) })
	if at < 0 {
		return e, t.Raisef(object.ValueError, "unknown tag %r", tag)
	}
	e.operation = operation(at)
	return e, nil
}

// listOf returns a held list of blocks or edits.
func listOf[T interface{ value(t *thread) value }](t *thread, items []T) (*object.List, error) {
	list, err := t.ReserveList(len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		mark := t.Mark()
		if err = list.Append(t, items[i].value(t)); err == nil {
			err = t.Tick(8)
		}
		t.Release(mark)
	}
	return list, err
}

// ask undoes listOf for the result of a method, which a subclass may override.
func ask[T any](t *thread, self value, method *object.Str, convert func(*thread, value) (T, error)) (items []T, err error) {
	list, err := t.CallMethod(self, method)
	if err != nil {
		return nil, err
	}
	err = t.Iterate(t.Hold(list), func(v value) error {
		item, err := convert(t, v)
		if items = append(items, item); err != nil {
			return err
		}
		return t.Scratch(2 * editSize)
	})
	return items, err
}

func askForBlocks(t *thread, self value) ([]block, error) { return ask(t, self, nameBlocks, toBlock) }

func getMatchingBlocks(t *thread, self value, c *comparison, _ []value) (value, error) {
	m, find := matcherOf(self), finder(c.longestMatch)
	if m.blocks != nil {
		return m.blocks.Value(), nil
	}
	if self.Type().Lookup(nameFind) != matcherType.Lookup(nameFind) {
		find = func(t *thread, r region) (block, error) {
			found, err := t.CallMethod(self, nameFind, object.Int(r.i1), object.Int(r.i2), object.Int(r.j1), object.Int(r.j2))
			if err != nil {
				return block{}, err
			}
			return toBlock(t, found)
		}
	}
	blocks, err := matchingBlocks(t, c.whole(), find)
	if err != nil {
		return object.Nil, err
	}
	return remember(t, &m.blocks, blocks)
}

func remember[T interface{ value(t *thread) value }](t *thread, cache **object.List, items []T) (value, error) {
	list, err := listOf(t, items)
	if err != nil {
		return object.Nil, err
	}
	*cache = list
	return list.Value(), nil
}

func getOpcodes(t *thread, self value, _ []value) (value, error) {
	m := matcherOf(self)
	if m.opcodes != nil {
		return m.opcodes.Value(), nil
	}
	blocks, err := askForBlocks(t, self)
	if err != nil {
		return object.Nil, err
	}
	edits, err := editsOf(t, blocks)
	if err != nil {
		return object.Nil, err
	}
	return remember(t, &m.opcodes, edits)
}

// trimOpcodes cuts the equal stretches at both ends of the remembered opcodes down to n items.
// In CPython, get_opcodes shows them so once they have been grouped.
func (m *matcher) trimOpcodes(t *thread, edits []edit, n int) {
	if m.opcodes == nil || len(edits) == 0 || len(m.opcodes.Items) != len(edits) {
		return
	}
	if edits[0].operation == equal {
		m.opcodes.Items[0] = edits[0].tail(n).value(t)
	}
	if last := len(edits) - 1; last > 0 && edits[last].operation == equal {
		m.opcodes.Items[last] = edits[last].head(n).value(t)
	}
}

func groupOpcodes(t *thread, g *coro.Generator) (coro.Next, error) {
	edits, err := ask(t, g.Self, nameOpcodes, toEdit)
	if err != nil {
		return nil, err
	}
	keep(g, edits)
	n, err := toPosition(t, g.Args[0], defaultContext)
	matcherOf(g.Self).trimOpcodes(t, edits, n)
	nextHunk := hunksOf(edits, n)
	return func(t *thread) (value, error) {
		hunk := nextHunk()
		if hunk == nil {
			return object.Nil, nil
		}
		list, err := listOf(t, hunk)
		if err != nil {
			return object.Nil, err
		}
		return list.Value(), nil
	}, err
}

func placesByItem(t *thread, self value) (value, error) {
	x, table := matcherOf(self).index, t.NewDict()
	if x == nil {
		return object.Nil, nil
	}
	for item, number := range x.numbers.All() {
		places := x.placesOf(int32(number.Int64()))
		list, err := t.ReserveList(len(places))
		if err == nil && len(places) > 0 {
			for _, j := range places {
				list.Items = append(list.Items, object.Int(int(j)))
			}
			err = table.Set(t, item, list.Value())
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return table.Value(), nil
}

func itemsWhere(test func(k kind) bool) object.UnaryFunc {
	return func(t *thread, self value) (value, error) {
		x, set := matcherOf(self).index, t.NewSet()
		if x == nil {
			return object.Nil, nil
		}
		for item, number := range x.numbers.All() {
			err := t.Tick(1)
			if err == nil && test(x.kinds[number.Int64()]) {
				err = set.Add(t, item)
			}
			if err != nil {
				return object.Nil, err
			}
		}
		return set.Value(), nil
	}
}
