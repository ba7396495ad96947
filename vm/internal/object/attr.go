package object

import (
	"golang.org/x/text/unicode/norm"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/algo/wtf8"
)

// Gate is the one check on the name of an attribute that is read, written or deleted.
func (t *Thread) Gate(name *Str) error {
	if !policyChecks {
		return nil
	}
	text, isDunder := t.judged(name)
	if isDunder && !t.Config.Policy.AllowsAttribute(text) && !t.Engine.Vouches(name) {
		return t.Deny(capability.UseDunderAttribute, text)
	}
	return nil
}

// gateRead is Gate for a name that is only read.
func (t *Thread) gateRead(name *Str) error {
	if t.isAskingClass && name.Equal(nameClass) {
		return nil
	}
	return t.Gate(name)
}

// GateMethod is Gate for an attribute that is called on the spot.
func (t *Thread) GateMethod(name *Str) error {
	if !policyChecks {
		return nil
	}
	text, isDunder := t.judged(name)
	if isDunder && !t.Config.Policy.AllowsCall(text) && !t.Engine.Vouches(name) {
		return t.Deny(capability.CallDunder, text)
	}
	return nil
}

// judged returns a name as the policy sees it, and whether that is a dunder.
func (t *Thread) judged(name *Str) (string, bool) {
	if len(name.text) > longKey {
		t.Spend(len(name.text) >> 4)
	}
	if name.IsASCII() || len(name.text) > longKey {
		return name.text, name.IsDunder()
	}
	if first, _ := wtf8.Decode(name.text); first != '_' && first < 0xFE33 {
		return name.text, false // nothing below U+FE33 normalises to an underscore
	}
	text := norm.NFKC.String(name.text)
	return text, capability.IsDunder(text)
}

// AttrName returns an attribute name that a script computed.
func (t *Thread) AttrName(v Value) (*Str, error) {
	return t.ExpectStr(v, "attribute name must be string, not '%s'")
}

// GatedName is AttrName followed by Gate.
func (t *Thread) GatedName(v Value) (*Str, error) {
	name, err := t.AttrName(v)
	if err != nil {
		return nil, err
	}
	return name, t.Gate(name)
}

// GetAttr returns v.name, under the policy.
func (t *Thread) GetAttr(v Value, name *Str) (Value, error) {
	if err := t.gateRead(name); err != nil {
		return Nil, err
	}
	return t.GetTrustedAttr(v, name)
}

// FindAttr is GetAttr that returns Nil instead of an AttributeError.
func (t *Thread) FindAttr(v Value, name *Str) (Value, error) {
	if err := t.gateRead(name); err != nil {
		return Nil, err
	}
	return t.findOrNoteGap(v, name)
}

// HasAttr is hasattr, which hands nothing to the script and so takes any name.
func (t *Thread) HasAttr(v Value, name *Str) (bool, error) {
	found, err := t.findOrNoteGap(v, name)
	return !found.IsNil(), err
}

func (t *Thread) findOrNoteGap(v Value, name *Str) (Value, error) {
	found, err := t.FindTrustedAttr(v, name)
	if found.IsNil() && err == nil {
		if gap := AbsentAttribute(v, name); gap != "" {
			t.NoteGap(gap)
		}
	}
	return found, err
}

// GetTrustedAttr is GetAttr without the policy. name must be a constant of
// ours, and a dunder's value must not be handed to the script.
func (t *Thread) GetTrustedAttr(v Value, name *Str) (Value, error) {
	found, err := t.readAttr(v, name)
	return t.finishAttr(v, name, found, err)
}

// FindTrustedAttr is FindAttr without the policy, on GetTrustedAttr's terms.
func (t *Thread) FindTrustedAttr(v Value, name *Str) (Value, error) {
	found, err := t.readAttr(v, name)
	if Catch(err, AttributeError) != nil {
		return Nil, nil
	}
	return found, err
}

func (t *Thread) finishAttr(v Value, name *Str, found Value, err error) (Value, error) {
	if err == nil && found.IsNil() {
		return Nil, t.Lacking(AbsentAttribute(v, name), t.NoAttribute(v, name))
	}
	if e := Catch(err, AttributeError); e != nil && e.Name.IsAbsent() && e.Subject.IsAbsent() {
		e.Name, e.Subject = name.Value(), v
	}
	return found, err
}

func (t *Thread) readAttr(v Value, name *Str) (Value, error) {
	if err := t.descend(); err != nil {
		return Nil, err
	}
	slots := v.Type().Slots()
	found, err := slots.GetAttribute(t, v, name)
	if found.IsNil() && err == nil && name.text == nameWeakRef.text {
		found = weakRefOf(v)
	}
	if slots.GetMissing != nil && (err == nil && found.IsNil() || Catch(err, AttributeError) != nil) {
		found, err = slots.GetMissing(t, v, name)
	}
	t.Leave()
	return found, err
}

// NoAttribute is the usual AttributeError.
func (t *Thread) NoAttribute(v Value, name *Str) error {
	var e *Exception
	if class := v.AsType(); class != nil {
		e = t.newError(AttributeError, "type object '"+class.fullName+"' has no attribute '"+name.text+"'")
	} else if module, ok := v.Object().(*Module); ok {
		e = t.newError(AttributeError, "module '"+module.Name()+"' has no attribute '"+name.text+"'")
	} else {
		e = t.newError(AttributeError, "'"+v.TypeName()+"' object has no attribute '"+name.text+"'")
	}
	e.Name, e.Subject = name.Value(), v
	return e
}

