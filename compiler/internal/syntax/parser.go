package syntax

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/capy/capy/internal/ucd"
)

// FrontEnd stands in for this package's parser. It receives normalised source, and
// reports a fault in it as an *Error. Its tree must be no deeper than MaxDepth.
// For a tree of more than maxNodes, which bounds its memory, it returns ErrTooManyTokens.
type FrontEnd func(source string, mode Mode, maxNodes int) (*Module, error)

// Mode says what a source must be.
type Mode uint8

// The modes of Parse.
const (
	ModuleMode Mode = iota // statements
	EvalMode               // one expression, as eval takes it
)

// MaxDepth bounds chains of operators, calls, attributes, lambdas and elifs, so
// that passes over a tree may recurse. Brackets and blocks, which have bounds of
// their own, add a few levels each: no tree is twice as deep as this.
const MaxDepth = 4000

// ErrTooManyTokens reports that a source passes [Parser.MaxTokens].
var ErrTooManyTokens = errors.New("too many tokens")

// maxRetained is the largest source whose memory a Parser keeps for reuse.
const maxRetained = 32 << 10

// Parser parses one source after another, reusing its memory. The zero value is
// ready for use. It is not safe for concurrent use.
//
// Errors are sticky: after the first, the current token is tFailed for good, so
// every rule returns at once with a placeholder.
type Parser struct {
	// Poll, if set, is called every few thousand tokens. An error from it ends
	// the parse, and Parse returns it as it is.
	Poll func() error
	// MaxTokens, if set, ends the parse with ErrTooManyTokens soon after that many.
	MaxTokens int

	scanner
	state
	module Module

	nodes          nodeArenas
	exprs          lists[Expr]
	stmts          lists[Stmt]
	keywords       lists[*Keyword]
	params         lists[*Arg]
	comparisons    lists[CmpOperator]
	comprehensions lists[*Comprehension]
}

// state is the parser's place in the tokens.
type state struct {
	tok      kind // of the current token
	pos      int  // its index
	pause    int  // the index at which next takes its slow path
	depth    int  // of the node being parsed
	reach    int  // the greatest depth in the operand being parsed
	repeated int  // bytes of source that replacement fields have echoed

	err      *Error
	vague    bool // err says no more than "invalid syntax"
	probing  bool // a diagnosis is looking ahead, and must not start another
	probed   int  // tokens that such diagnoses have read
	furthest int  // the last token that an abandoned attempt saw
}

// Parse parses src with a Parser of its own, so the tree stays valid.
func Parse(src string, mode Mode) (*Module, error) { return new(Parser).Parse(src, mode) }

// Parse parses src. A fault in it is an *Error whose span refers to
// Normalize(src). The tree's nodes and slices belong to p, and are valid until
// the next Parse or Reset; its strings and big integers may be kept for good.
func (p *Parser) Parse(src string, mode Mode) (*Module, error) {
	p.Reset()
	src = Normalize(src)
	if err := checkText(src); err != nil {
		return nil, err
	}
	start := 0
	if mode == EvalMode {
		start = len(src) - len(strings.TrimLeft(src, " \t"))
	}
	if p.scan(src, start, cmp.Or(p.MaxTokens, stopped), p.Poll); p.aborted != nil {
		return nil, p.aborted
	}
	p.state = state{tok: p.tokens[0].kind, pause: pollInterval}
	if mode == EvalMode {
		p.evalInput()
	} else {
		p.statementsUntil(tEOF)
	}
	switch {
	case p.aborted != nil:
		return nil, p.aborted
	case p.err != nil:
		return nil, p.verdict()
	}
	p.module = Module{src, p.stmts.finish(0)}
	return &p.module, nil
}

