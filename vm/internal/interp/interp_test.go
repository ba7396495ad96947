package interp

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/compiler"
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/builtins"
	"github.com/capy/capy/vm/internal/object"
)

func newMachine(t *testing.T, limits capability.Limits) *Machine {
	t.Helper()
	m := NewRuntime(Options{
		Policy: capability.NewPolicy(capability.DefaultRules()), Limits: limits,
		Builtins: builtins.Module, FindModule: func(string) *object.ModuleDef { return nil },
	}).NewMachine()
	m.Start(t.Context(), time.Now())
	return m
}

func loadProgram(t *testing.T, public *opcodes.Program) *Program {
	t.Helper()
	program, err := Load(public)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func run(t *testing.T, m *Machine, source string) value {
	t.Helper()
	public, err := compiler.Compile(source, compiler.Options{})
	if err != nil {
		t.Fatal(err)
	}
	result, _, err := m.Run(loadProgram(t, public))
	if exception, ok := err.(*object.Exception); ok {
		t.Fatalf("%v: %s", err, m.Message(exception))
	} else if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestHotPathsAllocateNothing(t *testing.T) {
	const prelude = `
class Point:
    scale = 2
    def __init__(self): self.x, self.y = 1, 2.5
    def sum(self, extra): return self.x + extra
    @property
    def double(self): return self.x * 2
class Derived(Point):
    def sum(self, extra): return super().sum(extra)
def plain(a, b): return a
def optional(a, b=2, *, c=3): return c
def forever():
    while True: yield 1
def counter():
    count = 0
    def bump():
        nonlocal count
        count += 1
    return bump
p, d, items, table, ones, bump = Point(), Derived(), [1, 2, 3], {'a': 1, 2: 3}, forever(), counter()
`
	for name, body := range map[string]string{
		"int arithmetic":    "x = (n * 1000003 + 7 - n // 3) % 1000000007 ^ n << 2 & -n >> 1 | ~n; x = n ** 2",
		"wide products":     "x = (n + 2**40) * (n + 2**41) % 1000000007",
		"float arithmetic":  "x = (n * 0.5 + 1.5 - n / 3) // 2.0 % 7.5; x = -x ** 2",
		"comparisons":       "x = n < 2.5 or n == 'a' or n is None or n in items",
		"attributes":        "p.x = n; x = p.x + p.y + p.scale + p.double + Point.scale",
		"calls":             "plain(n, 1); optional(n); optional(n, c=1, b=2); bump()",
		"method calls":      "p.sum(n); d.sum(n)",
		"items":             "items[1] = items[0] + table['a'] + table[2]; table['a'] = n",
		"builtins":          "x = len(items) + min(n, 3) + abs(n) + isinstance(p, Point)",
		"generators":        "x = next(ones)",
		"patterns":          "match p:\n            case int(): pass\n            case Point(x=x, y=y): pass",
		"classes in tuples": "x = isinstance(p, (int, Point))",
		"try":               "try: x = n\n        finally: x = 0",
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, capability.DefaultLimits())
			work := run(t, m, prelude+"def work(n):\n    while n:\n        n -= 1\n        "+body+"\nwork")
			allocations := testing.AllocsPerRun(5, func() {
				if _, err := m.Call(work, object.Int(1000)); err != nil {
					t.Fatal(err)
				}
			})
			if allocations != 0 {
				t.Errorf("%v allocations in 1000 rounds", allocations)
			}
		})
	}
}

func TestSkippedCodeIsNotCharged(t *testing.T) {
	cost := func(skipped int) int64 {
		m := newMachine(t, capability.DefaultLimits())
		run(t, m, "def f(no):\n    for i in range(1000):\n        if no:\n"+
			strings.Repeat("            i = i + 1\n", skipped)+"        no = 0\nf(0)")
		return m.Ops()
	}
	if short, long := cost(1), cost(500); short != long || short < 6000 || short > 9000 {
		t.Errorf("a loop of 7 instructions cost %d, and %d with more code skipped", short, long)
	}
}

