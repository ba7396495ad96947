package object

import "slices"

// The Fields of an exception group. They come after those of the other classes,
// which a subclass may mix in, so that nothing can assign to them.
const (
	groupMessage = syntaxPrintFileAndLine + 1 + iota
	groupMembers
	// groupShown is the repr of the members as they were given, if that was in neither a list nor a tuple.
	groupShown
)

var (
	groupNameDerive = Intern("derive")
	groupNameSplit  = Intern("split")
)

type exceptionGroupClass struct{}

func (exceptionGroupClass) Define(b *TypeBuilder) {
	b.Generic()
	b.PlainNew(AnyArguments, nil).raw = groupNew
	b.Str = func(t *Thread, self Value) (Value, error) {
		e := self.AsException()
		return t.Sprintf("%s (%s)", e.Field(groupMessage).Or(None), plural(len(e.Members()), "sub-exception"))
	}
	b.Repr = groupRepr
	b.Getter("message", func(_ *Thread, self Value) (Value, error) { return self.AsException().Field(groupMessage), nil })
	b.Getter("exceptions", func(_ *Thread, self Value) (Value, error) { return self.AsException().Field(groupMembers), nil })
	b.Method("derive", "excs, /", func(t *Thread, self Value, a []Value) (Value, error) {
		return t.Call(BaseExceptionGroup.Value(), self.AsException().Field(groupMessage).Or(None), a[0])
	})
	b.Method("split", "matcher_value, /", func(t *Thread, self Value, a []Value) (Value, error) {
		match, rest, err := t.groupSplitBy(self.AsException(), a[0], true)
		return t.NewTuple(match.orNone(), rest.orNone()), err
	})
	b.Method("subgroup", "matcher_value, /", func(t *Thread, self Value, a []Value) (Value, error) {
		match, _, err := t.groupSplitBy(self.AsException(), a[0], false)
		return match.orNone(), err
	})
}

// Members returns the exceptions of a group, and nil for any other exception.
func (e *Exception) Members() []Value {
	if members := e.Field(groupMembers).ExactTuple(); members != nil && e.class.IsSubtype(BaseExceptionGroup) {
		return members.Items()
	}
	return nil
}

// NewExceptionGroup returns BaseExceptionGroup(message, exceptions), which is an
// ExceptionGroup if they are all Exceptions.
func (t *Thread) NewExceptionGroup(message string, exceptions []Value) (*Exception, error) {
	return t.Instantiate(BaseExceptionGroup.Value(), t.NewStr(message), t.NewList(exceptions...).Value())
}

func groupNew(t *Thread, class Value, args []Value, keywords []*Str) (Value, error) {
	if args = args[:len(args)-len(keywords)]; len(args) != 2 {
		return Nil, t.TypeErrorf("BaseExceptionGroup.__new__() takes exactly 2 arguments (%d given)", len(args))
	}
	if _, err := t.StrArg(args[0], "BaseExceptionGroup.__new__() argument 1"); err != nil {
		return Nil, err
	}
	if args[1].Type().Slots().GetItem == nil || args[1].AsDict() != nil {
		return Nil, t.TypeErrorf("second argument (exceptions) must be a sequence")
	}
	members, err := t.Collect(args[1])
	if err != nil {
		return Nil, err
	}
	chosen, err := t.groupClassFor(class.AsType(), members.Items)
	if err != nil {
		return Nil, err
	}
	e := t.NewException(chosen, args...)
	e.SetField(t, groupMembers, t.NewTuple(members.Items...))
	e.SetField(t, groupMessage, args[0])
	if args[1].AsList() == nil && args[1].AsTuple() == nil {
		t.Hold(e.Value())
		shown, err := t.Sprintf("%r", args[1])
		e.SetField(t, groupShown, shown)
		return e.Value(), err
	}
	return e.Value(), nil
}

// groupRepr shows the members that the group has, whatever became of the list that gave them.
func groupRepr(t *Thread, self Value) (Value, error) {
	e := self.AsException()
	members := e.Field(groupShown).Or(e.Field(groupMembers)).Or(EmptyTuple)
	if members.Kind() == KindTuple && e.Args.Len() == 2 && e.Args.At(1).Is(ListType) {
		members = t.NewList(e.Members()...).Value()
	}
	return t.Sprintf("%s(%r, %s)", e.class.name, e.Field(groupMessage).Or(None), members)
}

