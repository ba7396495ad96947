package enum

import (
	"math/big"
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/object"
)

// The values of FlagBoundary.
const (
	strict  = "strict"
	conform = "conform"
	eject   = "eject"
	keep    = "keep"
)

var nameNumericRepr = object.Intern("_numeric_repr_")

type flagClass struct{}

func (flagClass) Define(b *object.TypeBuilder) {
	b.BareName()
	defineFlagOperators(b)
	b.ClassMethod(nameMissing.String(), "def value", composeFlag)
	b.StaticMethod(nameGenerate.String(), generateSignature, nextBit)
	b.StaticMethod(nameNumericRepr.String(), "value, /", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return t.Sprintf("%r", a[0])
	})
	b.Str = func(t *object.Thread, self object.Value) (object.Value, error) {
		if nameOf(self).IsNone() {
			return t.Sprintf("%s(%r)", self.Type().Name(), self.OwnAttr(nameValue).Or(object.None))
		}
		return enumType.Slots().Str(t, self)
	}
	b.Bool = func(t *object.Thread, self object.Value) (bool, error) { return t.Truth(self.OwnAttr(nameValue)) }
	b.Contains = flagContains
	b.Len = func(t *object.Thread, self object.Value) (int, error) {
		count, err := t.CallMethod(self.OwnAttr(nameValue).Or(object.None), object.Intern("bit_count"))
		if err != nil {
			return 0, err
		}
		return t.ToInt(count)
	}
	b.Iter = func(t *object.Thread, self object.Value) (object.Value, error) {
		parts, err := rosterOf(t, self.Type()).members(t)
		if err != nil {
			return object.Nil, err
		}
		bits := bitsOf(self)
		parts.Items = slices.DeleteFunc(parts.Items, func(part object.Value) bool { return !covers(t, bits, bitsOf(part)) })
		return t.Iter(parts.Value())
	}
}

type intFlagClass struct{}

func (intFlagClass) Define(b *object.TypeBuilder) {
	defineLookUp(b)
	defineReprEnum(b, object.IntType)
	defineFlagOperators(b)
}

func defineFlagOperators(b *object.TypeBuilder) {
	for _, op := range []object.BinaryOp{object.OpOr, object.OpAnd, object.OpXor} {
		b.Left[op] = func(t *object.Thread, x, y object.Value) (object.Value, error) { return combine(t, op, x, y) }
		b.Right[op] = func(t *object.Thread, x, y object.Value) (object.Value, error) { return combine(t, op, y, x) }
	}
	b.Invert = func(t *object.Thread, self object.Value) (object.Value, error) {
		if self.OwnAttr(nameValue).IsNone() {
			return object.Nil, t.Raisef(object.TypeError, "'%s' cannot be inverted", self)
		}
		r := rosterOf(t, self.Type())
		bits := new(big.Int).Not(bitsOf(self))
		if r.boundary != eject && r.boundary != keep {
			bits.And(bits, &r.singles)
		}
		return lookUp(t, self.Type(), t.NewBigInt(bits))
	}
}

func combine(t *object.Thread, op object.BinaryOp, self, other object.Value) (object.Value, error) {
	class := self.Type()
	for _, flag := range [...]object.Value{self, other} {
		if flag.Is(class) && flag.OwnAttr(nameValue).IsNone() {
			return object.Nil, t.Raisef(object.TypeError, "'%s' cannot be combined with other flags with %s", flag, op.String())
		}
	}
	if other.Is(class) {
		other = other.OwnAttr(nameValue).Or(object.None)
	} else if dataType := rosterOf(t, class).dataType; dataType == object.ObjectType || !other.Is(dataType) {
		return object.NotImplemented, nil
	}
	value, err := t.Binary(op, self.OwnAttr(nameValue).Or(object.None), other.Unwrap())
	if err != nil {
		return object.Nil, err
	}
	return lookUp(t, class, value)
}

// bitsOf returns the value of a flag, which must not be changed. It is zero if that is no integer.
func bitsOf(flag object.Value) *big.Int {
	if value := flag.OwnAttr(nameValue); !value.IsNil() && value.IsInteger() {
		return value.AsBigInt()
	}
	return new(big.Int)
}

// covers reports whether all has every bit of some.
func covers(t *object.Thread, all, some *big.Int) bool {
	t.Spend(8 + len(all.Bits()) + len(some.Bits()))
	return new(big.Int).AndNot(some, all).Sign() == 0
}

func flagContains(t *object.Thread, self, other object.Value) (bool, error) {
	if !other.Is(self.Type()) {
		return false, t.TypeErrorf("unsupported operand type(s) for 'in': '%s' and '%s'", other.Type().QualifiedName(), self.Type().QualifiedName())
	}
	if all, some := self.OwnAttr(nameValue), other.OwnAttr(nameValue); all.IsInt() && some.IsInt() {
		return some.Int64()&^all.Int64() == 0, nil
	}
	return covers(t, bitsOf(self), bitsOf(other)), nil
}

func nextBit(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	last, err := greatest(t, a[3])
	switch {
	case last.IsNil() || err != nil:
		return a[1], err
	case !last.IsInteger():
		return object.Nil, t.Raisef(object.TypeError, "invalid flag value %r", last)
	}
	return t.Binary(object.OpLShift, object.Int(1), object.Int(last.AsBigInt().BitLen()))
}

