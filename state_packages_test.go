package capy_test

import (
	"errors"
	"io/fs"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/capy/capy"
)

// withPackage returns a runtime whose host supplies the module lib.
func withPackage(t *testing.T, source string) *capy.Runtime {
	rules := capy.DefaultRules()
	rules.ScratchFiles = true
	return newRuntime(t, capy.Config{Policy: capy.NewPolicy(rules), PythonPath: []fs.FS{fstest.MapFS{"lib.py": {Data: []byte(source)}}}})
}

func TestPackagesAreImportedAgain(t *testing.T) {
	const common = `
print("importing")
_UNSET = object()
_seen, count = {}, 0
class Item:
    def label(self): return VERSION
def see(name, given=_UNSET):
    global count
    count += 1; _seen[name] = Item()
    return given is _UNSET, count, list(_seen)
def adder(n, times=10): return lambda x: x * times + n
`
	state := savedAfter(t, withPackage(t, common+"VERSION = 1"), "import lib\nfrom lib import see\nsee('a'); item = lib.Item(); add = lib.adder(2)")
	reordered := strings.ReplaceAll(common, "x * times + n", "n + x * times")
	restored := restoredFrom(t, withPackage(t, "def added(): return 'new'\n"+reordered+"VERSION = 2"), state)
	if got := printed(t, restored, "print(see('b'), item.label(), add(1), lib.added())"); got != "(True, 2, ['a', 'b']) 2 12 new\n" {
		t.Error(got)
	}
	_, err := withPackage(t, strings.ReplaceAll(common, "Item", "Article")).Restore(t.Context(), state, nil)
	if !errors.As(err, new(*capy.StateError)) || !strings.Contains(err.Error(), "lib.Item") {
		t.Errorf("without the class: %v", err)
	}
}

