package regex

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/meter"
)

func newMeter() *meter.Meter {
	return meter.New(context.Background(), capability.Limits{MaxOps: 20_000_000, MaxMemory: 16 << 20})
}

func mustCompile(t testing.TB, pattern string) *Program {
	t.Helper()
	prog, err := Compile(newMeter(), pattern, false, 0)
	if err != nil {
		t.Fatal(err)
	}
	return prog
}

// outcome describes match, fullmatch and finditer in characters, as testdata/cases.py does.
func outcome(pattern string, isBytes bool, flags Flags, subject string, from int) string {
	budget := newMeter()
	prog, err := Compile(budget, pattern, isBytes, flags)
	if err != nil {
		return err.Error()
	}
	var offsets []int
	for at := range len(subject) + 1 {
		if isBytes || at == len(subject) || wtf8.IsStart(subject[at]) {
			offsets = append(offsets, at)
		}
	}
	var m Matcher
	var results []string
	exec := func(pos int, mode Mode) bool {
		found, err := m.Exec(budget, prog, subject, pos, mode)
		if err != nil {
			results = append(results, err.Error())
		} else if found {
			spans := slices.Clone(m.Spans())
			for i, at := range spans {
				spans[i] = slices.Index(offsets, at)
			}
			results = append(results, fmt.Sprintf("%v%d", spans, m.LastGroup()))
		} else if mode >= Match {
			results = append(results, "-")
		}
		return found
	}
	exec(offsets[from], Match)
	exec(offsets[from], FullMatch)
	for pos, mode := offsets[from], Search; exec(pos, mode); {
		if pos, mode = m.Spans()[1], Search; m.Spans()[0] == pos {
			mode = SearchOn
		}
	}
	return strings.Join(results, " ")
}

func TestOutcomes(t *testing.T) {
	for _, c := range []struct{ pattern, subject, want string }{
		{`(a|b*)*`, "ab", "[0 2 2 2]1 [0 2 2 2]1 [0 2 2 2]1 [2 2 2 2]1"},
		{`|a`, "a", "[0 0]0 [0 1]0 [0 0]0 [0 1]0 [1 1]0"},
		{`(?:a|ab){2}+c`, "abac", "- -"},
		{`(?i)(é+)\1`, "xéÉ", "- - [1 3 1 2]1"},
		{`(?i)[i-k]`, "ı\u212a", "[0 1]0 - [0 1]0 [1 2]0"},
		{`(?<=é)\w+?\b`, "éßa b", "- - [1 3]0"},
		{`(<)?a(?(1)>|$)`, "<a", "- - [1 2 -1 -1]0"},
		{`(?x) a + # comment`, "aa", "[0 2]0 [0 2]0 [0 2]0"},
		{`a**`, "", "multiple repeat at position 2"},
		{`é(?P<1>)`, "", "bad character in group name '1' at position 5"},
		{`(?<=a*)`, "", "look-behind requires fixed-width pattern"},
	} {
		if got := outcome(c.pattern, false, 0, c.subject, 0); got != c.want {
			t.Errorf("%s on %q = %s, want %s", c.pattern, c.subject, got, c.want)
		}
	}
}

func TestRunsLongerThanAChunk(t *testing.T) {
	for _, unit := range []string{"a", "é"} {
		for _, n := range []int{scanChunk - 1, scanChunk, scanChunk + 1, 3 * scanChunk} {
			run := strings.Repeat(unit, n)
			for _, pattern := range []string{`x(\w*)y`, `x(.*?)y`, `x(.+)y`, `(?<=x)([^xy]{4000,})`, `x((?:[aé]b?)+)`} {
				var m Matcher
				subject := run + "x" + run + "y" + run
				found, err := m.Exec(newMeter(), mustCompile(t, pattern), subject, 0, Search)
				if err != nil || !found || subject[m.Spans()[2]:m.Spans()[3]] != run {
					t.Errorf("%s on %d of %s: %v, %v, %v", pattern, n, unit, found, err, m.Spans())
				}
			}
		}
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		pattern, subject string
		want             capability.LimitKind
	}{
		{`(a+)+[^b]b`, strings.Repeat("a", 60), capability.Operations},
		{`(?:(?:){4000000000}){4000000000}`, "", capability.Operations},
		{`(?:(a)|(.))*$`, strings.Repeat("ab", 1<<20), capability.Memory},
	} {
		var m Matcher
		budget := newMeter()
		_, err := m.Exec(budget, mustCompile(t, c.pattern), c.subject, 0, Search)
		if want := budget.Limits().Exceeded(c.want); err == nil || err.Error() != want.Error() {
			t.Errorf("%s: got %v, want %v", c.pattern, err, want)
		}
		if held := budget.ScratchMark(); held != 0 {
			t.Errorf("%s: %d bytes of scratch are still held", c.pattern, held)
		}
	}
	if _, err := Compile(newMeter(), strings.Repeat("(?:", 100_000), false, 0); !errors.Is(err, meter.ErrTooDeep) {
		t.Errorf("deep pattern: got %v", err)
	}
}

