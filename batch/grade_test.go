package batch_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/capy/capy"
	"github.com/capy/capy/batch"
)

var durations = regexp.MustCompile(`,"duration_us":\d+`)

// output returns the results of a batch, without their durations.
func output(t *testing.T, jobs string, options batch.Options) (string, batch.Summary, error) {
	t.Helper()
	var out strings.Builder
	summary, err := batch.Run(t.Context(), newRuntime(), strings.NewReader(jobs), &out, options)
	return durations.ReplaceAllString(out.String(), ""), summary, err
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct{ job, want string }{
		{`"code": "print(2 * int(input()))", "stdin": "1", "tests": [{"expect_stdout": "2"}, {"stdin": "4", "expect_stdout": "8\n"}]`, "true ok pass pass"},
		{`"code": "a + b", "tests": [{"inputs": {"b": 5}, "expect_value": 6}, {"expect_value": 3}, {"expect_value": 4}], "inputs": {"a": 1, "b": 2}`, "false ok pass pass value"},
		{`"code": "seen = []", "tests": [{"code": "seen.append(1); seen", "expect_value": [1]}, {"code": "assert not seen"}]`, "true ok pass pass"},
		{`"code": "", "tests": [{"code": "assert 0"}, {"code": "import os"}, {"code": "("}, {}]`, "false error error denied invalid pass"},
		{`"code": "1", "stop_at_failure": true, "tests": [{}, {"expect_value": 2}, {}]`, "false ok pass value skipped"},
		{`"code": "(", "tests": [{}, {}]`, "false error skipped skipped"},
		{`"code": "while n: pass", "limits": {"max_ops": 999}, "tests": [{"inputs": {"n": 1}}, {"inputs": {"n": 0}}]`, "false limit limit pass"},
		{`"code": "for _ in range(300): pass", "limits": {"max_ops": 5000}, "tests": [{"code": "x = 1"}]`, "true ok pass"},

		// A program cannot pass by leaving early.
		{`"code": "raise SystemExit", "tests": [{"code": "assert 0"}, {"code": "1"}]`, "false error error pass"},
		{`"code": "final_answer(1)", "tests": [{"code": "assert 0"}, {"expect_value": 1}]`, "false error error pass"},
		{`"code": "def f(): raise SystemExit(0)", "tests": [{"code": "assert f() == 1"}]`, "false error error"},
		{`"code": "def f(): final_answer(1)", "tests": [{"code": "assert f() == 2"}]`, "false ok final_answer"},

		{`"code": "{'b': (1.0, None), 'a': 10**30}", "tests": [{"expect_value": {"a": 1000000000000000000000000000000, "b": [1, null]}}]`, "true ok pass"},
		{`"code": "2**53 + 1", "tests": [{"expect_value": 9007199254740992}, {"expect_value": 9007199254740993.0}]`, "false ok value value"},
		{`"code": "", "tests": [{"expect_value": null}, {"code": "{1}", "expect_value": null}, {"code": "True", "expect_value": 1}]`, "false ok pass value value"},
		{`"code": "print('a  \\r\\nb\\n\\n')", "tests": [{"expect_stdout": "a\nb "}, {"expect_stdout": "a\nb", "exact_stdout": true}, {"expect_stdout": "a b"}]`, "false ok pass stdout stdout"},
		{`"code": "print('x' * 50 + c + 'x' * 50)", "limits": {"max_output": 10}, "tests": [{"inputs": {"c": "x"}, "expect_stdout": "` + strings.Repeat("x", 101) +
			`"}, {"inputs": {"c": "y"}, "expect_stdout": "` + strings.Repeat("x", 101) + `"}]`, "false ok pass stdout"},

		{`"code": "", "tests": []`, "null invalid"},
		{`"code": "", "tests": [{"expected_stdout": "1"}]`, "null invalid"},
		{`"code": "", "tests": [1]`, "null invalid"},
		{`"code": "", "task": 1, "limits": {"ops": 1}`, "null invalid"},
		{`"code": "len('x' * 300_000_000)", "task": 1, "limits": {"max_memory": "1GiB"}`, "false limit"},
		{`"code": "len('x' * 300_000_000)", "task": 1, "limits": {"max_memory": 0}`, "false limit"},
	} {
		text, _, err := output(t, "{"+c.job+"}", batch.Options{})
		var r struct {
			Passed json.RawMessage
			Status string
			Tests  []struct {
				Passed bool
				Reason string
			}
		}
		if err != nil || json.Unmarshal([]byte(text), &r) != nil {
			t.Fatalf("%s: %s %v", c.job, text, err)
		}
		got := string(r.Passed) + " " + r.Status
		for _, test := range r.Tests {
			if got += " " + test.Reason; test.Passed {
				got += "pass"
			}
		}
		if got != c.want {
			t.Errorf("%s\ngot %s, want %s\n%s", c.job, got, c.want, text)
		}
	}
}