// addBits records the value of a new member, and reports whether it is a single bit.
func (r *roster) addBits(t *object.Thread, value object.Value) (isSingle bool) {
	if !value.IsInteger() {
		return false
	}
	bits := value.AsBigInt()
	t.Charge(bits.BitLen() / 4)
	r.mask.Or(&r.mask, bits)
	if isSingle = bits.Sign() > 0 && int(bits.TrailingZeroBits()) == bits.BitLen()-1; isSingle {
		r.singles.Or(&r.singles, bits)
	}
	return isSingle
}

func lowBits(n int) *big.Int {
	one := big.NewInt(1)
	return new(big.Int).Sub(new(big.Int).Lsh(one, uint(n)), one)
}

// composeFlag is Flag._missing_: it makes the member for a combination of bits.
func composeFlag(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	class, value := self.AsType(), a[0]
	if !value.IsInteger() {
		return object.Nil, t.Raisef(object.ValueError, "%r is not a valid %s", value, class.QualifiedName())
	}
	r, bits := rosterOf(t, class), new(big.Int).Set(value.AsBigInt())
	width := max(bits.BitLen(), r.mask.BitLen())
	if err := t.Scratch(width); err != nil {
		return object.Nil, err
	}
	if !r.knows(t, bits) {
		switch r.boundary {
		case conform:
			bits.And(bits, &r.mask)
		case eject:
			return value, nil
		case keep:
		default:
			if err := t.Scratch(checked.Size(width, 2*binaryCopies)); err != nil {
				return object.Nil, err
			}
			return object.Nil, t.Raisef(object.ValueError, "%r invalid value %r\n    given %s\n  allowed %s",
				self, value, binary(bits, width), binary(&r.mask, width))
		}
	} else {
		width = r.mask.BitLen()
	}
	if bits.Sign() < 0 && (r.boundary == eject || r.boundary == keep) {
		bits.And(bits, lowBits(width))
	} else if bits.Sign() < 0 {
		bits.And(bits, &r.singles)
	}
	return r.flagFor(t, class, t.Hold(t.NewBigInt(bits)))
}

// knows reports whether bits needs only the bits of the members. A negative number is a complement.
func (r *roster) knows(t *object.Thread, bits *big.Int) bool {
	if bits.Sign() >= 0 {
		return covers(t, &r.mask, bits)
	}
	span := lowBits(r.mask.BitLen())
	return covers(t, span, new(big.Int).Not(bits)) && covers(t, &r.mask, span.And(span, bits))
}

// binaryCopies is how many times binary and the message that it goes into hold each digit.
const binaryCopies = 3

// binary shows the sign and then width bits of n in two's complement.
func binary(n *big.Int, width int) string {
	sign, digits := "0b0 ", new(big.Int).And(n, lowBits(width)).Text(2)
	if n.Sign() < 0 {
		sign = "0b1 "
	}
	return sign + strings.Repeat("0", max(width-len(digits), 0)) + digits
}

// flagFor returns the one member for value, and makes it if need be.
func (r *roster) flagFor(t *object.Thread, class *object.Type, value object.Value) (member object.Value, err error) {
	if member, err = r.find(t, value); !member.IsNil() || err != nil {
		return member, err
	}
	name, err := r.spell(t, class, value.AsBigInt())
	if err != nil {
		return object.Nil, err
	}
	var args []object.Value
	if r.dataType != object.ObjectType {
		args = append(args, value)
	}
	constructor, err := t.BindAttr(r.dataType.Lookup(nameNew), object.Nil, class)
	if err == nil {
		member, err = t.InvokeTrusted(constructor, class.Value(), args, nil)
	}
	if err == nil {
		err = t.SetOwnAttr(member, nameValue, value)
	}
	if err == nil {
		err = t.SetOwnAttr(member, nameName, name)
	}
	if err != nil {
		return object.Nil, err
	}
	return member, r.addValue(t, value, member)
}

// spell returns the held name of a combination: its members joined by bars, then any other bits.
func (r *roster) spell(t *object.Thread, class *object.Type, bits *big.Int) (object.Value, error) {
	candidates, err := r.members(t)
	if err == nil && !covers(t, &r.singles, bits) {
		for _, member := range r.byName.All() {
			if err == nil && !covers(t, &r.singles, bitsOf(member)) {
				err = candidates.Append(t, member)
			}
		}
	}
	text, unknown := t.NewBuilder(), new(big.Int).Set(bits)
	for i := 0; err == nil && i < len(candidates.Items); i++ {
		if part := candidates.Items[i]; covers(t, bits, bitsOf(part)) {
			unknown.AndNot(unknown, bitsOf(part))
			err = text.AddStr(nameOf(part))
			text.AddByte('|')
		}
	}
	switch {
	case err != nil || text.Len() == 0:
		return object.None, err
	case unknown.Sign() == 0:
		text.Truncate(text.Len() - 1)
	case r.boundary == strict:
		return object.Nil, t.Raisef(object.ValueError, "%r: no members with value %r", class.Value(), t.NewBigInt(unknown))
	default:
		rest, err := t.CallMethod(class.Value(), nameNumericRepr, t.NewBigInt(unknown))
		if err == nil {
			err = text.AddStr(rest)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	name, err := text.Str()
	return t.Hold(name), err
}
