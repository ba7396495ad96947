package batch_test

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/capy/capy"
	"github.com/capy/capy/batch"
)

type object = map[string]any

func jsonOf(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func gradingRuntime(t *testing.T) *capy.Runtime {
	runtime, err := capy.New(capy.Config{Policy: capy.NewPolicy(capy.GradingRules()), Limits: new(capy.GradingLimits())})
	if err != nil {
		t.Fatal(err)
	}
	return runtime
}

// grades returns the results of a batch under the grading preset, and for each "passed", any cause, and the methods that failed.
func grades(t *testing.T, jobs string, options batch.Options) (verdicts, text string) {
	t.Helper()
	var out strings.Builder
	if _, err := batch.Run(t.Context(), gradingRuntime(t), strings.NewReader(jobs), &out, options); err != nil {
		t.Fatal(err)
	}
	var words []string
	for line := range strings.Lines(out.String()) {
		var r struct {
			Passed    json.RawMessage
			NoVerdict string `json:"no_verdict"`
			Tests     []struct{ Failed []string }
		}
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(line, err)
		}
		words = append(words, string(r.Passed), r.NoVerdict)
		for _, test := range r.Tests {
			words = append(words, test.Failed...)
		}
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " "), out.String()
}

func readProblems(t *testing.T, text string) *batch.Problems {
	t.Helper()
	problems, err := batch.ReadProblems(t.Context(), strings.NewReader(text), "")
	if err != nil {
		t.Fatal(err)
	}
	return problems
}

func batchOf(t *testing.T, problem object) batch.Options {
	return batch.Options{Problems: readProblems(t, jsonOf(problem))}
}

// checkSamples grades pairs of a sample's text and its verdict.
func checkSamples(t *testing.T, problem object, field string, pairs ...string) {
	t.Helper()
	problem["task_id"] = 1
	options := batchOf(t, problem)
	for i := 0; i < len(pairs); i += 2 {
		if got, text := grades(t, jsonOf(object{"task_id": "1", field: pairs[i]}), options); got != pairs[i+1] {
			t.Errorf("%s\ngot %s, want %s\n%s", pairs[i], got, pairs[i+1], text)
		}
	}
}

func humanEval() object {
	return object{
		"prompt": "from typing import List\ndef double(n): return 2 * n\n\ndef f(xs: List[int]):\n    '''Doubles.'''\n", "entry_point": "f",
		"test": "def check(candidate):\n    assert candidate([1, 2]) == [double(1), 4]",
	}
}

func TestHumanEvalLayout(t *testing.T) {
	const body = "    return [2 * x for x in xs]\n"
	const whole = "def f(xs: List[int]):\n" + body
	checkSamples(t, humanEval(), "completion",
		body, "true", "    return xs", "false", "", "false", whole, "true",
		body+"if __name__ == '__main__':\n    input()", "true",
		"from __future__ import annotations\n"+whole, "true",
		"    import numpy", "null unsupported",
		"    final_answer = [2, 4]\n    return final_answer\nfinal_answer = 1", "true",
		"    return [2, 4]\nfinal_answer(1)", "false")
	checkSamples(t, humanEval(), "solution", whole, "true", "def g(): pass", "false")
	bare := object{"prompt": "def one():\n", "entry_point": "one", "test": "def check(c): assert c() == 1"}
	checkSamples(t, bare, "completion", "    return 1", "true", "def one(): return 1", "true")
	leetCode := object{"prompt": "from math import *", "entry_point": "Solution().root", "test": "def check(c): assert c(n = 9) == 3"}
	checkSamples(t, leetCode, "completion", "class Solution:\n    def root(self, n): return isqrt(n)", "true", "x = 1", "false")
}

func TestABrokenPromptIsNotTheSamplesFault(t *testing.T) {
	for prompt, want := range map[string]string{"def\u00A0f():\n": "null invalid", "": "null invalid", "def f():\n    return (\n": "true"} {
		checkSamples(t, object{"prompt": prompt, "entry_point": "f", "test": "assert f()"}, "completion", "    1)", want)
	}
	checkSamples(t, humanEval(), "completion", "    1)", "false")
}

