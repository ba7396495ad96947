package object

// Resumable is a generator or coroutine, or a Go object that can be awaited
// like one. Each method returns what was yielded, or the return value and done.
type Resumable interface {
	Object
	Send(t *Thread, value Value) (result Value, done bool, err error)
	Throw(t *Thread, exception *Exception) (result Value, done bool, err error)
}

// Send resumes a generator, a coroutine or any iterator with a value.
func (t *Thread) Send(iterator, value Value) (result Value, done bool, err error) {
	if kind := iterator.p.kind; KindRangeIterator <= kind && kind <= KindDictIterator && value.IsNone() {
		item, err := t.Next(iterator) // these end without a value
		return item.Or(None), item.IsNil() && err == nil, err
	}
	if resumable, ok := iterator.Object().(Resumable); ok {
		if err := t.descend(); err != nil {
			return Nil, false, err
		}
		defer t.Leave()
		return resumable.Send(t, value)
	}
	if value.IsNone() && iterator.Type().Slots().Next != nil {
		return stopToDone(t.NextOrStop(iterator))
	}
	return stopToDone(t.CallMethod(iterator, nameSend, value))
}

// Throw raises an exception inside a generator or coroutine. For an iterator
// with no throw method, it comes straight back as the error.
func (t *Thread) Throw(iterator Value, exception *Exception) (result Value, done bool, err error) {
	if resumable, ok := iterator.Object().(Resumable); ok {
		if err := t.descend(); err != nil {
			return Nil, false, err
		}
		defer t.Leave()
		return resumable.Throw(t, exception)
	}
	method, err := t.FindAttr(iterator, nameThrow)
	if err != nil {
		return Nil, false, err
	}
	if method.IsNil() {
		return Nil, false, exception
	}
	return stopToDone(t.Call(method, exception.Value()))
}

// Close calls iterator.close(), if there is one.
func (t *Thread) Close(iterator Value) error {
	method, err := t.FindAttr(iterator, nameClose)
	if !method.IsNil() && err == nil {
		_, err = t.Call(method)
	}
	return err
}

func stopToDone(result Value, err error) (Value, bool, error) {
	if stop := Catch(err, StopIteration); stop != nil {
		return stop.StopValue(), true, nil
	}
	return result, false, err
}

// YieldOrStop turns the results of Send or Throw into those of the Python
// methods, which raise StopIteration when done.
func (t *Thread) YieldOrStop(result Value, done bool, err error) (Value, error) {
	switch {
	case err != nil || !done:
		return result, err
	case result.IsNone():
		return Nil, t.NewException(StopIteration)
	}
	stop := t.NewException(StopIteration, result)
	stop.Raised = true // CPython gives this one no context
	return Nil, stop
}

// Resumable defines send, throw, close, __iter__, __next__ and __await__ for a
// class whose Go objects implement [Resumable]: an awaitable written in Go.
func (b *TypeBuilder) Resumable() {
	b.ResumeMethods()
	b.Iter = func(_ *Thread, self Value) (Value, error) { return self, nil }
	b.Next = func(t *Thread, self Value) (Value, error) { return t.YieldOrStop(Self[Resumable](self).Send(t, None)) }
	b.Method("__await__", "", func(_ *Thread, self Value, _ []Value) (Value, error) { return self, nil })
}

// ResumeMethods defines only send, throw and close.
func (b *TypeBuilder) ResumeMethods() {
	b.Method("send", "value, /", func(t *Thread, self Value, a []Value) (Value, error) {
		return t.YieldOrStop(Self[Resumable](self).Send(t, a[0]))
	})
	b.Method("throw", "type, value=, traceback=, /", func(t *Thread, self Value, a []Value) (Value, error) {
		exception, err := t.ThrowArguments("throw", a)
		if failure := Catch(err, TypeError); failure != nil && a[0].AsType() != nil && a[0].AsType().IsSubtype(BaseException) && a[2].IsAbsent() {
			exception = failure // a class that fails to make its instance has that error thrown in
		} else if err != nil {
			return Nil, err
		}
		return t.YieldOrStop(Self[Resumable](self).Throw(t, exception))
	})
	b.Method("close", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		return t.CloseResumable(Self[Resumable](self))
	})
}

