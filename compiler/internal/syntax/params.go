package syntax

// parameterList is the state of a function's or lambda's parameters while they are parsed.
type parameterList struct {
	*Arguments
	closer           kind // tRParen, or tColon for a lambda
	params, defaults int  // marks
	slash, star      bool // whether each has been seen
}

// parameters parses parameters and the token that closes them.
func (p *Parser) parameters(closer kind) *Arguments {
	list := parameterList{
		Arguments: p.nodes.arguments.put(Arguments{}),
		closer:    closer, params: p.params.mark(), defaults: p.exprs.mark(),
	}
	for p.tok != closer {
		if list.KwArg != nil && (p.tok == tName || p.tok == tStar || p.tok == tStarStar || p.tok == tSlash) {
			p.fail(p.here(), "arguments cannot follow var-keyword argument")
		}
		switch p.tok {
		case tSlash:
			p.slashParameter(&list)
		case tStar:
			p.starParameter(&list)
		case tStarStar:
			p.next()
			list.KwArg = p.variadicParameter(&list, (*Parser).expression, "var-keyword")
		case tLParen:
			p.parenthesizedParameters(&list)
		default:
			p.namedParameter(&list)
		}
		if !p.accept(tComma) {
			break
		}
	}
	p.expect(closer)
	if list.star {
		list.KwOnlyArgs, list.KwDefaults = p.params.finish(list.params), p.exprs.finish(list.defaults)
	} else {
		list.Args, list.Defaults = p.params.finish(list.params), p.exprs.finish(list.defaults)
	}
	return list.Arguments
}

// parameter parses
//
//	NAME [':' annotation]
func (p *Parser) parameter(list *parameterList, annotation func(*Parser) Expr) *Arg {
	start := p.start()
	arg := p.nodes.args.put(Arg{Name: p.identifier()})
	if list.closer != tColon && p.accept(tColon) {
		arg.Annotation = annotation(p)
	}
	arg.Span = p.span(start)
	return arg
}

func (p *Parser) namedParameter(list *parameterList) {
	arg := p.parameter(list, (*Parser).expression)
	p.params.push(arg)
	switch equals := p.here(); {
	case p.accept(tAssign):
		if p.tok == tComma || p.tok == tRParen {
			p.fail(equals, "expected default value expression")
		}
		p.exprs.push(p.expression())
	case list.star:
		p.exprs.push(nil)
	case p.exprs.mark() > list.defaults && (p.tok == tComma || p.tok == list.closer):
		p.fail(arg.Span, "parameter without a default follows parameter with a default")
	}
}

func (p *Parser) variadicParameter(list *parameterList, annotation func(*Parser) Expr, noun string) *Arg {
	arg := p.parameter(list, annotation)
	if p.tok == tAssign {
		p.failf(p.here(), "%s argument cannot have default value", noun)
	}
	return arg
}

func (p *Parser) slashParameter(list *parameterList) {
	switch {
	case list.star:
		p.fail(p.here(), "/ must be ahead of *")
	case list.slash:
		p.fail(p.here(), "/ may appear only once")
	case p.params.mark() == list.params && p.peek(1) == tComma:
		p.fail(p.here(), "at least one argument must precede /")
	case p.params.mark() == list.params:
		p.unexpected()
	}
	if p.next(); p.tok == tStar {
		p.fail(p.here(), "expected comma between / and *")
	}
	list.slash, list.PosOnlyArgs = true, p.params.finish(list.params)
}

func (p *Parser) starParameter(list *parameterList) {
	star := p.here()
	if list.star {
		if p.peek(1) == tComma || p.peek(1) == tName {
			p.fail(star, "* argument may appear only once")
		}
		p.unexpected()
		return
	}
	list.star = true
	list.Args, list.Defaults = p.params.finish(list.params), p.exprs.finish(list.defaults)
	p.next()
	if p.tok == list.closer || p.tok == tComma && (p.peek(1) == list.closer || p.peek(1) == tStarStar) {
		if list.closer == tColon {
			p.accept(tComma)
			star = p.here()
		}
		p.fail(star, "named arguments must follow bare *")
	}
	if p.tok != tComma {
		list.VarArg = p.variadicParameter(list, (*Parser).starExpression, "var-positional")
	}
}

// parenthesizedParameters fails at Python 2's tuple parameters.
func (p *Parser) parenthesizedParameters(list *parameterList) {
	end := p.pos + 1
	for p.tokens[end].kind == tName || p.tokens[end].kind == tComma {
		end++
	}
	at := Span{p.start(), p.tokens[end].End}
	switch {
	case p.peek(1) != tName || p.tokens[end].kind != tRParen || list.star || list.slash || p.exprs.mark() > list.defaults:
		p.unexpected()
	case list.closer == tColon:
		p.fail(at, "Lambda expression parameters cannot be parenthesized")
	default:
		p.fail(at, "Function parameters cannot be parenthesized")
	}
}

// typeParams parses
//
//	['[' type_param (',' type_param)* [','] ']']
func (p *Parser) typeParams() []*TypeParam {
	if !p.accept(tLBracket) {
		return nil
	}
	if p.tok == tRBracket {
		p.fail(p.here(), "Type parameter list cannot be empty")
	}
	params := []*TypeParam{p.typeParam()}
	for p.accept(tComma) && p.tok != tRBracket {
		params = append(params, p.typeParam())
	}
	p.expect(tRBracket)
	return params
}

// typeParam parses
//
//	NAME [':' expression] ['=' expression] | '*' NAME ['=' star_expression] | '**' NAME ['=' expression]
func (p *Parser) typeParam() *TypeParam {
	start, param := p.start(), new(TypeParam)
	noun, value := "", (*Parser).expression
	if p.accept(tStar) {
		param.Kind, noun, value = TypeVarTuple, "TypeVarTuple", (*Parser).starExpression
	} else if p.accept(tStarStar) {
		param.Kind, noun = ParamSpec, "ParamSpec"
	}
	param.Name = p.identifier()
	if colon := p.start(); p.accept(tColon) {
		if param.Bound = p.expression(); param.Kind != TypeVar {
			what := "bound"
			if _, ok := param.Bound.(*Tuple); ok {
				what = "constraints"
			}
			p.failf(p.span(colon), "cannot use %s with %s", what, noun)
		}
	}
	if p.accept(tAssign) {
		param.Default = value(p)
	}
	param.Span = p.span(start)
	return param
}