func TestMatchingDoesNotAllocate(t *testing.T) {
	var m Matcher
	prog, budget := mustCompile(t, `(\w+)@(a|b.)+?(?=\.)`), newMeter()
	allocs := testing.AllocsPerRun(10, func() {
		if found, err := m.Exec(budget, prog, "to: some@abc.org", 0, Search); !found || err != nil {
			t.Error(found, err)
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestTemplate(t *testing.T) {
	prog := mustCompile(t, `(a)(?P<b>b)`)
	pieces, err := prog.ParseTemplate(newMeter(), `x\1\g<b>\n\-\\\101`, false)
	if want := []Piece{{"x", 1}, {"", 2}, {"\n\\-\\A", -1}}; err != nil || !slices.Equal(pieces, want) {
		t.Errorf("got %v, %v", pieces, err)
	}
	if _, err := prog.ParseTemplate(newMeter(), `\3`, false); fmt.Sprint(err) != "invalid group reference 3 at position 1" {
		t.Errorf("got %v", err)
	}
}

// FuzzSearch checks that the shortcuts of a search find what trying each position does.
func FuzzSearch(f *testing.F) {
	f.Add(`(\w+)=(?:a|b+?)*\1`, "k=abk", false)
	f.Add(`(?i)(?<![é-ü])s{2,}+(?(1)x|$)()`, "éSſ", false)
	f.Add(`\b[^\xff]*(?>a|ab)c`, "\xffabc", true)
	f.Fuzz(func(t *testing.T, pattern, subject string, isBytes bool) {
		if !isBytes {
			pattern, subject = wtf8.Repair(pattern), wtf8.Repair(subject)
		}
		budget := meter.New(context.Background(), capability.Limits{MaxOps: 200_000, MaxMemory: 16 << 20})
		prog, err := Compile(budget, pattern, isBytes, 0)
		if err != nil {
			return
		}
		_, _ = prog.ParseTemplate(budget, subject, isBytes) // only must not panic
		find := func(pos int, mode Mode) []int {
			var m Matcher
			if found, _ := m.Exec(budget, prog, subject, pos, mode); found {
				return m.Spans()
			}
			return nil
		}
		var want []int
		for pos := 0; pos <= len(subject) && want == nil; pos++ {
			if isBytes || pos == len(subject) || wtf8.IsStart(subject[pos]) {
				want = find(pos, Match)
			}
		}
		if got := find(0, Search); budget.Aborted() == nil && !slices.Equal(got, want) {
			t.Errorf("search found %v, matching at each position %v", got, want)
		}
	})
}

func BenchmarkSearch(b *testing.B) {
	text := strings.Repeat(`2024-03-07 11:22:33 [INFO] 10.25.141.9 "GET /api/users/77" 200 user=u12@example.com took=153ms cache miss`+"\n", 50)
	for _, pattern := range []string{`took=(\d+)ms`, `(\w+)=(\S+)`, `(?i)timeout|refused`, `\b(\d{1,3})\.(\d{1,3})\.\d{1,3}\.\d{1,3}\b`, `[\w.]+@[\w.]+`, `(\d+)ms`} {
		b.Run(pattern, func(b *testing.B) {
			var m Matcher
			prog, budget := mustCompile(b, pattern), meter.New(context.Background(), capability.Limits{})
			for b.Loop() {
				for pos, found := 0, true; found; pos = m.Spans()[1] {
					found, _ = m.Exec(budget, prog, text, pos, Search)
				}
			}
		})
	}
}
