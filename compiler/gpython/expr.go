package gpython

import (
	"math"
	"math/big"
	"unicode/utf8"

	"github.com/go-python/gpython/ast"
	"github.com/go-python/gpython/py"

	"github.com/capy/capy/compiler/internal/syntax"
)

// expr converts an expression that must be present. It never returns nil.
func (c *converter) expr(e ast.Expr) syntax.Expr {
	if !c.enter(e) {
		return &syntax.Name{}
	}
	defer c.leave()
	start := c.at
	switch e := e.(type) {
	case *ast.Name:
		c.cover(start, string(e.Id))
		return &syntax.Name{ID: c.identifier(e.Id), Span: c.span(start)}
	case *ast.Attribute:
		return c.attribute(c.expr(e.Value), c.identifier(e.Attr))
	case *ast.Subscript:
		value := c.expr(e.Value)
		return &syntax.Subscript{Value: value, Slice: c.slice(e.Slice), Span: c.span(value.Pos().Start)}
	case *ast.Call:
		call := &syntax.Call{Func: c.expr(e.Func)}
		call.Args, call.Keywords = c.arguments(e.Args, e.Starargs, e.Keywords, e.Kwargs)
		call.Span = c.span(call.Func.Pos().Start)
		return call
	case *ast.BoolOp:
		c.require(len(e.Values) >= 2, "BoolOp has fewer than two values")
		op := operator(c, e.Op, syntax.And, syntax.Or)
		return &syntax.BoolOp{Op: op, Values: each(e.Values, c.expr), Span: c.span(start)}
	case *ast.BinOp:
		return &syntax.BinOp{Left: c.expr(e.Left), Op: c.binary(e.Op), Right: c.expr(e.Right), Span: c.span(start)}
	case *ast.UnaryOp:
		op := operator(c, e.Op, syntax.Invert, syntax.Not, syntax.UAdd, syntax.USub)
		return &syntax.UnaryOp{Op: op, Operand: c.expr(e.Operand), Span: c.span(start)}
	case *ast.Compare:
		c.require(len(e.Ops) > 0 && len(e.Ops) == len(e.Comparators), "Compare needs one operator for each comparator")
		return &syntax.Compare{
			Left: c.expr(e.Left), Ops: each(e.Ops, c.comparison), Comparators: each(e.Comparators, c.expr), Span: c.span(start),
		}
	case *ast.Lambda:
		return &syntax.Lambda{Args: c.parameters(e.Args), Body: c.expr(e.Body), Span: c.span(start)}
	case *ast.IfExp:
		return &syntax.IfExp{Body: c.expr(e.Body), Test: c.expr(e.Test), OrElse: c.expr(e.Orelse), Span: c.span(start)}
	case *ast.Yield:
		return &syntax.Yield{Value: c.optional(e.Value), Span: c.span(start)}
	case *ast.YieldFrom:
		return &syntax.YieldFrom{Value: c.expr(e.Value), Span: c.span(start)}
	case *ast.Starred:
		return &syntax.Starred{Value: c.expr(e.Value), Span: c.span(start)}
	}
	return c.display(e, start)
}

func (c *converter) optional(e ast.Expr) syntax.Expr {
	if e == nil {
		return nil
	}
	return c.expr(e)
}

// display converts a container or a comprehension, or else a constant.
func (c *converter) display(e ast.Expr, start int32) syntax.Expr {
	switch e := e.(type) {
	case *ast.List:
		return &syntax.List{Elts: each(e.Elts, c.expr), Span: c.span(start)}
	case *ast.Tuple:
		return &syntax.Tuple{Elts: each(e.Elts, c.expr), Span: c.span(start)}
	case *ast.Set:
		return &syntax.Set{Elts: each(e.Elts, c.expr), Span: c.span(start)}
	case *ast.Dict:
		c.require(len(e.Keys) == len(e.Values), "Dict needs one value for each key")
		return &syntax.Dict{Keys: each(e.Keys, c.expr), Values: each(e.Values, c.expr), Span: c.span(start)}
	case *ast.ListComp:
		return &syntax.ListComp{Elt: c.expr(e.Elt), Generators: c.generators(e.Generators), Span: c.span(start)}
	case *ast.SetComp:
		return &syntax.SetComp{Elt: c.expr(e.Elt), Generators: c.generators(e.Generators), Span: c.span(start)}
	case *ast.GeneratorExp:
		return &syntax.GeneratorExp{Elt: c.expr(e.Elt), Generators: c.generators(e.Generators), Span: c.span(start)}
	case *ast.DictComp:
		return &syntax.DictComp{
			Key: c.expr(e.Key), Value: c.expr(e.Value), Generators: c.generators(e.Generators), Span: c.span(start),
		}
	}
	constant := c.constant(e)
	constant.Span = c.span(start)
	return &constant
}

func (c *converter) constant(e ast.Expr) syntax.Constant {
	switch e := e.(type) {
	case *ast.Num:
		return c.number(e.N)
	case *ast.Str:
		c.require(utf8.ValidString(string(e.S)), "Str is not UTF-8")
		return syntax.Constant{Kind: syntax.StrConst, Str: c.restoreSurrogates(string(e.S))}
	case *ast.Bytes:
		return syntax.Constant{Kind: syntax.BytesConst, Str: string(e.S)}
	case *ast.Ellipsis:
		return syntax.Constant{Kind: syntax.EllipsisConst}
	case *ast.NameConstant:
		switch e.Value {
		case py.None:
			return syntax.Constant{Kind: syntax.NoneConst}
		case py.False:
			return syntax.Constant{Kind: syntax.BoolConst}
		case py.True:
			return syntax.Constant{Kind: syntax.BoolConst, Int: 1}
		}
	}
	c.malformed("unsupported %T", e)
	return syntax.Constant{}
}

