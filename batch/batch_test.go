package batch_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"github.com/capy/capy"
	"github.com/capy/capy/batch"
)

type result struct {
	ID, Value json.RawMessage
	Status    string
	Error     struct{ Message string }
}

func newRuntime(tools ...capy.Tool) *capy.Runtime {
	runtime, err := capy.New(capy.Config{Tools: tools})
	if err != nil {
		log.Fatal(err)
	}
	return runtime
}

func run(t *testing.T, runtime *capy.Runtime, jobs io.Reader, workers int) (results []result) {
	t.Helper()
	var out strings.Builder
	if _, err := batch.Run(t.Context(), runtime, jobs, &out, batch.Options{Workers: workers}); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(out.String()) {
		var r result
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		results = append(results, r)
	}
	return results
}

func ExampleRun() {
	jobs := strings.NewReader(`{"id": "a", "code": "n + 1", "inputs": {"n": 41}}
{"id": "b", "code": "import os"}
`)
	summary, err := batch.Run(context.Background(), newRuntime(), jobs, io.Discard, batch.Options{Workers: 2})
	fmt.Println(summary.OK, summary.Denied, summary.Denials, err)
	// Output: 1 1 map[Import of os is not allowed:1] <nil>
}

func TestSlowJobKeepsItsPlaceAndIdlesNoWorker(t *testing.T) {
	const count = 2000
	var finished atomic.Int32
	others := make(chan struct{})
	runtime := newRuntime(capy.Tool{Name: "work", Func: func(n int) int {
		if n == 0 {
			<-others
		} else if finished.Add(1) == count-1 {
			close(others)
		}
		return n
	}})
	var jobs strings.Builder
	for i := range count {
		fmt.Fprintf(&jobs, `{"id": %d, "code": "work(n)", "inputs": {"n": %[1]d}}`+"\n", i)
	}
	results := run(t, runtime, strings.NewReader(jobs.String()), 4)
	for i := range count {
		if r := results[i]; string(r.ID) != fmt.Sprint(i) || string(r.Value) != fmt.Sprint(i) {
			t.Fatalf("result %d is %+v", i, r)
		}
	}
}

func TestEveryLineGetsAResult(t *testing.T) {
	lines := []struct{ text, want string }{
		{"\uFEFF" + `{"id": "a", "code": "1", "stdin": null, "inputs": null, "other": [{}]}`, `"a" ok 1`},
		{" \t", ""},
		{`{"id": [1], "code": "input() + s", "stdin": "é\n", "inputs": {"s": "\ud800"}}`, `[1] ok "é\ud800"`},
		{`{"code": "x != x, y", "inputs": {"x": NaN, "y": {"b": 1e2, "a": -99999999999999999999}}}`, ` ok [true,{"b":100.0,"a":-99999999999999999999}]`},
		{`{"id": 5, "code": 1}`, `5 invalid line 5: "code" must be a string`},
		{`{"id": 6}`, `6 invalid line 6: the job has no "code"`},
		{`{"inputs": [], "code": "", "id": 7}`, `7 invalid line 7: "inputs" must be an object`},
		{`{"id": 8, "code": "1"} x`, `8 invalid line 8: invalid JSON: expected the end but found 'x' at byte 24`},
		{`print(1)`, ` invalid line 9: a job must be a JSON object`},
		{"{\"code\": \"\xff\"}", ` invalid line 10: invalid UTF-8 at byte 11`},
		{`{"inputs": {"x": ` + strings.Repeat("[", 100_000), ` invalid line 11: invalid JSON: nested too deeply at byte 218`},
		{`{"id": NaN, "code": ""}`, ` invalid line 12: "id" cannot hold NaN or Infinity`},
		{`{"code": "len(s)", "inputs": {"s": "` + strings.Repeat("x", 1<<20) + `"}}`, ` ok 1048576`},
		{strings.Repeat(" ", 64<<20+1), ` invalid line 14: the line is longer than 64 MiB`},
		{`{"code": "'last'"}`, ` ok "last"`},
	}
	var texts, want, got []string
	for _, line := range lines {
		if texts = append(texts, line.text); line.want != "" {
			want = append(want, line.want)
		}
	}
	for _, r := range run(t, newRuntime(), strings.NewReader(strings.Join(texts, "\r\n")), 2) {
		got = append(got, fmt.Sprintf("%s %s %s%s", r.ID, r.Status, r.Value, r.Error.Message))
	}
	if got, want := strings.Join(got, "\n"), strings.Join(want, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestPipeServesAsARequestLoop(t *testing.T) {
	for workers := 1; workers <= 3; workers++ {
		jobs, requests := io.Pipe()
		replies, results := io.Pipe()
		ctx, cancel := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() {
			_, err := batch.Run(ctx, newRuntime(), jobs, results, batch.Options{Workers: workers})
			ended <- err
		}()
		reader := bufio.NewReader(replies)
		for i := range 20 {
			if _, err := fmt.Fprintf(requests, `{"code": "%d"}`+"\n", i); err != nil {
				t.Fatal(err)
			}
			if line, err := reader.ReadString('\n'); !strings.Contains(line, fmt.Sprintf(`"value":%d,`, i)) {
				t.Fatalf("got %q, %v", line, err)
			}
		}
		if cancel(); !errors.Is(<-ended, context.Canceled) || requests.Close() != nil {
			t.Error("cancelling did not end a batch that was waiting for input")
		}
	}
}

func TestFailedStreamsEndTheBatch(t *testing.T) {
	const job = `{"code": "1"}` + "\n"
	var out strings.Builder
	torn := io.MultiReader(strings.NewReader(job+job[:5]), iotest.ErrReader(os.ErrClosed))
	if _, err := batch.Run(t.Context(), newRuntime(), torn, &out, batch.Options{}); !errors.Is(err, os.ErrClosed) || strings.Count(out.String(), "\n") != 1 {
		t.Errorf("got %v after %q", err, out.String())
	}
	reader, closed := io.Pipe()
	_ = reader.Close()
	if _, err := batch.Run(t.Context(), newRuntime(), strings.NewReader(job), closed, batch.Options{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
