// Package html is Python's html, html.entities and html.parser modules.
package html

import (
	"strings"
	"unicode"

	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

// Module is the html module.
var Module = object.NewModule("html", func(b *object.ModuleBuilder) {
	b.Function("escape", "def s, quote=", escape)
	b.Function("unescape", "def s", unescape)
	b.Submodule("entities")
	b.Submodule("parser")
})

type (
	thread = object.Thread
	value  = object.Value
)

var nameReplace = object.Intern("replace")

// escapes has the ampersand first, and the two quotes last.
var escapes = [...][2]string{{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {`"`, "&quot;"}, {"'", "&#x27;"}}

func escape(t *thread, _ value, a []value) (value, error) {
	quotes, err := t.Flag(a[1], true)
	pairs, result := escapes[:], a[0]
	if !quotes {
		pairs = pairs[:len(pairs)-2]
	}
	for _, pair := range pairs {
		if err == nil {
			result, err = t.CallMethod(result, nameReplace, object.ASCIIChar(pair[0][0]), t.NewStr(pair[1]))
		}
	}
	return result, err
}

func unescape(t *thread, _ value, a []value) (value, error) {
	if found, err := t.Contains(a[0], object.ASCIIChar('&')); err != nil || !found {
		return a[0], err
	}
	if a[0].AsStr() == nil {
		return object.Nil, t.TypeErrorf("expected string or bytes-like object, got '%s'", a[0].TypeName())
	}
	out := t.NewBuilder()
	for rest := a[0].AsStr().String(); ; {
		plain, reference, found, err := text.Cut(&t.Meter, rest, "&", text.Left)
		if err != nil {
			return object.Nil, err
		}
		if !found {
			out.Add(rest)
			return out.Str()
		}
		meaning, size := resolve(t, reference)
		out.Add(plain)
		out.Add(meaning)
		if err := t.Tick(16); err != nil {
			return object.Nil, err
		}
		rest = reference[size:]
	}
}

// resolve returns the meaning and length of the reference that starts s, which follows an ampersand.
func resolve(t *thread, s string) (meaning string, size int) {
	const longestName = 32
	if strings.HasPrefix(s, "#") {
		return resolveNumber(t, s)
	}
	for size < min(len(s), longestName) && text.ASCII.HoldsASCII(s[size]&0x7f, text.IsAlnum) {
		size++
	}
	t.Spend(4 * size)
	for size = min(size+1, len(s)); size > 1; size-- {
		if meaning, ok := entityTexts()[s[:size]]; ok {
			return meaning, size
		}
	}
	return "&", 0
}

func resolveNumber(t *thread, s string) (meaning string, size int) {
	base, start, code := 10, 1, 0
	if len(s) > 1 && (s[1] == 'x' || s[1] == 'X') {
		base, start = 16, 2
	}
	for size = start; size < len(s) && uint(text.HexValue(s[size])) < uint(base) && t.Tick(1) == nil; size++ {
		code = min(code*base+text.HexValue(s[size]), unicode.MaxRune+1)
	}
	if size == start {
		return "&", 0
	}
	if strings.HasPrefix(s[size:], ";") {
		size++
	}
	return character(rune(code)), size
}

// windowsControls is what HTML reads the codes from 0x80 to 0x9f as.
const windowsControls = "€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ"

func character(r rune) string {
	switch {
	case r == 0 || r > unicode.MaxRune || wtf8.IsSurrogate(r):
		return string(unicode.ReplacementChar)
	case 0x80 <= r && r <= 0x9f:
		return string([]rune(windowsControls)[r-0x80])
	case unicode.IsControl(r) && !strings.ContainsRune("\t\n\f\r", r), unicode.Is(unicode.Noncharacter_Code_Point, r):
		return ""
	}
	return string(r)
}
