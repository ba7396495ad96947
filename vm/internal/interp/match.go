package interp

import (
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

var (
	nameGet       = object.Intern("get")
	nameMatchArgs = object.Intern("__match_args__")
)

// match runs the instructions of the match statement, on onStack's terms.
func (m *Machine) match(f *frame, public opcodes.Op, arg int32, s []value) error {
	var result value
	var err error
	switch subject := s[0]; public {
	case opcodes.MatchSequence:
		result = object.Bool(subject.Type().Has(object.Sequence))
	case opcodes.MatchMapping:
		result = object.Bool(subject.Type().Has(object.Mapping))
	case opcodes.GetLen:
		var n int
		n, err = m.Len(subject)
		result = object.Int(n)
	case opcodes.MatchKeys:
		result, err = m.matchKeys(subject, s[1])
	case opcodes.MatchClass:
		program := f.unit.program
		result, err = m.matchClass(subject, s[1], program.public.Signatures[arg].Positional, program.keywords[arg])
		s = s[:1]
	}
	if err == nil {
		s[len(s)-1] = result
	}
	return err
}

func (m *Machine) matchKeys(subject, keys value) (value, error) {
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

func (m *Machine) matchClass(subject, pattern value, positional int, keywords []*object.Str) (value, error) {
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