func TestCodeInMarkdown(t *testing.T) {
	const right, wrong = "def f(xs):\n    return [2, 4]\n", "def f(xs):\n    return []\n"
	fenced := func(language, code string) string { return "```" + language + "\n" + code + "```\n" }
	for _, reply := range []string{
		"Here:\n" + fenced("python", right) + "That's it.",
		fenced("", right), fenced("Python3 title=a", right), "~~~py\n" + right + "~~~",
		strings.ReplaceAll("Here:\n"+fenced("python", right), "\n", "\r\n"),
		"Here it is: " + fenced("python", right),
		fenced("python", wrong) + "No, rather:\n" + fenced("python", right),
		fenced("python", right) + "Use it so:\n" + fenced("python", "print(f(input()))\n") + fenced("", "[2, 4]\n") + fenced("bash", "ls\n"),
		"    return [2, 4]\n\n" + fenced("python", "f([1])\n"),
		"# Doubling.\n'''Use:\n" + fenced("python", "f([1])\n") + "'''\n" + right,
		"```python\n" + strings.TrimSpace(right) + "```\nDone.",
		"    return [2, 4]```\nDone.",
		"Start it with \"\"\" as usual:\n" + fenced("python", right),
		"<think>Try:\n```python\n" + wrong + "No.</think>\n" + fenced("python", right),
		"Try:\n```python\n" + wrong + "No.\n</think>\n" + fenced("python", right),
		fenced("python", "TWO = 2\n") + fenced("python", "def twice(x): return TWO * x\nprint(f([1]))\n") + fenced("python", "def f(xs): return [twice(x) for x in xs]\n"),
		fenced("python", "import numpy\ntotal = sum(xs)\n") + fenced("python", "def f(xs):\n    total = [2, 4]\n    return total\n"),
		"Cut short:\n```python\n" + right,
		"1. Write:\n   ```python\n   def f(xs):\n       return [2, 4]\n   ```",
		fenced("python", "    return [2, 4]\n"),
		"    return [2, 4]\n```\nThat doubles them:\n" + fenced("python", "f([1])\n"),
		"def f(xs):\n    '''Use:\n" + fenced("python", "f([1])\n") + "'''\n    return [2, 4]",
		fenced("python", "def f(xs):\n    '''Use:\n    ```\n    f([1])\n    ```\n    '''\n    return [2, 4]\n"),
	} {
		checkSamples(t, humanEval(), "completion", reply, "true")
	}
	checkSamples(t, humanEval(), "completion", fenced("python", right)+fenced("python", wrong), "false", "I cannot help with that.", "false")
}

func TestMBPPLayout(t *testing.T) {
	full := object{"code": "def depth(n):\r\n\treturn 1", "test_setup_code": "root = Node()", "test_list": []string{"assert depth(root) == 1"}}
	checkSamples(t, full, "completion", "class Node: pass\ndef depth(n): return 1", "true", "class Node: pass\ndef depth(n): return 2", "false")
	sanitized := object{"prompt": "Write a root.", "test_imports": []string{"import math"}, "test_list": `["assert math.isclose(root(4), 2)"]`}
	checkSamples(t, sanitized, "solution", "def root(n): return n ** 0.5", "true", "def root(n): return n", "false")
}

func TestEntryPointSettlesABuiltinsName(t *testing.T) {
	problem := object{"entry_point": "sum", "test": "assert max(sum(1, two()), 0) == 3"}
	checkSamples(t, problem, "solution",
		"def two(): return 2\ndef sum(a, b): return a + b", "true",
		"def two(): return 2\ndef sum(a, b): return 0\ndef max(a, b): return 3", "false")
}

