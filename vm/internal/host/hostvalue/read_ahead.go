package hostvalue

import (
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/live"
)

// readAhead has the items that were fetched from a host's iterator and not yet taken.
//
// A loop that uses the host between two items may be changing what it goes over, so it fetches them
// one by one. Any other fetches four times as many each time. If it then does change something,
// the items of a collection are fetched again.
type readAhead struct {
	object.Header
	items       *object.List
	next, count int
	taken       int64
	// uses and changes are the table's counts at the last fetch.
	uses, changes int64
	// source is the collection, if the iterator can be made again. fresh is the one that was.
	source, fresh object.Value
}

const maxChunk = 1024

func (*readAhead) Type() *object.Type { return object.ObjectType }

func (a *readAhead) hasItems() bool {
	return a.items != nil && a.next < a.items.Len() || !a.fresh.IsNil()
}

func iterate(t *object.Thread, self object.Value) (object.Value, error) {
	if r := referenceOf(self); r != nil && r.ahead != nil {
		return self, nil
	}
	iterator, err := ask(t, live.Iter, "", self)
	if err != nil {
		return object.Nil, err
	}
	if iterator.ExactList() != nil {
		return t.Iter(t.Hold(iterator))
	}
	if r, slots := referenceOf(iterator), self.Type().Slots(); r != nil && r.ahead == nil && iterator != self && slots.Len != nil && slots.GetItem != nil {
		r.ahead = &readAhead{source: self}
	}
	return iterator, nil
}

func next(t *object.Thread, r *reference) (object.Value, error) {
	if r.ahead == nil {
		r.ahead = &readAhead{}
	}
	a, tb := r.ahead, tableOf(t)
	if a.fresh.IsNil() && a.hasItems() && a.changes != tb.changes && !a.source.IsNil() {
		fresh, err := ask(t, live.Iter, "", a.source, object.Int64(a.taken))
		if err != nil {
			return object.Nil, err
		}
		if a.items, a.fresh = nil, fresh; fresh.ExactList() != nil {
			return object.Nil, t.TypeErrorf("the host gave a list where it had given an iterator")
		}
	}
	if a.items == nil || a.next == a.items.Len() {
		if a.count = min(4*a.count, maxChunk); a.count == 0 || a.uses != tb.uses || !a.fresh.IsNil() {
			a.count = 1
		}
		items, err := ask(t, live.Next, "", a.fresh.Or(r.self), object.Int(a.count))
		switch {
		case err != nil:
			return object.Nil, err
		case items.ExactList() == nil:
			return object.Nil, t.TypeErrorf("the host gave a %s for a list of items", items.TypeName())
		case items.ExactList().Len() == 0:
			return object.Nil, t.NewException(object.StopIteration)
		}
		a.items, a.next, a.uses, a.changes = items.ExactList(), 0, tb.uses, tb.changes
	}
	item := a.items.Items[a.next]
	a.items.Items[a.next] = object.None
	a.next, a.taken = a.next+1, a.taken+1
	return item, nil
}
