package typing

import (
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/modules/abc"
	"github.com/capy/capy/vm/internal/object"
)

var (
	protocolMeta = object.NewType("typing._ProtocolMeta", protocolMetaClass{}, abc.ABCMeta)
	protocolType = object.NewType("typing.Protocol", protocolClass{}, genericType).WithMetaclass(protocolMeta)

	nameInit          = object.Intern("__init__")
	nameSubclassHook  = object.Intern("__subclasshook__")
	nameIsProtocol    = object.Intern("_is_protocol")
	nameIsRuntime     = object.Intern("_is_runtime_protocol")
	nameProtocolAttrs = object.Intern("__protocol_attrs__")
)

const notCheckable = "Instance and class checks can only be used with @runtime_checkable protocols"

func defineProtocols(b *object.ModuleBuilder) {
	for _, word := range []string{"Abs", "Bytes", "Complex", "Float", "Index", "Int", "Round"} {
		b.Types(object.NewType("typing.Supports"+word, supportsClass{"__" + strings.ToLower(word) + "__"}, protocolType))
	}
	b.Function("runtime_checkable", "def cls", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		if !isProtocol(a[0].AsType()) {
			return object.Nil, t.Raisef(object.TypeError, "@runtime_checkable can be only applied to protocol classes, got %r", a[0])
		}
		if err := checkMembersReadable(t, a[0].AsType()); err != nil {
			return object.Nil, err
		}
		return a[0], t.SetClassAttr(a[0].AsType(), nameIsRuntime, object.True)
	})
	b.Function("is_protocol", "def tp, /", func(_ *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return object.Bool(isProtocol(a[0].AsType())), nil
	})
	b.Function("get_protocol_members", "def tp, /", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		if !isProtocol(a[0].AsType()) {
			return object.Nil, t.Raisef(object.TypeError, "%r is not a Protocol", a[0])
		}
		members := t.NewFrozenSet()
		return members.Value(), members.Update(t, membersOf(a[0].AsType()))
	})
}

// checkMembersReadable reads each descriptor of a script's, as CPython does to tell the methods from the data.
func checkMembersReadable(t *object.Thread, protocol *object.Type) error {
	return t.Iterate(membersOf(protocol), func(name object.Value) error {
		if name.AsStr() == nil || protocol.Lookup(name.AsStr()).AsInstance() == nil {
			return nil
		}
		_, err := t.BindAttr(protocol.Lookup(name.AsStr()), object.Nil, protocol)
		if cause := object.Catch(err, object.ExceptionType); cause != nil && object.Catch(err, object.AttributeError) == nil {
			message := "Failed to determine whether protocol member " + t.Describe(name) + " is a method member"
			return t.NewException(object.TypeError, t.NewStr(message)).From(cause)
		}
		return t.Aborted()
	})
}

// isProtocol reports whether class, which may be nil, declares a protocol.
func isProtocol(class *object.Type) bool {
	return class != nil && slices.Contains(class.Bases(), protocolType)
}

func membersOf(protocol *object.Type) object.Value {
	return protocol.Own(nameProtocolAttrs).Or(object.EmptyTuple)
}

type supportsClass struct{ method string }

func (c supportsClass) Define(b *object.TypeBuilder) {
	b.Const(nameIsRuntime.String(), object.True)
	b.Const(nameProtocolAttrs.String(), object.InternFrozenSet([]object.Value{object.Intern(c.method).Value()}))
	if c.method == "__abs__" || c.method == "__round__" {
		b.Const(nameParameters.String(), object.InternTuple(sharedVariable("T", object.Nil)))
	}
	b.Method(c.method, object.AnyArguments, func(*object.Thread, object.Value, []object.Value) (object.Value, error) { return object.None, nil })
	abc.Declare(b, nil, c.method)
}

type protocolClass struct{}

