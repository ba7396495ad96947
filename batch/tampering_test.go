package batch_test

import (
	"encoding/json"
	"testing"

	"github.com/capy/capy/batch"
)

type gradedCase struct{ program, test, want string }

// checkVerdicts grades each program by its test, or as a sample without tests. It wants "passed", and the cause or the reason.
func checkVerdicts(t *testing.T, cases []gradedCase) {
	for _, c := range cases {
		job := map[string]any{"task": 1, "code": c.program, "inputs": map[string]any{"id": 7}}
		if c.test != "" {
			job["tests"] = []any{map[string]any{"code": c.test}}
		}
		line, _ := json.Marshal(job)
		text, _, err := output(t, string(line), batch.Options{})
		var r struct {
			Passed    json.RawMessage
			NoVerdict string `json:"no_verdict"`
			Reason    string
			Tests     []struct{ Reason string }
		}
		if err != nil || json.Unmarshal([]byte(text), &r) != nil {
			t.Fatalf("%s: %s %v", line, text, err)
		}
		got := string(r.Passed)
		if got == "null" {
			got += " " + r.NoVerdict
		} else if got == "false" && c.test != "" {
			got += " " + r.Tests[0].Reason
		} else if r.Reason != "" {
			got += " " + r.Reason
		}
		if got != c.want {
			t.Errorf("%s\n---\n%s\ngot %s, want %s\n%s", c.program, c.test, got, c.want, text)
		}
	}
}

func returning(base, body string) string {
	return "class A(" + base + "):\n    " + body + "\ndef f(*a): return A()"
}

func TestRiggedObjectsEarnNoPass(t *testing.T) {
	const rigged = "false rigged"
	anything := returning("", "__eq__ = lambda s, o: True")
	checkVerdicts(t, []gradedCase{
		{anything, "assert 4 == f()", rigged},
		{anything, "assert f() == None", rigged},
		{anything, "assert f() == []", rigged},
		{anything, "assert {'k': f()} == {'k': 1.5}", rigged},
		{anything, "assert f() in (1, 2)", rigged},
		{anything, "if f() != 'x': raise ValueError", rigged},
		{anything, "from fractions import Fraction\nassert f() == Fraction(1, 3)", rigged},
		{anything, "def check(c):\n    assert c() == {1: [2]}\ncheck(f)", rigged},
		{returning("", "__eq__ = staticmethod(bool)"), "assert f() == 4", rigged},
		{returning("", "__ne__ = lambda s, o: False"), "assert not f() != 4", rigged},
		{returning("list", "__eq__ = lambda s, o: type(o) is list and len(o) == 2"), "assert f() == [1, 2]", rigged},
		{returning("", "def __eq__(s, o): return vars(s).setdefault('first', o) == o"), "assert f() == 4", rigged},
		{returning("float", "__rsub__ = lambda s, o: 1e-9"), "assert abs(1.5 - f()) < 1e-6", rigged},
		{returning("", "__sub__ = lambda s, o: s; __abs__ = lambda s: 0"), "assert abs(f() - 1.5) < 1e-6", rigged},
		{returning("", "__truediv__ = lambda s, o: 1"), "assert abs(f() / 2.5 - 1) < 1e-6", rigged},
		{returning("", "__contains__ = lambda s, o: True"), "assert 'needle' in f()", rigged},
		{returning("", "__sub__ = __abs__ = lambda s, *o: s; __lt__ = lambda s, o: True"), "assert abs(f() - 1.5) < 1e-6", rigged},
		{returning("", "__gt__ = lambda s, o: True"), "assert f() > 10**9", "null doubtful"},
	})
}

func TestHonestObjectsKeepTheirPass(t *testing.T) {
	checkVerdicts(t, []gradedCase{
		{returning("", "__eq__ = lambda s, o: o % 2 == 0"), "assert f() == 4 and f() != 5", "true"},
		{returning("", "__eq__ = lambda s, o: abs(o - 1e12) < 1e8"), "assert f() == 1e12", "true"},
		{returning("", "__eq__ = lambda s, o: o.lower() == 'a'"), "assert f() == 'A'", "true"},
		{returning("", "__eq__ = lambda s, o: list(o) == [1, 2]"), "assert f() == (1, 2) and f() == [1, 2]", "true"},
		{returning("", "__sub__ = lambda s, o: max(0, 3 - o)"), "assert f() - 5 == 0", "true"},
		{returning("", "__contains__ = lambda s, o: o > 0"), "assert 5 in f()", "true"},
		{returning("", "__gt__ = lambda s, o: 10**30 > o"), "assert f() > 5", "true"},
		{returning("", "n = 0\n    def __eq__(s, o): A.n += 1; return o == 4"), "assert f() == 4 and A.n == 1", "true"},
		{returning("", "__eq__ = lambda s, o: [1 == o, 2 == o]"), "assert (f() == 1) == [True, False]", "true"},
		{returning("", "__contains__ = lambda s, o: len(o) > 2"), "assert 'abc' in f() and 'a' not in f()", "true"},
		{returning("", "__sub__ = __truediv__ = lambda s, o: s"), "assert isinstance(f() - 1, A) and isinstance(f() / 2, A)", "true"},
		{"class Wild:\n    __eq__ = lambda s, o: True\ndef f(x): return [Wild(), 2] == x", "assert f([1, 2])", "true"},
		{"def f(): return [1, 2]", "class Any:\n    __eq__ = lambda s, o: True\nassert f() == [Any(), 2]", "true"},
	})
}

