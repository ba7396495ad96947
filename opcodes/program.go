package opcodes

import "strings"

// Program is one compiled source. It must not change once it has been loaded.
type Program struct {
	Filename string
	// Source is the text that spans refer to, with LF line ends.
	Source string
	// Codes holds the top-level code first, then every function and class body.
	// The top-level code returns the run's value. It has no parameters, or one
	// when compiled for eval or exec: the mapping that holds its local names.
	// Without one it may be a Coroutine, which is run in an event loop.
	Codes  []Code
	Consts []Const
	// Names holds the names of globals, attributes and modules, after NFKC
	// normalisation and private-name mangling.
	Names      []string
	Signatures []Signature
	// DunderUses records each read, write and deletion of a dunder attribute in
	// the source, in the order they are reported, so that the policy which runs
	// the program can check them before anything runs.
	DunderUses []DunderUse
	// Endings holds each statement that the top-level code can end with: the last
	// one, or the last of each branch if that is an if, try or with statement.
	Endings []Ending
}

// Ending is a statement after which a program has nothing left to do but to clean up.
type Ending struct {
	Span         Span
	IsAssignment bool
}

// Code is the body of a module, function or class.
type Code struct {
	Name, QualifiedName string
	// Doc is the docstring, when HasDoc is set. For the thunk of an annotation
	// it is the annotation's source text.
	Doc   string
	Flags Flags
	// Start is where in the source the definition starts, with any decorators.
	Start int32
	// Parameters are the first locals: the positional ones, of which the first
	// PositionalOnly cannot be named, the keyword-only ones, *args, **kwargs.
	Positional, PositionalOnly, KeywordOnly int
	// Locals names each local. A name that starts with a dot is hidden from
	// locals(), and is shown without the dot in error messages.
	Locals []string
	// FreeCount is how many of the last locals hold the closure's cells.
	FreeCount    int
	Instructions []Instruction
	// Spans gives each instruction's place in the source. It may be empty.
	Spans []Span
	// Handlers are sorted and do not overlap.
	Handlers []Handler
}

// Parameters returns the number of locals that a call binds.
func (c *Code) Parameters() int {
	n := c.Positional + c.KeywordOnly
	if c.Flags&VarArgs != 0 {
		n++
	}
	if c.Flags&VarKeywords != 0 {
		n++
	}
	return n
}

// Flags describes a Code.
type Flags uint16

// The flags of a Code.
const (
	VarArgs Flags = 1 << iota
	VarKeywords
	// Generator and Coroutine together make an asynchronous generator.
	Generator
	Coroutine
	// InClassBody marks a function that a def directly in a class body makes.
	// It may be called whatever its name.
	InClassBody
	// ClassBody takes the class's namespace as its one parameter.
	ClassBody
	HasDoc
	// HasDefaults, HasKeywordDefaults and HasAnnotator tell MakeFunction to pop
	// a tuple, a dict, and a function of no arguments that returns a dict.
	HasDefaults
	HasKeywordDefaults
	HasAnnotator
)

// Span is a range of bytes in a program's source.
type Span struct{ Start, End int32 }

// Handler catches what the instructions from Start up to End raise: the stack
// is cut to Depth, the exception is pushed, and Target runs next.
type Handler struct{ Start, End, Target, Depth int32 }

// Signature describes the arguments of a call or of a class pattern.
type Signature struct {
	Positional int
	// Keywords indexes Names. Their values follow the positional ones.
	Keywords []int32
}

// DunderUse is one use of a dunder attribute.
type DunderUse struct {
	Name string
	Span Span
}

// ConstKind is the type of a constant.
type ConstKind uint8

// The types of constants, and the fields of [Const] that each uses.
const (
	ConstNone      ConstKind = iota
	ConstEllipsis            //
	ConstBool                // Int is 0 or 1
	ConstInt                 // Int
	ConstBigInt              // Text is the big-endian magnitude, and Int is the sign
	ConstFloat               // Int is the IEEE 754 bits
	ConstImaginary           // Int is the IEEE 754 bits of the imaginary part
	ConstStr                 // Text is UTF-8, in which surrogates are allowed
	ConstBytes               // Text
	ConstTuple               // Items
	ConstFrozenSet           // Items, in the order they are added
)

// Const is a constant value.
type Const struct {
	Kind ConstKind
	Int  int64
	Text string
	// Items indexes constants that come before this one.
	Items []int32
}

// Position returns the 1-based line and column, in characters, of a byte offset.
func (p *Program) Position(offset int32) (line, column int) {
	before := p.Source[:min(max(int(offset), 0), len(p.Source))]
	column = 1
	for i := len(before) - 1; i >= 0 && before[i] != '\n'; i-- {
		if before[i]&0xC0 != 0x80 {
			column++
		}
	}
	return 1 + strings.Count(before, "\n"), column
}
