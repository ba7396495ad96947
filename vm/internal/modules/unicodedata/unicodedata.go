// Package unicodedata is Python's unicodedata module.
package unicodedata

import (
	"strconv"
	"strings"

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
	b.Types(oldType)
	b.Const("ucd_3_2_0", object.NewSingleton(oldType))
	database{add: b.Function}.define()
}

var oldType = object.NewType("unicodedata.UCD", oldClass{})

type oldClass struct{}

func (oldClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Const("unidata_version", object.Intern(ucd.OldVersion).Value())
	database{add: b.Method, isOld: true}.define()
}

// database defines the functions of the module, or the methods of ucd_3_2_0.
type database struct {
	add   func(name, signature string, fn object.Func) *object.Builtin
	isOld bool
}

func (d database) define() {
	d.defineProperty("bidirectional", d.choose(ucd.OldBidirectional, textProperty(ucd.Bidirectional)))
	d.defineProperty("category", d.choose(ucd.OldCategory, textProperty(ucd.Category)))
	d.defineProperty("decomposition", d.choose(ucd.OldDecomposition, textProperty(ucd.Decomposition)))
	d.defineProperty("east_asian_width", d.choose(ucd.OldWidth, textProperty(ucd.EastAsianWidth)))
	d.defineProperty("combining", d.choose(ucd.OldCombining, func(_ *thread, r rune) value { return object.Int(ucd.Combining(r)) }))
	d.defineProperty("mirrored", d.choose(ucd.OldMirrored, func(_ *thread, r rune) value {
		return object.Int64(object.Bool(ucd.IsMirrored(r)).Int64())
	}))
	d.defineOptional("decimal", "not a decimal", d.choose(ucd.OldDecimal, digitProperty(ucd.DecimalValue)))
	d.defineOptional("digit", "not a digit", d.choose(ucd.OldDigit, digitProperty(ucd.DigitValue)))
	d.defineOptional("numeric", "not a numeric character", d.choose(ucd.OldNumeric, numeric))
	d.defineOptional("name", "no such name", d.name)
	d.add("lookup", "name, /", d.lookup)
	d.add("normalize", "form, unistr, /", func(t *thread, _ value, a []value) (value, error) {
		return d.normalize(t, "normalize", a)
	})
	d.add("is_normalized", "form, unistr, /", func(t *thread, _ value, a []value) (value, error) {
		normal, err := d.normalize(t, "is_normalized", a)
		return object.Bool(normal == a[1].Unwrap()), err
	})
}

// choose returns a property as it is now, or as it was.
func (d database) choose(old ucd.OldProperty, current property) property {
	if !d.isOld {
		return current
	}
	return func(t *thread, r rune) value {
		text, isOwn := ucd.Old(r, old)
		switch number, err := strconv.ParseFloat(text, 64); {
		case !isOwn:
			return current(t, r)
		case old >= ucd.OldCategory:
			return t.NewStr(text)
		case err != nil:
			return object.Nil
		case old == ucd.OldNumeric:
			return object.Float(number)
		default:
			return object.Int(int(number))
		}
	}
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

func (d database) name(t *thread, r rune) value {
	if found := ucd.Name(r); found != "" && (!d.isOld || !ucd.IsNew(r)) {
		return t.NewStr(found)
	}
	return object.Nil
}

func (d database) defineProperty(function string, get property) {
	d.add(function, "chr, /", func(t *thread, _ value, a []value) (value, error) {
		r, err := character(t, a[0], function, "argument")
		return get(t, r), err
	})
}

func (d database) defineOptional(function, complaint string, get property) {
	d.add(function, "chr, default=, /", func(t *thread, _ value, a []value) (value, error) {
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

func (d database) lookup(t *thread, _ value, a []value) (_ value, err error) {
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
	if first, _ := wtf8.Decode(found + " "); found == "" || d.isOld && !strings.EqualFold(ucd.Name(first), wanted) { // it has no aliases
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
func (d database) normalize(t *thread, function string, a []value) (value, error) {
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
	normalizer := ucd.NormalizeCharged
	if d.isOld {
		normalizer = ucd.NormalizeOld
	}
	normal, err := normalizer(form, s.String(), func(bytes int) error {
		t.Spend(8)
		return t.Scratch(bytes)
	})
	if err != nil || normal == s.String() {
		return s.Value(), err
	}
	return t.CopyStr(normal)
}
