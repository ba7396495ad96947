package hostvalue

import (
	"errors"
	"math"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/object"
)

// Asker puts a question about an object to its host. capy.ObjectConfig lists the questions.
type Asker func(t *object.Thread, question string, operand any) (object.Value, error)

// askingClass is that of an object whose host answers for it. The object can change
// at any time, so no answer is remembered. What cannot be asked is a TypeError.
type askingClass struct{}

func (askingClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.BareName()
	b.Traits(object.StandsIn)
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return proxyOf(self).ask(t, "repr", nil)
	}
	b.Str = func(t *object.Thread, self object.Value) (object.Value, error) {
		return proxyOf(self).ask(t, "str", nil)
	}
	b.Bool = func(t *object.Thread, self object.Value) (bool, error) {
		return proxyOf(self).askWhether(t, "bool", nil)
	}
	b.Len, b.Hash, b.Compare, b.GetMissing = askLen, askHash, askComparison, askForAttribute
	b.SetAttr = func(t *object.Thread, self object.Value, _ *object.Str, _ object.Value) error {
		return outOfReach(t, self)
	}
	b.DelAttr = func(t *object.Thread, self object.Value, _ *object.Str) error { return outOfReach(t, self) }
	b.Method("__dir__", "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return object.Nil, outOfReach(t, self)
	})
}

// IsA makes a proxy an [object.StandIn].
func (p *proxy) IsA(t *object.Thread, class string) (bool, error) {
	return p.askWhether(t, "isinstance", class)
}

func (p *proxy) askWhether(t *object.Thread, question string, operand any) (bool, error) {
	answer, err := p.ask(t, question, operand)
	if err == nil && !answer.IsBool() {
		err = t.TypeErrorf("the host's answer to %s must be bool, not %s", question, answer.TypeName())
	}
	return answer == object.True, err
}

func askLen(t *object.Thread, self object.Value) (int, error) {
	answer, err := proxyOf(self).ask(t, "len", nil)
	if err != nil {
		return 0, err
	}
	if !answer.IsInt() || answer.Int64() < 0 || answer.Int64() > math.MaxInt {
		return 0, t.TypeErrorf("the host's answer to len must be an int that is not negative")
	}
	return int(answer.Int64()), nil
}

func askHash(t *object.Thread, self object.Value) (int64, error) {
	answer, err := proxyOf(self).ask(t, "hash", nil)
	switch {
	case err != nil:
		return 0, err
	case answer.IsInt():
		return answer.Int64(), nil
	}
	return t.Hash(answer)
}

func askComparison(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	e := Exporter{Thread: t}
	operand, err := e.operand(other)
	if errors.Is(err, ErrTooLarge) {
		operand = e.onlyType(other)
	} else if err != nil {
		return object.Nil, err
	}
	answer, err := proxyOf(self).ask(t, op.String(), operand)
	if err == nil && answer.IsNone() {
		return object.NotImplemented, nil
	}
	return answer, err
}

// operand copies a value that holds no others and compares as its copy does. It gives only the type of any other.
func (e *Exporter) operand(v object.Value) (any, error) {
	if v.Type().IsShared() {
		switch v.Object().(type) {
		case *proxy, *object.Complex, *object.Bytes, *object.ByteArray:
			return e.Export(v)
		}
		if v.IsImmediate() || v.IsInteger() || v.ExactStr() != nil {
			return e.Export(v)
		}
		if made, err := e.fromModule(v); made != nil || err != nil {
			return made, err
		}
	}
	return e.onlyType(v), nil
}

func (e *Exporter) onlyType(v object.Value) any {
	return e.make(bridge.Value{Kind: bridge.Opaque, Opaque: bridge.OpaqueText{Type: v.Type().Name()}})
}

// askForAttribute raises AttributeError only for what the object really lacks, so that hasattr cannot be wrong.
func askForAttribute(t *object.Thread, self object.Value, name *object.Str) (object.Value, error) {
	has, err := proxyOf(self).askWhether(t, "hasattr", name.String())
	if has {
		err = outOfReach(t, self)
	}
	return object.Nil, err
}

func outOfReach(t *object.Thread, self object.Value) error {
	return t.TypeErrorf("'%s' object is a handle, whose attributes only a tool can use", self.TypeName())
}
