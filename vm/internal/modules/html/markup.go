package html

import (
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

const spaces = "\t\n\r\f "

// cursor moves through markup, and charges for what it passes.
type cursor struct {
	object.Steps
	text string
	at   int
}

func (c *cursor) atEnd() bool { return c.at >= len(c.text) || c.Err != nil }

func (c *cursor) step() {
	c.at++
	c.Err = c.T.Tick(2)
}

// pass moves over the bytes that are in set, or those that are not, and returns them.
func (c *cursor) pass(set string, inSet bool) string {
	start := c.at
	for !c.atEnd() && strings.IndexByte(set, c.text[c.at]) >= 0 == inSet {
		c.step()
	}
	return c.text[start:c.at]
}

// sees reports whether an ASCII word comes next, in either case.
func (c *cursor) sees(word string) bool {
	return len(c.text)-c.at >= len(word) && strings.EqualFold(c.text[c.at:c.at+len(word)], word)
}

// take moves over the first of words that comes next, if any does.
func (c *cursor) take(words ...string) bool {
	for _, word := range words {
		if c.sees(word) {
			c.at += len(word)
			return true
		}
	}
	return false
}

// through moves past the next of ends, and returns what came before it.
func (c *cursor) through(ends ...string) (content string, found bool) {
	start := c.at
	for c.pass(ends[0][:1], false); !c.atEnd(); c.pass(ends[0][:1], false) {
		if end := c.at; c.take(ends...) {
			return c.text[start:end], true
		}
		c.step()
	}
	return c.text[start:], false
}

const (
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

func (c *cursor) seesOneOf(set string) bool {
	return !c.atEnd() && strings.IndexByte(set, c.text[c.at]) >= 0
}

// tagEnd is what follows a tag's name and attributes.
type tagEnd uint8

const (
	unfinished tagEnd = iota
	open
	selfClosing
)

// attributes moves to the end of a tag, calling found for each attribute.
func (c *cursor) attributes(found func(name, content string, hasContent bool) error) tagEnd {
	for {
		gap := c.pass(spaces+"/", true)
		switch {
		case c.atEnd():
			return unfinished
		case strings.HasSuffix(gap, "/") && c.take(">"):
			return selfClosing
		case c.take(">"):
			return open
		}
		start := c.at
		c.step() // a name may start with an equals sign
		c.pass(spaces+"/=>", false)
		name := c.text[start:c.at]
		content, hasContent := c.attributeContent()
		if c.Err == nil && found != nil {
			c.Err = found(name, content, hasContent)
		}
	}
}

func (c *cursor) attributeContent() (content string, ok bool) {
	if c.pass(spaces, true); !c.take("=") {
		return "", false
	}
	if c.pass(spaces, true); !c.seesOneOf(`"'`) {
		return c.pass(spaces+">", false), true
	}
	c.at++
	return c.through(c.text[c.at-1 : c.at])
}

// toEndTag moves to the tag that ends an element of raw text.
func (c *cursor) toEndTag(name string) bool {
	for {
		if _, found := c.through("</"); !found {
			return false
		}
		if start := c.at; c.take(name) && c.seesOneOf(spaces+"/>") {
			c.at = start - len("</")
			return true
		}
	}
}

// unescapeAttribute differs from unescape in leaving the likes of "?a&copy=1" alone.
func unescapeAttribute(t *thread, content string) (value, error) {
	out, c := t.NewBuilder(), cursor{Steps: t.Steps(), text: content}
	for {
		plain, found := c.through("&")
		if out.Add(plain); c.Err != nil {
			return object.Nil, c.Err
		} else if !found {
			return out.Str()
		}
		start := c.at
		meaning, size := resolve(t, content[start:])
		isClosed := content[start+size-1] == ';' || c.sees("#")
		if c.at += size; !isClosed && c.seesOneOf(letters+digits+"=") {
			meaning, c.at = "&", start
		}
		out.Add(meaning)
	}
}
