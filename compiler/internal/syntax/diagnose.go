package syntax

// This file words the errors that need a second look at the tokens.

const maybeComparison = "invalid syntax. Maybe you meant '==' or ':=' instead of '='?"

// describe names an expression in a message.
func describe(e Expr) string {
	switch e := e.(type) {
	case *Attribute:
		return "attribute"
	case *Subscript:
		return "subscript"
	case *Starred:
		return "starred"
	case *Name:
		return "name"
	case *List:
		return "list"
	case *Tuple:
		return "tuple"
	case *Lambda:
		return "lambda"
	case *Call:
		return "function call"
	case *GeneratorExp:
		return "generator expression"
	case *Yield, *YieldFrom:
		return "yield expression"
	case *Await:
		return "await expression"
	case *ListComp:
		return "list comprehension"
	case *SetComp:
		return "set comprehension"
	case *DictComp:
		return "dict comprehension"
	case *Dict:
		return "dict literal"
	case *Set:
		return "set display"
	case *JoinedStr:
		return "f-string expression"
	case *TemplateStr:
		return "t-string expression"
	case *Compare:
		return "comparison"
	case *IfExp:
		return "conditional expression"
	case *NamedExpr:
		return "named expression"
	case *Constant:
		return describeConstant(e)
	}
	return "expression"
}

func describeConstant(c *Constant) string {
	switch c.Kind {
	case NoneConst:
		return "None"
	case EllipsisConst:
		return "ellipsis"
	case BoolConst:
		return [...]string{"False", "True"}[c.Int]
	}
	return "literal"
}

// explainAdjacent fails at an operand that directly follows the expression
// left, which began at token number first.
func (p *Parser) explainAdjacent(left Expr, first int) {
	if p.tok == tNot {
		p.furthest = max(p.furthest, p.pos+1)
	}
	head, last := p.tokens[first], p.tokens[p.pos-1]
	name, isName := left.(*Name)
	legacy := isName && (name.ID == "print" || name.ID == "exec")
	prefixLike := head.kind == tName && p.tokens[first+1].kind == tString
	inString := last.kind == tString && head.kind == tString
	if !legacy && !inString && (last.level == 0 || prefixLike || p.isSoftKeyword(head)) {
		if !prefixLike && !p.isSoftKeyword(head) {
			p.probe(p.pos, (*Parser).expression) // it may run into the scanner's error
		}
		return
	}
	right := p.probeLoosely(p.pos, (*Parser).expression)
	if !right.ok {
		if right.err != nil {
			p.fail(right.err.Span, right.err.Message)
		}
		return
	}
	both := Span{left.Pos().Start, right.expr.Pos().End}
	switch {
	case legacy:
		p.failf(both, "Missing parentheses in call to '%s'. Did you mean %s(...)?", name.ID, name.ID)
	case inString && p.reachesString(right.end):
		p.fail(right.expr.Pos(), "invalid syntax. Is this intended to be part of the string?")
	case last.level > 0:
		p.fail(both, "invalid syntax. Perhaps you forgot a comma?")
	}
}

// reachesString reports whether only expressions lie between token number pos and a string.
func (p *Parser) reachesString(pos int) bool {
	for p.tokens[pos].kind != tString {
		more := p.probe(pos, (*Parser).expression)
		if !more.ok {
			return false
		}
		pos = more.end
	}
	return true
}

func (p *Parser) isSoftKeyword(t token) bool {
	word := p.text(t.Span)
	return word == "match" || word == "case" || word == "type" || word == "_"
}

// explainAssignment looks at an '=' or ':=' after left, which began at token
// number first and stands where only an expression can.
func (p *Parser) explainAssignment(left Expr, first int) {
	if p.tok == tWalrus {
		if p.probeLoosely(p.pos+1, (*Parser).expression).ok {
			p.failf(left.Pos(), "cannot use assignment expressions with %s", describe(left))
		}
		return
	}
	right := p.probeLoosely(p.pos+1, (*Parser).bitwiseOr)
	if !right.ok || right.after == tAssign || right.after == tWalrus {
		return
	}
	if p.tokens[first].kind == tName && p.pos == first+1 {
		p.fail(Span{left.Pos().Start, right.expr.Pos().End}, maybeComparison)
		return
	}
	switch p.probe(first, (*Parser).atom).expr.(type) {
	case *List, *Tuple, *GeneratorExp:
		return
	}
	if k := p.tokens[first].kind; k == tTrue || k == tFalse || k == tNone {
		return
	}
	if p.probe(first, (*Parser).bitwiseOr).end == p.pos {
		p.failf(left.Pos(), "cannot assign to %s here. Maybe you meant '==' instead of '='?", describe(left))
	}
}

// explainField improves a vague error in the replacement field whose
// expression began at token number first.
func (p *Parser) explainField(first int, noun string) {
	if operand := p.probe(first, (*Parser).firstOperand); operand.ok {
		at := max(operand.end, p.pos-1)
		p.reword(p.tokens[at].Span, "%s: expecting '=', or '!', or ':', or '}'", noun)
	} else {
		p.reword(p.tokens[first].Span, "%s: expecting a valid expression after '{'", noun)
	}
}

// explainStatementInConditional fails at "pass if a else b" and its like.
func (p *Parser) explainStatementInConditional() {
	if p.furthest = max(p.furthest, p.pos+1); p.peek(1) != tIf {
		return
	}
	if test := p.probe(p.pos+2, (*Parser).disjunction); test.ok && test.after == tElse {
		p.fail(p.here(), "expected expression before 'if', but statement is given")
	}
}
