package typing

import "github.com/capy/capy/vm/internal/object"

const (
	noTypeCheckRecipe  = "typing.no_type_check_decorator"
	transformRecipe    = "typing.dataclass_transform"
	protocolInitRecipe = "typing.Protocol.__init__"
	checkedRecipe      = "typing.checked annotation"
)

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("typing.variable", &variable{})
	c.Kind("typing.component", &component{})
	c.Kind("typing.ForwardRef", &forwardRef{})
	c.Kind("typing.alias", &alias{})
	c.Kind("typing.TypeAliasType", &typeAlias{})
	c.Kind("typing.NewType", &newType{})
	c.Kind("typing.totality", &totality{})
	c.Kind("typing.overloads", &overloads{})
	c.Recipe(noTypeCheckRecipe, object.Capturing(uncheckedDecorator))
	c.Recipe(transformRecipe, object.Capturing(transformDecorator))
	c.Recipe(protocolInitRecipe, object.Capturing(newProtocolInit))
	c.Recipe(checkedRecipe, object.Capturing(checkedThunk))
	c.Constant("typing.overload stub", object.Ref(overloadStub))
	c.Classes("typing.", aliasType, classAliasType, formType, anyMeta, forwardRefType, protocolMeta, factoryType,
		namedTupleMeta, namedTupleBase, typedDictMeta, typedDictBase, noDefault.Type())
}

func (l *lazy) describe(s *object.Snapshot, name string) {
	s.Optional(name, &l.value)
	s.Optional(name, &l.thunk)
}

func describeName(s *object.Snapshot, name *object.Value) {
	s.Value("__name__", name)
	s.Expect(*name, object.StrType)
}

func (v *variable) Describe(s *object.Snapshot) {
	describeName(s, &v.name)
	object.OneOf(s, &v.variety, object.OneType, object.ParameterList, object.ManyTypes)
	s.Flags(&v.covariant, &v.contravariant, &v.inferVariance)
	v.bound.describe(s, "__bound__")
	v.constraints.describe(s, "__constraints__")
	v.fallback.describe(s, "__default__")
	s.Attrs(&v.Attrs)
}

func (c *component) Describe(s *object.Snapshot) {
	object.OneOf(s, &c.class, paramSpecArgsType, paramSpecKwargsType)
	s.Link("__origin__", &c.origin, object.Fixed)
}

func (r *forwardRef) Describe(s *object.Snapshot) {
	object.Pointer(s, "__forward_arg__", &r.text, object.Fixed)
	s.Flags(&r.isBare)
}

func (a *alias) Describe(s *object.Snapshot) {
	s.Link("__origin__", &a.head, object.Fixed)
	object.Pointer(s, "__args__", &a.args, object.Fixed)
	object.Pointer(s, "__metadata__", &a.metadata, object.Optional|object.Fixed)
	_, isForm := a.head.Object().(*form)
	s.Require(a.args.Len() > 0 || a.metadata == nil && !a.isCallable() && (!isForm || a.head == object.Ref(literal)))
}

func (a *typeAlias) Describe(s *object.Snapshot) {
	describeName(s, &a.name)
	s.Optional("__module__", &a.module)
	s.Value("__type_params__", &a.parameters)
	s.Expect(a.parameters, object.TupleType)
	a.value.describe(s, "__value__")
	s.Require(!a.value.isAbsent())
}

func (n *newType) Describe(s *object.Snapshot) {
	describeName(s, &n.name)
	s.Link("__supertype__", &n.supertype, object.Fixed)
	s.Attrs(&n.Attrs)
}

func (k *totality) Describe(s *object.Snapshot) { object.Own(s, &k.totals) }

func (all *overloads) Describe(s *object.Snapshot) {
	object.Own(s, &all.byName)
	for _, functions := range all.byName.All() {
		s.Require(functions.ExactList() != nil)
	}
}
