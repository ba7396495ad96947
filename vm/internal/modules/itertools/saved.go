package itertools

import (
	"math"
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("itertools.applier", &applier{})
	c.Kind("itertools.compress", &compressor{})
	c.Kind("itertools.islice", &slicer{})
	c.Kind("itertools.accumulate", &accumulator{})
	c.Kind("itertools.chain", &chain{})
	c.Kind("itertools.batched", &batcher{})
	c.Kind("itertools.pairwise", &pairer{})
	c.Kind("itertools.zip_longest", &longestZipper{})
	c.Kind("itertools.groupby", &grouping{})
	c.Kind("itertools.group", &group{})
	c.Kind("itertools.chooser", &chooser{})
	c.Kind("itertools.count", &counter{})
	c.Kind("itertools.cycle", &cycler{})
	c.Kind("itertools.repeat", &repeater{})
	c.Kind("itertools.tee block", &teeBlock{})
	c.Kind("itertools.tee", &teeBranch{})
	c.Classes("itertools.", groupType, teeType)
}

// describeClass gives which of some classes the iterator has, and returns its name.
func (b *base) describeClass(s *object.Snapshot, names ...string) (name string) {
	if b.class != nil {
		name = b.class.Name()
	}
	object.OneOf(s, &name, names...)
	b.class = Module.Shared(object.Intern(name)).AsType()
	return name
}

// describe is describeClass with the three values.
func (b *base) describe(s *object.Snapshot, names ...string) (name string) {
	s.Optional("<iterator>", &b.source)
	s.Optional("<function>", &b.fn)
	s.Optional("<kept>", &b.kept)
	return b.describeClass(s, names...)
}

func (it *applier) Describe(s *object.Snapshot) {
	switch it.describe(s, "dropwhile", "filterfalse", "starmap", "takewhile") {
	case "dropwhile":
		it.step = dropWhile
		return
	case "filterfalse":
		it.step = filterFalse
		s.Require(!it.source.IsNil())
	case "starmap":
		it.step = starMap
	default:
		it.step = takeWhile
	}
	s.Require(!it.fn.IsNil())
}

func (c *compressor) Describe(s *object.Snapshot) {
	c.describe(s, "compress")
	s.Require(!c.kept.IsNil())
}

func (it *slicer) Describe(s *object.Snapshot) {
	it.describe(s, "islice")
	s.Counts(&it.taken, &it.wanted, &it.stop, &it.step)
}

func (it *accumulator) Describe(s *object.Snapshot) {
	it.describe(s, "accumulate")
	s.Flags(&it.initialIsDue)
}

func (c *chain) Describe(s *object.Snapshot) { c.describe(s, "chain") }

func (b *batcher) Describe(s *object.Snapshot) {
	b.describe(s, "batched")
	object.Within(s, &b.size, 1, math.MaxInt)
	s.Flags(&b.strict)
}

func (p *pairer) Describe(s *object.Snapshot) { p.describe(s, "pairwise") }

func (z *longestZipper) Describe(s *object.Snapshot) {
	z.describeClass(s, "zip_longest")
	var sources []object.Value
	if list := z.source.ExactList(); list != nil {
		sources = list.Items
	}
	if s.Values("<iterator>", &sources, object.Optional); s.IsRestoring() {
		z.source = s.T.NewList(sources...).Value()
	}
	s.Value("<fillvalue>", &z.kept)
	object.Within(s, &z.active, 0, len(sources))
}

func (g *grouping) Describe(s *object.Snapshot) {
	g.describe(s, "groupby")
	s.Optional("<key>", &g.keptKey)
	s.Optional("<key>", &g.groupKey)
	s.Counts(&g.serial)
	s.Require(g.kept.IsNil() == g.keptKey.IsNil())
}

func (g *group) Describe(s *object.Snapshot) {
	object.Pointer(s, "<groupby>", &g.parent, object.Fixed)
	s.Counts(&g.serial)
	s.Check(func() bool { return !g.parent.groupKey.IsNil() })
}

func (c *chooser) Describe(s *object.Snapshot) {
	name := c.describeClass(s, "combinations", "combinations_with_replacement", "permutations", "product")
	s.Link("<pool>", &c.kept, object.Fixed)
	s.Require(c.kept.ExactTuple() != nil)
	if s.Flags(&c.started, &c.done); c.done {
		return
	}
	object.Each(s, &c.indices, func(index *int) { s.Counts(index) })
	object.Within(s, &c.width, 0, len(c.indices))
	s.Check(func() bool { return c.resume(name) })
}

// resume gives a restored chooser its way to advance, and reports whether its indices are a choice.
func (c *chooser) resume(name string) bool {
	pool := c.pool()
	if c.isProduct = name == "product"; c.isProduct {
		c.advance = nextProduct
		return c.width == len(pool) && slices.EqualFunc(c.indices, pool, func(index int, items object.Value) bool {
			return items.ExactTuple() != nil && index < items.ExactTuple().Len()
		})
	}
	sorted := slices.Sorted(slices.Values(c.indices))
	isSorted, count := slices.Equal(sorted, c.indices), len(sorted)
	if count > 0 && sorted[count-1] >= len(pool) {
		return false
	}
	areDistinct := len(slices.Compact(sorted)) == count
	if name == "permutations" {
		c.advance = nextPermutation
		return areDistinct && count == len(pool) && slices.IsSorted(c.indices[c.width:])
	}
	c.advance = combinationStep(name != "combinations")
	return isSorted && c.width == count && (areDistinct || name != "combinations")
}

func (c *counter) Describe(s *object.Snapshot) {
	c.describe(s, "count")
	s.Require(!c.kept.IsNil() && !c.fn.IsNil())
}

func (c *cycler) Describe(s *object.Snapshot) {
	c.describe(s, "cycle")
	s.Counts(&c.at)
	s.Require(c.kept.ExactList() != nil)
}

func (r *repeater) Describe(s *object.Snapshot) {
	r.describe(s, "repeat")
	object.Within(s, &r.left, endless, math.MaxInt)
	s.Require(!r.kept.IsNil())
}

func (b *teeBlock) Describe(s *object.Snapshot) {
	s.Value("<iterator>", &b.source)
	items := b.items[:]
	if end := slices.Index(items, object.Nil); end >= 0 {
		items = items[:end]
	}
	s.Values("<item>", &items, object.Required)
	s.Require(copy(b.items[:], items) == len(items))
	object.Pointer(s, "<next>", &b.next, object.Optional)
}

func (b *teeBranch) Describe(s *object.Snapshot) {
	object.Pointer(s, "", &b.block, object.Required)
	object.Within(s, &b.at, 0, teeBlockLength)
}
