package itertools

import (
	"github.com/capy/capy/vm/internal/builtins"
	"github.com/capy/capy/vm/internal/object"
)

type batcher struct {
	base
	size   int
	strict bool
}

func newBatcher(t *object.Thread, a []object.Value) (_ iterator, err error) {
	b := &batcher{}
	if b.size, err = t.ToInt(a[1]); err != nil {
		return nil, err
	}
	if b.strict, err = t.Flag(a[2], false); err != nil {
		return nil, err
	}
	if b.size < 1 {
		return nil, t.ValueErrorf("n must be at least one")
	}
	b.base, err = reading(t, a[0])
	return b, err
}

func (b *batcher) Next(t *object.Thread) (object.Value, error) {
	defer t.Release(t.Mark())
	batch := t.NewList()
	for len(batch.Items) < b.size {
		item, err := b.pull(t)
		if !item.IsNil() {
			err = batch.Append(t, item)
		}
		if err == nil && item.IsNil() && b.strict && len(batch.Items) > 0 {
			err = t.ValueErrorf("batched(): incomplete batch")
		}
		if err != nil || len(batch.Items) == 0 {
			b.source = object.Nil
			return object.Nil, err
		}
		if item.IsNil() {
			break
		}
	}
	return t.ToTuple(batch.Value())
}

// pairer keeps the previous item in kept.
type pairer struct{ base }

func newPairer(t *object.Thread, a []object.Value) (iterator, error) {
	b, err := reading(t, a[0])
	return &pairer{b}, err
}

func (p *pairer) Next(t *object.Thread) (object.Value, error) {
	first, second, _, err := p.NextPair(t)
	if first.IsNil() {
		return object.Nil, err
	}
	return t.NewPair(first, second), nil
}

func (p *pairer) NextPair(t *object.Thread) (first, second object.Value, ok bool, err error) {
	if p.kept.IsNil() {
		if p.kept, err = p.pullOrDrop(t); err != nil {
			return object.Nil, object.Nil, true, err
		}
	}
	first = p.kept
	if p.kept, err = p.pullOrDrop(t); p.kept.IsNil() {
		return object.Nil, object.Nil, true, err
	}
	return first, p.kept, true, nil
}

// longestZipper keeps the fill value in kept, and a list of its sources in
// source, with Nil for each that has ended.
type longestZipper struct {
	base
	active int
}

func newLongestZipper(t *object.Thread, a []object.Value) (iterator, error) {
	sources, err := builtins.Iterators(t, a[1:])
	return &longestZipper{base{source: t.NewList(sources...).Value(), kept: a[0].Or(object.None)}, len(sources)}, err
}

func (z *longestZipper) Next(t *object.Thread) (object.Value, error) {
	if z.active <= 0 {
		return object.Nil, nil
	}
	defer t.Release(t.Mark())
	sources := z.source.ExactList().Items
	row := t.AllocTuple(len(sources))
	t.Hold(row.Value())
	for i, source := range sources {
		if row.Items()[i] = z.kept; source.IsNil() {
			continue
		}
		item, err := t.Next(source)
		if !item.IsNil() {
			row.Items()[i] = item
			continue
		}
		sources[i] = object.Nil
		if z.active--; z.active <= 0 || err != nil {
			z.active = 0
			return object.Nil, err
		}
	}
	return row.Value(), nil
}

// grouping is groupby. It keeps the item that it has read ahead in kept.
type grouping struct {
	base
	// keptKey is the key of that item, and groupKey that of the current group.
	keptKey, groupKey object.Value
	// serial numbers the current group. Earlier ones have ended.
	serial int
}

func newGrouping(t *object.Thread, a []object.Value) (iterator, error) {
	b, err := reading(t, a[0])
	b.fn = a[1]
	return &grouping{base: b}, err
}

// readAhead reports whether there was another item.
func (g *grouping) readAhead(t *object.Thread) (bool, error) {
	item, err := g.pull(t)
	key := item
	if !item.IsNil() && !g.fn.IsAbsent() {
		key, err = t.Call(g.fn, item)
	}
	if item.IsNil() || err != nil {
		return false, err
	}
	g.kept, g.keptKey = item, key
	return true, nil
}

func (g *grouping) Next(t *object.Thread) (_ object.Value, err error) {
	g.serial++
	for {
		if key := g.keptKey; !key.IsNil() {
			same := false
			if !g.groupKey.IsNil() {
				if same, err = t.Equal(g.groupKey, key); err != nil {
					return object.Nil, err
				}
			}
			if !same {
				g.groupKey = key
				t.Charge(32)
				return t.NewPair(key, object.Ref(&group{parent: g, serial: g.serial})), nil
			}
		}
		if more, err := g.readAhead(t); !more {
			return object.Nil, err
		}
	}
}

var groupType = object.NewIteratorType("itertools._grouper")

type group struct {
	object.Header
	parent *grouping
	serial int
}

func (*group) Type() *object.Type { return groupType }

func (g *group) Next(t *object.Thread) (object.Value, error) {
	parent := g.parent
	if parent.serial != g.serial {
		return object.Nil, nil
	}
	if parent.kept.IsNil() {
		if more, err := parent.readAhead(t); !more {
			return object.Nil, err
		}
	}
	if same, err := t.Equal(parent.groupKey, parent.keptKey); !same || err != nil {
		return object.Nil, err
	}
	item := parent.kept
	parent.kept, parent.keptKey = object.Nil, object.Nil
	return item, nil
}
