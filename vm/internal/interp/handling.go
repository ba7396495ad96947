package interp

import (
	"slices"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// handleErrors runs the rarer instructions of raise, try and async for, on onStack's terms.
func (m *Machine) handleErrors(f *frame, in *instr) (_ *instr, err error) {
	switch s := f.stack(in); opcodes.Op(in.op - opStack) {
	case opcodes.Raise:
		err = m.raise(s)
	case opcodes.Reraise:
		err = m.reraise(s[0])
	case opcodes.IsCatchable:
		s[1] = object.Bool(s[0].AsException() != nil)
	case opcodes.GetAIter:
		err = m.asyncIterator(s)
	case opcodes.GetANext:
		if s[1], err = m.CallSpecial(s[0], nameANext); s[1].IsNil() && err == nil {
			err = m.TypeErrorf("'async for' requires an iterator with __anext__ method, got %s", s[0].TypeName())
		}
	case opcodes.EndAsyncFor:
		if !s[1].Is(object.StopAsyncIteration) {
			err = m.reraise(s[1])
		}
	}
	return in.next(), err
}

// Handled returns the exception that the innermost except clause is handling.
func (m *Machine) Handled() *object.Exception {
	for m.handling != &m.root && (m.handling.handled == nil || m.handling.depth > m.frame.depth) {
		m.handling = m.handling.outerHandling
	}
	return m.handling.handled
}

// setHandled notes what f, the innermost frame, is handling. Clearing f.handled needs no call.
func (m *Machine) setHandled(f *frame, e *object.Exception) {
	outer := m.handling
	for outer.depth >= f.depth {
		outer = outer.outerHandling
	}
	f.handled, f.outerHandling, m.handling = e, outer, f
}

func (m *Machine) pushHandled(f *frame, in *instr) (*instr, error) {
	thrown, previous := *f.slots.at(in.a), object.None
	if f.handled != nil {
		previous = f.handled.Value()
	}
	if exception := thrown.AsException(); exception != nil {
		m.setHandled(f, exception)
	}
	*f.slots.at(in.a), *f.slots.at(in.a + slotSize) = previous, thrown
	return in.next(), nil
}

func (m *Machine) popHandled(f *frame, in *instr) (*instr, error) {
	m.setHandled(f, f.slots.at(in.a).AsException())
	return in.next(), nil
}

func (m *Machine) raise(s []value) error {
	if len(s) == 0 {
		if handled := m.Handled(); handled != nil {
			return m.reraise(handled.Value())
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
		m.isReraising = true
		return err
	}
	return m.malformed("raising what was not caught")
}

func (m *Machine) matchError(f *frame, in *instr) (*instr, error) {
	s := f.stack(in)
	thrown, candidates := s[0].Type(), s[1:]
	if tuple := s[1].AsTuple(); tuple != nil {
		candidates = tuple.Items()
	}
	matches := false
	for _, class := range candidates {
		if !isExceptionClass(class) {
			return nil, m.TypeErrorf("catching classes that do not inherit from BaseException is not allowed")
		}
		matches = matches || thrown.IsSubtype(class.AsType())
	}
	m.Spend(2 * len(candidates))
	return m.finishTest(f, in, matches), nil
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
		if m.setHandled(f, match.AsException()); exception.Members() == nil {
			m.Charge(48)
			f.handled.Trace = f.trace(&m.Thread, nil) // the group was made here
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
)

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
