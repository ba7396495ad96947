package object

import "slices"

// TypeForm is a type expression with arguments: list[int], a union, or one of typing's.
type TypeForm interface {
	Object
	// TypeArguments returns the parts in which type variables are replaced.
	TypeArguments() []Value
	// WithTypeArguments returns the same form over other arguments.
	WithTypeArguments(t *Thread, args []Value) (Value, error)
	// IsUnpacked reports whether the form is starred.
	IsUnpacked() bool
}

// TypeVariable is a TypeVar, a ParamSpec or a TypeVarTuple.
type TypeVariable interface {
	Object
	Variety() Variety
	HasDefault() bool
	// DefaultArgument returns the variable's default, or Nil.
	DefaultArgument(t *Thread) (Value, error)
}

// Variety says what a TypeVariable stands for.
type Variety uint8

// The varieties.
const (
	OneType       Variety = iota // TypeVar
	ParameterList                // ParamSpec
	ManyTypes                    // TypeVarTuple
)

// IsTypeVariable reports whether v is a TypeVariable of this variety.
func (v Value) IsTypeVariable(variety Variety) bool {
	variable, ok := v.Object().(TypeVariable)
	return ok && variable.Variety() == variety
}

var typeFormNameQualified = Intern("__qualname__")

// AddTypeRepr appends v as it is shown inside a type expression.
func (b *Builder) AddTypeRepr(v Value) error {
	switch kind := v.Kind(); {
	case v == Ellipsis:
		b.Add("...")
	case v == NoneType.Value():
		b.Add("None")
	case kind == KindType:
		b.Add(v.AsType().DottedName())
	case kind == KindBuiltin || kind == KindFunction:
		return b.addFunctionName(v)
	case kind == KindList:
		return b.AddTypeList("[", b.t.NewList(v.ExactList().Items...).Items, ", ", "]")
	default:
		return b.AddRepr(v)
	}
	return nil
}

func (b *Builder) addFunctionName(fn Value) error {
	module, err := b.t.FindTrustedAttr(fn, nameModule)
	if err != nil {
		return err
	}
	name, err := b.t.FindTrustedAttr(fn, typeFormNameQualified)
	if err != nil {
		return err
	}
	if name.AsStr() == nil {
		return b.AddRepr(fn)
	}
	if s := module.AsStr(); s != nil && s.text != "builtins" {
		b.Add(s.text + ".")
	}
	return b.AddStr(name)
}

// AddTypeList appends types with a separator, between two brackets.
func (b *Builder) AddTypeList(opening string, types []Value, separator, closing string) error {
	if err := b.t.descend(); err != nil {
		return err
	}
	defer b.t.Leave()
	b.Add(opening)
	for i, item := range types {
		if i > 0 {
			b.Add(separator)
		}
		if item.IsNil() { // a callback shortened the list
			break
		}
		if err := b.AddTypeRepr(item); err != nil {
			return err
		}
		if err := b.t.Tick(4); err != nil {
			return err
		}
	}
	b.Add(closing)
	return b.err
}

// typeParts returns the parts of v that may hold type variables.
func typeParts(v Value) []Value {
	if form, ok := As[TypeForm](v); ok {
		return form.TypeArguments()
	}
	items, _ := v.ExactItems()
	return items
}

// TypeParameters returns the distinct type variables in args, in order, as a held tuple.
func (t *Thread) TypeParameters(args []Value) (Value, error) {
	found := t.NewList()
	if err := t.collectTypeParameters(found, args); err != nil {
		return Nil, err
	}
	return t.NewTuple(found.Items...), nil
}

