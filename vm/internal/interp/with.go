package interp

import "github.com/capy/capy/vm/internal/object"

// contextMethods holds the methods of with, then those of async with.
var contextMethods = [2]struct{ enter, exit *object.Str }{
	{object.Intern("__enter__"), object.Intern("__exit__")},
	{object.Intern("__aenter__"), object.Intern("__aexit__")},
}

func (m *Machine) enterContext(f *frame, in *instr) (*instr, error) {
	manager, isAsync, own, other := *f.slots.at(in.b), in.c == 1, contextMethods[0], contextMethods[1]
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
		return nil, m.notAContextManager(manager, absent, isAsync, hasOtherProtocol)
	}
	pending := m.spareExits.take(m)
	pending.method, pending.manager = exit, manager
	*f.slots.at(in.b) = object.Ref(pending)
	if enter.Kind() == object.KindFunction {
		return m.enterWith(f, in, asFunction(enter), manager, nil, exitToCall)
	}
	entered, err := m.InvokeSpecial(enter, manager, nil, nil)
	return f.finish(in, entered, err)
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

func (m *Machine) exitContext(f *frame, in *instr) (*instr, error) {
	s := f.stack(in)
	pending, ok := s[0].Object().(*exitMethod)
	if !ok || pending.method.IsNil() {
		return nil, m.malformed("leaving a context that was not entered")
	}
	method, manager := m.Hold(pending.method), m.Hold(pending.manager)
	pending.method, pending.manager = object.Nil, object.Nil
	m.spareExits.put(pending)
	args := [3]value{object.None, object.None, object.None}
	if exception := s[1].AsException(); exception != nil {
		if args[0], args[1] = exception.Type().Value(), s[1]; exception.Trace != nil {
			args[2] = object.Ref(exception.Trace)
		}
	}
	if method.Kind() == object.KindFunction {
		return m.enter(f, in, asFunction(method), manager, &arguments{positional: args[:]}, exitToCall)
	}
	held := m.HoldSlots(len(args))
	object.CopyFew(held, args[:])
	result, err := m.InvokeSpecial(method, manager, held, nil)
	return f.finish(in, result, err)
}
