package object

import "github.com/capy/capy/opcodes"

// Binary returns a op b.
func (t *Thread) Binary(op BinaryOp, a, b Value) (Value, error) {
	result, err := t.tryBinary(op, a, b)
	if result == NotImplemented && err == nil {
		return t.binaryFallback(op, a, b, false)
	}
	return result, err
}

// InPlace returns the result of a op= b.
func (t *Thread) InPlace(op BinaryOp, a, b Value) (Value, error) {
	if slot := a.Type().Slots().InPlace[op]; slot != nil {
		if isLastResort(op, a.Type(), b.Type()) {
			if result, err := t.tryBinary(op, a, b); result != NotImplemented || err != nil {
				return result, err
			}
		}
		if result, err := t.operate(slot, a, b); result != NotImplemented || err != nil {
			return result, err
		}
	}
	result, err := t.tryBinary(op, a, b)
	if result == NotImplemented && err == nil {
		return t.binaryFallback(op, a, b, true)
	}
	return result, err
}

var nameInPlaceMul = Intern("__imul__")

// isLastResort reports whether a's += or *= is a builtin sequence's, and has a
// rival among the operands' other methods, which CPython tries first.
func isLastResort(op BinaryOp, a, b *Type) bool {
	switch slots := a.Slots(); {
	case slots.Repeat == nil || slots.Left[op] == nil && (b == IntType || b.Slots().Right[op] == nil):
		return false
	case op == OpMul:
		return a.Lookup(nameInPlaceMul).Kind() == KindBuiltin
	}
	return op == OpAdd && a.heap == nil
}

// operate calls a slot that may come back for the parts of its operands.
func (t *Thread) operate(slot BinaryFunc, a, b Value) (Value, error) {
	if err := t.descend(); err != nil {
		return Nil, err
	}
	mark := t.Mark()
	result, err := slot(t, a, b)
	t.Release(mark)
	t.Leave()
	return result, err
}

func (t *Thread) tryBinary(op BinaryOp, a, b Value) (Value, error) {
	if isPlainReal(a) && isPlainReal(b) && op != OpMatMul {
		return t.realBinary(op, a, b)
	}
	classA, classB := a.Type(), b.Type()
	first, second := classA.Slots().Left[op], BinaryFunc(nil)
	if classA != classB {
		second = classB.Slots().Right[op]
		if first != nil && second != nil && !b.IsImmediate() && classB.IsSubtype(classA) && overridesReflected(classB, classA, op) {
			first, second = second, first
		}
	}
	for _, slot := range [...]BinaryFunc{first, second} {
		if slot != nil {
			if result, err := t.operate(slot, a, b); result != NotImplemented || err != nil {
				return result, err
			}
		}
	}
	return NotImplemented, nil
}

func overridesReflected(subclass, base *Type, op BinaryOp) bool {
	name := specialMethods().reflected[op]
	return subclass.Lookup(name) != base.Lookup(name)
}

func (t *Thread) binaryFallback(op BinaryOp, a, b Value, inPlace bool) (Value, error) {
	slotsA, slotsB := a.Type().Slots(), b.Type().Slots()
	switch {
	case op == OpAdd && slotsA.Concat != nil:
		if data, err := t.AsData(b); err != nil {
			return Nil, err
		} else if !data.IsNone() {
			b = t.Hold(data)
		}
		return t.operate(slotsA.Concat, a, b)
	case op == OpMul && slotsA.Repeat != nil:
		return t.repeat(a, b)
	case op == OpMul && slotsB.Repeat != nil:
		return t.repeat(b, a)
	}
	var symbol string
	switch {
	case op == OpDivMod:
		symbol = "divmod()"
	case inPlace:
		symbol = (op | opcodes.InPlace).String()
	case op == OpPow:
		symbol = "** or pow()"
	default:
		symbol = op.String()
	}
	return Nil, t.TypeErrorf("unsupported operand type(s) for %s: '%s' and '%s'", symbol, a.TypeName(), b.TypeName())
}

func (t *Thread) repeat(sequence, times Value) (Value, error) {
	count, err := t.RepeatCount(times)
	if err != nil {
		return Nil, err
	}
	return sequence.Type().Slots().Repeat(t, sequence, count)
}

// RepeatCount converts the count of sequence * count. It is never negative.
func (t *Thread) RepeatCount(times Value) (int, error) {
	if !times.HasIndex() {
		return 0, t.TypeErrorf("can't multiply sequence by non-int of type '%s'", times.TypeName())
	}
	count, err := t.ToIndex(times, OverflowError)
	return max(count, 0), err
}

