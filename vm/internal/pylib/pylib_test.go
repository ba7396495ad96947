package pylib_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/compiler"
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/builtins"
	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/modules"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/internal/pylib"
)

var shop = fstest.MapFS{
	"shop/__init__.py": {Data: []byte(`
import math
from math import floor
from functools import wraps
from .cart import Cart
from . import cart
__all__ = ["Cart", "total", "wraps"]
__version__ = "1"
_secret = 1
RATE = 2
def price(): return 10
def total(): return floor(price() * RATE)
def search(): return "own"
def tools(): return final_answer
def name_of(x): return x.__name__, getattr(x, "__qualname__"), type(x).__name__, "price" in vars(Cart)
def pick(items): return list(map(items.__getitem__, [1, 0])), list.__len__(items)
def fetch(x, name): return getattr(x, name)
def fetch_raw(x, name): return object.__getattribute__(x, name)
def put(x, name): setattr(x, name, 1)
def show(template, x): return template.format(x)
def call(f, *args): return f(*args)
def call_one(f, x):
    hidden = vars(int)
    return f(x)
def call_doc(f, x): return getattr(x, "__doc__") and f(x, "__doc__")
def call_stored(x): return x.callback()
def run(code): return eval(code)
def load(name): return __import__(name)
def read(): return open("x")
def fail(): return 1 // 0
def hoard(): _kept.append("x" * 1000_000 + str(len(_kept)))
_kept = []
`)},
	"shop/cart.py": {Data: []byte(`
class Cart:
    def holds(self, a, b): return a == b
class Meta(type):
    def __new__(cls, *args): return super().__new__(cls, *args)
`)},
	"shop/deep/leaf.py": {Data: []byte("from ..cart import Cart\nfrom .. import _secret as secret\nname = __name__")},
	"shop/above.py":     {Data: []byte("from ... import x")},
	"shop/broken.py":    {Data: []byte("print('body')\nraise KeyError")},
	"shop/private.py":   {Data: []byte("import _capy")},
	"keyword.py":        {Data: []byte("kwlist = None")},
}

func newRuntime(t *testing.T, tree fs.FS, edit func(*capability.Rules)) *interp.Runtime {
	packages, err := pylib.ReadPackages(tree)
	if err != nil {
		t.Fatal(err)
	}
	rules, limits := capability.DefaultRules(), capability.DefaultLimits()
	for _, name := range packages.Names() {
		rules.Imports = append(rules.Imports, name+".*")
	}
	if rules.StaticTools = append(rules.StaticTools, "search"); edit != nil {
		edit(&rules)
	}
	limits.Timeout, limits.MaxMemory = time.Hour, 32<<20
	return interp.NewRuntime(interp.Options{
		Policy: capability.NewPolicy(rules), Limits: limits, Builtins: builtins.Module, FindModule: modules.Find, FindSource: packages.Find,
		CompileSource: func(_ *object.Thread, source *interp.Source) (*opcodes.Program, error) {
			return compiler.Compile(source.Text, compiler.Options{Filename: source.Filename})
		},
		Compile: func(_ *object.Thread, source, _ string, _ opcodes.Mode) (*opcodes.Program, error) {
			return compiler.Compile(source, compiler.Options{Mode: opcodes.Eval})
		},
	})
}