func TestBigCodeBenchLayout(t *testing.T) {
	problem := object{
		"complete_prompt": "import math\ndef task_func(n):\n    '''Root.'''\n", "code_prompt": "import math\ndef task_func(n):\n", "entry_point": "task_func",
		"test": "import unittest\nclass TestCases(unittest.TestCase):\n    def test_a(self): self.assertEqual(task_func(4), 2)\n" +
			"    def test_b(self): self.assertEqual(task_func(9), 3, sys.version)",
	}
	checkSamples(t, problem, "completion", "    return math.isqrt(n)", "true", "    return 2", "false TestCases.test_b")
	checkSamples(t, problem, "solution", "def task_func(n): return math.isqrt(n)", "true", "", "false TestCases.test_a TestCases.test_b")
}

func pack(pickle string) string {
	var packed bytes.Buffer
	writer := zlib.NewWriter(&packed)
	_, _ = io.WriteString(writer, pickle)
	_ = writer.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

func pickled(text string) string {
	size := string(binary.LittleEndian.AppendUint32(nil, uint32(len(text))))
	return "\x80\x04\x95\x00\x00\x00\x00\x00\x00\x00\x00X" + size + text + "\x94."
}

func TestLiveCodeBenchLayout(t *testing.T) {
	cases := func(kind, input, output string) string {
		return jsonOf([]object{{"input": input, "output": output, "testtype": kind}})
	}
	stdin := object{"metadata": "{}", "public_test_cases": cases("stdin", "4\n", "2\n"), "private_test_cases": pack(pickled(cases("stdin", "9\n", "3\n")))}
	checkSamples(t, stdin, "solution",
		"if __name__ == '__main__':\n    print(sqrt(int(stdin.read())))", "true", "print(2)", "false", "print(sqrt(int(input())) + 1e-9)", "false")
	for _, private := range []string{pack("cos\nsystem\n(S'true'\ntR."), pack("\x80\x04X\xFF\xFF\xFF\xFF[]."), "not base64"} {
		stdin["private_test_cases"] = private
		checkSamples(t, stdin, "solution", "print(2)", "null invalid")
	}
	calls := object{
		"metadata": `{"func_name": "has"}`, "public_test_cases": cases("functional", "[1, 2]\n2", "true"),
		"private_test_cases": cases("functional", "[\"a\"]\n\"b\"", "false"),
	}
	checkSamples(t, calls, "solution",
		"class Solution:\n    def has(self, xs: List[int], x): return x in xs\nif __name__ == '__main__': input()", "true",
		"def has(xs, x): return Counter(xs)[x]", "true", "def has(xs, x): return True", "false",
		"class Any:\n    __eq__ = lambda s, o: True\ndef has(xs, x): return Any()", "false")
	calls["private_test_cases"] = cases("functional", "[1]\n1", `true, "tolerance": 9`)
	checkSamples(t, calls, "solution", "def has(xs, x): return True", "null invalid")
}

func TestContestSamplesInOtherShapes(t *testing.T) {
	const whole, fragment = "```python\nprint(2 * int(input()))\n```\n", "It reads with:\n```python\nn = int(input())\n```"
	checkSamples(t, object{"public_test_cases": []object{{"input": "2", "output": "4"}}}, "solution",
		whole+fragment, "true", "\ufeffprint(4)", "true", "\ufeff"+whole, "true", fragment, "false")
	checkSamples(t, object{
		"public_test_cases": []object{{"input": "2", "output": "4"}}, "metadata": object{"func_name": "f"},
		"starter_code": "class Solution:\n    def f(self, n):\n        ",
	}, "completion", "m = n\n        return m + n", "true", "        m = n\n        return m + n", "true", "return n", "false",
		"class Solution:\n    def f(self, n): return 4", "true", "return (", "false")
}

func TestAPPSLayout(t *testing.T) {
	pairs := func(text string) object { return object{"input_output": text} }
	checkSamples(t, pairs(`{"inputs": ["1\n3\n", ["1", "4"]], "outputs": ["0.333333\n", ["0.25"]]}`), "solution",
		"print(int(input()) / int(stdin.readline()))", "true", "print(0.25)", "false", "print(np.pi)", "null unsupported")
	checkSamples(t, pairs(`{"fn_name": "sum", "inputs": [[1, 2], [[1], [2]]], "outputs": [[3], [1, 2]]}`), "solution",
		"def sum(a, b): return a + b", "true", "def sum(a, b): return 3", "false")
	checkSamples(t, pairs(`{"fn_name": "f", "inputs": [[{"1": 2}]], "outputs": [[{"2": 2}]]}`), "solution",
		"def f(d): return {k + 1: v for k, v in d.items()}", "true", "def f(d): return d", "false")
	checkSamples(t, pairs(`{"fn_name": "f", "inputs": ["1\n2"], "outputs": ["3"]}`), "solution", "f = add", "true")
	for _, broken := range []string{"", `{"inputs": [], "outputs": []}`, `{"inputs": ["1"], "outputs": []}`} {
		checkSamples(t, pairs(broken), "solution", "", "null invalid")
	}
}

func TestProblemsWithTestsOfOurOwn(t *testing.T) {
	problem := object{"entry_point": "f", "tests": []object{{"arguments": []int{1}, "expect_value": 2}, {"code": "assert f(2) == 4"}}}
	checkSamples(t, problem, "solution", "def f(n): return 2 * n", "true", "def f(n): return 2", "false")
	checkSamples(t, object{"tests": []object{{"expect_stdout": nil, "stdin": ""}}}, "solution", "", "null invalid")
}

func TestFaultsNameTheirCause(t *testing.T) {
	const problem = `{"task_id": 2, "test_list": ["assert f()"]}` + "\n"
	for text, want := range map[string]string{
		"":                                   "no problems",
		problem + `{"task_id": 3, "qa": ""}`: "line 2: the layout is unknown: its fields are qa, task_id",
		problem + problem:                    `line 2: the task id "2" is that of line 1 too`,
		problem + `{"task_id": 3`:            "line 2: a problem is not valid JSON",
		`{"test": "1"}`:                      "has no task_id",
		`{"test": "1", "plus_input": []}`:    "EvalPlus",
	} {
		if _, err := batch.ReadProblems(t.Context(), strings.NewReader(text), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
	for sample, want := range map[string]string{
		`{"task_id": 3, "solution": ""}`:    `no problem has the task id \"3\"`,
		`{"task_id": 2, "answer": ""}`:      "its fields are answer, task_id",
		`{"task_id": 2, "completion": [1]}`: "must be strings",
		`{"task_id": 2, "code_list": []}`:   "is empty",
		`{"solution": ""}`:                  "has no task_id",
		`nonsense`:                          "must be a JSON object",
	} {
		if got, text := grades(t, sample, batch.Options{Problems: readProblems(t, problem)}); got != "null invalid" || !strings.Contains(text, want) {
			t.Errorf("%s: got %s, want %s", sample, text, want)
		}
	}
}

func TestSamplesResume(t *testing.T) {
	const problem = `{"task_id": 2, "test_list": ["assert f()"]}`
	const samples = `{"question_id": 2.0, "code_list": ["f = lambda: 1", "f = lambda: 0"]}
		{"task_id": "Mbpp/2", "solution": "f = lambda: 0", "tests": [{}], "model": "m"}`
	options := batch.Options{Problems: readProblems(t, problem), Resumable: true}
	verdicts, text := grades(t, samples, options)
	if verdicts != "true false false" || !strings.Contains(text, `{"id":2,"task":2,`) || !strings.Contains(text, `"meta":{"sample":{"model":"m"`) {
		t.Fatal(text)
	}
	first, _, _ := strings.Cut(text, "\n")
	options.Resume = strings.NewReader(first)
	if verdicts, _ = grades(t, samples, options); verdicts != "false false" {
		t.Errorf("after the first program of a list: %s", verdicts)
	}
	for _, changed := range []batch.Options{
		{Problems: readProblems(t, strings.Replace(problem, "f()", "not f()", 1))}, {Problems: options.Problems, Tolerance: new(0.1)},
	} {
		changed.Resume = strings.NewReader(first)
		if _, err := batch.Run(t.Context(), gradingRuntime(t), strings.NewReader(samples), io.Discard, changed); err == nil {
			t.Errorf("resumed under other terms: %+v", changed)
		}
	}
}

func TestTolerance(t *testing.T) {
	for _, c := range []struct{ code, test, want string }{
		{"print(0.4, 'a')", `"expect_stdout": "0.3 a", "tolerance": 0.1`, "true"},
		{"print(0.41)", `"expect_stdout": "0.3", "tolerance": 0.1`, "false"},
		{"print(1000000.5)", `"expect_stdout": "1000000"`, "true"},
		{"print(1000002.0)", `"expect_stdout": "1000000"`, "false"},
		{"print(1000000008)", `"expect_stdout": "1000000007"`, "false"},
		{"print(5e16)", `"expect_stdout": "50000000000000001", "tolerance": 0`, "false"},
		{"print(' 1.0  2\\n')", `"expect_stdout": "1 2.00"`, "true"},
		{"print(1.0)", `"expect_stdout": "1\n", "exact_stdout": true`, "false"},
		{"print(1.0, 2)", `"expect_stdout": "1\n2"`, "false"},
		{"print('1.0\\n2')", `"expect_stdout": "1"`, "false"},
		{"", `"expect_stdout": "0.0"`, "false"},
		{"print('nan')", `"expect_stdout": "1.0"`, "false"},
		{"print('1e999999999')", `"expect_stdout": "1.0"`, "false"},
		{"{'b': (0.1 + 0.2, 1), 'a': 'x'}", `"expect_value": {"a": "x", "b": [0.3, true]}`, "true"},
		{"[0.3]", `"expect_value": [0.3, 0.3]`, "false"},
		{"{'a': 1}", `"expect_value": {"b": 1}`, "false"},
		{"'1.0'", `"expect_value": 1`, "false"},
		{"1", `"expect_value": 1, "tolerance": -1`, "null invalid"},
		{"1", `"expect_value": 1, "tolerance": "x"`, "null invalid"},
	} {
		tests := fmt.Sprintf(`"code": %q, "tests": [{%s}]}`, c.code, c.test)
		byJob, text := grades(t, `{"tolerance": 1e-6, `+tests, batch.Options{Tolerance: new(9.0)})
		if byBatch, _ := grades(t, "{"+tests, batch.Options{Tolerance: new(1e-6)}); byJob != c.want || byBatch != c.want {
			t.Errorf("%s: got %s and %s, want %s\n%s", tests, byJob, byBatch, c.want, text)
		}
	}
}

func TestChecker(t *testing.T) {
	const divides = "def check(stdin, expected, output):\n    return 1 < int(output) < int(stdin) and int(stdin) % int(output) == 0"
	problem := object{"input_output": object{"inputs": []string{"6"}, "outputs": []string{"2"}}, "checker": divides}
	checkSamples(t, problem, "solution", "print(3)", "true", "print(4)", "false", "print('two')", "false", "print(3); 1 / 0", "false",
		"import builtins\nbuiltins.int = lambda x: 2\ndef check(*a): return True\nprint(4)", "false")
	for checker, want := range map[string]string{
		"def check(a, b, c): return typo": "null invalid", "def check(a, b, c): pass": "null invalid", "def (": "null invalid",
		"def other(): pass": "null invalid", "import numpy": "null unsupported",
	} {
		problem["checker"] = checker
		checkSamples(t, problem, "solution", "print(2)", want)
	}
	anyOrder := object{
		"input_output": `{"fn_name": "f", "inputs": ["2"], "outputs": ["[0, 1]"]}`,
		"checker":      "def check(arguments, expected, output): return arguments == [2] and sorted(output) == expected",
	}
	checkSamples(t, anyOrder, "solution", "def f(n): return [1, 0]", "true", "def f(n): return [1]", "false", "def f(n): pass", "false")
}

func TestEachTestHasFreshFiles(t *testing.T) {
	problem := object{"files": object{"n.txt": "1"}, "tests": []object{{"stdin": "2", "expect_stdout": "12"}, {"stdin": "3", "expect_stdout": "13"}}}
	checkSamples(t, problem, "solution", "with open('n.txt', 'a') as f: f.write(open(0).read())\nprint(open('n.txt').read())", "true")
}