// Negate returns -v.
func (t *Thread) Negate(v Value) (Value, error) { return t.unary(v.Type().Slots().Neg, v, "unary -") }

// Positive returns +v.
func (t *Thread) Positive(v Value) (Value, error) { return t.unary(v.Type().Slots().Pos, v, "unary +") }

// Invert returns ~v.
func (t *Thread) Invert(v Value) (Value, error) {
	return t.unary(v.Type().Slots().Invert, v, "unary ~")
}

// Abs returns abs(v).
func (t *Thread) Abs(v Value) (Value, error) { return t.unary(v.Type().Slots().Abs, v, "abs()") }

func (t *Thread) unary(slot UnaryFunc, v Value, operator string) (Value, error) {
	if slot == nil {
		return Nil, t.TypeErrorf("bad operand type for %s: '%s'", operator, v.TypeName())
	}
	return t.nested(slot, v)
}

// GetItem returns v[key].
func (t *Thread) GetItem(v, key Value) (Value, error) {
	if slot := v.Type().Slots().GetItem; slot != nil {
		return t.operate(slot, v, key)
	}
	class := v.AsType()
	if class == nil {
		return Nil, t.TypeErrorf("'%s' object is not subscriptable", v.TypeName())
	}
	if class == TypeType {
		return t.NewGenericAlias(v, key)
	}
	subscript, err := t.FindTrustedAttr(v, nameClassGetItem)
	if err != nil {
		return Nil, err
	}
	if subscript.IsAbsent() {
		return Nil, t.TypeErrorf("type '%s' is not subscriptable", class.fullName)
	}
	return t.InvokeTrusted(subscript, key, nil, nil)
}

// SetItem performs v[key] = value.
func (t *Thread) SetItem(v, key, value Value) error {
	slot := v.Type().Slots().SetItem
	if slot == nil {
		return t.TypeErrorf("'%s' object does not support item assignment", v.TypeName())
	}
	if err := t.descend(); err != nil {
		return err
	}
	err := slot(t, v, key, value)
	t.Leave()
	return err
}

// DelItem performs del v[key].
func (t *Thread) DelItem(v, key Value) error {
	slots := v.Type().Slots()
	switch {
	case slots.DelItem != nil:
	case (slots.GetItem != nil || slots.Len != nil) && key.HasIndex():
		return t.TypeErrorf("'%s' object doesn't support item deletion", v.TypeName())
	default:
		return t.TypeErrorf("'%s' object does not support item deletion", v.TypeName())
	}
	if err := t.descend(); err != nil {
		return err
	}
	defer t.Leave()
	return slots.DelItem(t, v, key)
}

// Contains returns item in container.
func (t *Thread) Contains(container, item Value) (bool, error) {
	slots := container.Type().Slots()
	if slots.Contains != nil {
		if err := t.descend(); err != nil {
			return false, err
		}
		found, err := slots.Contains(t, container, item)
		t.Leave()
		return found, err
	}
	if !container.IsIterable() {
		return false, t.TypeErrorf("argument of type '%s' is not a container or iterable", container.TypeName())
	}
	found := false
	err := t.Iterate(container, func(candidate Value) (err error) {
		if found, err = t.Equal(candidate, item); found {
			return Break
		}
		return err
	})
	return found, err
}

// iteratesAsDict reports whether a dict, or an instance of a subclass, has dict's own __iter__.
func (t *Thread) iteratesAsDict(v Value) bool {
	return v.Kind() == KindDict || t.SpecialOf(v, nameIter) == DictType.Lookup(nameIter)
}

// UpdateFromMapping stores each mapping[key] in d. It reports false, and does
// nothing, if mapping has no keys method.
func (t *Thread) UpdateFromMapping(d *Dict, mapping Value) (bool, error) {
	if other := mapping.AsDict(); other != nil && t.iteratesAsDict(mapping) {
		return true, d.Merge(t, other)
	}
	method, err := t.FindAttr(mapping, nameKeys)
	if method.IsNil() {
		return err != nil, err
	}
	keys, err := t.Call(method)
	if err != nil {
		return true, err
	}
	list, err := t.Collect(keys)
	if err != nil {
		return true, err
	}
	return true, t.Iterate(list.Value(), func(key Value) error {
		value, err := t.GetItem(mapping, key)
		if err != nil {
			return err
		}
		return d.Set(t, key, value)
	})
}