func (c *converter) number(n ast.Object) syntax.Constant {
	switch n := n.(type) {
	case py.Int:
		return syntax.Constant{Kind: syntax.IntConst, Int: int64(n)}
	case *py.BigInt:
		if value := (*big.Int)(n); value != nil && value.IsInt64() {
			return syntax.Constant{Kind: syntax.IntConst, Int: value.Int64()}
		} else if value != nil {
			return syntax.Constant{Kind: syntax.BigIntConst, Big: new(big.Int).Set(value)}
		}
	case py.Float:
		return syntax.Constant{Kind: syntax.FloatConst, Float: float64(n)}
	case py.Complex:
		if math.Float64bits(real(n)) == 0 {
			return syntax.Constant{Kind: syntax.ImagConst, Float: imag(n)}
		}
	}
	c.malformed("Num holds a %T that no literal can spell", n)
	return syntax.Constant{}
}

// operator picks from choices, which are in the order of gpython's numbers.
func operator[From ~int, To any](c *converter, op From, choices ...To) To {
	if op < 1 || int(op) > len(choices) {
		c.malformed("unknown %T %d", op, int(op))
		return choices[0]
	}
	return choices[op-1]
}

func (c *converter) binary(op ast.OperatorNumber) syntax.Operator {
	return operator(c, op, syntax.Add, syntax.Sub, syntax.Mult, syntax.Div, syntax.Mod, syntax.Pow,
		syntax.LShift, syntax.RShift, syntax.BitOr, syntax.BitXor, syntax.BitAnd, syntax.FloorDiv)
}

func (c *converter) comparison(op ast.CmpOp) syntax.CmpOperator {
	return operator(c, op, syntax.Eq, syntax.NotEq, syntax.Lt, syntax.LtE, syntax.Gt, syntax.GtE,
		syntax.Is, syntax.IsNot, syntax.In, syntax.NotIn)
}

func (c *converter) attribute(value syntax.Expr, attr string) syntax.Expr {
	// Denials are ordered by extent, so an attribute must end after its value.
	c.far = max(c.far, min(value.Pos().End+1, int32(len(c.source))))
	c.cover(value.Pos().End, "."+attr)
	return &syntax.Attribute{Value: value, Attr: attr, Span: c.span(value.Pos().Start)}
}

func (c *converter) slice(s ast.Slicer) syntax.Expr {
	if !c.enter(s) {
		return &syntax.Name{}
	}
	defer c.leave()
	start := c.at
	switch s := s.(type) {
	case *ast.Index:
		return c.expr(s.Value)
	case *ast.Slice:
		return &syntax.Slice{Lower: c.optional(s.Lower), Upper: c.optional(s.Upper), Step: c.optional(s.Step), Span: c.span(start)}
	case *ast.ExtSlice:
		return &syntax.Tuple{Elts: each(s.Dims, c.slice), Span: c.span(start)}
	}
	c.malformed("unsupported %T", s)
	return &syntax.Name{}
}

func (c *converter) generators(clauses []ast.Comprehension) []*syntax.Comprehension {
	c.require(len(clauses) > 0, "a comprehension has no for clause")
	depth := c.depth
	defer func() { c.depth = depth }()
	return each(clauses, func(clause ast.Comprehension) *syntax.Comprehension {
		c.depth++ // each clause is a loop inside the one before
		target := c.target(clause.Target)
		return &syntax.Comprehension{
			Target: target, Iter: c.expr(clause.Iter), Ifs: each(clause.Ifs, c.expr), Span: c.span(target.Pos().Start),
		}
	})
}

// arguments folds Python 3.4's separate *args and **kwargs into the lists.
func (c *converter) arguments(
	positional []ast.Expr, star ast.Expr, named []*ast.Keyword, mapping ast.Expr,
) ([]syntax.Expr, []*syntax.Keyword) {
	args := each(positional, c.expr)
	if value := c.optional(star); value != nil {
		args = append(args, &syntax.Starred{Span: value.Pos(), Value: value})
	}
	keywords := each(named, c.keyword)
	if value := c.optional(mapping); value != nil {
		keywords = append(keywords, &syntax.Keyword{Span: value.Pos(), Value: value})
	}
	return args, keywords
}

func (c *converter) keyword(k *ast.Keyword) *syntax.Keyword {
	if !c.enter(k) {
		return nil
	}
	defer c.leave()
	start := c.at
	return &syntax.Keyword{Arg: c.identifier(k.Arg), Value: c.expr(k.Value), Span: c.span(start)}
}

func (c *converter) target(e ast.Expr) syntax.Expr { return c.checkedTarget(e, false) }

func (c *converter) deletionTarget(e ast.Expr) syntax.Expr { return c.checkedTarget(e, true) }

func (c *converter) checkedTarget(e ast.Expr, deleting bool) syntax.Expr {
	target := c.expr(e)
	if c.err == nil {
		if err := syntax.CheckTarget(target, deleting); err != nil {
			c.err = err
		}
	}
	return target
}
