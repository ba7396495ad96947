package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const exampleProblems, exampleSamples = "../../examples/problems.jsonl", "../../examples/samples.jsonl"

func TestGradeTheExample(t *testing.T) {
	summary := filepath.Join(t.TempDir(), "summary.json")
	status, stdout, stderr := execute(t, "", "grade", exampleProblems, exampleSamples, "--summary", summary, "--pass-at", "1,3")
	if status != exitOK {
		t.Errorf("exit status %d: %s", status, stderr)
	}
	wantParts(t, stdout, `{"id":0,"task":"demo/0","passed":true`, `"failed":["TestInitials.test_extra_spaces"]`)
	wantParts(t, stderr, "passed   4 of 6", "pass@1 0.6667")
	text, _ := os.ReadFile(summary)
	wantParts(t, string(text), `"passed": 4`, `"failed": 2`, `"unjudged": 0`, `"problems": 3`, `"1": 0.666`, `"3": null`)
}

func TestGradeFlags(t *testing.T) {
	type args = []string
	problems := writeFile(t, "problems.jsonl", `{"task_id": 1, "tests": [{"expect_stdout": "2.0"}]}`)
	output, preamble := filepath.Join(t.TempDir(), "out"), writeFile(t, "preamble.py", "two = 2.0")
	for _, c := range []struct {
		solution string
		flags    args
		status   exitStatus
		stderr   string
	}{
		{"print(eval('2.0').__abs__())", nil, exitOK, "passed   1 of 1"},
		{"print(eval('2.0'))", args{"--policy", "default"}, exitNoVerdict, "1 denied"},
		{"import numpy", nil, exitNoVerdict, "1 unsupported"},
		{`import asyncio\nprint(await asyncio.sleep(0, 2.0))`, nil, exitOK, "passed   0 of 1"},
		{"print(two)", nil, exitOK, "passed   0 of 1"},
		{"print(two)", args{"--preamble", preamble}, exitOK, "passed   1 of 1"},
		{"", args{"--preamble", writeFile(t, "bad.py", "tow")}, exitException, "NameError"},
		{"print(2.01)", args{"--tolerance", "0.1"}, exitOK, "passed   1 of 1"},
		{"", args{"--tolerance", "-1"}, exitUsage, "not negative"},
		{"", args{"-o", problems, "--overwrite"}, exitUsage, "both the problems file and the output"},
		{"", args{"--summary", preamble, "--preamble", preamble}, exitUsage, "both the preamble and the summary"},
		{"", args{"--summary", output, "-o", output}, exitUsage, "both the output and the summary"},
		{"", args{"--preamble", "-"}, exitUsage, "only one of"},
	} {
		status, _, stderr := execute(t, `{"task_id": 1, "solution": "`+c.solution+`"}`, append(args{"grade", problems, "-"}, c.flags...)...)
		if status != c.status || !strings.Contains(stderr, c.stderr) {
			t.Errorf("%s %v: exit status %d\n%s", c.solution, c.flags, status, stderr)
		}
	}
	_, _, stderr := execute(t, `{"task_id": 2, "solution": ""}`, "grade", problems, "-")
	wantParts(t, stderr, `invalid  1 no problem has the task id`)
	_, _, stderr = execute(t, "", "grade", problems, "-")
	wantParts(t, stderr, "has no samples")
	_, _, stderr = execute(t, "", "grade", exampleSamples, exampleProblems)
	wantParts(t, stderr, "samples.jsonl: line 1: the layout is unknown: its fields are completion, task_id")
}

func TestAnUnknownIDIsNoTask(t *testing.T) {
	problems := writeFile(t, "problems.jsonl", `{"task_id": 1, "test_list": ["assert x"]}`)
	_, stdout, stderr := execute(t, `{"task_id": 1, "solution": "x = 1"}`+"\n"+`{"task_id": "zz", "solution": ""}`, "grade", problems, "-")
	wantParts(t, stdout, `"task_id":"zz"`)
	wantParts(t, stderr, "tasks    1: pass@1 1.0000\ntime", `the task id "zz"`)
}
