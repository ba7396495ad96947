package syntax

import (
	"strings"
	"unicode/utf8"
)

// strings parses adjacent string literals into one node.
//
//	strings: (STRING | fstring)+ | tstring+
func (p *Parser) strings() Expr {
	if p.tok == tString && p.peek(1) != tString && p.peek(1) != tFStart {
		return p.plainString()
	}
	first, mark := *p.token(), p.exprs.mark()
	var previous Span
	var seen uint8
	mixed := false
	for p.tok == tString || p.tok == tFStart {
		t := *p.token()
		if p.tok == tString {
			p.exprs.push(p.plainString())
		} else {
			p.next()
			p.fstringParts(t.flags, t.flags&templateString != 0)
			p.expect(tFEnd)
		}
		if (t.flags^first.flags)&templateString != 0 {
			p.fail(p.span(previous.Start), "cannot mix t-string literals with string or bytes literals")
		}
		mixed = mixed || (t.flags^first.flags)&bytesString != 0
		previous, seen = t.Span, seen|t.flags
	}
	if mixed {
		p.fail(p.here(), "cannot mix bytes and nonbytes literals")
	}
	switch span := p.span(first.Start); {
	case seen&templateString != 0:
		return &TemplateStr{span, p.joinParts(mark)}
	case seen&formatString != 0:
		return p.nodes.joinedStrs.put(JoinedStr{span, p.joinParts(mark)})
	}
	return joinConstants(p.exprs.finish(mark))
}

func (p *Parser) plainString() *Constant {
	t := p.token()
	text := p.text(t.Span)
	width, quote := quoteWidth(t.flags), text[len(text)-1]
	for text[0] != quote {
		text = text[1:]
	}
	return p.stringPiece(text[width : len(text)-width])
}

// stringPiece makes a constant of text, which is the inside of the current token.
func (p *Parser) stringPiece(text string) *Constant {
	t := p.token()
	c := p.nodes.constants.put(Constant{Span: t.Span, Kind: StrConst, Str: text})
	if t.flags&bytesString != 0 {
		c.Kind = BytesConst
		if utf8.RuneCountInString(text) != len(text) {
			p.fail(t.Span, "bytes can only contain ASCII literal characters")
		}
	}
	if t.flags&hasEscapes != 0 {
		var problem string
		if c.Str, problem = unescape(text, t.flags); problem != "" {
			p.fail(t.Span, problem)
		}
	}
	p.next()
	return c
}

// joinConstants merges one or more string constants into the first.
func joinConstants(pieces []Expr) *Constant {
	first := pieces[0].(*Constant)
	if len(pieces) > 1 {
		var text strings.Builder
		for _, piece := range pieces {
			text.WriteString(piece.(*Constant).Str)
		}
		first.Str, first.End = text.String(), pieces[len(pieces)-1].Pos().End
	}
	return first
}

// joinParts collects the parts pushed since mark, merging adjacent constants
// and dropping empty ones.
func (p *Parser) joinParts(mark int) []Expr {
	parts := p.exprs.finish(mark)
	joined := parts[:0]
	for len(parts) > 0 {
		n := 0
		for ; n < len(parts); n++ {
			if _, ok := parts[n].(*Constant); !ok {
				break
			}
		}
		if n == 0 {
			joined = append(joined, parts[0])
		} else if c := joinConstants(parts[:n]); c.Str != "" {
			joined = append(joined, c)
		}
		parts = parts[max(n, 1):]
	}
	return joined
}

// fstringParts pushes the text and fields of a string or of a format spec.
func (p *Parser) fstringParts(flags uint8, interpolate bool) {
	for {
		switch p.tok {
		case tFMiddle:
			p.exprs.push(p.stringPiece(p.text(p.here())))
		case tLBrace:
			p.field(flags, interpolate)
		default:
			return
		}
	}
}

// field pushes a replacement field, after its own text if it ends in '='.
//
//	field: '{' (yield_expr | star_expressions) ['='] ['!' NAME] [':' (FSTRING_MIDDLE | field)*] '}'
func (p *Parser) field(flags uint8, interpolate bool) {
	noun, open := stringNoun(flags), p.pos
	start := p.start()
	p.next()
	value := p.fieldValue(noun)
	text := ""
	if interpolate {
		text = p.textSince(open)
	}
	expected := "'=', or '!', or ':', or '}'"
	echoed := p.accept(tAssign)
	if echoed {
		expected = "'!', or ':', or '}'"
		p.exprs.push(&Constant{Span: Span{start + 1, p.start()}, Kind: StrConst, Str: p.textSince(open)})
	}
	var conversion byte
	if p.tok == tBang {
		conversion, expected = p.conversion(noun), "':' or '}'"
	}
	var spec *JoinedStr
	if p.tok == tColon {
		colon, mark := p.start(), p.exprs.mark()
		p.next()
		p.fstringParts(flags, false)
		spec = p.nodes.joinedStrs.put(JoinedStr{p.span(colon), p.joinParts(mark)})
	}
	if !p.accept(tRBrace) {
		p.failf(p.here(), "%s: expecting %s", noun, expected)
	}
	if echoed && conversion == 0 && spec == nil {
		conversion = 'r'
	}
	if interpolate {
		p.exprs.push(&Interpolation{p.span(start), value, text, conversion, spec})
	} else {
		p.exprs.push(p.nodes.formattedValues.put(FormattedValue{p.span(start), value, conversion, spec}))
	}
}

func (p *Parser) fieldValue(noun string) Expr {
	switch p.tok {
	case tAssign, tBang, tColon, tRBrace:
		return p.failf(p.here(), "%s: valid expression required before '%s'", noun, p.text(p.here()))
	}
	start := p.pos
	value := p.assignedValue()
	if p.vague {
		p.explainField(start, noun)
	}
	return value
}

func (p *Parser) conversion(noun string) byte {
	bang := p.here()
	p.next()
	switch name := p.text(p.here()); {
	case p.tok == tColon || p.tok == tRBrace:
		p.failf(p.here(), "%s: missing conversion character", noun)
	case p.tok != tName:
		p.failf(p.here(), "%s: invalid conversion character", noun)
	case p.start() != bang.End:
		p.failf(Span{bang.Start, p.here().End}, "%s: conversion type must come right after the exclamation mark", noun)
	case name != "s" && name != "r" && name != "a":
		p.failf(p.here(), "%s: invalid conversion character '%s': expected 's', 'r', or 'a'", noun, name)
	default:
		p.next()
		return name[0]
	}
	return 0
}

// textSince returns the source between token number first and the current
// token, without comments.
func (p *Parser) textSince(first int) string {
	if p.tok == tFailed || p.tok == tError {
		return ""
	}
	text := p.text(Span{p.tokens[first].End, p.start()})
	// Nested fields each repeat the text inside them.
	if p.repeated += len(text); p.repeated > 4*len(p.src)+1<<16 {
		p.failTooComplex()
		return ""
	}
	if !strings.Contains(text, "#") {
		return text
	}
	var out strings.Builder
	for i := first; i < p.pos; i++ {
		if i > first {
			out.WriteString(p.text(p.tokens[i].Span))
		}
		for line := range strings.Lines(p.text(Span{p.tokens[i].End, p.tokens[i+1].Start})) {
			blank, _, commented := strings.Cut(line, "#")
			out.WriteString(blank)
			if commented {
				out.WriteByte('\n')
			}
		}
	}
	return out.String()
}
