package interp

import (
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// callUnpacked runs a call that has * or ** arguments.
func (m *Machine) callUnpacked(f *frame, in *instr) (*instr, error) {
	stack := f.stack(in)
	callee, rest := stack[0], stack[1:]
	if m.IsGuarded(callee) {
		if err := m.CheckCall(callee); err != nil {
			return nil, err
		}
	}
	if in.c&opcodes.CallMethod != 0 {
		if rest[0] != missing {
			callee = m.Hold(m.Bind(callee, rest[0]))
		}
		rest = rest[1:]
	}
	positional, isSequence := rest[0].UnpackedItems()
	if !isSequence {
		if !rest[0].IsIterable() {
			return nil, m.TypeErrorf("%s argument after * must be an iterable, not %s", m.describeCallee(callee), rest[0].TypeName())
		}
		var err error
		if positional, err = m.Items(rest[0]); err != nil {
			return nil, err
		}
	}
	var named *object.Dict
	if len(rest) > 1 {
		if named = rest[1].AsDict(); named == nil {
			return nil, m.malformed("the keywords are not a dict")
		}
	}
	return m.callSpread(f, in, callee, positional, named)
}

// callSpread copies positional, which may be a list's items, before any script code runs.
func (m *Machine) callSpread(f *frame, in *instr, callee value, positional []value, named *object.Dict) (*instr, error) {
	const fewPositional = 64
	function, self, exit := m.pythonCallee(callee)
	if function != nil && len(positional) <= fewPositional {
		if named == nil || named.Len() == 0 {
			return m.enter(f, in, function, self, &arguments{positional: positional}, exit)
		}
		var values [fewValues]value
		var names [fewValues]*object.Str
		if n := named.SpreadInto(names[:], values[:]); n > 0 {
			return m.enter(f, in, function, self, &arguments{positional, values[:n], names[:n]}, exit)
		}
	}
	m.Hold(self)
	args, keywords, err := m.Spread(positional, named)
	if err != nil {
		return nil, err
	}
	if function != nil {
		return m.enter(f, in, function, self, &arguments{args[:len(positional)], args[len(positional):], keywords}, exit)
	}
	return m.callGenerally(f, in, callee, args, keywords)
}

// mergeKeywords runs DictMerge.
func (m *Machine) mergeKeywords(f *frame, in *instr) (*instr, error) {
	callee, keywords, mapping := *f.slots.at(in.a - in.c*slotSize), f.slots.at(in.a-slotSize), *f.slots.at(in.a)
	if *keywords == missing && mapping.Kind() == object.KindDict && in.next().op == stackOp(opcodes.CallUnpacked) {
		*keywords = mapping // the call copies its keywords, so a lone ** needs no merging
		return in.next(), nil
	}
	merged, added := m.dictFor(keywords, mapping), mapping.ExactDict()
	if merged == nil {
		return nil, m.malformed("the keywords are not a dict")
	}
	if added == nil || merged.Len() == 0 {
		if added = merged; merged.Len() > 0 {
			added = m.NewDict()
		}
		if isMapping, err := m.UpdateFromMapping(added, mapping); !isMapping {
			return nil, m.TypeErrorf("%s argument after ** must be a mapping, not %s", m.describeCallee(callee), mapping.TypeName())
		} else if err != nil || added == merged {
			return in.next(), err
		}
	}
	version := added.Version()
	for key, item := range added.All() {
		before := merged.Len()
		if err := merged.Set(&m.Thread, key, item); err != nil {
			return nil, err
		}
		if added.Version() != version {
			return nil, m.Errorf(object.RuntimeError, "dict mutated during update")
		}
		if merged.Len() == before {
			return nil, m.TypeErrorf("%s got multiple values for keyword argument %s", m.describeCallee(callee), m.Describe(key))
		}
		if err := m.Tick(4); err != nil {
			return nil, err
		}
	}
	return in.next(), nil
}

var (
	nameQualName = object.Intern("__qualname__")
	nameModule   = object.Intern("__module__")
)

// describeCallee names a callable as the errors of * and ** arguments do.
func (m *Machine) describeCallee(callee value) string {
	name, _ := m.FindTrustedAttr(callee, nameQualName)
	if name.AsStr() == nil {
		return m.Describe(callee)
	}
	if module, _ := m.FindTrustedAttr(callee, nameModule); module.AsStr() != nil && module.AsStr().String() != "builtins" {
		return module.AsStr().String() + "." + name.AsStr().String() + "()"
	}
	return name.AsStr().String() + "()"
}
