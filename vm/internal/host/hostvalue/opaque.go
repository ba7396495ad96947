package hostvalue

import (
	"cmp"
	"errors"
	"strings"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/object"
)

// described is what an object that cannot be copied was exported as, and the size of that.
type described struct {
	text bridge.OpaqueText
	size int64
}

var nameStr = object.Intern("__str__")

// opaque gives an object's type, its texts and its fields. It has no fields where it is inside itself, or if they are too large.
func (e *Exporter) opaque(v object.Value) (any, error) {
	if known := e.instances[v]; known != nil {
		return e.make(bridge.Value{Kind: bridge.Opaque, Opaque: known.text}), e.count(int(known.size))
	}
	t, isOutermost := e.Thread, e.instances == nil
	d := &described{text: bridge.OpaqueText{Type: v.Type().Name(), Repr: t.Describe(v)}}
	if v.Type().Lookup(nameStr) != object.ObjectType.Lookup(nameStr) {
		if text, err := t.ToStr(v); err == nil && text.String() != d.text.Repr {
			d.text.Str, d.text.HasStr = text.String(), true
		}
	}
	d.size = int64(len(d.text.Type) + len(d.text.Repr) + len(d.text.Str))
	if err := e.count(int(d.size)); err != nil || t.Aborted() != nil {
		return nil, cmp.Or(t.Aborted(), err)
	}
	if isOutermost {
		e.instances = map[object.Value]*described{}
		defer func() { e.instances = nil }()
	}
	e.instances[t.Hold(v)] = d
	before := e.size
	fields, err := e.fields(v)
	switch {
	case isOutermost && errors.Is(err, ErrTooLarge):
		e.size, err = before, nil
	case len(fields) > 0:
		d.text.Fields, d.size = &fields, d.size+e.size-before
	}
	return e.make(bridge.Value{Kind: bridge.Opaque, Opaque: d.text}), err
}

// fields copies the attributes of an instance that do not start with an underscore.
func (e *Exporter) fields(v object.Value) (bridge.Pairs, error) {
	if e.depth >= capability.MaxResultDepth-1 {
		return nil, nil
	}
	attributes, err := attributesOf(e.Thread, v)
	if attributes == nil || err != nil {
		return nil, err
	}
	// An iterator that the instance keeps must not be used up.
	collects := e.Collects
	e.depth, e.Collects = e.depth+2, false
	defer func() { e.depth, e.Collects = e.depth-2, collects }()
	return e.pairs(attributes)
}

func attributesOf(t *object.Thread, v object.Value) (*object.Dict, error) {
	if function, ok := v.Object().(*interp.Function); ok && sharedBy(t).KeepTypes {
		described := t.NewDict()
		name, err := t.GetTrustedAttr(v, nameOwnName)
		if err == nil {
			described.SetStr(t, nameOwnName, name)
			described.SetStr(t, object.Intern("__source__"), t.NewStr(wtf8.Repair(function.Source(t))))
		}
		return described, err
	}
	if v.AsInstance() == nil && (!v.HasOwnAttrs() || v.IsCallable()) {
		return nil, nil
	}
	own, err := t.CopyOwnAttrs(v)
	if err != nil {
		return nil, err
	}
	public := t.NewDict()
	add := func(key, value object.Value) {
		if name := key.ExactStr(); name != nil && !strings.HasPrefix(name.String(), "_") && !value.IsNil() {
			public.SetStr(t, name, value)
		}
	}
	for _, class := range v.Type().MRO() {
		if class.IsShared() && class.DottedName() == "enum.Enum" {
			add(object.Intern("name").Value(), v.OwnAttr(object.Intern("_name_")))
			add(object.Intern("value").Value(), v.OwnAttr(object.Intern("_value_")))
		}
		for key, attribute := range class.Namespace().All() {
			if _, isSlot := attribute.Object().(*object.Member); isSlot {
				value, _ := t.BindAttr(attribute, v, class) // a slot may be empty
				add(key, value)
			}
		}
		t.Spend(class.Namespace().Len())
	}
	for key, value := range own.All() {
		add(key, value)
	}
	return public, t.Tick(4 * own.Len())
}
