package hostvalue

import (
	"cmp"
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/live"
)

// hostClass is attached to the class that a run makes for one of its host's.
type hostClass struct {
	object.Header
	*live.Class
	// own is the run's class.
	own    *object.Type
	fields []*object.Str
	// methods has the names that the host has said are methods.
	methods *object.Dict
	// bases has the host's answer for each class that this one was tested against.
	bases *object.Dict
}

func (*hostClass) Type() *object.Type { return object.ObjectType }

func (c *hostClass) Walk(w *object.Walker) {
	w.Fields()
	for _, name := range c.fields {
		object.Visit(w, name)
	}
}

// hostClassOf returns nil for a class that is not a host's, and for nil.
func hostClassOf(class *object.Type) *hostClass {
	if class == nil {
		return nil
	}
	c, _ := object.Attached[*hostClass](class)
	return c
}

// hostBehind returns nil for a class that has no host, as a restored one may not.
func hostBehind(class *object.Type) live.Host {
	if c := hostClassOf(class); c != nil {
		return c.Host
	}
	return nil
}

// isData reports whether the script has the instances' fields.
func (c *hostClass) isData() bool {
	return c.Host == nil || c.Kind == live.Record || c.Kind == live.Dataclass || c.Kind == live.NamedTuple
}

// classFor returns the run's class for a host's, which it keeps for good.
func classFor(t *object.Thread, described *live.Class) (*object.Type, error) {
	if described == nil {
		return nil, t.TypeErrorf("the host gave no class")
	}
	if described.Kind == live.Own {
		if class := ownMember(t, described.Module, described.Name); !class.IsNil() && class.AsType() != nil {
			return class.AsType(), nil
		}
		return nil, t.Unsupported(described.Module + "." + described.Name)
	}
	tb := tableOf(t)
	if class := tb.findClass(t, described); class != nil {
		return class, nil
	}
	if shared := sharedBy(t); slices.ContainsFunc(shared.Exceptions, func(declared *live.Class) bool { return isAlike(declared, described) }) {
		return shared.Declared[described.Name].AsType(), nil
	}
	if described.Kind == live.Exception {
		if own := ownMember(t, strings.TrimPrefix(described.Module, "_"), described.Name); isExceptionClass(own) {
			return own.AsType(), nil
		}
	}
	if err := t.Enter(); err != nil {
		return nil, err
	}
	defer t.Leave()
	class, err := makeClass(t, described)
	if err != nil {
		return nil, err
	}
	tb.addClass(described, class)
	return class, nil
}

func makeClass(t *object.Thread, described *live.Class) (*object.Type, error) {
	text := func(s string) *object.Str { return t.Hold(t.NewStr(wtf8.Repair(s))).ExactStr() }
	record := &hostClass{Class: described, methods: t.NewDict(), bases: t.NewDict()}
	fields := t.NewList()
	for _, field := range described.Fields {
		record.fields = append(record.fields, text(field))
		if err := fields.Append(t, record.fields[len(record.fields)-1].Value()); err != nil {
			return nil, err
		}
	}
	name := text(described.Name[strings.LastIndexByte(described.Name, '.')+1:])
	bases, err := basesFor(t, described, name.Value(), fields.Value())
	if err != nil {
		return nil, err
	}
	namespace, meta := t.NewDict(), object.TypeType
	namespace.SetStr(t, object.Intern("__module__"), text(cmp.Or(described.Module, "host")).Value())
	namespace.SetStr(t, object.Intern("__qualname__"), text(described.Name).Value())
	special := described.Special
	switch {
	case described.Kind == live.Exception:
		special = nil
		namespace.SetStr(t, nameStr, exceptionStr)
	case described.Host == nil:
		special = nil
	default:
		meta = standInMeta
	}
	for _, method := range special {
		if name := object.NewName(method); specialsType.Own(name).Or(object.None).AsBuiltin() != nil {
			namespace.SetStr(t, name, specialsType.Own(name))
		}
	}
	class, err := t.MakeClass(meta, name, bases, namespace, nil)
	if err == nil {
		record.own = class
		object.Attach(class, record)
	}
	return class, err
}

