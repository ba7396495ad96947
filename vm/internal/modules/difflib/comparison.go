package difflib

import (
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

// comparison is a first sequence in the numbers of a second one's index.
type comparison struct {
	object.Header
	a []int32
	b *index
}

var comparisonType = object.NewOpaqueType("difflib.comparison")

func (*comparison) Type() *object.Type { return comparisonType }

func (c *comparison) Walk(w *object.Walker) {
	w.Bytes(4 * cap(c.a))
	object.Visit(w, c.b)
}

// compare returns a held comparison of a sequence with the indexed one.
func (x *index) compare(t *thread, sequence value) (*comparison, error) {
	c := &comparison{b: x}
	t.New(c)
	return c, numberEach(t, sequence, &c.a, func(item value) (int32, error) {
		number, err := x.numbers.Get(t, item)
		return int32(number.Or(object.Int(absent)).Int64()), err
	})
}

// region is a stretch of each of the two sequences.
type region struct{ i1, i2, j1, j2 int }

// block says that size items are equal from i and from j.
type block struct{ i, j, size int }

func (c *comparison) whole() region { return region{0, len(c.a), 0, len(c.b.items)} }

// longestMatch returns the earliest of the longest blocks in a region, with any equal junk beside it.
func (c *comparison) longestMatch(t *thread, r region) (block, error) {
	x, best := c.b, block{r.i1, r.j1, 0}
	x.row++ // No run of an earlier search may continue.
	for i := r.i1; i < r.i2; i++ {
		x.row++
		previous, current := x.runs[x.row&1], x.runs[1-x.row&1]
		places := x.placesOf(c.a[i])
		from, _ := slices.BinarySearch(places, int32(r.j1))
		to, _ := slices.BinarySearch(places, int32(max(r.j1, r.j2)))
		for _, j := range places[from:to] {
			length := 1
			if previous[j].row == x.row-1 {
				length += previous[j].length
			}
			current[j+1] = run{x.row, length}
			if length > best.size {
				best = block{i + 1 - length, int(j) + 1 - length, length}
			}
		}
		if err := t.Tick(4 + to - from); err != nil {
			return best, err
		}
	}
	return c.widen(c.widen(best, r, false), r, true), nil
}

// widen extends a block both ways over equal items that all are junk, or all are not.
func (c *comparison) widen(m block, r region, isJunk bool) block {
	joins := func(i, j int) bool { return c.a[i] == c.b.items[j] && c.b.kinds[c.a[i]].isJunk == isJunk }
	for m.i > r.i1 && m.j > r.j1 && joins(m.i-1, m.j-1) {
		m = block{m.i - 1, m.j - 1, m.size + 1}
	}
	for m.i+m.size < r.i2 && m.j+m.size < r.j2 && joins(m.i+m.size, m.j+m.size) {
		m.size++
	}
	return m
}

// finder is longestMatch, or a subclass's method in its place.
type finder func(t *thread, r region) (block, error)

// matchingBlocks returns the blocks in order, in scratch memory. The last is an empty one at the ends.
func matchingBlocks(t *thread, whole region, find finder) ([]block, error) {
	// A step either searches a region or reports a block. The leftmost is on top.
	type step struct {
		search region
		report block
	}
	const scratchPerMatch = 400
	var blocks []block
	for steps := []step{{search: whole}}; len(steps) > 0; {
		s := steps[len(steps)-1]
		steps = steps[:len(steps)-1]
		if s.report.size != 0 {
			blocks = appendJoined(blocks, s.report)
			continue
		}
		r := s.search
		if r.i1 >= r.i2 || r.j1 >= r.j2 {
			continue
		}
		m, err := find(t, r)
		if err == nil && m.size != 0 {
			err = t.Scratch(scratchPerMatch)
			steps = append(steps, step{search: region{m.i + m.size, r.i2, m.j + m.size, r.j2}},
				step{report: m}, step{search: region{r.i1, m.i, r.j1, m.j}})
		}
		if err != nil {
			return nil, err
		}
	}
	return append(blocks, block{whole.i2, whole.j2, 0}), nil
}

func appendJoined(blocks []block, m block) []block {
	if n := len(blocks) - 1; n >= 0 && blocks[n].i+blocks[n].size == m.i && blocks[n].j+blocks[n].size == m.j {
		blocks[n].size += m.size
		return blocks
	}
	return append(blocks, m)
}

func (c *comparison) blocks(t *thread) ([]block, error) {
	return matchingBlocks(t, c.whole(), c.longestMatch)
}

func similarity(matches, lengthA, lengthB int) float64 {
	if lengthA+lengthB == 0 {
		return 1
	}
	return 2 * float64(matches) / float64(lengthA+lengthB)
}

// lengthRatio is a bound on the ratio that looks at no item.
func lengthRatio(lengthA, lengthB int) float64 {
	return similarity(min(lengthA, lengthB), lengthA, lengthB)
}

func (c *comparison) ratioOf(blocks []block) float64 {
	matches := 0
	for _, m := range blocks {
		matches += m.size
	}
	return similarity(matches, len(c.a), len(c.b.items))
}

// quickRatio is a bound on the ratio that ignores order.
func (c *comparison) quickRatio(t *thread) (float64, error) {
	x, matches := c.b, 0
	x.row++
	for _, number := range c.a {
		if err := t.Tick(1); err != nil {
			return 0, err
		}
		if number == absent {
			continue
		}
		k := &x.kinds[number]
		if k.row != x.row {
			k.row, k.used = x.row, 0
		}
		if k.used++; k.used <= k.count {
			matches++
		}
	}
	return similarity(matches, len(c.a), len(x.items)), nil
}

// score returns the ratio of a sequence to the indexed one, or else some number below least.
func (x *index) score(t *thread, sequence value, least float64) (float64, error) {
	defer t.Release(t.Mark())
	length, err := t.Len(sequence)
	if bound := lengthRatio(length, len(x.items)); err != nil || bound < least {
		return bound, err
	}
	c, err := x.compare(t, sequence)
	if err != nil {
		return 0, err
	}
	if bound, err := c.quickRatio(t); err != nil || bound < least {
		return bound, err
	}
	blocks, err := c.blocks(t)
	return c.ratioOf(blocks), err
}

// operation is what turns a stretch of the first sequence into one of the second.
type operation uint8

const (
	equal operation = iota
	deletion
	insertion
	replacement
)

type edit struct {
	operation operation
	region
}

const editSize = 40

// editsOf returns the edits between and along blocks, in scratch memory.
func editsOf(t *thread, blocks []block) ([]edit, error) {
	if err := t.Scratch(2 * editSize * len(blocks)); err != nil {
		return nil, err
	}
	edits, i, j := make([]edit, 0, 2*len(blocks)), 0, 0
	for _, m := range blocks {
		gap := edit{equal, region{i, m.i, j, m.j}}
		if i < m.i {
			gap.operation |= deletion
		}
		if j < m.j {
			gap.operation |= insertion
		}
		if gap.operation != equal {
			edits = append(edits, gap)
		}
		if i, j = m.i+m.size, m.j+m.size; m.size != 0 {
			edits = append(edits, edit{equal, region{m.i, i, m.j, j}})
		}
	}
	return edits, nil
}

// editsFrom returns the edits that turn a into the indexed sequence.
func (x *index) editsFrom(t *thread, a value) ([]edit, error) {
	c, err := x.compare(t, a)
	if err != nil {
		return nil, err
	}
	blocks, err := c.blocks(t)
	if err != nil {
		return nil, err
	}
	return editsOf(t, blocks)
}

// head and tail are the first and the last n items of an equal stretch.
func (e edit) head(n int) edit {
	return edit{equal, region{e.i1, min(e.i2, e.i1+n), e.j1, min(e.j2, e.j1+n)}}
}

func (e edit) tail(n int) edit {
	return edit{equal, region{max(e.i1, e.i2-n), e.i2, max(e.j1, e.j2-n), e.j2}}
}

// hunksOf returns a function that gives each cluster of changes with up to n equal
// items around it, and then nil. A hunk is valid until the next is asked for.
func hunksOf(edits []edit, n int) func() []edit {
	var hunk []edit
	return func() []edit {
		hunk = hunk[:0]
		for hasChange := false; len(edits) > 0; edits = edits[1:] {
			switch e := edits[0]; {
			case e.operation != equal:
				hunk, hasChange = append(hunk, e), true
			case !hasChange:
				hunk = append(hunk[:0], e.tail(n))
			case len(edits) == 1 || e.i2-e.i1 > 2*n:
				// This stretch is left in place, since its tail opens the next hunk.
				hunk = append(hunk, e.head(n))
				return hunk
			default:
				hunk = append(hunk, e)
			}
			if hasChange && len(edits) == 1 {
				edits = nil
				return hunk
			}
		}
		return nil
	}
}
