package capy_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/capy/capy"
)

func runtimeWith(t *testing.T, rules capy.Rules) *capy.Runtime {
	t.Helper()
	runtime, err := capy.New(capy.Config{Policy: capy.NewPolicy(rules)})
	if err != nil {
		t.Fatal(err)
	}
	return runtime
}

func TestGapsAreToldFromMistakes(t *testing.T) {
	all := []string{"*"}
	runtime := runtimeWith(t, capy.Rules{Imports: all, AllowBuiltins: all, DunderAttributes: all})
	for source, gap := range map[string]string{
		"import numpy.linalg":         "module numpy",
		"import urllib.request":       "module urllib.request",
		"from urllib import request":  "module urllib.request",
		"from sys import settrace":    "sys.settrace",
		"import sys\nsys._getframe()": "sys._getframe",
		"(lambda: 0).__globals__":     "function.__globals__",
		"import textwrap\nclass W(textwrap.TextWrapper): pass\nW()._split": "TextWrapper._split",
		"__file__":  "__file__",
		"open('x')": "files",
		"import json\njson.JSONEncoder.default = 1": "changing the class JSONEncoder",
		"import json\njson.dumps.x = 1":             "changing the function dumps",
		"int.x = 1":                                 "",
		"help(len)":                                 "help() on anything but a tool",
		"import array, copy\ncopy.copy(iter(array.array('b')))": "copying an iterator of a module",
		"import hashlib\nhashlib.new('sm3')":                    "the hash sm3",
		"try: help()\nexcept Exception as e: raise e":           "help() on anything but a tool",

		"raise NotImplementedError('help() is not supported by capy')": "",
		"import math.sqrt":                      "",
		"from math import sqroot":               "",
		"[].push(1)":                            "",
		"import math\ndel math.pi\nmath.pi":     "",
		"class A: pass\nA().append":             "",
		"del len":                               "",
		"import copy\ncopy.copy(x for x in [])": "",
	} {
		result, err := runtime.RunSource(t.Context(), source, capy.Options{})
		name := ""
		if e, ok := errors.AsType[*capy.UnsupportedError](err); ok {
			name = e.Name
		}
		if _, isException := errors.AsType[*capy.Exception](err); !isException || name != gap || strings.Join(result.Unsupported, "|") != gap {
			t.Errorf("%s: got %q and %q, %v; want %q", source, name, result.Unsupported, err, gap)
		}
	}
}

func TestEachStepListsItsOwnGaps(t *testing.T) {
	executor := runtimeWith(t, capy.DefaultRules()).NewExecutor()
	for _, step := range [][2]string{
		{"import sys\nfor _ in 'ab': getattr(sys, 'abiflags', 0)\ntry: import os\nexcept ImportError: pass", "[sys.abiflags module os]"},
		{"1", "[]"},
	} {
		if result, err := executor.RunSource(t.Context(), step[0], capy.Options{}); err != nil || fmt.Sprint(result.Unsupported) != step[1] {
			t.Errorf("%s: got %q, %v", step[0], result.Unsupported, err)
		}
	}
}

func TestHintsOfferOnlyWhatWorks(t *testing.T) {
	strict := capy.SmolagentsRules()
	strict.DenyBuiltins = []string{"len"}
	for _, c := range []struct {
		rules              capy.Rules
		source, has, lacks string
	}{
		{capy.DefaultRules(), "import numpy", "no module numpy", "--allow-import"},
		{strict, "import json", "--allow-import 'json.*'", "no module"},
		{strict, "import heapq", "--allow-import heapq", "no module"},
		{capy.DefaultRules(), "open('x')", "io.StringIO", "--allow"},
		{strict, "open('x')", "no files", "io."},
		{strict, "eval('1')", "int()", "json"},
		{strict, "[].__copy__()", "--allow-dunder __copy__", "copy.copy"},
		{strict, "[].__len__()", "--allow-dunder __len__", "len(x)"},
		{strict, "len([])", "--deny-builtin", "--allow-builtin"},
		{strict, "f.__globals__", "no grant", "--allow"},
	} {
		_, err := runtimeWith(t, c.rules).RunSource(t.Context(), c.source, capy.Options{})
		if d, ok := errors.AsType[*capy.Denial](err); !ok || !strings.Contains(d.Hint, c.has) || strings.Contains(d.Hint, c.lacks) {
			t.Errorf("%s: got %#v", c.source, err)
		}
	}
}

func TestCheckReportsAbsentModules(t *testing.T) {
	denials, err := capy.Check(t.Context(), runtimeWith(t, capy.Rules{Imports: []string{"*"}}), "p.py", "import math, urllib.parse\nfrom numpy import array")
	if err != nil || len(denials) != 1 || denials[0].Kind != "AbsentModule" || denials[0].Line != 2 {
		t.Errorf("got %v, %v", denials, err)
	}
}

func TestEveryTextOfAnErrorIsBounded(t *testing.T) {
	rules := capy.DefaultRules()
	rules.AllowBuiltins = []string{"*"}
	runtime := runtimeWith(t, rules)
	for _, source := range []string{
		"getattr(1, '__' + n + '__')", "raise type(n, (Exception,), {})", "__import__(n)", "exec('import math.' + n)",
		"exec('x.__' + n + '__')", "class A: pass\nsetattr(A, n, 1)\ngetattr(A, n + 'b')", "{n: 1}[n + 'b']",
		"type(n, (), {})() + 1", "exec(n)", "exec(n + ' ' + n)", "eval(compile('1/0', n, 'eval'))",
	} {
		result, err := runtime.RunSource(t.Context(), "n = 'a' * 1_500_000\n"+source, capy.Options{})
		if e, ok := errors.AsType[*capy.Exception](err); ok {
			err = e
		}
		if size := len(fmt.Sprintf("%#v %#v", err, result)); err == nil || size > runtime.Limits().MaxOutput+200_000 {
			t.Errorf("%s: %d bytes", source, size)
		}
	}
}

func TestALimitInAThreadListsAGap(t *testing.T) {
	limits := capy.DefaultLimits()
	limits.MaxOps = 2_000_000
	executor := newRuntime(t, capy.Config{Limits: &limits}).NewExecutor()
	for i, source := range []string{"import threading\ndef spin():\n    while True: pass\nthreading.Thread(target=spin).start()", "spin()"} {
		result, err := executor.RunSource(t.Context(), source, capy.Options{})
		if !errors.As(err, new(*capy.LimitError)) || len(result.Unsupported) != 1-i {
			t.Errorf("%s: %v, %q", source, err, result.Unsupported)
		}
	}
}

func TestHintsNameWhatWorks(t *testing.T) {
	for source, want := range map[string]string{
		"f = m.__enter__":   "--allow-dunder-attr __enter__",
		"f = m.__iadd__":    "--allow-dunder-attr __iadd__",
		"f = m.__le__":      "x <= y, inside a lambda",
		"e.__traceback__":   "sys.exc_info()[2]",
		"import tabulate\n": "--python-path",
	} {
		_, err := newRuntime(t, capy.Config{}).RunSource(t.Context(), source, capy.Options{})
		if denial, ok := errors.AsType[*capy.Denial](err); !ok || !strings.Contains(denial.Hint, want) {
			t.Errorf("%s: %#v", source, err)
		}
	}
}
