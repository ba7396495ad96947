package html

import (
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

// scan is one pass over what a parser has not read. Its methods handle one
// construct each, and report false when that needs more text.
type scan struct {
	cursor
	*parser
	self             value
	converts, isLast bool
}

func parse(t *thread, self value, isLast bool) error {
	p := object.Self[*parser](self)
	if p.line == 0 {
		return t.Errorf(object.AttributeError, "'%s' object has no attribute 'rawdata'", self.TypeName())
	}
	t.Spend(len(p.unread) / 8)
	if err := t.Reserve(len(p.unread)); err != nil {
		return err
	}
	s := scan{cursor: cursor{Steps: t.Steps(), text: string(p.unread)}, parser: p, self: self, isLast: isLast}
	t.Hold(t.NewStr(s.text))
	s.converts, p.unread = s.isSet(nameConvert), nil
	read := 0
	for mark := t.Mark(); !s.atEnd() && s.next() && s.Err == nil; t.Release(mark) {
		s.advance(s.text[read:s.at])
		read = s.at
	}
	if p.retryAt = 0; read == 0 {
		p.retryAt = 2 * len(s.text)
	}
	if !isLast {
		t.Charge(len(s.text) - read)
		p.unread = append([]byte(s.text[read:]), p.unread...)
	}
	return s.Err
}

func (p *parser) advance(read string) {
	for i := range len(read) {
		if read[i] == '\n' {
			p.line, p.column = p.line+1, 0
		} else if read[i]&0xc0 != 0x80 {
			p.column++
		}
	}
}

// str copies a part of the text, so that it does not keep the whole alive.
func (s *scan) str(part string) value {
	out := s.T.NewBuilder()
	out.Add(part)
	return s.Keep(out.Str())
}

func (s *scan) report(handler *object.Str, content string) bool {
	s.CallMethod(s.self, handler, s.str(content))
	return true
}

func (s *scan) next() bool {
	switch {
	case !s.converts && (s.rawElement == "" || s.isEscapable) && s.take("&"):
		return s.reference()
	case s.rawElement != "":
		return s.rawText()
	case s.take("<"):
		return s.markup()
	case !s.converts:
		return s.report(onData, s.pass("<&", false))
	}
	const longestReference = 34
	data := s.pass("<", false)
	tail := data[max(0, len(data)-longestReference):]
	if last := strings.LastIndexAny(tail, spaces+";&"); s.atEnd() && !s.isLast && last >= 0 && tail[last] == '&' {
		return false
	}
	return s.unescaped(data)
}

func (s *scan) unescaped(data string) bool {
	s.CallMethod(s.self, onData, s.Keep(unescape(s.T, object.Nil, []value{s.str(data)})))
	return true
}

func (s *scan) rawText() bool {
	start := s.at
	if s.rawElement == "plaintext" {
		s.pass("", false)
	} else if !s.toEndTag(s.rawElement) && !s.isLast {
		return false
	}
	switch data := s.text[start:s.at]; {
	case data == "":
		return s.take("<") && s.markup()
	case !s.isEscapable:
		return s.report(onData, data)
	case s.converts:
		return s.unescaped(data)
	default:
		data, _, _ = strings.Cut(data, "&")
		s.at = start + len(data)
		return s.report(onData, data)
	}
}

func (s *scan) reference() bool {
	start, handler, allowed := s.at, onEntity, letters+digits+"-."
	switch {
	case s.take("#x"):
		start, handler, allowed = start+1, onCharacterRef, digits+"abcdefABCDEF"
	case s.take("#"):
		start, handler, allowed = start+1, onCharacterRef, digits
	case !s.seesOneOf(letters):
		allowed = ""
	}
	isNamed := s.pass(allowed, true) != ""
	switch {
	case s.atEnd() && !s.isLast:
		return false
	case isNamed:
		s.report(handler, s.text[start:s.at])
		s.take(";")
		return true
	case handler == onEntity:
		return s.report(onData, "&")
	}
	s.at = start
	return s.report(onData, "&#")
}

// markup handles what follows a less-than sign.
func (s *scan) markup() bool {
	switch {
	case s.seesOneOf(letters):
		return s.openingTag()
	case s.take("/"):
		return s.closingTag()
	case s.take("!--"):
		return s.comment()
	case strings.HasPrefix(s.text[s.at:], "![CDATA["):
		s.take("![")
		return s.delimited(onUnknown, "]]>")
	case s.sees("!doctype"):
		return s.take("!") && s.delimited(onDeclaration, ">")
	case s.take("!"):
		return s.delimited(onComment, ">")
	case s.take("?"):
		return s.delimited(onInstruction, ">")
	}
	return (!s.atEnd() || s.isLast) && s.report(onData, "<")
}

func (s *scan) delimited(handler *object.Str, end string) bool {
	content, found := s.through(end)
	return (found || s.isLast) && s.report(handler, content)
}

func (s *scan) comment() bool {
	if s.take(">", "->") {
		return s.report(onComment, "")
	}
	content, found := s.through("-->", "--!>")
	for _, cut := range []string{"--!", "--", "-"} {
		if shorter, ok := strings.CutSuffix(content, cut); ok && !found {
			return s.isLast && s.report(onComment, shorter)
		}
	}
	return (found || s.isLast) && s.report(onComment, content)
}

func (s *scan) tagName() value { return s.CallMethod(s.str(s.pass(spaces+"/>", false)), nameLower) }

func (s *scan) closingTag() bool {
	switch {
	case s.atEnd():
		return s.isLast && s.report(onData, "</")
	case !s.seesOneOf(letters):
		return s.take(">") || s.delimited(onComment, ">")
	}
	tag := s.tagName()
	if s.attributes(nil) == unfinished {
		return false
	}
	s.CallMethod(s.self, onEndTag, tag)
	s.rawElement = ""
	return true
}

func (s *scan) openingTag() bool {
	start := s.at - len("<")
	tag, attrs := s.tagName(), s.T.NewList()
	end := s.attributes(func(name, content string, hasContent bool) error {
		meaning := object.None
		if hasContent {
			meaning = s.Keep(unescapeAttribute(s.T, content))
		}
		if pair := s.T.NewTuple(s.CallMethod(s.str(name), nameLower), meaning); s.Err == nil {
			return attrs.Append(s.T, pair)
		}
		return s.Err
	})
	if end == unfinished {
		return false
	}
	s.startTag = s.str(s.text[start:s.at])
	s.Keep(object.None, s.T.SetAttr(s.self, nameLastTag, tag))
	if end == selfClosing {
		s.CallMethod(s.self, onStartEndTag, tag, attrs.Value())
		return true
	}
	s.CallMethod(s.self, onStartTag, tag, attrs.Value())
	name := tag.AsStr().String()
	s.isEscapable = s.isListed(nameEscapable, tag)
	if s.isEscapable || s.isListed(nameRawText, tag) || name == "plaintext" || name == "noscript" && s.isSet(nameScripting) {
		s.rawElement = name
	}
	return true
}

func (s *scan) isSet(name *object.Str) bool {
	return s.Truth(s.self.OwnAttr(name).Or(s.self.Type().Lookup(name)).Or(object.False))
}

func (s *scan) isListed(list *object.Str, tag value) bool {
	return s.Contains(s.GetAttr(s.self, list), tag)
}
