package hostvalue

import (
	"strings"

	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/live"
)

var (
	nameOwnName         = object.Intern("__name__")
	nameDataclassFields = object.Intern("__dataclass_fields__")
)

// lend exports a reference to an object that stays in the script.
func (e *Exporter) lend(v object.Value) (any, error) {
	t := e.Thread
	if m, ok := v.Object().(*boundMethod); ok {
		bound, err := m.bind(t)
		if err != nil {
			return nil, err
		}
		return e.Export(bound)
	}
	if exception := v.AsException(); exception != nil {
		return lendException(t, exception), e.count(0)
	}
	lent, s := lend(t, v), t.Steps()
	if !v.Type().Lookup(nameDataclassFields).IsNil() {
		fields := s.Keep(construct(t, "dataclasses", "fields", v))
		if s.Err == nil {
			s.OK(t.Iterate(fields, func(field object.Value) error {
				if name := s.GetAttr(field, object.Intern("name")); s.Err == nil && name.AsStr() != nil {
					lent.Fields = append(lent.Fields, name.AsStr().String())
					s.OK(e.count(name.AsStr().Len()))
				}
				return s.Err
			}))
		}
	}
	s.OK(e.count(entrySize))
	return lent, s.Err
}

func lend(t *object.Thread, v object.Value) *live.Lent {
	tb := tableOf(t)
	if tb.lentIDs[v] == 0 {
		tb.lastID++
		tb.lentIDs[v], tb.lent[tb.lastID] = tb.lastID, v
		t.Charge(2 * entrySize)
	}
	lent := &live.Lent{ID: tb.lentIDs[v], Class: v.Type().DottedName(), Name: lentName(t, v)}
	for name, method := range specialsType.Namespace().All() {
		if method.AsBuiltin() != nil && !v.Type().Lookup(name.ExactStr()).IsAbsent() {
			lent.Special = append(lent.Special, name.ExactStr().String())
		}
	}
	t.Spend(operationCost / 2)
	return lent
}

func lentName(t *object.Thread, v object.Value) string {
	switch class, builtin := v.AsType(), v.AsBuiltin(); {
	case class != nil && class.IsShared():
		return class.ModuleName() + "." + class.Name()
	case builtin != nil && builtin.IsShared():
		return builtin.DottedName()
	case v.Type().IsShared() && v.Type().DottedName() == "functools.partial": // a library names it after its function
		if v, _ = t.FindTrustedAttr(v, object.Intern("func")); v.IsNil() {
			return ""
		}
	case class == nil && v.Kind() != object.KindFunction && v.Kind() != object.KindMethod:
		return ""
	}
	if name, _ := t.FindTrustedAttr(v, nameOwnName); !name.IsNil() && name.AsStr() != nil {
		return strings.ReplaceAll(name.AsStr().String(), ".", "_") // a script must not pass for a builtin
	}
	return ""
}

func borrowed(t *object.Thread, lent *live.Lent) (object.Value, error) {
	if v := tableOf(t).lent[lent.ID]; !v.IsNil() {
		return v, nil
	}
	return object.Nil, t.Errorf(object.ReferenceError, "the host used an object that it had not been lent, or had returned")
}

// serve does an operation for the host during one of its own, under the script's policy. An exception is a *live.Error, and any other error ends the run.
func serve(in importer, during, op *live.Operation) (any, error) {
	t := in.t
	if j := t.Host.Journal; j != nil {
		j.Spoil(unrecordable(during))
	}
	defer t.Release(t.Mark())
	s := t.Steps()
	tableOf(t).uses++
	args, err := in.items(op.Args)
	var copies []any
	if s.OK(err) && s.OK(settle(in, op)) && s.OK(t.Tick(operationCost)) {
		if result := s.Keep(doForHost(t, op, args)); s.Err == nil {
			copies, s.Err = lendAll(t, []object.Value{result})
		}
	}
	if exception, ok := s.Err.(*object.Exception); ok {
		return nil, lendException(t, exception)
	} else if s.Err != nil {
		return nil, s.Err
	}
	return copies[0], nil
}

func doForHost(t *object.Thread, op *live.Operation, args []object.Value) (object.Value, error) {
	if len(args) <= len(op.Keywords) {
		return object.Nil, t.TypeErrorf("the host's operation has no object")
	}
	subject, args, name := args[0], args[1:], object.NewName(op.Name)
	switch {
	case op.Kind == live.GetAttr:
		return t.GetAttr(subject, name)
	case op.Kind == live.SetAttr && len(args) == 1:
		return object.None, t.SetAttr(subject, name, args[0])
	case op.Kind == live.DelAttr:
		return object.None, t.DelAttr(subject, name)
	case op.Kind == live.Signature:
		return construct(t, "inspect", "signature", subject)
	case op.Kind == live.Next:
		return t.NextOrStop(subject)
	case op.Kind == live.Call:
		s, keywords := t.Steps(), make([]*object.Str, len(op.Keywords))
		for i, keyword := range op.Keywords {
			keywords[i] = object.NewName(keyword)
		}
		if op.Name != "" {
			subject = s.GetAttr(subject, name)
		}
		if s.Err != nil {
			return object.Nil, s.Err
		}
		return t.Invoke(subject, args, keywords)
	}
	if kind := object.NewName(op.Kind); specialsType.Own(kind).Or(object.None).AsBuiltin() != nil {
		if result, err := t.CallSpecial(subject, kind, args...); !result.IsNil() || err != nil {
			return result, err
		}
	}
	return object.Nil, t.TypeErrorf("'%s' object does not support %s", subject.TypeName(), op.Kind)
}
