package regex

import (
	"math"
	"strconv"

	"github.com/capy/capy/internal/ucd"
)

const maxGroups = math.MaxInt32 / 2

// parseGroup parses what follows the '(' at start.
func (p *parser) parseGroup(start int, first bool) *node {
	if err := p.meter.Enter(); err != nil {
		p.abort(err)
		return nil
	}
	defer p.meter.Leave()
	if !p.accept('?') {
		return p.parseCapture(start)
	}
	switch r := p.peek(); {
	case p.accept(':'):
		return p.newNode(node{kind: nodeSequence, subs: p.parseBody(start)})
	case p.accept('>'):
		return p.newNode(node{kind: nodeAtomic, subs: p.parseBody(start)})
	case p.accept('=') || p.accept('!'):
		return p.newNode(node{kind: nodeLook, negated: r == '!', subs: p.parseBody(start)})
	case p.accept('<'):
		return p.parseLookbehind(start)
	case p.accept('P'):
		return p.parseNamed(start)
	case p.accept('('):
		return p.parseCondition(start)
	case p.accept('#'):
		if !p.skipPast(')') {
			p.fail(start, "missing ), unterminated comment")
		}
		return nil
	case r == '-' || flagOf(r) != 0:
		return p.parseFlagGroup(start, first)
	}
	return p.unknownExtension(start)
}

func (p *parser) unknownExtension(start int) *node {
	if r, _ := p.token(); r == endOfText {
		p.fail(p.pos, "unexpected end of pattern")
	}
	p.fail(start+1, "unknown extension %s", p.since(start+1))
	return nil
}

// body: alternation ')'
func (p *parser) parseBody(start int) []*node {
	body := p.parseAlternation(false)
	p.closeGroup(start)
	return []*node{body}
}

func (p *parser) closeGroup(start int) {
	if !p.accept(')') {
		p.fail(start, "missing ), unterminated subpattern")
	}
}

func (p *parser) parseCapture(start int) *node {
	group := len(p.groups)
	p.groups = append(p.groups, nil)
	n := p.newNode(node{kind: nodeGroup, group: group, subs: p.parseBody(start)})
	p.groups[group] = n
	return n
}

func (p *parser) parseLookbehind(start int) *node {
	sign := p.peek()
	if !p.accept('=') && !p.accept('!') {
		return p.unknownExtension(start)
	}
	outer := p.lookbehindGroups
	if outer < 0 {
		p.lookbehindGroups = len(p.groups)
	}
	slot := len(p.lookbehinds)
	p.lookbehinds = append(p.lookbehinds, nil)
	n := p.newNode(node{kind: nodeLook, behind: true, negated: sign == '!', subs: p.parseBody(start)})
	p.lookbehinds[slot], p.lookbehindGroups = n, outer
	return n
}

// named: '<' name '>' body | '=' name ')'
func (p *parser) parseNamed(start int) *node {
	at := p.pos + 1
	if p.accept('=') {
		return p.backreference(p.namedGroup(p.name(')', "group name"), at), at)
	}
	if !p.accept('<') {
		return p.unknownExtension(start)
	}
	name := p.name('>', "group name")
	p.checkGroupName(name, at)
	if earlier, ok := p.prog.indexes[name]; ok {
		p.fail(at, "redefinition of group name %s as group %d; was group %d", p.quote(name), len(p.groups), earlier)
	}
	if p.prog.indexes == nil {
		p.prog.indexes = map[string]int{}
	}
	p.prog.indexes[name] = len(p.groups)
	p.prog.names = append(p.prog.names, NamedGroup{name, len(p.groups)})
	return p.parseCapture(start)
}

func (p *parser) namedGroup(name string, at int) int {
	p.checkGroupName(name, at)
	group, ok := p.prog.indexes[name]
	if !ok {
		p.fail(at, "unknown group name %s", p.quote(name))
	}
	return group
}

// condition: (name | digits) ')' sequence ('|' sequence)? ')'
func (p *parser) parseCondition(start int) *node {
	group := p.conditionGroup()
	p.noteReference(group)
	yes, no := p.parseSequence(false), &node{}
	if p.accept('|') {
		no = p.parseSequence(false)
		if p.peek() == '|' {
			p.fail(p.pos, "conditional backref with more than two branches")
		}
	}
	p.closeGroup(start)
	return p.newNode(node{kind: nodeCondition, group: group, subs: []*node{yes, no}})
}

func (p *parser) conditionGroup() int {
	at := p.pos
	name := p.name(')', "group name")
	digits, ok := groupNumber(name)
	if !ok {
		return p.namedGroup(name, at)
	}
	group, err := strconv.Atoi(digits)
	if err != nil || group >= maxGroups {
		p.fail(at, "invalid group reference %s", digits)
	} else if group == 0 {
		p.fail(at, "bad group number")
	}
	p.conditions = append(p.conditions, forwardReference{group, at})
	return group
}

func flagOf(r rune) Flags {
	switch r {
	case 'i':
		return IgnoreCase
	case 'L':
		return Locale
	case 'm':
		return Multiline
	case 's':
		return DotAll
	case 'u':
		return Unicode
	case 'x':
		return Verbose
	case 'a':
		return ASCII
	}
	return 0
}

// flagGroup: flags ')' | flags? ('-' flags)? ':' body
func (p *parser) parseFlagGroup(start int, first bool) *node {
	on, off := p.parseFlagsOn(), Flags(0)
	if p.accept(')') {
		if !first {
			p.fail(start, "global flags not at the start of the expression")
		}
		p.flags |= on
		return nil
	}
	missing := "missing -, : or )"
	if p.accept('-') {
		missing = "missing :"
		if off = p.parseFlagsOff(); off == 0 {
			p.badFlag("missing flag")
		}
	}
	if !p.accept(':') {
		p.badFlag(missing)
	}
	if on&off != 0 {
		p.fail(p.pos-1, "bad inline flags: flag turned on and off")
	}
	outer := p.flags
	if on&alphabetFlags != 0 {
		p.flags &^= alphabetFlags
	}
	p.flags = (p.flags | on) &^ off
	body := p.parseBody(start)
	p.flags = outer
	return p.newNode(node{kind: nodeSequence, subs: body})
}

func (p *parser) parseFlagsOn() (on Flags) {
	for flagOf(p.peek()) != 0 {
		flag := flagOf(p.next())
		on |= flag
		switch {
		case flag == Locale && !p.bytes:
			p.fail(p.pos, "bad inline flags: cannot use 'L' flag with a str pattern")
		case flag == Unicode && p.bytes:
			p.fail(p.pos, "bad inline flags: cannot use 'u' flag with a bytes pattern")
		case flag&alphabetFlags != 0 && on&alphabetFlags != flag:
			p.fail(p.pos, "bad inline flags: flags 'a', 'u' and 'L' are incompatible")
		}
	}
	return on
}

func (p *parser) parseFlagsOff() (off Flags) {
	for flagOf(p.peek()) != 0 {
		if off |= flagOf(p.next()); off&alphabetFlags != 0 {
			p.fail(p.pos, "bad inline flags: cannot turn off flags 'a', 'u' and 'L'")
		}
	}
	return off
}

func (p *parser) badFlag(missing string) {
	at := p.pos
	if r, escaped := p.token(); r != endOfText && !escaped && ucd.IsAlpha(r) {
		p.fail(at, "unknown flag")
	}
	p.fail(at, "%s", missing)
}
