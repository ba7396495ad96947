package object

var proxyNameReversed = Intern("__reversed__")

type mappingProxy struct {
	Header
	mapping Value
}

func (*mappingProxy) Type() *Type { return MappingProxyType }

// NewMappingProxy returns a read-only view of mapping. It is not held.
func (t *Thread) NewMappingProxy(mapping Value) Value {
	t.Charge(24)
	return ref(&mappingProxy{mapping: mapping})
}

// proxied returns the mapping behind a proxy, and any other value as it is.
func proxied(v Value) Value {
	if p, ok := v.Object().(*mappingProxy); ok {
		return p.mapping
	}
	return v
}

// proxiedOperand is proxied for a value that script code may get hold of, which
// must not be a class's own namespace.
func proxiedOperand(t *Thread, v Value) (Value, error) {
	mapping := proxied(v)
	if d := mapping.ExactDict(); d != nil && mapping != v {
		copied, err := d.Copy(t)
		return copied.Value(), err
	}
	return mapping, nil
}

type mappingProxyClass struct{}

func (mappingProxyClass) Define(b *TypeBuilder) {
	b.Traits(Mapping | Final)
	b.Generic()
	b.New("mapping", func(t *Thread, _ Value, a []Value) (Value, error) {
		if a[0].Type().Slots().GetItem == nil || a[0].Is(ListType) || a[0].AsTuple() != nil {
			return Nil, t.TypeErrorf("mappingproxy() argument must be a mapping, not %s", a[0].TypeName())
		}
		return t.NewMappingProxy(a[0]), nil
	})
	b.GetItem = func(t *Thread, self, key Value) (Value, error) { return t.GetItem(proxied(self), key) }
	b.Contains = func(t *Thread, self, key Value) (bool, error) { return t.Contains(proxied(self), key) }
	b.Iter = func(t *Thread, self Value) (Value, error) { return t.Iter(proxied(self)) }
	b.Hash = func(t *Thread, self Value) (int64, error) { return t.Hash(proxied(self)) }
	b.Len = func(t *Thread, self Value) (int, error) {
		if err := t.descend(); err != nil {
			return 0, err
		}
		defer t.Leave()
		return t.Len(proxied(self))
	}
	b.Str = func(t *Thread, self Value) (Value, error) {
		s, err := t.ToStr(proxied(self))
		if err != nil {
			return Nil, err
		}
		return s.Value(), nil
	}
	b.Repr = func(t *Thread, self Value) (Value, error) {
		return t.ReprItems(self, &[]Value{proxied(self)}, "mappingproxy(", ")", "mappingproxy({...})")
	}
	defineProxyOperators(b)
	for _, name := range []*Str{nameKeys, Intern("values"), Intern("items"), Intern("copy")} {
		b.Method(name.text, "", func(t *Thread, self Value, _ []Value) (Value, error) {
			return t.CallMethod(proxied(self), name)
		})
	}
	get := Intern("get")
	b.Method("get", "key, default=, /", func(t *Thread, self Value, a []Value) (Value, error) {
		return t.CallMethod(proxied(self), get, a[0], a[1].Or(None))
	})
	b.Method("__reversed__", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		return t.dispatch(proxied(self), proxyNameReversed)
	})
}

func defineProxyOperators(b *TypeBuilder) {
	b.Compare = func(t *Thread, self, other Value, op CompareOp) (Value, error) {
		mapping, err := proxiedOperand(t, self)
		if err != nil {
			return Nil, err
		}
		return t.Compare(op, mapping, other)
	}
	b.Binary(OpOr, func(t *Thread, left, right Value) (_ Value, err error) {
		if left, err = proxiedOperand(t, left); err != nil {
			return Nil, err
		}
		if right, err = proxiedOperand(t, right); err != nil {
			return Nil, err
		}
		return t.Binary(OpOr, left, right)
	})
	b.InPlace[OpOr] = func(t *Thread, _, _ Value) (Value, error) {
		return Nil, t.TypeErrorf("'|=' is not supported by mappingproxy; use '|' instead")
	}
}
