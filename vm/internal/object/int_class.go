package object

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/capy/capy/vm/internal/algo/bigmath"
)

type intClass struct{}

func (intClass) Define(b *TypeBuilder) {
	b.Traits(MatchSelf)
	b.New("x=, /, base=", newInt)
	b.Convert = quickInt
	b.Repr, b.Format, b.Hash = intRepr, formatNumber, intHash
	b.Compare = func(t *Thread, self, other Value, op CompareOp) (Value, error) {
		if !other.IsInteger() {
			return NotImplemented, nil
		}
		return Ordered(op, t.orderInts(self, other)), nil
	}
	b.Bool = func(_ *Thread, self Value) (bool, error) { return intSign(self) != 0, nil }
	defineIntOperators(b)
	defineIntAsRational(b)
	b.Method("bit_length", "", intBitLength)
	b.Method("bit_count", "", intBitCount)
	b.Method("to_bytes", "length=, byteorder=, *, signed=", intToBytes)
	b.ClassMethod("from_bytes", "bytes, byteorder=, *, signed=", intFromBytes)
	b.Method("__round__", "ndigits=, /", intRound)
	b.Method("__getnewargs__", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		return t.NewTuple(plainInt(self)), nil
	})
}

func defineIntOperators(b *TypeBuilder) {
	for op := range binaryOpCount {
		if op != OpMatMul {
			b.Binary(op, func(t *Thread, x, y Value) (Value, error) { return t.IntBinary(op, x, y) })
		}
	}
	b.PowMod = intPowMod
	b.Pos, b.Int, b.Index = intItself, intItself, intItself
	b.Neg = func(t *Thread, self Value) (Value, error) { return t.IntBinary(OpSub, Int(0), self) }
	b.Invert = intInvert
	b.Abs = func(t *Thread, self Value) (Value, error) {
		if intSign(self) < 0 {
			return t.IntBinary(OpSub, Int(0), self)
		}
		return plainInt(self), nil
	}
	b.Float = func(t *Thread, self Value) (Value, error) {
		f, _, err := t.realOperand(self)
		return Float(f), err
	}
}

// defineIntAsRational adds what int has in common with the wider kinds of number.
func defineIntAsRational(b *TypeBuilder) {
	for _, name := range [...]string{"conjugate", "__trunc__", "__floor__", "__ceil__"} {
		b.Method(name, "", WithoutArguments(intItself))
	}
	b.Getter("real", intItself)
	b.Getter("imag", alwaysValue(Int(0)))
	b.Getter("numerator", intItself)
	b.Getter("denominator", alwaysValue(Int(1)))
	b.Method("is_integer", "", WithoutArguments(alwaysValue(True)))
	b.Method("as_integer_ratio", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		return t.NewTuple(plainInt(self), Int(1)), nil
	})
}

func alwaysValue(v Value) UnaryFunc { return func(*Thread, Value) (Value, error) { return v, nil } }

func intItself(_ *Thread, self Value) (Value, error) { return plainInt(self), nil }

func intInvert(t *Thread, self Value) (Value, error) { return t.IntBinary(OpSub, Int(-1), self) }

func intHash(t *Thread, self Value) (int64, error) {
	if n, ok := self.AsInt64(); ok {
		return HashInt(n), nil
	}
	n := self.AsBigInt()
	return HashBigInt(n), t.Tick(len(n.Bits()))
}

