package json

import (
	"cmp"

	"github.com/capy/capy/vm/internal/meter"
	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

// chunks is the state of iterencode's generator. It has the encoder write one item
// of a container at a time, and so keeps a stack where the encoder would recurse.
type chunks struct {
	object.Header
	encoder
	instance object.Value
	// pending is the value that the next step starts to write, or Nil.
	pending object.Value
	stack   []container
	// whole writes everything in one step, for a reader that cannot tell.
	started, whole bool

	// encoded is the text of the last step, which ends at failure if there is one.
	encoded      *object.Str
	next, offset int
	failure      *object.Exception
}

// container is a list or dict that is being written, or a value that the default function replaced.
type container struct {
	value object.Value
	// items is an iterator, or Nil for a replaced value.
	items object.Value
	// place is the index or key of the item that is being written, or Nil.
	place   object.Value
	written int
}

const containerSize = 56

var chunksType = object.NewOpaqueType("json.encoder.chunks")

// iterencode returns the generator of a value's chunks.
func iterencode(t *object.Thread, instance object.Value, a []object.Value) (object.Value, error) {
	c := &chunks{encoder: encoder{t: t}, instance: instance, pending: a[0]}
	return coro.Generate("_iterencode", func(t *object.Thread, _ *coro.Generator) (coro.Next, error) {
		c.started, c.cuts, c.lastCutOnly = true, t.NewList(), c.whole
		return c.nextChunk, c.configureFrom(instance)
	})(t, t.New(c), nil)
}

// unstarted returns the state of v if it is a generator of iterencode's that has not run, or else nil.
func unstarted(v object.Value) *chunks {
	if g, ok := object.As[*coro.Generator](v); ok && !g.Self.IsNil() {
		if c, ok := object.As[*chunks](g.Self); ok && !c.started {
			return c
		}
	}
	return nil
}

func (*chunks) Type() *object.Type { return chunksType }

func (c *chunks) Walk(w *object.Walker) {
	w.Bytes(cap(c.stack)*(containerSize+object.ValueSize) + len(c.indent) + len(c.itemSeparator) + len(c.keySeparator))
	w.Values([]object.Value{c.instance, c.pending, c.fallback})
	for _, open := range c.stack {
		w.Values([]object.Value{open.value, open.items, open.place})
	}
	object.Visit(w, c.encoded)
	object.Visit(w, c.cuts)
	object.Visit(w, c.failure)
}

func (c *chunks) nextChunk(t *object.Thread) (object.Value, error) {
	for c.next == len(c.cuts.Items) {
		if c.failure != nil {
			return object.Nil, c.failure
		}
		if c.pending.IsNil() && len(c.stack) == 0 {
			return object.Nil, nil
		}
		if err := c.refill(t); err != nil {
			return object.Nil, err
		}
	}
	start := c.offset
	c.offset, c.next = int(c.cuts.Items[c.next].Int64()), c.next+1
	return t.Substr(c.encoded, start, c.offset), nil
}

// refill takes a step. An exception waits until the chunks before it have been handed out.
func (c *chunks) refill(t *object.Thread) error {
	defer t.Release(t.Mark())
	c.out, c.cuts.Items, c.next, c.offset = t.NewBuilder(), c.cuts.Items[:0], 0, 0
	err := c.step()
	if err == nil {
		c.cut()
	}
	for i := len(c.stack) - 1; i >= 0 && err != nil; i-- {
		if open := c.stack[i]; open.items.IsNil() || !open.place.IsNil() {
			err = c.note(err, open.value, open.place)
		}
	}
	if c.failure = object.Catch(err, object.BaseException); c.failure == nil && err != nil {
		return err
	}
	encoded, err := c.out.Str()
	if err = cmp.Or(err, t.Tick(8)); err == nil {
		c.encoded = encoded.ExactStr()
	}
	return err
}

func (c *chunks) step() error {
	if v := c.pending; !v.IsNil() {
		c.pending = object.Nil
		if c.t.Hold(v); c.whole || isScalar(v) {
			return c.value(v)
		}
		return c.enter(v)
	}
	top := &c.stack[len(c.stack)-1]
	if top.place = object.Nil; top.items.IsNil() {
		c.leave()
		return nil
	}
	item, err := c.t.Next(top.items)
	if err != nil {
		return err
	}
	if top.value.AsDict() != nil {
		return c.stepInObject(top, c.t.Hold(item))
	}
	return c.stepInArray(top, c.t.Hold(item))
}

func (c *chunks) enter(v object.Value) (err error) {
	t, open := c.t, container{value: v}
	if len(c.stack) >= meter.MaxNativeDepth {
		return t.TooDeep()
	}
	if err := c.markOpen(v); err != nil {
		return err
	}
	switch v.Unwrap().Kind() {
	case object.KindList, object.KindTuple:
		open.items, err = t.Iter(v)
		c.level++
	case object.KindDict:
		var hasItems bool
		if hasItems, err = t.Truth(v); err != nil {
			break
		} else if !hasItems {
			c.out.Add("{}")
			break
		}
		c.out.AddByte('{')
		c.cut()
		c.level++
		if open.items, err = c.itemsOf(v); err == nil {
			open.items, err = t.Iter(open.items)
		}
	default:
		c.pending, err = c.replacement(v)
	}
	if err == nil {
		t.Charge(containerSize)
		c.stack = append(c.stack, open)
	}
	return err
}

func (c *chunks) leave() {
	last := len(c.stack) - 1
	c.stack[last], c.stack = container{}, c.stack[:last]
	c.markClosed()
}

func (c *chunks) stepInArray(top *container, item object.Value) error {
	if top.written == 0 {
		c.out.AddByte('[')
	}
	if item.IsNil() {
		c.close(']', top.written == 0)
		c.leave()
		return nil
	}
	c.separate(top.written == 0)
	top.place = object.Int(top.written)
	top.written++
	if isScalar(item) {
		return c.value(item) // which shares a chunk with the separator
	}
	c.pending = item
	return nil
}

func (c *chunks) stepInObject(top *container, item object.Value) error {
	if item.IsNil() {
		c.close('}', top.written == 0)
		c.leave()
		return nil
	}
	key, value, err := c.splitItem(item)
	if err != nil {
		return err
	}
	isWritten, err := c.key(key, &top.written)
	if isWritten {
		top.place, c.pending = key, value
	}
	return err
}
