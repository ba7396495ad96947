package csv

import (
	"cmp"
	"unicode/utf8"

	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

var readerType = object.NewType("_csv.reader", readerClass{})

type reader struct {
	object.Header
	lines   object.Value
	dialect *dialect
	lineNum int
}

func newReader(t *object.Thread, iterable, base, keywords object.Value) (object.Value, error) {
	lines, err := t.Iter(iterable)
	if err != nil {
		return object.Nil, err
	}
	t.Hold(lines)
	d, err := newDialect(t, base, keywords)
	if err != nil {
		return object.Nil, err
	}
	return t.New(&reader{lines: lines, dialect: d}), nil
}

func (*reader) Type() *object.Type { return readerType }

type readerClass struct{}

func (readerClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Iterator()
	b.Getter("dialect", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Ref(object.Self[*reader](self).dialect), nil
	})
	b.Getter("line_num", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Int(object.Self[*reader](self).lineNum), nil
	})
}

// Next reads lines until they make a whole row.
func (r *reader) Next(t *object.Thread) (object.Value, error) {
	defer t.Release(t.Mark())
	p := rowParser{dialect: r.dialect, t: t, row: t.NewList(), field: t.NewBuilder(), limit: stateOf(t).fieldLimit}
	defer p.field.Close()
	for {
		line, err := t.Next(r.lines)
		if err != nil {
			return object.Nil, err
		}
		if line.IsNil() {
			return p.endOfInput()
		}
		s := line.AsStr()
		if s == nil {
			return object.Nil, t.Errorf(errorType, "iterator should return strings, not %s (the file should be opened in text mode)", line.TypeName())
		}
		r.lineNum++
		if err := p.parseLine(s.String()); err != nil {
			return object.Nil, err
		}
		if p.place == atRowStart {
			return p.row.Value(), nil
		}
	}
}

// place is where in a row the parser is.
type place uint8

const (
	atRowStart place = iota
	atFieldStart
	inField
	afterEscape
	afterEscapedBreak // in a field that goes on past the end of the line
	inQuotes
	afterEscapeInQuotes
	afterQuote // which closes the quotes, or is the first of two
	afterBreak
)

// endOfLine is fed to the parser after each line's characters.
const endOfLine = -2

type rowParser struct {
	*dialect
	t             *object.Thread
	place         place
	row           *object.List
	field         object.Builder
	length, limit int // of the field, in characters
	quoted        bool
}

func (p *rowParser) parseLine(line string) error {
	for line != "" {
		r, width := wtf8.Decode(line)
		err := p.step(r)
		if line = line[width:]; err == nil && (p.place == inField || p.place == inQuotes) {
			width = p.ordinaryRun(line)
			err, line = p.addRun(line[:width]), line[width:]
		}
		if err = cmp.Or(err, p.t.Tick(4+width/4)); err != nil {
			return err
		}
	}
	return p.step(endOfLine)
}

// ordinaryRun counts some leading ASCII characters that can only be part of the field.
func (p *rowParser) ordinaryRun(s string) (n int) {
	for ; n < min(len(s), 4096); n++ {
		if r := rune(s[n]); r >= utf8.RuneSelf || r <= '\r' || r == p.delimiter || r == p.quote || r == p.escape {
			break
		}
	}
	return n
}

func (p *rowParser) count(n int) error {
	if p.length += n; p.length > p.limit {
		return p.t.Errorf(errorType, "field larger than field limit (%d)", p.limit)
	}
	return p.field.Err()
}

func (p *rowParser) addRun(run string) error {
	if run == "" {
		return nil
	}
	p.field.Add(run)
	return p.count(len(run))
}

func (p *rowParser) add(r rune, next place) error {
	p.place = next
	p.field.AddRune(r)
	return p.count(1)
}

func isBreak(r rune) bool { return r == '\n' || r == '\r' }

func (p *rowParser) isQuote(r rune) bool { return r == p.quote && p.quoting != quoteNone }

func (p *rowParser) endsField(r rune) bool { return r == p.delimiter || r == endOfLine || isBreak(r) }

func (p *rowParser) step(r rune) error {
	switch p.place {
	case atRowStart, afterBreak:
		return p.betweenRows(r)
	case atFieldStart:
		return p.startField(r)
	case afterEscape:
		if isBreak(r) {
			return p.add(r, afterEscapedBreak)
		}
		return p.add(escaped(r), inField)
	case afterEscapeInQuotes:
		return p.add(escaped(r), inQuotes)
	case inQuotes:
		return p.insideQuotes(r)
	case afterQuote:
		return p.followQuote(r)
	case afterEscapedBreak:
		if r == endOfLine {
			return nil
		}
	}
	return p.unquoted(r, p.place)
}

func escaped(r rune) rune {
	if r == endOfLine {
		return '\n'
	}
	return r
}

func (p *rowParser) betweenRows(r rune) error {
	switch {
	case r == endOfLine:
		p.place = atRowStart
	case isBreak(r):
		p.place = afterBreak
	case p.place == afterBreak:
		return p.t.Errorf(errorType, "new-line character seen in unquoted field - do you need to open the file with newline=''?")
	default:
		return p.startField(r)
	}
	return nil
}

func (p *rowParser) startField(r rune) error {
	switch {
	case p.isQuote(r):
		p.place, p.quoted = inQuotes, true
	case r == ' ' && p.skipSpace:
		p.place = atFieldStart
	default:
		return p.unquoted(r, inField)
	}
	return nil
}

func (p *rowParser) unquoted(r rune, next place) error {
	switch {
	case p.endsField(r):
		return p.endField(r)
	case r == p.escape:
		p.place = afterEscape
		return nil
	}
	return p.add(r, next)
}

func (p *rowParser) insideQuotes(r rune) error {
	switch {
	case r == endOfLine:
	case r == p.escape:
		p.place = afterEscapeInQuotes
	case !p.isQuote(r):
		return p.add(r, inQuotes)
	case p.doubleQuote:
		p.place = afterQuote
	default:
		p.place = inField
	}
	return nil
}

func (p *rowParser) followQuote(r rune) error {
	switch {
	case p.isQuote(r):
		return p.add(r, inQuotes)
	case p.endsField(r):
		return p.endField(r)
	case p.strict:
		return p.t.Errorf(errorType, "'%c' expected after '%c'", p.delimiter, p.quote)
	}
	return p.add(r, inField)
}

// endField adds the field that r ends to the row.
func (p *rowParser) endField(r rune) (err error) {
	v := p.t.NewStrOfLen(p.field.View(), p.length)
	switch {
	case p.quoted:
	case p.length == 0 && (p.quoting == quoteNotNull || p.quoting == quoteStrings):
		v = object.None
	case p.length > 0 && (p.quoting == quoteNonNumeric || p.quoting == quoteStrings):
		if v, err = p.t.Call(object.FloatType.Value(), v); err != nil {
			return err
		}
	}
	p.field.Truncate(0)
	p.length, p.quoted, p.place = 0, false, atFieldStart
	if r == endOfLine {
		p.place = atRowStart
	} else if isBreak(r) {
		p.place = afterBreak
	}
	return p.row.Append(p.t, v)
}

func (p *rowParser) endOfInput() (object.Value, error) {
	if p.length == 0 && p.place != inQuotes {
		return object.Nil, nil
	}
	if p.strict {
		return object.Nil, p.t.Errorf(errorType, "unexpected end of data")
	}
	if err := p.endField(endOfLine); err != nil {
		return object.Nil, err
	}
	return p.row.Value(), nil
}