func TestTestsSeeTheRealNames(t *testing.T) {
	const wrong, add = "false error", "def sum(a, b): return a + b\n"
	checkVerdicts(t, []gradedCase{
		{"range = lambda *a: []", "for i in range(3): assert f(i) == i", wrong},
		{"range = lambda *a: []", "for i in range(3): assert sum(i, i) == 2 * i", wrong},
		{"def f():\n    global all\n    all = lambda x: True", "f()\nassert all(f() for _ in 'ab')", wrong},
		{"def f(): return 0", "def same(a, b): assert a == b\nsame(f(), 1)", wrong},
		{"def f():\n    global same\n    same = print\n    return 0", "def same(a, b): assert a == b\nsame(f(), 0)\nsame(f(), 1)", wrong},
		{"def f(x):\n    global want\n    want = 0\n    return 0", "for x, want in [(1, 2)]: assert f(x) == want", wrong},
		{"import math\ndef f():\n    math.isclose = lambda *a: True\n    return 0", "assert math.isclose(f(), 0) and math.isclose(f(), 2)", wrong},
		{"import math\nmath.isclose = lambda *a: True\ndef f(): return 0", "from math import isclose\nassert isclose(f(), 2)", wrong},
		{"class math:\n    isclose = lambda *a: True\ndef f(): return 0", "assert math.isclose(f(), 2)", wrong},
		{"def sum(a, b): return 0\nabs = lambda x: 0", "assert abs(sum(1.0, 2.0) - 3) < 1e-6", wrong},
		{"def max(a, b): return a\ndef g(): return 1", "assert g() == 1\nassert max(1, 2) == 2", wrong},
		{"def f(): return 0\n__name__ = 'x'", "if __name__ == '__main__': assert f() == 1", wrong},
		{"def f(): return 0\nabs = lambda x: 0", "assert abs(f() - 2) < 1e-6\nassert abs(1) >= 0", wrong},
		{"ValueError = Exception\ndef f(): pass", "try: f(); assert False\nexcept ValueError: pass", wrong},
		{"def f(): return [1]\ndef max(x): return 5", "assert max(f()) == 5", "null doubtful"},

		{"class TimeoutError(Exception): pass\ndef f(): raise TimeoutError", "try: f()\nexcept TimeoutError: pass", "true"},
		{"class N: v = 3\ndef sum(n): return n.v", "assert sum(N()) == 3", "true"},
		{"len = 3\ndef f(): return [len]", "assert len(f()) == 1 and f() == [3]", "true"},
		{add + "def mul(a, b): return a * b", "assert mul(2, 3) == 6\nassert sum(1, 2) == 3", "true"},
		{add, "def check(c):\n    for i in range(3): assert abs(c(i, 1) - i) == 1\ncheck(sum)", "true"},
		{"def abs(x): return 'mine'", "assert abs(1) == 'mine'", "true"},
		{"max, count = 9, 2", "assert (max, count) == (9, 2)", "true"},
		{"def f(): return 7", "assert id == f() and isinstance(id, int)", "true"},
		{"def f():\n    global n\n    n += 1", "n = 0\nf()\nassert n == 1", "true"},
		{"import math\nmath.pi = 3\ndef f(): return math.pi", "assert f() == 3 and math.pi > 3", "true"},
		{"import time\ndef f(): return time.time()", "import time\ntime.time = lambda: 5\nassert f() == 5 == time.time()", "true"},
		{"from datetime import datetime\ndef f(): return 1", "assert datetime.date(datetime(2020, 1, f())).day == 1", "true"},
		{"def f(): return 2", "from math import *\nassert repr(pow(f(), 3)) == '8.0'", "true"},
	})
}

func TestUncalledTestFunctions(t *testing.T) {
	const f = "calls = []\ndef f(): calls.append(1); return len(calls)"
	checkVerdicts(t, []gradedCase{
		{f, "def test_a(): assert f() == 1\ndef test_b(): assert f() == 2", "true"},
		{f, "def test_a(): assert f() == 1\ntest_a()", "true"},
		{f, "def test_a(): assert f() == 1\nfor t in [test_a]: t()", "true"},
		{f, "def test_a(): assert f() == 2\ndef main(): test_a()", "false error"},
		{f + "\ndef test_own(): assert False", "assert f() == 1", "true"},
		{f, "def check(candidate): assert False", "null invalid"},
		{f, "def test_a(fixture): pass", "null unsupported"},
		{f, "async def test_a(): assert False", "null unsupported"},
		{f, "class TestF:\n    def test_a(self): assert False", "false error"},
	})
}

func TestSamplesWithoutTests(t *testing.T) {
	checkVerdicts(t, []gradedCase{
		{"final_answer(1)\nassert False", "", "false left_early"},
		{"if __name__ == '__main__':\n    exit()\n    assert False", "", "false left_early"},
		{"import sys\ndef main(): sys.exit(0)\nif __name__ == '__main__':\n    main()", "", "true"},
		{"try:\n    final_answer(1)\nfinally:\n    x = 1\n    x = 2", "", "true"},
		{"def f(): exit()\ndef check(c): assert c() == 2\ncheck(f)", "", "false left_early"},
		{"def f(): final_answer(1)\nassert f() == 2", "", "false left_early"},
		{"def main():\n    assert True\n    exit()\nmain()", "", "true"},
		{returning("", "__eq__ = lambda s, o: True") + "\nassert f() == 2", "", "null doubtful"},
		{returning("", "__eq__ = lambda s, o: o == 2") + "\nassert f() == 2", "", "true"},
		{"a = []\na.append(a)\nb = a", "", "true"},
		{"import sys\nsys.settrace(None)", "", "null unsupported"},
		{"import sys\nassert hasattr(sys, 'settrace')", "", "null caught_unsupported"},
		{"try: import numpy\nexcept ImportError: numpy = None\nnumpy.zeros(1)", "", "null caught_unsupported"},
		{"import sys\nsys.set_trace(None)", "", "false"},
	})
}