func TestUnknownFieldsComeBackAsOneSafeLine(t *testing.T) {
	got, _, err := output(t, "[{\"id\": [1,\n 2], \"code\": \"\", \"model\": {\"a b\": \"\u009b\\\"N\"},\n\"loss\": [-Infinity, NaN]}]", batch.Options{})
	if err != nil || !strings.HasPrefix(got, `{"id":[1,2],`) || !strings.HasSuffix(got, `"meta":{"model":{"a b":"\u009b\"N"},"loss":[null,null]}}`+"\n") {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestSummary(t *testing.T) {
	var jobs strings.Builder
	for i := range 10 {
		fmt.Fprintf(&jobs, `{"task": "a", "code": "assert %d < 2"}`+"\n"+`{"task": "b", "code": "1 / 0"}`+"\n", i)
	}
	jobs.WriteString(`{"task": "\u0062", "code": "import os"}`)
	_, s, err := output(t, jobs.String(), batch.Options{})
	got := fmt.Sprint(s.Errors, s.Denied, s.Passed, s.Failed, s.NoVerdict, s.Tasks, len(s.PassAt), err)
	if want := "map[AssertionError:8 ZeroDivisionError:10] 1 2 18 map[denied:1] 2 10 <nil>"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	for k, want := range map[int]float64{1: 0.1, 5: (1 - 56.0/252) / 2, 10: 0.5} {
		if math.Abs(s.PassAt[k-1]-want) > 1e-12 {
			t.Errorf("pass@%d is %v, want %v", k, s.PassAt[k-1], want)
		}
	}
	if got, want := s.PassAtMost[0], (2.0/10+1.0/11)/2; math.Abs(got-want) > 1e-12 {
		t.Errorf("pass@1 is at most %v, want %v", got, want)
	}
}

func TestResume(t *testing.T) {
	var jobs string
	for i := range 8 {
		jobs += fmt.Sprintf(`{"task": %d, "code": "6 // %d"}`+"\n\n", i%2, i%3)
	}
	whole, want, _ := output(t, jobs, batch.Options{Resumable: true})
	lines := strings.SplitAfter(whole, "\n")
	for done := range lines {
		kept := strings.Join(lines[:done], "")
		rest, got, err := output(t, jobs, batch.Options{Resume: strings.NewReader(kept)})
		if err != nil || kept+rest != whole || got.Resumed != int64(done) || fmt.Sprint(got.PassAt, got.Errors) != fmt.Sprint(want.PassAt, want.Errors) {
			t.Errorf("after %d: %s%+v, %v", done, rest, got, err)
		}
	}
	holes := lines[5] + lines[1] + lines[2]
	rest, _, err := output(t, jobs, batch.Options{Resume: strings.NewReader(holes), Unordered: true, Workers: 1})
	if err != nil || rest != lines[0]+lines[3]+lines[4]+lines[6]+lines[7] {
		t.Errorf("unordered: %s%v", rest, err)
	}
	plain, _, _ := output(t, jobs, batch.Options{})
	for want, c := range map[string][2]string{
		"job at line 5": {strings.Replace(jobs, "// 2", "// 3", 1), whole},
		"only 1 jobs":   {jobs[:strings.Index(jobs, "\n")], whole},
		"out of order":  {jobs, holes},
		`no "digest"`:   {jobs, plain},
		"not a result":  {jobs, jobs},
	} {
		if rest, _, err := output(t, c[0], batch.Options{Resume: strings.NewReader(c[1])}); rest != "" || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %s, got %v after %q", want, err, rest)
		}
	}
}

func TestUnorderedResultsDoNotWait(t *testing.T) {
	release := make(chan struct{})
	replies, results := io.Pipe()
	go func() {
		jobs := strings.NewReader(`{"code": "wait()"}` + "\n" + `{"code": "1"}`)
		_, err := batch.Run(t.Context(), newRuntime(capy.Tool{Name: "wait", Func: func() { <-release }}), jobs, results, batch.Options{Workers: 2, Unordered: true})
		_ = results.CloseWithError(err)
	}()
	var first, second struct{ Index int }
	decoder := json.NewDecoder(replies)
	err := decoder.Decode(&first)
	if close(release); err != nil || decoder.Decode(&second) != nil || first.Index != 1 || second.Index != 0 {
		t.Errorf("got %v, %v, %v", first, second, err)
	}
}