// Reset ends the life of the last tree, and frees its memory if it was large,
// so that p can wait in a pool.
func (p *Parser) Reset() {
	if len(p.tokens) == 0 {
		return
	}
	if len(p.src) > maxRetained {
		*p = Parser{Poll: p.Poll, MaxTokens: p.MaxTokens}
		return
	}
	p.src, p.tokens, p.poll = "", p.tokens[:0], nil
	p.nodes.reset()
	p.exprs.reset()
	p.stmts.reset()
	p.keywords.reset()
	p.params.reset()
	p.comparisons.reset()
	p.comprehensions.reset()
}

// checkText refuses what the scanner assumes away.
func checkText(src string) *Error {
	if len(src) >= stopped {
		return &Error{Message: "source code is too large"}
	}
	if i := strings.IndexByte(src, 0); i >= 0 {
		return &Error{SyntaxError, "source code string cannot contain null bytes", Span{int32(i), int32(i + 1)}}
	}
	if i := invalidUTF8(src); i >= 0 {
		message := fmt.Sprintf("source code is not valid UTF-8: cannot decode byte 0x%02x", src[i])
		return &Error{SyntaxError, message, Span{int32(i), int32(i + 1)}}
	}
	return nil
}

// invalidUTF8 returns the offset of the first byte that is not UTF-8, or -1.
func invalidUTF8(text string) int {
	if !utf8.ValidString(text) {
		for i, r := range text {
			if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
				return i
			}
		}
	}
	return -1
}

// evalInput pushes the one statement of EvalMode.
//
//	eval: expression (',' expression)* [','] NEWLINE* EOF
func (p *Parser) evalInput() {
	start := p.start()
	value := p.tupleOf((*Parser).expression)
	p.stmts.push(p.nodes.exprStmts.put(ExprStmt{p.span(start), value}))
	p.accept(tNewline)
	if p.tok != tEOF {
		p.unexpected()
	}
}

// next moves to the next token. No rule consumes tEOF or tError.
func (p *Parser) next() {
	if p.pos >= p.pause && p.halted() {
		return
	}
	p.pos++
	p.tok = p.tokens[p.pos].kind
}

// halted polls the host, and reports whether the parse has failed.
func (p *Parser) halted() bool {
	if p.err == nil && p.aborted == nil && p.poll != nil {
		p.aborted = p.poll()
	}
	if p.aborted != nil {
		p.fail(p.here(), "interrupted")
	}
	if p.err == nil {
		p.pause = p.pos + pollInterval
	}
	return p.err != nil
}

func (p *Parser) token() *token { return &p.tokens[p.pos] }

// peek returns the kind of the token one or two places ahead.
func (p *Parser) peek(n int) kind { return p.tokens[p.pos+n].kind }

func (p *Parser) here() Span { return p.tokens[p.pos].Span }

func (p *Parser) start() int32 { return p.tokens[p.pos].Start }

// span returns the extent from start to the end of the last token consumed.
func (p *Parser) span(start int32) Span { return Span{start, p.tokens[max(p.pos-1, 0)].End} }

func (p *Parser) text(s Span) string { return p.src[s.Start:s.End] }

// atWord reports whether the current token is the given soft keyword.
func (p *Parser) atWord(word string) bool { return p.tok == tName && p.text(p.here()) == word }

func (p *Parser) accept(k kind) bool {
	if p.tok != k {
		return false
	}
	p.next()
	return true
}

func (p *Parser) expect(k kind) {
	if p.tok == k {
		p.next()
	} else {
		p.unexpected()
	}
}

// identifier consumes a name and returns it, normalised.
func (p *Parser) identifier() string {
	if p.tok != tName {
		p.unexpected()
		return ""
	}
	t := p.token()
	name := p.text(t.Span)
	if t.flags == nonASCIIName {
		name = ucd.Normalize(ucd.NFKC, name)
	}
	p.next()
	return name
}

// descend notes that a rule is about to recurse. The caller restores p.depth.
func (p *Parser) descend() {
	if p.depth++; p.depth > MaxDepth {
		p.failTooComplex()
	}
}

// sink notes that the operand parsed so far becomes the child of a new node.
func (p *Parser) sink() {
	if p.reach++; p.reach > MaxDepth {
		p.failTooComplex()
	}
}
