package object

// Annotation is one annotated name of a class body.
type Annotation struct {
	Name *Str
	// Thunk evaluates the annotation when called without arguments. It raises
	// NameError for a forward reference that is not defined yet.
	Thunk Value
	// Source is the annotation as it was written.
	Source string
}

// Annotations returns the annotations of the class's own body, in order.
func (class *Type) Annotations() []Annotation { return nil }

// NewClass runs the rest of a class statement: it resolves bases and the metaclass, prepares the
// namespace, lets fill populate it, and calls the metaclass. keywords may be nil.
func (t *Thread) NewClass(name *Str, bases []Value, keywords *Dict, fill func(namespace Value) error) (Value, error) {
	return Nil, nil
}

// MakeClass is type.__new__.
func (t *Thread) MakeClass(meta *Type, name *Str, bases []Value, namespace, keywords *Dict) (*Type, error) {
	return nil, nil
}

// SetClassAttr sets an attribute of a script's class, past any metaclass and without the policy. Nil deletes it.
func (t *Thread) SetClassAttr(class *Type, name *Str, value Value) error { return nil }

// TypeGetAttr is type.__getattribute__ without the policy. It returns Nil for a miss.
func TypeGetAttr(t *Thread, v Value, name *Str) (Value, error) { return Nil, nil }

// Dir returns dir(v).
func (t *Thread) Dir(v Value) (Value, error) { return Nil, nil }

// NewProperty returns property(get, set); set may be Nil.
func (t *Thread) NewProperty(get, set Value) Value { return Nil }

// NewClassMethod returns classmethod(fn).
func (t *Thread) NewClassMethod(fn Value) Value { return Nil }

// NewStaticMethod returns staticmethod(fn).
func (t *Thread) NewStaticMethod(fn Value) Value { return Nil }

// NewSuper returns super(class, self).
func (t *Thread) NewSuper(class, self Value) (Value, error) { return Nil, nil }

// DefaultRepr returns object.__repr__(v).
func DefaultRepr(t *Thread, v Value) (Value, error) { return Nil, nil }

type GetSet struct {
	Header
	name  string
	owner *Type
	get   UnaryFunc
	set   func(t *Thread, self, value Value) error
}

func (*GetSet) Type() *Type  { return GetSetType }
func (*GetSet) Walk(*Walker) {}

type Member struct {
	Header
	name  *Str
	owner *Type
	index int32
}

func (*Member) Type() *Type  { return MemberType }
func (*Member) Walk(*Walker) {}

type builtinClass struct{ binds bool }

func (builtinClass) Define(*TypeBuilder) {}

type objectClass struct{}

func (objectClass) Define(*TypeBuilder) {}

type typeClass struct{}

func (typeClass) Define(*TypeBuilder) {}

type propertyClass struct{}

func (propertyClass) Define(*TypeBuilder) {}

type classMethodClass struct{}

func (classMethodClass) Define(*TypeBuilder) {}

type staticMethodClass struct{}

func (staticMethodClass) Define(*TypeBuilder) {}

type superClass struct{}

func (superClass) Define(*TypeBuilder) {}

type methodClass struct{}

func (methodClass) Define(*TypeBuilder) {}

type getSetClass struct{}

func (getSetClass) Define(*TypeBuilder) {}

type memberClass struct{}

func (memberClass) Define(*TypeBuilder) {}
