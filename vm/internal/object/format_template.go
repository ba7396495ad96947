package object

import (
	"github.com/capy/capy/vm/internal/algo/text"
)

// maxTemplateDepth allows fields in a field's spec, but none in theirs.
const maxTemplateDepth = 2

// templateFiller is one call of str.format or str.format_map.
type templateFiller struct {
	t         *Thread
	args      []Value // the last len(keywords) are named
	keywords  []*Str
	mapping   Value // Nil for str.format
	numbering text.Numbering
}

func strFormat(t *Thread, self Value, args []Value, keywords []*Str) (Value, error) {
	f := templateFiller{t: t, args: args, keywords: keywords}
	return f.fill(self.AsStr().text, maxTemplateDepth)
}

func strFormatMap(t *Thread, self Value, a []Value) (Value, error) {
	f := templateFiller{t: t, mapping: a[0]}
	return f.fill(self.AsStr().text, maxTemplateDepth)
}

func (f *templateFiller) fill(template string, depth int) (Value, error) {
	t := f.t
	if depth == 0 {
		return Nil, t.ValueErrorf("Max string recursion exceeded")
	}
	b := t.NewBuilder()
	for held := len(t.held); template != ""; t.held = t.held[:held] {
		piece, rest, err := text.NextPiece(&t.Meter, template)
		b.Add(piece.Literal)
		if err == nil && piece.HasField {
			err = f.addField(&b, &piece, depth)
		}
		if err != nil {
			b.Close()
			return Nil, t.TextError(err)
		}
		template = rest
	}
	return b.Str()
}

func (f *templateFiller) addField(b *Builder, piece *text.Piece, depth int) error {
	t := f.t
	value, err := f.resolve(piece.Name)
	if err == nil && piece.Conversion != 0 {
		value, err = t.ConvertField(t.Hold(value), piece.Conversion)
	}
	if err != nil {
		return err
	}
	if piece.Spec == "" && value.IsInt() {
		return b.AddRepr(value)
	}
	t.Hold(value)
	var spec Value
	if piece.Nested {
		spec, err = f.fill(piece.Spec, depth-1)
	} else {
		spec, err = t.CopyStr(piece.Spec)
	}
	if err != nil {
		return err
	}
	return b.addResult(t.Format(value, t.Hold(spec).ExactStr()))
}

// ConvertField applies the conversion !r, !s or !a.
func (t *Thread) ConvertField(v Value, conversion rune) (Value, error) {
	var s *Str
	var err error
	switch {
	case conversion == 'r':
		s, err = t.Repr(v)
	case conversion == 's':
		s, err = t.ToStr(v)
	case conversion == 'a':
		s, err = t.ASCII(v)
	case ' ' < conversion && conversion <= '~':
		err = t.ValueErrorf("Unknown conversion specifier %c", conversion)
	default:
		err = t.ValueErrorf(`Unknown conversion specifier \x%x`, conversion)
	}
	if err != nil {
		return Nil, err
	}
	return s.Value(), nil
}

func (f *templateFiller) resolve(name string) (Value, error) {
	first, path, err := text.FirstStep(&f.t.Meter, name)
	if err == nil {
		err = f.numbering.Assign(&first)
	}
	if err != nil {
		return Nil, err
	}
	value, err := f.argument(first)
	if err != nil || path == "" {
		return value, err
	}
	return f.t.FollowField(value, path)
}

func (f *templateFiller) argument(step text.FieldStep) (Value, error) {
	t, positional := f.t, len(f.args)-len(f.keywords)
	switch {
	case step.Number < 0:
	case !f.mapping.IsNil():
		return Nil, t.ValueErrorf("Format string contains positional fields")
	case step.Number >= positional:
		return Nil, t.Errorf(IndexError, "Replacement index %d out of range for positional args tuple", step.Number)
	default:
		return f.args[step.Number], nil
	}
	for i, keyword := range f.keywords {
		if err := t.Tick(1 + len(step.Text)>>5); err != nil || keyword.text == step.Text {
			return f.args[positional+i], err
		}
	}
	key, err := t.FieldKey(step)
	if err != nil {
		return Nil, err
	}
	if f.mapping.IsNil() {
		return Nil, t.MissingKey(Nil, key)
	}
	return t.GetItem(f.mapping, key)
}

// FieldKey returns the int or str, held, that a step of a field's name stands for.
func (t *Thread) FieldKey(step text.FieldStep) (Value, error) {
	if step.Number >= 0 {
		return Int(step.Number), nil
	}
	key, err := t.CopyStr(step.Text)
	return t.Hold(key), err
}

// FollowField applies the attributes and indexes of a field's name, such as
// ".a[0]", to v. The policy judges each attribute.
func (t *Thread) FollowField(v Value, path string) (Value, error) {
	for mark := t.Mark(); path != ""; t.Release(mark) {
		t.Hold(v)
		step, rest, err := text.NextStep(&t.Meter, path)
		if err != nil {
			return Nil, t.TextError(err)
		}
		key, err := t.FieldKey(step)
		if err == nil && step.IsAttribute {
			v, err = t.GetAttr(v, key.ExactStr())
		} else if err == nil {
			v, err = t.GetItem(v, key)
		}
		if err != nil {
			return Nil, err
		}
		path = rest
	}
	return v, nil
}