func (t *Thread) groupClassFor(class *Type, members []Value) (*Type, error) {
	if len(members) == 0 {
		return nil, t.ValueErrorf("second argument (exceptions) must be a non-empty sequence")
	}
	allOrdinary := true
	for i, member := range members {
		if member.AsException() == nil {
			return nil, t.ValueErrorf("Item %d of second argument (exceptions) is not an exception", i)
		}
		allOrdinary = allOrdinary && member.Is(ExceptionType)
		if err := t.Tick(2); err != nil {
			return nil, err
		}
	}
	switch {
	case allOrdinary && class == BaseExceptionGroup:
		return ExceptionGroup, nil
	case !allOrdinary && class == ExceptionGroup:
		return nil, t.TypeErrorf("Cannot nest BaseExceptions in an ExceptionGroup")
	case !allOrdinary && class.IsSubtype(ExceptionType):
		return nil, t.TypeErrorf("Cannot nest BaseExceptions in '%s'", class.name)
	}
	return class, nil
}

// groupClasses returns the classes in an exception class or a tuple of them.
func groupClasses(v Value) (classes []Value, ok bool) {
	classes = []Value{v}
	if tuple := v.AsTuple(); tuple != nil {
		classes = tuple.Items()
	}
	return classes, !slices.ContainsFunc(classes, func(class Value) bool {
		return class.AsType() == nil || !class.AsType().IsSubtype(BaseException)
	})
}

func (t *Thread) groupIsAny(e *Exception, classes []Value) (bool, error) {
	found := slices.ContainsFunc(classes, func(class Value) bool { return e.class.IsSubtype(class.AsType()) })
	return found, t.Tick(2 * len(classes))
}

func (t *Thread) groupSplitBy(e *Exception, condition Value, wantsRest bool) (match, rest *Exception, err error) {
	if classes, ok := groupClasses(condition); ok {
		return t.groupSplit(e, wantsRest, func(e *Exception) (bool, error) { return t.groupIsAny(e, classes) })
	}
	if !condition.IsCallable() || condition.AsType() != nil {
		return nil, nil, t.TypeErrorf("expected an exception type, a tuple of exception types, or a callable (other than a class)")
	}
	return t.groupSplit(e, wantsRest, func(e *Exception) (bool, error) {
		verdict, err := t.Call(condition, e.Value())
		if err != nil {
			return false, err
		}
		return t.Truth(verdict)
	})
}

func (t *Thread) groupSplit(e *Exception, wantsRest bool, matches func(*Exception) (bool, error)) (match, rest *Exception, err error) {
	if err := t.descend(); err != nil {
		return nil, nil, err
	}
	defer t.Leave()
	if found, err := matches(e); found || err != nil {
		return e, nil, err
	}
	if e.Members() == nil {
		return nil, e, nil
	}
	matched, others := t.NewList(), t.NewList()
	for _, member := range e.Members() {
		match, rest, err := t.groupSplit(member.AsException(), wantsRest, matches)
		if err == nil && match != nil {
			err = matched.Append(t, match.Value())
		}
		if err == nil && rest != nil && wantsRest {
			err = others.Append(t, rest.Value())
		}
		if err != nil {
			return nil, nil, err
		}
	}
	if match, err = t.groupDerive(e, matched); err == nil {
		rest, err = t.groupDerive(e, others)
	}
	return match, rest, err
}

// groupDerive returns a held group like original with other members, or nil if there are none.
func (t *Thread) groupDerive(original *Exception, members *List) (*Exception, error) {
	if len(members.Items) == 0 {
		return nil, nil
	}
	derived, err := t.CallMethod(original.Value(), groupNameDerive, members.Value())
	if err != nil {
		return nil, err
	}
	if !t.Hold(derived).Is(BaseExceptionGroup) {
		return nil, t.TypeErrorf("derive must return an instance of BaseExceptionGroup")
	}
	e := derived.AsException().From(original.Cause)
	e.Trace, e.Context, e.Raised = original.Trace, original.Context, original.Raised
	if notes, ok := original.Notes().Unwrap().ExactItems(); ok {
		err = t.SetOwnAttr(derived, exceptionNameNotes, t.NewList(notes...).Value())
	}
	return e, err
}

