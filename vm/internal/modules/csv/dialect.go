package csv

import (
	"slices"
	"strings"
	"sync"

	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

var (
	dialectType = object.NewType("_csv.Dialect", dialectClass{})

	dialectBaseType = object.NewType("csv.Dialect", dialectBaseClass{})
	excelType       = object.NewType("csv.excel", presetClass{delimiter: ",", terminator: "\r\n"}, dialectBaseType)
	excelTabType    = object.NewType("csv.excel_tab", presetClass{delimiter: "\t", terminator: "\r\n"}, excelType)
	unixType        = object.NewType("csv.unix_dialect", presetClass{delimiter: ",", terminator: "\n", quoting: quoteAll}, dialectBaseType)

	nameExcel = object.Intern("excel")
	crlf      = object.Intern("\r\n")
)

// noChar stands for a quote or escape character of None.
const noChar = -1

// dialect is a checked set of options. It never changes.
type dialect struct {
	object.Header
	delimiter, quote, escape       rune
	doubleQuote, skipSpace, strict bool
	quoting                        int
	terminator                     *object.Str
}

func excelDialect() *dialect {
	return &dialect{delimiter: ',', quote: '"', escape: noChar, doubleQuote: true, terminator: crlf}
}

func (*dialect) Type() *object.Type { return dialectType }

// option is one attribute of a dialect.
type option struct {
	name *object.Str
	get  func(t *object.Thread, d *dialect) object.Value
	set  func(t *object.Thread, d *dialect, v object.Value) error
}

// options lists the attributes in the order that they are checked.
var options = sync.OnceValue(func() []option {
	return []option{
		charOption("delimiter", "", func(d *dialect) *rune { return &d.delimiter }),
		flagOption("doublequote", func(d *dialect) *bool { return &d.doubleQuote }),
		charOption("escapechar", " or None", func(d *dialect) *rune { return &d.escape }),
		{object.Intern("lineterminator"), func(_ *object.Thread, d *dialect) object.Value { return d.terminator.Value() }, setTerminator},
		charOption("quotechar", " or None", func(d *dialect) *rune { return &d.quote }),
		{object.Intern("quoting"), func(_ *object.Thread, d *dialect) object.Value { return object.Int(d.quoting) }, setQuoting},
		flagOption("skipinitialspace", func(d *dialect) *bool { return &d.skipSpace }),
		flagOption("strict", func(d *dialect) *bool { return &d.strict }),
	}
})

func charOption(name, orNone string, field func(*dialect) *rune) option {
	get := func(t *object.Thread, d *dialect) object.Value {
		if *field(d) == noChar {
			return object.None
		}
		return t.NewChar(*field(d))
	}
	return option{object.Intern(name), get, func(t *object.Thread, d *dialect, v object.Value) error {
		switch s := v.AsStr(); {
		case v.IsNone() && orNone != "":
			*field(d) = noChar
		case s == nil:
			return t.TypeErrorf(`"%s" must be a unicode character%s, not %s`, name, orNone, v.TypeName())
		case s.Len() != 1:
			return t.TypeErrorf(`"%s" must be a unicode character%s, not a string of length %d`, name, orNone, s.Len())
		default:
			*field(d) = s.At(0)
		}
		return nil
	}}
}

func flagOption(name string, field func(*dialect) *bool) option {
	get := func(_ *object.Thread, d *dialect) object.Value { return object.Bool(*field(d)) }
	return option{object.Intern(name), get, func(t *object.Thread, d *dialect, v object.Value) (err error) {
		*field(d), err = t.Truth(v)
		return err
	}}
}

func setTerminator(t *object.Thread, d *dialect, v object.Value) error {
	if d.terminator = v.AsStr(); d.terminator == nil {
		return t.TypeErrorf(`"lineterminator" must be a string, not %s`, v.TypeName())
	}
	return nil
}

func setQuoting(t *object.Thread, d *dialect, v object.Value) error {
	if v.Type() != object.IntType {
		return t.TypeErrorf(`"quoting" must be an integer, not %s`, v.TypeName())
	}
	n, ok := v.AsInt64()
	if !ok || n < quoteMinimal || n > quoteNotNull {
		return t.TypeErrorf(`bad "quoting" value`)
	}
	d.quoting = int(n)
	return nil
}

// newDialect returns the held dialect that a name, class or object and a dict of
// keywords describe. Either may be Nil.
func newDialect(t *object.Thread, base, keywords object.Value) (d *dialect, err error) {
	if err := checkKeywords(t, keywords); err != nil {
		return nil, err
	}
	if base.AsStr() != nil {
		if base, err = namedDialect(t, base); err != nil {
			return nil, err
		}
	}
	if d, ok := object.As[*dialect](base); ok && keywords.IsNil() {
		return d, nil
	}
	const unset = -1
	d = excelDialect()
	d.quoting = unset
	t.New(d)
	for _, o := range options() {
		v := object.Nil
		if !keywords.IsNil() {
			v = keywords.AsDict().GetStr(o.name)
		}
		if v.IsNil() && !base.IsNil() {
			v, err = t.FindAttr(base, o.name)
		}
		if err == nil && !v.IsNil() {
			err = o.set(t, d, v)
		}
		if err != nil {
			return nil, err
		}
	}
	if d.quoting == unset && d.quote == noChar {
		d.quoting = quoteNone
	}
	d.quoting = max(d.quoting, quoteMinimal)
	return d, d.check(t)
}

func checkKeywords(t *object.Thread, keywords object.Value) error {
	if keywords.IsNil() {
		return nil
	}
	for key := range keywords.AsDict().All() {
		if !slices.ContainsFunc(options(), func(o option) bool { return o.name.Equal(key.AsStr()) }) {
			return t.TypeErrorf("this function got an unexpected keyword argument '%s'", key.AsStr())
		}
	}
	return nil
}

func (d *dialect) inTerminator(r rune) bool {
	var room [4]byte
	return strings.Contains(d.terminator.String(), string(wtf8.Append(room[:0], r)))
}

func (d *dialect) check(t *object.Thread) error {
	if d.quote == noChar && d.quoting != quoteNone {
		return t.TypeErrorf("quotechar must be set if quoting enabled")
	}
	names, chars := []string{"delimiter", "escapechar", "quotechar"}, []rune{d.delimiter, d.escape, d.quote}
	for i, r := range chars {
		if r == '\r' || r == '\n' || r == ' ' && d.skipSpace && i > 0 {
			return t.ValueErrorf("bad %s value", names[i])
		}
		if r != noChar && d.inTerminator(r) {
			return t.ValueErrorf("bad %s or lineterminator value", names[i])
		}
	}
	for i, r := range chars {
		if j := slices.Index(chars[i+1:], r); j >= 0 && r != noChar {
			return t.ValueErrorf("bad %s or %s value", names[i], names[i+1+j])
		}
	}
	return t.TickBytes(d.terminator.Len())
}

type dialectClass struct{}

func (dialectClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	for _, o := range options() {
		b.Getter(o.name.String(), func(t *object.Thread, self object.Value) (object.Value, error) {
			return o.get(t, object.Self[*dialect](self)), nil
		})
	}
}

// dialectBaseClass is csv.Dialect, whose subclasses give the options as class attributes.
type dialectBaseClass struct{}

func (dialectBaseClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	for _, o := range options() {
		if name := o.name.String(); name != "strict" {
			b.Const(name, object.None)
		}
	}
	b.Init("def ", func(t *object.Thread, self object.Value, _ []object.Value) error {
		_, err := newDialect(t, self, object.Nil)
		if e := object.Catch(err, object.TypeError); e != nil {
			return t.Errorf(errorType, "%s", t.Message(e))
		}
		return err
	})
}

type presetClass struct {
	delimiter, terminator string
	quoting               int
}

func (c presetClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Const("delimiter", object.Intern(c.delimiter).Value())
	b.Const("lineterminator", object.Intern(c.terminator).Value())
	b.Const("quoting", object.Int(c.quoting))
	b.Const("quotechar", object.ASCIIChar('"'))
	b.Const("doublequote", object.True)
	b.Const("skipinitialspace", object.False)
}