// CloseResumable throws GeneratorExit into r, and returns what r then returns.
func (t *Thread) CloseResumable(r Resumable) (Value, error) {
	noun := r.Type().name
	if step, ok := r.(interface{ IsOver() bool }); ok { // a step of an asynchronous generator
		if noun = "coroutine"; step.IsOver() {
			return None, nil
		}
	}
	exit := t.NewException(GeneratorExit)
	exit.Context = t.Engine.Handled()
	result, done, err := r.Throw(t, exit)
	switch {
	case Catch(err, GeneratorExit) != nil:
		return None, nil
	case err == nil && !done:
		return Nil, t.Errorf(RuntimeError, "%s ignored GeneratorExit", noun)
	}
	return result, err
}

// ThrowArguments is ToThrow for the three arguments of a generator's method.
func (t *Thread) ThrowArguments(method string, a []Value) (*Exception, error) {
	if !a[1].IsNil() {
		if err := t.Deprecate("the (type, exc, tb) signature of " + method + "() is deprecated, use the single-arg signature instead."); err != nil {
			return nil, err
		}
	}
	trace, isTrace := a[2].Object().(*Trace)
	if !isTrace && !a[2].IsAbsent() {
		return nil, t.TypeErrorf("throw() third argument must be a traceback object")
	}
	e, err := t.ToThrow(a[0], a[1])
	if isTrace && err == nil {
		e.Trace = trace
	}
	return e, err
}

// ToThrow returns the exception that the arguments of throw() describe.
func (t *Thread) ToThrow(what, value Value) (*Exception, error) {
	class := what.AsType()
	switch {
	case class != nil && class.IsSubtype(BaseException):
		if value.IsAbsent() {
			return t.Instantiate(what)
		}
		if value.Is(class) {
			return value.AsException(), nil
		}
		return t.Instantiate(what, value)
	case what.AsException() == nil:
		return nil, t.TypeErrorf("exceptions must be classes or instances deriving from BaseException, not %s", what.TypeName())
	case !value.IsAbsent():
		return nil, t.TypeErrorf("instance exception may not have a separate value")
	}
	return what.AsException(), nil
}

// Coroutine is a Resumable that can tell whether async def made it.
type Coroutine interface {
	Resumable
	IsCoroutine() bool
}

// IsCoroutine reports whether v is a coroutine object.
func (v Value) IsCoroutine() bool {
	coroutine, ok := v.Object().(Coroutine)
	return ok && coroutine.IsCoroutine()
}

// awaitsAsItself reports whether v is a coroutine, or a generator that types.coroutine has marked.
func (v Value) awaitsAsItself() bool {
	generator, ok := v.Object().(interface{ ActsAsCoroutine() bool })
	return v.IsCoroutine() || ok && generator.ActsAsCoroutine()
}

// IsAwaitable reports whether v can be awaited.
func (v Value) IsAwaitable() bool { return v.awaitsAsItself() || !v.Type().Lookup(nameAwait).IsNil() }

// Awaitable returns what awaiting v drives with Send and Throw.
func (t *Thread) Awaitable(v Value) (Value, error) {
	if v.IsCoroutine() || v.awaitsAsItself() {
		return v, nil
	}
	iterator, err := t.CallSpecial(v, nameAwait)
	switch {
	case err != nil:
		return Nil, err
	case iterator.IsNil():
		return Nil, t.TypeErrorf("'%s' object can't be awaited", v.TypeName())
	case iterator.Kind() == KindGenerator && iterator.awaitsAsItself():
		return Nil, t.TypeErrorf("__await__() returned a coroutine")
	case iterator.Type().Slots().Next == nil:
		return Nil, t.TypeErrorf("__await__() returned non-iterator of type '%s'", iterator.TypeName())
	}
	return iterator, nil
}
