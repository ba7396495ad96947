package runner

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/capy/capy"
	"github.com/capy/capy/batch/internal/problem"
)

func TestRemoteWorkersGradeSamples(t *testing.T) {
	rt, err := capy.New(capy.Config{})
	if err != nil {
		t.Fatal(err)
	}
	problems, err := problem.Read(t.Context(), strings.NewReader(`{"task_id": 1, "tests": [{"expect_stdout": "1.0"}]}`), "")
	if err != nil {
		t.Fatal(err)
	}
	const samples = `{"task_id": 1, "code_list": ["print(1.05)", "print(1.5)"]}` + "\n" + `{"task_id": 2, "solution": ""}`
	remote := func(ctx context.Context, request []byte, _ bool) ([]byte, error) { return Answer(ctx, rt, request) }
	for _, transport := range []Transport{nil, remote} {
		s, err := Run(t.Context(), rt, strings.NewReader(samples), io.Discard, Options{Problems: problems, Tolerance: new(0.1)}, transport)
		if err != nil || s.Passed != 1 || s.Failed != 1 || s.Faults[`no problem has the task id "2"; the first problem's is "1"`] != 1 {
			t.Errorf("remote %t: %+v, %v", transport != nil, s, err)
		}
	}
}
