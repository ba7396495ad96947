package enum

import "github.com/capy/capy/vm/internal/object"

// A class body's __new__ makes the members. Once they are made it is kept as
// __new_member__, and __new__ becomes the function that looks a member up.

var nameNewMember = object.Intern("__new_member__")

func defineLookUp(b *object.TypeBuilder) {
	b.StaticMethod(nameNew.String(), "def cls, value", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		if class := a[0].AsType(); class != nil && rosterOf(t, class).byName.Len() > 0 {
			return lookUp(t, class, a[1])
		}
		return object.Nil, t.TypeErrorf("do not use `super().__new__; call the appropriate __new__ directly")
	})
}

// memberConstructor returns what makes the members of class: own, unless that is Nil, or else what it inherits.
func memberConstructor(class *object.Type, own object.Value) object.Value {
	for _, base := range class.MRO()[1:] {
		if base.Value().Is(metaType) {
			own = own.Or(base.Own(nameNewMember))
		} else {
			own = own.Or(base.Own(nameNew))
		}
	}
	return own
}

// settleConstructor finishes a class whose members have been made.
func settleConstructor(t *object.Thread, class *object.Type) error {
	if own := class.Own(nameNew); !own.IsNil() {
		if err := t.SetClassAttr(class, nameNewMember, own); err != nil {
			return err
		}
	}
	if lookUp := enumType.Own(nameNew); class.Lookup(nameNew) != lookUp {
		return t.SetClassAttr(class, nameNew, lookUp)
	}
	return nil
}

// defineMakeUp adds the attributes that tell how an enum's members are made, which libraries that extend enums read.
func defineMakeUp(b *object.TypeBuilder) {
	computed := func(name string, get func(t *object.Thread, class *object.Type, r *roster) (object.Value, error)) {
		interned := object.Intern(name)
		b.Property(name, func(t *object.Thread, self object.Value) (object.Value, error) {
			if own := self.AsType().Own(interned); !own.IsNil() {
				return own, nil
			}
			return get(t, self.AsType(), rosterOf(t, self.AsType()))
		}, func(t *object.Thread, self, value object.Value) error {
			return t.SetClassAttr(self.AsType(), interned, value)
		})
	}
	computed("_member_type_", func(_ *object.Thread, _ *object.Type, r *roster) (object.Value, error) {
		return r.dataType.Value(), nil
	})
	// The next two are other spellings of dunder attributes, so the policy judges them as those.
	computed("_new_member_", func(t *object.Thread, class *object.Type, _ *roster) (object.Value, error) {
		if err := t.Gate(nameNew); err != nil {
			return object.Nil, err
		}
		return t.BindAttr(memberConstructor(class, class.Own(nameNewMember)), object.Nil, class)
	})
	computed("_value_repr_", func(t *object.Thread, _ *object.Type, r *roster) (object.Value, error) {
		if r.dataType == object.ObjectType {
			return object.None, nil
		}
		return t.GetAttr(r.dataType.Value(), nameRepr)
	})
	computed("_boundary_", func(t *object.Thread, class *object.Type, r *roster) (object.Value, error) {
		if !class.IsSubtype(flagType) {
			return object.Nil, nil
		}
		choices, err := moduleMember(t, "FlagBoundary")
		if err != nil {
			return object.Nil, err
		}
		return t.Call(choices, t.NewStr(r.boundary))
	})
}
