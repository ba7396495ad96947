package syntax

import "errors"

// Mode says what a source must be.
type Mode uint8

// The modes of Parse.
const (
	ModuleMode Mode = iota // statements
	EvalMode               // one expression, as eval takes it
)

// MaxDepth bounds the depth of a parsed tree, so that passes over it may recurse.
const MaxDepth = 4000

// Parser parses one source after another, reusing its memory. The zero value is
// ready for use. It is not safe for concurrent use.
type Parser struct {
	// Poll, if set, is called every few thousand tokens. An error from it ends
	// the parse, and Parse returns it as it is.
	Poll func() error
}

// Parse parses src. A fault in it is an *Error whose span refers to
// Normalize(src). The tree's nodes and slices belong to p, and are valid until
// the next Parse or Reset; its strings and big integers may be kept for good.
func (p *Parser) Parse(src string, mode Mode) (*Module, error) {
	return nil, errors.ErrUnsupported
}

// Reset lets go of the last tree and its source, so that p can wait in a pool.
func (p *Parser) Reset() {}

// Parse parses src with a Parser of its own, so the tree stays valid.
func Parse(src string, mode Mode) (*Module, error) { return new(Parser).Parse(src, mode) }
