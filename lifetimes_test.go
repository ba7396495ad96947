package capy_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
)

const announces = "class A:\n    def __init__(self, name): self.name = name\n    def __del__(self): print('del', self.name)\n"

func TestExceptionInAFinaliserIsReported(t *testing.T) {
	const source = `class A:
    def __del__(self): 1 / 0
def g():
    try: yield
    finally: raise KeyError(1)
A()
for _ in g(): break
print('goes on')`
	result, err := runtimeWithFlags(t, nil).RunSource(t.Context(), source, capy.Options{Filename: "f.py"})
	if err != nil || result.Stdout != "goes on\n" {
		t.Fatalf("got %q and %v", result.Stdout, err)
	}
	for _, want := range []string{
		"Exception ignored while calling deallocator <function A.__del__ at 0x",
		">:\nTraceback (most recent call last):\n  File \"f.py\", line 2, in __del__\n    def __del__(self): 1 / 0\nZeroDivisionError: division by zero\n",
		"Exception ignored while closing generator <generator object g at 0x",
		">:\nTraceback (most recent call last):\n  File \"f.py\", line 5, in g\n    finally: raise KeyError(1)\nKeyError: 1\n",
	} {
		if !strings.Contains(result.Stderr, want) {
			t.Errorf("stderr lacks %q:\n%s", want, result.Stderr)
		}
	}
}

func TestDenialsAndLimitsInAFinaliserEndTheRun(t *testing.T) {
	runtime := runtimeWithFlags(t, []string{"--max-ops=1e6"})
	for _, use := range []string{"A()\nprint('goes on')", "kept = A()"} {
		run := func(body string) error {
			result, err := runtime.RunSource(t.Context(), "class A:\n    def __del__(self):\n        "+body+"\n"+use, capy.Options{})
			if result.Stdout != "" {
				t.Errorf("%s: printed %q", body, result.Stdout)
			}
			return err
		}
		for _, body := range []string{"getattr(self, '__cla' + 'ss__')", "import subprocess"} {
			if denial, ok := errors.AsType[*capy.Denial](run(body)); !ok || denial.Line != 3 {
				t.Errorf("%s, %s: got %v, want a denial on line 3", body, use, denial)
			}
		}
		if limit, ok := errors.AsType[*capy.LimitError](run("while True: pass")); !ok || limit.Kind != capability.Operations {
			t.Errorf("%s: got %v, want the limit on operations", use, limit)
		}
	}
}

func TestExecutorFinalisesOnlyWhatItsGlobalsLetGoOf(t *testing.T) {
	runtime := runtimeWithFlags(t, nil)
	shared, err := runtime.Compile(t.Context(), "shared.py", "b = None\nprint('after')")
	if err != nil {
		t.Fatal(err)
	}
	executor := runtime.NewExecutor()
	for _, step := range [][2]string{
		{announces + "a, b, c = A('a'), A('b'), A('c')\nNone", ""},
		{"print(a.name)", "a\n"},
		{"del a\nprint('after')", "del a\nafter\n"},
		{"A('result')", "del result\n"},
	} {
		if result, err := executor.RunSource(t.Context(), step[0], capy.Options{}); err != nil || result.Stdout != step[1] {
			t.Errorf("%s: got %q and %v, want %q", step[0], result.Stdout, err, step[1])
		}
	}
	if result, err := executor.Run(t.Context(), shared, capy.Options{}); err != nil || result.Stdout != "del b\nafter\n" {
		t.Errorf("a program that was compiled apart gave %q and %v", result.Stdout, err)
	}
}

func TestExecutorRecoversFromFillingItsMemoryWithFinalisers(t *testing.T) {
	executor := runtimeWithFlags(t, []string{"--max-memory=4MiB"}).NewExecutor()
	for range 3 {
		_, err := executor.RunSource(t.Context(), announces+"list(map(A, range(10 ** 9)))", capy.Options{})
		if limit, ok := errors.AsType[*capy.LimitError](err); !ok || limit.Kind != capability.Memory {
			t.Fatalf("got %v, want the limit on memory", err)
		}
		result, err := executor.RunSource(t.Context(), "A(len('x' * 3_000_000))\nNone", capy.Options{})
		if err != nil || result.Stdout != "del 3000000\n" {
			t.Fatalf("got %.50q and %v", result.Stdout, err)
		}
	}
}

func TestTestCodeFindsTheProgramsObjectsAlive(t *testing.T) {
	runtime := runtimeWithFlags(t, nil)
	test, err := runtime.Compile(t.Context(), "<test>", "print(a.name)\nA('temporary')\nprint('tested')")
	if err != nil {
		t.Fatal(err)
	}
	result, err := runtime.RunSource(t.Context(), announces+"a = A('a')", capy.Options{Then: test})
	if want := "a\ndel temporary\ntested\ndel a\n"; err != nil || result.Stdout != want {
		t.Errorf("got %q and %v, want %q", result.Stdout, err, want)
	}
}

func TestWhatWaitsToBeFinalisedIsGarbage(t *testing.T) {
	const prelude = `
class A:
    live = 0
    def __init__(self): self.text = 'x' * 20_000; A.live += 1
    def __del__(self): A.live -= 1
ballast = [[i] for i in range(60_000)]
`
	runtime := runtimeWithFlags(t, []string{"--max-memory=16MiB"})
	for _, churn := range []string{
		"for _ in range(5000): A()",
		"sum(1 for _ in range(5000) for a in [A()])",
		"for _ in map(lambda _: A(), range(5000)): pass",
		"class B(bytearray):\n    __del__ = int\ndef f():\n    for _ in map(B, [20_000] * 5000): pass\nf()",
	} {
		result, err := runtime.RunSource(t.Context(), prelude+churn+"\nA.live < 1000", capy.Options{})
		if err != nil || result.Value != true {
			t.Errorf("%s: got %v and %v", churn, result.Value, err)
		}
	}
	_, err := runtime.RunSource(t.Context(), prelude+"kept = []\nclass B(A):\n    def __del__(self): kept.append(self)\nwhile True: B()", capy.Options{})
	if limit, ok := errors.AsType[*capy.LimitError](err); !ok || limit.Kind != capability.Memory {
		t.Errorf("reviving every object gave %v, want the limit on memory", err)
	}
}

func TestSearchesOfALargeHeapAreAmortised(t *testing.T) {
	const work = "ballast = [[i] for i in range(100_000)]\nfor i in range(1_000_000): a = A()"
	runtime := runtimeWithFlags(t, nil)
	ops := func(method string) int64 {
		result, err := runtime.RunSource(t.Context(), "class A:\n    def "+method+"(self): pass\n"+work, capy.Options{Value: capy.NoValue})
		if err != nil {
			t.Fatal(err)
		}
		return result.Ops
	}
	plain, finalised := ops("other"), ops("__del__")
	if finalised > 4*plain {
		t.Errorf("%d operations with finalisers, and %d without", finalised, plain)
	}
	if again := ops("__del__"); again != finalised {
		t.Errorf("%d operations, and then %d", finalised, again)
	}
}
