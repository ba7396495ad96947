package re

import (
	"cmp"
	"math"

	"github.com/capy/capy/vm/internal/algo/regex"
	"github.com/capy/capy/vm/internal/object"
)

// subject is what a pattern is applied to.
type subject struct {
	value object.Value
	str   *object.Str // nil for a bytes-like object
}

// data returns the content, which for a bytearray may change between calls.
func (s subject) data() string {
	if s.str != nil {
		return s.str.String()
	}
	data, _ := s.value.AsBuffer()
	return data
}

// view returns the content between two byte offsets, or "" for those of an unmatched group.
func (s subject) view(start, end int) string {
	data := s.data()
	if end = min(end, len(data)); start < 0 || start >= end {
		return ""
	}
	return data[start:end]
}

func (s subject) slice(t *object.Thread, start, end int) object.Value {
	switch {
	case s.str == nil:
		return t.NewBytes(s.view(start, end))
	case start < 0 || start >= end:
		return object.EmptyStr
	}
	return t.Substr(s.str, start, end)
}

// group is slice, with a fallback for a group that took no part.
func (s subject) group(t *object.Thread, spans []int, group int, fallback object.Value) object.Value {
	if spans[2*group] < 0 {
		return fallback
	}
	return s.slice(t, spans[2*group], spans[2*group+1])
}

// groups returns the tuple of all groups but the whole match.
func (s subject) groups(t *object.Thread, spans []int, fallback object.Value) (object.Value, error) {
	tuple := t.AllocTuple(len(spans)/2 - 1)
	// Groups can overlap, so they may add up to much more than the subject.
	mark := t.Mark()
	t.Hold(tuple.Value())
	var err error
	for i := 0; i < tuple.Len() && err == nil; i++ {
		tuple.Items()[i] = s.group(t, spans, i+1, fallback)
		err = t.Tick(2)
	}
	t.Release(mark)
	return tuple.Value(), err
}

// index converts a byte offset to the position that a script sees.
func (s subject) index(offset int) int {
	if s.str == nil || offset < 0 {
		return offset
	}
	return s.str.Index(offset)
}

// cursor finds one match after another.
type cursor struct {
	subject
	pattern     *pattern
	pos, endpos int // as the script sees them
	at, end     int // byte offsets
	afterEmpty  bool
	done        bool
}

func (c *cursor) open(t *object.Thread, p *pattern, value, pos, endpos object.Value) (err error) {
	if c.pos, err = t.ToIntOr(pos, 0); err != nil {
		return err
	}
	if c.endpos, err = t.ToIntOr(endpos, math.MaxInt); err != nil {
		return err
	}
	c.pattern, c.value, c.str = p, value, value.AsStr()
	var length int
	if c.str != nil {
		if length = c.str.Len(); p.prog.IsBytes() {
			return t.TypeErrorf("cannot use a bytes pattern on a string-like object")
		}
	} else if data, ok := value.AsBuffer(); !ok {
		return t.TypeErrorf("expected string or bytes-like object, got '%s'", value.TypeName())
	} else if length = len(data); !p.prog.IsBytes() {
		return t.TypeErrorf("cannot use a string pattern on a bytes-like object")
	}
	c.pos, c.endpos = min(max(c.pos, 0), length), min(max(c.endpos, 0), length)
	if c.at, c.end = c.pos, c.endpos; c.str != nil {
		c.at, c.end = c.str.Offset(c.pos), c.str.Offset(c.endpos)
	}
	return nil
}

// next returns the spans of the next match, or nil. They are valid until a callback runs.
func (c *cursor) next(t *object.Thread, mode regex.Mode) ([]int, error) {
	data := c.data()
	end := min(c.end, len(data))
	if c.done || c.at > end {
		return nil, nil
	}
	if c.afterEmpty && mode == regex.Search {
		mode = regex.SearchOn
	} else if c.afterEmpty {
		mode = regex.MatchOn
	}
	matcher := c.pattern.matcher
	found, err := matcher.Exec(&t.Meter, c.pattern.prog, data[:end], c.at, mode)
	if !found || err != nil {
		c.done = true
		return nil, err
	}
	spans := matcher.Spans()
	c.at, c.afterEmpty = spans[1], spans[0] == spans[1]
	return spans, nil
}

