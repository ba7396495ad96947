package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
)

type side func(*capability.Rules, *capability.Limits)

func (edit side) runtime(t *testing.T) *capy.Runtime {
	rules, limits := capability.DefaultRules(), capability.DefaultLimits()
	if edit != nil {
		edit(&rules, &limits)
	}
	rt, err := capy.New(capy.Config{Policy: capability.NewPolicy(rules), Limits: &limits})
	if err != nil {
		t.Fatal(err)
	}
	return rt
}

// resultOf runs one job for a submitter, on a worker if there is one.
func resultOf(t *testing.T, job string, submitter, worker *capy.Runtime) (string, Summary) {
	var transport Transport
	if worker != nil {
		transport = func(ctx context.Context, request []byte, _ bool) ([]byte, error) { return Answer(ctx, worker, request) }
	}
	var out strings.Builder
	summary, err := Run(t.Context(), submitter, strings.NewReader(job), &out, Options{}, transport)
	if err != nil {
		t.Fatal(err)
	}
	return regexp.MustCompile(`,"(duration_us|ops)":\d+`).ReplaceAllString(out.String(), ""), summary
}

func fewOps(_ *capability.Rules, l *capability.Limits)      { l.MaxOps = 50_000 }
func shortOutput(_ *capability.Rules, l *capability.Limits) { l.MaxOutput = 20 }
func smallResult(_ *capability.Rules, l *capability.Limits) { l.MaxResult = 100 }
func shortSource(_ *capability.Rules, l *capability.Limits) { l.MaxSource = 10 }
func onlyJSON(r *capability.Rules, _ *capability.Limits)    { r.Imports = []string{"json"} }

const (
	longLoop = `for _ in range(10**6): pass`
	fallback = `try: import re\nexcept ImportError: re = None\n`
)

func TestCeilingWithholdsTheVerdictsThatItChanged(t *testing.T) {
	for _, c := range []struct {
		members, cause    string
		submitter, worker side
	}{
		{`"code": "` + longLoop + `"`, "max_ops is 50000, and the batch's is 10000000000", nil, fewOps},
		{`"code": "` + longLoop + `", "limits": {"max_ops": 1e8}`, "the batch's is 100000000", nil, fewOps},
		{`"code": "", "tests": [{}, {"code": "` + longLoop + `"}]`, "the batch has none", func(_ *capability.Rules, l *capability.Limits) { l.MaxOps = 0 }, fewOps},
		{`"code": "while 1: pass"`, "timeout is 1ms", nil, func(_ *capability.Rules, l *capability.Limits) { l.Timeout = time.Millisecond }},
		{`"code": "len('x' * 10**7)"`, "max_memory", nil, func(_ *capability.Rules, l *capability.Limits) { l.MaxMemory = 1 << 20 }},
		{`"code": "def f(n): n and f(n - 1)\nf(99)"`, "max_depth", nil, func(_ *capability.Rules, l *capability.Limits) { l.MaxDepth = 50 }},
		{`"code": "print('x' * 99)"`, "max_output", nil, shortOutput},
		{`"code": "raise ValueError('x' * 99)"`, "max_output", nil, shortOutput},
		{`"code": "print('x' * 99)", "tests": [{"expect_stdout": ""}]`, "max_output", nil, shortOutput},
		{`"code": "'x' * 999"`, "max_result", nil, smallResult},
		{`"code": "a = 'x' * 999"`, "max_result", nil, smallResult},
		{`"code": "a = 'x' * 999", "tests": [{"expect_value": "` + strings.Repeat("x", 999) + `"}]`, "max_result", nil, smallResult},
		{`"code": "a = 1 + 2 + 3", "tests": [{}]`, "max_source", nil, shortSource},
		{`"code": "", "tests": [{"code": "a = 1 + 2 + 3"}]`, "max_source", nil, shortSource},
		{`"code": "import re"`, "refuses re,", nil, onlyJSON},
		{`"code": "` + fallback + `print(bool(re))"`, "refuses re,", nil, onlyJSON},
		{`"code": "` + fallback + `print(bool(re))", "tests": [{"expect_stdout": "False"}]`, "refuses re,", nil, onlyJSON},
		{`"code": "eval('1')"`, "refuses eval", func(r *capability.Rules, _ *capability.Limits) { r.AllowBuiltins = []string{"eval"} }, nil},
		{`"code": "[].__len__()"`, "refuses __len__", func(r *capability.Rules, _ *capability.Limits) { r.DunderMethods = []string{"*"} }, nil},
		{`"code": "len.__doc__"`, "refuses __doc__", func(r *capability.Rules, _ *capability.Limits) { r.DunderAttributes = []string{"*"} }, nil},
		{`"code": "a = 1"`, "refuses a,", nil, func(r *capability.Rules, _ *capability.Limits) { r.StaticTools = []string{"a"} }},
		{`"code": "a()"`, "tool a", func(r *capability.Rules, _ *capability.Limits) { r.StaticTools = []string{"a"} }, nil},
		{`"code": "sqrt(4)"`, "refuses math", func(r *capability.Rules, _ *capability.Limits) { r.MathNames = true }, onlyJSON},
	} {
		line, summary := resultOf(t, `{"task": 1, `+c.members+`}`, c.submitter.runtime(t), c.worker.runtime(t))
		var result map[string]any
		if err := json.Unmarshal([]byte(line), &result); err != nil || !strings.Contains(line, `"passed":null,"no_verdict":"worker_ceiling"`) ||
			!strings.Contains(fmt.Sprint(result["worker_ceiling"]), c.cause) || summary.NoVerdict["worker_ceiling"] != 1 {
			t.Errorf("%.100s: %.500s", c.members, line)
		}
	}
}

func TestCeilingLeavesOtherResultsAlone(t *testing.T) {
	worker := side(func(r *capability.Rules, l *capability.Limits) {
		onlyJSON(r, l)
		fewOps(r, l)
		l.MaxOutput = 10_000
	}).runtime(t)
	submitter := side(func(r *capability.Rules, l *capability.Limits) {
		r.StaticTools, l.MaxMemory, l.MaxResult = append(r.StaticTools, "mine"), 1<<20, 100
	}).runtime(t)
	for _, members := range []string{
		`"code": "import json; print(1)"`,
		`"code": "1 / 0"`,
		`"code": "` + longLoop + `", "limits": {"max_ops": 1000}`,
		`"code": "'x' * 10**7"`,
		`"code": "a = 'x' * 999"`,
		`"code": "eval('1')"`,
		`"code": "mine = 1"`,
		`"code": "try: import numpy\nexcept ImportError: pass"`,
		`"code": "print('x' * 20_000)", "tests": [{"expect_stdout": ""}]`,
	} {
		job := `{"task": 1, ` + members + `}`
		got, _ := resultOf(t, job, submitter, worker)
		if want, _ := resultOf(t, job, submitter, nil); got != want {
			t.Errorf("%s:\n%.500s\n%.500s", members, got, want)
		}
	}
}

func TestAnotherTestsFailureStandsUnderACeiling(t *testing.T) {
	job := `{"code": "", "tests": [{"code": "` + longLoop + `"}, {"code": "assert False"}]}`
	line, _ := resultOf(t, job, side(nil).runtime(t), side(fewOps).runtime(t))
	if !strings.HasPrefix(line, `{"passed":false,"status":"error"`) || !strings.Contains(line, `{"passed":null,"reason":"worker_ceiling"`) {
		t.Error(line)
	}
}
