package syntax

import "strings"

// statementsUntil pushes statements up to a token of the given kind.
func (p *Parser) statementsUntil(end kind) {
	for p.tok != end && p.tok != tFailed {
		if s := p.compoundStatement(); s != nil {
			p.stmts.push(s)
		} else {
			p.simpleStatements()
		}
	}
}

// simpleStatements pushes the statements of one line.
//
//	simple_stmt (';' simple_stmt)* [';'] NEWLINE
func (p *Parser) simpleStatements() {
	p.stmts.push(p.simpleStatement())
	for p.accept(tSemicolon) && p.tok != tNewline {
		p.stmts.push(p.simpleStatement())
	}
	p.expect(tNewline)
}

func (p *Parser) simpleStatement() Stmt {
	switch p.tok {
	case tName:
		if p.peek(1) == tName && p.atWord("type") {
			return p.typeAlias()
		}
	case tReturn:
		return p.returnStatement()
	case tPass:
		return &Pass{p.bareKeyword()}
	case tBreak:
		return &Break{p.bareKeyword()}
	case tContinue:
		return &Continue{p.bareKeyword()}
	case tRaise:
		return p.raise()
	case tAssert:
		return p.assert()
	case tDel:
		return p.del()
	case tImport:
		return p.importStatement()
	case tFrom:
		return p.importFrom()
	case tGlobal:
		at, names := p.declaration()
		return &Global{at, names}
	case tNonlocal:
		at, names := p.declaration()
		return &Nonlocal{at, names}
	}
	return p.expressionStatement()
}

// bareKeyword consumes a statement that is one keyword.
func (p *Parser) bareKeyword() Span {
	at := p.here()
	if p.peek(1) == tIf {
		p.explainStatementInConditional()
	}
	p.next()
	return at
}

func (p *Parser) returnStatement() Stmt {
	start := p.start()
	p.next()
	var value Expr
	if p.tok.opensElement() {
		value = p.starExpressions()
	}
	return p.nodes.returns.put(Return{p.span(start), value})
}

// raise parses
//
//	'raise' [expression ['from' expression]]
func (p *Parser) raise() Stmt {
	start := p.start()
	p.next()
	var exc, cause Expr
	if p.tok.is(opensExpr) {
		if exc = p.expression(); p.accept(tFrom) {
			cause = p.expression()
		}
	}
	return &Raise{p.span(start), exc, cause}
}

// assert parses
//
//	'assert' expression [',' expression]
func (p *Parser) assert() Stmt {
	start := p.start()
	p.next()
	test := p.expression()
	var msg Expr
	if p.accept(tComma) {
		msg = p.expression()
	}
	return &Assert{p.span(start), test, msg}
}

// declaration parses
//
//	('global' | 'nonlocal') NAME (',' NAME)*
func (p *Parser) declaration() (Span, []string) {
	start := p.start()
	p.next()
	names := []string{p.identifier()}
	for p.accept(tComma) {
		names = append(names, p.identifier())
	}
	return p.span(start), names
}

// typeAlias parses
//
//	"type" NAME [type_params] '=' expression
func (p *Parser) typeAlias() Stmt {
	start := p.start()
	p.next()
	name, params := p.name(), p.typeParams()
	p.expect(tAssign)
	value := p.expression()
	return &TypeAlias{p.span(start), name, params, value}
}

// importStatement parses
//
//	'import' dotted_name ['as' NAME] (',' dotted_name ['as' NAME])*
func (p *Parser) importStatement() Stmt {
	start := p.start()
	p.importKeyword()
	names := []*Alias{p.alias((*Parser).dottedName)}
	for p.accept(tComma) {
		names = append(names, p.alias((*Parser).dottedName))
	}
	if p.tok == tFrom && p.peek(1) == tName {
		p.next()
		p.dottedName()
		p.fail(p.span(start), "Did you mean to use 'from ... import ...' instead?")
	}
	return &Import{p.span(start), names}
}

func (p *Parser) importKeyword() {
	if p.expect(tImport); p.tok == tNewline {
		p.fail(p.here(), "Expected one or more names after 'import'")
	}
}

// importFrom parses
//
//	'from' ('.'* dotted_name | '.'+) 'import' imported_names
func (p *Parser) importFrom() Stmt {
	start, s := p.start(), new(ImportFrom)
	for p.next(); p.tok == tDot || p.tok == tEllipsis; p.next() {
		s.Level += len(p.text(p.here()))
	}
	if s.Level == 0 || p.tok != tImport {
		s.Module = p.dottedName()
	}
	p.importKeyword()
	s.Names = p.importedNames()
	s.Span = p.span(start)
	return s
}

// importedNames parses
//
//	'*' | alias (',' alias)* | '(' alias (',' alias)* [','] ')'
func (p *Parser) importedNames() []*Alias {
	if at := p.here(); p.accept(tStar) {
		return []*Alias{{Span: at, Name: "*"}}
	}
	enclosed := p.accept(tLParen)
	names := []*Alias{p.alias((*Parser).identifier)}
	for p.accept(tComma) && p.tok != tRParen {
		if p.tok == tNewline {
			p.fail(p.here(), "trailing comma not allowed without surrounding parentheses")
		}
		names = append(names, p.alias((*Parser).identifier))
	}
	if enclosed {
		p.expect(tRParen)
	}
	return names
}

func (p *Parser) alias(name func(*Parser) string) *Alias {
	start := p.start()
	a := &Alias{Name: name(p)}
	if p.accept(tAs) {
		if after := p.peek(1); p.tok != tName || after != tComma && after != tRParen && after != tSemicolon && after != tNewline {
			p.misnamed("cannot use %s as import target")
		}
		a.AsName = p.identifier()
	}
	a.Span = p.span(start)
	return a
}

// misnamed fails if an expression stands where a name must follow 'as'.
func (p *Parser) misnamed(format string) {
	if p.err != nil {
		return
	}
	if target := p.probe(p.pos, (*Parser).expression); target.ok {
		p.failf(target.expr.Pos(), format, describe(target.expr))
	}
}

// dottedName parses
//
//	NAME ('.' NAME)*
func (p *Parser) dottedName() string {
	first := p.identifier()
	if p.tok != tDot {
		return first
	}
	parts := []string{first}
	for p.accept(tDot) {
		parts = append(parts, p.identifier())
	}
	return strings.Join(parts, ".")
}
