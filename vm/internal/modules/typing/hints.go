package typing

import (
	"slices"

	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/object"
)

func defineIntrospection(b *object.ModuleBuilder) {
	b.Function("get_origin", "def tp", getOrigin)
	b.Function("get_args", "def tp", getArgs)
	b.Function("get_type_hints", "def obj, globalns=, localns=, include_extras=, *, format=", getTypeHints)
	b.Function("evaluate_forward_ref", "def forward_ref, *, owner=, globals=, locals=, type_params=, format=",
		func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
			s, err := newScope(t, a[2], a[3], a[5])
			if err == nil {
				err = s.enter(a[1].Or(object.None), a[4])
			}
			if err != nil {
				return object.Nil, err
			}
			s.keepsExtras, s.lacksGlobals = true, lacksGlobals(a[0], a[1])
			if Text(a[0]) == "None" {
				return object.None, nil
			}
			return s.resolve(a[0])
		})
}

func getOrigin(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	switch hint := a[0].Unwrap().Object().(type) {
	case *alias:
		return resolve(t, hint.head)
	case *classAlias:
		return resolve(t, a[0])
	case *component:
		return hint.origin, nil
	case *object.GenericAlias:
		return hint.Origin, nil
	case *object.Union:
		return object.UnionType.Value(), nil
	}
	if a[0].AsType() == genericType {
		return a[0], nil
	}
	return object.None, nil
}

func getArgs(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	switch hint := a[0].Unwrap().Object().(type) {
	case *alias:
		return t.NewTuple(hint.subscript(t)...), nil
	case *object.GenericAlias:
		if hint.IsCallable() {
			return t.NewTuple(t.CallableSubscript(hint.Args.Items())...), nil
		}
		return hint.Args.Value(), nil
	case *object.Union:
		return hint.Args.Value(), nil
	}
	return object.EmptyTuple, nil
}

// Evaluate returns the held value of an annotation, or a ForwardRef if that fails,
// as it does for a name that is not defined yet.
func Evaluate(t *object.Thread, annotation object.Annotation) (object.Value, error) {
	value, err := t.Call(annotation.Thunk)
	if object.Catch(err, object.ExceptionType) != nil {
		return NewForwardRef(t, t.NewStr(annotation.Source)), nil
	}
	return t.Hold(value), err
}

func getTypeHints(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	s, err := newScope(t, a[1], a[2], a[4])
	if err == nil {
		s.keepsExtras, err = t.Truth(a[3])
	}
	if err != nil {
		return object.Nil, err
	}
	hints := t.NewDict()
	if unchecked, err := t.FindTrustedAttr(a[0], nameNoTypeCheck); unchecked == object.True || err != nil {
		return hints.Value(), err
	}
	owners := []object.Value{a[0]}
	if class := a[0].AsType(); class != nil {
		owners = nil
		for _, base := range slices.Backward(class.MRO()) {
			owners = append(owners, base.Value())
		}
	}
	for _, owner := range owners {
		if err := s.addHints(hints, owner); err != nil {
			return object.Nil, err
		}
	}
	return hints.Value(), nil
}

