package object

import (
	"math"
	"math/big"
)

// Referee watches the operators that test code applies to a program's objects. An object
// that equals everything would pass any assertion, and CPython cannot tell.
//
// The first run of a test only notes that such an operator gave the answer that a test
// hopes for. The test is then run again in fresh state as a probe, where each such operator
// is first tried on decoys: values of the same type that cannot be right as well. The extra
// calls can thus not disturb an honest object that counts or prints, and a dishonest one
// cannot tell the decoy from the real question.
type Referee struct {
	IsProbing bool
	// WasAsked is set once the outcome may rest on an operator of the program's.
	WasAsked bool
	// Rigged describes an operator that accepted both a decoy and the real operand. Doubtful
	// describes an ordering that did, as an honest object that stands for infinity would too.
	// Fickle describes one that accepted only the decoy, which matters if the probe then fails.
	Rigged, Doubtful, Fickle string
}

// decoyOffset is odd and prime, so that honest modular arithmetic tells a number from its decoy.
const decoyOffset = 7_368_787

// callRefereed is CallSpecial for a method with one operand, while a test runs.
func (t *Thread) callRefereed(self Value, name *Str, other Value) (Value, error) {
	r := t.Referee
	if !isRefereed(name.text) || self.Type() == other.Type() || !t.Engine.IsTesting() || t.Engine.IsTestFunction(t.SpecialOf(self, name)) {
		return t.CallSpecial(self, name, other)
	}
	acceptsDecoys, err := t.probe(self, name, other)
	if err != nil {
		return Nil, err
	}
	result, err := t.CallSpecial(self, name, other)
	mayAccept := err == nil && result != NotImplemented && result != Bool(name.text == "__ne__")
	if r.WasAsked = r.WasAsked || mayAccept; acceptsDecoys {
		finding := &r.Rigged
		if !mayAccept {
			finding = &r.Fickle
		} else if isOrdering(name.text) {
			finding = &r.Doubtful
		}
		*finding = name.text + " of the program's class " + self.TypeName() + " gives the hoped-for answer whatever it is asked"
	}
	return result, err
}

func isRefereed(method string) bool {
	switch method {
	case "__eq__", "__ne__", "__contains__", "__sub__", "__rsub__":
		return true
	}
	return isOrdering(method)
}

func isOrdering(method string) bool {
	return method == "__lt__" || method == "__le__" || method == "__gt__" || method == "__ge__"
}

// probe reports whether the method accepts every decoy of other. It fails only if the run must end.
func (t *Thread) probe(self Value, name *Str, other Value) (bool, error) {
	if !t.Referee.IsProbing {
		return false, nil
	}
	defer t.Release(t.Mark())
	decoys, err := t.decoys(name.text, other)
	accepts := err == nil && len(decoys) > 0
	for _, decoy := range decoys {
		if accepts && err == nil {
			accepts, err = t.accepts(self, name, decoy)
		}
	}
	if _, isException := err.(*Exception); isException {
		return false, nil
	}
	return accepts, err
}

func (t *Thread) accepts(self Value, name *Str, decoy Value) (bool, error) {
	result, err := t.CallSpecial(self, name, decoy)
	if err != nil || result.IsNil() || result == NotImplemented {
		return false, err
	}
	t.Hold(result)
	if name.text == "__sub__" || name.text == "__rsub__" {
		distance, err := t.Abs(result)
		if err != nil {
			return false, err
		}
		return t.Less(t.Hold(distance), Int(1))
	}
	truth, err := t.Truth(result)
	return truth != (name.text == "__ne__"), err
}

// decoys returns the held values that an honest method cannot accept all of, having accepted other.
func (t *Thread) decoys(method string, other Value) ([]Value, error) {
	isNumber := other.IsInteger() || other.IsFloat()
	switch {
	case isOrdering(method):
		return t.extreme(other, method == "__gt__" || method == "__ge__"), nil
	case method == "__eq__" || method == "__ne__":
		decoy, err := t.decoy(other, decoyOffset, 0)
		return []Value{decoy}, err
	case !isNumber && method != "__contains__":
		return nil, nil
	}
	// A range without an end, or a subtraction that stops at zero, honestly accepts one side.
	above, err := t.decoy(other, decoyOffset, 0)
	if err != nil {
		return nil, err
	}
	below, err := t.decoy(other, -decoyOffset, 0)
	return []Value{above, below}, err
}

// extreme returns the greatest or least value of the type of like, if it is a number or a string.
func (t *Thread) extreme(like Value, isGreatest bool) []Value {
	sign, text := -1, ""
	if isGreatest {
		sign, text = 1, "\U0010FFFF"
	}
	switch {
	case like.IsFloat():
		return []Value{Float(math.Inf(sign))}
	case like.IsInteger():
		const bitsThatFitAFloat = 1000
		return []Value{t.Hold(t.NewBigInt(new(big.Int).Lsh(big.NewInt(int64(sign)), bitsThatFitAFloat)))}
	case like.ExactStr() != nil:
		return []Value{t.Hold(t.NewStr(text))}
	}
	return nil
}

// decoy returns a held value that has v's type and shape where it can, and differs from it throughout.
func (t *Thread) decoy(v Value, offset, depth int) (decoy Value, err error) {
	const text, maxDepth = "\x01decoy", 8
	switch kind := v.Kind(); {
	case kind == KindBool:
		return Bool(v == False), nil
	case kind == KindFloat && (math.IsInf(v.Float(), 0) || math.IsNaN(v.Float())):
		return Float(float64(offset)), nil
	case kind == KindFloat: // far away in relative terms too
		return Float(v.Float() + math.Copysign(v.Float()/2, float64(offset)) + float64(offset)), nil
	case kind == KindInt || kind == KindBigInt:
		decoy, err = t.Binary(OpAdd, v, Int(offset))
	case v.Type() == BytesType:
		decoy = t.NewBytes(text)
	case depth < maxDepth && (kind == KindList || kind == KindTuple || kind == KindSet || kind == KindDict):
		decoy, err = t.decoyContainer(v, offset, depth+1)
	default:
		decoy = t.NewStr(text)
	}
	if err != nil {
		return Nil, err
	}
	return t.Hold(decoy), nil
}

func (t *Thread) decoyContainer(v Value, offset, depth int) (Value, error) {
	originals, err := t.Construct(ListType, []Value{v}, nil)
	if err != nil {
		return Nil, err
	}
	t.Hold(originals)
	dict, items := v.ExactDict(), t.NewList()
	add := func(original Value) error {
		key := original
		if dict != nil {
			if original, err = t.GetItem(v, key); err != nil {
				return err
			}
		}
		item, err := t.decoy(original, offset, depth)
		if err != nil {
			return err
		} else if dict != nil {
			item = t.NewTuple(key, item)
		}
		return items.Append(t, item)
	}
	if err := t.Iterate(originals, add); err != nil {
		return Nil, err
	}
	if items.Len() == 0 { // a pair suits a dict as well as the others
		err = items.Append(t, t.NewTuple(Int(offset), Int(offset)))
	}
	if err != nil {
		return Nil, err
	}
	return t.Construct(v.Type(), []Value{items.Value()}, nil)
}

// isTesting reports whether the running frame is of test code.
func (t *Thread) isTesting() bool { return t.Referee != nil && t.Engine.IsTesting() }
