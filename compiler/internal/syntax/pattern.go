package syntax

// matchStatement parses a match statement, or returns nil if the word is a name here.
//
//	"match" star_named_expressions ':' NEWLINE INDENT case_block+ DEDENT
func (p *Parser) matchStatement() Stmt {
	if !p.opensMatch() {
		return nil
	}
	start := p.start()
	p.next()
	s := &Match{Subject: p.tupleOf((*Parser).starNamedExpression)}
	if isStarred(s.Subject) {
		p.unexpected()
	}
	p.colon()
	p.openBlock("'match' statement", start)
	for p.err == nil && !p.accept(tDedent) {
		s.Cases = append(s.Cases, p.caseBlock())
	}
	s.Span = p.blockSpan(start)
	return s
}

// opensMatch reports whether the line is a match statement, sound or not. No
// other statement that starts with a name ends in a colon, or has an operand next.
func (p *Parser) opensMatch() bool {
	next := p.peek(1)
	if next.is(opensOperand) && next != tNot {
		return true
	}
	end := p.pos
	for k := p.tok; k != tNewline && k != tError; k = p.tokens[end].kind {
		end++
	}
	return next.opensElement() && p.tokens[end-1].kind == tColon
}

// caseBlock parses
//
//	"case" (pattern | open_sequence) ['if' named_expression] block
func (p *Parser) caseBlock() *MatchCase {
	start := p.start()
	if !p.atWord("case") {
		p.unexpected()
	}
	p.next()
	first := p.start()
	c := &MatchCase{Pattern: p.sequenceElement()}
	if p.tok == tComma {
		patterns := p.sequenceElements(c.Pattern)
		c.Pattern = &MatchSequence{p.span(first), patterns}
	}
	p.refuseLoneStar(c.Pattern)
	if p.accept(tIf) {
		c.Guard = p.namedExpression()
	}
	c.Body = p.block("'case' statement", start)
	c.Span = p.blockSpan(start)
	return c
}

func (p *Parser) refuseLoneStar(pattern Pattern) {
	if _, ok := pattern.(*MatchStar); ok {
		p.unexpected()
	}
}

// sequenceElements parses what follows the first pattern of a sequence.
func (p *Parser) sequenceElements(first Pattern) []Pattern {
	patterns := []Pattern{first}
	for p.accept(tComma) && p.tok.opensElement() {
		patterns = append(patterns, p.sequenceElement())
	}
	return patterns
}

// sequenceElement parses
//
//	'*' NAME | pattern
func (p *Parser) sequenceElement() Pattern {
	start := p.start()
	if !p.accept(tStar) {
		return p.pattern()
	}
	name := p.captureName()
	return &MatchStar{p.span(start), name}
}

// captureName consumes a name, and returns "" for the wildcard.
func (p *Parser) captureName() string {
	if p.atWord("_") {
		p.next()
		return ""
	}
	return p.identifier()
}

// pattern parses
//
//	closed_pattern ('|' closed_pattern)* ['as' NAME]
func (p *Parser) pattern() Pattern {
	start := p.start()
	pattern := p.closedPattern()
	if p.tok == tPipe {
		alternatives := []Pattern{pattern}
		for p.accept(tPipe) {
			alternatives = append(alternatives, p.closedPattern())
		}
		pattern = &MatchOr{p.span(start), alternatives}
	}
	if !p.accept(tAs) {
		return pattern
	}
	if p.atWord("_") {
		p.fail(p.here(), "cannot use '_' as a target")
	} else if p.tok != tName || p.peek(1).opensTrailer() {
		p.misnamed("cannot use %s as pattern target")
	}
	name := p.identifier()
	return &MatchAs{p.span(start), pattern, name}
}

func (p *Parser) closedPattern() Pattern {
	start := p.start()
	switch p.tok {
	case tNone, tTrue, tFalse:
		value := p.singleton()
		return &MatchSingleton{value.Span, value}
	case tLParen:
		return p.sequencePattern(tRParen)
	case tLBracket:
		return p.sequencePattern(tRBracket)
	case tLBrace:
		return p.mappingPattern()
	case tName:
		if next := p.peek(1); next != tDot && next != tLParen || p.atWord("_") {
			name := p.captureName()
			return &MatchAs{Span: p.span(start), Name: name}
		}
		value := p.dottedValue()
		if p.tok == tLParen {
			return p.classPattern(value)
		}
		return &MatchValue{p.span(start), value}
	}
	value := p.patternLiteral()
	return &MatchValue{p.span(start), value}
}

