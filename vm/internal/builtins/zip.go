package builtins

import (
	"slices"
	"strconv"

	"github.com/capy/capy/vm/internal/object"
)

var (
	zipType = object.NewType("zip", zipClass{})
	mapType = object.NewType("map", mapClass{})
)

// lockstep is iterators that advance together.
type lockstep struct {
	sources []object.Value
	strict  bool
	// few is the room for sources, unless there are more.
	few [3]object.Value
}

// Iterators returns iter of each of iterables, held.
func Iterators(t *object.Thread, iterables []object.Value) ([]object.Value, error) {
	iterators, err := t.ReserveTuple(len(iterables))
	if err != nil {
		return nil, err
	}
	for i, iterable := range iterables {
		if iterators.Items()[i], err = t.Iter(iterable); err != nil {
			return nil, err
		}
		if err := t.Tick(4); err != nil {
			return nil, err
		}
	}
	return iterators.Items(), nil
}

// start takes the iterators of iterables. The object that l is part of must be held.
func (l *lockstep) start(t *object.Thread, iterables []object.Value, strict object.Value) (err error) {
	if l.strict, err = t.Flag(strict, false); err != nil {
		return err
	}
	if len(iterables) > len(l.few) {
		l.sources, err = Iterators(t, iterables)
		l.sources = slices.Clone(l.sources) // the tuple that has them is not kept
		return err
	}
	l.sources = l.few[:len(iterables)]
	for i := 0; i < len(iterables) && err == nil; i++ {
		l.sources[i], err = t.Iter(iterables[i])
	}
	return err
}

func (l *lockstep) walk(w *object.Walker) {
	if len(l.sources) > len(l.few) {
		w.Bytes(len(l.sources) * object.ValueSize)
	}
	w.Values(l.sources)
}

// ReportsAll makes it an [object.Accountable].
func (*lockstep) ReportsAll() bool { return true }

func (l *lockstep) Expected() (least int) {
	const maxAsked = 4
	if len(l.sources) > maxAsked {
		return 0
	}
	for i, source := range l.sources {
		if left := object.Remaining(source); i == 0 || left < least {
			least = left
		}
	}
	return least
}

// row returns the next item of each source, in a tuple that is held while it fills.
func (l *lockstep) row(t *object.Thread, name string) (*object.Tuple, error) {
	if len(l.sources) == 0 {
		return nil, nil
	}
	defer t.Release(t.Mark())
	row := t.AllocTuple(len(l.sources))
	t.Spend(len(l.sources))
	t.Hold(row.Value())
	for i, source := range l.sources {
		item := source.TakeFromSequence()
		if item.IsNil() {
			var err error
			if item, err = t.Next(source); item.IsNil() {
				return nil, l.ended(t, name, i, err)
			}
		}
		row.Items()[i] = item
	}
	return row, nil
}

// pair is row for two sources, and needs no tuple.
func (l *lockstep) pair(t *object.Thread, name string) (first, second object.Value, ok bool, err error) {
	if len(l.sources) != 2 {
		return object.Nil, object.Nil, false, nil
	}
	if first = l.sources[0].TakeFromSequence(); first.IsNil() {
		if first, err = t.Next(l.sources[0]); first.IsNil() {
			return object.Nil, object.Nil, true, l.ended(t, name, 0, err)
		}
	}
	if second = l.sources[1].TakeFromSequence(); !second.IsNil() {
		return first, second, true, nil
	}
	mark := t.Mark()
	t.Hold(first)
	second, err = t.Next(l.sources[1])
	if t.Release(mark); second.IsNil() {
		return object.Nil, object.Nil, true, l.ended(t, name, 1, err)
	}
	return first, second, true, nil
}

// ended returns the error, if any, for the source at this position having no item.
func (l *lockstep) ended(t *object.Thread, name string, position int, err error) error {
	if err != nil || !l.strict {
		return err
	}
	if position > 0 {
		return unevenError(t, name, position, "shorter")
	}
	for i := 1; i < len(l.sources); i++ {
		if item, err := t.Next(l.sources[i]); err != nil {
			return err
		} else if !item.IsNil() {
			return unevenError(t, name, i, "longer")
		}
	}
	return nil
}

func unevenError(t *object.Thread, name string, position int, how string) error {
	earlier := "argument 1"
	if position > 1 {
		earlier = "arguments 1-" + strconv.Itoa(position)
	}
	return t.ValueErrorf("%s() argument %d is %s than %s", name, position+1, how, earlier)
}

type zipper struct {
	object.Header
	lockstep
}

type zipClass struct{}

func (zipClass) Define(b *object.TypeBuilder) {
	b.Iterator()
	b.New("*iterables, strict=", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		z := object.Make[zipper](t)
		made := t.New(z)
		return made, z.start(t, a[1:], a[0])
	})
}

func (*zipper) Type() *object.Type { return zipType }

func (z *zipper) Walk(w *object.Walker) { z.walk(w) }

func (z *zipper) Next(t *object.Thread) (object.Value, error) {
	if first, second, ok, err := z.NextPair(t); ok {
		if first.IsNil() {
			return object.Nil, err
		}
		return t.NewPair(first, second), nil
	}
	row, err := z.row(t, "zip")
	if row == nil {
		return object.Nil, err
	}
	return row.Value(), nil
}

// Fill gives the pairs of two lists or tuples.
func (z *zipper) Fill(t *object.Thread, room []object.Value) int {
	if len(z.sources) != 2 || z.sources[0] == z.sources[1] {
		return 0
	}
	firsts, seconds := z.sources[0].RestOfSequence(), z.sources[1].RestOfSequence()
	room = room[:min(len(room), len(firsts), len(seconds))]
	for i := range room {
		room[i] = t.NewPair(z.sources[0].TakeFromSequence(), z.sources[1].TakeFromSequence())
	}
	t.Spend(2 * len(room))
	return len(room)
}

func (z *zipper) NextPair(t *object.Thread) (first, second object.Value, ok bool, err error) {
	return z.pair(t, "zip")
}

type mapper struct {
	object.Header
	fn object.Value
	lockstep
}

type mapClass struct{}

func (mapClass) Define(b *object.TypeBuilder) {
	b.Iterator()
	b.New("*args, strict=", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		if len(a) < 3 {
			return object.Nil, t.TypeErrorf("map() must have at least two arguments.")
		}
		m := object.Make[mapper](t)
		m.fn = a[1]
		made := t.New(m)
		return made, m.start(t, a[2:], a[0])
	})
}

func (*mapper) Type() *object.Type { return mapType }

func (m *mapper) Walk(w *object.Walker) {
	m.walk(w)
	w.Value(m.fn)
}

// Calls makes it an [object.CallingIterator].
func (m *mapper) Calls() (fn, source object.Value) {
	if len(m.sources) != 1 {
		return object.Nil, object.Nil
	}
	return m.fn, m.sources[0]
}

func (m *mapper) Next(t *object.Thread) (object.Value, error) {
	if len(m.sources) == 1 {
		item := m.sources[0].TakeFromSequence()
		if item.IsNil() {
			var err error
			if item, err = t.Next(m.sources[0]); item.IsNil() {
				return object.Nil, err
			}
		}
		return t.Call(m.fn, item)
	}
	if first, second, ok, err := m.pair(t, "map"); ok && first.IsNil() {
		return object.Nil, err
	} else if ok {
		return t.Call(m.fn, first, second)
	}
	row, err := m.row(t, "map")
	if row == nil {
		return object.Nil, err
	}
	return t.Call(m.fn, row.Items()...)
}
