package syntax

import "fmt"

// fail records the parse's first error, and returns a placeholder.
func (p *Parser) fail(at Span, message string) Expr {
	if p.err == nil {
		p.err = &Error{SyntaxError, message, Span{at.Start, max(at.Start, at.End)}}
		p.tok, p.pause = tFailed, 0
	}
	return &placeholder
}

// placeholder stands for any expression after an error. It is never written to.
var placeholder Name

func (p *Parser) failf(at Span, format string, args ...any) Expr {
	if p.err != nil {
		return &placeholder
	}
	return p.fail(at, fmt.Sprintf(format, args...))
}

func (p *Parser) failIndentation(message string) {
	if p.err == nil {
		p.fail(p.here(), message)
		p.err.Kind = IndentationError
	}
}

func (p *Parser) failTooComplex() {
	p.fail(p.here(), "Python source too complex to parse: nested too deeply")
}

// unexpected fails at a token that no rule can take.
func (p *Parser) unexpected() Expr {
	switch p.tok {
	case tFailed:
	case tIndent:
		p.failIndentation(unexpectedIndent)
	case tDedent:
		p.failIndentation(unexpectedUnindent)
	default:
		if p.text(p.here()) == "<>" {
			return p.fail(p.here(), "invalid syntax.  Maybe you meant '!=' instead of '<>'?")
		}
		p.fail(p.here(), "invalid syntax")
		p.vague = true
	}
	return &placeholder
}

const (
	unexpectedIndent   = "unexpected indent"
	unexpectedUnindent = "unexpected unindent"
)

// verdict chooses between the parser's error and the scanner's. A bracket or
// quote left open is usually the cause of what the parser stumbled on.
func (p *Parser) verdict() *Error {
	last := p.tokens[max(p.pos, p.furthest)]
	switch {
	case p.fault == nil:
	case last.kind == tError:
		return p.fault
	case p.err.Message == unexpectedIndent || p.err.Message == unexpectedUnindent:
	case p.decisive:
		return p.fault
	case len(p.brackets) > 0 && p.fstrings == 0:
		if unclosed := p.unclosed(); p.lineOf(last.Start) > p.lineOf(unclosed.Start) {
			return unclosed
		}
	}
	return p.err
}

// rewind goes back to token number pos and forgets any error. What the
// abandoned rules pushed on the list stacks, they have also popped.
func (p *Parser) rewind(pos int) {
	p.furthest = max(p.furthest, p.pos)
	p.pos, p.tok, p.pause = pos, p.tokens[pos].kind, pos
	p.err, p.vague = nil, false
}

// attempt is the outcome of a probe.
type attempt struct {
	expr  Expr
	ok    bool
	err   *Error // if the rule failed and knew why
	end   int    // the index of the token at which the rule stopped
	after kind   // that token's kind
}

// probe tries a rule from token number pos, to choose the wording of an error
// that is certain. It leaves the parser as it was. Probes do not nest, and
// together they read the tokens only a few times over.
func (p *Parser) probe(pos int, rule func(*Parser) Expr) attempt {
	if p.probing || p.probed > 4*len(p.tokens)+pollInterval {
		return attempt{expr: &placeholder, end: pos}
	}
	saved := p.state
	p.rewind(pos)
	p.probing = true
	a := attempt{expr: rule(p)}
	a.ok, a.end, a.after = p.err == nil, p.pos, p.tokens[p.pos].kind
	if !p.vague {
		a.err = p.err
	}
	saved.furthest = max(p.furthest, p.pos)
	saved.probed += p.pos - pos
	p.state = saved
	return a
}

// probeLoosely is like probe, but if the rule fails without a reason it settles
// for a first operand: in "f(a b.)" the missing comma is the first fault.
func (p *Parser) probeLoosely(pos int, rule func(*Parser) Expr) attempt {
	a := p.probe(pos, rule)
	if !a.ok && a.err == nil {
		return p.probe(pos, (*Parser).firstOperand)
	}
	return a
}

func (p *Parser) firstOperand() Expr {
	for p.tok == tMinus || p.tok == tPlus || p.tok == tTilde || p.tok == tNot || p.tok == tAwait {
		p.next()
	}
	return p.atom()
}

// reword replaces a vague error by a precise one.
func (p *Parser) reword(at Span, format string, args ...any) {
	if p.vague {
		p.err, p.vague = nil, false
		p.failf(at, format, args...)
	}
}
