package syntax

func (p *Parser) atom() Expr {
	switch p.tok {
	case tName:
		return p.name()
	case tNumber:
		return p.number()
	case tString, tFStart:
		return p.strings()
	case tNone, tTrue, tFalse, tEllipsis:
		return p.singleton()
	case tLParen:
		return p.parenthesized()
	case tLBracket:
		return p.listDisplay()
	case tLBrace:
		return p.braceDisplay()
	case tPass, tBreak, tContinue:
		p.explainStatementInConditional()
	}
	return p.unexpected()
}

func (p *Parser) name() *Name {
	at := p.here()
	return p.nodes.names.put(Name{at, p.identifier()})
}

func (p *Parser) singleton() *Constant {
	c := p.nodes.constants.put(Constant{Span: p.here()})
	switch p.tok {
	case tTrue:
		c.Kind, c.Int = BoolConst, 1
	case tFalse:
		c.Kind = BoolConst
	case tEllipsis:
		c.Kind = EllipsisConst
	}
	p.next()
	return c
}

// parenthesized parses a tuple, a generator expression or a group.
func (p *Parser) parenthesized() Expr {
	start := p.start()
	p.next()
	switch p.tok {
	case tRParen:
		p.next()
		return p.nodes.tuples.put(Tuple{Span: p.span(start)})
	case tYield:
		e := p.yield()
		p.expect(tRParen)
		return e
	case tStarStar:
		if operand := p.probe(p.pos+1, (*Parser).expression); operand.ok && operand.after == tRParen {
			return p.fail(p.here(), "cannot use double starred expression here")
		}
	}
	p.checkStar()
	first := p.starNamedExpression()
	switch {
	case p.tok == tComma:
		elts := p.elements(first, (*Parser).starNamedExpression)
		p.expect(tRParen)
		return p.nodes.tuples.put(Tuple{p.span(start), elts})
	case p.atFor():
		generators := p.generators(first)
		p.expect(tRParen)
		return &GeneratorExp{p.span(start), first, generators}
	case p.tok == tRParen && isStarred(first):
		return p.fail(first.Pos(), "cannot use starred expression here")
	}
	p.expect(tRParen)
	return first
}

func isStarred(e Expr) bool {
	_, ok := e.(*Starred)
	return ok
}

func (p *Parser) listDisplay() Expr {
	start := p.start()
	p.next()
	if p.accept(tRBracket) {
		return p.nodes.lists.put(List{Span: p.span(start)})
	}
	p.checkStar()
	first := p.starNamedExpression()
	if p.atFor() {
		generators := p.generators(first)
		p.expect(tRBracket)
		return &ListComp{p.span(start), first, generators}
	}
	elts := p.displayElements(first, tRBracket)
	return p.nodes.lists.put(List{p.span(start), elts})
}

// displayElements parses the rest of a list or set.
func (p *Parser) displayElements(first Expr, closer kind) []Expr {
	elts := p.elements(first, (*Parser).starNamedExpression)
	if p.atFor() {
		p.generators(nil)
		p.fail(Span{first.Pos().Start, elts[len(elts)-1].Pos().End},
			"did you forget parentheses around the comprehension target?")
	}
	p.expect(closer)
	return elts
}

// braceDisplay parses a dict, a set or a comprehension of either.
func (p *Parser) braceDisplay() Expr {
	start := p.start()
	p.next()
	if p.tok == tRBrace || p.tok == tStarStar {
		return p.dictDisplay(start, nil)
	}
	canBeKey := p.tok != tStar && p.peek(1) != tWalrus
	p.checkStar()
	first := p.starNamedExpression()
	switch {
	case p.tok == tColon && canBeKey:
		return p.dictDisplay(start, first)
	case p.atFor():
		generators := p.generators(first)
		p.expect(tRBrace)
		return &SetComp{p.span(start), first, generators}
	}
	elts := p.displayElements(first, tRBrace)
	return &Set{p.span(start), elts}
}

// dictDisplay parses a dict or dict comprehension, after its first key if it has one.
func (p *Parser) dictDisplay(start int32, key Expr) Expr {
	mark := p.exprs.mark()
	for ; p.tok != tRBrace; key = nil {
		at := p.here()
		var value Expr
		if key == nil && p.accept(tStarStar) {
			value = p.bitwiseOr()
		} else {
			key, value = p.dictEntry(key)
		}
		if p.atFor() && p.exprs.mark() == mark {
			generators := p.generators(nil)
			if p.expect(tRBrace); key == nil {
				return p.fail(at, "dict unpacking cannot be used in dict comprehension")
			}
			return &DictComp{p.span(start), key, value, generators}
		}
		p.exprs.push(key)
		p.exprs.push(value)
		if !p.accept(tComma) {
			break
		}
	}
	p.expect(tRBrace)
	// The stack alternates keys and values. Values move down in place, behind the keys' list.
	entries := p.exprs.mark()
	for i := mark; i < entries; i += 2 {
		p.exprs.push(p.exprs.stack[i])
		p.exprs.stack[mark+(i-mark)/2] = p.exprs.stack[i+1]
	}
	keys := p.exprs.finish(entries)
	p.exprs.stack = p.exprs.stack[:mark+len(keys)]
	return p.nodes.dicts.put(Dict{p.span(start), keys, p.exprs.finish(mark)})
}

// dictEntry parses key ':' value, where the key may have been parsed already.
func (p *Parser) dictEntry(parsed Expr) (key, value Expr) {
	if key = parsed; key == nil {
		key = p.laterKey()
	}
	colon := p.here()
	p.next()
	switch p.tok {
	case tRBrace, tComma:
		return key, p.fail(colon, "expression expected after dictionary key and ':'")
	case tStar:
		return key, p.fail(p.starExpression().Pos(), "cannot use a starred expression in a dictionary value")
	}
	return key, p.expression()
}

// laterKey parses a key after a dict's first entry, where a missing colon is
// likelier than a missing comma.
func (p *Parser) laterKey() Expr {
	probing := p.probing
	p.probing = true
	key := p.expression()
	p.probing = probing
	if end := key.Pos().End; p.tok != tColon {
		p.fail(Span{end - 1, end}, "':' expected after dictionary key")
	}
	return key
}

func (p *Parser) atFor() bool { return p.tok == tFor || p.tok == tAsync && p.peek(1) == tFor }

// generators parses the clauses of a comprehension whose element is elt.
//
//	(['async'] 'for' targets 'in' disjunction ('if' disjunction)*)+
func (p *Parser) generators(elt Expr) []*Comprehension {
	mark, depth := p.comprehensions.mark(), p.depth
	for p.atFor() {
		p.descend() // each clause is a loop inside the one before
		start, async := p.start(), p.accept(tAsync)
		p.next()
		target := p.loopTarget(true)
		iter := p.disjunction()
		conditions := p.exprs.mark()
		for p.accept(tIf) {
			p.exprs.push(p.disjunction())
		}
		clause := Comprehension{p.span(start), async, target, iter, p.exprs.finish(conditions)}
		p.comprehensions.push(p.nodes.comprehensions.put(clause))
	}
	p.depth = depth
	if isStarred(elt) {
		p.fail(elt.Pos(), "iterable unpacking cannot be used in comprehension")
	}
	return p.comprehensions.finish(mark)
}
