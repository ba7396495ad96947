// Package stringmod is Python's string module.
package stringmod

import "github.com/capy/capy/vm/internal/object"

// Module is the string module.
var Module = object.NewModule("string", define)

type (
	thread = object.Thread
	value  = object.Value
)

var (
	nameCapitalize = object.Intern("capitalize")
	nameJoin       = object.Intern("join")
	nameSplit      = object.Intern("split")
)

func define(b *object.ModuleBuilder) {
	const (
		lower       = "abcdefghijklmnopqrstuvwxyz"
		upper       = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
		digits      = "0123456789"
		punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
		whitespace  = " \t\n\r\v\f"
	)
	constant := func(name, text string) { b.Const(name, object.Intern(text).Value()) }
	constant("ascii_letters", lower+upper)
	constant("ascii_lowercase", lower)
	constant("ascii_uppercase", upper)
	constant("digits", digits)
	constant("hexdigits", digits+"abcdefABCDEF")
	constant("octdigits", digits[:8])
	constant("printable", digits+lower+upper+punctuation+whitespace)
	constant("punctuation", punctuation)
	constant("whitespace", whitespace)
	b.Function("capwords", "def s, sep=", capWords)
	b.Types(formatterType, templateType)
	b.Submodule("templatelib")
}

func capWords(t *thread, _ value, a []value) (value, error) {
	sep := a[1].Or(object.None)
	words, err := t.CallMethod(a[0], nameSplit, sep)
	if err != nil {
		return object.Nil, err
	}
	capitalize, capitalized := object.StrType.Lookup(nameCapitalize), t.NewList()
	err = t.Iterate(t.Hold(words), func(word value) error {
		word, err := t.Call(capitalize, word)
		if err != nil {
			return err
		}
		return capitalized.Append(t, word)
	})
	if err != nil {
		return object.Nil, err
	}
	if sep.IsNone() {
		sep = object.ASCIIChar(' ')
	}
	return t.CallMethod(sep, nameJoin, capitalized.Value())
}