// In each source, the newer version has what is after the bar in «old|new».
func TestNewerPackageIsRightOrRefused(t *testing.T) {
	const everyday = `
import abc, collections, dataclasses, decimal, enum, functools, logging, re, typing
«|_log2, _word2 = logging.getLogger("lib.new"), re.compile("b+")
class Color(enum.Enum): RED = 1
@dataclasses.dataclass(frozen=True)
class New: n: int = 0
»
_log, _word = logging.getLogger("lib"), re.compile("a+")
class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self) -> int: ...
@dataclasses.dataclass(frozen=True)
class Box(Shape):
    side: int
    tags: typing.Optional[tuple[str, ...]] = None
    def area(self): return self.side ** «2|2 + 0»
class State(enum.Enum): «|NEW = 0; »OPEN = 1
Pair = collections.namedtuple("Pair", "a b")
@functools.cache
def double(n): return 2 * n
`
	versions := regexp.MustCompile(`«([^|]*)\|([^»]*)»`)
	for _, c := range []struct{ name, source, before, after, want string }{
		{"everyday", everyday, `
import logging, re
logging.getLogger("mine"); re.match("x+", "x")
class Dot(lib.Shape):
    def area(self): return 0
seen = {lib.Box(2): lib.State.OPEN, lib.State.OPEN: lib.Pair(1, 2), lib.Box: isinstance(Dot(), lib.Shape)}; lib.double(4)`,
			"seen[lib.Box(2)], seen[lib.State(1)], seen[lib.Box], lib.double.cache_info().currsize, logging.getLogger('lib.new').parent.name",
			"State.OPEN Pair(a=1, b=2) True 1 lib"},
		{"new key", "C = {'a': 1«|, 'new': 2»}", "lib.C['a'] = 5; lib.C['b'] = 0", "lib.C", "{'a': 5, 'b': 0, 'new': 2}"},
		{"new flag", "import enum\nclass F(enum.Flag): R = 1; W = 2«|; X = 4»", "both = lib.F.R | lib.F.W", "both, lib.F(4) is lib.F.X", "F.R|W True"},
		{"key that both add", "C = {'a': []«|, 'b': 2»}", "lib.C['a'] = [5]; lib.C['b'] = 0", "lib.C", "{'a': [5], 'b': 0}"},
		{"import that draws", "import random\nN = random.random()«| + 0»", "import random; random.seed(1)", "random.randrange(100)", "17"},
		{"item added at the end", "L = [[1], [2]«|, [3]»]", "x = lib.L[1]", "x is lib.L[1]", "True"},
		{"lambda that has moved", "«|# a comment»\ndef mk(up): return (lambda x: x + 1) if up else (lambda x: x - 1)", "f = lib.mk(0)", "f(5)", "4"},
		{"same source, other import", "import secrets\nL = [secrets.token_hex()]\nD = {secrets.token_hex(): 1}", "lib.L.append(1); lib.D.clear()", "len(lib.L), lib.D", "2 {}"},

		{"deleted key", "C = {'a': 1«|, 'new': 2»}", "del lib.C['a']", "", "changed lib.C,"},
		{"longer list", "L = ['a'«|, 'b'»]", "lib.L.append('c')", "", "changed lib.L,"},
		{"larger set", "S = {'a'«|, 'b'»}", "lib.S.add('c')", "", "changed lib.S,"},
		{"new attribute", "class C: pass\nc = C(); c.a = 1«|; c.b = 2»", "lib.c.a = 5", "", "changed lib.c,"},
		{"reordered items", "class C:\n def __init__(s, n): s.n = n\nL = [C(n) for n in «(1, 2)|(2, 1)»]", "x = lib.L[1]", "", "refers to lib.L[1],"},
		{"new slot", "class S: __slots__ = ('a', «|'b', »'c')", "s = lib.S(); s.c = 1", "", "fields of lib.S,"},
		{"reordered slots", "import dataclasses as d\n@d.dataclass(slots=True)\nclass T: «a: int; b: int|b: int; a: int»", "t = lib.T(1, 2)", "", "fields of lib.T,"},
		{"new field", "import collections as c\nT = c.namedtuple('T', '«|id »a b')", "t = lib.T(1, 2)", "", "fields of lib.T,"},
		{"earlier lambda", "def mk(op):\n« pass| if op == '*': return lambda x: x * 100»\n if op == '+': return lambda x: x + 1", "f = lib.mk('+')", "", "function of lib.mk.<locals>.<lambda>,"},
		{"new parameter", "def mk():\n def f(x, k=1«|, j=2»): return x\n return f", "f = lib.mk()", "", "function of lib.mk.<locals>.f,"},
		{"hash that has moved", "class A: pass\nclass B: pass\nknown = {«|B, »A}", "d = {(lib.A, 1): 1}", "", "hash of (<class 'lib.A'>, 1),"},
		{"field that is hashed", "import dataclasses as d\n@d.dataclass(frozen=True)\nclass K: a: int«|; b: int = 0»", "d = {lib.K(1): 1}", "", "hash of K(a=1, b=0),"},
		{"value that is hashed", "import enum\nclass E(enum.IntEnum): A = «1|2»", "s = {lib.E.A}", "", "hash of <E.A: 2>,"},
		{"helper of a hash", "class K:\n def key(s): return «1|2»\n def __hash__(s): return s.key()", "s = {frozenset([lib.K()])}", "", "hash of <lib.K object"},
		{"logger that both make", "import logging\n«|log = logging.getLogger('db')»", "import logging; logging.getLogger('db').setLevel(10)", "", "loggerDict,"},
		{"logger below the step's", "import logging\n«|log = logging.getLogger('db.pool')»", "import logging; logging.getLogger('db')", "", "loggerDict,"},
		{"flag that gets a name", "import enum\nclass F(enum.Flag): R = 1; W = 2«|; RW = 3»", "both = lib.F.R | lib.F.W", "", "changed lib.F."},
		{"other container", "C = «{}|[]»", "lib.C['a'] = 1", "", "changed lib.C,"},
		{"cache that has gone", "import functools\n«@functools.cache|»\ndef f(n): return n", "lib.f(1)", "", "lib.f"},
		{"hash that the import now takes", "class A: pass\n«|known = {A}»", "d = {object(): 0, lib.A: 1}", "", "hash of lib.A,"},
	} {
		t.Run(c.name, func(t *testing.T) {
			old, newer := versions.ReplaceAllString(c.source, "$1"), versions.ReplaceAllString(c.source, "$2")
			state := savedAfter(t, withPackage(t, old), "import lib\n"+c.before)
			restoredFrom(t, withPackage(t, old), state)
			if c.after == "" {
				if _, err := withPackage(t, newer).Restore(t.Context(), state, nil); !errors.As(err, new(*capy.StateError)) || !strings.Contains(err.Error(), c.want) {
					t.Errorf("got %v", err)
				}
				return
			}
			for _, state := range withSamples(t, "packages/"+c.name, state) {
				if got := printed(t, restoredFrom(t, withPackage(t, newer), state), "print("+c.after+")"); got != c.want+"\n" {
					t.Error(got)
				}
			}
		})
	}
}

func TestHashingAfterAnUpgradeReachesNoTool(t *testing.T) {
	calls := 0
	executorWith := func(source string) *capy.Executor {
		executor := withPackage(t, source).NewExecutor()
		if err := executor.AddTools(capy.Tool{Name: "count", Func: func() int { calls++; return 1 }}); err != nil {
			t.Fatal(err)
		}
		return executor
	}
	executor := executorWith("V = 1")
	printed(t, executor, "import lib\nclass K:\n def __hash__(self): return count()\nd = {K(): 1}")
	err := executorWith("V = 2").Restore(t.Context(), must(executor.Save(t.Context(), nil)), nil)
	if !errors.As(err, new(*capy.StateError)) || !strings.Contains(err.Error(), "hash of <K object>") || calls != 1 {
		t.Errorf("%d calls: %v", calls, err)
	}
}

func TestImportThatCannotBeRepeatedIsNamed(t *testing.T) {
	executor := withPackage(t, "import os\nKEY = os.environ['KEY']").NewExecutor()
	printed(t, executor, "import os\nos.environ['KEY'] = 'k'\nimport lib")
	_, err := executor.Save(t.Context(), nil)
	if !errors.As(err, new(*capy.UnsavableError)) || !strings.Contains(err.Error(), "importing lib again") || !strings.Contains(err.Error(), "KeyError: KEY") {
		t.Error(err)
	}
}
