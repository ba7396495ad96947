package object

import (
	"cmp"
	"math"
	"strings"
)

// Ordered returns the result of op for two values whose order is given by a
// negative, zero or positive number.
func Ordered(op CompareOp, order int) Value { return Bool(holds(op, order)) }

func holds(op CompareOp, order int) bool {
	switch op {
	case OpLt:
		return order < 0
	case OpLe:
		return order <= 0
	case OpEq:
		return order == 0
	case OpNe:
		return order != 0
	case OpGt:
		return order > 0
	}
	return order >= 0
}

var swappedOp = [...]CompareOp{OpLt: OpGt, OpLe: OpGe, OpEq: OpEq, OpNe: OpNe, OpGt: OpLt, OpGe: OpLe}

// Compare returns a op b, which need not be a bool.
func (t *Thread) Compare(op CompareOp, a, b Value) (Value, error) {
	if FastPaths && a.IsInt() && b.IsInt() {
		return Ordered(op, cmp.Compare(a.Int64(), b.Int64())), nil
	} else if isSequence(a) && b.p.kind == a.p.kind {
		if order, ok := t.orderPlainly(a, b, 1); ok {
			return Ordered(op, order), nil
		}
	}
	return t.compareFully(op, a, b)
}

// compareFully is Compare for a caller that has tried orderPlainly.
func (t *Thread) compareFully(op CompareOp, a, b Value) (Value, error) {
	if FastPaths && (a.p.kind == KindBigInt || a.IsInt()) && (b.p.kind == KindBigInt || b.IsInt()) {
		return Ordered(op, t.orderInts(a, b)), t.Tick(2)
	}
	if method := t.sharedOverload(a, b, compareNames[op]); !method.IsNil() {
		if result, err := t.callFound(method, a, []Value{b}); result != NotImplemented || err != nil {
			return result, err
		}
		return t.CompareDeclined(op, a, b)
	}
	if err := t.descend(); err != nil {
		return Nil, err
	}
	mark := t.Mark()
	result, err := t.tryCompare(op, a, b)
	t.Release(mark)
	t.Leave()
	if result != NotImplemented || err != nil {
		return result, err
	}
	return t.compareFallback(op, a, b)
}

func (t *Thread) compareFallback(op CompareOp, a, b Value) (Value, error) {
	if op == OpEq || op == OpNe {
		return Bool((a == b) == (op == OpEq)), nil
	}
	return Nil, t.TypeErrorf("'%s' not supported between instances of '%s' and '%s'", op, a.TypeName(), b.TypeName())
}

func (t *Thread) tryCompare(op CompareOp, a, b Value) (Value, error) {
	if FastPaths && a.p.kind == KindList && b.p.kind == KindList {
		return listCompare(t, a, b, op)
	}
	classA, classB := a.Type(), b.Type()
	if classA != classB && !b.IsImmediate() && classB.IsSubtype(classA) {
		a, b, classA, classB, op = b, a, classB, classA, swappedOp[op]
	}
	if result, err := classA.Slots().Compare(t, a, b, op); result != NotImplemented || err != nil {
		return result, err
	}
	return classB.Slots().Compare(t, b, a, swappedOp[op])
}

// CompareBool returns bool(a op b).
func (t *Thread) CompareBool(op CompareOp, a, b Value) (bool, error) {
	if FastPaths && a.p.kind == b.p.kind {
		switch a.p.kind {
		case KindInt, KindBool:
			return holds(op, cmp.Compare(a.Int64(), b.Int64())), nil
		case KindFloat:
			if x, y := a.Float(), b.Float(); x == x && y == y {
				return holds(op, cmp.Compare(x, y)), nil
			}
		case KindStr:
			x, y := a.ExactStr().text, b.ExactStr().text
			if op == OpEq || op == OpNe {
				return (x == y) == (op == OpEq), t.Tick(1 + min(len(x), len(y))>>5)
			}
			return holds(op, strings.Compare(x, y)), t.Tick(1 + min(len(x), len(y))>>5)
		case KindType, KindNone:
			if (op == OpEq || op == OpNe) && a.Type() == b.Type() && (a.IsNone() || a.Type() == TypeType) {
				return (a == b) == (op == OpEq), nil
			}
		case KindTuple, KindList:
			if order, ok := t.orderPlainly(a, b, 1); ok {
				return holds(op, order), nil
			}
		}
	} else if FastPaths && (op == OpEq || op == OpNe) && areNeverEqual(a.p.kind, b.p.kind) {
		return op == OpNe, nil
	}
	result, err := t.compareFully(op, a, b)
	if result.IsBool() || err != nil {
		return result == True, err
	}
	return t.Truth(result)
}