// SplitGroup divides an exception for an except* clause. Either part is None
// where it is empty, and exception may be nil. A naked exception that matches
// is wrapped in a group.
func (t *Thread) SplitGroup(exception *Exception, class Value) (rest, match Value, err error) {
	classes, ok := groupClasses(class)
	switch {
	case !ok:
		return Nil, Nil, t.TypeErrorf("catching classes that do not inherit from BaseException is not allowed")
	case slices.ContainsFunc(classes, func(class Value) bool { return class.AsType().IsSubtype(BaseExceptionGroup) }):
		return Nil, Nil, t.TypeErrorf("catching ExceptionGroup with except* is not allowed. Use except instead.")
	case exception == nil:
		return None, None, nil
	}
	found, err := t.groupIsAny(exception, classes)
	switch isGroup := exception.Members() != nil; {
	case err != nil:
		return Nil, Nil, err
	case found && isGroup:
		return None, exception.Value(), nil
	case found:
		wrapped, err := t.Instantiate(BaseExceptionGroup.Value(), t.NewStr(""), t.NewTuple(exception.Value()))
		return None, wrapped.orNone(), err
	case isGroup:
		return t.groupCallSplit(exception, class)
	}
	return exception.Value(), None, nil
}

func (t *Thread) groupCallSplit(group *Exception, class Value) (rest, match Value, err error) {
	pair, err := t.CallMethod(group.Value(), groupNameSplit, class)
	if err != nil {
		return Nil, Nil, err
	}
	parts := pair.ExactTuple()
	switch {
	case parts == nil:
		return Nil, Nil, t.TypeErrorf("%s.split must return a tuple, not %s", group.class.name, pair.TypeName())
	case parts.Len() < 2:
		return Nil, Nil, t.TypeErrorf("%s.split must return a 2-tuple, got tuple of size %d", group.class.name, parts.Len())
	}
	for _, part := range parts.Items()[:2] {
		if !part.IsNone() && part.AsException() == nil {
			return Nil, Nil, t.TypeErrorf("%s.split must return exceptions or None, not %s", group.class.name, part.TypeName())
		}
	}
	return parts.At(1), parts.At(0), nil
}

// MergeRaised returns what a try statement with except* clauses raises, or
// None. raised has what the clauses raised, then the part that none matched.
func (t *Thread) MergeRaised(original *Exception, raised []Value) (Value, error) {
	fresh, kept := t.NewList(), map[*Exception]bool{}
	for _, item := range raised {
		var err error
		switch e := item.AsException(); {
		case e == nil:
		case original.Members() == nil:
			return item, nil
		case e.Trace == original.Trace && e.Cause == original.Cause && e.Context == original.Context:
			err = t.groupLeaves(e, kept)
		default:
			err = fresh.Append(t, item)
		}
		if err != nil {
			return Nil, err
		}
	}
	reraised, _, err := t.groupSplit(original, false, func(e *Exception) (bool, error) { return kept[e], nil })
	if err == nil && reraised != nil {
		err = fresh.Append(t, reraised.Value())
	}
	switch {
	case err != nil || len(fresh.Items) == 0:
		return None, err
	case len(fresh.Items) == 1:
		return fresh.Items[0], nil
	}
	merged, err := t.NewExceptionGroup("", fresh.Items)
	return merged.orNone(), err
}

func (t *Thread) groupLeaves(e *Exception, leaves map[*Exception]bool) error {
	if e.Members() == nil {
		leaves[e] = true
		return t.Scratch(32)
	}
	if err := t.descend(); err != nil {
		return err
	}
	defer t.Leave()
	for _, member := range e.Members() {
		if err := t.groupLeaves(member.AsException(), leaves); err != nil {
			return err
		}
	}
	return nil
}
