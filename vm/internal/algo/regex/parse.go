package regex

import "strings"

// parser builds the tree of a pattern. After an error it goes on returning
// well-formed nodes, which are thrown away.
type parser struct {
	*scanner
	prog   *Program
	flags  Flags   // in force at this point
	groups []*node // by number; nil while open
	// lookbehindGroups is len(groups) at the start of the outermost look-behind, or -1.
	lookbehindGroups int
	conditions       []forwardReference
	lookbehinds      []*node
	hasReferences    bool
}

// forwardReference is a condition's group, which may be defined later.
type forwardReference struct{ group, pos int }

func (p *parser) parsePattern() (*node, error) {
	tree := p.parseAlternation(true)
	p.settleFlags()
	if p.peek() != endOfText {
		p.fail(p.pos, "unbalanced parenthesis")
	}
	for _, ref := range p.conditions {
		if ref.group >= len(p.groups) {
			p.fail(ref.pos, "invalid group reference %d", ref.group)
		}
	}
	for _, look := range p.lookbehinds {
		if body := look.subs[0]; body.minWidth > maxRepeat+1 {
			p.fail(-1, "looks too much behind")
		} else if body.minWidth != body.maxWidth {
			p.fail(-1, "look-behind requires fixed-width pattern")
		}
	}
	p.prog.flags, p.prog.groups = p.flags, len(p.groups)-1
	return tree, p.err
}

// settleFlags checks the global flags and adds the one that str implies.
func (p *parser) settleFlags() {
	switch alphabet := p.flags & alphabetFlags; {
	case p.bytes && alphabet&Unicode != 0:
		p.failAs(ValueError, "cannot use UNICODE flag with a bytes pattern")
	case p.bytes && alphabet == ASCII|Locale:
		p.failAs(ValueError, "ASCII and LOCALE flags are incompatible")
	case p.bytes:
	case alphabet&Locale != 0:
		p.failAs(ValueError, "cannot use LOCALE flag with a str pattern")
	case alphabet == ASCII|Unicode:
		p.failAs(ValueError, "ASCII and UNICODE flags are incompatible")
	case alphabet == 0:
		p.flags |= Unicode
	}
}

func (p *parser) unicode() bool { return !p.bytes && p.flags&ASCII == 0 }

func (p *parser) foldMode() foldMode {
	switch {
	case p.flags&IgnoreCase == 0:
		return foldNone
	case p.unicode():
		return foldUnicode
	}
	return foldASCII
}

func (p *parser) newNode(n node) *node {
	p.abort(p.meter.Scratch(nodeSize))
	n.measure()
	return &n
}

// alternation: sequence ('|' sequence)*
func (p *parser) parseAlternation(top bool) *node {
	branches := []*node{p.parseSequence(top)}
	for p.accept('|') {
		branches = append(branches, p.parseSequence(false))
	}
	if len(branches) == 1 {
		return branches[0]
	}
	if set := unionOf(branches); set != nil {
		return p.setNode(set)
	}
	return p.newNode(node{kind: nodeAlternation, subs: branches})
}

// sequence: (atom quantifier?)*
//
// Global flags may only lead the pattern's first sequence.
func (p *parser) parseSequence(first bool) *node {
	var items []*node
	for {
		start := p.pos
		switch r := p.peek(); {
		case r == endOfText || r == '|' || r == ')':
			return p.newNode(node{kind: nodeSequence, subs: items})
		case p.flags&Verbose != 0 && strings.ContainsRune(" \t\n\r\v\f", r):
			p.next()
		case p.flags&Verbose != 0 && r == '#':
			p.skipPast('\n')
		default:
			if lo, hi, ok := p.parseCounts(); ok {
				p.repeatLast(items, lo, hi, start)
			} else if item := p.parseAtom(first && len(items) == 0); item != nil {
				items = append(items, item)
			}
		}
	}
}

// counts: '*' | '+' | '?' | '{' digits '}' | '{' digits? ',' digits? '}'
func (p *parser) parseCounts() (lo, hi int64, ok bool) {
	start := p.pos
	switch {
	case p.accept('*'):
		return 0, unbounded, true
	case p.accept('+'):
		return 1, unbounded, true
	case p.accept('?'):
		return 0, 1, true
	case !p.accept('{'):
		return 0, 0, false
	}
	lo, hiDigits := p.digits(10, len(p.text))
	hi = lo
	if p.accept(',') {
		hi, hiDigits = p.digits(10, len(p.text))
	}
	if p.pos == start+1 || !p.accept('}') {
		p.pos = start
		return 0, 0, false
	}
	if max(lo, hi) > maxRepeat {
		p.failAs(OverflowError, "the repetition number is too large")
	}
	if hiDigits == 0 {
		hi = unbounded
	}
	if hi < lo {
		p.fail(start+1, "min repeat greater than max repeat")
	}
	return lo, hi, true
}

