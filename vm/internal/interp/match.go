package interp

import (
	"math"
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

var (
	nameGet       = object.Intern("get")
	nameMatchArgs = object.Intern("__match_args__")
)

// finishTest pushes the result of a test above its subject, or takes the jump that would pop it.
func (m *Machine) finishTest(f *frame, in *instr, truth bool) *instr {
	jump := in.next()
	*f.slots.at(in.a + slotSize) = object.Bool(truth)
	switch {
	case jump.op != opJumpTruth || jump.b != in.a+slotSize:
		return jump
	case truth != jump.flag:
		return jump.next()
	}
	m.Fuel -= int64(jump.d)
	return jump.target()
}

// finishPattern pushes the tuple of a pattern's values. If all that follows is
// to see that it is not None and unpack it, that is done without the tuple.
func (m *Machine) finishPattern(f *frame, in *instr, slot int32, values []value) *instr {
	if test := in.next(); test.op == opJumpNone && test.flag && test.b == slot {
		if unpack := test.next(); unpack.op == opUnpack && unpack.b == slot && int(unpack.e) == len(values) {
			for i, target := range f.operands(unpack) {
				*f.slots.at(target) = values[i]
			}
			return unpack.next()
		}
	}
	*f.slots.at(slot) = m.TupleOf(values)
	return in.next()
}

func (m *Machine) matchSequence(f *frame, in *instr) (*instr, error) {
	return m.matchKind(f, in, object.Sequence, "collections.abc.Sequence")
}

func (m *Machine) matchMapping(f *frame, in *instr) (*instr, error) {
	return m.matchKind(f, in, object.Mapping, "collections.abc.Mapping")
}

func (m *Machine) matchKind(f *frame, in *instr, trait object.Trait, class string) (_ *instr, err error) {
	subject := *f.slots.at(in.a)
	matches := subject.Type().Has(trait)
	if !matches && subject.Type().Has(object.StandsIn) {
		if matches, err = m.StandsFor(subject, m.NewStr(class)); err != nil {
			return nil, err
		}
	}
	return m.finishTest(f, in, matches), nil
}

func (m *Machine) getLen(f *frame, in *instr) (_ *instr, err error) {
	subject := *f.slots.at(in.a)
	items, isSequence := subject.UnpackedItems()
	n := len(items)
	if !isSequence {
		n, err = m.Len(subject)
	}
	*f.slots.at(in.a + slotSize) = object.Int(n)
	return in.next(), err
}

func (m *Machine) matchKeys(f *frame, in *instr) (*instr, error) {
	s := f.stack(in)
	var few [fewValues]value
	if d, keys := s[0].ExactDict(), s[1].ExactTuple(); d != nil && keys != nil && areFewNames(keys.Items()) {
		if found, sure := peekAll(d, keys.Items(), few[:]); sure && found {
			return m.finishPattern(f, in, in.a+2*slotSize, few[:keys.Len()]), nil
		} else if sure {
			s[2] = object.None
			return in.next(), nil
		}
	}
	values, err := m.valuesOfKeys(s[0], s[1])
	s[2] = values
	return in.next(), err
}

// areFewNames reports whether keys are a few strings that are surely all different.
func areFewNames(keys []value) bool {
	for i, key := range keys {
		if i == fewValues || key.BoundKind() != object.KindStr {
			return false
		}
		for _, earlier := range keys[:i] {
			if asStr(earlier).Hash() == asStr(key).Hash() {
				return false
			}
		}
	}
	return true
}

func peekAll(d *object.Dict, keys, values []value) (found, sure bool) {
	for i, key := range keys {
		place, sure := d.Peek(key)
		if place == nil || !sure {
			return false, sure
		}
		values[i] = *place
	}
	return true, true
}

func (m *Machine) valuesOfKeys(subject, keys value) (value, error) {
	if keys.Kind() != object.KindTuple {
		return object.Nil, m.malformed("the keys of a pattern are not a tuple")
	}
	wanted := asTuple(keys).Items()
	values := m.AllocTuple(len(wanted))
	m.Hold(values.Value())
	for i, key := range wanted {
		for _, earlier := range wanted[:i] {
			if same, err := m.Equal(earlier, key); err != nil {
				return object.Nil, err
			} else if same {
				return object.Nil, m.ValueErrorf("mapping pattern checks duplicate key (%s)", m.Describe(key))
			}
		}
		found, err := m.getWithoutDefault(subject, key)
		if err == nil {
			err = m.Tick(i)
		}
		if found.IsNil() || err != nil {
			return object.None, err
		}
		values.Items()[i] = found
	}
	return values.Value(), nil
}

// getWithoutDefault uses get, so that __missing__ does not make a key match.
func (m *Machine) getWithoutDefault(mapping, key value) (value, error) {
	if d := mapping.ExactDict(); d != nil {
		return d.Get(&m.Thread, key)
	}
	absent := m.NewInstance(object.ObjectType).Value()
	found, err := m.CallMethod(mapping, nameGet, key, absent)
	if found == absent {
		return object.Nil, err
	}
	return found, err
}

func (m *Machine) matchClass(f *frame, in *instr) (*instr, error) {
	subject, pattern := *f.slots.at(in.a), *f.slots.at(in.a + slotSize)
	program, shape := f.unit.program, subject.Shape()
	entry, hasRoom := f.cached(in, shape)
	if entry != nil && entry.Self == pattern {
		if entry.Access == object.AccessValue {
			return f.finish(in, object.None, nil)
		}
		var few [fewValues]value
		if entry.Access == object.AccessSlot && entry.readSlots(subject, few[:]) {
			return m.finishPattern(f, in, in.a, few[:entry.Index]), nil
		}
	}
	positional, keywords := program.public.Signatures[in.c].Positional, program.keywords[in.c]
	if entry == nil && hasRoom && pattern.Kind() == object.KindType {
		m.planPattern(m.remember(f, in, shape, object.Plan{Self: pattern}), subject, positional, keywords)
	}
	attributes, err := m.patternAttributes(subject, pattern, positional, keywords)
	return f.finish(in, attributes, err)
}

// wholeSubject stands among a pattern's slots for the subject itself, as in int(n).
const wholeSubject = -1

// planPattern runs no script code. It makes entry AccessValue if no subject of
// this shape matches, and AccessSlot if matching only reads Index of its slots.
func (m *Machine) planPattern(entry *cacheEntry, subject value, positional int, keywords []*object.Str) {
	class := entry.Self.AsType()
	switch is, sure := object.PlainlyIsInstance(subject, class); {
	case !sure || positional+len(keywords) > fewValues:
		return
	case !is:
		entry.Access = object.AccessValue
		return
	case positional == 1 && len(keywords) == 0 && class.IsShared() && class.Has(object.MatchSelf) && class.Lookup(nameMatchArgs).IsNil():
		entry.Access, entry.Index, entry.slots[0] = object.AccessSlot, 1, wholeSubject
		return
	}
	var few [fewValues]*object.Str
	names := few[:0]
	if positional > 0 {
		declared := m.PlanLoad(entry.Self, nameMatchArgs)
		if declared.Access != object.AccessValue || declared.Value.Kind() != object.KindTuple || asTuple(declared.Value).Len() < positional {
			return
		}
		for _, name := range asTuple(declared.Value).Items()[:positional] {
			names = append(names, name.ExactStr())
		}
	}
	for i, name := range append(names, keywords...) {
		// Any name that the gate could refuse is left for it to see.
		if name == nil || !name.IsASCII() || name.IsDunder() {
			return
		}
		plan := m.PlanLoad(subject, name)
		if plan.Access != object.AccessSlot || plan.Index > math.MaxInt8 || slices.Contains(entry.slots[:i], int8(plan.Index)) {
			return
		}
		entry.slots[i] = int8(plan.Index)
	}
	entry.Access, entry.Index = object.AccessSlot, int32(positional+len(keywords))
}

// readSlots reports whether all of a planned pattern's attributes are set.
func (entry *cacheEntry) readSlots(subject value, values []value) bool {
	for i, slot := range entry.slots[:entry.Index] {
		if values[i] = subject; slot != wholeSubject {
			values[i] = *asInstance(subject).Slot(int32(slot))
		}
		if values[i].IsNil() {
			return false
		}
	}
	return true
}

func (m *Machine) patternAttributes(subject, pattern value, positional int, keywords []*object.Str) (value, error) {
	class := pattern.AsType()
	if class == nil {
		return object.Nil, m.TypeErrorf("called match pattern must be a class")
	}
	if matches, err := m.IsInstance(subject, pattern); !matches || err != nil {
		return object.None, err
	}
	var few [8]*object.Str
	names, err := m.positionalNames(class, positional, few[:0])
	if err != nil {
		return object.Nil, err
	}
	names = append(names, keywords...)
	attributes := m.AllocTuple(len(names))
	m.Hold(attributes.Value())
	for i, name := range names {
		found := subject
		if name != nil {
			if found, err = m.patternAttribute(class, subject, name, names[:i]); found.IsNil() || err != nil {
				return object.None, err
			}
		}
		attributes.Items()[i] = found
	}
	return attributes.Value(), nil
}

func (m *Machine) patternAttribute(class *object.Type, subject value, name *object.Str, earlier []*object.Str) (value, error) {
	m.Spend(len(earlier))
	for _, other := range earlier {
		if other != nil && other.Equal(name) {
			return object.Nil, m.TypeErrorf("%s() got multiple sub-patterns for attribute %s", class.Name(), m.Describe(name.Value()))
		}
	}
	return m.FindAttr(subject, name)
}

// positionalNames appends the attributes that positional subpatterns match; nil is the subject itself.
func (m *Machine) positionalNames(class *object.Type, count int, names []*object.Str) ([]*object.Str, error) {
	if count == 0 {
		return names, nil
	}
	declared, err := m.FindTrustedAttr(class.Value(), nameMatchArgs)
	allowed := 0
	switch {
	case err != nil:
		return nil, err
	case declared.Kind() == object.KindTuple:
		allowed = asTuple(declared).Len()
	case !declared.IsNil():
		return nil, m.TypeErrorf("%s.__match_args__ must be a tuple (got %s)", class.Name(), declared.TypeName())
	case class.Has(object.MatchSelf):
		if allowed = 1; count == 1 {
			return append(names, nil), nil
		}
	}
	if count > allowed {
		plural := "s"
		if allowed == 1 {
			plural = ""
		}
		return nil, m.TypeErrorf("%s() accepts %d positional sub-pattern%s (%d given)", class.Name(), allowed, plural, count)
	}
	for _, item := range asTuple(declared).Items()[:count] {
		if item.Kind() != object.KindStr {
			return nil, m.TypeErrorf("__match_args__ elements must be strings (got %s)", item.TypeName())
		}
		names = append(names, asStr(item))
	}
	return names, nil
}
