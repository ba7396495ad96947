package interp

import "github.com/capy/capy/vm/internal/object"

// memoOf returns the memo that callee is, or is a bound method of, or nil.
func memoOf(callee value) (memo object.Memo, self value) {
	if callee.BoundKind() == object.KindMethod {
		callee, self = callee.AsMethod().Func, callee.AsMethod().Self
	}
	if callee.BoundKind() == object.KindOther {
		memo, _ = callee.Object().(object.Memo)
	}
	return memo, self
}

// callGenerally calls what has passed the policy and has no quicker way. The
// Python function under a memo gets a frame in this dispatch loop.
func (m *Machine) callGenerally(f *frame, in *instr, callee value, args []value, keywords []*object.Str) (*instr, error) {
	memo, self := memoOf(callee)
	if memo == nil || !m.canEnter(memo.Wrapped()) {
		result, err := m.InvokeTrusted(callee, object.Nil, args, keywords)
		return f.finish(in, result, err)
	}
	m.Fuel -= builtinCallCost
	args = m.Prepend(self, args)
	result, key, err := memo.Recall(&m.Thread, args, keywords)
	if !result.IsNil() || err != nil {
		return f.finish(in, result, err)
	}
	given := len(args) - len(keywords)
	next, err := m.enter(f, in, asFunction(memo.Wrapped()), object.Nil, &arguments{args[:given], args[given:], keywords}, exitToMemo)
	if err == nil {
		m.frame.made = key
	}
	return next, err
}

// canEnter reports whether calling fn only takes running a frame to its end.
func (m *Machine) canEnter(fn value) bool {
	return fn.BoundKind() == object.KindFunction && !m.IsGuarded(fn) && !asFunction(fn).code.isResumable
}

// finishMemo ends the call of a memo that f is making. The callee is still in its slot.
func (m *Machine) finishMemo(f *frame, key, result value) (*instr, error) {
	in := f.pc
	slot := in.b
	if in.op != opCall && in.op != opCallKeywords {
		slot = in.a
	}
	memo, _ := memoOf(*f.slots.at(slot))
	return f.finish(in, result, memo.Remember(&m.Thread, key, result))
}
