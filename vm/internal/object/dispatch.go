package object

// The slots of classes written in Python, which check what the method returns.

// dispatch calls a special method of self's class. Reaching a dunder through
// syntax is always allowed, so there is no policy check on its name.
func (t *Thread) dispatch(self Value, name *Str, args ...Value) (result Value, err error) {
	if t.Referee != nil && len(args) == 1 {
		result, err = t.callRefereed(self, name, args[0])
	} else {
		result, err = t.CallSpecial(self, name, args...)
	}
	if result.IsNil() && err == nil {
		return Nil, t.Errorf(AttributeError, "%s", name.text)
	}
	return result, err
}

// isDisabled reports whether self's class sets a special method to None.
func isDisabled(t *Thread, self Value, name *Str) bool { return t.SpecialOf(self, name).IsNone() }

func dispatchHash(t *Thread, self Value, name *Str) (int64, error) {
	method := t.SpecialOf(self, name)
	if method.IsAbsent() {
		return 0, t.TypeErrorf("unhashable type: '%s'", self.TypeName())
	}
	result, err := t.callFound(method, self, nil)
	if err != nil {
		return 0, err
	}
	if !result.IsInteger() {
		return 0, t.TypeErrorf("__hash__ method should return an integer")
	}
	if n, ok := result.AsInt64(); ok && n != -1 {
		return n, nil
	}
	return t.Hash(result.Unwrap())
}

func dispatchBool(t *Thread, self Value, name *Str) (bool, error) {
	if isDisabled(t, self, name) {
		return false, t.TypeErrorf("'%s' cannot be interpreted as a boolean", self.TypeName())
	}
	result, err := t.dispatch(self, name)
	if err == nil && !result.IsBool() {
		err = t.TypeErrorf("__bool__ should return bool, returned %s", result.TypeName())
	}
	return result == True, err
}

func dispatchLen(t *Thread, self Value, name *Str) (int, error) {
	result, err := t.dispatch(self, name)
	if err != nil {
		return 0, err
	}
	if n, err := t.ToClampedInt(result); err != nil {
		return 0, err
	} else if n < 0 {
		return 0, t.ValueErrorf("__len__() should return >= 0")
	}
	return t.ToIndex(result, OverflowError)
}

func dispatchIter(t *Thread, self Value, name *Str) (Value, error) {
	if isDisabled(t, self, name) {
		return Nil, t.notIterable(self)
	}
	return t.dispatch(self, name)
}

func dispatchContains(t *Thread, self, item Value) (bool, error) {
	if isDisabled(t, self, nameContains) {
		return false, t.TypeErrorf("'%s' object is not a container", self.TypeName())
	}
	result, err := t.dispatch(self, nameContains, item)
	if err != nil {
		return false, err
	}
	return t.Truth(result)
}

func dispatchCompare(t *Thread, self, other Value, op CompareOp) (Value, error) {
	return t.dispatch(self, compareNames[op], other)
}

func dispatchCall(t *Thread, self Value, args []Value, keywords []*Str) (Value, error) {
	return t.InvokeSpecial(t.SpecialOf(self, nameCall), self, args, keywords)
}
