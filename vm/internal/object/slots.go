package object

import "github.com/capy/capy/opcodes"

// The shapes of slots. The receiver may be an instance of a subclass: see [Self].
type (
	// UnaryFunc takes only the receiver.
	UnaryFunc = func(t *Thread, self Value) (Value, error)
	// BinaryFunc takes two operands in source order, or a container and a key.
	BinaryFunc = func(t *Thread, a, b Value) (Value, error)
	// CallFunc takes arguments as they were passed: the last len(keywords) are
	// named. It must not keep or change either slice.
	CallFunc = func(t *Thread, self Value, args []Value, keywords []*Str) (Value, error)
	// NamedFunc takes the receiver and a string.
	NamedFunc = func(t *Thread, self Value, name *Str) (Value, error)
)

// BinaryOp is a binary operator.
type BinaryOp = opcodes.BinaryOp

// The binary operators.
const (
	OpAdd      = opcodes.Add
	OpSub      = opcodes.Subtract
	OpMul      = opcodes.Multiply
	OpMatMul   = opcodes.MatMul
	OpTrueDiv  = opcodes.TrueDivide
	OpFloorDiv = opcodes.FloorDivide
	OpMod      = opcodes.Modulo
	OpPow      = opcodes.Power
	OpLShift   = opcodes.LeftShift
	OpRShift   = opcodes.RightShift
	OpAnd      = opcodes.And
	OpOr       = opcodes.Or
	OpXor      = opcodes.Xor
	OpDivMod   = opcodes.Xor + 1

	binaryOpCount = OpDivMod + 1
)

// CompareOp is a rich comparison.
type CompareOp = opcodes.CompareOp

// The rich comparisons.
const (
	OpLt = opcodes.Less
	OpLe = opcodes.LessEqual
	OpEq = opcodes.Equal
	OpNe = opcodes.NotEqual
	OpGt = opcodes.Greater
	OpGe = opcodes.GreaterEqual
)

// Slots is a class's special methods as Go functions. A nil slot is an absent
// method. A builtin type sets slots, and its dunder methods are derived from
// them; a class written in Python has it the other way round.
type Slots struct {
	Call      CallFunc
	Repr, Str UnaryFunc
	Format    NamedFunc
	// Hash must be set along with Compare, or the type is unhashable.
	Hash func(t *Thread, self Value) (int64, error)
	// Compare returns NotImplemented for an operand that it does not know.
	Compare func(t *Thread, self, other Value, op CompareOp) (Value, error)
	Bool    func(t *Thread, self Value) (bool, error)
	Len     func(t *Thread, self Value) (int, error)

	Iter UnaryFunc
	// Next returns Nil and no error at the end.
	Next     UnaryFunc
	GetItem  BinaryFunc
	SetItem  func(t *Thread, self, key, value Value) error
	DelItem  func(t *Thread, self, key Value) error
	Contains func(t *Thread, self, item Value) (bool, error)

	// Left is tried when the receiver is a, and Right when it is b. They return
	// NotImplemented for an operand that they do not know. See [TypeBuilder.Binary].
	Left, Right, InPlace [binaryOpCount]BinaryFunc
	// PowMod is pow with three arguments.
	PowMod func(t *Thread, base, exponent, modulus Value) (Value, error)
	// Concat and Repeat are a sequence's + and *, tried after the other operand's
	// methods. Concat raises its own TypeError.
	Concat BinaryFunc
	Repeat func(t *Thread, self Value, count int) (Value, error)

	Neg, Pos, Invert, Abs, Index, Int, Float UnaryFunc

	// GetAttribute is __getattribute__, and GetMissing is __getattr__. They may
	// return Nil and no error for the usual AttributeError.
	GetAttribute, GetMissing NamedFunc
	SetAttr                  func(t *Thread, self Value, name *Str, value Value) error
	DelAttr                  func(t *Thread, self Value, name *Str) error

	// Get, Set and Delete make a descriptor. instance is Nil for access on the class.
	Get    func(t *Thread, self, instance Value, owner *Type) (Value, error)
	Set    func(t *Thread, self, instance, value Value) error
	Delete func(t *Thread, self, instance Value) error

	// Convert is the QuickFunc of a call of this very class.
	Convert QuickFunc

	// constructor and initializer are what __new__ and __init__ resolve to.
	constructor, initializer Value
	// customGet and customSet are set when object's attribute access is overridden.
	customGet, customSet bool
	// customClass is set when a script's class defines __class__ or __getattribute__, as a proxy does.
	customClass bool
}
