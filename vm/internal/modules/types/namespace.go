package types

import "github.com/capy/capy/vm/internal/object"

// NamespaceType is types.SimpleNamespace.
var NamespaceType = object.NewType("types.SimpleNamespace", namespaceClass{})

type namespaceClass struct{}

func (namespaceClass) Define(b *object.TypeBuilder) {
	b.Traits(object.HasDict)
	b.Init("*args, **kwargs", initNamespace)
	b.Repr = reprNamespace
	b.DefineEquality(equalNamespaces)
	b.Method("__reduce__", "", func(t *thread, self value, _ []value) (value, error) { return t.Reduction(self, object.EmptyTuple) })
	b.Method("__replace__", "**changes", replaceInNamespace)
}

// assign sets each of attributes, which may be nil, on a namespace.
func assign(t *thread, namespace value, attributes *object.Dict) error {
	if attributes == nil {
		return nil
	}
	for key, item := range attributes.All() {
		if key.AsStr() == nil {
			return t.TypeErrorf("keywords must be strings")
		}
		if err := t.Gate(key.AsStr()); err != nil {
			return err
		}
		if err := t.SetOwnAttr(namespace, key.AsStr(), item); err != nil {
			return err
		}
		if err := t.Tick(4); err != nil {
			return err
		}
	}
	return nil
}

func initNamespace(t *thread, self value, a []value) error {
	if len(a) > 2 {
		return t.TypeErrorf("%s expected at most 1 argument, got %d", self.Type().Name(), len(a)-1)
	}
	if len(a) == 2 {
		given := t.NewDict()
		if err := given.Update(t, a[1]); err != nil {
			return err
		}
		if err := assign(t, self, given); err != nil {
			return err
		}
	}
	return assign(t, self, a[0].ExactDict())
}

func reprNamespace(t *thread, self value) (value, error) {
	name := "namespace"
	if self.Type() != NamespaceType {
		name = self.TypeName()
	}
	if !t.EnterRepr(self) {
		return t.Sprintf("%s(...)", name)
	}
	defer t.LeaveRepr(self)
	attributes, err := t.CopyOwnAttrs(self)
	if err != nil {
		return object.Nil, err
	}
	out, separator := t.NewBuilder(), ""
	out.Add(name + "(")
	for key, item := range attributes.All() {
		if s := key.AsStr(); s != nil && s.Len() > 0 {
			out.Add(separator)
			out.Add(s.String())
			out.AddByte('=')
			if err := out.AddRepr(item); err != nil {
				return object.Nil, err
			}
			separator = ", "
		}
	}
	out.AddByte(')')
	return out.Str()
}

func equalNamespaces(t *thread, self, other value) (value, error) {
	if !other.Is(NamespaceType) {
		return object.NotImplemented, nil
	}
	mine, err := t.CopyOwnAttrs(self)
	if err != nil {
		return object.Nil, err
	}
	theirs, err := t.CopyOwnAttrs(other)
	if err != nil {
		return object.Nil, err
	}
	return t.Compare(object.OpEq, mine.Value(), theirs.Value())
}

func replaceInNamespace(t *thread, self value, a []value) (value, error) {
	made, err := t.Call(self.Type().Value())
	if err != nil {
		return object.Nil, err
	}
	if !t.Hold(made).Is(NamespaceType) {
		return object.Nil, t.TypeErrorf("expect types.SimpleNamespace type, but %s() returned '%s' object", self.Type().DottedName(), made.Type().DottedName())
	}
	attributes, err := t.CopyOwnAttrs(self)
	if err == nil {
		err = assign(t, made, attributes)
	}
	if err != nil {
		return object.Nil, err
	}
	return made, assign(t, made, a[0].ExactDict())
}