func (protocolClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.Const(nameIsProtocol.String(), object.True)
	b.Const(nameIsRuntime.String(), object.False)
	b.ClassMethod("__init_subclass__", "**kwargs", func(t *object.Thread, class object.Value, a []object.Value) (object.Value, error) {
		if err := announceSubclass(t, protocolType, class, a[0]); err != nil {
			return object.Nil, err
		}
		return object.None, adoptProtocol(t, class.AsType())
	})
	b.ClassMethod("__subclasshook__", "def other", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		if !isProtocol(self.AsType()) || a[0].AsType() == nil {
			return object.NotImplemented, nil
		}
		class := a[0].AsType()
		find := func(name *object.Str) object.Value { return class.Lookup(name).Or(declaredIn(t, class, name)) }
		if conforms, err := hasMembers(t, self.AsType(), find); conforms || err != nil {
			return object.True, err
		}
		return object.NotImplemented, nil
	})
}

// declaredIn returns True if class is a protocol that lists a member, perhaps only by annotating it, and otherwise Nil.
func declaredIn(t *object.Thread, class *object.Type, name *object.Str) object.Value {
	if members := membersOf(class).AsSet(); isProtocol(class) && members != nil {
		if found, _ := members.Has(t, name.Value()); found { // only a limit can fail it, and that sticks
			return object.True
		}
	}
	return object.Nil
}

func adoptProtocol(t *object.Thread, class *object.Type) error {
	if class.Own(nameSubclassHook).IsNil() { // that of an abstract base would come first
		if err := t.SetClassAttr(class, nameSubclassHook, protocolType.Own(nameSubclassHook)); err != nil {
			return err
		}
	}
	if err := t.SetClassAttr(class, nameIsProtocol, object.Bool(isProtocol(class))); err != nil || !isProtocol(class) {
		return err
	}
	members := t.NewFrozenSet()
	for _, base := range class.MRO() {
		if base == protocolType || base == genericType || base == object.ObjectType {
			continue
		}
		if slices.Contains(class.Bases(), base) && !isProtocol(base) && !countsAsProtocol(base) {
			return t.Raisef(object.TypeError, "Protocols can only inherit from other protocols, got %r", base.Value())
		}
		if err := addMembers(t, members, base); err != nil {
			return err
		}
	}
	if class.Lookup(nameInit) == object.ObjectType.Own(nameInit) {
		if err := t.SetClassAttr(class, nameInit, newProtocolInit(t, class)); err != nil {
			return err
		}
	}
	return t.SetClassAttr(class, nameProtocolAttrs, members.Value())
}

// countsAsProtocol reports whether class is one of the library's abstract classes that a protocol may extend.
func countsAsProtocol(class *object.Type) bool {
	if name := class.DottedName(); !class.IsShared() {
		return name == "os.PathLike" && class.IsFromLibrary()
	}
	switch strings.TrimPrefix(class.DottedName(), "collections.abc.") {
	case "AsyncIterable", "AsyncIterator", "Awaitable", "Buffer", "Callable", "Collection", "Container", "Hashable", "Iterable", "Iterator",
		"Reversible", "Sized", "contextlib.AbstractContextManager", "contextlib.AbstractAsyncContextManager", "io.Reader", "io.Writer", "os.PathLike":
		return true
	}
	return false
}

func addMembers(t *object.Thread, members *object.Set, class *object.Type) error {
	names, err := t.Collect(class.Namespace().Value())
	if err != nil {
		return err
	}
	for _, annotation := range class.Annotations() {
		if err := names.Append(t, annotation.Name.Value()); err != nil {
			return err
		}
	}
	for _, name := range names.Items {
		if name.AsStr() != nil && !isMachinery(name.AsStr().String()) {
			if err := members.Add(t, name); err != nil {
				return err
			}
		}
	}
	return nil
}

// isMachinery reports whether a class has this attribute without its author meaning it as a member.
func isMachinery(name string) bool {
	switch name {
	case "__abstractmethods__", "__annotations__", "__class_getitem__", "__dict__", "__doc__", "__firstlineno__", "__init__",
		"__match_args__", "__module__", "__new__", "__orig_bases__", "__orig_class__", "__parameters__", "__protocol_attrs__",
		"__slots__", "__static_attributes__", "__subclasshook__", "__type_params__", "__final__", "__annotate__",
		"_abc_impl", "_is_protocol", "_is_runtime_protocol":
		return true
	}
	return false
}

