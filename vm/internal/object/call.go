package object

import "github.com/capy/capy/capability"

// callCost is the operations charged for a call that Go code makes.
const callCost = 4

// Call returns fn(args...), under the policy. The result is not held.
func (t *Thread) Call(fn Value, args ...Value) (Value, error) {
	mark := t.Mark()
	var result Value
	var err error
	switch {
	case fn.p.kind != KindFunction && !t.IsGuarded(fn):
		result, err = t.callNative(fn, args)
	case t.IsGuarded(fn) || len(args) == 0 || len(args) > 2:
		result, err = t.Invoke(fn, t.holdAll(args), nil)
	case len(args) == 1:
		result, err = t.Engine.CallWithFew(fn, t.Hold(args[0]), Nil, Nil)
	default:
		result, err = t.Engine.CallWithFew(fn, t.Hold(args[0]), t.Hold(args[1]), Nil)
	}
	t.Release(mark)
	return result, err
}

// callNative is Call for what is neither guarded nor a Python function.
func (t *Thread) callNative(fn Value, args []Value) (Value, error) {
	if result := t.callQuickly(fn, args); !result.IsNil() {
		return result, t.Tick(callCost)
	}
	plain, self, width := fn.PlainCallee(len(args))
	if b := fn.AsBuiltin(); b != nil && b.IsMethod() && len(args) > 0 && b.Accepts(args[0]) {
		if plain, width = b.Plain(len(args) - 1); plain != nil {
			self, args = t.Hold(args[0]), args[1:] // as in key=str.lower
		}
	}
	if plain == nil {
		return t.Invoke(fn, t.holdAll(args), nil)
	}
	return t.callPlainly(fn, plain, self, args, width)
}

// callBuiltinMethod calls one that is not guarded.
func (t *Thread) callBuiltinMethod(b *Builtin, self Value, args []Value) (Value, error) {
	if plain, width := b.Plain(len(args)); plain != nil && b.Accepts(self) {
		return t.callPlainly(b.Value(), plain, t.Hold(self), args, width)
	}
	return t.InvokeTrusted(b.Value(), self, t.holdAll(args), nil)
}

// callPlainly runs the Go function that [Builtin.Plain] gave for fn.
func (t *Thread) callPlainly(fn Value, plain Func, self Value, args []Value, width int) (Value, error) {
	if err := t.descend(); err != nil {
		return Nil, err
	}
	t.Spend(callCost / 2)
	t.Hold(fn)
	padded := t.HoldSlots(width)
	for i := len(args); i < width; i++ {
		padded[i] = Nil
	}
	CopyFew(padded, args)
	result, err := plain(t, self, padded)
	t.Leave()
	return result, err
}

// PlainCallee is [Builtin.Plain] for a builtin function, bound method or class. It also returns the self to pass.
func (v Value) PlainCallee(count int) (fn Func, self Value, width int) {
	switch v.p.kind {
	case KindBuiltin:
		if b := v.AsBuiltin(); b.IsFunction() {
			fn, width = b.Plain(count)
		}
	case KindMethod:
		self = v.AsMethod().Self
		if b := v.AsMethod().Func.AsBuiltin(); b != nil && b.IsMethod() && b.Accepts(self) {
			fn, width = b.Plain(count)
		}
	case KindType:
		self = v
		fn, width = v.AsType().PlainConstructor(count)
	}
	return fn, self, width
}

// holdAll copies args to held slots, so that a caller's slice need not be on the heap.
func (t *Thread) holdAll(args []Value) []Value {
	held := t.HoldSlots(len(args))
	CopyFew(held, args)
	return held
}

// CallKeywords returns fn(args..., **keywords), where keywords may be nil.
func (t *Thread) CallKeywords(fn Value, args []Value, keywords *Dict) (Value, error) {
	mark := t.Mark()
	defer t.Release(mark)
	all, names, err := t.Spread(args, keywords)
	if err != nil {
		return Nil, err
	}
	return t.Invoke(fn, all, names)
}

// Spread lays out arguments and a dict of keywords, which may be nil, as Invoke takes them.
func (t *Thread) Spread(args []Value, keywords *Dict) ([]Value, []*Str, error) {
	count := 0
	if keywords != nil {
		count = keywords.Len()
	}
	if err := t.Reserve((len(args) + 2*count) * ValueSize); err != nil {
		return nil, nil, err
	}
	all := t.HoldSlots(len(args) + count)
	clear(all[copy(all, args):])
	if count == 0 {
		return all, nil, nil
	}
	names := make([]*Str, 0, count)
	for key, value := range keywords.All() {
		if key.AsStr() == nil {
			return nil, nil, t.TypeErrorf("keywords must be strings")
		}
		all[len(args)+len(names)] = value
		names = append(names, key.AsStr())
	}
	return all, names, nil
}

