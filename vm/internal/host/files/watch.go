package files

import "github.com/capy/capy/vm/internal/object"

// CPython removes a temporary file, or completes a compressed one, as soon as its object is dropped, which only the next use
// of a path can show. Finding dropped objects takes a walk of the heap, so it is done for just a few uses after a module asks.
const watchedUses = 8

// finalizer is the engine.
type finalizer interface {
	FinalizeIfCheap() (hasSearched bool, err error)
}

// watch counts the uses of paths while it is on.
type watch struct {
	uses, until int
	isSearching bool
}

// beforeUse finalises what has been dropped, if the watch is on.
func (w *watch) beforeUse(t *thread) error {
	if w.until == 0 || w.isSearching {
		return nil
	} else if w.uses++; w.uses > w.until {
		w.until = 0
		return nil
	}
	w.isSearching = true
	hasSearched, err := t.Engine.(finalizer).FinalizeIfCheap()
	if w.isSearching = false; !hasSearched {
		w.uses, w.until = w.until+1, 0
	}
	return err
}

func defineWatch(b *object.ModuleBuilder) {
	defineQuery(b, "watch", "", 0, func(tr *Tree, _ request) (value, error) {
		tr.watch.until = tr.watch.uses + watchedUses
		return object.Int(tr.watch.until), nil
	})
	defineQuery(b, "is_watched", "until, /", 0, func(tr *Tree, r request) (value, error) {
		return object.Bool(tr.watch.uses <= r.numbers[0] && r.numbers[0] <= tr.watch.until), nil
	})
}