// dottedValue parses
//
//	NAME ('.' NAME)*
func (p *Parser) dottedValue() Expr {
	start := p.start()
	var e Expr = p.name()
	for p.reach = p.depth; p.accept(tDot); p.sink() {
		attr := p.identifier()
		e = &Attribute{p.span(start), e, attr}
	}
	return e
}

// patternLiteral parses
//
//	strings | ['-'] NUMBER [('+' | '-') NUMBER]
func (p *Parser) patternLiteral() Expr {
	if p.tok == tString || p.tok == tFStart {
		return p.strings()
	}
	start, negative := p.start(), p.accept(tMinus)
	if p.tok != tNumber {
		return p.unexpected()
	}
	first := p.number()
	var e Expr = first
	if negative {
		e = &UnaryOp{p.span(start), USub, first}
	}
	if p.tok != tPlus && p.tok != tMinus {
		return e
	}
	if first.Kind == ImagConst {
		return p.fail(first.Span, "real number required in complex literal")
	}
	op := Operator(p.tok - tPlus)
	if p.next(); p.tok != tNumber {
		return p.unexpected()
	}
	second := p.number()
	if second.Kind != ImagConst {
		return p.fail(second.Span, "imaginary number required in complex literal")
	}
	return &BinOp{p.span(start), e, op, second}
}

// sequencePattern parses a sequence in brackets or parentheses, or a group.
func (p *Parser) sequencePattern(closer kind) Pattern {
	start := p.start()
	p.next()
	var patterns []Pattern
	if p.tok != closer {
		first := p.sequenceElement()
		if closer == tRParen && p.tok != tComma {
			p.refuseLoneStar(first)
			p.expect(tRParen)
			return first
		}
		patterns = p.sequenceElements(first)
	}
	p.expect(closer)
	return &MatchSequence{p.span(start), patterns}
}

// mappingPattern parses
//
//	'{' (key ':' pattern ',')* [key ':' pattern | '**' NAME [',']] '}'
func (p *Parser) mappingPattern() Pattern {
	start, m := p.start(), new(MatchMapping)
	for p.next(); p.tok != tRBrace; {
		if p.accept(tStarStar) {
			if p.atWord("_") {
				p.unexpected()
			}
			m.Rest = p.identifier()
			p.accept(tComma)
			break
		}
		m.Keys = append(m.Keys, p.mappingKey())
		p.expect(tColon)
		m.Patterns = append(m.Patterns, p.pattern())
		if !p.accept(tComma) {
			break
		}
	}
	p.expect(tRBrace)
	m.Span = p.span(start)
	return m
}

func (p *Parser) mappingKey() Expr {
	switch p.tok {
	case tNone, tTrue, tFalse:
		return p.singleton()
	case tName:
		if p.peek(1) == tDot {
			return p.dottedValue()
		}
		p.next()
		return p.unexpected()
	}
	return p.patternLiteral()
}

// classPattern parses what follows the class's name.
//
//	'(' (pattern ',')* (NAME '=' pattern ',')* ')'
func (p *Parser) classPattern(cls Expr) Pattern {
	m := &MatchClass{Cls: cls}
	for p.next(); p.tok != tRParen; {
		if p.tok == tName && p.peek(1) == tAssign {
			m.KwdAttrs = append(m.KwdAttrs, p.identifier())
			p.next()
			m.KwdPatterns = append(m.KwdPatterns, p.pattern())
		} else if pattern := p.pattern(); m.KwdAttrs == nil {
			m.Patterns = append(m.Patterns, pattern)
		} else {
			p.fail(pattern.Pos(), "positional patterns follow keyword patterns")
		}
		if !p.accept(tComma) {
			break
		}
	}
	p.expect(tRParen)
	m.Span = p.span(cls.Pos().Start)
	return m
}