// SpreadInto copies d's keys and values, and returns how many. It returns zero
// if they do not fit, or a key is not exactly a str.
func (d *Dict) SpreadInto(names []*Str, values []Value) int {
	if !FastPaths || len(d.entries) > len(names) {
		return 0
	}
	for i := range d.entries {
		if names[i], values[i] = d.entries[i].key.ExactStr(), d.entries[i].value; names[i] == nil {
			return 0
		}
	}
	return len(d.entries)
}

// KeywordDict undoes Spread: it returns the positional arguments, and a held
// dict of the keywords or nil.
func (t *Thread) KeywordDict(args []Value, keywords []*Str) ([]Value, *Dict) {
	if len(keywords) == 0 {
		return args, nil
	}
	given := len(args) - len(keywords)
	d := t.AllocDict(len(keywords))
	t.Hold(d.Value())
	for i, keyword := range keywords {
		d.SetStr(t, keyword, args[given+i])
	}
	return args[:given], d
}

// Invoke calls fn under the policy. The last len(keywords) of args are named.
func (t *Thread) Invoke(fn Value, args []Value, keywords []*Str) (Value, error) {
	return t.InvokeOn(fn, Nil, args, keywords)
}

// InvokeOn is Invoke with self in front of args, unless that is Nil.
func (t *Thread) InvokeOn(fn, self Value, args []Value, keywords []*Str) (Value, error) {
	if t.IsGuarded(fn) {
		if err := t.CheckCall(fn); err != nil {
			return Nil, err
		}
	}
	return t.InvokeTrusted(fn, self, args, keywords)
}

// IsGuarded is the one bit test that a call pays for the policy.
func (t *Thread) IsGuarded(fn Value) bool { return policyChecks && fn.p.flags&t.guard != 0 }

// CheckCall applies the policy to a callable for which IsGuarded holds.
func (t *Thread) CheckCall(fn Value) error {
	for fn.Kind() == KindMethod {
		fn = fn.AsMethod().Func
	}
	named, ok := fn.Object().(interface{ CallName() string })
	if !ok {
		return nil
	}
	name, policy := named.CallName(), t.Config.Policy
	switch {
	case fn.p.flags&t.guard&flagBuiltin != 0 && !policy.AllowsBuiltin(name) && !t.Engine.VouchesForCall(fn):
		return t.Deny(capability.CallBuiltinValue, name)
	case fn.p.flags&flagBuiltin == 0 && !policy.AllowsCall(name) && !t.Engine.VouchesForCall(fn):
		return t.Deny(capability.CallDunder, name)
	}
	return nil
}

// InvokeTrusted is InvokeOn for a special method that syntax or a builtin has
// reached, so that it may be a dunder. A withheld builtin stays withheld, since
// a script can install one as a hook.
func (t *Thread) InvokeTrusted(fn, self Value, args []Value, keywords []*Str) (result Value, err error) {
	if fn.p.kind == KindFunction {
		return t.Engine.CallFunction(fn, self, args, keywords)
	}
	if t.IsGuarded(fn) && fn.p.flags&t.guard&flagBuiltin != 0 {
		if err := t.CheckCall(fn); err != nil {
			return Nil, err
		}
	}
	if err := t.Tick(callCost); err != nil {
		return Nil, err
	}
	if err := t.Enter(); err != nil {
		return Nil, err
	}
	mark := t.Mark()
	t.Hold(fn)
	switch fn.p.kind {
	case KindBuiltin:
		result, err = fn.AsBuiltin().call(t, self, args, keywords)
	case KindMethod:
		method := fn.AsMethod()
		result, err = t.InvokeTrusted(method.Func, method.Self, t.Prepend(self, args), keywords)
	default:
		if call := fn.Type().Slots().Call; call != nil {
			result, err = call(t, fn, t.Prepend(self, args), keywords)
		} else {
			err = t.NotCallable(fn)
		}
	}
	t.Release(mark)
	t.Leave()
	return result, err
}

// Prepend returns self and args in held slots, or just args if self is Nil.
func (t *Thread) Prepend(self Value, args []Value) []Value {
	if self.IsNil() {
		return args
	}
	t.Spend(len(args) >> 1)
	all := t.HoldSlots(len(args) + 1)
	all[0] = self
	copy(all[1:], args)
	return all
}

// IsCallable returns callable(v).
func (v Value) IsCallable() bool { return v.Type().Slots().Call != nil }

// bindsPlainly reports whether reading v from an instance just binds the instance.
func (v Value) bindsPlainly() bool {
	return v.p.kind == KindFunction || v.p.kind == KindBuiltin && v.AsBuiltin().role == roleMethod
}