// basesFor returns the bases of a host's class. Only an exception has those that it has in the host,
// since an except clause needs them. For any other, isinstance asks.
func basesFor(t *object.Thread, described *live.Class, name, fields object.Value) ([]object.Value, error) {
	var bases []object.Value
	for _, base := range described.Bases {
		class, err := classFor(t, base)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(bases, class.Value()) {
			bases = append(bases, class.Value())
		}
	}
	var maker object.Value
	options := t.NewDict()
	switch described.Kind {
	case live.Exception:
		if len(bases) == 0 {
			bases = append(bases, object.ExceptionType.Value())
		}
		return bases, nil
	case live.NamedTuple:
		maker = ownMember(t, "collections", "namedtuple")
		options.SetStr(t, object.Intern("rename"), object.True)
	case live.Dataclass:
		maker = ownMember(t, "dataclasses", "make_dataclass")
	default:
		return append([]object.Value{standInType.Value()}, bases...), nil
	}
	base, err := t.CallKeywords(maker, []object.Value{name, fields}, options)
	return []object.Value{standInType.Value(), t.Hold(base)}, err
}

// standInMeta is the class of each class that has a host.
var standInMeta = object.NewType("type", standInMetaClass{}, object.TypeType)

type standInMetaClass struct{}

func (standInMetaClass) Define(b *object.TypeBuilder) {
	b.Traits(object.Final)
	b.PlainNew(object.AnyArguments, func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		return object.Nil, t.Unsupported("deriving a class from one of the host's")
	})
	ask := func(t *object.Thread, kind, name string, args ...object.Value) (object.Value, error) {
		return operate(t, hostBehind(args[0].AsType()), kind, name, args, nil)
	}
	b.Call = func(t *object.Thread, self object.Value, args []object.Value, keywords []*object.Str) (object.Value, error) {
		return operate(t, hostBehind(self.AsType()), live.Call, "", t.Prepend(self, args), keywords)
	}
	b.GetAttribute = func(t *object.Thread, self object.Value, name *object.Str) (object.Value, error) {
		if name.IsDunder() || self.AsType().IsSubtype(object.TupleType) {
			if found, err := object.TypeGetAttr(t, self, name); !found.IsNil() || err != nil || name.IsDunder() {
				return found, err
			}
		}
		return ask(t, live.GetAttr, name.String(), self)
	}
	b.SetAttr = func(t *object.Thread, self object.Value, name *object.Str, value object.Value) error {
		_, err := ask(t, live.SetAttr, name.String(), self, value)
		return err
	}
	b.DelAttr = func(t *object.Thread, self object.Value, name *object.Str) error {
		_, err := ask(t, live.DelAttr, name.String(), self)
		return err
	}
	for _, kind := range []string{"__repr__", "__str__", "__getitem__", "__len__", "__contains__", "__dir__"} {
		b.RawMethod(kind, func(t *object.Thread, self object.Value, args []object.Value, _ []*object.Str) (object.Value, error) {
			return ask(t, kind, "", t.Prepend(self, args)...)
		})
	}
	b.Iter = func(t *object.Thread, self object.Value) (object.Value, error) {
		items, err := ask(t, live.Iter, "", self)
		if err != nil {
			return object.Nil, err
		}
		return t.Iter(t.Hold(items))
	}
	b.Bool = func(*object.Thread, object.Value) (bool, error) { return true, nil }
	b.Method("__instancecheck__", "instance, /", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		return isSubclass(t, a[0].Type(), self)
	})
	b.Method("__subclasscheck__", "subclass, /", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		if a[0].AsType() == nil {
			return object.Nil, t.TypeErrorf("issubclass() arg 1 must be a class")
		}
		return isSubclass(t, a[0].AsType(), self)
	})
}

// isSubclass asks the host about two classes, of which one at least is the host's. base may be a dotted name.
func isSubclass(t *object.Thread, class *object.Type, base object.Value) (object.Value, error) {
	own, other := hostClassOf(class), hostClassOf(base.AsType())
	args := []object.Value{class.Value(), base}
	switch {
	case class.Value() == base:
		return object.True, nil
	case own == nil && other == nil:
		return object.False, nil
	case own == nil:
		own, args[0] = other, t.Hold(t.NewStr(ownClassOf(class).DottedName()))
	case other == nil && base.AsType() != nil:
		if !base.AsType().IsShared() && !base.AsType().IsFromLibrary() {
			return object.False, nil // the host knows nothing of a script's classes
		}
		args[1] = t.Hold(t.NewStr(base.AsType().DottedName()))
	}
	if own.Host == nil {
		return object.False, nil
	}
	key := t.NewTuple(args...)
	known, err := own.bases.Get(t, key)
	if !known.IsNil() || err != nil {
		return known, err
	}
	if known, err = operate(t, own.Host, live.IsSubclass, "", args, nil); err != nil {
		return object.Nil, err
	}
	known = object.Bool(known == object.True)
	return known, own.bases.Set(t, key, known)
}
