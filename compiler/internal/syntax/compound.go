package syntax

import "fmt"

// compoundStatement parses a statement with a block, or returns nil if none starts here.
func (p *Parser) compoundStatement() Stmt {
	switch k := p.tok; k {
	case tName:
		if p.atWord("match") {
			return p.matchStatement()
		}
	case tIf:
		return p.ifStatement("'if' statement")
	case tWhile:
		return p.whileStatement()
	case tFor:
		return p.forStatement()
	case tTry:
		return p.tryStatement()
	case tWith:
		return p.withStatement()
	case tDef, tClass, tAt:
		return p.definition()
	case tAsync:
		switch p.peek(1) {
		case tFor:
			return p.forStatement()
		case tWith:
			return p.withStatement()
		}
		return p.definition()
	}
	return nil
}

// blockSpan returns the extent from start to the end of the block just parsed.
func (p *Parser) blockSpan(start int32) Span {
	last := p.pos - 1
	for last > 0 && (p.tokens[last].kind == tDedent || p.tokens[last].kind == tNewline) {
		last--
	}
	return Span{start, p.tokens[last].End}
}

// block parses the colon and the body of the clause that began at start.
//
//	':' (NEWLINE INDENT statement+ DEDENT | simple_stmts)
func (p *Parser) block(clause string, start int32) []Stmt {
	p.colon()
	mark := p.stmts.mark()
	if p.tok == tNewline {
		p.openBlock(clause, start)
		p.statementsUntil(tDedent)
		p.next()
	} else {
		p.simpleStatements()
	}
	return p.stmts.finish(mark)
}

func (p *Parser) colon() {
	if p.tok == tNewline {
		p.requireColon()
	}
	p.expect(tColon)
}

// requireColon fails unless a colon is next, where nothing else could be.
func (p *Parser) requireColon() {
	if p.tok != tColon {
		p.fail(p.here(), "expected ':'")
	}
}

// openBlock consumes NEWLINE INDENT.
func (p *Parser) openBlock(clause string, start int32) {
	if p.expect(tNewline); !p.accept(tIndent) && p.err == nil {
		p.failIndentation(fmt.Sprintf("expected an indented block after %s on line %d", clause, p.lineOf(start)))
	}
}

// bareClause parses a keyword and its block, if the keyword is next.
func (p *Parser) bareClause(keyword kind, clause string) []Stmt {
	start := p.start()
	if !p.accept(keyword) {
		return nil
	}
	p.requireColon()
	return p.block(clause, start)
}

func (p *Parser) elseClause() []Stmt { return p.bareClause(tElse, "'else' statement") }

// ifStatement parses
//
//	('if' | 'elif') named_expression block (elif_stmt | ['else' block])
func (p *Parser) ifStatement(clause string) Stmt {
	start := p.start()
	p.next()
	test := p.namedExpression()
	body := p.block(clause, start)
	var orElse []Stmt
	if p.tok == tElif {
		mark := p.stmts.mark()
		p.descend()
		p.stmts.push(p.ifStatement("'elif' statement"))
		p.depth--
		orElse = p.stmts.finish(mark)
	} else if orElse = p.elseClause(); p.tok == tElif {
		p.fail(p.here(), "'elif' block follows an 'else' block")
	}
	return p.nodes.ifs.put(If{p.blockSpan(start), test, body, orElse})
}

// whileStatement parses
//
//	'while' named_expression block ['else' block]
func (p *Parser) whileStatement() Stmt {
	start := p.start()
	p.next()
	test := p.namedExpression()
	body, orElse := p.block("'while' statement", start), p.elseClause()
	return &While{p.blockSpan(start), test, body, orElse}
}

// forStatement parses
//
//	['async'] 'for' star_targets 'in' star_expressions block ['else' block]
func (p *Parser) forStatement() Stmt {
	start, async := p.start(), p.accept(tAsync)
	p.next()
	target, iter := p.loopTarget(false), p.starExpressions()
	body, orElse := p.block("'for' statement", start), p.elseClause()
	return p.nodes.fors.put(For{p.blockSpan(start), async, target, iter, body, orElse})
}

// withStatement parses
//
//	['async'] 'with' ('(' with_item (',' with_item)* [','] ')' | with_item (',' with_item)*) block
func (p *Parser) withStatement() Stmt {
	start, async := p.start(), p.accept(tAsync)
	p.next()
	depth := p.depth
	var items []*WithItem
	if p.tok == tLParen {
		items = p.enclosedWithItems()
	}
	if items == nil {
		items = p.withItems()
	}
	for range items[1:] { // each item is a statement inside the one before
		p.descend()
	}
	body := p.block("'with' statement", start)
	p.depth = depth
	return &With{p.blockSpan(start), async, items, body}
}

