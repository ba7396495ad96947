package syntax

// invalidTarget returns the first part of e that cannot be assigned (or
// deleted), or nil.
func invalidTarget(e Expr, deleting bool) Expr {
	var elts []Expr
	switch e := e.(type) {
	case *Name, *Attribute, *Subscript:
		return nil
	case *Starred:
		if deleting {
			return e
		}
		return invalidTarget(e.Value, false)
	case *Tuple:
		elts = e.Elts
	case *List:
		elts = e.Elts
	default:
		return e
	}
	for _, elt := range elts {
		if bad := invalidTarget(elt, deleting); bad != nil {
			return bad
		}
	}
	return nil
}

func isSingleTarget(e Expr) bool {
	switch e.(type) {
	case *Name, *Attribute, *Subscript:
		return true
	}
	return false
}

// CheckTarget returns an error unless e can be assigned, or else deleted.
func CheckTarget(e Expr, deleting bool) *Error {
	switch bad := invalidTarget(e, deleting); {
	case bad == nil:
		return nil
	case deleting:
		return &Error{SyntaxError, "cannot delete " + describe(bad), bad.Pos()}
	default:
		return &Error{SyntaxError, "cannot assign to " + describe(bad), bad.Pos()}
	}
}

func (p *Parser) checkTarget(e Expr, deleting bool) {
	if err := CheckTarget(e, deleting); err != nil {
		p.fail(err.Span, err.Message)
	}
}

// targetElement parses one target of a loop. It stops before 'in'.
func (p *Parser) targetElement() Expr {
	if p.tok == tStar {
		return p.starred((*Parser).bitwiseOr)
	}
	return p.bitwiseOr()
}

// loopTarget parses
//
//	star_targets 'in'
func (p *Parser) loopTarget(inComprehension bool) Expr {
	target := p.tupleOf((*Parser).targetElement)
	if inComprehension && p.tok != tIn {
		p.fail(p.here(), "'in' expected after for-loop variables")
	}
	p.checkTarget(target, false)
	p.expect(tIn)
	return target
}

// expressionStatement parses an expression, or an assignment of any kind.
func (p *Parser) expressionStatement() Stmt {
	first, start := p.pos, p.start()
	e := p.assignedValue()
	switch p.tok {
	case tAssign:
		return p.assignment(e, first)
	case tAugAssign:
		op := Operator(p.token().flags)
		p.next()
		value := p.assignedValue()
		if !isSingleTarget(e) {
			p.failf(e.Pos(), "'%s' is an illegal expression for augmented assignment", describe(e))
		}
		return p.nodes.augAssigns.put(AugAssign{p.span(start), e, op, value})
	case tColon:
		return p.annotatedAssignment(e, first)
	case tWalrus:
		if _, isName := e.(*Name); !isName {
			p.explainStatement(first)
		}
	}
	return p.nodes.exprStmts.put(ExprStmt{p.span(start), e})
}

// assignment parses the rest of a statement that began at token number first.
//
//	(star_targets '=')+ (yield_expr | star_expressions)
func (p *Parser) assignment(e Expr, first int) Stmt {
	mark, from := p.exprs.mark(), first
	for p.tok == tAssign {
		if invalidTarget(e, false) != nil {
			if p.tokens[from].kind == tYield {
				p.fail(e.Pos(), "assignment to yield expression not possible")
			}
			p.explainStatement(first)
			p.checkTarget(e, false)
		}
		p.exprs.push(e)
		p.next()
		from = p.pos
		e = p.assignedValue()
	}
	return p.nodes.assigns.put(Assign{p.span(p.tokens[first].Start), p.exprs.finish(mark), e})
}

// explainStatement reads a faulty assignment, from token number first, as if a
// comparison had been meant. It fails if that gives a reason.
func (p *Parser) explainStatement(first int) {
	if p.err != nil {
		return
	}
	pos := p.pos
	p.rewind(first)
	if p.tupleOf((*Parser).starNamedExpression); p.err == nil || p.vague {
		p.rewind(pos)
	}
}

// annotatedAssignment parses the rest of a statement that began at token number first.
//
//	single_target ':' expression ['=' (yield_expr | star_expressions)]
func (p *Parser) annotatedAssignment(target Expr, first int) Stmt {
	s := &AnnAssign{Target: target, Simple: p.pos == first+1}
	if !isSingleTarget(target) {
		p.illegalAnnotation(target, first)
	}
	p.next()
	s.Annotation = p.expression()
	if p.accept(tAssign) {
		s.Value = p.assignedValue()
	}
	s.Span = p.span(p.tokens[first].Start)
	return s
}

func (p *Parser) illegalAnnotation(target Expr, first int) {
	if p.probeLoosely(p.pos+1, (*Parser).expression).ok {
		at := target.Pos()
		switch target := target.(type) {
		case *Starred:
		case *Tuple:
			if p.probe(first, (*Parser).atom).end != p.pos {
				at = target.Elts[0].Pos()
			}
			p.fail(at, "only single target (not tuple) can be annotated")
		case *List:
			p.fail(at, "only single target (not list) can be annotated")
		default:
			p.fail(at, "illegal target for annotation")
		}
	}
	p.unexpected()
}

// del parses
//
//	'del' target (',' target)* [',']
func (p *Parser) del() Stmt {
	start := p.start()
	p.next()
	targets := p.elements(p.starExpression(), (*Parser).starExpression)
	for _, target := range targets {
		p.checkTarget(target, true)
	}
	return &Delete{p.span(start), targets}
}
