package csv

import (
	"cmp"

	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

var (
	writerType = object.NewType("_csv.writer", writerClass{})

	nameWrite = object.Intern("write")
)

type writer struct {
	object.Header
	*dialect
	write object.Value
}

func newWriter(t *object.Thread, file, base, keywords object.Value) (object.Value, error) {
	write, err := t.FindAttr(file, nameWrite)
	if err != nil {
		return object.Nil, err
	}
	if write.IsNil() || !write.IsCallable() {
		return object.Nil, t.TypeErrorf(`argument 1 must have a "write" method`)
	}
	t.Hold(write)
	d, err := newDialect(t, base, keywords)
	if err != nil {
		return object.Nil, err
	}
	return t.New(&writer{dialect: d, write: write}), nil
}

func (*writer) Type() *object.Type { return writerType }

type writerClass struct{}

func (writerClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Getter("dialect", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Ref(object.Self[*writer](self).dialect), nil
	})
	b.Method("writerow", "row, /", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		return object.Self[*writer](self).writeRow(t, a[0])
	})
	b.Method("writerows", "rows, /", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		return object.None, t.Iterate(a[0], func(row object.Value) error {
			_, err := object.Self[*writer](self).writeRow(t, row)
			return err
		})
	})
}

func (w *writer) writeRow(t *object.Thread, row object.Value) (object.Value, error) {
	if !row.IsIterable() {
		return object.Nil, t.Errorf(errorType, "iterable expected, not %s", row.TypeName())
	}
	out := t.NewBuilder()
	count, last := 0, object.Nil
	err := t.Iterate(row, func(field object.Value) error {
		if count++; count > 1 {
			out.AddRune(w.delimiter)
		}
		last = field
		return w.addField(t, &out, field)
	})
	if err == nil && count == 1 && out.Len() == 0 {
		err = w.addEmptyQuotes(t, &out, last, "single empty field record must be quoted")
	}
	if err != nil {
		return object.Nil, err
	}
	out.Add(w.terminator.String())
	line, err := out.Str()
	if err != nil {
		return object.Nil, err
	}
	return t.Call(w.write, line)
}

// addEmptyQuotes writes an empty field that would be lost without quotes.
func (d *dialect) addEmptyQuotes(t *object.Thread, out *object.Builder, field object.Value, complaint string) error {
	if d.quoting == quoteNone || field.IsNone() && (d.quoting == quoteStrings || d.quoting == quoteNotNull) {
		return t.Errorf(errorType, "%s", complaint)
	}
	out.AddRune(d.quote)
	out.AddRune(d.quote)
	return nil
}

func (d *dialect) alwaysQuotes(field object.Value) bool {
	switch d.quoting {
	case quoteNonNumeric:
		slots := field.Type().Slots()
		return slots.Index == nil && slots.Int == nil && slots.Float == nil && !field.Is(object.ComplexType)
	case quoteStrings:
		return field.AsStr() != nil
	case quoteNotNull:
		return !field.IsNone()
	}
	return d.quoting == quoteAll
}

func (d *dialect) addField(t *object.Thread, out *object.Builder, field object.Value) (err error) {
	s := field.AsStr()
	if field.IsNone() {
		s = object.EmptyStr.ExactStr()
	} else if s == nil {
		if s, err = t.ToStr(field); err != nil {
			return err
		}
	}
	content, quoted := s.String(), d.alwaysQuotes(field)
	if content == "" && !quoted && d.delimiter == ' ' && d.skipSpace {
		return d.addEmptyQuotes(t, out, field, "empty field must be quoted if delimiter is a space and skipinitialspace is true")
	}
	needsQuotes, needsEscapes, err := d.inspect(t, content)
	if err != nil {
		return err
	}
	if quoted = quoted || needsQuotes; quoted {
		out.AddRune(d.quote)
	}
	if needsEscapes {
		err = d.addEscaped(t, out, content)
	} else {
		out.Add(content)
	}
	if quoted {
		out.AddRune(d.quote)
	}
	return cmp.Or(err, out.Err())
}

// treatment says what a character needs: quotes round its field, and a character before it.
func (d *dialect) treatment(r rune) (quotes, prefixed bool, prefix rune) {
	isSpecial := r == d.delimiter || r == d.quote || r == d.escape || isBreak(r) || d.terminator != crlf && d.inTerminator(r)
	switch {
	case !isSpecial:
		return false, false, noChar
	case d.quoting == quoteNone || r == d.escape || r == d.quote && !d.doubleQuote:
		return false, true, d.escape
	}
	return true, r == d.quote, d.quote
}

// eachChar calls visit with the characters of content, at a charge that covers their treatment.
func (d *dialect) eachChar(t *object.Thread, content string, visit func(r rune)) error {
	for cost := 1 + d.terminator.Len()/16; content != ""; {
		r, width := wtf8.Decode(content)
		visit(r)
		content = content[width:]
		if err := t.Tick(cost); err != nil {
			return err
		}
	}
	return nil
}

func (d *dialect) inspect(t *object.Thread, content string) (needsQuotes, needsEscapes bool, err error) {
	stuck := false
	err = d.eachChar(t, content, func(r rune) {
		quotes, prefixed, prefix := d.treatment(r)
		needsQuotes, needsEscapes = needsQuotes || quotes, needsEscapes || prefixed
		stuck = stuck || prefixed && prefix == noChar
	})
	if err == nil && stuck {
		err = t.Errorf(errorType, "need to escape, but no escapechar set")
	}
	return needsQuotes, needsEscapes, err
}

func (d *dialect) addEscaped(t *object.Thread, out *object.Builder, content string) error {
	return d.eachChar(t, content, func(r rune) {
		if _, prefixed, prefix := d.treatment(r); prefixed {
			out.AddRune(prefix)
		}
		out.AddRune(r)
	})
}
