package syntax

// Binding strengths, loosest first.
const (
	precOr = iota + 1
	precAnd
	precNot
	precCompare
	precBitOr
	precBitXor
	precBitAnd
	precShift
	precSum
	precTerm
	precUnary
	precPower
)

// precedence gives the strength of each token that can follow an operand.
var precedence = [256]uint8{
	tOr: precOr, tAnd: precAnd,
	tEq: precCompare, tNotEq: precCompare, tLt: precCompare, tLtE: precCompare, tGt: precCompare,
	tGtE: precCompare, tIs: precCompare, tIn: precCompare, tNot: precCompare,
	tPipe: precBitOr, tCaret: precBitXor, tAmp: precBitAnd, tLShift: precShift, tRShift: precShift,
	tPlus: precSum, tMinus: precSum,
	tStar: precTerm, tAt: precTerm, tSlash: precTerm, tSlashSlash: precTerm, tPercent: precTerm,
	tStarStar: precPower,
}

// tupleOf parses one element, or several with commas as a tuple without parentheses.
func (p *Parser) tupleOf(element func(*Parser) Expr) Expr {
	start := p.start()
	first := element(p)
	if p.tok != tComma {
		return first
	}
	elts := p.elements(first, element)
	return p.nodes.tuples.put(Tuple{p.span(start), elts})
}

// elements parses what follows the first element of a list.
//
//	elements: (',' element)* [',']
func (p *Parser) elements(first Expr, element func(*Parser) Expr) []Expr {
	mark := p.exprs.mark()
	p.exprs.push(first)
	for p.accept(tComma) && p.tok.opensElement() {
		p.exprs.push(element(p))
	}
	return p.exprs.finish(mark)
}

// assignedValue parses
//
//	yield_expr | star_expressions
func (p *Parser) assignedValue() Expr {
	if p.tok == tYield {
		return p.yield()
	}
	return p.starExpressions()
}

func (p *Parser) starExpressions() Expr { return p.tupleOf((*Parser).starExpression) }

// yield parses
//
//	'yield' 'from' expression | 'yield' [star_expressions]
func (p *Parser) yield() Expr {
	start := p.start()
	p.next()
	var value Expr
	if p.accept(tFrom) {
		value = p.expression()
		return &YieldFrom{p.span(start), value}
	}
	if p.tok.opensElement() {
		value = p.starExpressions()
	}
	return &Yield{p.span(start), value}
}

// starExpression parses
//
//	'*' bitwise_or | expression
func (p *Parser) starExpression() Expr {
	if p.tok == tStar {
		return p.starred((*Parser).bitwiseOr)
	}
	return p.expression()
}

// starNamedExpression parses
//
//	'*' bitwise_or | named_expression
func (p *Parser) starNamedExpression() Expr {
	if p.tok == tStar {
		return p.starred((*Parser).bitwiseOr)
	}
	return p.namedExpression()
}

func (p *Parser) starred(operand func(*Parser) Expr) Expr {
	start := p.start()
	p.next()
	value := operand(p)
	return &Starred{p.span(start), value}
}

// checkStar fails at a star with nothing to unpack.
func (p *Parser) checkStar() {
	if p.tok == tStar && !p.peek(1).is(opensExpr) {
		p.next()
		p.fail(p.here(), "Invalid star expression")
	}
}

// namedExpression parses an expression where neither '=' nor ':=' can follow.
func (p *Parser) namedExpression() Expr {
	first := p.pos
	e := p.walrusOrExpression()
	if p.tok == tAssign || p.tok == tWalrus {
		p.explainAssignment(e, first)
	}
	return e
}

// walrusOrExpression parses
//
//	NAME ':=' expression | expression
func (p *Parser) walrusOrExpression() Expr {
	if p.tok != tName || p.peek(1) != tWalrus {
		return p.expression()
	}
	target := p.name()
	p.next()
	value := p.expression()
	return &NamedExpr{p.span(target.Start), target, value}
}

