package object

// Deprecate issues a DeprecationWarning.
func (t *Thread) Deprecate(message string) error { return t.Warn(DeprecationWarning, message) }

// Warn issues a warning. Only a run that has imported the warnings module can
// filter or record one, so the others are spared the import, and get none.
func (t *Thread) Warn(category *Type, message string) error {
	module := t.Imported("warnings")
	if module == nil {
		return nil
	}
	warn, err := t.GetAttr(ref(module), Intern("warn"))
	if err == nil {
		_, err = t.Call(warn, t.NewStr(message), category.Value())
	}
	return err
}

// checkConverted checks what a method such as __index__ returned, which should be exactly of a class.
func (t *Thread) checkConverted(result Value, class *Type, method string) error {
	if result.Type() == class {
		return nil
	}
	complaint := method + " returned non-" + class.name + " (type " + result.TypeName() + ")"
	if !t.Hold(result).Is(class) {
		return t.TypeErrorf("%s", complaint)
	}
	return t.Deprecate(complaint + ".  The ability to return an instance of a strict subclass of " + class.name +
		" is deprecated, and may be removed in a future version of Python.")
}
