package syntax

// ConstKind is the type of a Constant.
type ConstKind uint8

// The kinds of constant.
const (
	NoneConst ConstKind = iota
	EllipsisConst
	BoolConst   // Int is 0 or 1
	IntConst    // Int
	BigIntConst // Big, which does not fit an int64
	FloatConst  // Float
	ImagConst   // Float is the imaginary part
	StrConst    // Str, in WTF-8
	BytesConst  // Str
)

// Operator is a binary operator.
type Operator uint8

// The binary operators.
const (
	Add Operator = iota
	Sub
	Mult
	MatMult
	Div
	Mod
	Pow
	LShift
	RShift
	BitOr
	BitXor
	BitAnd
	FloorDiv
)

// String returns the operator as it is written.
func (op Operator) String() string {
	return [...]string{"+", "-", "*", "@", "/", "%", "**", "<<", ">>", "|", "^", "&", "//"}[op]
}

// UnaryOperator is a prefix operator.
type UnaryOperator uint8

// The prefix operators.
const (
	Invert UnaryOperator = iota
	Not
	UAdd
	USub
)

// String returns the operator as it is written.
func (op UnaryOperator) String() string { return [...]string{"~", "not", "+", "-"}[op] }

// BoolOperator is and or or.
type BoolOperator uint8

// The short-circuit operators.
const (
	And BoolOperator = iota
	Or
)

// String returns the operator as it is written.
func (op BoolOperator) String() string { return [...]string{"and", "or"}[op] }

// CmpOperator is a comparison operator.
type CmpOperator uint8

// The comparison operators.
const (
	Eq CmpOperator = iota
	NotEq
	Lt
	LtE
	Gt
	GtE
	Is
	IsNot
	In
	NotIn
)

// String returns the operator as it is written.
func (op CmpOperator) String() string {
	return [...]string{"==", "!=", "<", "<=", ">", ">=", "is", "is not", "in", "not in"}[op]
}

// TypeParamKind tells T, *Ts and **P apart.
type TypeParamKind uint8

// The kinds of type parameter.
const (
	TypeVar TypeParamKind = iota
	TypeVarTuple
	ParamSpec
)

func (*FunctionDef) isStmt() {}
func (*ClassDef) isStmt()    {}
func (*Return) isStmt()      {}
func (*Delete) isStmt()      {}
func (*Assign) isStmt()      {}
func (*TypeAlias) isStmt()   {}
func (*AugAssign) isStmt()   {}
func (*AnnAssign) isStmt()   {}
func (*For) isStmt()         {}
func (*While) isStmt()       {}
func (*If) isStmt()          {}
func (*With) isStmt()        {}
func (*Match) isStmt()       {}
func (*Raise) isStmt()       {}
func (*Try) isStmt()         {}
func (*Assert) isStmt()      {}
func (*Import) isStmt()      {}
func (*ImportFrom) isStmt()  {}
func (*Global) isStmt()      {}
func (*Nonlocal) isStmt()    {}
func (*ExprStmt) isStmt()    {}
func (*Pass) isStmt()        {}
func (*Break) isStmt()       {}
func (*Continue) isStmt()    {}

func (*BoolOp) isExpr()         {}
func (*NamedExpr) isExpr()      {}
func (*BinOp) isExpr()          {}
func (*UnaryOp) isExpr()        {}
func (*Lambda) isExpr()         {}
func (*IfExp) isExpr()          {}
func (*Dict) isExpr()           {}
func (*Set) isExpr()            {}
func (*ListComp) isExpr()       {}
func (*SetComp) isExpr()        {}
func (*DictComp) isExpr()       {}
func (*GeneratorExp) isExpr()   {}
func (*Await) isExpr()          {}
func (*Yield) isExpr()          {}
func (*YieldFrom) isExpr()      {}
func (*Compare) isExpr()        {}
func (*Call) isExpr()           {}
func (*FormattedValue) isExpr() {}
func (*Interpolation) isExpr()  {}
func (*JoinedStr) isExpr()      {}
func (*TemplateStr) isExpr()    {}
func (*Constant) isExpr()       {}
func (*Attribute) isExpr()      {}
func (*Subscript) isExpr()      {}
func (*Starred) isExpr()        {}
func (*Name) isExpr()           {}
func (*List) isExpr()           {}
func (*Tuple) isExpr()          {}
func (*Slice) isExpr()          {}

func (*MatchValue) isPattern()     {}
func (*MatchSingleton) isPattern() {}
func (*MatchSequence) isPattern()  {}
func (*MatchMapping) isPattern()   {}
func (*MatchClass) isPattern()     {}
func (*MatchStar) isPattern()      {}
func (*MatchAs) isPattern()        {}
func (*MatchOr) isPattern()        {}
