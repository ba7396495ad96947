// Package regex is a backtracking engine for the patterns of Python's re module.
//
// Patterns and subjects are Go strings: WTF-8 for str, raw for bytes. Positions
// in a subject are byte offsets. [Compile] parses a pattern into a tree, emits
// instructions and works out which bytes can follow each of them; a [Matcher]
// uses that to skip hopeless starts, branches and retreats. Every step is charged
// to a meter, and the backtrack stack is scratch memory.
package regex

import (
	"fmt"

	"github.com/capy/capy/vm/internal/meter"
)

// Flags are the option bits of a pattern, with Python's values.
type Flags int32

// The flags of Python's re module.
const (
	IgnoreCase Flags = 2 << iota
	Locale
	Multiline
	DotAll
	Unicode
	Verbose
	Debug
	ASCII

	alphabetFlags = Locale | Unicode | ASCII
)

// ErrorKind says which Python exception an [Error] stands for.
type ErrorKind uint8

// The exceptions that a bad pattern or template raises.
const (
	PatternError ErrorKind = iota
	ValueError
	OverflowError
	IndexError
)

// Error is a fault in a pattern or a template.
type Error struct {
	Kind ErrorKind
	Msg  string
	// Pos counts characters. It is -1 if the fault has no one place.
	Pos int
}

// Error returns the message and the position, if there is one.
func (e *Error) Error() string {
	if e.Pos < 0 {
		return e.Msg
	}
	return fmt.Sprintf("%s at position %d", e.Msg, e.Pos)
}

// NamedGroup pairs a group's name with its number.
type NamedGroup struct {
	Name  string
	Index int
}

// Program is a compiled pattern. It is immutable and may be shared.
type Program struct {
	code      []inst
	registers int
	groups    int
	names     []NamedGroup
	indexes   map[string]int
	flags     Flags
	bytes     bool
	size      int

	minWidth int
	anchored bool       // matches only at the start of the subject
	prefix   string     // every match starts with it
	first    *byteTable // what a match can start with
	second   *byteTable // what can follow a first character of one byte
}

// Compile compiles a pattern for str subjects, or for bytes if isBytes. The
// error is an [*Error] or one from the meter.
func Compile(m *meter.Meter, pattern string, isBytes bool, flags Flags) (*Program, error) {
	defer m.ReleaseScratch(m.ScratchMark())
	src, err := newScanner(m, pattern, isBytes)
	if err != nil {
		return nil, err
	}
	prog := &Program{bytes: isBytes}
	p := parser{scanner: src, prog: prog, flags: flags, groups: []*node{nil}, lookbehindGroups: -1}
	tree, err := p.parsePattern()
	if err != nil {
		return nil, err
	}
	if err := generate(m, prog, tree, p.hasReferences); err != nil {
		return nil, err
	}
	prog.size += 4 * len(pattern) // literals, names and ranges
	return prog, nil
}

// Flags returns the flags given, those set inline and the implied [Unicode].
func (p *Program) Flags() Flags { return p.flags }

// Groups returns the number of capturing groups.
func (p *Program) Groups() int { return p.groups }

// Names returns the named groups in order. The caller must not change them.
func (p *Program) Names() []NamedGroup { return p.names }

// Index returns the number of the group with the given name.
func (p *Program) Index(name string) (int, bool) {
	index, ok := p.indexes[name]
	return index, ok
}

// IsBytes reports whether the program matches bytes rather than str.
func (p *Program) IsBytes() bool { return p.bytes }

// Size estimates the bytes that the program holds.
func (p *Program) Size() int { return p.size }
