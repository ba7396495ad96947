package object

// To isinstance and issubclass, anything whose __bases__ is a tuple is a class.

var nameBases = Intern("__bases__")

// basesOf returns the held __bases__ of v, or nil if it is nothing like a class.
func (t *Thread) basesOf(v Value) (*Tuple, error) {
	bases, err := t.FindTrustedAttr(v, nameBases)
	return t.Hold(bases).AsTuple(), err
}

// checkByBases is isinstance or issubclass where an operand is no real class. complaint is for a bad second one.
func (t *Thread) checkByBases(v, class Value, isInstance bool, complaint string) (bool, error) {
	expectClass := func(v Value, complaint string) error {
		bases, err := t.basesOf(v)
		if bases == nil && err == nil {
			return t.TypeErrorf("%s", complaint)
		}
		return err
	}
	if !isInstance {
		if err := expectClass(v, "issubclass() arg 1 must be a class"); err != nil {
			return false, err
		}
	}
	err := expectClass(class, complaint)
	if isInstance && err == nil {
		v, err = t.FindTrustedAttr(v, nameClass)
	}
	if v.IsNil() || err != nil {
		return false, err
	}
	return t.descendsFrom(t.Hold(v), class)
}

func (t *Thread) descendsFrom(v, class Value) (found bool, err error) {
	if v == class {
		return true, nil
	}
	if err := t.descend(); err != nil {
		return false, err
	}
	defer t.Leave()
	defer t.Release(t.Mark())
	bases, err := t.basesOf(v)
	for i := 0; bases != nil && i < bases.Len() && !found && err == nil; i++ {
		found, err = t.descendsFrom(bases.At(i), class)
	}
	return found, err
}
