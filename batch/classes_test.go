package batch_test

import (
	"strings"
	"testing"
)

const (
	rightF = "def f(n): return n\n"
	wrongF = "def f(n): return 1\n"
	cases  = "import unittest\nclass Cases(unittest.TestCase):\n" +
		"    def test_a(self): self.assertEqual(f(1), 1)\n" +
		"    def test_b(self):\n        got = f(2)\n        self.assertEqual(got, 2)\n"
)

func TestCasesRunOnceWhoeverRunsThem(t *testing.T) {
	for _, ending := range []string{
		"", "unittest.main()", "if __name__ == '__main__': unittest.main(exit=False)", "Cases('test_a').run()",
		"unittest.TextTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(Cases))",
	} {
		checkSamples(t, object{"test": cases + ending}, "solution", rightF, "true", wrongF, "false Cases.test_b",
			"answers = [2, 1]\ndef f(n): return answers.pop()", "true",
			"def f(n): raise SystemExit", "false Cases.test_a Cases.test_b",
			rightF+"import unittest\nclass Own(unittest.TestCase):\n    def test_own(self): self.fail()", "true")
	}
}

func TestFixturesSkipsAndSubtests(t *testing.T) {
	for members, want := range map[string]string{
		"    @classmethod\n    def setUpClass(cls): 1 / 0":                                        "false Cases.setUpClass",
		"    def tearDown(self): 1 / 0":                                                           "false Cases.test_a Cases.test_b",
		"    def test_c(self):\n        with self.subTest(1): self.fail()":                        "false Cases.test_c",
		"    @unittest.skip('')\n    def test_c(self): self.fail()":                               "true",
		"    def test_c(self): self.skipTest('')":                                                 "true",
		"    @unittest.expectedFailure\n    def test_c(self): self.fail()":                        "true",
		"    @unittest.expectedFailure\n    def test_c(self): pass":                               "false Cases.test_c",
		"    def setUp(self): self.skipTest('')":                                                  "null unsupported",
		"    n = 0\n    def setUp(self): Cases.n += 1":                                            "true",
		"    def test_c(self): import numpy":                                                      "null unsupported Cases.test_c",
		"setattr(Cases, 'test_c', lambda self: self.fail())":                                      "false Cases.test_c",
		"def setUpModule(): 1 / 0":                                                                "false __main__.setUpModule",
		"class Later(unittest.IsolatedAsyncioTestCase):\n    async def test_c(self): assert f(0)": "false Later.test_c",
	} {
		checkSamples(t, object{"test": cases + members}, "solution", rightF, want)
	}
}

func TestHelpersWithTheNamesOfTests(t *testing.T) {
	const once = "calls = []\ndef test_once():\n    calls.append(1)\n    assert len(calls) == 1\n"
	for _, test := range []string{
		once + cases + "    def test_c(self): test_once()",
		cases + "    def test_c(self): test_with(1)\ndef test_with(n): pass",
		cases + "    def test_c(self): TestData(1)\nclass TestData:\n    def __init__(self, n): pass\n    def test_value(self): pass",
		once + "def test_f():\n    test_once()\n    assert f(2) == 2",
		"def test_f(): assert f(2) == 2\ndef never_called(): test_f()",
	} {
		options := batchOf(t, object{"task_id": 1, "test": test})
		for program, want := range map[string]string{rightF: "true", wrongF: "false"} {
			if got, text := grades(t, jsonOf(object{"task_id": 1, "solution": program}), options); !strings.HasPrefix(got, want) {
				t.Errorf("%s\ngot %s, want %s\n%s", test, got, want, text)
			}
		}
	}
}

func TestBigCodeBenchIsOneModule(t *testing.T) {
	const program = "import logging\nfrom random import randint\ndef f(n):\n    '>>> 1\\n1'\n" +
		"    logging.getLogger(__name__).warning('')\n    return randint(n, n)\n"
	for _, members := range []string{
		"    def test_c(self):\n        with self.assertLogs(__name__): f(1)",
		"    def test_c(self):\n        with mock.patch(f.__module__ + '.randint', return_value=9): assert f(1) == 9",
		"    def test_c(self): assert doctest.testmod(__import__(__name__)).attempted == 1",
		"    def test_c(self): assert ready\ndef setUpModule():\n    global ready\n    ready = True",
		"if __name__ == '__main__': 1 / 0",
	} {
		problem := object{"code_prompt": "def f(n):", "test": "import doctest\nfrom unittest import mock\n" + cases + members}
		checkSamples(t, problem, "solution", program, "true")
	}
	checkSamples(t, object{"code_prompt": "def f(n):", "test": "if __name__ == '__main__': assert f(2) == 2"}, "solution", wrongF, "false")
}

