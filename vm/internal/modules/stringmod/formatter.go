package stringmod

import (
	"strconv"

	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/object"
)

var (
	formatterType = object.NewType("string.Formatter", formatterClass{})
	parserType    = object.NewIteratorType("formatteriterator")

	nameAdd             = object.Intern("add")
	nameCheckUnusedArgs = object.Intern("check_unused_args")
	nameConvertField    = object.Intern("convert_field")
	nameFormatField     = object.Intern("format_field")
	nameGetField        = object.Intern("get_field")
	nameGetValue        = object.Intern("get_value")
	nameParse           = object.Intern("parse")
	nameVFormat         = object.Intern("vformat")
)

type formatterClass struct{}

func (formatterClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Method("format", "def format_string, /, *args, **kwargs", func(t *thread, self value, a []value) (value, error) {
		return t.CallMethod(self, nameVFormat, a[0], t.NewTuple(a[2:]...), a[1].Or(t.NewDict().Value()))
	})
	b.Method("vformat", "def format_string, args, kwargs", vformat)
	b.Method("parse", "def format_string", func(t *thread, _ value, a []value) (value, error) {
		template, err := t.ExpectStr(a[0], notAString)
		return t.New(&parser{template: template}), err
	})
	b.Method("get_field", "def field_name, args, kwargs", getField)
	b.Method("get_value", "def key, args, kwargs", func(t *thread, _ value, a []value) (value, error) {
		if a[0].IsInteger() {
			return t.GetItem(a[1], a[0])
		}
		return t.GetItem(a[2], a[0])
	})
	b.Method("check_unused_args", "def used_args, args, kwargs", func(*thread, value, []value) (value, error) {
		return object.None, nil
	})
	b.Method("format_field", "def value, format_spec", formatField)
	b.Method("convert_field", "def value, conversion", convertField)
}

// callHeld calls a method that a subclass may override, and holds its result.
func callHeld(t *thread, v value, method *object.Str, args ...value) (value, error) {
	result, err := t.CallMethod(v, method, args...)
	return t.Hold(result), err
}

// formatting is one call of vformat.
type formatting struct {
	t                        *thread
	self, args, kwargs, used value
	numbering                text.Numbering
}

func vformat(t *thread, self value, a []value) (value, error) {
	const maxDepth = 2
	used, err := t.Call(object.SetType.Value())
	if err != nil {
		return object.Nil, err
	}
	f := formatting{t: t, self: self, args: a[1], kwargs: a[2], used: t.Hold(used)}
	result, err := f.fill(a[0], maxDepth)
	if err == nil {
		_, err = t.CallMethod(self, nameCheckUnusedArgs, used, f.args, f.kwargs)
	}
	return result, err
}

// fill returns the formatted template, held.
func (f *formatting) fill(template value, depth int) (value, error) {
	t := f.t
	if depth < 0 {
		return object.Nil, t.ValueErrorf("Max string recursion exceeded")
	}
	pieces, err := callHeld(t, f.self, nameParse, template)
	if err != nil {
		return object.Nil, err
	}
	parts := t.NewList()
	if err := t.Iterate(pieces, func(piece value) error { return f.addPiece(parts, piece, depth) }); err != nil {
		return object.Nil, err
	}
	result, err := t.JoinStr(object.EmptyStr.ExactStr(), parts.Items)
	return t.Hold(result), err
}

func (f *formatting) addPiece(parts *object.List, piece value, depth int) error {
	t := f.t
	items, err := t.Unpack(piece, 4)
	if err != nil {
		return err
	}
	literal, name, spec, conversion := items[0], items[1], items[2], items[3]
	hasLiteral, err := t.Truth(literal)
	if hasLiteral {
		err = parts.Append(t, literal)
	}
	if err != nil || name.IsNone() {
		return err
	}
	field, err := f.fetch(name)
	if err == nil {
		field, err = callHeld(t, f.self, nameConvertField, field, conversion)
	}
	if err == nil {
		spec, err = f.fill(spec, depth-1)
	}
	if err == nil {
		field, err = callHeld(t, f.self, nameFormatField, field, spec)
	}
	if err != nil {
		return err
	}
	return parts.Append(t, field)
}

// fetch numbers a field if it needs that, and returns its value.
func (f *formatting) fetch(name value) (value, error) {
	t := f.t
	first, path, err := splitFieldName(t, name)
	if err == nil {
		err = t.TextError(f.numbering.Assign(&first))
	}
	if err == nil && first.Text == "" {
		name, err = t.CopyStr(strconv.Itoa(first.Number) + path)
	}
	if err != nil {
		return object.Nil, err
	}
	found, err := callHeld(t, f.self, nameGetField, name, f.args, f.kwargs)
	if err != nil {
		return object.Nil, err
	}
	pair, err := t.Unpack(found, 2)
	if err != nil {
		return object.Nil, err
	}
	field := t.Hold(pair[0])
	_, err = t.CallMethod(f.used, nameAdd, pair[1])
	return field, err
}

func splitFieldName(t *thread, name value) (first text.FieldStep, path string, err error) {
	s, err := t.ExpectStr(name, notAString)
	if err == nil {
		first, path, err = text.FirstStep(&t.Meter, s.String())
	}
	return first, path, t.TextError(err)
}

func getField(t *thread, self value, a []value) (value, error) {
	first, path, err := splitFieldName(t, a[0])
	if err != nil {
		return object.Nil, err
	}
	key, err := t.FieldKey(first)
	var field value
	if err == nil {
		field, err = callHeld(t, self, nameGetValue, key, a[1], a[2])
	}
	if err == nil {
		field, err = t.FollowField(field, path)
	}
	if err != nil {
		return object.Nil, err
	}
	return t.NewTuple(field, key), nil
}

func formatField(t *thread, _ value, a []value) (value, error) {
	spec, err := t.StrArg(a[1], "format() argument 2")
	if err != nil {
		return object.Nil, err
	}
	formatted, err := t.Format(a[0], spec)
	if err != nil {
		return object.Nil, err
	}
	return formatted.Value(), nil
}

func convertField(t *thread, _ value, a []value) (value, error) {
	if a[1].IsNone() {
		return a[0], nil
	}
	conversion, err := t.ToStr(a[1])
	if err != nil {
		return object.Nil, err
	}
	if letter := conversion.String(); letter == "r" || letter == "s" || letter == "a" {
		return t.ConvertField(a[0], rune(letter[0]))
	}
	return object.Nil, t.ValueErrorf("Unknown conversion specifier %s", conversion)
}

// parser is the iterator that Formatter.parse returns.
type parser struct {
	object.Header
	template *object.Str
	offset   int
}

func (*parser) Type() *object.Type { return parserType }

func (p *parser) Next(t *thread) (value, error) {
	whole := p.template.String()
	if p.offset == len(whole) {
		return object.Nil, nil
	}
	piece, rest, err := text.NextPiece(&t.Meter, whole[p.offset:])
	p.offset = len(whole) - len(rest)
	items := [4]value{object.None, object.None, object.None, object.None}
	for i, part := range [...]string{piece.Literal, piece.Name, piece.Spec} {
		if err == nil && (i == 0 || piece.HasField) {
			items[i], err = t.CopyStr(part)
		}
	}
	if err != nil {
		return object.Nil, t.TextError(err)
	}
	if piece.Conversion != 0 {
		items[3] = t.NewChar(piece.Conversion)
	}
	return t.NewTuple(items[:]...), nil
}

const notAString = "expected str, got %s"