func (p *parser) repeatLast(items []*node, lo, hi int64, at int) {
	last := len(items) - 1
	if last < 0 || items[last].kind == nodeAnchor {
		p.fail(at, "nothing to repeat")
		return
	}
	if items[last].kind == nodeRepeat {
		p.fail(at, "multiple repeat")
		return
	}
	mode := greedy
	if p.accept('?') {
		mode = lazy
	} else if p.accept('+') {
		mode = possessive
	}
	items[last] = p.newNode(node{kind: nodeRepeat, min: lo, max: hi, greed: mode, subs: []*node{items[last]}})
}

// parseAtom returns nil for a comment or global flags.
func (p *parser) parseAtom(first bool) *node {
	start := p.pos
	r, escaped := p.token()
	if escaped {
		return p.parseEscape(r, start)
	}
	multiline := p.flags&Multiline != 0
	switch {
	case r == '(':
		return p.parseGroup(start, first)
	case r == '[':
		return p.parseSet(start)
	case r == '.' && p.flags&DotAll != 0:
		return p.setNode(&charSet{negated: true})
	case r == '.':
		return p.setNode(&charSet{negated: true, ranges: []charRange{{'\n', '\n'}}})
	case r == '^' && multiline:
		return p.anchor(opLineStart)
	case r == '^':
		return p.anchor(opTextStart)
	case r == '$' && multiline:
		return p.anchor(opLineEnd)
	case r == '$':
		return p.anchor(opLastLineEnd)
	}
	return p.literal(r)
}

func (p *parser) anchor(op opcode) *node { return p.newNode(node{kind: nodeAnchor, op: op}) }

func (p *parser) literal(r rune) *node {
	if fold := p.foldMode(); len(fold.variants(r)) > 1 {
		return p.setNode(&charSet{ranges: []charRange{{r, r}}, fold: fold})
	}
	return p.newNode(node{kind: nodeChar, char: r})
}

func (p *parser) setNode(set *charSet) *node {
	p.abort(p.meter.Scratch(nodeSize))
	if p.err == nil {
		p.abort(set.normalize(p.meter))
	}
	return p.newNode(node{kind: nodeSet, set: set})
}

// set: '[' '^'? (member ('-' member)?)+ ']'
func (p *parser) parseSet(start int) *node {
	set := &charSet{negated: p.accept('^'), fold: p.foldMode()}
	for first := p.pos; p.err == nil && (p.pos == first || !p.accept(']')); {
		p.abort(p.meter.Scratch(2 * rangeSize))
		lo := p.parseMember(start)
		if !p.accept('-') {
			set.add(lo)
		} else if p.peek() == ']' {
			set.add(lo)
			set.add(member{char: '-'})
		} else {
			hi := p.parseMember(start)
			p.checkRange(lo, hi)
			set.ranges = append(set.ranges, charRange{lo.char, hi.char})
		}
	}
	return p.setNode(set)
}

// member is a character or a class in a set, and its first token's place in the text.
type member struct {
	char       rune
	class      classes
	start, end int
}

func (p *parser) parseMember(setStart int) member {
	start := p.pos
	r, escaped := p.token()
	item := member{char: r, start: start, end: p.pos}
	switch {
	case r == endOfText:
		p.fail(setStart, "unterminated character set")
	case !escaped:
	case classOf(r, p.unicode()) != 0:
		item.class = classOf(r, p.unicode())
	case r == 'b':
		item.char = '\b'
	case digitValue(r) < 8:
		item.char = p.octal(r, start)
	default:
		item.char = p.escapedChar(r, start)
	}
	return item
}

func (p *parser) checkRange(lo, hi member) {
	if lo.class != 0 || hi.class != 0 || hi.char < lo.char {
		from, to := p.slice(lo.start, lo.end), p.slice(hi.start, hi.end)
		p.fail(p.pos-(lo.end-lo.start)-(hi.end-hi.start)-1, "bad character range %s-%s", from, to)
	}
}
