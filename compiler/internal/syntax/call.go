package syntax

// argumentList is the state of a call's arguments while they are parsed.
type argumentList struct {
	open           int32 // the offset of the parenthesis
	args, keywords int   // marks
	unpacked       bool  // a **mapping has been seen
	misplaced      string
}

// arguments parses the parenthesised arguments of a call, or the bases of a class.
func (p *Parser) arguments(isCall bool) ([]Expr, []*Keyword) {
	list := argumentList{open: p.start(), args: p.exprs.mark(), keywords: p.keywords.mark()}
	p.next()
	for p.tok != tRParen {
		switch {
		case p.tok == tStarStar:
			p.mappingArgument()
			list.unpacked = true
		case p.tok == tName && p.peek(1) == tAssign:
			p.keywordArgument()
		default:
			p.exprs.push(p.positionalArgument(&list, isCall))
		}
		if !p.accept(tComma) {
			break
		}
	}
	if list.misplaced != "" {
		p.reword(p.here(), "%s", list.misplaced)
		p.fail(p.here(), list.misplaced)
	}
	p.expect(tRParen)
	return p.exprs.finish(list.args), p.keywords.finish(list.keywords)
}

func (p *Parser) mappingArgument() {
	start := p.start()
	p.next()
	value := p.expression()
	if p.accept(tAssign) {
		p.expression()
		p.fail(p.span(start), "cannot assign to keyword argument unpacking")
	}
	p.keywords.push(p.nodes.keywords.put(Keyword{p.span(start), "", value}))
}

func (p *Parser) keywordArgument() {
	start := p.start()
	name := p.identifier()
	p.next()
	head := p.span(start)
	if p.tok == tComma || p.tok == tRParen {
		p.fail(head, "expected argument value expression")
	}
	value := p.expression()
	if p.atFor() {
		p.generators(nil)
		p.fail(head, maybeComparison)
	}
	p.keywords.push(p.nodes.keywords.put(Keyword{p.span(start), name, value}))
}

func (p *Parser) positionalArgument(list *argumentList, isCall bool) Expr {
	first := p.pos
	var e Expr
	if p.tok == tStar {
		p.checkStar()
		e = p.starred((*Parser).expression)
		if list.unpacked {
			p.fail(p.span(p.tokens[first-1].Start), "iterable argument unpacking follows keyword argument unpacking")
		}
	} else {
		e = p.walrusOrExpression()
	}
	switch {
	case p.tok == tAssign:
		return p.misnamedArgument(e, first)
	case p.atFor():
		return p.generatorArgument(e, list, isCall)
	case p.keywords.mark() > list.keywords && !isStarred(e) && list.misplaced == "":
		p.noteMisplaced(list, first)
	}
	return e
}

// noteMisplaced records a positional argument after a keyword. CPython reports
// it at the end of the arguments.
func (p *Parser) noteMisplaced(list *argumentList, first int) {
	if p.err != nil && (!p.vague || !p.probe(first, (*Parser).firstOperand).ok) {
		return
	}
	list.misplaced = "positional argument follows keyword argument"
	if list.unpacked {
		list.misplaced += " unpacking"
	}
}

// misnamedArgument fails at an '=' after e, which began at token number first and is no name.
func (p *Parser) misnamedArgument(e Expr, first int) Expr {
	head := Span{e.Pos().Start, p.here().End}
	switch k := p.tokens[first].kind; {
	case k == tStar:
		p.next()
		p.expression()
		return p.fail(p.span(head.Start), "cannot assign to iterable argument unpacking")
	case p.pos == first+1 && (k == tTrue || k == tFalse || k == tNone):
		return p.failf(head, "cannot assign to %s", describe(e))
	}
	return p.fail(head, `expression cannot contain assignment, perhaps you meant "=="?`)
}

// generatorArgument parses a generator expression that shares the parentheses of its call.
func (p *Parser) generatorArgument(elt Expr, list *argumentList, isCall bool) Expr {
	alone := p.exprs.mark() == list.args && p.keywords.mark() == list.keywords
	if alone && !isCall {
		return p.unexpected()
	}
	generators := p.generators(elt)
	if !alone || p.tok == tComma {
		return p.fail(p.span(elt.Pos().Start), "Generator expression must be parenthesized")
	}
	return &GeneratorExp{Span{list.open, p.here().End}, elt, generators}
}