// expression parses
//
//	disjunction ['if' disjunction 'else' expression] | lambda
func (p *Parser) expression() Expr {
	if p.peek(1).is(closesExpr) { // most expressions are one token
		switch p.tok {
		case tName:
			return p.name()
		case tNumber:
			return p.number()
		}
	}
	if p.tok == tLambda {
		return p.lambda()
	}
	first := p.pos
	e := p.binary(precOr)
	if p.tok == tIf {
		return p.conditional(e, p.tokens[first].Start)
	}
	if p.tok.is(opensOperand) {
		p.explainAdjacent(e, first)
	}
	return e
}

func (p *Parser) conditional(body Expr, start int32) Expr {
	p.next()
	test := p.disjunction()
	if p.tok != tElse && p.tok != tColon && !p.probing {
		return p.fail(Span{body.Pos().Start, test.Pos().End}, "expected 'else' after 'if' expression")
	}
	p.expect(tElse)
	if !p.tok.is(opensExpr) {
		return p.fail(p.here(), "expected expression after 'else', but statement is given")
	}
	p.descend()
	orElse := p.expression()
	p.depth--
	return &IfExp{p.span(start), test, body, orElse}
}

// lambda parses
//
//	'lambda' [parameters] ':' expression
func (p *Parser) lambda() Expr {
	start, depth := p.start(), p.depth
	p.next()
	p.descend()
	p.descend() // for the Arguments between a lambda and its defaults
	args := p.parameters(tColon)
	if colon := p.tokens[max(p.pos-1, 0)]; colon.flags != 0 {
		p.failf(p.span(start), "%s: lambda expressions are not allowed without parentheses", stringNoun(colon.flags))
	}
	body := p.expression()
	p.depth = depth
	return &Lambda{p.span(start), args, body}
}

func (p *Parser) disjunction() Expr { return p.binary(precOr) }

func (p *Parser) bitwiseOr() Expr { return p.binary(precBitOr) }

// binary parses operands joined by operators that bind at least as tightly as floor.
func (p *Parser) binary(floor uint8) Expr {
	start, outerReach := p.start(), p.reach
	p.descend()
	p.reach = p.depth
	left := p.unary(floor)
	for prec := precedence[p.tok]; prec >= floor; prec = precedence[p.tok] {
		if p.tok == tNot && p.peek(1) != tIn {
			p.strayNot()
			break
		}
		p.sink()
		switch prec {
		case precOr, precAnd:
			left = p.boolOp(left, start, prec)
		case precCompare:
			left = p.comparison(left, start)
		default:
			left = p.binOp(left, start, prec)
		}
	}
	p.depth--
	p.reach = max(p.reach, outerReach)
	return left
}

// strayNot handles a 'not' after an operand that no 'in' follows. Inside
// brackets it may start the next element, after a missing comma.
func (p *Parser) strayNot() {
	if p.token().level == 0 || !p.peek(1).is(opensExpr) {
		p.next()
		p.unexpected()
	}
}

func (p *Parser) binOp(left Expr, start int32, prec uint8) Expr {
	op, floor := Operator(p.tok-tPlus), prec+1
	if prec == precPower {
		floor = precUnary
	}
	p.next()
	right := p.binary(floor)
	return p.nodes.binOps.put(BinOp{p.span(start), left, op, right})
}

func (p *Parser) boolOp(first Expr, start int32, prec uint8) Expr {
	op, word := And, tAnd
	if prec == precOr {
		op, word = Or, tOr
	}
	mark := p.exprs.mark()
	p.exprs.push(first)
	for p.accept(word) {
		p.exprs.push(p.binary(prec + 1))
	}
	return p.nodes.boolOps.put(BoolOp{p.span(start), op, p.exprs.finish(mark)})
}

