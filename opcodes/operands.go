package opcodes

// UnaryOp is the operand of Unary.
type UnaryOp uint8

// The unary operators.
const (
	Negative UnaryOp = iota
	Positive
	Invert
	Not
)

func (op UnaryOp) String() string { return [...]string{"-", "+", "~", "not"}[op] }

// BinaryOp is the operand of Binary.
type BinaryOp uint8

// The binary operators. InPlace is added to one for augmented assignment.
const (
	Add BinaryOp = iota
	Subtract
	Multiply
	MatMul
	TrueDivide
	FloorDivide
	Modulo
	Power
	LeftShift
	RightShift
	And
	Or
	Xor

	InPlace BinaryOp = 16
)

func (op BinaryOp) String() string {
	symbol := [...]string{"+", "-", "*", "@", "/", "//", "%", "**", "<<", ">>", "&", "|", "^"}[op&^InPlace]
	if op&InPlace != 0 {
		return symbol + "="
	}
	return symbol
}

// CompareOp is the operand of Compare.
type CompareOp uint8

// The comparisons.
const (
	Less CompareOp = iota
	LessEqual
	Equal
	NotEqual
	Greater
	GreaterEqual
	Is
	IsNot
	In
	NotIn
)

func (op CompareOp) String() string {
	return [...]string{"<", "<=", "==", "!=", ">", ">=", "is", "is not", "in", "not in"}[op]
}

// Conversion is what FormatValue applies before formatting.
type Conversion uint8

// The conversions of a replacement field.
const (
	NoConversion Conversion = iota
	ConvertStr
	ConvertRepr
	ConvertASCII
)

// FormatWithSpec, in FormatValue's operand, says that a format spec is on the stack.
const FormatWithSpec = 4

// Flags in the operands of the calls.
const (
	// CallMethod says that LoadMethod or LoadSuperMethod pushed the callable.
	CallMethod = 1
	// CallWithKeywords says that CallUnpacked has a dict of keywords.
	CallWithKeywords = 2
)

// AwaitContext tells Await which syntax it serves, for error messages.
type AwaitContext uint8

// The places that await.
const (
	AwaitExpression AwaitContext = iota
	AwaitEnter
	AwaitExit
	AwaitNext
)

// ImportMode tells Import which statement it serves.
type ImportMode uint8

// The forms of import. A relative module's name starts with its dots.
const (
	ImportTop    ImportMode = iota // import a.b pushes a
	ImportLeaf                     // import a.b as c pushes a.b
	ImportSource                   // from a.b import c pushes a.b
)

// MaxStarTargets is the most targets on either side of a starred one.
const MaxStarTargets = 1<<12 - 1

// StarOperand returns UnpackStar's operand for the targets around the starred one.
func StarOperand(before, after int) int { return before | after<<12 }

// StarTargets undoes StarOperand.
func StarTargets(arg int) (before, after int) { return arg & MaxStarTargets, arg >> 12 }

// IntrinsicOp is a rare operation that has no opcode of its own.
type IntrinsicOp uint8

// The intrinsics. A thunk is a function of no arguments that evaluates an
// expression lazily; where it is optional, None stands for its absence.
const (
	ListToTuple       IntrinsicOp = iota // list → tuple
	AssertionError                       // → the class, whatever the name is bound to
	Annotate                             // namespace name thunk →, for an annotation in a class body or at exec's top level
	MakeInterpolation                    // value expression conversion|None spec → Interpolation
	MakeTemplate                         // strings interpolations → Template, from two tuples
	MakeTypeVar                          // name bound constraints default → TypeVar, from three optional thunks
	MakeParamSpec                        // name default → ParamSpec
	MakeTypeVarTuple                     // name default → TypeVarTuple
	MakeTypeAlias                        // name parameters thunk → TypeAliasType
	GenericBase                          // parameters → Generic[*parameters]
	SetTypeParams                        // function parameters → function
	SplitGroup                           // exception|None class → rest|None match|None; a match becomes the one being handled
	MergeRaised                          // original list → exception|None, from what except* clauses raised, then the rest
	Display                              // x →, and prints its repr unless it is None
	AwaitedCallee                        // callable → itself, or for a tool that may be awaited, the form that gives a coroutine

	intrinsicCount
)

type intrinsicInfo struct {
	name         string
	pops, pushes int
}

var intrinsics = [intrinsicCount]intrinsicInfo{
	ListToTuple:       {"list_to_tuple", 1, 1},
	AssertionError:    {"assertion_error", 0, 1},
	Annotate:          {"annotate", 3, 0},
	MakeInterpolation: {"make_interpolation", 4, 1},
	MakeTemplate:      {"make_template", 2, 1},
	MakeTypeVar:       {"make_type_var", 4, 1},
	MakeParamSpec:     {"make_param_spec", 2, 1},
	MakeTypeVarTuple:  {"make_type_var_tuple", 2, 1},
	MakeTypeAlias:     {"make_type_alias", 3, 1},
	GenericBase:       {"generic_base", 1, 1},
	SetTypeParams:     {"set_type_params", 2, 1},
	SplitGroup:        {"split_group", 2, 2},
	MergeRaised:       {"merge_raised", 2, 1},
	Display:           {"display", 1, 0},
	AwaitedCallee:     {"awaited_callee", 1, 1},
}

func (op IntrinsicOp) String() string { return intrinsics[op].name }
