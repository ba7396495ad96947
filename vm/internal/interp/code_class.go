package interp

import (
	"slices"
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

// describe returns the function's __code__.
func (function *Function) describe(t *object.Thread) value {
	d := function.detailed(t)
	if d.described.IsNil() {
		d.described = t.New(&functionCode{function: function})
	}
	return d.described
}

// generatorCode is another spelling of __code__, so it is absent unless the policy allows that.
func generatorCode(t *object.Thread, self value) (value, error) {
	if !t.Config.Policy.AllowsAttribute("__code__") {
		return object.Nil, t.Lacking("the code of a "+self.TypeName(), t.Errorf(object.AttributeError, "the code of a %s needs a grant of __code__", self.TypeName()))
	}
	return object.Self[*Generator](self).function.describe(t), nil
}

// programOf returns where a code object's code is.
func programOf(code value) (*opcodes.Program, *opcodes.Code) {
	if c, ok := code.Object().(*functionCode); ok {
		return c.function.unit.program.public, c.function.Code()
	}
	program := object.Self[*compiled](code).program.public
	return program, &program.Codes[0]
}

type codeClass struct{}

func (codeClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.CopiesAsItself()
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
	b.Getter("co_flags", func(t *object.Thread, self value) (value, error) {
		const iterableCoroutine = 0x100
		c, ok := self.Object().(*functionCode)
		if !ok {
			return object.Nil, t.Unsupported("co_flags of compiled source")
		} else if d := c.function.details; d != nil && d.actsAsCoroutine {
			return object.Int(codeFlags(c.function.Code()) | iterableCoroutine), nil
		}
		return object.Int(codeFlags(c.function.Code())), nil
	})
	b.Getter("co_firstlineno", func(t *object.Thread, self value) (value, error) { return t.FirstLine(programOf(self)) })
	b.Getter("co_filename", func(t *object.Thread, self value) (value, error) {
		program, _ := programOf(self)
		return t.NewStr(program.Filename), nil
	})
	b.DefineEquality(func(_ *object.Thread, self, other value) (value, error) {
		if other.Type() != self.Type() {
			return object.NotImplemented, nil
		}
		_, own := programOf(self)
		_, others := programOf(other)
		return object.Bool(own == others), nil
	})
	b.Hash = func(t *object.Thread, self value) (int64, error) {
		_, c := programOf(self)
		return t.Hash(t.NewStr(c.QualifiedName))
	}
	describe("co_varnames", func(t *object.Thread, c *opcodes.Code) value {
		return visibleLocals(t, c.Locals[:len(c.Locals)-c.FreeCount])
	})
	describe("co_freevars", func(t *object.Thread, c *opcodes.Code) value {
		return visibleLocals(t, sortedFreeNames(c))
	})
}

// codeFlags returns the bits of co_flags that the inspect module documents.
func codeFlags(c *opcodes.Code) int {
	const optimized, newLocals, varArgs, varKeywords, nested, generator = 0x1, 0x2, 0x4, 0x8, 0x10, 0x20
	const coroutine, asyncGenerator, hasDocstring, method = 0x80, 0x200, 0x4000000, 0x8000000
	kind, flags := c.Flags&(opcodes.Generator|opcodes.Coroutine), optimized|newLocals
	set := func(bit int, holds bool) {
		if holds {
			flags |= bit
		}
	}
	set(varArgs, c.Flags&opcodes.VarArgs != 0)
	set(varKeywords, c.Flags&opcodes.VarKeywords != 0)
	set(nested, strings.Contains(c.QualifiedName, "<locals>"))
	set(generator, kind == opcodes.Generator)
	set(coroutine, kind == opcodes.Coroutine)
	set(asyncGenerator, kind == opcodes.Generator|opcodes.Coroutine)
	set(hasDocstring, c.Flags&opcodes.HasDoc != 0)
	set(method, c.Flags&opcodes.InClassBody != 0)
	return flags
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

func freeNames(c *opcodes.Code) []string { return c.Locals[len(c.Locals)-c.FreeCount:] }

func sortedFreeNames(c *opcodes.Code) []string { return slices.Sorted(slices.Values(freeNames(c))) }

// cellView shows a cell to a script, which must never hold the cell itself:
// a local that did would be read through it.
type cellView struct {
	object.Header
	cell value
}

// CellType is the class of the cells that a script sees.
var CellType = object.NewType("cell", cellViewClass{})

func (*cellView) Type() *object.Type { return CellType }

func (v *cellView) content() value {
	if v.cell.IsNil() {
		return object.Nil
	}
	return contentOf(v.cell)
}

type cellViewClass struct{}

func (cellViewClass) Define(b *object.TypeBuilder) {
	b.Traits(object.Final)
	b.New("contents=, /", func(t *object.Thread, _ value, a []value) (value, error) { return t.New(&cellView{cell: a[0]}), nil })
	b.Compare = func(t *object.Thread, self, other value, op object.CompareOp) (value, error) {
		if other.Type() != self.Type() {
			return object.NotImplemented, nil
		}
		x, y := object.Self[*cellView](self).content(), object.Self[*cellView](other).content()
		if x.IsNil() || y.IsNil() { // an empty cell comes first
			x, y = object.Bool(!x.IsNil()), object.Bool(!y.IsNil())
		}
		return t.Compare(op, x, y)
	}
	b.Property("cell_contents", func(t *object.Thread, self value) (value, error) {
		if content := object.Self[*cellView](self).content(); !content.IsNil() {
			return content, nil
		}
		return object.Nil, t.ValueErrorf("Cell is empty")
	}, func(t *object.Thread, _, _ value) error { return t.Unsupported("assigning to cell_contents") })
}

func functionClosure(t *object.Thread, self value) (value, error) {
	function := object.Self[*Function](self)
	var views []value
	for _, name := range sortedFreeNames(function.Code()) {
		if err := t.Tick(8 + len(function.closure)); err != nil {
			return object.Nil, err
		}
		if !strings.HasPrefix(name, ".") {
			views = append(views, t.New(&cellView{cell: function.closure[slices.Index(freeNames(function.Code()), name)]}))
		}
	}
	if len(views) == 0 {
		return object.None, nil
	}
	return t.NewTuple(views...), nil
}
