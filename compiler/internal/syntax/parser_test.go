package syntax

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "record CPython's outcomes in "+casesFile)

// casesFile holds one recordedCase a line. To add one, write its Source and run
// the tests with -update.
const casesFile = "testdata/cases.jsonl"

type recordedCase struct {
	Source string
	outcome
}

func readCases(t testing.TB) []recordedCase {
	t.Helper()
	data, err := os.ReadFile(casesFile)
	if err != nil {
		t.Fatal(err)
	}
	var cases []recordedCase
	for line := range strings.Lines(string(data)) {
		var c recordedCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func record(t *testing.T) {
	var sources []string
	for _, c := range readCases(t) {
		sources = append(sources, c.Source)
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for i, o := range askOracle(t, sources) {
		if err := encoder.Encode(recordedCase{sources[i], o}); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(casesFile, []byte(out.String()), 0o644); err != nil {
		t.Fatal(err)
	}
}

// TestRecordedCases compares trees and errors with CPython's. One Parser serves
// every case, so nothing may carry over from one to the next.
func TestRecordedCases(t *testing.T) {
	if *update {
		record(t)
	}
	var p Parser
	for _, c := range readCases(t) {
		compareOutcomes(t, c.Source, parseOutcome(&p, c.Source), c.outcome)
		windows := "\ufeff" + strings.ReplaceAll(c.Source, "\n", "\r\n")
		compareOutcomes(t, windows, parseOutcome(&p, windows), c.outcome)
		if c.Tree != "" {
			compareOutcomes(t, c.Source, parseOutcome(&p, strings.TrimSuffix(c.Source, "\n")), c.outcome)
		}
	}
}

func TestEvalMode(t *testing.T) {
	for src, valid := range map[string]bool{
		"1": true, " \ta, b,\n\n": true, "\n# c\n(a := 1) # d": true, "lambda: 1": true,
		"": false, "a = 1": false, "*a, b": false, "yield": false, "a\nb": false, "a;": false, "a := 1": false,
	} {
		module, err := Parse(src, EvalMode)
		if (err == nil) != valid || valid && len(module.Body) != 1 {
			t.Errorf("%q: got %v, %v", src, module, err)
		}
	}
}

// height returns the depth of a tree in nodes.
func height(v reflect.Value) int {
	deepest := 0
	switch v.Kind() {
	case reflect.Interface:
		return height(v.Elem())
	case reflect.Pointer:
		if !v.IsNil() {
			return 1 + height(v.Elem())
		}
	case reflect.Slice:
		for i := range v.Len() {
			deepest = max(deepest, height(v.Index(i)))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			deepest = max(deepest, height(v.Field(i)))
		}
	}
	return deepest
}

func TestChainsAreBounded(t *testing.T) {
	for _, c := range []struct{ head, link, tail string }{
		{"1", "+1", ""}, {"1", "**1", ""}, {"", "-", "1"}, {"", "not ", "1"},
		{"f", "()", ""}, {"f", ".a", ""}, {"f", "[0]", ""},
		{"", "lambda: ", "1"}, {"", "a if b else ", "c"}, {"[a ", "for a in b ", "]"},
		{"if a: pass\n", "elif a: pass\n", ""}, {"with a", ", a", ": pass"},
		{"match a:\n case a", ".a", ": pass"},
	} {
		if _, err := Parse(c.head+strings.Repeat(c.link, 1500)+c.tail, ModuleMode); err != nil {
			t.Errorf("1500 of %q: %v", c.link, err)
		}
		_, err := Parse(c.head+strings.Repeat(c.link, MaxDepth+1)+c.tail, ModuleMode)
		if err == nil || !strings.Contains(err.Error(), "too complex") {
			t.Errorf("too many of %q: got %v", c.link, err)
		}
	}
}

// TestChainsAddUp nests chains that are each short enough.
func TestChainsAddUp(t *testing.T) {
	for _, link := range []string{"+1", ".a"} {
		for levels := 1; levels <= 12; levels++ {
			src := strings.Repeat("[", levels) + "a" + strings.Repeat(strings.Repeat(link, 900)+"]", levels)
			module, err := Parse(src, ModuleMode)
			if (err == nil) != (levels*900 < MaxDepth) || err == nil && height(reflect.ValueOf(module)) >= 2*MaxDepth {
				t.Errorf("%d chains of %q: got %v", levels, link, err)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	nest := func(open, inner, closer string, n int) string {
		return strings.Repeat(open, n) + inner + strings.Repeat(closer, n)
	}
	blocks := func(n int) (src string) {
		for i := range n {
			src += strings.Repeat(" ", i) + "if a:\n"
		}
		return src + strings.Repeat(" ", n) + "pass"
	}
	for _, c := range []struct{ within, beyond, want string }{
		{nest("(", "1", ")", 200), nest("(", "1", ")", 201), "too many nested parentheses"},
		{nest(`f"{`, "1", `}"`, 149), nest(`f"{`, "1", `}"`, 150), "too many nested f-strings"},
		{blocks(99), blocks(100), "too many levels of indentation"},
		{strings.Repeat("9", 4300), strings.Repeat("9", 4301), "value has 4301 digits"},
		{nest(`f"{`, "a", `=}"`, 100), nest(`f"{`, strings.Repeat("a", 1e4), `=}"`, 100), "too complex"},
		{"'\ufffd'", "'\xff'", "not valid UTF-8"},
		{`'\0'`, "'\x00'", "null bytes"},
	} {
		if _, err := Parse(c.within, ModuleMode); err != nil {
			t.Errorf("short of %q: %v", c.want, err)
		}
		if _, err := Parse(c.beyond, ModuleMode); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

// TestPoll stops a parse at each poll in turn, in the scanner and in the parser.
func TestPoll(t *testing.T) {
	src, stop := strings.Repeat("with (a).b: f'{c}', {1: 2}\n", 1000), errors.New("stop")
	for allowed := 0; ; allowed++ {
		calls := 0
		p := Parser{Poll: func() error {
			if calls++; calls > allowed {
				return stop
			}
			return nil
		}}
		_, err := p.Parse(src, ModuleMode)
		if err == nil && calls == allowed && calls >= 8 {
			return
		}
		if !errors.Is(err, stop) || calls != allowed+1 {
			t.Fatalf("after %d polls of %d allowed: %v", calls, allowed, err)
		}
	}
}

const smallJob = `def tally(words):
    counts = []
    for w in words:
        counts.append((words.count(w), w))
    counts.sort(reverse=True)
    return counts
print(repr(tally(['a', 'b', 'a', 3, 1, 2])))
`

func TestReusedParserDoesNotAllocate(t *testing.T) {
	var p Parser
	parse := func() {
		if _, err := p.Parse(smallJob, ModuleMode); err != nil {
			t.Fatal(err)
		}
	}
	for range 5 { // the arenas grow to fit
		parse()
	}
	if n := testing.AllocsPerRun(10, parse); n != 0 {
		t.Errorf("%v allocations a parse", n)
	}
}

func BenchmarkParse(b *testing.B) {
	for _, size := range []struct {
		name   string
		copies int
	}{{"small", 1}, {"large", 5000}} {
		src := strings.Repeat(smallJob, size.copies)
		b.Run(size.name, func(b *testing.B) {
			var p Parser
			b.SetBytes(int64(len(src)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := p.Parse(src, ModuleMode); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// FuzzParse checks that any file gives a tree, or an error that lies in its text.
func FuzzParse(f *testing.F) {
	for _, c := range readCases(f) {
		f.Add([]byte(c.Source))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		text, err := Decode(file)
		if err == nil {
			_, err = Parse(text, ModuleMode)
		}
		if err == nil {
			return
		}
		fault, ok := errors.AsType[*Error](err)
		if !ok || fault.Start < 0 || fault.End < fault.Start || int(fault.End) > len(text) {
			t.Fatalf("got %#v for %d bytes", err, len(text))
		}
	})
}