// nextMatch is next for a script: it returns a Match or None.
func (c *cursor) nextMatch(t *object.Thread, mode regex.Mode) (object.Value, error) {
	spans, err := c.next(t, mode)
	if spans == nil {
		return object.None, err
	}
	return c.newMatch(t, spans), nil
}

func findAll(t *object.Thread, p *pattern, value, pos, endpos object.Value) (object.Value, error) {
	var c cursor
	if err := c.open(t, p, value, pos, endpos); err != nil {
		return object.Nil, err
	}
	found, empty := t.NewList(), c.slice(t, 0, 0)
	for {
		spans, err := c.next(t, regex.Search)
		if spans == nil {
			return found.Value(), err
		}
		var item object.Value
		if groups := p.prog.Groups(); groups <= 1 {
			item = c.group(t, spans, groups, empty)
		} else if item, err = c.groups(t, spans, empty); err != nil {
			return object.Nil, err
		}
		if err := found.Append(t, item); err != nil {
			return object.Nil, err
		}
	}
}

// toLimit converts a count of splits or replacements, in which zero means all.
func toLimit(t *object.Thread, count object.Value) (int, error) {
	limit, err := t.ToIntOr(count, 0)
	if limit == 0 {
		limit = math.MaxInt
	}
	return limit, err
}

func (p *pattern) split(t *object.Thread, value, maxsplit object.Value) (object.Value, error) {
	limit, err := toLimit(t, maxsplit)
	if err != nil {
		return object.Nil, err
	}
	var c cursor
	if err := c.open(t, p, value, object.Nil, object.Nil); err != nil {
		return object.Nil, err
	}
	parts, from := t.NewList(), 0
	for ; limit > 0; limit-- {
		spans, err := c.next(t, regex.Search)
		if spans == nil && err == nil {
			break
		}
		if err == nil {
			err = parts.Append(t, c.slice(t, from, spans[0]))
		}
		for group := 1; group <= p.prog.Groups() && err == nil; group++ {
			err = cmp.Or(parts.Append(t, c.group(t, spans, group, object.None)), t.Tick(2))
		}
		if err != nil {
			return object.Nil, err
		}
		from = c.at
	}
	return parts.Value(), parts.Append(t, c.slice(t, from, c.end))
}

var (
	matchIteratorType = object.NewIteratorType("callable_iterator")
	scannerType       = object.NewType("_sre.SRE_Scanner", scannerClass{})
)

// scanner is a cursor that a script holds: what finditer or Pattern.scanner returns.
type scanner struct {
	object.Header
	cursor
	class *object.Type
}

func newScanner(class *object.Type) func(t *object.Thread, p *pattern, value, pos, endpos object.Value) (object.Value, error) {
	return func(t *object.Thread, p *pattern, value, pos, endpos object.Value) (object.Value, error) {
		s := &scanner{class: class}
		if err := s.open(t, p, value, pos, endpos); err != nil {
			return object.Nil, err
		}
		return t.New(s), nil
	}
}

func (s *scanner) Type() *object.Type { return s.class }

func (s *scanner) Walk(w *object.Walker) {
	w.Value(s.value)
	object.Visit(w, s.pattern)
}

func (s *scanner) Next(t *object.Thread) (object.Value, error) {
	found, err := s.nextMatch(t, regex.Search)
	if found.IsNone() {
		return object.Nil, err
	}
	return found, nil
}

type scannerClass struct{}

func (scannerClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Method("match", "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return object.Self[*scanner](self).nextMatch(t, regex.Match)
	})
	b.Method("search", "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return object.Self[*scanner](self).nextMatch(t, regex.Search)
	})
	b.Getter("pattern", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Ref(object.Self[*scanner](self).pattern), nil
	})
}
