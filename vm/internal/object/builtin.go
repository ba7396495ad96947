package object

import (
	"slices"

	"github.com/capy/capy/capability"
)

// Builtin is a function or method written in Go.
type Builtin struct {
	Header
	// Shortcut lets the dispatch loop run the commonest cases without a call.
	Shortcut Shortcut
	// OnChar, for a str method without arguments, has its result for each ASCII character.
	OnChar *[128]Value
	// Quick, if set, is tried by the dispatch loop before the function itself.
	Quick     QuickFunc
	role      role
	wrapsSlot bool
	// isAccounted is set by [Accounted].
	isAccounted bool
	fn          Func
	raw         CallFunc
	signature   signature
	name        string
	module      string
	owner       *Type
	// captured is what a function made during a run refers to.
	captured []Value
	// recipe names the [Recipe] that makes such a function again.
	recipe string
	Attrs
}

// role says how a Builtin gets its self.
type role uint8

const (
	roleFunction    role = iota // none
	roleMethod                  // the instance that it was read from
	roleClassMethod             // that instance's class
	roleConstructor             // its first argument, a class
)

// Shortcut names a builtin that the dispatch loop knows.
type Shortcut uint8

// The shortcuts.
const (
	NoShortcut Shortcut = iota
	ShortcutLen
	ShortcutAbs
	ShortcutMin
	ShortcutMax
	ShortcutOrd
	ShortcutListAppend
)

func newBuiltin(name string, role role, signature string, fn Func) *Builtin {
	b := &Builtin{Header: Header{kind: KindBuiltin}, name: name, role: role, signature: parseSignature(signature), fn: fn}
	b.GuardName(name)
	return b
}

// GuardName makes calls of the object go through the policy, if name is a dunder.
func (h *Header) GuardName(name string) {
	if capability.IsDunder(name) {
		h.flags |= flagDunder
	}
}

// SharedFunction returns a function that all runs can use, outside any module.
func SharedFunction(name, signature string, fn Func) *Builtin {
	b := newBuiltin(name, roleFunction, signature, fn)
	b.flags |= flagShared
	return b
}

// SharedMethod is SharedFunction for a method that a script may put in a subclass of owner.
func SharedMethod(owner *Type, name, signature string, fn Func) Value {
	b := SharedFunction(name, signature, fn)
	b.role, b.owner = roleMethod, owner
	return b.Value()
}

// SharedRawMethod is SharedMethod for one that takes its arguments as they were passed.
func SharedRawMethod(owner *Type, name string, fn CallFunc) Value {
	method := SharedMethod(owner, name, "", nil)
	method.AsBuiltin().raw = fn
	return method
}

// SharedRawFunction is SharedFunction for one that takes its arguments as they were passed.
func SharedRawFunction(name string, fn CallFunc) *Builtin {
	b := SharedFunction(name, "", nil)
	b.raw = fn
	return b
}

// NewFunction returns a function made during a run. captured must list every
// value that fn closes over, so that they are counted.
func (t *Thread) NewFunction(name, signature string, fn Func, captured ...Value) Value {
	return t.newClosure(newBuiltin(name, roleFunction, signature, fn), captured)
}

// NewRawFunction is NewFunction for one that takes its arguments as they were passed.
func (t *Thread) NewRawFunction(name string, fn CallFunc, captured ...Value) Value {
	b := newBuiltin(name, roleFunction, "", nil)
	b.raw = fn
	return t.newClosure(b, captured)
}

// NewMethod is NewFunction for a method to put in owner, a script's class. As
// with a def in the class body, the policy lets it be called whatever its name.
func (t *Thread) NewMethod(owner *Type, name, signature string, fn Func, captured ...Value) Value {
	b := newBuiltin(name, roleMethod, signature, fn)
	b.owner, b.flags = owner, 0
	return t.newClosure(b, captured)
}

// NewRawMethod is NewMethod for one that takes its arguments as they were passed.
func (t *Thread) NewRawMethod(owner *Type, name string, fn CallFunc, captured ...Value) Value {
	method := t.NewMethod(owner, name, "", nil, captured...)
	method.AsBuiltin().raw = fn
	return method
}

func (t *Thread) newClosure(b *Builtin, captured []Value) Value {
	b.captured = append(b.captured, captured...)
	t.Charge(builtinSize + len(captured)*ValueSize)
	return t.Hold(b.Value())
}

// builtinSize includes closureSize, an allowance for what the Go function has captured.
const builtinSize, closureSize = 320, 112

