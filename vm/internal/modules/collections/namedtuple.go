package collections

import (
	"strconv"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

var (
	nameDefaults     = object.Intern("__defaults__")
	nameIsIdentifier = object.Intern("isidentifier")
	nameMake         = object.Intern("_make")
	nameReplace      = object.Intern("replace")
	nameSplit        = object.Intern("split")
)

const keywords = " False None True and as assert async await break class continue def del elif else except finally" +
	" for from global if import in is lambda nonlocal not or pass raise return try while with yield "

func namedTuple(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	name, err := t.ToStr(a[0])
	if err != nil {
		return object.Nil, err
	}
	rename, err := t.Flag(a[2], false)
	if err != nil {
		return object.Nil, err
	}
	fields, err := fieldNames(t, a[1], rename)
	if err != nil {
		return object.Nil, err
	}
	var defaults []object.Value
	if !a[3].IsAbsent() {
		if defaults, err = t.Items(a[3]); err != nil {
			return object.Nil, err
		}
	}
	class, err := newNamedTuple(t, name, fields, defaults, rename, nil)
	if err != nil {
		return object.Nil, err
	}
	if !a[4].IsAbsent() {
		err = t.SetClassAttr(class, object.Intern("__module__"), a[4])
	}
	return class.Value(), err
}

// fieldNames returns the names as strs, with each bad one replaced if rename is true.
func fieldNames(t *object.Thread, names object.Value, rename bool) (_ []object.Value, err error) {
	if names.AsStr() != nil {
		if names, err = t.CallMethod(names, nameReplace, object.ASCIIChar(','), object.ASCIIChar(' ')); err == nil {
			names, err = t.CallMethod(names, nameSplit)
		}
		if err != nil {
			return nil, err
		}
	}
	fields, seen := t.NewList(), t.NewDict()
	err = t.Iterate(names, func(item object.Value) error {
		name, err := t.ToStr(item)
		if err != nil {
			return err
		}
		if rename {
			if err := checkField(t, name, seen, false); object.Catch(err, object.ValueError) != nil {
				name = t.NewStr("_" + strconv.Itoa(len(fields.Items))).ExactStr()
			} else if err != nil {
				return err
			}
		}
		return fields.Append(t, name.Value())
	})
	return fields.Items, err
}

// IsKeyword reports whether an identifier is reserved, and so cannot name a field.
func IsKeyword(name *object.Str) bool {
	return name.Len() < len(keywords) && strings.Contains(keywords, " "+name.String()+" ")
}

func checkIdentifier(t *object.Thread, name *object.Str) error {
	valid, err := t.CallMethod(name.Value(), nameIsIdentifier)
	switch {
	case err != nil:
		return err
	case valid != object.True:
		return t.ValueErrorf("Type names and field names must be valid identifiers: %s", t.Describe(name.Value()))
	case IsKeyword(name):
		return t.ValueErrorf("Type names and field names cannot be a keyword: %s", t.Describe(name.Value()))
	}
	return nil
}

// checkField records a good name in seen, under its position.
func checkField(t *object.Thread, name *object.Str, seen *object.Dict, renamed bool) error {
	switch err := checkIdentifier(t, name); {
	case err != nil:
		return err
	case !renamed && name.String()[0] == '_':
		return t.ValueErrorf("Field names cannot start with an underscore: %s", t.Describe(name.Value()))
	case !seen.GetStr(name).IsNil():
		return t.ValueErrorf("Encountered duplicate field name: %s", t.Describe(name.Value()))
	}
	return seen.Set(t, name.Value(), object.Int(seen.Len()))
}

// ClassMaker makes a held subclass of tuple, which may have other bases too.
type ClassMaker func(namespace *object.Dict) (*object.Type, error)

// NamedTuple returns the held class that namedtuple(name, fields, defaults=defaults)
// makes. Every field must be a str. maker, unless it is nil, makes the class from its namespace.
func NamedTuple(t *object.Thread, name *object.Str, fields, defaults []object.Value, maker ClassMaker) (*object.Type, error) {
	return newNamedTuple(t, name, fields, defaults, false, maker)
}

// layout is what the methods of one named tuple class know about it.
type layout struct {
	object.Header
	class *object.Type
	// fields is a tuple of the names, and positions maps each to its index.
	fields    object.Value
	positions *object.Dict
	// constructor is __new__, whose __defaults__ a script may replace.
	constructor object.Value
}

func (*layout) Type() *object.Type { return object.ObjectType }

func (l *layout) names() []object.Value { return l.fields.ExactTuple().Items() }

func newNamedTuple(t *object.Thread, name *object.Str, fields, defaults []object.Value, renamed bool, maker ClassMaker) (*object.Type, error) {
	l := &layout{fields: t.NewTuple(fields...), positions: t.NewDict()}
	t.New(l)
	err := checkIdentifier(t, name)
	// A name that is no identifier is reported before any other fault.
	for i := 0; i < len(fields) && err == nil; i++ {
		err = checkIdentifier(t, fields[i].AsStr())
	}
	for i := 0; i < len(fields) && err == nil; i++ {
		err = checkField(t, fields[i].AsStr(), l.positions, renamed)
	}
	if err != nil {
		return nil, err
	}
	if len(defaults) > len(fields) {
		return nil, t.TypeErrorf("Got more default values than field names")
	}
	l.constructor = l.member(t, "__new__")
	shown := object.None
	if defaults != nil {
		shown = t.NewTuple(defaults...)
	}
	if err := t.SetOwnAttr(l.constructor, nameDefaults, shown); err != nil {
		return nil, err
	}
	namespace, err := l.namespace(t, name, defaults)
	if err != nil {
		return nil, err
	}
	if maker != nil {
		l.class, err = maker(namespace)
	} else {
		l.class, err = t.MakeClass(object.TypeType, name, []object.Value{object.TupleType.Value()}, namespace, nil)
	}
	if err != nil {
		return nil, err
	}
	return l.class, l.addMethods(t)
}

func (l *layout) namespace(t *object.Thread, name *object.Str, defaults []object.Value) (*object.Dict, error) {
	namespace, byName, names := t.NewDict(), t.NewDict(), l.names()
	doc := t.NewBuilder()
	doc.Add(name.String() + "(")
	for i, field := range names {
		if i > 0 {
			doc.Add(", ")
		}
		doc.Add(field.AsStr().String())
		namespace.SetStr(t, field.AsStr(), t.NewTupleField(i))
		if at := i - (len(names) - len(defaults)); at >= 0 {
			byName.SetStr(t, field.AsStr(), defaults[at])
		}
		if err := t.Tick(16); err != nil {
			return nil, err
		}
	}
	if len(names) == 1 {
		doc.AddByte(',')
	}
	doc.AddByte(')')
	text, err := doc.Str()
	namespace.SetStr(t, object.Intern("__doc__"), text)
	namespace.SetStr(t, object.Intern("__slots__"), object.EmptyTuple)
	namespace.SetStr(t, object.Intern("__match_args__"), l.fields)
	namespace.SetStr(t, object.Intern("__new__"), l.constructor)
	namespace.SetStr(t, object.Intern("_fields"), l.fields)
	namespace.SetStr(t, object.Intern("_field_defaults"), byName.Value())
	namespace.SetStr(t, nameMake, t.NewClassMethod(l.member(t, "_make")))
	return namespace, err
}

func (l *layout) addMethods(t *object.Thread) error {
	for _, name := range []string{"__repr__", "_asdict", "_replace", "__replace__", "__getnewargs__"} {
		if err := t.SetClassAttr(l.class, object.Intern(name), l.member(t, name)); err != nil {
			return err
		}
	}
	return nil
}

const namedTupleMember = "collections.namedtuple"

// member returns the function of a name that the class has, or Nil if it has none.
func (l *layout) member(t *object.Thread, name string) (made object.Value) {
	switch captured := object.Ref(l); name {
	case "__new__":
		made = t.NewRawFunction(name, l.construct, captured)
	case "_make":
		made = t.NewFunction(name, "def cls, iterable", l.make, captured)
	case "__repr__":
		made = t.NewMethod(l.class, name, "def ", l.repr, captured)
	case "_asdict":
		made = t.NewMethod(l.class, name, "def ", l.asDict, captured)
	case "_replace", "__replace__":
		made = t.NewMethod(l.class, name, "def **kwds", l.replace, captured)
	case "__getnewargs__":
		made = t.NewMethod(l.class, name, "def ", func(_ *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
			return self.Unwrap(), nil
		}, captured)
	default:
		return object.Nil
	}
	return object.Remade(namedTupleMember, object.Accounted(made))
}

// instantiate returns tuple.__new__(class, items).
func instantiate(t *object.Thread, class, items object.Value) (object.Value, error) {
	switch {
	case class.AsType() == nil:
		return object.Nil, t.TypeErrorf("tuple.__new__(X): X is not a type object (%s)", class.TypeName())
	case !class.AsType().IsSubtype(object.TupleType):
		return object.Nil, t.TypeErrorf("tuple.__new__(%s): %[1]s is not a subtype of tuple", class.AsType().Name())
	}
	return t.Wrap(class.AsType(), items), nil
}

func (l *layout) construct(t *object.Thread, _ object.Value, args []object.Value, keywords []*object.Str) (object.Value, error) {
	given := len(args) - len(keywords) - 1
	if given < 0 {
		return object.Nil, t.MissingArguments(l.constructorName(), "positional", []string{"_cls"})
	}
	tuple := t.AllocTuple(len(l.names()))
	items := tuple.Items()
	if copy(items, args[1:1+given]); given != len(items) || len(keywords) > 0 {
		if err := l.bind(t, items, given, args[1+given:], keywords); err != nil {
			return object.Nil, err
		}
	}
	return instantiate(t, args[0], tuple.Value())
}

func (l *layout) constructorName() string { return l.class.Name() + ".__new__" }

// bind fills the rest of items, of which given are set, as a Python function's parameters.
func (l *layout) bind(t *object.Thread, items []object.Value, given int, values []object.Value, keywords []*object.Str) error {
	for i, keyword := range keywords {
		switch at := l.positions.GetStr(keyword); {
		case at.IsNil():
			return t.UnexpectedKeyword(l.constructorName(), keyword.String(), l.namesWhere(func(int) bool { return true }))
		case !items[at.Int64()].IsNil():
			return t.TypeErrorf("%s() got multiple values for argument '%s'", l.constructorName(), keyword.String())
		default:
			items[at.Int64()] = values[i]
		}
	}
	defaults, _ := l.constructor.OwnAttr(nameDefaults).ExactItems()
	required, complete := len(items)-len(defaults), true
	if given > len(items) {
		return t.TooManyPositional(l.constructorName(), max(required, 0)+1, len(items)+1, given+1, 0)
	}
	for i := given; i < len(items); i++ {
		if i >= required {
			items[i] = items[i].Or(defaults[i-required])
		}
		complete = complete && !items[i].IsNil()
	}
	if !complete {
		return t.MissingArguments(l.constructorName(), "positional", l.namesWhere(func(i int) bool { return items[i].IsNil() }))
	}
	return t.Tick(len(items))
}

func (l *layout) namesWhere(include func(index int) bool) (names []string) {
	for i, name := range l.names() {
		if include(i) {
			names = append(names, name.AsStr().String())
		}
	}
	return names
}

func (l *layout) make(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	items, err := t.ToTuple(a[1])
	if err != nil {
		return object.Nil, err
	}
	if got := items.ExactTuple().Len(); got != len(l.names()) {
		return object.Nil, t.TypeErrorf("Expected %d arguments, got %d", len(l.names()), got)
	}
	return instantiate(t, a[0], items)
}

func (l *layout) replace(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	items := t.NewList(self.AsTuple().Items()...)
	changes := a[0].Or(t.NewDict().Value()).ExactDict()
	for i, name := range l.names()[:min(len(items.Items), len(l.names()))] {
		items.Items[i] = changes.DeleteStr(name.AsStr()).Or(items.Items[i])
	}
	if changes.Len() > 0 {
		unknown, err := t.Collect(changes.Value())
		if err != nil {
			return object.Nil, err
		}
		return object.Nil, t.TypeErrorf("Got unexpected field names: %s", t.Describe(unknown.Value()))
	}
	return t.CallMethod(self, nameMake, items.Value())
}

func (l *layout) asDict(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
	d, items := t.NewDict(), self.AsTuple().Items()
	for i, name := range l.names()[:min(len(items), len(l.names()))] {
		d.SetStr(t, name.AsStr(), items[i])
	}
	return d.Value(), t.Tick(4 * d.Len())
}

func (l *layout) repr(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
	items := self.AsTuple().Items()
	if len(items) < len(l.names()) {
		return object.Nil, t.TypeErrorf("not enough arguments for format string")
	} else if len(items) > len(l.names()) {
		return object.Nil, t.TypeErrorf("not all arguments converted during string formatting")
	}
	text := t.NewBuilder()
	text.Add(self.Type().Name())
	text.AddByte('(')
	for i, name := range l.names() {
		if i > 0 {
			text.Add(", ")
		}
		text.Add(name.AsStr().String())
		text.AddByte('=')
		if err := text.AddRepr(items[i]); err != nil {
			return object.Nil, err
		}
	}
	text.AddByte(')')
	return text.Str()
}
