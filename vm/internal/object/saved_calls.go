package object

import "slices"

// Deferred is a generator or a coroutine that is written in Go. Until it starts, it is no more than the call that made it.
type Deferred interface {
	Object
	MadeBy(maker *Builtin)
}

// deferring is the recipe of a shared function that makes a Deferred.
const deferring = "deferring"

// Defers says that b does nothing but make a [Deferred] of its arguments, so that restoring can call it again.
func (b *Builtin) Defers() {
	create := b.fn
	b.recipe, b.fn = deferring, func(t *Thread, self Value, a []Value) (Value, error) {
		made, err := create(t, self, a)
		if err == nil {
			made.object().(Deferred).MadeBy(b)
		}
		return made, err
	}
}

// DescribeCall describes the call that made a Deferred. Restoring makes it again, and gives adopt the result.
func DescribeCall[T Deferred](s *Snapshot, maker **Builtin, self *Value, args *[]Value, adopt func(T)) {
	if s.r == nil && *maker == nil {
		s.Refuse("it is written in Go, and has no saved form until it has ended")
	}
	Pointer(s, "", maker, Fixed|Inner)
	s.Link("self", self, Optional|Fixed)
	s.Values("<argument>", args, Optional|Fixed)
	s.Check(func() bool {
		b := *maker
		if !b.IsShared() || b.recipe != deferring || !b.signature.couldBind(*args) || b.IsMethod() && (self.IsNil() || !b.Accepts(*self)) {
			return false
		}
		made, err := b.fn(s.T, *self, *args)
		s.Must(err)
		again, ok := made.object().(T)
		if ok {
			adopt(again)
		}
		return ok
	})
}

// couldBind reports whether a is what a [Func] of this signature can get.
func (s *signature) couldBind(a []Value) bool {
	if len(a) < s.width || len(a) > s.width && !s.varArgs || slices.Contains(a[s.width:], Nil) {
		return false
	}
	for i := range s.names {
		if a[i].IsNil() && s.optional>>i&1 == 0 {
			return false
		}
	}
	return !s.varKeywords || a[len(s.names)].IsNil() || a[len(s.names)].ExactDict() != nil
}
