// Package syntax turns Python 3.14 source into a syntax tree.
//
// Nodes and their fields are named as in Python's ast module, and have the same
// extents. They carry no Load, Store or Del context: that follows from where a
// node stands. The parser has already checked that every target can be assigned
// or deleted. Like CPython's, it leaves to later passes what needs more context:
// 'return' outside a function, repeated parameters or keywords, a misplaced or
// repeated starred expression, assignment to __debug__, a bare 'except:' that is
// not last, unreachable patterns and so on.
//
// Strings are WTF-8: a lone surrogate is its three-byte encoding, and two
// surrogates are never merged. Identifiers are NFKC-normalised. An absent
// identifier is "", and an absent node is nil.
package syntax

import "math/big"

// Span is a half-open range of byte offsets into the normalised source.
type Span struct{ Start, End int32 }

// Pos returns the span. Every node embeds a Span, and so has this method.
func (s Span) Pos() Span { return s }

// Node is any node of the tree.
type Node interface{ Pos() Span }

// Expr is an expression: a pointer to one of the expression structs.
type Expr interface {
	Node
	isExpr()
}

// Stmt is a statement: a pointer to one of the statement structs.
type Stmt interface {
	Node
	isStmt()
}

// Pattern is a pattern of a match statement: a pointer to a Match* struct.
type Pattern interface {
	Node
	isPattern()
}

// Module is the result of a parse.
type Module struct {
	// Source is the text that spans refer to: no BOM, and LF line ends.
	Source string
	// Body holds the statements. In EvalMode it is one *ExprStmt.
	Body []Stmt
}

// Statements.
type (
	// FunctionDef is def or async def. Its span leaves out the decorators.
	FunctionDef struct {
		Span
		Async      bool
		Name       string
		Args       *Arguments // never nil
		Body       []Stmt
		Decorators []Expr
		Returns    Expr
		TypeParams []*TypeParam
	}
	// ClassDef is a class statement. Its span leaves out the decorators.
	ClassDef struct {
		Span
		Name       string
		Bases      []Expr
		Keywords   []*Keyword
		Body       []Stmt
		Decorators []Expr
		TypeParams []*TypeParam
	}
	// Return is return, with or without a value.
	Return struct {
		Span
		Value Expr
	}
	// Delete is del Targets.
	Delete struct {
		Span
		Targets []Expr
	}
	// Assign is Targets[0] = Targets[1] = ... = Value.
	Assign struct {
		Span
		Targets []Expr
		Value   Expr
	}
	// TypeAlias is type Name[TypeParams] = Value.
	TypeAlias struct {
		Span
		Name       *Name
		TypeParams []*TypeParam
		Value      Expr
	}
	// AugAssign is Target Op= Value.
	AugAssign struct {
		Span
		Target Expr
		Op     Operator
		Value  Expr
	}
	// AnnAssign is Target: Annotation, with or without a value.
	AnnAssign struct {
		Span
		Target     Expr
		Annotation Expr
		Value      Expr
		Simple     bool // Target is a name without parentheses
	}
	// For is for or async for.
	For struct {
		Span
		Async  bool
		Target Expr
		Iter   Expr
		Body   []Stmt
		OrElse []Stmt
	}
	// While is a while loop.
	While struct {
		Span
		Test   Expr
		Body   []Stmt
		OrElse []Stmt
	}
	// If is an if statement. An elif is an OrElse of one *If.
	If struct {
		Span
		Test   Expr
		Body   []Stmt
		OrElse []Stmt
	}
	// With is with or async with.
	With struct {
		Span
		Async bool
		Items []*WithItem
		Body  []Stmt
	}
	// Match is a match statement.
	Match struct {
		Span
		Subject Expr
		Cases   []*MatchCase
	}
	// Raise is raise Exc from Cause; either may be absent.
	Raise struct {
		Span
		Exc   Expr
		Cause Expr
	}
	// Try is a try statement.
	Try struct {
		Span
		Star      bool // the handlers are except*
		Body      []Stmt
		Handlers  []*ExceptHandler
		OrElse    []Stmt
		FinalBody []Stmt
	}
	// Assert is assert Test, with or without a message.
	Assert struct {
		Span
		Test Expr
		Msg  Expr
	}
	// Import is import Names.
	Import struct {
		Span
		Names []*Alias
	}
	// ImportFrom is from Module import Names, after Level dots.
	ImportFrom struct {
		Span
		Module string
		Names  []*Alias
		Level  int
	}
	// Global is global Names.
	Global struct {
		Span
		Names []string
	}
	// Nonlocal is nonlocal Names.
	Nonlocal struct {
		Span
		Names []string
	}
	// ExprStmt is an expression used as a statement: Python's ast.Expr.
	ExprStmt struct {
		Span
		Value Expr
	}
	// Pass is pass.
	Pass struct{ Span }
	// Break is break.
	Break struct{ Span }
	// Continue is continue.
	Continue struct{ Span }
)

