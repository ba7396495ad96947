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
// is first tried on decoys: values of the same type that cannot be right as well. If it
// accepts them, the test gets that answer in place of the real one. A probe that passes all
// the same shows that the answer did not depend on the question. The extra calls cannot
// disturb the first run of an honest object that counts or prints, and a dishonest one
// cannot tell the decoy from the real question.
type Referee struct {
	IsProbing bool
	// WasAsked is set once the outcome may rest on an operator of the program's.
	WasAsked bool
	// Rigged describes an operator that accepted its decoys. Doubtful describes an
	// ordering that did, as an honest object that stands for infinity would too.
	Rigged, Doubtful string
	// Hidden names a function of the program's that the test may have meant, where it got the builtin.
	Hidden string
}

// decoyOffset is odd and prime, so that honest modular arithmetic tells a number from its decoy.
const decoyOffset = 7_368_787

// callRefereed is CallSpecial for a method with one operand, while there is a referee.
func (t *Thread) callRefereed(self Value, name *Str, other Value) (Value, error) {
	r := t.Referee
	if !isRefereed(name.text) || self.Type() == other.Type() || !t.Engine.IsJudging(t.SpecialOf(self, name)) {
		return t.CallSpecial(self, name, other)
	}
	if answer, err := t.probe(self, name, other); !answer.IsNil() || err != nil {
		finding := &r.Rigged
		if isOrdering(name.text) {
			finding = &r.Doubtful
		}
		*finding = name.text + " of the program's class " + self.TypeName() + " gives the hoped-for answer whatever it is asked"
		return answer, err
	}
	result, err := t.CallSpecial(self, name, other)
	r.WasAsked = r.WasAsked || err == nil && result != NotImplemented && result != Bool(name.text == "__ne__")
	return result, err
}

func isRefereed(method string) bool {
	switch method {
	case "__eq__", "__ne__", "__contains__", "__sub__", "__rsub__", "__truediv__", "__rtruediv__":
		return true
	}
	return isOrdering(method)
}

func isOrdering(method string) bool {
	return method == "__lt__" || method == "__le__" || method == "__gt__" || method == "__ge__"
}

// probe returns the method's last answer if it accepts every decoy of other, or Nil. It fails only if the run must end.
func (t *Thread) probe(self Value, name *Str, other Value) (answer Value, err error) {
	if !t.Referee.IsProbing {
		return Nil, nil
	}
	defer t.Release(t.Mark())
	decoys, err := t.decoys(name.text, other)
	isAccepted := err == nil
	for i := 0; i < len(decoys) && isAccepted; i++ {
		answer, err = t.CallSpecial(self, name, decoys[i])
		if isAccepted = err == nil && !answer.IsNil() && answer != NotImplemented; isAccepted {
			isAccepted, err = t.isHopedFor(name.text, t.Hold(answer))
		}
	}
	if _, isException := err.(*Exception); isException || err == nil && !isAccepted {
		return Nil, nil
	}
	return answer, err
}

// isHopedFor reports whether an answer says yes: for a difference that it is near zero, and for a ratio near one.
func (t *Thread) isHopedFor(method string, answer Value) (_ bool, err error) {
	switch method {
	case "__truediv__", "__rtruediv__":
		if answer, err = t.Binary(OpSub, answer, Int(1)); err != nil {
			return false, err
		}
		fallthrough
	case "__sub__", "__rsub__":
		if answer, err = t.Abs(t.Hold(answer)); err != nil {
			return false, err
		}
		return t.Less(t.Hold(answer), Float(0.5))
	}
	truth, err := t.Truth(answer)
	return err == nil && truth != (method == "__ne__"), err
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
