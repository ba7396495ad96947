package object

var boolNames = [...]*Str{Intern("False"), Intern("True")}

type boolClass struct{}

func (boolClass) Define(b *TypeBuilder) {
	b.Traits(Final)
	b.Convert = func(_ *Thread, x, y, _ Value) Value {
		if truth, sure := TruthCase()(x); sure && y.IsNil() {
			return Bool(truth)
		}
		return Nil
	}
	b.New("object=, /", func(t *Thread, _ Value, a []Value) (Value, error) {
		truth, err := t.Flag(a[0], false)
		return Bool(truth), err
	})
	b.Repr = func(_ *Thread, self Value) (Value, error) { return boolNames[self.Int64()].Value(), nil }
	b.Invert = func(t *Thread, self Value) (Value, error) {
		err := t.Deprecate("Bitwise inversion '~' on bool is deprecated and will be removed in Python 3.16. This returns the " +
			"bitwise inversion of the underlying int object and is usually not what you expect from negating a bool. Use the " +
			"'not' operator for boolean negation or ~int(x) if you really want the bitwise inversion of the underlying int.")
		return Int64(^self.Int64()), err
	}
	for _, op := range [...]BinaryOp{OpAnd, OpOr, OpXor} {
		b.Binary(op, func(t *Thread, x, y Value) (Value, error) {
			result, err := t.IntBinary(op, x, y)
			if x.IsBool() && y.IsBool() {
				result = Bool(result.Int64() != 0)
			}
			return result, err
		})
	}
}