// Expressions.
type (
	// BoolOp is two or more Values joined by and, or by or.
	BoolOp struct {
		Span
		Op     BoolOperator
		Values []Expr
	}
	// NamedExpr is Target := Value.
	NamedExpr struct {
		Span
		Target *Name
		Value  Expr
	}
	// BinOp is Left Op Right.
	BinOp struct {
		Span
		Left  Expr
		Op    Operator
		Right Expr
	}
	// UnaryOp is Op Operand. A negative literal is one too.
	UnaryOp struct {
		Span
		Op      UnaryOperator
		Operand Expr
	}
	// Lambda is lambda Args: Body.
	Lambda struct {
		Span
		Args *Arguments // never nil
		Body Expr
	}
	// IfExp is Body if Test else OrElse.
	IfExp struct {
		Span
		Test   Expr
		Body   Expr
		OrElse Expr
	}
	// Dict is a dict display. A nil key stands for **value.
	Dict struct {
		Span
		Keys   []Expr
		Values []Expr
	}
	// Set is a set display.
	Set struct {
		Span
		Elts []Expr
	}
	// ListComp is a list comprehension.
	ListComp struct {
		Span
		Elt        Expr
		Generators []*Comprehension
	}
	// SetComp is a set comprehension.
	SetComp struct {
		Span
		Elt        Expr
		Generators []*Comprehension
	}
	// DictComp is a dict comprehension.
	DictComp struct {
		Span
		Key        Expr
		Value      Expr
		Generators []*Comprehension
	}
	// GeneratorExp is a generator expression.
	GeneratorExp struct {
		Span
		Elt        Expr
		Generators []*Comprehension
	}
	// Await is await Value.
	Await struct {
		Span
		Value Expr
	}
	// Yield is yield, with or without a value.
	Yield struct {
		Span
		Value Expr
	}
	// YieldFrom is yield from Value.
	YieldFrom struct {
		Span
		Value Expr
	}
	// Compare is Left Ops[0] Comparators[0] Ops[1] Comparators[1] ...
	Compare struct {
		Span
		Left        Expr
		Ops         []CmpOperator
		Comparators []Expr
	}
	// Call is Func(Args, Keywords). Args may hold *Starred.
	Call struct {
		Span
		Func     Expr
		Args     []Expr
		Keywords []*Keyword
	}
	// FormattedValue is a replacement field of an f-string or of a format spec.
	// For {x=} the parser has added the text before it, and the implied !r.
	FormattedValue struct {
		Span
		Value      Expr
		Conversion byte       // 0, 's', 'r' or 'a'
		FormatSpec *JoinedStr // nil without a colon
	}
	// Interpolation is a replacement field of a t-string.
	Interpolation struct {
		Span
		Value      Expr
		Str        string     // the expression's text
		Conversion byte       // 0, 's', 'r' or 'a'
		FormatSpec *JoinedStr // nil without a colon
	}
	// JoinedStr is an f-string: *FormattedValue and non-empty *Constant
	// values, with no two constants side by side.
	JoinedStr struct {
		Span
		Values []Expr
	}
	// TemplateStr is a t-string: *Interpolation and non-empty *Constant
	// values, with no two constants side by side.
	TemplateStr struct {
		Span
		Values []Expr
	}
	// Constant is a literal. Kind says which field holds the value.
	Constant struct {
		Span
		Kind  ConstKind
		Int   int64
		Float float64
		Str   string
		Big   *big.Int
	}
	// Attribute is Value.Attr.
	Attribute struct {
		Span
		Value Expr
		Attr  string
	}
	// Subscript is Value[Slice].
	Subscript struct {
		Span
		Value Expr
		Slice Expr
	}
	// Starred is *Value.
	Starred struct {
		Span
		Value Expr
	}
	// Name is a variable.
	Name struct {
		Span
		ID string
	}
	// List is a list display.
	List struct {
		Span
		Elts []Expr
	}
	// Tuple is a tuple display. Its span includes its parentheses, if any.
	Tuple struct {
		Span
		Elts []Expr
	}
	// Slice is Lower:Upper:Step in a subscript; each may be absent.
	Slice struct {
		Span
		Lower Expr
		Upper Expr
		Step  Expr
	}
)

