package interp

import (
	"strings"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// CodeType is the class of what compile returns, and of a function's __code__.
var CodeType = object.NewType("code", codeClass{})

// functionCode describes a function's parameters. It cannot be run.
type functionCode struct {
	object.Header
	function *Function
}

func (*functionCode) Type() *object.Type { return CodeType }

func (c *functionCode) Walk(w *object.Walker) {
	w.Bytes(24)
	object.Visit(w, c.function)
}

type codeClass struct{}

func (codeClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	describe := func(name string, get func(*object.Thread, *opcodes.Code) value) {
		b.Getter(name, func(t *object.Thread, self value) (value, error) {
			if c, ok := self.Object().(*functionCode); ok {
				return get(t, c.function.Code()), nil
			}
			return object.Nil, t.Unsupported(name + " of compiled source")
		})
	}
	describe("co_name", func(t *object.Thread, c *opcodes.Code) value { return t.NewStr(c.Name) })
	describe("co_qualname", func(t *object.Thread, c *opcodes.Code) value { return t.NewStr(c.QualifiedName) })
	describe("co_argcount", func(_ *object.Thread, c *opcodes.Code) value { return object.Int(c.Positional) })
	describe("co_posonlyargcount", func(_ *object.Thread, c *opcodes.Code) value { return object.Int(c.PositionalOnly) })
	describe("co_kwonlyargcount", func(_ *object.Thread, c *opcodes.Code) value { return object.Int(c.KeywordOnly) })
	describe("co_varnames", func(t *object.Thread, c *opcodes.Code) value {
		return visibleLocals(t, c.Locals[:len(c.Locals)-c.FreeCount])
	})
	describe("co_freevars", func(t *object.Thread, c *opcodes.Code) value {
		return visibleLocals(t, c.Locals[len(c.Locals)-c.FreeCount:])
	})
}

func visibleLocals(t *object.Thread, locals []string) value {
	var names []value
	for _, name := range locals {
		if !strings.HasPrefix(name, ".") {
			names = append(names, t.NewStr(name))
		}
	}
	t.Spend(8 * len(locals))
	return t.NewTuple(names...)
}
