package gpython

import (
	"cmp"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/capy/capy/compiler/internal/syntax"
)

func (c *converter) functionDef(f *ast.FunctionDef, start int32) syntax.Stmt {
	return &syntax.FunctionDef{
		Decorators: each(f.DecoratorList, c.decorator), Name: c.identifier(f.Name),
		Args: c.parameters(f.Args), Returns: c.optional(f.Returns), Body: c.block(f.Body), Span: c.span(start),
	}
}

func (c *converter) classDef(class *ast.ClassDef, start int32) syntax.Stmt {
	s := &syntax.ClassDef{Decorators: each(class.DecoratorList, c.decorator), Name: c.identifier(class.Name)}
	s.Bases, s.Keywords = c.arguments(class.Bases, class.Starargs, class.Keywords, class.Kwargs)
	s.Body = c.block(class.Body)
	s.Span = c.span(start)
	return s
}

// decorator converts a decorator. gpython gives @a.b as one Name with dots in
// it, which would hide the attributes from the policy.
func (c *converter) decorator(e ast.Expr) syntax.Expr {
	if call, ok := e.(*ast.Call); ok && call != nil {
		split := *call
		split.Func = splitName(call.Func)
		return c.expr(&split)
	}
	return c.expr(splitName(e))
}

// splitName turns a Name with dots into a chain of attributes.
func splitName(e ast.Expr) ast.Expr {
	name, ok := e.(*ast.Name)
	if !ok || name == nil {
		return e
	}
	parts := strings.Split(string(name.Id), ".")
	e = &ast.Name{ExprBase: name.ExprBase, Id: ast.Identifier(parts[0])}
	for _, attr := range parts[1:] {
		e = &ast.Attribute{ExprBase: name.ExprBase, Value: e, Attr: ast.Identifier(attr)}
	}
	return e
}

func (c *converter) parameters(a *ast.Arguments) *syntax.Arguments {
	if !c.enter(a) {
		return nil
	}
	defer c.leave()
	c.require(len(a.Defaults) <= len(a.Args), "more defaults than parameters")
	params := &syntax.Arguments{Args: each(a.Args, c.parameter), Defaults: each(a.Defaults, c.expr)}
	if a.Vararg != nil {
		params.VarArg = c.parameter(a.Vararg)
	}
	params.KwOnlyArgs, params.KwDefaults = each(a.Kwonlyargs, c.parameter), each(a.KwDefaults, c.optional)
	if a.Kwarg != nil {
		params.KwArg = c.parameter(a.Kwarg)
	}
	if c.err == nil {
		c.checkDefaults(a)
		params.KwDefaults = c.alignKeywordDefaults(a, params.KwDefaults)
	}
	return params
}

func (c *converter) parameter(a *ast.Arg) *syntax.Arg {
	if !c.enter(a) {
		return nil
	}
	defer c.leave()
	start := c.at
	c.cover(start, string(a.Arg))
	return &syntax.Arg{Name: c.identifier(a.Arg), Annotation: c.optional(a.Annotation), Span: c.span(start)}
}

func before(a, b ast.Ast) bool {
	return cmp.Or(cmp.Compare(a.GetLineno(), b.GetLineno()), cmp.Compare(a.GetColOffset(), b.GetColOffset())) < 0
}

// checkDefaults refuses def f(a=1, b), which gpython parses as def f(a, b=1).
func (c *converter) checkDefaults(a *ast.Arguments) {
	for i, value := range a.Defaults {
		if owner := a.Args[len(a.Args)-len(a.Defaults)+i]; value.GetLineno() > 0 && before(value, owner) {
			c.fail("parameter without a default follows parameter with a default")
		}
	}
}

// alignKeywordDefaults gives each keyword-only parameter its default or nil.
// gpython leaves no gaps in the list, so only positions tell whose each one is.
func (c *converter) alignKeywordDefaults(a *ast.Arguments, defaults []syntax.Expr) []syntax.Expr {
	if len(defaults) == len(a.Kwonlyargs) {
		return defaults
	}
	aligned := make([]syntax.Expr, len(a.Kwonlyargs))
	passed := 0 // the parameters before the current default
	for i, value := range a.KwDefaults {
		previous := passed
		for value != nil && passed < len(aligned) && before(a.Kwonlyargs[passed], value) {
			passed++
		}
		if passed == previous {
			c.malformed("cannot tell which keyword-only parameter a default belongs to")
			break
		}
		aligned[passed-1] = defaults[i]
	}
	return aligned
}
