package object

// The core classes. Each one's definition is beside its methods.
var (
	ObjectType = declareType("object", objectClass{})
	TypeType   = NewType("type", typeClass{})

	NoneType           = NewType("NoneType", noneClass{})
	NotImplementedType = NewType("NotImplementedType", notImplementedClass{})
	EllipsisType       = NewType("ellipsis", ellipsisClass{})

	IntType     = NewType("int", intClass{})
	BoolType    = NewType("bool", boolClass{}, IntType)
	FloatType   = NewType("float", floatClass{})
	ComplexType = NewType("complex", complexClass{})

	StrType        = NewType("str", strClass{})
	BytesType      = NewType("bytes", bytesClass{})
	ByteArrayType  = NewType("bytearray", byteArrayClass{})
	MemoryViewType = NewType("memoryview", memoryViewClass{})

	TupleType        = NewType("tuple", tupleClass{})
	ListType         = NewType("list", listClass{})
	DictType         = NewType("dict", dictClass{})
	MappingProxyType = NewType("mappingproxy", mappingProxyClass{})
	SetType          = NewType("set", setClass{})
	FrozenSetType    = NewType("frozenset", frozenSetClass{})
	RangeType        = NewType("range", rangeClass{})
	SliceType        = NewType("slice", sliceClass{})

	PropertyType     = NewType("property", propertyClass{})
	ClassMethodType  = NewType("classmethod", classMethodClass{})
	StaticMethodType = NewType("staticmethod", staticMethodClass{})
	SuperType        = NewType("super", superClass{})
	ModuleType       = NewType("module", moduleClass{})
	MethodType       = NewType("method", methodClass{})
	CellType         = NewType("cell", opaqueClass{})

	BuiltinFunctionType       = NewType("builtin_function_or_method", builtinClass{})
	MethodDescriptorType      = NewType("method_descriptor", builtinClass{binds: true})
	ClassMethodDescriptorType = NewType("classmethod_descriptor", builtinClass{binds: true})
	WrapperDescriptorType     = NewType("wrapper_descriptor", builtinClass{binds: true})
	MethodWrapperType         = NewType("method-wrapper", builtinClass{})
	GetSetType                = NewType("getset_descriptor", getSetClass{})
	MemberType                = NewType("member_descriptor", memberClass{})

	GenericAliasType = NewType("types.GenericAlias", genericAliasClass{})
	UnionType        = NewType("typing.Union", unionClass{})
)

var typeOfKind = [kindCount]*Type{
	KindInt: IntType, KindFloat: FloatType, KindBool: BoolType, KindNone: NoneType, KindBigInt: IntType,
	KindStr: StrType, KindTuple: TupleType, KindList: ListType, KindDict: DictType,
}

// opaqueClass defines a class that adds nothing to object and cannot be instantiated.
type opaqueClass struct{}

func (opaqueClass) Define(b *TypeBuilder) { b.NoConstructor() }

// NewOpaqueType declares a class whose instances are only passed around.
func NewOpaqueType(name string) *Type { return NewType(name, opaqueClass{}) }
