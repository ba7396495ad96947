package compiler_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/compiler"
	"github.com/capy/capy/opcodes"
)

// numbered repeats a text, with its number in place of each #.
func numbered(text string, n int) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
	}
	return b.String()
}

// nested repeats a text, each time one space further in.
func nested(text string, n int) string {
	var b strings.Builder
	for i := range n {
		for line := range strings.Lines(text) {
			b.WriteString(strings.Repeat(" ", i+1) + line)
		}
	}
	return "def f(a):\n" + b.String() + strings.Repeat(" ", n+1) + "pass\n"
}

func TestCodeIsLinearInTheSource(t *testing.T) {
	for _, source := range []string{
		nested("try:\n if a: return 1\nfinally:\n", 20),
		nested("while (lambda: a):\n", 20),
		nested("with a:\n if a: return 1\n", 20),
	} {
		size := 0
		for _, code := range mustCompile(t, source, compiler.Options{}).Codes {
			size += len(code.Instructions)
		}
		if size > 3*len(source) {
			t.Errorf("%d instructions for %d bytes of %.40q", size, len(source), source)
		}
	}
}

func TestLargeDisplaysKeepTheStackShallow(t *testing.T) {
	const n = 5000
	for _, source := range []string{
		"[" + numbered("a#,", n) + "]",
		"(" + numbered("#,", n) + "a)",
		"{" + numbered("-#,", n) + "}",
		"{" + numbered("#:a,", n) + "}",
		"f(" + numbered("a,", n) + numbered("k#=a,", n) + ")",
		"f'" + numbered("{a}#", n) + "'",
	} {
		program := mustCompile(t, source, compiler.Options{})
		err := opcodes.VerifyEach(program, func(_ int, _ []int32, deepest int) error {
			if deepest > 1100 {
				t.Errorf("%.20q needs a stack of %d", source, deepest)
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	}
}

func TestFoldingStaysSmall(t *testing.T) {
	program := mustCompile(t, `9 ** 9 ** 9, "a" * 10**10, 1 << 10**11, (0,) * 10**10, "ab" * 60 * 60 * 60`, compiler.Options{})
	for _, c := range program.Consts {
		if len(c.Text) > 128 || len(c.Items) > 1 {
			t.Errorf("folded %.40v", c)
		}
	}
}

func TestOutputThatOutgrowsTheSourceIsRefused(t *testing.T) {
	long := strings.Repeat("C", 50_000)
	for _, c := range [][2]string{
		{"class " + long + ":\n" + numbered(" def f(): pass\n", 1000), "too complex"},
		{"class " + long + ":\n" + numbered(" __a# = 1\n", 1000), "too complex"},
		{"def f(" + numbered("a#,", 1000) + "): return " + strings.Repeat("lambda:", 1200) + "(" + numbered("a#,", 1000) + ")", "too complex"},
		{"def f():\n with " + numbered("a,", 19) + "a:\n" + numbered("  if a: return\n", 30_000), "too complex"},
		{nested("for a in a:\n", 22), "too many statically nested blocks"},
		{"with " + numbered("a,", 500) + "a: pass", "too many statically nested blocks"},
		{numbered("a,", 256) + "*b = c", "too many expressions in star-unpacking assignment"},
	} {
		if _, err := compiler.Compile(c[0], compiler.Options{}); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.20q: got %v, want %s", c[0], err, c[1])
		}
	}
}

func TestMaxSource(t *testing.T) {
	mustCompile(t, "1234", compiler.Options{MaxSource: 4})
	_, err := compiler.Compile("12345", compiler.Options{MaxSource: 4})
	if limit, ok := errors.AsType[*capability.LimitError](err); !ok || limit.Kind != capability.SourceSize {
		t.Errorf("got %v", err)
	}
}

func TestPollStopsEveryPass(t *testing.T) {
	source := strings.Repeat(readFile(t, "../testdata/language/match.py")+readFile(t, "../testdata/language/finally.py"), 20)
	stop := errors.New("stop")
	for allowed := 0; ; allowed++ {
		polls := 0
		_, err := compiler.Compile(source, compiler.Options{Poll: func() error {
			if polls++; polls > allowed {
				return stop
			}
			return nil
		}})
		if polls <= allowed {
			if err != nil || polls < 10 {
				t.Errorf("finished with %v after %d polls", err, polls)
			}
			return
		}
		if !errors.Is(err, stop) || polls != allowed+1 {
			t.Fatalf("got %v after %d polls, of which %d were allowed", err, polls, allowed)
		}
	}
}
