package object

// immortalCount is what CPython gives for an object that is never freed.
const immortalCount = 3 << 30

// CountReferences returns how many variables and reachable objects refer to v. It walks the whole heap.
func (t *Thread) CountReferences(v Value) int64 {
	if v.IsImmediate() || v.p.flags&flagShared != 0 {
		return immortalCount
	}
	var count int64
	w := t.newWalker()
	w.batch, w.listing, w.isCounting = nil, true, true
	t.walkRoots(w)
	for len(w.pending) > 0 {
		next := w.pop()
		if next.p == v.p {
			count++
		}
		if next.p.mark != w.epoch {
			next.p.mark = w.epoch
			w.list(next)
		}
	}
	t.Spend(200 + w.steps)
	// What builtins hold is a second listing of their arguments.
	return max(count-int64(countFunc(t.held, func(held Value) bool { return held.p == v.p })), 1)
}

// Root visits an object that others may refer to as well. Other walks enter it at once, which decides the order of finalisers.
func (w *Walker) Root(o Object) {
	if w.isCounting {
		w.Value(Ref(o))
	} else {
		o.Walk(w)
	}
}