// protocolInit refuses an instance of a protocol itself, and otherwise passes the call on.
func protocolInit(protocol *object.Type) object.CallFunc {
	return func(t *object.Thread, self object.Value, args []object.Value, keywords []*object.Str) (object.Value, error) {
		class := self.Type()
		if isProtocol(class) {
			return object.Nil, t.TypeErrorf("Protocols cannot be instantiated")
		}
		if class.Lookup(nameInit) != protocol.Own(nameInit) {
			return object.None, nil // reached through super()
		}
		for _, base := range class.MRO() {
			if own := base.Own(nameInit); !own.IsNil() && (!isProtocol(base) || own.AsBuiltin() == nil) {
				if base == object.ObjectType && len(args) > 0 {
					return object.Nil, t.TypeErrorf("%s() takes no arguments", class.Name())
				}
				return t.InvokeSpecial(own, self, args, keywords)
			}
		}
		return object.None, nil
	}
}

// hasMembers reports whether find gives each member of protocol. A method that is None is missing.
func hasMembers(t *object.Thread, protocol *object.Type, find func(*object.Str) object.Value) (bool, error) {
	return allMembers(t, protocol, func(name *object.Str) bool {
		found := find(name)
		return !found.IsNil() && (!found.IsNone() || !isMethod(protocol, name))
	})
}

func isMethod(protocol *object.Type, name *object.Str) bool {
	member := protocol.Lookup(name)
	return !member.IsNil() && (member.IsCallable() || member.Is(object.ClassMethodType))
}

func allMembers(t *object.Thread, protocol *object.Type, test func(name *object.Str) bool) (bool, error) {
	holds := true
	err := t.Iterate(membersOf(protocol), func(name object.Value) error {
		if holds = name.AsStr() != nil && test(name.AsStr()); !holds {
			return object.Break
		}
		return t.Tick(8)
	})
	return holds, err
}

type protocolMetaClass struct{}

func (protocolMetaClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.Method("__instancecheck__", "def instance", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		found, err := conforms(t, a[0], self.AsType())
		return object.Bool(found), err
	})
	b.Method("__subclasscheck__", "def other", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		class := a[0].AsType()
		if class == nil {
			return object.Nil, t.TypeErrorf("issubclass() arg 1 must be a class")
		}
		if err := checkSubclassTest(t, self.AsType()); err != nil {
			return object.Nil, err
		}
		found, err := abc.IsSubclass(t, class, self.AsType())
		return object.Bool(found), err
	})
}

func conforms(t *object.Thread, v object.Value, protocol *object.Type) (bool, error) {
	if isProtocol(protocol) && protocol.Lookup(nameIsRuntime) != object.True {
		return false, complain(t, notCheckable)
	}
	if found, err := abc.IsSubclass(t, v.Type(), protocol); found || err != nil || !isProtocol(protocol) {
		return found, err
	}
	return hasMembers(t, protocol, func(name *object.Str) object.Value {
		if class := v.AsType(); class != nil {
			return class.Lookup(name).Or(v.Type().Lookup(name))
		}
		return v.OwnAttr(name).Or(v.Type().Lookup(name))
	})
}

// checkSubclassTest refuses issubclass for a protocol that a class alone cannot be seen to meet.
func checkSubclassTest(t *object.Thread, protocol *object.Type) error {
	if !isProtocol(protocol) {
		return nil
	}
	if protocol.Lookup(nameIsRuntime) != object.True {
		return complain(t, notCheckable)
	}
	if hook := protocol.Own(nameSubclassHook); !hook.IsNil() && hook != protocolType.Own(nameSubclassHook) {
		return nil // its own hook answers
	}
	var data []string
	_, err := allMembers(t, protocol, func(name *object.Str) bool {
		if !isMethod(protocol, name) {
			data = append(data, t.Describe(name.Value()))
		}
		return true
	})
	if err != nil || data == nil {
		return err
	}
	slices.Sort(data)
	return complain(t, "Protocols with non-method members don't support issubclass(). Non-method members: "+strings.Join(data, ", ")+".")
}

func newProtocolInit(t *object.Thread, protocol *object.Type) object.Value {
	return object.Remade(protocolInitRecipe, object.Accounted(t.NewRawMethod(protocol, "__init__", protocolInit(protocol), protocol.Value())))
}