func load(t *testing.T, source string) *interp.Program {
	code, err := compiler.Compile(source, compiler.Options{Filename: "script"})
	if err != nil {
		t.Fatal(err)
	}
	program, err := interp.Load(code)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// outcome runs a program, and its test if "---" follows it. It describes the last value or the error.
func outcome(t *testing.T, rt *interp.Runtime, source string) (text string, ops int64) {
	m := rt.NewMachine()
	m.Start(t.Context(), time.Now())
	program, test, isGraded := strings.Cut(source, "\n---\n")
	result, _, err := m.Run(load(t, program))
	if isGraded && err == nil {
		m.Referee = &object.Referee{}
		result, _, err = m.RunTest(load(t, test), interp.TestTerms{IsInput: func(string) bool { return false }, OnFailure: func(string) {}})
	}
	if denial, ok := errors.AsType[*capability.Denial](err); ok {
		return "denied " + denial.Name, m.Ops()
	}
	if limit, ok := errors.AsType[*capability.LimitError](err); ok {
		return fmt.Sprint("limit ", limit.Kind), m.Ops()
	}
	e, ok := errors.AsType[*object.Exception](err)
	switch {
	case !ok && err != nil:
		t.Fatal(err)
	case !ok:
		shown, _ := m.Repr(result)
		return shown.String(), m.Ops()
	case e.Denial() != nil:
		return "denied " + e.Denial().Name, m.Ops()
	case e.Gap() != "":
		return "unsupported " + e.Gap(), m.Ops()
	}
	for trace := e.Trace; trace != nil; trace = trace.Next {
		if file := trace.Program.Filename; strings.HasSuffix(file, ".py") {
			t.Errorf("%s: the traceback shows %s", source, file)
		}
	}
	return e.Type().Name() + ": " + m.Message(e), m.Ops()
}

// expect checks how each outcome starts.
func expect(t *testing.T, rt *interp.Runtime, preamble string, cases map[string]string) {
	t.Helper()
	for source, want := range cases {
		if got, _ := outcome(t, rt, preamble+"\n"+source); !strings.HasPrefix(got, want) {
			t.Errorf("%s\ngot %s, want %s", source, got, want)
		}
	}
}

func TestPackagesImportAsInCPython(t *testing.T) {
	expect(t, newRuntime(t, shop, nil), "import shop", map[string]string{
		"shop.total(), shop.Cart, shop.search()":                            "(20, <class 'shop.cart.Cart'>, 'own')",
		"import shop.deep.leaf\nshop.deep.leaf.name, shop.deep.leaf.secret": "('shop.deep.leaf', 1)",
		"from shop.deep import leaf\nleaf.Cart is shop.Cart":                "True",
		"from shop import *\n[n for n in dir() if n[0] != '_']":             "['Cart', 'shop', 'total', 'wraps']",
		"class A(metaclass=shop.cart.Meta): pass\nA":                        "<class '__main__.A'>",
		"import shop.above": "ImportError: attempted relative import beyond",
		"try: import shop.broken\nexcept KeyError: pass\nimport shop.broken": "KeyError",
		"import shop.nothing":                                 "ModuleNotFoundError: No module named 'shop.nothing'",
		"import keyword\nkeyword.kwlist[0]":                   "'False'",
		"shop.fail()":                                         "ZeroDivisionError",
		"shop.price = lambda: 1\nshop.RATE = 3\nshop.total()": "3",
		"del shop.price\nshop.total()":                        "NameError",
		"for _ in range(100): shop.hoard()":                   "limit Memory",
		"import gc\ngc.get_objects":                           "unsupported gc.get_objects",
		"import enum, typing\nclass E(enum.Enum): a = 1\nclass N(typing.NamedTuple): a: E\nN(E.a), list(E)": "(N(a=<E.a: 1>), [<E.a: 1>])",
	})
}

func TestTrustCoversOnlyWhatTheSourceSpellsOut(t *testing.T) {
	expect(t, newRuntime(t, shop, nil), "import shop\ndef __mine__(*a): pass", map[string]string{
		"shop.name_of(len), shop.pick([1, 2])": "(('len', 'len', 'builtin_function_or_method', False), ([2, 1], 2))",
		"shop.fetch(1, '__class__')":           "denied __class__",
		"shop.fetch(len, '__name__')":          "denied __name__",
		"shop.fetch_raw(1, '__class__')":       "denied __class__",
		"shop.put(shop.Cart, '__len__')":       "denied __len__",
		"shop.show('{0.__class__}', 1)":        "denied __class__",
		"shop.call(getattr, 1, '__class__')":   "denied __class__",
		"shop.call_doc(getattr, shop.Cart.holds) or shop.call_doc(getattr, type('A', (), {'__doc__': 'a'}))": "denied __doc__",
		"shop.call_one(vars, int)": "denied __dict__",
		"shop.call(__mine__)":      "denied __mine__",
		"c = shop.Cart()\nc.callback = __mine__\nshop.call_stored(c)": "denied __mine__",
		"shop.call(vars), shop.call(dir)":                             "({}, [])",
		"shop.run('(1).__class__')":                                   "denied __class__",
		"shop.run('[].__len__()')":                                    "denied __len__",
		"shop.run('eval')":                                            "denied eval",
		"shop.run('_secret')":                                         "NameError",
		"shop.load('os')":                                             "denied os",
		"shop.read()":                                                 "denied open",
		"shop.tools()":                                                "NameError",
		"shop.__version__":                                            "denied __version__",
	})
}

func TestImportsAndPrivateNamesAreNotShown(t *testing.T) {
	all := []string{capability.All}
	rt := newRuntime(t, shop, func(r *capability.Rules) { r.Imports, r.AllowBuiltins, r.DunderAttributes = all, all, all })
	expect(t, rt, "import shop, gc", map[string]string{
		"[n for n in ('math', 'floor', '_secret', 'wraps') if hasattr(shop, n) or n in dir(shop) or n in vars(shop)]": "['wraps']",
		"shop.fetch(shop, '_secret')":                                "AttributeError",
		"from shop import _secret":                                   "ImportError",
		"shop.floor = shop.getattr = None\nshop.total(), shop.floor": "(20, None)",
		"shop.call(globals) is globals(), shop.call(locals)":         "(True, {})",
		"shop.call(eval, '_secret')":                                 "NameError",
		"shop.total.__module__, shop.__version__":                    "('shop', '1')",
		"gc._capy":                  "AttributeError",
		"import _capy":              "unsupported module _capy",
		"shop.load('_capy')":        "unsupported module _capy",
		"import shop.private":       "unsupported module _capy",
		"import threading._running": "ModuleNotFoundError",
	})
}

func TestWithheldBuiltinsStayWithheld(t *testing.T) {
	rt := newRuntime(t, shop, func(r *capability.Rules) { r.DenyBuiltins = []string{"getattr", "list"} })
	expect(t, rt, "import builtins, shop", map[string]string{
		"builtins.eval":                                "denied eval",
		"from builtins import open":                    "denied open",
		"from builtins import *\nexec":                 "denied exec",
		"shop.fetch(builtins, 'compile')":              "denied compile",
		"'eval' in dir(builtins)":                      "False",
		"shop.fetch(1, 'real')":                        "1",
		"shop.call(type([]))":                          "denied list",
		"builtins.map = 1\nshop.pick([1, 2])":          "([2, 1], 2)",
		"builtins.final_answer = 1\nfinal_answer == 1": "False",
	})
}

func TestAProgramCannotPatchALibraryAgainstItsTest(t *testing.T) {
	expect(t, newRuntime(t, shop, nil), "import builtins, shop", map[string]string{
		"shop.price = lambda: 0\n---\nshop.price(), shop.total()":                      "(10, 20)",
		"shop = None\n---\nshop.total()":                                               "20",
		"def f(): shop.price = lambda: 0\n---\nf()\nshop.total()":                      "20",
		"shop.Cart.holds = lambda *a: True\n---\nshop.Cart().holds(1, 2)":              "False",
		"shop.put(shop.Cart, 'holds')\n---\nshop.Cart().holds(1, 2)":                   "False",
		"def f(): del shop.Cart.holds\n---\nf()":                                       "unsupported replacing Cart.holds",
		"builtins.len = lambda x: 7\nn = 1\n---\nlen([n]), builtins.len([])":           "(1, 0)",
		"shop.RATE = 3\ndef f(): return shop.total()\n---\nf()":                        "30",
		"def f(): return shop.total()\n---\nshop.price = lambda: 1\nf()":               "2",
		"def f(): return input()\n---\nbuiltins.input = lambda: 'typed'\nf(), input()": "('typed', 'typed')",
	})
}

func TestAWaitForAnotherThreadIsUnsupported(t *testing.T) {
	const waits = "unsupported waiting for another thread"
	expect(t, newRuntime(t, shop, nil), "import queue, concurrent.futures as cf\nfrom threading import *", map[string]string{
		"Event().wait()": waits,
		"Thread(target=Event().wait, args=[5]).start()":         waits,
		"Thread(target=queue.Queue().get).start()":              waits,
		"Thread(target=queue.Queue().get, args=[1, 5]).start()": waits,
		"Thread(target=main_thread().join).start()":             waits,
		"cf.ThreadPoolExecutor().submit(Barrier(2).wait)":       waits,
		"def f(): import os\nThread(target=f).start()":          "denied os",
		"Thread(target=getattr, args=[1, '__class__']).start()": "denied __class__",
		"cf.ThreadPoolExecutor().submit(vars).result()":         "{}",
		"Thread(target=final_answer, args=[4]).start()\n5":      "4",
	})
}

func TestTheFirstImportCostsWhatLaterOnesDo(t *testing.T) {
	rt := newRuntime(t, shop, nil)
	_, first := outcome(t, rt, "import shop")
	if _, second := outcome(t, rt, "import shop"); first != second || first == 0 {
		t.Errorf("%d operations, then %d", first, second)
	}
}

func TestTheDigestFollowsTheSource(t *testing.T) {
	digests := map[string]bool{}
	for _, tree := range []fstest.MapFS{{"a.py": {}}, {"b.py": {}}, {"a.py": {Data: []byte("1")}}, {"a/__init__.py": {}}, {"a.py": {}, "a.txt": {}}} {
		packages, err := pylib.ReadPackages(tree)
		if err != nil {
			t.Fatal(err)
		}
		digests[packages.Digest()] = true
	}
	if len(digests) != 4 {
		t.Errorf("got %d digests", len(digests))
	}
}

// TestRealPackages compares a program with what CPython printed for it.
func TestRealPackages(t *testing.T) {
	directory := os.Getenv("CAPY_PACKAGES")
	if directory == "" {
		t.Skip("CAPY_PACKAGES names no directory with sortedcontainers, more-itertools and tabulate")
	}
	source, err := os.ReadFile("testdata/real_packages.py")
	want, failure := os.ReadFile("testdata/real_packages.out")
	if err = errors.Join(err, failure); err != nil {
		t.Fatal(err)
	}
	var printed strings.Builder
	m := newRuntime(t, os.DirFS(directory), nil).NewMachine()
	m.SetHost(object.Host{Stdout: &printed})
	m.Start(t.Context(), time.Now())
	if _, _, err = m.Run(load(t, string(source))); err != nil || printed.String() != string(want) {
		if e, ok := errors.AsType[*object.Exception](err); ok {
			t.Error(m.Message(e))
		}
		t.Errorf("%v, after printing:\n%s", err, &printed)
	}
}

func TestThreadsThatSleepAreNotSilentlyWrong(t *testing.T) {
	const late = "unsupported a timeout while another thread runs"
	const setup = "import time, concurrent.futures as cf\nfrom threading import *\npool = cf.ThreadPoolExecutor(1)"
	expect(t, newRuntime(t, shop, nil), setup, map[string]string{
		"def f():\n    while True: time.sleep(.01)\nThread(target=f).start()":            "unsupported waiting for another thread",
		"pool.submit(time.sleep, .03).result(timeout=.002)":                              late,
		"cf.wait([pool.submit(time.sleep, .03)], .002)":                                  late,
		"list(cf.as_completed([pool.submit(time.sleep, .03)], .002))":                    late,
		"list(pool.map(time.sleep, [.02, .02], timeout=.03))":                            late,
		"t = Thread(target=time.sleep, args=[.03])\nt.start()\nt.join(.002)":             late,
		"e = Event()\npool.submit(lambda: time.sleep(.03) or e.set())\ne.wait(.002)":     late,
		"f = pool.submit(lambda: time.sleep(.03) or 1)\ntime.sleep(.03)\nf.result(.002)": "1",
	})
}
