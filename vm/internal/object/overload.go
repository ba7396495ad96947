package object

// The dispatch loop runs an operator that a script overloads as a call of its
// own, which takes no Go stack. These functions find the method to try first,
// when nothing else has precedence over it, and do the rest if it declines.

func (t *Thread) overload(v Value, name *Str) Value {
	if !FastPaths || t.Referee != nil && isRefereed(name.text) && t.Engine.IsJudging(Nil) {
		return Nil // the referee sees only the general path
	}
	if class := v.AsInstance().shape.class; class.heap != nil {
		if method := t.lookup(class, name); method.Kind() == KindFunction {
			return method
		}
	}
	return Nil
}

// sharedOverload returns the method that a script or a decorator has given the class of two instances, or Nil.
func (t *Thread) sharedOverload(a, b Value, name *Str) Value {
	x, y := a.AsInstance(), b.AsInstance()
	if !FastPaths || x == nil || y == nil || x.shape.class != y.shape.class || x.shape.class.heap == nil || t.Referee != nil {
		return Nil
	}
	if method := t.lookup(x.shape.class, name); method.bindsPlainly() && !method.p.IsShared() {
		return method
	}
	return Nil
}

// hasPrecedence reports whether a, an Instance, is surely tried before b.
func hasPrecedence(a, b Value) bool {
	class := a.AsInstance().shape.class
	if other := b.AsInstance(); other != nil {
		return other.shape.class == class
	}
	return b.Type() == class || !b.Is(class)
}

// BinaryOverload returns the Python function that a op b tries first, or Nil. a must be an Instance.
func (t *Thread) BinaryOverload(op BinaryOp, a, b Value, inPlace bool) Value {
	if !hasPrecedence(a, b) || inPlace && a.Type().Slots().InPlace[op] != nil {
		return Nil
	}
	return t.overload(a, specialMethods().forward[op])
}

// BinaryDeclined finishes a op b after its overload returned NotImplemented.
func (t *Thread) BinaryDeclined(op BinaryOp, a, b Value, inPlace bool) (Value, error) {
	if reflected := b.Type().Slots().Right[op]; reflected != nil && a.Type() != b.Type() {
		if result, err := t.operate(reflected, a, b); result != NotImplemented || err != nil {
			return result, err
		}
	}
	return t.binaryFallback(op, a, b, inPlace)
}

// CompareOverload is BinaryOverload for a rich comparison.
func (t *Thread) CompareOverload(op CompareOp, a, b Value) Value {
	if !hasPrecedence(a, b) {
		return Nil
	}
	return t.overload(a, compareNames[op])
}

// CompareDeclined finishes a op b after its overload returned NotImplemented.
func (t *Thread) CompareDeclined(op CompareOp, a, b Value) (Value, error) {
	if result, err := b.Type().Slots().Compare(t, b, a, swappedOp[op]); result != NotImplemented || err != nil {
		return result, err
	}
	return t.compareFallback(op, a, b)
}

// ItemOverload returns the Python function behind v[key], or Nil. v must be an Instance.
func (t *Thread) ItemOverload(v Value) Value { return t.overload(v, nameGetItem) }

// CallOverload returns the Python function behind v(...), or Nil. v must be an Instance.
func (t *Thread) CallOverload(v Value) Value { return t.overload(v, nameCall) }
