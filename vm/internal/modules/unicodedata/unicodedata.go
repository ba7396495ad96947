// Package unicodedata is Python's unicodedata module.
package unicodedata

import (
	"github.com/capy/capy/internal/ucd"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

// Module is the unicodedata module.
var Module = object.NewModule("unicodedata", define)

type (
	thread = object.Thread
	value  = object.Value
)

// lookupCost is the operations charged for a search in a table.
const lookupCost = 32

func define(b *object.ModuleBuilder) {
	b.Const("unidata_version", object.Intern(ucd.Version).Value())
	b.Variable("ucd_3_2_0", func(t *thread) (value, error) { return object.Nil, t.Unsupported("unicodedata.ucd_3_2_0") }, nil)
	defineProperty(b, "bidirectional", textProperty(ucd.Bidirectional))
	defineProperty(b, "category", textProperty(ucd.Category))
	defineProperty(b, "decomposition", textProperty(ucd.Decomposition))
	defineProperty(b, "east_asian_width", textProperty(ucd.EastAsianWidth))
	defineProperty(b, "combining", func(_ *thread, r rune) value { return object.Int(ucd.Combining(r)) })
	defineProperty(b, "mirrored", func(_ *thread, r rune) value { return object.Int64(object.Bool(ucd.IsMirrored(r)).Int64()) })
	defineOptional(b, "decimal", "not a decimal", digitProperty(ucd.DecimalValue))
	defineOptional(b, "digit", "not a digit", digitProperty(ucd.DigitValue))
	defineOptional(b, "numeric", "not a numeric character", numeric)
	defineOptional(b, "name", "no such name", name)
	b.Function("lookup", "name, /", lookup)
	b.Function("normalize", "form, unistr, /", func(t *thread, _ value, a []value) (value, error) {
		return normalize(t, "normalize", a)
	})
	b.Function("is_normalized", "form, unistr, /", func(t *thread, _ value, a []value) (value, error) {
		normal, err := normalize(t, "is_normalized", a)
		return object.Bool(normal == a[1].Unwrap()), err
	})
}

// property returns something about a character, or Nil if it has none.
type property func(t *thread, r rune) value

func textProperty(get func(rune) string) property {
	return func(t *thread, r rune) value { return t.NewStr(get(r)) }
}

func digitProperty(get func(rune) int) property {
	return func(_ *thread, r rune) value {
		if digit := get(r); digit >= 0 {
			return object.Int(digit)
		}
		return object.Nil
	}
}

func numeric(_ *thread, r rune) value {
	if number, ok := ucd.NumericValue(r); ok {
		return object.Float(number)
	}
	return object.Nil
}

func name(t *thread, r rune) value {
	if found := ucd.Name(r); found != "" {
		return t.NewStr(found)
	}
	return object.Nil
}

func defineProperty(b *object.ModuleBuilder, function string, get property) {
	b.Function(function, "chr, /", func(t *thread, _ value, a []value) (value, error) {
		r, err := character(t, a[0], function, "argument")
		return get(t, r), err
	})
}

func defineOptional(b *object.ModuleBuilder, function, complaint string, get property) {
	b.Function(function, "chr, default=, /", func(t *thread, _ value, a []value) (value, error) {
		r, err := character(t, a[0], function, "argument 1")
		found := get(t, r).Or(a[1])
		if err == nil && found.IsNil() {
			err = t.ValueErrorf("%s", complaint)
		}
		return found, err
	})
}

func character(t *thread, v value, function, which string) (rune, error) {
	const demand = "must be a unicode character"
	switch s := v.AsStr(); {
	case v.IsNone():
		return 0, t.TypeErrorf("%s() %s %s, not None", function, which, demand)
	case s == nil:
		return 0, t.TypeErrorf("%s() %s %s, not %s", function, which, demand, v.TypeName())
	case s.Len() != 1:
		return 0, t.TypeErrorf("%s(): %s %s, not a string of length %d", function, which, demand, s.Len())
	default:
		return s.At(0), t.Tick(lookupCost)
	}
}

func lookup(t *thread, _ value, a []value) (_ value, err error) {
	var wanted string
	if s := a[0].AsStr(); s != nil {
		wanted = s.String()
	} else if wanted, err = t.ToBuffer(a[0]); err != nil {
		return object.Nil, err
	}
	if len(wanted) > ucd.MaxNameLength {
		return object.Nil, t.Errorf(object.KeyError, "name too long")
	}
	found := ucd.LookupSequence(wanted)
	if found == "" {
		return object.Nil, t.Errorf(object.KeyError, "undefined character name '%s'", wtf8.Repair(wanted))
	}
	return t.NewStr(found), t.Tick(4 * lookupCost)
}

func parseForm(name string) (ucd.Form, bool) {
	for form, known := range [...]string{ucd.NFC: "NFC", ucd.NFD: "NFD", ucd.NFKC: "NFKC", ucd.NFKD: "NFKD"} {
		if name == known {
			return ucd.Form(form), true
		}
	}
	return 0, false
}

// normalize returns its argument itself if that is in the form already.
func normalize(t *thread, function string, a []value) (value, error) {
	formName, err := t.StrArg(a[0], function+"() argument 1")
	if err != nil {
		return object.Nil, err
	}
	s, err := t.StrArg(a[1], function+"() argument 2")
	if err != nil {
		return object.Nil, err
	}
	form, known := parseForm(formName.String())
	if !known && s.Len() > 0 {
		return object.Nil, t.ValueErrorf("invalid normalization form")
	}
	if s.IsASCII() {
		return s.Value(), nil
	}
	normal, err := ucd.NormalizeCharged(form, s.String(), func(bytes int) error {
		t.Spend(8)
		return t.Scratch(bytes)
	})
	if err != nil || normal == s.String() {
		return s.Value(), err
	}
	return t.CopyStr(normal)
}
