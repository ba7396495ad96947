package object

import (
	"github.com/capy/capy/vm/internal/algo/numfmt"
	"github.com/capy/capy/vm/internal/algo/text"
)

type strClass struct{}

func (strClass) Define(b *TypeBuilder) {
	b.New("object=, encoding=, errors=", strNew)
	b.Convert = quickStr
	defineTextual(b)
	b.Str = func(_ *Thread, self Value) (Value, error) { return self.Unwrap(), nil }
	b.Repr = strRepr
	b.Hash = func(t *Thread, self Value) (int64, error) { return t.Hash(self.Unwrap()) }
	b.Format = strFormatBySpec
	b.GetItem = strGetItem
	b.Contains = strContains
	b.Concat = strConcat
	b.Iter = strIter
	b.Method("__getnewargs__", "", textNewArgs)
	b.Method("replace", "old, new, /, count=", textReplace)
	defineRecaser(b, "casefold", text.CaseFold)
	defineClassTest(b, "isdecimal", text.IsDecimal)
	defineClassTest(b, "isidentifier", text.IsIdentifier)
	defineClassTest(b, "isnumeric", text.IsNumeric)
	defineClassTest(b, "isprintable", text.IsPrintable)
	b.Method("encode", "encoding=, errors=", strEncode).Quick = quickEncode
	b.Method("translate", "table, /", strTranslate)
	b.StaticMethod("maketrans", "x, y=, z=, /", strMakeTrans)
	b.RawMethod("format", strFormat)
	b.Method("format_map", "mapping, /", strFormatMap)
}

func textNewArgs(t *Thread, self Value, _ []Value) (Value, error) {
	return t.NewTuple(self.Unwrap()), nil
}

func strNew(t *Thread, class Value, a []Value) (Value, error) {
	if a[1].IsNil() && a[2].IsNil() {
		if a[0].AsInstance() != nil && class == StrType.Value() { // __str__ may give a subclass
			return t.TextBy(a[0], a[0].Type().Slots().Str, "__str__")
		}
		s, err := t.ToStr(a[0].Or(EmptyStr))
		if err != nil {
			return Nil, err
		}
		return s.Value(), nil
	}
	encoding, handler, err := t.CodecArgs("str", a[1], a[2])
	if err != nil || a[0].IsNil() {
		return EmptyStr, err
	}
	if a[0].AsStr() != nil {
		return Nil, t.TypeErrorf("decoding str is not supported")
	}
	if _, ok := a[0].AsBuffer(); !ok {
		return Nil, t.TypeErrorf("decoding to str: need a bytes-like object, %s found", a[0].TypeName())
	}
	return t.Decode(a[0], encoding, handler)
}

func strFormatBySpec(t *Thread, self Value, specText *Str) (Value, error) {
	if specText.length == 0 {
		return strNew(t, Nil, []Value{self, Nil, Nil})
	}
	spec, err := t.parseSpec(specText.text, self, 's', '<')
	if err == nil {
		err = checkStrSpec(&spec)
	}
	if err != nil {
		return Nil, t.TextError(err)
	}
	t.Spend(8 + len(specText.text))
	x := self.AsStr().textual()
	data, length := x.data, x.length()
	if spec.Precision >= 0 && spec.Precision < length {
		data, length = data[:x.offset(spec.Precision)], spec.Precision
	}
	if spec.Width <= length {
		return x.part(t, data)
	}
	left, missing := 0, spec.Width-length
	switch spec.Align {
	case '>':
		left = missing
	case '^':
		left = missing / 2
	}
	b, fill := t.NewBuilder(), t.NewChar(spec.Fill).ExactStr().text
	b.AddRepeated(fill, left)
	b.Add(data)
	b.AddRepeated(fill, missing-left)
	return b.Str()
}

func checkStrSpec(spec *numfmt.Spec) error {
	var feature string
	switch {
	case spec.Type != 's':
		return spec.UnknownType()
	case spec.Sign == ' ':
		feature = "Space"
	case spec.Sign != 0:
		feature = "Sign"
	case spec.NoNegZero:
		feature = "Negative zero coercion (z)"
	case spec.Alternate:
		feature = "Alternate form (#)"
	case spec.Align == '=':
		feature = "'=' alignment"
	default:
		return nil
	}
	return text.ValueError(feature + " not allowed in string format specifier")
}