func (s *scope) addHints(hints *object.Dict, owner object.Value) error {
	t := s.t
	annotations, err := t.FindTrustedAttr(owner, nameAnnotations)
	switch {
	case err != nil:
		return err
	case annotations.AsDict() == nil && !owner.IsCallable() && owner.Kind() != object.KindModule:
		return t.Raisef(object.TypeError, "%r does not have annotations", owner)
	case annotations.AsDict() == nil:
		return nil
	}
	t.Hold(annotations)
	if err := s.enter(owner, object.Nil); err != nil {
		return err
	}
	for name, annotation := range annotations.AsDict().All() {
		hint, err := t.CheckTypeArgument(annotation)
		if err == nil {
			hint, err = s.resolve(hint)
		}
		if err == nil {
			err = hints.Set(t, name, hint)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// scope is where the names of forward references are looked up.
type scope struct {
	t               *object.Thread
	globals, locals object.Value
	// function is the innermost that the owner wraps, whose globals the annotations were written among.
	function       object.Value
	class          *object.Type
	typeParameters []object.Value
	keepsExtras    bool
	// lacksGlobals leaves only the builtins beyond what was given.
	lacksGlobals bool
	// pending holds the references being resolved, so that a recursive alias ends.
	pending []string
}

func newScope(t *object.Thread, globals, locals, format object.Value) (*scope, error) {
	if n, _ := format.AsInt64(); !format.IsAbsent() && n != 1 {
		return nil, t.Unsupported("an annotation format other than VALUE")
	}
	return &scope{t: t, globals: globals, locals: locals}, nil
}

// enter moves to the annotations of owner. typeParameters may be absent.
func (s *scope) enter(owner, typeParameters object.Value) (err error) {
	if typeParameters.IsAbsent() {
		typeParameters, err = s.t.FindTrustedAttr(owner, nameTypeParams)
	}
	s.class, s.typeParameters = owner.AsType(), nil
	if s.function = innermostFunction(owner); s.function.IsNil() && err == nil {
		return s.t.Raisef(object.ValueError, "wrapper loop when unwrapping %r", owner)
	}
	if tuple := s.t.Hold(typeParameters).AsTuple(); tuple != nil {
		s.typeParameters = tuple.Items()
	}
	return err
}

func (s *scope) lookup(name *object.Str) (object.Value, error) {
	t := s.t
	if err := t.Gate(name); err != nil {
		return object.Nil, err
	}
	for _, mapping := range [...]object.Value{s.locals, s.globals} {
		if !mapping.IsAbsent() {
			if value, err := t.GetItem(mapping, name.Value()); object.Catch(err, object.KeyError) == nil {
				return value, err
			}
		}
	}
	for _, parameter := range s.typeParameters {
		if v, ok := parameter.Object().(*variable); ok && v.name.AsStr() != nil && v.name.AsStr().Equal(name) {
			return parameter, nil
		}
	}
	value := interp.GlobalOf(t, s.function, name)
	if s.lacksGlobals {
		value = interp.BuiltinOf(t, name)
	}
	if value.IsNil() && s.class != nil {
		value = s.class.Own(name)
	}
	if value.IsNil() {
		e := t.NewException(object.NameError, t.NewStr("name '"+name.String()+"' is not defined"))
		e.Name = name.Value()
		return object.Nil, e
	}
	return value, t.Tick(len(s.typeParameters))
}

// resolve returns hint, held, with the forward references in it evaluated.
func (s *scope) resolve(hint object.Value) (object.Value, error) {
	t := s.t
	if err := t.Tick(4); err != nil {
		return object.Nil, err
	}
	if err := t.Enter(); err != nil {
		return object.Nil, err
	}
	defer t.Leave()
	if reference, ok := object.As[*forwardRef](t.Hold(hint)); ok {
		return s.resolveReference(hint, reference.text.String())
	}
	form, ok := object.As[object.TypeForm](hint)
	switch {
	case !ok || formOf(hint) == literal:
		return hint, nil
	case !s.keepsExtras && isQualifier(formOf(hint)):
		return s.resolve(form.TypeArguments()[0])
	}
	if starred, ok := object.As[*object.GenericAlias](hint); ok && starred.IsUnpacked() {
		plain, err := t.NewGenericAlias(starred.Origin, starred.Args.Value())
		if err != nil {
			return object.Nil, err
		}
		return s.resolve(newAlias(t, object.Ref(unpack), plain))
	}
	args := t.NewList(form.TypeArguments()...).Items
	for i, arg := range args {
		if arg.AsStr() != nil {
			arg = NewForwardRef(t, arg)
		}
		arg, err := s.resolve(arg)
		if err != nil {
			return object.Nil, err
		}
		args[i] = arg
	}
	if slices.Equal(args, form.TypeArguments()) {
		return hint, nil
	}
	return form.WithTypeArguments(t, args)
}

func (s *scope) resolveReference(reference object.Value, text string) (object.Value, error) {
	if slices.Contains(s.pending, text) {
		return reference, nil
	}
	value, err := s.evaluate(text)
	if err == nil {
		value, err = s.t.CheckTypeArgument(value)
	}
	if err != nil {
		return object.Nil, err
	}
	s.pending = append(s.pending, text)
	defer func() { s.pending = s.pending[:len(s.pending)-1] }()
	return s.resolve(value)
}

var forwardRefType = object.NewType("annotationlib.ForwardRef", forwardRefClass{})

type forwardRef struct {
	object.Header
	text *object.Str
	// isBare is set if a script made it with no module or owner.
	isBare bool
}

func lacksGlobals(reference, owner object.Value) bool {
	r, ok := object.As[*forwardRef](reference)
	return ok && r.isBare && owner.IsAbsent()
}

// NewForwardRef returns ForwardRef(text) for a str.
func NewForwardRef(t *object.Thread, text object.Value) object.Value {
	return t.New(&forwardRef{text: text.AsStr()})
}

// Text returns the source of an annotation that is a str or a ForwardRef, and otherwise "".
func Text(annotation object.Value) string {
	if reference, ok := object.As[*forwardRef](annotation); ok {
		return reference.text.String()
	}
	if s := annotation.AsStr(); s != nil {
		return s.String()
	}
	return ""
}

func (*forwardRef) Type() *object.Type { return forwardRefType }

type forwardRefClass struct{}

func (forwardRefClass) Define(b *object.TypeBuilder) {
	b.CopiesAsItself()
	b.BareName()
	b.Traits(object.Final)
	b.New("def arg, *, module=, owner=, is_class=", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		if a[0].AsStr() == nil {
			return object.Nil, t.Raisef(object.TypeError, "Forward reference must be a string -- got %r", a[0])
		}
		return t.New(&forwardRef{text: a[0].AsStr(), isBare: a[1].IsAbsent() && a[2].IsAbsent()}), nil
	})
	b.Binary(object.OpOr, object.JoinTypes)
	text := func(self object.Value) object.Value { return object.Self[*forwardRef](self).text.Value() }
	getter(b, "__forward_arg__", func(r *forwardRef) object.Value { return r.text.Value() })
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return t.Sprintf("ForwardRef(%r)", text(self))
	}
	b.Hash = func(t *object.Thread, self object.Value) (int64, error) { return t.Hash(text(self)) }
	b.DefineEquality(func(t *object.Thread, self, other object.Value) (object.Value, error) {
		if !other.Is(forwardRefType) {
			return object.NotImplemented, nil
		}
		return t.Compare(object.OpEq, text(self), text(other))
	})
	b.Method("evaluate", "def *, globals=, locals=, type_params=, owner=, format=",
		func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
			s, err := newScope(t, a[0], a[1], a[4])
			if err == nil {
				err = s.enter(a[3].Or(object.None), a[2])
			}
			if err != nil {
				return object.Nil, err
			}
			s.lacksGlobals = lacksGlobals(self, a[3])
			return s.evaluate(Text(self))
		})
}