// CallMethod returns v.name(args...), under the policy.
func (t *Thread) CallMethod(v Value, name *Str, args ...Value) (Value, error) {
	fn, self, err := t.GetMethod(v, name)
	if err != nil {
		return Nil, err
	}
	mark := t.Mark()
	result, err := t.InvokeOn(fn, self, t.holdAll(args), nil)
	t.Release(mark)
	return result, err
}

// CallSpecial calls a special method of v's class, as syntax would, and returns
// Nil if there is none. name must be a constant of ours, never a script's.
func (t *Thread) CallSpecial(v Value, name *Str, args ...Value) (Value, error) {
	method := t.lookup(v.Type(), name)
	if method.IsNil() {
		return Nil, nil
	}
	return t.callFound(method, v, args)
}

// callFound is CallSpecial for a method that has been looked up.
func (t *Thread) callFound(method, v Value, args []Value) (result Value, err error) {
	mark := t.Mark()
	switch {
	case method.p.kind == KindBuiltin && method.AsBuiltin().IsMethod() && !t.IsGuarded(method):
		result, err = t.callBuiltinMethod(method.AsBuiltin(), v, args)
	case method.p.kind != KindFunction || len(args) > 2:
		result, err = t.InvokeSpecial(method, v, t.holdAll(args), nil)
	case len(args) == 0:
		result, err = t.Engine.CallWithFew(method, v, Nil, Nil)
	case len(args) == 1:
		result, err = t.Engine.CallWithFew(method, v, t.Hold(args[0]), Nil)
	default:
		result, err = t.Engine.CallWithFew(method, v, t.Hold(args[0]), t.Hold(args[1]))
	}
	t.Release(mark)
	return result, err
}

// SpecialOf returns a special method of v's class, unbound, or Nil.
func (t *Thread) SpecialOf(v Value, name *Str) Value { return t.lookup(v.Type(), name) }

// InvokeSpecial calls method, an unbound attribute of self's class, as syntax would.
func (t *Thread) InvokeSpecial(method, self Value, args []Value, keywords []*Str) (Value, error) {
	if method.bindsPlainly() {
		return t.InvokeTrusted(method, self, args, keywords)
	}
	if err := t.descend(); err != nil {
		return Nil, err
	}
	bound, err := t.BindAttr(method, self, self.Type())
	t.Leave()
	if err != nil {
		return Nil, err
	}
	return t.InvokeTrusted(bound, Nil, args, keywords)
}

// Construct makes an instance of class, as type.__call__ does.
func (t *Thread) Construct(class *Type, args []Value, keywords []*Str) (made Value, err error) {
	slots := class.Slots()
	if len(keywords) == 0 && class.IsPlainException() {
		return t.NewException(class, args...).Value(), nil
	}
	if FastPaths && class == DictType && len(args) <= len(keywords)+1 {
		return t.constructDict(args, keywords)
	}
	if class.heap != nil && class.heap.generatedInit != nil {
		made = t.Hold(t.NewInstance(class).Value())
		_, err = class.heap.generatedInit(t, made, args, keywords)
		return made, err
	}
	if b := slots.constructor.AsBuiltin(); b != nil && b.role == roleConstructor && class.IsSubtype(b.owner) {
		made, err = b.construct(t, class, args, keywords)
	} else if made, err = t.BindAttr(slots.constructor, Nil, class); err == nil {
		made, err = t.InvokeTrusted(made, class.Value(), args, keywords)
	}
	if err != nil || class == StrType || !made.Is(class) {
		return made, err
	}
	initializer := made.Type().Slots().initializer
	if b := initializer.AsBuiltin(); b != nil && b.owner == ObjectType {
		return made, nil
	}
	result, err := t.InvokeSpecial(initializer, t.Hold(made), args, keywords)
	if err == nil && !result.IsNone() {
		err = t.BadInitResult(result)
	}
	return made, err
}

// PlainConstructor is [Builtin.Plain] for a class that a builtin __new__ alone constructs.
func (class *Type) PlainConstructor(count int) (fn Func, width int) {
	if class.Slots(); FastPaths && class.shortcut != nil && count <= 1 {
		return class.shortcut, 1
	}
	if b := class.SoleConstructor(); b != nil {
		return b.Plain(count)
	}
	return nil, 0
}

// SoleConstructor returns the builtin __new__ of a builtin class that has no __init__, or nil.
func (class *Type) SoleConstructor() *Builtin {
	slots := class.Slots()
	if class.native != class || class.meta != nil || class == TypeType || !isObjects(slots.initializer) {
		return nil
	}
	return slots.constructor.AsBuiltin()
}

// IsBare reports whether a script's class leaves all of its construction to object.
func (class *Type) IsBare() bool { return FastPaths && class.heap != nil && class.heap.isBare }

// BadInitResult is the error for an __init__ that returned something.
func (t *Thread) BadInitResult(result Value) error {
	return t.TypeErrorf("__init__() should return None, not '%s'", result.TypeName())
}