// Type returns the class of functions or one of those of descriptors.
func (b *Builtin) Type() *Type {
	switch {
	case b.isSlotWrapper():
		return WrapperDescriptorType
	case b.role == roleClassMethod:
		return ClassMethodDescriptorType
	case b.role == roleMethod:
		return MethodDescriptorType
	}
	return BuiltinFunctionType
}

func (b *Builtin) isSlotWrapper() bool {
	return b.wrapsSlot || b.role == roleMethod && b.name == "__init__" && b.IsShared() && !b.signature.inPython
}

// Walk visits what the function captured.
func (b *Builtin) Walk(w *Walker) {
	w.Bytes(closureSize + len(b.captured)*ValueSize)
	w.Values(b.captured)
	Visit(w, b.owner)
	b.WalkAttrs(w)
}

// ReportsAll makes it an [Accountable].
func (b *Builtin) ReportsAll() bool { return b.isAccounted }

// Accounted promises that a function made during a run keeps only its owner and what it captured,
// and never a part of those that could be replaced. It returns the function.
func Accounted(function Value) Value {
	function.AsBuiltin().isAccounted = true
	return function
}

// Value returns b as a Value.
func (b *Builtin) Value() Value { return ref(b) }

// CallName returns __name__.
func (b *Builtin) CallName() string { return b.name }

// DottedName returns the name with its class, if it has one, and its module. It is bare for a function outside any.
func (b *Builtin) DottedName() string {
	switch {
	case b.owner != nil:
		return b.owner.ModuleName() + "." + b.pythonName()
	case b.module != "":
		return b.module + "." + b.name
	}
	return b.name
}

// IsMethod reports whether b takes an instance as its first argument.
func (b *Builtin) IsMethod() bool { return b.role == roleMethod }

// IsFunction reports whether b takes neither an instance nor a class.
func (b *Builtin) IsFunction() bool { return b.role == roleFunction }

// Parameters returns the names of the parameters.
func (b *Builtin) Parameters() []string { return b.signature.names }

// PositionalOnly returns how many of the parameters cannot be named.
func (b *Builtin) PositionalOnly() int { return b.signature.positionalOnly }

// Owner returns the class of a method.
func (b *Builtin) Owner() *Type { return b.owner }

// IsInPython reports whether CPython writes b in Python.
func (b *Builtin) IsInPython() bool { return b.signature.inPython }

// HasFixedSignature reports whether all of the parameters are required, and are named as CPython names them.
func (b *Builtin) HasFixedSignature() bool {
	s := &b.signature
	return b.raw == nil && !b.isSlotWrapper() && b.role != roleConstructor && !s.ignores && !s.varArgs && !s.varKeywords &&
		s.required == len(s.names) && (s.inPython || len(s.names) == 0)
}

func (b *Builtin) isConstruction() bool { return b.role == roleConstructor || b.name == "__init__" }

func (b *Builtin) shortName() string {
	if b.isConstruction() && b.owner != nil {
		return b.owner.name
	}
	return b.name
}

func (b *Builtin) displayName() string {
	switch {
	case b.isConstruction():
		return b.shortName()
	case b.module != "" && b.module != "builtins":
		return b.module + "." + b.name
	}
	return b.pythonName()
}

func (b *Builtin) pythonName() string {
	if b.owner != nil {
		return b.owner.qualifiedName + "." + b.name
	}
	return b.name
}

// Plain returns the Go function and the length of its a, if count positional
// arguments need no more binding than padding with Nil.
func (b *Builtin) Plain(count int) (fn Func, width int) {
	if s := &b.signature; FastPaths && s.isPlain && count >= s.required && count <= s.positional {
		return b.fn, s.width
	}
	return nil, 0
}

// Variadic is Plain for a function that has *rest. Its a has the first named arguments, Nil up to width, and then the others.
func (b *Builtin) Variadic(count int) (fn Func, named, width int) {
	if s := &b.signature; FastPaths && s.varArgs && !s.needsKeyword && count >= s.required {
		return b.fn, min(count, s.positional), s.width
	}
	return nil, 0, 0
}

// PlaceKeywords finds the parameter that each keyword names. It reports false unless they and so many
// positional arguments are a right call, which has nothing for *rest or **options.
func (b *Builtin) PlaceKeywords(given int, keywords []*Str, places []int8) bool {
	s := &b.signature
	if b.raw != nil || b.isConstruction() || given > s.positional || len(keywords) > len(places) {
		return false
	}
	filled := uint64(1)<<given - 1
	for i, keyword := range keywords {
		at := slices.Index(s.names, keyword.text)
		if at < s.positionalOnly || filled>>at&1 != 0 {
			return false
		}
		places[i], filled = int8(at), filled|1<<at
	}
	return filled|s.optional == 1<<len(s.names)-1
}