// lookup is Type.Lookup, charged by the length of the MRO. A script's class
// remembers the special methods that were asked for.
func (t *Thread) lookup(class *Type, name *Str) Value {
	if !FastPaths || class.heap == nil || name.flags&(flagShared|flagDunder) != flagShared|flagDunder {
		t.Spend(len(class.mro))
		return class.Lookup(name)
	}
	// Each name has two places, so that two which are used in turn never push each other out.
	pair := &class.heap.recent[name.aux%uint32(len(class.heap.recent))]
	if pair[0].name == name {
		return pair[0].found
	} else if pair[1].name != name {
		t.Spend(len(class.mro))
		pair[0], pair[1] = recentLookup{name, class.Lookup(name)}, pair[0]
		return pair[0].found
	}
	return pair[1].found
}

type recentLookup struct {
	name  *Str
	found Value
}

// BindAttr applies the descriptor protocol to attr, which was found in owner.
// instance is Nil for access on the class.
func (t *Thread) BindAttr(attr, instance Value, owner *Type) (Value, error) {
	if attr.IsImmediate() {
		return attr, nil
	}
	if get := attr.Type().Slots().Get; get != nil {
		return get(t, attr, instance, owner)
	}
	return attr, nil
}

func (v Value) isDataDescriptor() bool {
	if v.IsNil() || v.IsImmediate() {
		return false
	}
	slots := v.Type().Slots()
	return slots.Set != nil || slots.Delete != nil
}

// GenericGetAttr is object.__getattribute__ without the policy. It returns Nil for a miss.
func GenericGetAttr(t *Thread, v Value, name *Str) (Value, error) {
	class := v.Type()
	attr := t.lookup(class, name)
	if !attr.isDataDescriptor() || attr.Type().Slots().Get == nil {
		if own := v.OwnAttr(name); !own.IsNil() || attr.IsNil() {
			return own, nil
		}
	}
	return t.BindAttr(attr, v, class)
}

// GetMethod is GetAttr for an attribute that is about to be called. Where it
// can, it returns the function and v rather than making a bound method;
// otherwise self is Nil.
func (t *Thread) GetMethod(v Value, name *Str) (fn, self Value, err error) {
	if err := t.GateMethod(name); err != nil {
		return Nil, Nil, err
	}
	if class := v.Type(); !class.Slots().customGet {
		if attr := t.lookup(class, name); !attr.IsNil() && attr.bindsPlainly() && v.OwnAttr(name).IsNil() {
			return attr, v, nil
		}
	}
	fn, err = t.GetTrustedAttr(v, name)
	return fn, Nil, err
}

// SetAttr performs v.name = value, under the policy.
func (t *Thread) SetAttr(v Value, name *Str, value Value) error {
	if err := t.Gate(name); err != nil {
		return err
	}
	return t.SetTrustedAttr(v, name, value)
}

// SetTrustedAttr is SetAttr without the policy, for a name that is a constant of ours.
func (t *Thread) SetTrustedAttr(v Value, name *Str, value Value) error {
	if err := t.descend(); err != nil {
		return err
	}
	defer t.Leave()
	return v.Type().Slots().SetAttr(t, v, name, value)
}

// DelAttr performs del v.name, under the policy.
func (t *Thread) DelAttr(v Value, name *Str) error {
	if err := t.Gate(name); err != nil {
		return err
	}
	if err := t.descend(); err != nil {
		return err
	}
	defer t.Leave()
	return v.Type().Slots().DelAttr(t, v, name)
}

// GenericSetAttr is object.__setattr__ without the policy.
func GenericSetAttr(t *Thread, v Value, name *Str, value Value) error {
	attr := t.lookup(v.Type(), name)
	if !attr.isDataDescriptor() {
		return t.SetOwnAttr(v, name, value)
	}
	if set := attr.Type().Slots().Set; set != nil {
		return set(t, attr, v, value)
	}
	return t.Errorf(AttributeError, "__set__")
}

// GenericDelAttr is object.__delattr__ without the policy.
func GenericDelAttr(t *Thread, v Value, name *Str) error {
	if attr := t.lookup(v.Type(), name); attr.isDataDescriptor() {
		if remove := attr.Type().Slots().Delete; remove != nil {
			return remove(t, attr, v)
		}
		return t.Errorf(AttributeError, "__delete__")
	}
	if !v.takesAttrs() {
		return t.cannotSet(v, name)
	}
	if v.OwnAttr(name).IsNil() {
		return t.NoAttribute(v, name)
	}
	t.OwnDict(v).DeleteStr(name)
	return nil
}

func (t *Thread) cannotSet(v Value, name *Str) error {
	if v.Kind() == KindType {
		return t.TypeErrorf("can't apply this __setattr__ to %s object", v.TypeName())
	}
	if !v.Type().Lookup(name).IsNil() {
		return t.Errorf(AttributeError, "'%s' object attribute '%s' is read-only", v.TypeName(), name.text)
	}
	e := t.newError(AttributeError, "'"+v.TypeName()+"' object has no attribute '"+name.text+
		"' and no __dict__ for setting new attributes")
	e.Name, e.Subject = name.Value(), v
	if b := v.AsBuiltin(); b != nil && b.signature.inPython {
		return t.Lacking("changing the function "+b.name, e)
	}
	return e
}
