package traceback

import (
	"strings"
	"testing"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

func TestAnchors(t *testing.T) {
	for text, want := range map[string]string{
		"a + b":           "~~^~~",
		"a - b - c":       "~~~~~~^~~",
		"a ** b ** c":     "~~^^~~~~~~~",
		"a * b + -c":      "~~~~~~^~~~",
		"-a ** b":         "^^^^^^^",
		"-a // b":         "~~~^^~~",
		"1e-5 / x":        "~~~~~^~~",
		"f(a + b)":        "~^^^^^^^",
		"a.b(')')[0]":     "~~~~~~~~^^^",
		"f(x).y":          "^^^^^^",
		"(a) @ (b)":       "~~~~^~~~~",
		"await f()":       "^^^^^^^^^",
		"await f() + 1":   "~~~~~~~~~~^~~",
		"a + b < c":       "^^^^^^^^^",
		"x += f()":        "^^^^^^^^",
		"[a + b]":         "^^^^^^^",
		"'字' % x":         "~~~~~^~~",
		"raise Error(1)":  "^^^^^^^^^^^^^^",
		"f'{a}+' + 'b\\'": "~~~~~~~~^~~~~~",
	} {
		x := excerpt{text: text, end: len(text)}
		x.anchorStart, x.anchorEnd = findAnchor(text)
		if got := x.carets(text, 0); got != want {
			t.Errorf("\n%s\n%s, want\n%s", text, got, want)
		}
	}
}

func TestLongStacksAreBounded(t *testing.T) {
	program := &opcodes.Program{Filename: "f.py", Source: "f()\n" + strings.Repeat("x", 1<<20) + "\n"}
	code := &opcodes.Code{Name: "f"}
	var trace *object.Trace
	for i := range 100_000 {
		span := opcodes.Span{Start: 0, End: 3}
		if i%2 == 1 {
			span = opcodes.Span{Start: 4, End: 1 << 20}
		}
		trace = &object.Trace{Next: trace, Program: program, Code: code, Span: span}
	}
	text := FormatFrames(trace)
	if len(text) > roomySize || !strings.Contains(text, "[99900 more frames]") || !strings.HasSuffix(text, "    f()\n    ~^^\n") {
		t.Errorf("%d bytes, ending in %q", len(text), text[len(text)-100:])
	}
}
