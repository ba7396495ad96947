package typing

import (
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

// classAlias is an old name for a generic class, such as List. All are shared.
// It finds its class only when that is needed, so that typing imports nothing.
type classAlias struct {
	object.Header
	name, module, class string
	// count is the number of arguments, or anyCount. The last of them default to None.
	count, defaults int
}

const anyCount = -1

var classAliasType = object.NewType("typing._SpecialGenericAlias", classAliasClass{})

func defineClassAliases(b *object.ModuleBuilder) {
	add := func(name, module, class string, count, defaults int) {
		b.Const(name, object.Ref(&classAlias{name: name, module: module, class: class, count: count, defaults: defaults}))
	}
	for count, names := range []string{
		"Hashable Sized ByteString",
		"Awaitable AsyncIterable AsyncIterator Iterable Iterator Reversible Container Collection MutableSet " +
			"Sequence MutableSequence MappingView KeysView ValuesView",
		"Mapping MutableMapping ItemsView",
		"Coroutine",
	} {
		for name := range strings.FieldsSeq(names) {
			add(name, "collections.abc", name, count, 0)
		}
	}
	add("AbstractSet", "collections.abc", "Set", 1, 0)
	add("Callable", "collections.abc", "Callable", 2, 0)
	add("Generator", "collections.abc", "Generator", 3, 2)
	add("AsyncGenerator", "collections.abc", "AsyncGenerator", 2, 1)
	add("Dict", "builtins", "dict", 2, 0)
	add("Tuple", "builtins", "tuple", anyCount, 0)
	for _, name := range []string{"List", "Set", "FrozenSet", "Type"} {
		add(name, "builtins", strings.ToLower(name), 1, 0)
	}
	add("ChainMap", "collections", "ChainMap", 2, 0)
	add("Counter", "collections", "Counter", 1, 0)
	add("DefaultDict", "collections", "defaultdict", 2, 0)
	add("Deque", "collections", "deque", 1, 0)
	add("OrderedDict", "collections", "OrderedDict", 2, 0)
	add("ContextManager", "contextlib", "AbstractContextManager", 2, 1)
	add("AsyncContextManager", "contextlib", "AbstractAsyncContextManager", 2, 1)
	add("Match", "re", "Match", 1, 0)
	add("Pattern", "re", "Pattern", 1, 0)
}

func (*classAlias) Type() *object.Type { return classAliasType }

// sharedMember returns a member of another built-in module.
func sharedMember(t *object.Thread, module, name string) (object.Value, error) {
	if def := t.Config.FindModule(module); def != nil {
		if member := def.Shared(object.Intern(name)); !member.IsNil() {
			return member, nil
		}
	}
	return object.Nil, t.Unsupported(module + "." + name)
}

// resolve returns the class that head names, if it is a classAlias, or else head.
func resolve(t *object.Thread, head object.Value) (object.Value, error) {
	c, ok := head.Object().(*classAlias)
	if !ok {
		return head, nil
	}
	if c.module != "builtins" {
		return sharedMember(t, c.module, c.class)
	}
	classes := []*object.Type{object.ListType, object.DictType, object.TupleType, object.SetType, object.FrozenSetType, object.TypeType}
	return classes[slices.IndexFunc(classes, func(class *object.Type) bool { return class.Name() == c.class })].Value(), nil
}

type classAliasClass struct{}

func (classAliasClass) Define(b *object.TypeBuilder) {
	b.CopiesAsItself()
	defineStandIn(b, func(self object.Value) object.Value { return self })
	b.Const("__iter__", object.None)
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return t.NewStr("typing." + object.Self[*classAlias](self).name), nil
	}
	b.GetItem = func(t *object.Thread, self, item object.Value) (object.Value, error) {
		args, err := object.Self[*classAlias](self).arguments(t, object.SubscriptItems(item))
		if err != nil {
			return object.Nil, err
		}
		return t.New(&alias{head: self, args: args}), nil
	}
	b.Getter("__origin__", resolve)
	check := func(test func(t *object.Thread, v, class object.Value) (bool, error)) object.Func {
		return func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
			class, err := resolve(t, self)
			if err != nil {
				return object.Nil, err
			}
			found, err := test(t, a[0], class)
			return object.Bool(found), err
		}
	}
	b.Method("__instancecheck__", "def obj", check((*object.Thread).IsInstance))
	b.Method("__subclasscheck__", "def cls", check(func(t *object.Thread, v, class object.Value) (bool, error) {
		v, err := resolve(t, v)
		if err != nil {
			return false, err
		}
		return t.IsSubclass(v, class)
	}))
}

func (c *classAlias) arguments(t *object.Thread, items []object.Value) (*object.Tuple, error) {
	switch {
	case c.name == "Callable":
		return callableArguments(t, items)
	case c.count == anyCount:
		return checkTypes(t, items, "Tuple[t0, t1, ...]: each t must be a type.")
	case c.count == 0:
		return nil, t.TypeErrorf("typing.%s is not a generic class", c.name)
	case len(items) > c.count:
		return nil, t.TypeErrorf("Too many arguments for typing.%s; actual %d, expected %s%d",
			c.name, len(items), c.bound(), c.count-c.defaults)
	case len(items) < c.count-c.defaults:
		return nil, t.TypeErrorf("Too few arguments for typing.%s; actual %d, expected %s%d",
			c.name, len(items), c.bound(), c.count-c.defaults)
	}
	for len(items) < c.count {
		fallback := object.None
		if c.module == "contextlib" {
			var err error
			if fallback, err = t.NewUnion(object.BoolType.Value(), object.None); err != nil {
				return nil, err
			}
		}
		items = append(slices.Clip(items), fallback)
	}
	return checkTypes(t, items, "Parameters to generic types must be types.")
}

func (c *classAlias) bound() string {
	if c.defaults > 0 {
		return "at least "
	}
	return ""
}

func callableArguments(t *object.Thread, items []object.Value) (*object.Tuple, error) {
	if len(items) != 2 {
		return nil, complain(t, "Callable must be used as Callable[[arg, ...], result].")
	}
	return checkTypes(t, t.SpliceParameterLists(items), "Callable[args, result]: result must be a type.")
}