func (p *Parser) comparison(left Expr, start int32) Expr {
	ops, operands := p.comparisons.mark(), p.exprs.mark()
	for precedence[p.tok] == precCompare && (p.tok != tNot || p.peek(1) == tIn) {
		p.comparisons.push(p.comparisonOperator())
		p.exprs.push(p.bitwiseOr())
	}
	return p.nodes.compares.put(Compare{p.span(start), left, p.comparisons.finish(ops), p.exprs.finish(operands)})
}

func (p *Parser) comparisonOperator() CmpOperator {
	k := p.tok
	p.next()
	switch k {
	case tIn:
		return In
	case tNot:
		p.next()
		return NotIn
	case tIs:
		if p.accept(tNot) {
			return IsNot
		}
		return Is
	}
	return CmpOperator(k - tEq)
}

// unary parses an operand with its prefix operators.
func (p *Parser) unary(floor uint8) Expr {
	start := p.start()
	var op UnaryOperator
	strength := uint8(precUnary)
	switch p.tok {
	case tMinus:
		op = USub
	case tPlus:
		op = UAdd
	case tTilde:
		op = Invert
	case tNot:
		if floor > precNot {
			return p.misplacedNot(floor)
		}
		op, strength = Not, precNot
	case tAwait:
		p.next()
		value := p.primary()
		p.sink()
		return &Await{p.span(start), value}
	default:
		return p.primary()
	}
	p.next()
	operand := p.binary(strength)
	return p.nodes.unaryOps.put(UnaryOp{p.span(start), op, operand})
}

func (p *Parser) misplacedNot(floor uint8) Expr {
	if floor > precSum {
		if operand := p.probe(p.pos, (*Parser).inversion); operand.ok {
			return p.fail(operand.expr.Pos(), "'not' after an operator must be parenthesized")
		}
	}
	return p.unexpected()
}

func (p *Parser) inversion() Expr { return p.binary(precNot) }

// primary parses
//
//	atom ('.' NAME | '(' arguments ')' | '[' slices ']')*
func (p *Parser) primary() Expr {
	start := p.start()
	e := p.atom()
	for {
		switch p.tok {
		case tDot:
			p.sink()
			p.next()
			attr := p.identifier()
			e = p.nodes.attributes.put(Attribute{p.span(start), e, attr})
		case tLParen:
			p.sink()
			args, keywords := p.arguments(true)
			e = p.nodes.calls.put(Call{p.span(start), e, args, keywords})
		case tLBracket:
			p.sink()
			slice := p.slices()
			e = p.nodes.subscripts.put(Subscript{p.span(start), e, slice})
		default:
			return e
		}
	}
}

// slices parses
//
//	'[' (slice | '*' expression) (',' (slice | '*' expression))* [','] ']'
func (p *Parser) slices() Expr {
	p.next()
	start, starred := p.start(), p.tok == tStar
	e := p.slice()
	if starred || p.tok == tComma {
		mark := p.exprs.mark()
		p.exprs.push(e)
		for p.accept(tComma) && p.tok != tRBracket {
			p.exprs.push(p.slice())
		}
		e = p.nodes.tuples.put(Tuple{p.span(start), p.exprs.finish(mark)})
	}
	p.expect(tRBracket)
	return e
}

// slice parses
//
//	[expression] ':' [expression] [':' [expression]] | named_expression | '*' expression
func (p *Parser) slice() Expr {
	start := p.start()
	var lower, upper, step Expr
	switch {
	case p.tok == tStar:
		p.checkStar()
		return p.starred((*Parser).expression)
	case p.tok == tName && p.peek(1) == tWalrus:
		return p.namedExpression()
	case p.tok != tColon:
		if lower = p.namedExpression(); p.tok != tColon {
			return lower
		}
	}
	p.next()
	if p.tok.is(opensExpr) {
		upper = p.expression()
	}
	if p.accept(tColon) && p.tok.is(opensExpr) {
		step = p.expression()
	}
	return p.nodes.slices.put(Slice{p.span(start), lower, upper, step})
}
