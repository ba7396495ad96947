package textwrap

import (
	"math"

	"github.com/capy/capy/vm/internal/object"
)

var wrapperType = object.NewType("textwrap.TextWrapper", wrapperClass{})

const defaultWidth = 70

// The positions of the settings.
const (
	width = iota
	initialIndent
	subsequentIndent
	expandTabs
	replaceWhitespace
	fixSentenceEndings
	breakLongWords
	dropWhitespace
	breakOnHyphens
	tabSize
	maxLines
	placeholder
	settingCount
)

// settings are the parameters of TextWrapper, which become its attributes.
var settings = [settingCount]struct {
	name     *object.Str
	fallback value
}{
	width:              {object.Intern("width"), object.Int(defaultWidth)},
	initialIndent:      {object.Intern("initial_indent"), object.EmptyStr},
	subsequentIndent:   {object.Intern("subsequent_indent"), object.EmptyStr},
	expandTabs:         {object.Intern("expand_tabs"), object.True},
	replaceWhitespace:  {object.Intern("replace_whitespace"), object.True},
	fixSentenceEndings: {object.Intern("fix_sentence_endings"), object.False},
	breakLongWords:     {object.Intern("break_long_words"), object.True},
	dropWhitespace:     {object.Intern("drop_whitespace"), object.True},
	breakOnHyphens:     {object.Intern("break_on_hyphens"), object.True},
	tabSize:            {object.Intern("tabsize"), object.Int(8)},
	maxLines:           {object.Intern("max_lines"), object.None},
	placeholder:        {object.Intern("placeholder"), object.Intern(" [...]").Value()},
}

type wrapperClass struct{}

func (wrapperClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	signature := "def "
	for i, setting := range settings {
		if i == maxLines {
			signature += "*, "
		}
		signature += setting.name.String() + "=, "
	}
	b.Init(signature, func(t *thread, self value, a []value) error {
		for i, setting := range settings {
			if err := t.SetAttr(self, setting.name, a[i].Or(setting.fallback)); err != nil {
				return err
			}
		}
		return nil
	})
	b.Method("wrap", "def text", wrap)
	b.Method("fill", "def text", func(t *thread, self value, a []value) (value, error) {
		lines, err := t.CallMethod(self, nameWrap, a[0])
		return join(t, '\n', lines, err)
	})
}

// options are a wrapper's attributes as they are at the start of a call.
type options struct {
	raw     [settingCount]value
	on      [settingCount]bool
	strs    [settingCount]*object.Str
	numbers [settingCount]int
}

func (o *options) read(t *thread, wrapper value) error {
	for i, setting := range settings {
		v, err := t.GetAttr(wrapper, setting.name)
		if err != nil {
			return err
		}
		o.raw[i] = t.Hold(v)
		switch i {
		case tabSize:
		case width, maxLines:
			o.numbers[i], err = toLimit(t, v, i == maxLines)
		case initialIndent, subsequentIndent, placeholder:
			o.strs[i], err = t.StrArg(v, setting.name.String())
		default:
			o.on[i], err = t.Truth(v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// toLimit converts a bound that is only compared with, so that any real number serves.
func toLimit(t *thread, v value, optional bool) (int, error) {
	const unlimited = math.MaxInt32
	if optional && v.IsNone() {
		return unlimited, nil
	}
	if _, err := t.Compare(object.OpLe, v, object.Int(0)); err != nil {
		return 0, err
	}
	limit, err := t.ToFloat(v)
	if !(limit < unlimited) {
		return unlimited, err
	}
	return int(max(limit, -1)), err
}

func wrap(t *thread, self value, a []value) (value, error) {
	w := wrapping{t: t, lines: t.NewList()}
	subject, err := a[0], w.read(t, self)
	if err == nil && w.on[expandTabs] {
		subject, err = t.CallMethod(subject, nameExpandTabs, w.raw[tabSize])
	}
	if err != nil {
		return object.Nil, err
	}
	s, err := t.StrArg(t.Hold(subject), "text")
	if err != nil {
		return object.Nil, err
	}
	if w.numbers[width] <= 0 {
		return object.Nil, t.ValueErrorf("invalid width %s (must be > 0)", t.Describe(w.raw[width]))
	}
	if err := w.split(s); err != nil {
		return object.Nil, err
	}
	return w.lines.Value(), w.layOut()
}
