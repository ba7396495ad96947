package syntax

// kind is the kind of a token. Soft keywords are names.
type kind uint8

const (
	tFailed  kind = iota // what the parser sees once it has failed
	tError               // where the scanner gave up
	tUnknown             // $, ?, ` or <>
	tEOF
	tNewline
	tIndent
	tDedent
	tName
	tNumber
	tString
	tFStart  // the prefix and opening quote of an f-string or t-string
	tFMiddle // literal text inside one
	tFEnd    // its closing quote

	tLParen
	tRParen
	tLBracket
	tRBracket
	tLBrace
	tRBrace
	tComma
	tColon
	tSemicolon
	tDot
	tEllipsis
	tArrow
	tAssign
	tWalrus
	tAugAssign // the token's flags hold its Operator
	tBang
	tTilde

	// In the order of Operator.
	tPlus
	tMinus
	tStar
	tAt
	tSlash
	tPercent
	tStarStar
	tLShift
	tRShift
	tPipe
	tCaret
	tAmp
	tSlashSlash

	// In the order of CmpOperator.
	tEq
	tNotEq
	tLt
	tLtE
	tGt
	tGtE

	tFalse
	tNone
	tTrue
	tAnd
	tAs
	tAssert
	tAsync
	tAwait
	tBreak
	tClass
	tContinue
	tDef
	tDel
	tElif
	tElse
	tExcept
	tFinally
	tFor
	tFrom
	tGlobal
	tIf
	tImport
	tIn
	tIs
	tLambda
	tNonlocal
	tNot
	tOr
	tPass
	tRaise
	tReturn
	tTry
	tWhile
	tWith
	tYield
)

// Flags of string tokens, and of the colon that starts a format spec.
const (
	rawString uint8 = 1 << iota
	bytesString
	formatString
	templateString
	tripleQuoted
	hasEscapes // a backslash, or a doubled brace
)

// Flags of number tokens.
const (
	decimalNumber uint8 = iota
	prefixedNumber
	floatNumber
	imagNumber
)

// nonASCIIName flags a name that needs normalising.
const nonASCIIName uint8 = 1

type token struct {
	Span
	kind  kind
	flags uint8
	level uint8 // the brackets open after this token
}

// Properties of token kinds.
const (
	// opensOperand marks what starts an expression and cannot continue one.
	opensOperand uint8 = 1 << iota
	// opensExpr marks all that starts an expression.
	opensExpr
	// closesExpr marks the usual tokens after a complete expression.
	closesExpr

	operandOnly = opensOperand | opensExpr
)

var kindProperties = [256]uint8{
	tName: operandOnly, tNumber: operandOnly, tString: operandOnly, tFStart: operandOnly,
	tLBrace: operandOnly, tEllipsis: operandOnly, tTilde: operandOnly, tFalse: operandOnly,
	tNone: operandOnly, tTrue: operandOnly, tAwait: operandOnly, tLambda: operandOnly, tNot: operandOnly,
	tLParen: opensExpr, tLBracket: opensExpr, tPlus: opensExpr, tMinus: opensExpr,
	tComma: closesExpr, tColon: closesExpr, tAssign: closesExpr, tAugAssign: closesExpr,
	tRParen: closesExpr, tRBracket: closesExpr, tRBrace: closesExpr, tNewline: closesExpr,
}

func (k kind) is(property uint8) bool { return kindProperties[k]&property != 0 }

// opensElement reports whether k starts an expression or a starred one.
func (k kind) opensElement() bool { return k == tStar || k.is(opensExpr) }

// keyword returns the kind of a word: tName unless it is a hard keyword.
func keyword(word string) kind {
	switch word {
	case "False":
		return tFalse
	case "None":
		return tNone
	case "True":
		return tTrue
	case "and":
		return tAnd
	case "as":
		return tAs
	case "assert":
		return tAssert
	case "async":
		return tAsync
	case "await":
		return tAwait
	case "break":
		return tBreak
	case "class":
		return tClass
	case "continue":
		return tContinue
	case "def":
		return tDef
	case "del":
		return tDel
	case "elif":
		return tElif
	case "else":
		return tElse
	case "except":
		return tExcept
	case "finally":
		return tFinally
	case "for":
		return tFor
	case "from":
		return tFrom
	case "global":
		return tGlobal
	case "if":
		return tIf
	case "import":
		return tImport
	case "in":
		return tIn
	case "is":
		return tIs
	case "lambda":
		return tLambda
	case "nonlocal":
		return tNonlocal
	case "not":
		return tNot
	case "or":
		return tOr
	case "pass":
		return tPass
	case "raise":
		return tRaise
	case "return":
		return tReturn
	case "try":
		return tTry
	case "while":
		return tWhile
	case "with":
		return tWith
	case "yield":
		return tYield
	}
	return tName
}

// punctuation gives the token that a character is on its own.
var punctuation = [256]kind{
	'(': tLParen, ')': tRParen, '[': tLBracket, ']': tRBracket, '{': tLBrace, '}': tRBrace,
	',': tComma, ':': tColon, ';': tSemicolon, '.': tDot, '=': tAssign, '!': tBang, '~': tTilde,
	'+': tPlus, '-': tMinus, '*': tStar, '@': tAt, '/': tSlash, '%': tPercent,
	'|': tPipe, '^': tCaret, '&': tAmp, '<': tLt, '>': tGt,
	'$': tUnknown, '?': tUnknown, '`': tUnknown,
}

// Classes of bytes. The first three can be part of a name.
const (
	cLetter = 'a'
	cDigit  = 'd'
	cHigh   = 'h' // part of a non-ASCII character
	cSpace  = ' '
)

const (
	highBytes = "hhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhh"
	byteClass = "......... .. ..................." +
		" ...............dddddddddd......" +
		".aaaaaaaaaaaaaaaaaaaaaaaaaa....a" +
		".aaaaaaaaaaaaaaaaaaaaaaaaaa....." +
		highBytes + highBytes + highBytes + highBytes
)

func isNameByte(c byte) bool { return byteClass[c] >= cLetter }

func isDigit(c byte) bool { return c-'0' < 10 }

// digitValue returns the value of a hexadecimal digit, or 16.
func digitValue(c byte) uint8 {
	switch {
	case isDigit(c):
		return c - '0'
	case (c|0x20)-'a' < 6:
		return (c | 0x20) - 'a' + 10
	}
	return 16
}