// enclosedWithItems parses items in parentheses. It goes back and returns nil
// if the parenthesis belongs to an expression instead.
func (p *Parser) enclosedWithItems() []*WithItem {
	open := p.pos
	p.next()
	items := p.withItems()
	for _, item := range items {
		if item.OptionalVars != nil {
			p.expect(tRParen)
			return items
		}
	}
	if p.accept(tRParen) && p.tok == tColon {
		return items
	}
	p.rewind(open)
	return nil
}

func (p *Parser) withItems() []*WithItem {
	items := []*WithItem{p.withItem()}
	for p.accept(tComma) && p.tok != tRParen {
		items = append(items, p.withItem())
	}
	return items
}

// withItem parses
//
//	expression ['as' star_target]
func (p *Parser) withItem() *WithItem {
	start := p.start()
	item := &WithItem{ContextExpr: p.expression()}
	if p.accept(tAs) {
		item.OptionalVars = p.starExpression()
		p.checkTarget(item.OptionalVars, false)
	}
	item.Span = p.span(start)
	return item
}

// tryStatement parses
//
//	'try' block (except_clause+ ['else' block] ['finally' block] | 'finally' block)
func (p *Parser) tryStatement() Stmt {
	start := p.start()
	s := &Try{Body: p.bareClause(tTry, "'try' statement")}
	if p.tok != tExcept && p.tok != tFinally {
		p.fail(p.here(), "expected 'except' or 'finally' block")
	}
	s.Star = p.tok == tExcept && p.peek(1) == tStar
	for p.tok == tExcept {
		s.Handlers = append(s.Handlers, p.exceptClause(s.Star))
	}
	s.OrElse = p.elseClause()
	s.FinalBody = p.bareClause(tFinally, "'finally' statement")
	s.Span = p.blockSpan(start)
	return s
}

// exceptClause parses
//
//	'except' ['*'] [expression 'as' NAME | expressions] block
func (p *Parser) exceptClause(star bool) *ExceptHandler {
	start, clause := p.start(), "except"
	p.next()
	if p.accept(tStar) != star {
		p.fail(p.span(start), "cannot have both 'except' and 'except*' on the same 'try'")
	}
	bare := p.tok == tColon || p.tok == tNewline
	if star {
		if clause = "except*"; bare {
			p.fail(p.here(), "expected one or more exception types")
		}
	}
	h := new(ExceptHandler)
	if !bare {
		h.Type, h.Name = p.exceptionTypes(clause)
	}
	h.Body = p.block("'"+clause+"' statement", start)
	h.Span = p.blockSpan(start)
	return h
}

func (p *Parser) exceptionTypes(clause string) (types Expr, name string) {
	start := p.start()
	types = p.expression()
	several := p.tok == tComma
	if several {
		elts := p.elements(types, (*Parser).expression)
		types = &Tuple{p.span(start), elts}
	}
	if !p.accept(tAs) {
		return types, ""
	}
	if p.tok != tName || p.peek(1).opensTrailer() {
		p.misnamed("cannot use " + clause + " statement with %s")
	}
	if name = p.identifier(); several {
		p.fail(p.span(start), "multiple exception types must be parenthesized when using 'as'")
	}
	return types, name
}

func (k kind) opensTrailer() bool { return k == tDot || k == tLParen || k == tLBracket }

// definition parses
//
//	('@' named_expression NEWLINE)* (function_def | class_def)
func (p *Parser) definition() Stmt {
	mark := p.exprs.mark()
	for p.accept(tAt) {
		p.exprs.push(p.namedExpression())
		p.expect(tNewline)
	}
	decorators := p.exprs.finish(mark)
	if p.tok == tClass {
		return p.classDef(decorators)
	}
	return p.functionDef(decorators)
}

// functionDef parses
//
//	['async'] 'def' NAME [type_params] '(' parameters ')' ['->' expression] block
func (p *Parser) functionDef(decorators []Expr) Stmt {
	start := p.start()
	f := p.nodes.functionDefs.put(FunctionDef{Async: p.accept(tAsync), Decorators: decorators})
	p.expect(tDef)
	f.Name, f.TypeParams = p.identifier(), p.typeParams()
	if !p.accept(tLParen) {
		p.fail(p.here(), "expected '('")
	}
	f.Args = p.parameters(tRParen)
	if p.tok == tArrow && p.peek(1).is(opensExpr) {
		p.next()
		f.Returns = p.expression()
	}
	p.requireColon()
	f.Body = p.block("function definition", start)
	f.Span = p.blockSpan(start)
	return f
}

// classDef parses
//
//	'class' NAME [type_params] ['(' arguments ')'] block
func (p *Parser) classDef(decorators []Expr) Stmt {
	start := p.start()
	p.next()
	c := &ClassDef{Name: p.identifier(), TypeParams: p.typeParams(), Decorators: decorators}
	if p.tok == tLParen {
		c.Bases, c.Keywords = p.arguments(false)
	}
	c.Body = p.block("class definition", start)
	c.Span = p.blockSpan(start)
	return c
}