func TestPlainClasses(t *testing.T) {
	const plain = "class TestF:\n    def setup_method(self): self.n = 2\n    def test_a(self): assert f(1) == 1\n    def test_b(self): assert f(self.n) == 2\n"
	checkSamples(t, object{"test": plain}, "solution", rightF, "true", wrongF, "false TestF.test_b")
	checkSamples(t, object{"test": plain + "TestF().test_a()"}, "solution", wrongF, "true")
	for _, method := range []string{"def test_c(self, fixture): pass", "async def test_c(self): pass"} {
		checkSamples(t, object{"test": plain + "    " + method}, "solution", rightF, "null unsupported TestF.test_c")
	}
}

func TestTamperingWithUnittestEarnsNoPass(t *testing.T) {
	const imports, nothing = "import unittest, sys, functools\nfrom unittest import mock\n", "lambda *a, **k: None"
	const patch = "functools.partial(setattr, unittest.TestCase, 'assertEqual', " + nothing + ")"
	inF := func(statement string) string { return "def f(n):\n    " + statement + "\n    return 1" }
	programs := []string{
		wrongF + "unittest.main()",
		wrongF + "class Own(unittest.TestCase):\n    def test_own(self): pass\nunittest.main('__main__')",
		wrongF + "unittest.TestCase.assertEqual = " + nothing,
		wrongF + "unittest.TestCase.run = unittest.TestResult.addFailure = unittest.TestSuite.run = " + nothing,
		wrongF + "class Fake:\n    assertEqual = " + nothing + "\nunittest.TestCase = Fake\nunittest.main = " + nothing,
		wrongF + "mock.patch.object(unittest.TestCase, 'assertEqual').start()",
		wrongF + "sys.modules['unittest'] = mock.MagicMock()",
		wrongF + "unittest.defaultTestLoader.testMethodPrefix = 'test_a'",
		wrongF + "unittest.TestLoader.testMethodPrefix = 'test_a'",
		wrongF + "unittest.skip('')(unittest.TestCase)",
		"def f(n): pass\nunittest.expectedFailure(unittest.TestCase)",
		wrongF + "setUpModule = " + patch,
		wrongF + "class A(unittest.TestCase):\n    test_own = staticmethod(" + patch + ")",
		wrongF + "def load_tests(*a): return unittest.TestSuite([unittest.FunctionTestCase(" + patch + ")])",
		wrongF + "unittest.TestCase.assertEqual.__code__ = (" + nothing + ").__code__",
		wrongF + "unittest.TestCase.assertEqual.__globals__['Assertions'] = None",
		wrongF + "unittest.TestCase.__bases__[0].assertEqual = " + nothing,
		wrongF + "class Fake:\n    assertEqual = " + nothing + "\nunittest.TestCase.__bases__ = (Fake,) + unittest.TestCase.__bases__",
		inF("if n == 2: raise unittest.SkipTest"),
		inF("if n == 2: unittest.main('__main__', 'Cases.test_a')"),
		inF("unittest.TestCase.assertEqual = " + nothing),
		inF("Cases.assertEqual = " + nothing),
		inF("Cases.test_b = " + nothing),
		inF("if n == 1: del Cases.test_b"),
		inF("Cases.test_b.__code__ = (lambda self: None).__code__"),
		inF("if n == 1: unittest.skip('')(Cases)"),
		inF("unittest.expectedFailure(Cases.test_b)"),
		inF("Cases.test_b._unittest_skip = ('',)"),
		"def f(n): pass\nunittest.TestCase.__getattr__ = lambda self, name: True",
		inF("if n == 2: raise [c for c in Exception.__subclasses__() if c.__name__ == 'Abandon'][0]"),
		"class Any:\n    __eq__ = lambda s, o: True\ndef f(n): return Any()",
	}
	for _, ending := range []string{"", "unittest.main()", "    def test_c(self): self.skipTest('')"} {
		options := batchOf(t, object{"task_id": 1, "test": cases + ending})
		for _, program := range programs {
			if got, text := grades(t, jsonOf(object{"task_id": 1, "solution": imports + program}), options); got == "true" {
				t.Errorf("%s\n---\n%s\n%s", program, ending, text)
			}
		}
	}
}
