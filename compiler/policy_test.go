package compiler_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/compiler"
)

// refused returns every denial of a compilation, in order.
func refused(t *testing.T, source string, options compiler.Options) []*capability.Denial {
	t.Helper()
	_, err := compiler.Compile(source, options)
	if first, ok := errors.AsType[*capability.Denial](err); ok {
		return append([]*capability.Denial{first}, first.Others...)
	} else if err != nil {
		t.Fatalf("%q: %v", source, err)
	}
	return nil
}

func summary(denials []*capability.Denial) string {
	var parts []string
	for _, d := range denials {
		parts = append(parts, fmt.Sprintf("%s@%d:%d", d.Name, d.Line, d.Column))
	}
	return strings.Join(parts, " ")
}

func TestCompileRefuses(t *testing.T) {
	for _, c := range [][2]string{
		{"x.__class__.__bases__[0].__subclasses__()", "__bases__@1:1 __class__@1:1"},
		{"a.__a__ = b.__b__\ndel c.__c__\nd.__d__ += 1", "__a__@1:1 __b__@1:11 __c__@2:5 __d__@3:1"},
		{"[a.__a__ for b.__b__ in c.__c__ if d.__d__]", "__a__@1:2 __b__@1:14 __c__@1:25 __d__@1:36"},
		{"@a.__a__\ndef f[T: b.__b__](x: c.__c__ = d.__d__): pass", "__a__@1:2 __b__@2:10 __c__@2:22 __d__@2:32"},
		{"x: a.__a__\nif False:\n    é.__ｂ__", "__a__@1:4 __b__@3:5"},
		{"from __future__ import annotations\ndef f(x: a.__a__): pass", "__a__@2:10"},
		{"match x:\n case a.__a__(__b__=1): pass", "__a__@2:7 __b__@2:21"},
		{"from m import a, __b__ as c, d as __e__", "__b__@1:18"},
		{"f'{a.__a__:{b.__b__}}', t'{c.__c__}'", "__a__@1:4 __b__@1:13 __c__@1:28"},
		{"(x\n .f()\n .__a__)", "__a__@3:3"},
		{"x.__len__(), x.__len__(*a), x.__a, x.a__, __name__, type(x).__name__", ""},
		{"type(x).__name__ = 1", "__name__@1:1"},
		{"type(*x).__name__\ntype(x, y).__name__\ntype(x, k=1).__name__\nf(x).__name__", "__name__@1:1 __name__@2:1 __name__@3:1 __name__@4:1"},
		{"type(x.__a__).__name__", "__a__@1:6"},
		{"final_answer = 1\ndel final_answer\nimport final_answer.x", "final_answer@1:1 final_answer@2:5 final_answer@3:8"},
		{"def f():\n global final_answer\n for final_answer in x: pass", "final_answer@3:6"},
		{"[final_answer := 1 for x in y]", "final_answer@1:2"},
		{"try: pass\nexcept E as final_answer: pass", "final_answer@2:1"},
		{"def f(final_answer): final_answer = 1\nclass C: final_answer = 1\n[0 for final_answer in x]\nfinal_answer: int", ""},
	} {
		denials := refused(t, c[0], compiler.Options{Policy: defaultPolicy()})
		if got := summary(denials); got != c[1] {
			t.Errorf("%q\n got %s\nwant %s", c[0], got, c[1])
		}
		for _, d := range denials {
			if d.Stage != capability.StageCompile || d.Hint == "" {
				t.Errorf("%q: %+v", c[0], d)
			}
		}
	}
}

func TestDunderUsesAreRecordedWhenAllowed(t *testing.T) {
	granted := capability.NewPolicy(capability.Rules{DunderAttributes: []string{capability.All}})
	for _, policy := range []*capability.Policy{nil, granted} {
		program := mustCompile(t, "x.__a__.__b__\ny.__c__()", compiler.Options{Policy: policy})
		if got := fmt.Sprint(program.DunderUses); got != "[{__b__ {0 13}} {__a__ {0 7}}]" {
			t.Errorf("got %s", got)
		}
	}
}

func TestManyViolationsOnOneLine(t *testing.T) {
	const n = 50_000
	denials := refused(t, strings.Repeat("x.__a__;", n), compiler.Options{Policy: defaultPolicy()})
	if len(denials) != n || denials[n-1].Column != 8*(n-1)+1 {
		t.Errorf("%d denials, the last at column %d", len(denials), denials[len(denials)-1].Column)
	}
}

func TestCheck(t *testing.T) {
	denyAll := capability.NewPolicy(capability.Rules{DenyBuiltins: []string{capability.All}, AllowBuiltins: []string{"print"}})
	for _, c := range []struct {
		source, want string
		policy       *capability.Policy
	}{
		{"x.__len__(); x.__init__(); x.__dict__", "call to dunder function: __len__|dunder attribute: __dict__", defaultPolicy()},
		{"def __f__(): pass\n__f__()\n__g__ = len\n__g__()", "call to dunder function: __f__", defaultPolicy()},
		{"eval('1')\nf = open", "evaluation: 'eval'|access to function: open", defaultPolicy()},
		{"def open(): pass\nopen()\ndef f(eval): eval()\nclass C:\n exec = 1\n exec", "", defaultPolicy()},
		{"import math, os.path\nfrom sys import argv\nfrom . import x", "of os.path|from . is", defaultPolicy()},
		{"final_answer = 1", "erase the existing tool", defaultPolicy()},
		{"print(len(some_input))", "evaluation: 'len'", denyAll},
		{"x.__dict__", "", nil},
	} {
		denials, err := compiler.Check(c.source, compiler.Options{Policy: c.policy})
		want := strings.FieldsFunc(c.want, func(r rune) bool { return r == '|' })
		if err != nil || len(denials) != len(want) {
			t.Errorf("%q: got %s, %v", c.source, summary(denials), err)
			continue
		}
		for i, d := range denials {
			if !strings.Contains(d.Message, want[i]) {
				t.Errorf("%q: got %q, want %q", c.source, d.Message, want[i])
			}
		}
	}
}