// Laid returns the Go function and the length of its a, for a call that PlaceKeywords has approved.
func (b *Builtin) Laid() (fn Func, width int) { return b.fn, b.signature.width }

// Apply calls b with a self that is known to suit it. The caller releases what it holds.
func (b *Builtin) Apply(t *Thread, self Value, args []Value, keywords []*Str) (Value, error) {
	if b.raw != nil {
		return b.raw(t, self, args, keywords)
	}
	s := &b.signature
	isLaidOut := FastPaths && len(keywords) == 0 && s.width == s.positional && (len(args) == s.width || s.varArgs && len(args) > s.width)
	if !isLaidOut {
		if len(keywords) > 0 && b.leavesKeywords(self) {
			args, keywords = args[:len(args)-len(keywords)], nil
		}
		var err error
		if args, err = b.bind(t, args, keywords); err != nil {
			return Nil, err
		}
	}
	return b.fn(t, self, args)
}

// leavesKeywords reports whether b is the half of a builtin's construction that takes no keywords,
// and a subclass has overridden the other half, for which they must be meant.
func (b *Builtin) leavesKeywords(self Value) bool {
	s := &b.signature
	switch {
	case s.positionalOnly < len(s.names) || s.varKeywords || s.inPython:
		return false
	case b.role == roleConstructor:
		return self.Kind() == KindType && self.AsType().Slots().initializer != b.owner.Slots().initializer
	}
	return b.owner == ListType && b.name == "__init__" && self.Type().Slots().constructor != ListType.Slots().constructor
}

// call is Apply for a self that is the first argument, or Nil.
func (b *Builtin) call(t *Thread, self Value, args []Value, keywords []*Str) (Value, error) {
	if b.role == roleFunction {
		return b.Apply(t, Nil, t.Prepend(self, args), keywords)
	}
	if self.IsNil() {
		if len(args) == len(keywords) {
			return Nil, t.TypeErrorf("unbound method %s() needs an argument", b.pythonName())
		}
		self, args = args[0], args[1:]
	}
	if b.role == roleMethod {
		if !self.Is(b.owner) {
			return Nil, t.TypeErrorf("descriptor '%s' for '%s' objects doesn't apply to a '%s' object",
				b.name, b.owner.fullName, self.TypeName())
		}
		return b.Apply(t, self, args, keywords)
	}
	class := self.AsType()
	switch {
	case class == nil:
		return Nil, t.TypeErrorf("%s(X): X is not a type object (%s)", b.pythonName(), self.TypeName())
	case !class.IsSubtype(b.owner):
		return Nil, t.TypeErrorf("%s(%s): %[2]s is not a subtype of %s", b.pythonName(), class.name, b.owner.name)
	case b.role == roleClassMethod:
		return b.Apply(t, self, args, keywords)
	}
	return b.construct(t, class, args, keywords)
}

// construct calls a builtin __new__ for class, a subclass of its owner.
func (b *Builtin) construct(t *Thread, class *Type, args []Value, keywords []*Str) (Value, error) {
	class.Slots()
	if class.native != b.owner.native {
		return Nil, t.TypeErrorf("%s(%s) is not safe, use %s.__new__()", b.pythonName(), class.name, class.native.name)
	}
	made, err := b.Apply(t, class.Value(), args, keywords)
	if err != nil || class == b.owner && class == class.native {
		return made, err
	}
	return t.Wrap(class, made), nil
}

// Method is a function bound to its first argument.
type Method struct {
	Header
	Func, Self Value
}

// Bind returns fn bound to self. The policy treats it as it does fn.
func (t *Thread) Bind(fn, self Value) Value {
	t.Charge(48)
	m := t.pools.methods.take(&t.pools)
	m.kind, m.flags, m.Func, m.Self = KindMethod, fn.p.flags&(flagDunder|flagBuiltin), fn, self
	return ref(m)
}

// Type returns the class of bound methods.
func (m *Method) Type() *Type {
	if b := m.Func.AsBuiltin(); b != nil && b.IsShared() && !b.signature.inPython {
		if b.isSlotWrapper() {
			return MethodWrapperType
		}
		return BuiltinFunctionType
	}
	return MethodType
}

// Accepts reports whether self can be the receiver of b, a method.
func (b *Builtin) Accepts(self Value) bool { return self.Is(b.owner) }

// IsOwnedBy reports whether b is one of the methods that a builtin class defines.
func (b *Builtin) IsOwnedBy(class *Type) bool { return b.owner == class && b.IsShared() }

// IsOfKind is the part of Accepts that needs no call.
func (b *Builtin) IsOfKind(self Value) bool { return typeOfKind[self.p.kind%kindCount] == b.owner }
