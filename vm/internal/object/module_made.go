package object

// madeModule is what calling types.ModuleType gives: a bag of attributes that no import finds.
type madeModule struct {
	Header
	Attrs
}

func (*madeModule) Type() *Type { return ModuleType }

func isMade(module Value) bool { return module.Kind() != KindModule }

func defineMadeModules(b *TypeBuilder) {
	defineModuleAnnotations(b)
	b.New(AnyArguments, func(t *Thread, _ Value, _ []Value) (Value, error) { return t.New(&madeModule{}), nil })
	b.Init("name, doc=", func(t *Thread, self Value, a []Value) error {
		if _, err := t.StrArg(a[0], "module() argument 'name'"); err != nil {
			return err
		}
		if !isMade(self) {
			return t.Unsupported("initialising an imported module again")
		}
		attrs := t.OwnDict(self)
		attrs.SetStr(t, nameOwnName, a[0])
		attrs.SetStr(t, nameDoc, a[1].Or(None))
		for _, name := range [...]string{"__package__", "__loader__", "__spec__"} {
			attrs.SetStr(t, Intern(name), None)
		}
		return nil
	})
}

func (t *Thread) madeModuleAttr(module Value, name *Str) (Value, error) {
	if found, err := GenericGetAttr(t, module, name); !found.IsNil() || err != nil {
		return found, err
	}
	if hook := module.OwnAttr(Intern("__getattr__")); !hook.IsNil() {
		return t.InvokeTrusted(hook, name.Value(), nil, nil)
	}

	if own := module.OwnAttr(nameOwnName); own.AsStr() != nil {
		return Nil, t.Raisef(AttributeError, "module %r has no attribute %r", own, name.Value())
	}
	return Nil, t.Raisef(AttributeError, "module has no attribute %r", name.Value())
}

func (t *Thread) madeModuleNames(module Value) (Value, error) {
	if hook := module.OwnAttr(nameDir); !hook.IsNil() {
		return t.InvokeTrusted(hook, Nil, nil, nil)
	}
	attrs, err := t.GetTrustedAttr(module, nameDict)
	if err == nil && attrs.AsDict() == nil {
		err = t.TypeErrorf("<module>.__dict__ is not a dictionary")
	}
	if err != nil {
		return Nil, err
	}
	names, err := t.Collect(t.Hold(attrs))
	return names.Value(), err
}
