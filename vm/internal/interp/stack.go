package interp

import (
	"math"
	"slices"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// onStack runs a public instruction that has no fused form. s holds what it
// pops, and takes what it pushes. A slot that was not popped may be set only
// once nothing more can walk the heap, which would clear it.
func (m *Machine) onStack(f *frame, in *instr) (next *instr, err error) {
	s, arg := f.stack(in), in.c
	var result value
	switch public := opcodes.Op(in.op - opStack); public {
	case opcodes.DeleteFast, opcodes.DeleteCell:
		err = m.deleteLocal(f, public, arg*slotSize)
	case opcodes.DeleteGlobal:
		_, err = m.store(f.unit.namespace, f.unit.name(arg), object.Nil)
	case opcodes.LookupName:
		if name := f.unit.name(arg); f.unit.namespace.is(s[0]) && m.Config.Policy.IsStaticTool(name.String()) {
			result = missing // whatever a script has put in the dict
		} else {
			result, err = m.lookupName(s[0], name)
		}
	case opcodes.StoreName:
		err = m.storeName(f, s[1], f.unit.name(arg), s[0])
	case opcodes.DeleteName:
		err = m.storeName(f, s[0], f.unit.name(arg), object.Nil)
	case opcodes.LoadTypeName:
		result, err = m.typeName(s[0])
	case opcodes.DeleteAttr:
		err = m.DelAttr(s[0], f.unit.name(arg))
	case opcodes.DeleteItem:
		err = m.DelItem(s[0], s[1])
	case opcodes.BuildSet:
		result, err = m.buildSet(s[:arg])
	case opcodes.BuildSlice:
		result = m.New(&object.Slice{Start: s[0], Stop: s[1], Step: s[2]})
	case opcodes.ListExtend, opcodes.SetUpdate:
		err = m.extendDisplay(public, *f.slots.at(in.a - arg*slotSize), s[0])
	case opcodes.UnpackStar:
		err = m.unpackStar(s, int(arg))
	case opcodes.BuildClass:
		result, err = m.buildClass(s[0], s[1], s[2], s[3])
	case opcodes.Import:
		if l := f.unit.namespace.library; l != nil {
			result, err = l.importModule(f.unit.name(arg>>2).String(), opcodes.ImportMode(arg&3))
		} else if err = m.checkCanImport(f.unit.namespace); err == nil {
			result, err = m.importModule(f.unit.name(arg>>2).String(), opcodes.ImportMode(arg&3))
		}
	case opcodes.ImportFrom:
		if l := f.unit.namespace.library; l != nil {
			l.hideImported(f, in, s[0])
		}
		s[1], err = m.importFrom(f, s[0], f.unit.name(arg))
	case opcodes.ImportStar:
		err = m.importStar(f, s[0])
	case opcodes.Intrinsic:
		result, err = m.intrinsic(f, opcodes.IntrinsicOp(arg), s)
	}
	if !result.IsNil() && err == nil {
		s[0] = result
	}
	return in.next(), err
}

func (m *Machine) makeCell(f *frame, in *instr) (*instr, error) {
	local := f.slots.at(in.c * slotSize)
	if !local.IsNil() {
		local.Share()
	}
	*local = m.NewCell(*local)
	return in.next(), nil
}

func (m *Machine) newCell(f *frame, in *instr) (*instr, error) {
	*f.slots.at(in.c * slotSize) = m.NewCell(object.Nil)
	return in.next(), nil
}

func (m *Machine) deleteLocal(f *frame, public opcodes.Op, offset int32) error {
	local := f.slots.at(offset)
	if public == opcodes.DeleteCell {
		if local.AsCell() == nil {
			return m.malformed("the local is not a cell")
		}
		local = &local.AsCell().Content
	}
	if local.IsNil() {
		return m.unbound(f, offset)
	}
	*local = object.Nil
	return nil
}

func (m *Machine) lookupName(mapping value, name *object.Str) (value, error) {
	if d := mapping.ExactDict(); d != nil {
		return d.GetStr(name).Or(missing), nil
	}
	if scope, ok := mapping.Object().(*object.ClassScope); ok {
		return scope.Own(name).Or(missing), nil
	}
	found, err := m.GetItem(mapping, name.Value())
	if object.Catch(err, object.KeyError) != nil {
		return missing, nil
	}
	return found, err
}

// storeName binds a name of a class body or of exec's locals, or unbinds it for Nil.
func (m *Machine) storeName(f *frame, mapping value, name *object.Str, v value) error {
	if ns := f.unit.namespace; ns.is(mapping) {
		_, err := m.store(ns, name, v)
		return err
	}
	if !v.IsNil() {
		return m.SetItem(mapping, name.Value(), v)
	}
	err := m.DelItem(mapping, name.Value())
	if object.Catch(err, object.KeyError) != nil {
		return m.undefined(name)
	}
	return err
}

func (m *Machine) buildSet(items []value) (value, error) {
	set := m.NewSet()
	for _, item := range items {
		if err := set.Add(&m.Thread, item); err != nil {
			return object.Nil, err
		}
	}
	return set.Value(), nil
}

func (m *Machine) extendDisplay(public opcodes.Op, display, source value) error {
	switch {
	case public == opcodes.ListExtend && display.Kind() == object.KindList:
		if !source.IsIterable() {
			return m.TypeErrorf("Value after * must be an iterable, not %s", source.TypeName())
		}
		return display.ExactList().Extend(&m.Thread, source)
	case public == opcodes.SetUpdate && display.Type() == object.SetType:
		return display.AsSet().Update(&m.Thread, source)
	}
	return m.malformed("the display is of another type")
}

func (m *Machine) unpackStar(s []value, arg int) error {
	before, after := opcodes.StarTargets(arg)
	if p := s[0].AsPacked(); p != nil && p.Len() >= before+after {
		return m.unpackPacked(s, p, before, after)
	}
	items, isSequence := s[0].UnpackedItems()
	if !isSequence {
		var err error
		if items, err = m.TakeForUnpacking(s[0], math.MaxInt); err != nil {
			return err
		}
	}
	if len(items) < before+after {
		return m.ValueErrorf("not enough values to unpack (expected at least %d, got %d)", before+after, len(items))
	}
	middle, err := m.CopyToList(items[before : len(items)-after])
	if err != nil {
		return err
	}
	copy(s, items[:before])
	s[before] = middle.Value()
	copy(s[before+1:], items[len(items)-after:])
	slices.Reverse(s)
	return nil
}

func (m *Machine) unpackPacked(s []value, p *object.PackedList, before, after int) error {
	middle, _, err := m.SliceOf(p.Value(), object.Int(before), object.Int(p.Len()-after), object.Nil)
	if err != nil {
		return err
	}
	p.Read(s[:before], 0)
	s[before] = middle
	p.Read(s[before+1:], p.Len()-after)
	slices.Reverse(s)
	return nil
}

func (m *Machine) buildClass(body, name, bases, keywords value) (value, error) {
	if body.Kind() != object.KindFunction || name.AsStr() == nil || bases.AsTuple() == nil {
		return object.Nil, m.malformed("a class needs a function, a str and a tuple")
	}
	return m.NewClass(name.AsStr(), bases.AsTuple().Items(), keywords.ExactDict(), func(namespace value) error {
		if len(m.libraries) > 0 { // the class may be made in another module's frame, by its metaclass
			if err := m.SetItem(namespace, nameModule.Value(), asFunction(body).unit.namespace.moduleName()); err != nil {
				return err
			}
		}
		scope, err := m.CallFunction(body, namespace, nil, nil)
		if cell := scope.AsCell(); cell != nil && err == nil && namespace.AsDict() != nil {
			namespace.AsDict().SetStr(&m.Thread, object.ClassScopeName, m.NewClassScope(cell))
		}
		return err
	})
}

func (m *Machine) intrinsic(f *frame, operation opcodes.IntrinsicOp, s []value) (value, error) {
	const templates, typing = "string.templatelib", "typing"
	switch operation {
	case opcodes.ListToTuple:
		return m.ToTuple(s[0])
	case opcodes.AssertionError:
		return object.AssertionError.Value(), nil
	case opcodes.Annotate:
		if s[1].AsStr() == nil || s[2].Kind() != object.KindFunction {
			return object.Nil, m.malformed("an annotation needs a str and a function")
		}
		var unit value
		if f.function == &f.unit.main {
			unit = object.Ref(f.unit)
		}
		return object.Nil, m.Annotate(s[0], unit, object.Annotation{Name: s[1].AsStr(), Thunk: s[2], Source: asFunction(s[2]).code.public.Doc})
	case opcodes.MakeInterpolation:
		return m.CallHidden(templates, "interpolation", s...)
	case opcodes.MakeTemplate:
		return m.CallHidden(templates, "template", s...)
	case opcodes.MakeTypeVar:
		return m.CallHidden(typing, "type_var", s...)
	case opcodes.MakeParamSpec:
		return m.CallHidden(typing, "param_spec", s...)
	case opcodes.MakeTypeVarTuple:
		return m.CallHidden(typing, "type_var_tuple", s...)
	case opcodes.MakeTypeAlias:
		return m.CallHidden(typing, "type_alias", s...)
	case opcodes.GenericBase:
		return m.CallHidden(typing, "generic_base", s...)
	case opcodes.SetTypeParams:
		if s[0].Kind() != object.KindFunction {
			return object.Nil, m.malformed("type parameters need a function")
		}
		asFunction(s[0]).detailed(&m.Thread).typeParams = s[1]
		return s[0], nil
	case opcodes.SplitGroup:
		return object.Nil, m.splitGroup(f, s)
	case opcodes.AwaitedCallee:
		return m.runtime.options.AwaitedTools[s[0]].Or(s[0]), nil
	case opcodes.Display:
		return object.Nil, m.display(s[0])
	case opcodes.MergeRaised:
		return m.mergeRaised(s[0], s[1])
	}
	return object.Nil, m.malformed("unknown intrinsic")
}