func (t *Thread) collectTypeParameters(found *List, args []Value) error {
	if err := t.descend(); err != nil {
		return err
	}
	defer t.Leave()
	for _, arg := range args {
		err := t.Tick(1 + len(found.Items))
		if _, isVariable := arg.Object().(TypeVariable); err == nil && !isVariable {
			err = t.collectTypeParameters(found, typeParts(arg))
		} else if err == nil && !slices.Contains(found.Items, arg) {
			err = found.Append(t, arg)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// SubscriptItems returns the items of a subscript that is a tuple, or else the subscript alone.
func SubscriptItems(item Value) []Value {
	if tuple := item.AsTuple(); tuple != nil {
		return tuple.Items()
	}
	return []Value{item}
}

// SubstituteTypes returns self[item] for a TypeForm.
func SubstituteTypes(t *Thread, self, item Value) (Value, error) {
	form := Self[TypeForm](self)
	variables, err := t.TypeParameters(form.TypeArguments())
	if err != nil {
		return Nil, err
	}
	parameters := variables.ExactTuple().Items()
	if len(parameters) == 0 {
		return Nil, t.Raisef(TypeError, "%r is not a generic class", self)
	}
	given, err := t.spliceTupleTypes(SubscriptItems(item))
	if err != nil {
		return Nil, err
	}
	values, err := t.BindTypeArguments(self, parameters, given)
	if err != nil {
		return Nil, err
	}
	for i, value := range values {
		if given, ok := As[TypeForm](value); ok && given.IsUnpacked() && parameters[i].IsTypeVariable(OneType) {
			return Nil, t.Raisef(TypeError, "%s is not valid as type argument", value)
		}
	}
	args, err := t.replaceTypes(form.TypeArguments(), parameters, values)
	if err != nil {
		return Nil, err
	}
	return form.WithTypeArguments(t, args)
}

// BindTypeArguments returns one held value for each of a generic's parameters:
// a tuple for a TypeVarTuple or a list of parameters, and defaults filled in.
func (t *Thread) BindTypeArguments(generic Value, parameters, args []Value) ([]Value, error) {
	given := len(args)
	if len(parameters) == 1 && parameters[0].IsTypeVariable(ParameterList) && given > 0 && !isParameterList(args[0]) {
		args = []Value{t.NewTuple(args...)}
	}
	args, err := t.fitVariadic(generic, parameters, args)
	if err != nil {
		return nil, err
	}
	if len(args) < len(parameters) && countFunc(parameters, isRequired) > len(args) {
		return nil, t.typeArgumentCountError(generic, "few", parameters, given)
	}
	values := t.NewList()
	for i, parameter := range parameters {
		value, taken, err := t.bindTypeArgument(parameter, args, len(parameters)-i-1)
		if err == nil && value.IsNil() {
			err = t.typeArgumentCountError(generic, "few", parameters, given)
		}
		if err == nil {
			err = values.Append(t, value)
		}
		if err != nil {
			return nil, err
		}
		args = args[taken:]
	}

	return values.Items, nil
}

// isRequired reports whether a type parameter must be given an argument.
func isRequired(parameter Value) bool {
	variable, ok := parameter.Object().(TypeVariable)
	return ok && variable.Variety() != ManyTypes && !variable.HasDefault()
}

func isParameterList(v Value) bool {
	_, isSequence := v.ExactItems()
	if form, ok := v.Object().(interface{ IsConcatenation() bool }); ok {
		return form.IsConcatenation()
	}
	return isSequence || v == Ellipsis || v.IsTypeVariable(ParameterList)
}

func (t *Thread) bindTypeArgument(parameter Value, args []Value, later int) (value Value, taken int, err error) {
	variable, ok := parameter.Object().(TypeVariable)
	switch {
	case !ok:
		return Nil, 0, t.Raisef(TypeError, "%r is not a type variable", parameter)
	case variable.Variety() == ManyTypes:
		if taken = max(len(args)-later, 0); taken > 0 {
			return t.NewTuple(args[:taken]...), taken, nil
		}
		if value, err = variable.DefaultArgument(t); err != nil || value.IsNil() {
			return EmptyTuple, 0, err
		}
		items, err := t.spliceTupleTypes([]Value{value})
		return t.NewTuple(items...), 0, err
	case len(args) == 0:
		if value, err = variable.DefaultArgument(t); err != nil || value.IsNil() {
			return Nil, 0, err
		}
	default:
		value, taken = args[0], 1
	}
	if variable.Variety() == OneType {

		value, err = t.CheckTypeArgument(value)
	} else if items, isSequence := value.ExactItems(); isSequence {
		value = t.NewTuple(items...)
	} else if !isParameterList(value) {
		err = t.Raisef(TypeError, "Expected a list of types, an ellipsis, ParamSpec, or Concatenate. Got %s", value)
	}
	return value, taken, err
}

func (t *Thread) typeArgumentCountError(generic Value, amount string, parameters []Value, given int) error {
	expected, bound := len(parameters), ""
	for _, parameter := range parameters {
		if variable, ok := parameter.Object().(TypeVariable); ok && amount == "few" {
			fallback, err := variable.DefaultArgument(t)
			if err != nil {
				return err
			}
			if !fallback.IsNil() || variable.Variety() == ManyTypes {
				expected, bound = expected-1, "at least "
			}
		}
	}
	return t.Raisef(TypeError, "Too %s arguments for %r; actual %d, expected %s%d", amount, generic, given, bound, expected)
}

// CheckTypeArgument converts an argument of a type expression: None to its
// class and a str to a ForwardRef.
func (t *Thread) CheckTypeArgument(v Value) (Value, error) {
	switch {
	case v.IsNone():
		return NoneType.Value(), nil
	case v.AsStr() != nil:
		reference, err := t.CallHidden("typing", "forward_ref", v)
		return t.Hold(reference), err
	}
	return v, nil
}

func (t *Thread) replaceTypes(args, parameters, values []Value) ([]Value, error) {
	if err := t.descend(); err != nil {
		return nil, err
	}
	defer t.Leave()
	replaced := t.NewList()
	for _, arg := range t.NewList(args...).Items {
		items, err := t.replaceType(arg, parameters, values)
		if err == nil {
			err = replaced.AppendAll(t, items)
		}
		if err != nil {
			return nil, err
		}
	}
	return replaced.Items, nil
}

// replaceType returns what takes arg's place, which is several types for *Ts.
func (t *Thread) replaceType(arg Value, parameters, values []Value) ([]Value, error) {
	if err := t.Tick(len(parameters)); err != nil {
		return nil, err
	}
	if at := slices.Index(parameters, arg); at >= 0 && arg.IsTypeVariable(ManyTypes) {
		return SubscriptItems(values[at]), nil
	} else if at >= 0 {
		return values[at : at+1], nil
	}
	parts := typeParts(arg)
	items, err := t.replaceTypes(parts, parameters, values)
	switch form, isForm := As[TypeForm](arg); {
	case err != nil || slices.Equal(items, parts):
	case isForm && form.IsUnpacked() && !arg.Is(GenericAliasType) && parts[0].IsTypeVariable(ManyTypes):
		return items, nil
	case isForm:
		arg, err = form.WithTypeArguments(t, items)
	case arg.Kind() == KindList:
		arg = t.NewList(items...).Value()
	default:
		arg = t.NewTuple(items...)
	}
	return []Value{arg}, err
}

// DefineTypeForm adds what all classes of TypeForms have: copying, subscription and __parameters__.
func (b *TypeBuilder) DefineTypeForm() {
	b.CopiesAsItself()
	b.GetItem = SubstituteTypes
	b.Getter("__parameters__", func(t *Thread, self Value) (Value, error) {
		return t.TypeParameters(Self[TypeForm](self).TypeArguments())
	})
}

// DefineEquality sets == and != from one function, which returns
// NotImplemented for an operand that it does not know.
func (b *TypeBuilder) DefineEquality(equal BinaryFunc) {
	b.Compare = func(t *Thread, self, other Value, op CompareOp) (Value, error) {
		if op != OpEq && op != OpNe {
			return NotImplemented, nil
		}
		verdict, err := equal(t, self, other)
		if err != nil || op == OpEq || verdict == NotImplemented {
			return verdict, err
		}
		return Bool(verdict != True), nil
	}
}
