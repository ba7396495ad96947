package gpython

import (
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/go-python/gpython/ast"

	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/internal/ucd"
)

// maxNodes bounds a tree whose nodes are shared, and so far more than its memory suggests.
const maxNodes = 1 << 22

// pollInterval is the number of nodes between polls.
const pollInterval = 4096

// converter turns a gpython tree into ours. A tree may have been built by hand,
// so it checks all that our parser would have guaranteed. After the first error
// it converts nothing more.
type converter struct {
	source string
	starts []int32 // the offset of each line
	at     int32   // the start of the node entered last
	far    int32   // the furthest offset that the current node is known to cover
	outer  []int32 // the same for each node around it
	depth  int
	nodes  int
	poll   func() error
	err    error

	// affordable is the most nodes that the limit of memory has room for.
	affordable int

	// originals maps a string as gpython reads it to those of the source that it can be.
	originals     map[string][]string
	hasSurrogates bool
}

// convert returns our tree for one that was parsed from source, which is normalised.
func convert(tree ast.Ast, source string, mode syntax.Mode, affordable int, poll func() error) (*syntax.Module, error) {
	c := converter{source: source, starts: []int32{0}, affordable: affordable, poll: poll}
	for i := range len(c.source) {
		if c.source[i] == '\n' {
			c.starts = append(c.starts, int32(i+1))
		}
	}
	module := &syntax.Module{Source: c.source}
	_, isExpression := tree.(*ast.Expression)
	c.require(isExpression || mode != syntax.EvalMode, "eval needs an Expression")
	if !c.enter(tree) {
		return nil, c.err
	}
	switch tree := tree.(type) {
	case *ast.Module:
		module.Body = each(tree.Body, c.stmt)
	case *ast.Interactive:
		module.Body = each(tree.Body, c.stmt)
	case *ast.Suite:
		module.Body = each(tree.Body, c.stmt)
	case *ast.Expression:
		value := c.expr(tree.Body)
		module.Body = []syntax.Stmt{&syntax.ExprStmt{Span: value.Pos(), Value: value}}
	default:
		c.malformed("%T is not a module", tree)
	}
	return module, c.err
}

func each[From, To any](items []From, convert func(From) To) []To {
	var converted []To
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

func (c *converter) fail(message string) {
	if c.err == nil {
		c.err = &syntax.Error{Message: message, Span: syntax.Span{Start: c.at, End: c.at}}
	}
}

func (c *converter) malformed(format string, args ...any) {
	c.fail("malformed syntax tree: " + fmt.Sprintf(format, args...))
}

func (c *converter) require(ok bool, problem string) {
	if !ok {
		c.malformed("%s", problem)
	}
}

// enter reports whether a node can be converted. If so, the caller must call leave.
func (c *converter) enter(node ast.Ast) bool {
	c.nodes++
	switch v := reflect.ValueOf(node); {
	case node == nil || v.Kind() == reflect.Pointer && v.IsNil():
		c.malformed("a node is missing")
	case c.depth > syntax.MaxDepth || c.nodes > maxNodes:
		c.fail("syntax tree too complex to compile")
	case c.nodes > c.affordable && c.err == nil:
		c.err = syntax.ErrTooManyTokens
	case c.nodes%pollInterval == 0 && c.poll != nil && c.err == nil:
		c.err = c.poll()
	}
	if c.err != nil {
		return false
	}
	c.depth++
	c.at = c.offset(node)
	c.outer, c.far = append(c.outer, c.far), c.at
	return true
}

func (c *converter) leave() {
	top := len(c.outer) - 1
	c.outer, c.far = c.outer[:top], max(c.far, c.outer[top])
	c.depth--
}

// offset returns where a node starts, within its line of the source.
func (c *converter) offset(node ast.Ast) int32 {
	line := node.GetLineno()
	if line < 1 || line > len(c.starts) {
		return c.at
	}
	start, end := int(c.starts[line-1]), len(c.source)
	if line < len(c.starts) {
		end = int(c.starts[line]) - 1
	}
	i := start + min(max(node.GetColOffset(), 0), end-start)
	for n := 1; n < utf8.UTFMax && i > start && i < end && !utf8.RuneStart(c.source[i]); n++ {
		i--
	}
	return int32(i)
}

// span returns an extent from start, once the node's children are converted.
// gpython records no ends, so it reaches to the last child.
func (c *converter) span(start int32) syntax.Span {
	return syntax.Span{Start: start, End: max(start, c.far)}
}

// cover extends the current extent over text, if the source has it at offset i.
func (c *converter) cover(i int32, text string) {
	if strings.HasPrefix(c.source[i:], text) {
		c.far = max(c.far, i+int32(len(text)))
	}
}

// identifier checks and normalises a name, as the policy's checks assume.
func (c *converter) identifier(id ast.Identifier) string {
	valid := id != ""
	for i, r := range string(id) {
		valid = valid && (r == '_' || ucd.IsXIDStart(r) || i > 0 && ucd.IsXIDContinue(r))
	}
	if !valid {
		c.malformed("%q is not an identifier", string(id))
		return ""
	}
	return ucd.Normalize(ucd.NFKC, string(id))
}

func (c *converter) optionalIdentifier(id ast.Identifier) string {
	if id == "" {
		return ""
	}
	return c.identifier(id)
}

// dotted returns the names in a dotted name.
func (c *converter) dotted(id ast.Identifier) []string {
	return each(strings.Split(string(id), "."), func(part string) string { return c.identifier(ast.Identifier(part)) })
}