// areNeverEqual reports whether no values of two different kinds are equal.
func areNeverEqual(a, b Kind) bool {
	const numbers = 1<<KindInt | 1<<KindFloat | 1<<KindBool | 1<<KindBigInt
	const builtins = numbers | 1<<KindNone | 1<<KindStr | 1<<KindTuple | 1<<KindList | 1<<KindDict | 1<<KindSet
	both := uint32(1)<<(a%kindCount) | 1<<(b%kindCount)
	return both&^builtins == 0 && both&^numbers != 0
}

// orderPlainly orders two short lists or tuples, as far as machine numbers, short strs and so many
// more levels of those decide it. That covers most dict keys, heap entries and expected results.
func (t *Thread) orderPlainly(first, second Value, levels int) (order int, ok bool) {
	const maxItems = 64
	a, b := sequenceItems(first), sequenceItems(second)
	n := min(len(a), len(b))
	if !FastPaths || n > maxItems || (first.p.flags|second.p.flags)&flagPacked != 0 {
		return 0, false
	}
	t.Spend(2 + n>>2)
	for i, x := range a[:n] {
		switch y, kind := b[i], x.p.kind; {
		case x == y:
			continue
		case kind != y.p.kind:
			return 0, false
		case kind == KindInt || kind == KindBool:
			return cmp.Compare(x.Int64(), y.Int64()), true
		case kind == KindFloat && !math.IsNaN(x.Float()) && !math.IsNaN(y.Float()):
			order = cmp.Compare(x.Float(), y.Float())
		case kind == KindStr && len(x.ExactStr().text) <= longKey:
			order = strings.Compare(x.ExactStr().text, y.ExactStr().text)
		case isSequence(x) && levels > 0:
			if order, ok = t.orderPlainly(x, y, levels-1); !ok {
				return 0, false
			}
		default:
			return 0, false
		}
		if order != 0 {
			return order, true
		}
	}
	return len(a) - len(b), true
}

// Equal is equality as containers see it: an object is equal to itself.
// Comparing two ints is not charged, so a loop must still Tick.
func (t *Thread) Equal(a, b Value) (bool, error) {
	if a == b {
		return true, nil
	}
	if a.p == b.p && a.IsInt() {
		return false, nil
	}
	return t.CompareBool(OpEq, a, b)
}

// Less returns bool(a < b).
func (t *Thread) Less(a, b Value) (bool, error) {
	if FastPaths && a.IsInt() && b.IsInt() {
		return a.Int64() < b.Int64(), nil
	}
	if x, y := a.ExactStr(), b.ExactStr(); FastPaths && x != nil && y != nil && x.length > 0 && y.length > 0 && x.text[0] != y.text[0] {
		return x.text[0] < y.text[0], nil
	}
	return t.CompareBool(OpLt, a, b)
}

// Hash returns hash(v).
func (t *Thread) Hash(v Value) (int64, error) {
	switch v.p.kind {
	case KindInt, KindBool:
		return HashInt(v.Int64()), nil
	case KindStr:
		s := v.ExactStr()
		if s.aux == 0 {
			t.Spend(len(s.text) >> 4)
		}
		return s.Hash(), nil
	case KindTuple:
		return t.HashItems(v.ExactTuple().Items())
	}
	if err := t.descend(); err != nil {
		return 0, err
	}
	hash, err := v.Type().Slots().Hash(t, v)
	t.Leave()
	return hash, err
}

// HashItems returns the hash of a tuple of items.
func (t *Thread) HashItems(items []Value) (int64, error) {
	if err := t.Tick(1 + len(items)); err != nil {
		return 0, err
	}
	sum := uint64(tuplePrime5)
	for _, item := range items {
		lane := HashInt(item.Int64())
		if !item.IsInt() {
			if err := t.Enter(); err != nil {
				return 0, err
			}
			var err error
			lane, err = t.Hash(item)
			if t.Leave(); err != nil {
				return 0, err
			}
		}
		sum = mixTupleHash(sum, lane)
	}
	return finishTupleHash(sum, len(items)), nil
}