// Patterns.
type (
	// MatchValue compares with a literal or a dotted name.
	MatchValue struct {
		Span
		Value Expr
	}
	// MatchSingleton matches None, True or False.
	MatchSingleton struct {
		Span
		Value *Constant
	}
	// MatchSequence matches a sequence. Patterns may hold *MatchStar.
	MatchSequence struct {
		Span
		Patterns []Pattern
	}
	// MatchMapping is {Keys[0]: Patterns[0], ..., **Rest}.
	MatchMapping struct {
		Span
		Keys     []Expr
		Patterns []Pattern
		Rest     string
	}
	// MatchClass is Cls(Patterns, KwdAttrs[0]=KwdPatterns[0], ...).
	MatchClass struct {
		Span
		Cls         Expr
		Patterns    []Pattern
		KwdAttrs    []string
		KwdPatterns []Pattern
	}
	// MatchStar is *Name, or *_ when Name is "".
	MatchStar struct {
		Span
		Name string
	}
	// MatchAs is Pattern as Name; a capture without Pattern; _ without either.
	MatchAs struct {
		Span
		Pattern Pattern
		Name    string
	}
	// MatchOr is two or more alternatives.
	MatchOr struct {
		Span
		Patterns []Pattern
	}
)

// Parts of statements and expressions.
type (
	// Arguments lists the parameters of a function or lambda.
	Arguments struct {
		PosOnlyArgs []*Arg
		Args        []*Arg
		VarArg      *Arg
		KwOnlyArgs  []*Arg
		KwDefaults  []Expr // one for each of KwOnlyArgs, nil where there is none
		KwArg       *Arg
		Defaults    []Expr // of the last positional parameters
	}
	// Arg is one parameter. VarArg's annotation may be a *Starred.
	Arg struct {
		Span
		Name       string
		Annotation Expr
	}
	// Keyword is Arg=Value in a call, or **Value when Arg is "".
	Keyword struct {
		Span
		Arg   string
		Value Expr
	}
	// Alias is Name as AsName in an import. Name may be dotted, or "*".
	Alias struct {
		Span
		Name   string
		AsName string
	}
	// WithItem is ContextExpr as OptionalVars.
	WithItem struct {
		Span
		ContextExpr  Expr
		OptionalVars Expr
	}
	// Comprehension is one for clause with the if clauses after it.
	Comprehension struct {
		Span
		Async  bool
		Target Expr
		Iter   Expr
		Ifs    []Expr
	}
	// ExceptHandler is except Type as Name: Body.
	ExceptHandler struct {
		Span
		Type Expr
		Name string
		Body []Stmt
	}
	// MatchCase is case Pattern if Guard: Body.
	MatchCase struct {
		Span
		Pattern Pattern
		Guard   Expr
		Body    []Stmt
	}
	// TypeParam is Name: Bound = Default, *Name or **Name.
	TypeParam struct {
		Span
		Kind    TypeParamKind
		Name    string
		Bound   Expr
		Default Expr
	}
)
