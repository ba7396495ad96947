package interp

import (
	"slices"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// handleErrors runs the instructions of raise, try, with and async for, on onStack's terms.
func (m *Machine) handleErrors(f *frame, public opcodes.Op, arg int32, s []value) (err error) {
	switch public {
	case opcodes.Raise:
		return m.raise(s)
	case opcodes.Reraise:
		return m.reraise(s[0])
	case opcodes.PushHandled:
		s[1], s[0] = s[0], object.None
		if f.handled != nil {
			s[0] = f.handled.Value()
		}
		if exception := s[1].AsException(); exception != nil {
			f.handled = exception
		}
	case opcodes.PopHandled:
		f.handled = s[0].AsException()
	case opcodes.MatchError:
		s[1], err = m.matchError(s[0], s[1])
	case opcodes.IsCatchable:
		s[1] = object.Bool(s[0].AsException() != nil)
	case opcodes.WithEnter:
		return m.enterContext(s, arg == 1)
	case opcodes.WithExit:
		return m.exitContext(s)
	case opcodes.GetAIter:
		return m.asyncIterator(s)
	case opcodes.GetANext:
		if s[1], err = m.CallSpecial(s[0], nameANext); s[1].IsNil() && err == nil {
			err = m.TypeErrorf("'async for' requires an iterator with __anext__ method, got %s", s[0].TypeName())
		}
	case opcodes.EndAsyncFor:
		if !s[1].Is(object.StopAsyncIteration) {
			return m.reraise(s[1])
		}
	}
	return err
}

func (m *Machine) raise(s []value) error {
	if len(s) == 0 {
		if handled := m.Handled(); handled != nil {
			return reraised{handled}
		}
		return m.Errorf(object.RuntimeError, "No active exception to reraise")
	}
	exception, err := m.toException(s[0], "exceptions must derive from BaseException")
	if err != nil {
		return err
	}
	if len(s) == 2 {
		var cause *object.Exception
		if m.Hold(exception.Value()); !s[1].IsNone() {
			if cause, err = m.toException(s[1], "exception causes must derive from BaseException"); err != nil {
				return err
			}
		}
		exception = exception.From(cause)
	}
	m.setContext(exception)
	return exception
}

func (m *Machine) toException(v value, complaint string) (*object.Exception, error) {
	if exception := v.AsException(); exception != nil {
		return exception, nil
	}
	if !isExceptionClass(v) {
		return nil, m.TypeErrorf("%s", complaint)
	}
	return m.Instantiate(v)
}

func isExceptionClass(v value) bool {
	return v.AsType() != nil && v.AsType().IsSubtype(object.BaseException)
}

func (m *Machine) reraise(thrown value) error {
	if err, ok := thrown.Object().(error); ok {
		return reraised{err}
	}
	return m.malformed("raising what was not caught")
}

func (m *Machine) matchError(thrown, classes value) (value, error) {
	candidates := []value{classes}
	if tuple := classes.AsTuple(); tuple != nil {
		candidates = tuple.Items()
	}
	matches := false
	for _, class := range candidates {
		if !isExceptionClass(class) {
			return classes, m.TypeErrorf("catching classes that do not inherit from BaseException is not allowed")
		}
		matches = matches || thrown.Is(class.AsType())
	}
	return object.Bool(matches), m.Tick(2 * len(candidates))
}

func (m *Machine) splitGroup(f *frame, s []value) error {
	exception := s[0].AsException()
	if exception == nil {
		s[1] = object.None
		return nil
	}
	rest, match, err := m.SplitGroup(exception, s[1])
	if err != nil {
		return err
	}
	if s[0], s[1] = rest, match; match.AsException() != nil {
		if f.handled = match.AsException(); exception.Members() == nil {
			m.Charge(48)
			f.handled.Trace = f.trace(nil) // the group was made here
		}
	}
	return nil
}

func (m *Machine) mergeRaised(original, raised value) (value, error) {
	list := raised.ExactList()
	if list == nil {
		return object.Nil, m.malformed("except* needs a list")
	}
	// A final answer outranks every exception.
	if at := slices.IndexFunc(list.Items, func(v value) bool { return !v.IsNone() && v.AsException() == nil }); at >= 0 {
		return list.Items[at], nil
	}
	if original.AsException() == nil {
		return original, nil
	}
	return m.MergeRaised(original.AsException(), slices.Clone(list.Items))
}

var (
	nameAIter = object.Intern("__aiter__")
	nameANext = object.Intern("__anext__")
	// contextMethods holds the methods of with, then those of async with.
	contextMethods = [2]struct{ enter, exit *object.Str }{
		{object.Intern("__enter__"), object.Intern("__exit__")},
		{object.Intern("__aenter__"), object.Intern("__aexit__")},
	}
)

func (m *Machine) enterContext(s []value, isAsync bool) error {
	manager, own, other := s[0], contextMethods[0], contextMethods[1]
	if isAsync {
		own, other = other, own
	}
	enter, exit := m.SpecialOf(manager, own.enter), m.SpecialOf(manager, own.exit)
	if enter.IsNil() || exit.IsNil() {
		absent := own.exit
		if !exit.IsNil() {
			absent = own.enter
		}
		hasOtherProtocol := !m.SpecialOf(manager, other.enter).IsNil() && !m.SpecialOf(manager, other.exit).IsNil()
		return m.notAContextManager(manager, absent, isAsync, hasOtherProtocol)
	}
	pending := m.New(&exitMethod{method: exit, manager: manager})
	entered, err := m.InvokeSpecial(enter, manager, nil, nil)
	if err == nil {
		s[0], s[1] = pending, entered
	}
	return err
}

func (m *Machine) notAContextManager(manager value, absent *object.Str, isAsync, hasOtherProtocol bool) error {
	protocol, other, statement := "context manager", "asynchronous context manager", "async with"
	if isAsync {
		protocol, other, statement = other, protocol, "with"
	}
	advice := ""
	if hasOtherProtocol {
		advice = " but it supports the " + other + " protocol. Did you mean to use '" + statement + "'?"
	}
	return m.TypeErrorf("'%s' object does not support the %s protocol (missed %s method)%s", manager.TypeName(), protocol, absent.String(), advice)
}

// exitMethod keeps __exit__ where only WithExit can call it, so that
// hand-built bytecode can neither read it nor pass another callable off as one.
type exitMethod struct {
	object.Header
	method, manager value
}

func (*exitMethod) Type() *object.Type { return missing.Type() }

func (e *exitMethod) Walk(w *object.Walker) {
	w.Bytes(48)
	w.Value(e.method)
	w.Value(e.manager)
}

func (m *Machine) exitContext(s []value) error {
	exit, ok := s[0].Object().(*exitMethod)
	if !ok {
		return m.malformed("leaving a context that was not entered")
	}
	args := m.HoldSlots(3)
	args[0], args[1], args[2] = object.None, object.None, object.None
	if exception := s[1].AsException(); exception != nil {
		if args[0], args[1] = exception.Type().Value(), s[1]; exception.Trace != nil {
			args[2] = object.Ref(exception.Trace)
		}
	}
	result, err := m.InvokeSpecial(exit.method, exit.manager, args, nil)
	if err == nil {
		s[0] = result
	}
	return err
}

func (m *Machine) asyncIterator(s []value) error {
	iterator, err := m.CallSpecial(s[0], nameAIter)
	switch {
	case err != nil:
		return err
	case iterator.IsNil():
		return m.TypeErrorf("'async for' requires an object with __aiter__ method, got %s", s[0].TypeName())
	case iterator.Type().Lookup(nameANext).IsNil():
		return m.TypeErrorf("'async for' received an object from __aiter__ that does not implement __anext__: %s", iterator.TypeName())
	}
	s[0] = iterator
	return nil
}