// HashKey is Hash for a value that is to be a "dict key" or a "set element".
func (t *Thread) HashKey(v Value, use string) (int64, error) {
	if hash, ok := plainHash(v); ok {
		return hash, nil
	}
	hash, err := t.Hash(v)
	if err != nil {
		if e := Catch(err, TypeError); e != nil && e.class == TypeError {
			return 0, t.TypeErrorf("cannot use '%s' as a %s (%s)", v.Type().typeLabel(), use, t.Message(e))
		}
	}
	return hash, err
}

// typeLabel is the dotted name without a leading __main__.
func (class *Type) typeLabel() string {
	if class.ModuleName() == "__main__" {
		return class.qualifiedName
	}
	return class.DottedName()
}

// IsInstance returns isinstance(v, classes).
func (t *Thread) IsInstance(v, classes Value) (bool, error) {
	if class := classes.AsType(); class != nil && (class.meta == nil || v.Type() == class || v.Type().Has(StandsIn)) {
		return t.passesFor(v, class)
	}
	return t.checkClasses(v, classes, nameInstanceCheck, "isinstance() arg 2 must be a type, a tuple of types, or a union")
}

// PlainlyIsInstance is IsInstance where the answer depends only on v's class.
func PlainlyIsInstance(v Value, class *Type) (is, sure bool) {
	own := v.Type()
	is = own.IsSubtype(class)
	return is, (class.meta == nil || own == class) && (is || !own.hasCustomClass())
}

// passesFor is type.__instancecheck__, which also believes v's own __class__.
func (t *Thread) passesFor(v Value, class *Type) (bool, error) {
	own := v.Type()
	if is := own.IsSubtype(class); is || !own.hasCustomClass() {
		return is, nil
	}
	if own.Has(StandsIn) {
		return t.StandsFor(v, class.Value())
	}
	claimed, err := t.ClaimedClass(v)
	return claimed.IsSubtype(class), err
}

// ClaimedClass returns v.__class__ if that is a class, and otherwise type(v).
// A proxy passes the name on, so the gate lets it be read meanwhile: it tells no more than type does.
func (t *Thread) ClaimedClass(v Value) (*Type, error) {
	own := v.Type()
	if !own.Slots().customClass {
		return own, nil
	}
	policy, read := t.Config.Policy, t.FindTrustedAttr
	if !policy.AllowsBuiltin("type") && !policy.AllowsAttribute(nameClass.text) {
		read = func(v Value, name *Str) (Value, error) { return t.BindAttr(own.Lookup(name), v, own) }
	} else {
		defer func(was bool) { t.isAskingClass = was }(t.isAskingClass)
		t.isAskingClass = true
	}
	claimed, err := read(v, nameClass)
	if claimed.Kind() != KindType {
		return own, err
	}
	return t.Hold(claimed).AsType(), err
}

func (class *Type) hasCustomClass() bool {
	return class.Slots().customClass || class.Has(StandsIn)
}

// IsSubclass returns issubclass(class, classes).
func (t *Thread) IsSubclass(class, classes Value) (bool, error) {
	return t.checkClasses(class, classes, nameSubclassCheck, "issubclass() arg 2 must be a class, a tuple of classes, or a union")
}

func (t *Thread) checkClasses(v, classes Value, hook *Str, complaint string) (bool, error) {
	if err := t.descend(); err != nil {
		return false, err
	}
	defer t.Leave()
	if tuple := classes.AsTuple(); tuple != nil {
		for _, member := range tuple.Items() {
			check := t.IsSubclass
			if hook == nameInstanceCheck {
				check = t.IsInstance
			}
			if found, err := check(v, member); found || err != nil {
				return found, err
			}
		}
		return false, t.Tick(tuple.Len())
	}
	result, err := t.CallSpecial(classes, hook, v)
	if err != nil {
		return false, err
	}
	if result.IsNil() {
		return t.checkByBases(v, classes, hook == nameInstanceCheck, complaint)
	}
	return t.Truth(result)
}