// FirstHint returns the first annotation of a Python function and its name, or Nil if there is none.
// The hint is a ForwardRef if it needs a name that is not defined yet. The later ones may need any.
func FirstHint(t *object.Thread, fn object.Value) (name, hint object.Value, err error) {
	annotations, err := interp.AnnotationsSoFar(t, fn, func(name object.Value) object.Value { return NewForwardRef(t, name) })
	if err != nil || annotations.AsDict() == nil || annotations.AsDict().Len() == 0 {
		return object.Nil, object.Nil, err
	}
	name, hint = t.Hold(annotations).AsDict().EntryAt(annotations.AsDict().NextAt(0))
	s := scope{t: t}
	if hint, err = t.CheckTypeArgument(hint); err == nil {
		err = s.enter(fn, object.Nil)
	}
	if err != nil {
		return object.Nil, object.Nil, err
	}
	resolved, err := s.resolve(hint)
	if object.Catch(err, object.NameError) != nil {
		return name, hint, nil
	}
	return name, resolved, err
}

var nameWrapped = object.Intern("__wrapped__")

// innermostFunction looks through bound methods and what functools.wraps has marked. It returns Nil for a cycle.
func innermostFunction(v object.Value) object.Value {
	const maxWrappers = 1000
	for range maxWrappers {
		if method := v.AsMethod(); method != nil {
			v = method.Func
		}
		inner := v.OwnAttr(nameWrapped)
		if inner.IsNil() {
			return v
		}
		v = inner
	}
	return object.Nil
}