func magnitudeOf(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

func intBitLength(_ *Thread, self Value, _ []Value) (Value, error) {
	if n, ok := self.AsInt64(); ok {
		return Int(bits.Len64(magnitudeOf(n))), nil
	}
	return Int(self.AsBigInt().BitLen()), nil
}

func intBitCount(t *Thread, self Value, _ []Value) (Value, error) {
	if n, ok := self.AsInt64(); ok {
		return Int(bits.OnesCount64(magnitudeOf(n))), nil
	}
	words, count := self.AsBigInt().Bits(), 0
	for _, word := range words {
		count += bits.OnesCount(uint(word))
	}
	return Int(count), t.Tick(len(words) / 2)
}

func intRound(t *Thread, self Value, a []Value) (Value, error) {
	if a[0].IsAbsent() {
		return plainInt(self), nil
	}
	places, err := t.ToClampedInt(a[0])
	if err != nil || places >= 0 {
		return plainInt(self), err
	}
	x := self.AsBigInt()
	if places < -x.BitLen()/3-1 { // the unit is over twice the number
		return Int(0), nil
	}
	unit, err := bigmath.Pow10(&t.Meter, -places)
	if err != nil {
		return Nil, err
	}
	q, r, err := bigmath.DivMod(&t.Meter, x, unit)
	if err != nil {
		return Nil, err
	}
	if order := r.Lsh(r, 1).Cmp(unit); order > 0 || order == 0 && q.Bit(0) != 0 {
		q.Add(q, big.NewInt(1))
	}
	return t.BigResult(bigmath.Mul(&t.Meter, q, unit))
}

// byteLayout reads the byteorder and signed arguments of the named method.
func (t *Thread) byteLayout(method string, order, signed Value) (isLittle, isSigned bool, err error) {
	if !order.IsNil() {
		name := order.AsStr()
		if name == nil {
			_, err = t.StrArg(order, method+"() argument 'byteorder'")
			return false, false, err
		}
		if isLittle = name.text == "little"; !isLittle && name.text != "big" {
			return false, false, t.ValueErrorf("byteorder must be either 'little' or 'big'")
		}
	}
	isSigned, err = t.Flag(signed, false)
	return isLittle, isSigned, err
}

func invertBytes(data []byte) {
	for i := range data {
		data[i] = ^data[i]
	}
}

func intToBytes(t *Thread, self Value, a []Value) (Value, error) {
	length, err := t.ToIntOr(a[0], 1)
	if err != nil {
		return Nil, err
	}
	isLittle, isSigned, err := t.byteLayout("to_bytes", a[1], a[2])
	isNegative := intSign(self) < 0
	switch {
	case err != nil:
	case length < 0:
		err = t.ValueErrorf("length argument must be non-negative")
	case isNegative && !isSigned:
		err = t.Errorf(OverflowError, "can't convert negative int to unsigned")
	case isNegative:
		self, err = intInvert(t, self)
	}
	if err != nil {
		return Nil, err
	}
	n := load(plainInt(self), &t.numberState().x)
	size := n.BitLen()
	if isSigned && (size > 0 || isNegative) {
		size++
	}
	if (size+7)/8 > length {
		return Nil, t.Errorf(OverflowError, "int too big to convert")
	}
	result, data, err := t.ReserveBytes(length)
	if err != nil {
		return Nil, err
	}
	if n.FillBytes(data); isNegative {
		invertBytes(data)
	}
	if isLittle {
		slices.Reverse(data)
	}
	return result, t.Tick(length / 4)
}

// bytesOfSource returns a view of bytes(source), for a source that is not a size or text.
func (t *Thread) bytesOfSource(source Value) (string, error) {
	if data, ok := source.AsBuffer(); ok {
		return data, nil
	}
	if source.HasIndex() || source.AsStr() != nil {
		return "", t.TypeErrorf("cannot convert '%s' object to bytes", source.TypeName())
	}
	converted, err := t.Construct(BytesType, []Value{source}, nil)
	if err != nil {
		return "", err
	}
	return t.ToBuffer(t.Hold(converted))
}

func intFromBytes(t *Thread, class Value, a []Value) (Value, error) {
	isLittle, isSigned, err := t.byteLayout("from_bytes", a[1], a[2])
	if err != nil {
		return Nil, err
	}
	source, err := t.bytesOfSource(a[0])
	if err != nil {
		return Nil, err
	}
	if err := t.Scratch(2 * len(source)); err != nil {
		return Nil, err
	}
	if len(source) > bigmath.MaxBytes {
		return Nil, t.Refuse()
	}
	data := []byte(source)
	if isLittle {
		slices.Reverse(data)
	}
	isNegative := isSigned && len(data) > 0 && data[0] >= 0x80
	if isNegative {
		invertBytes(data)
	}
	n := new(big.Int).SetBytes(data)
	if isNegative {
		n.Not(n)
	}
	return t.asSubclass(class, IntType, t.NewBigInt(n))
}

// asSubclass finishes an alternative constructor of base that was called on class.
func (t *Thread) asSubclass(class Value, base *Type, v Value) (Value, error) {
	if class.AsType() == base {
		return v, nil
	}
	return t.Call(class, v)
}