// A forward jump is a refund, so every way to leave a frame must settle up, or
// a loop could gain fuel and never be stopped.
func TestRefundsCannotOutrunCharges(t *testing.T) {
	skip := "if no:\n" + strings.Repeat("        no = no + 1\n", 300) + "    "
	for name, source := range map[string]string{
		"return":    "def f(no):\n    " + skip + "return\nwhile True: f(0)",
		"raise":     "def f(no):\n    " + skip + "raise KeyError\nwhile True:\n    try: f(0)\n    except KeyError: pass",
		"abandoned": "def f(no):\n    " + skip + "yield\nwhile True: next(f(0))",
		"bad init":  "def f(self, no=0):\n    " + skip + "return 1\nclass A: __init__ = f\nwhile True:\n    try: A()\n    except TypeError: pass",
	} {
		t.Run(name, func(t *testing.T) {
			public, err := compiler.Compile(source, compiler.Options{})
			if err != nil {
				t.Fatal(err)
			}
			_, _, err = newMachine(t, capability.Limits{MaxOps: 100_000}).Run(loadProgram(t, public))
			if limit, ok := err.(*capability.LimitError); !ok || limit.Kind != capability.Operations {
				t.Errorf("got %v", err)
			}
		})
	}
}

// With a tiny memory limit the heap is walked, and dead slots are cleared, at
// almost every allocation. That must lose nothing that is still needed.
func TestWalksKeepLiveSlots(t *testing.T) {
	wide := make([]string, 70)
	for i := range wide {
		wide[i] = fmt.Sprintf("pad(%d)", i)
	}
	m := newMachine(t, capability.Limits{MaxMemory: 200 << 10})
	result := run(t, m, `
def pad(n): return len('x' * 60000) and n
def pairs(n):
    for i in range(n): yield pad(i), (yield pad(-i))
def relay(n): return (yield from pairs(n))
def wide(a): return [a, `+strings.Join(wide, ", ")+`, a]
total = 0
for round in range(5):
    a, (b, *c), d = pad(1), [pad(2), pad(3), pad(4)], pad(5)
    try: total += a + pad(b) * (c[0] if pad(d) else 0) + {pad(0): pad(1)}[pad(2)]
    except KeyError as e: total += pad(e.args[0]) + sum(wide(a)) + len(list(relay(3)))
total`)
	if result != object.Int(5*(2+2417+6)) {
		t.Errorf("got %s", m.Describe(result))
	}
}

func TestJumpIntoALoopStillChecksLocals(t *testing.T) {
	// The store is skipped by a jump into the loop, whose back edge then reads the local.
	instructions := []opcodes.Instruction{
		opcodes.Make(opcodes.LoadConst, 0), opcodes.Make(opcodes.JumpIfFalse, 6),
		opcodes.Make(opcodes.LoadConst, 0), opcodes.Make(opcodes.StoreFast, 0),
		opcodes.Make(opcodes.LoadFast, 0), opcodes.Make(opcodes.Return, 0),
		opcodes.Make(opcodes.Jump, 4),
	}
	program := loadProgram(t, &opcodes.Program{
		Consts: []opcodes.Const{{Kind: opcodes.ConstNone}},
		Codes:  []opcodes.Code{{Locals: []string{"x"}, Instructions: instructions}},
	})
	if _, _, err := newMachine(t, capability.DefaultLimits()).Run(program); object.Catch(err, object.UnboundLocalError) == nil {
		t.Errorf("got %v", err)
	}
}

func TestUsedMachinesCountLikeFreshOnes(t *testing.T) {
	const source = `
def nest(n):
    if n: yield from nest(n - 1)
    yield n
for x in nest(40): pass
`
	m := newMachine(t, capability.DefaultLimits())
	run(t, m, source)
	fresh := m.Ops()
	for _, limit := range []int{3, 100} {
		if err := m.SetRecursionLimit(limit); err != nil {
			t.Fatal(err)
		}
		m.Reset()
		m.Start(t.Context(), time.Now())
		if run(t, m, source); m.Ops() != fresh {
			t.Errorf("a used machine counts %d operations, a fresh one %d", m.Ops(), fresh)
		}
	}
}
