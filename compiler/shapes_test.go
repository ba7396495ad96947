package compiler_test

import (
	"strings"
	"testing"

	"github.com/capy/capy/compiler"
	"github.com/capy/capy/opcodes"
)

func operations(code opcodes.Code) string {
	var names []string
	for _, in := range code.Instructions {
		names = append(names, in.Op().String())
	}
	return strings.Join(names, " ")
}

// The VM is fast on these shapes, and the policy relies on some of them.
func TestShapes(t *testing.T) {
	for _, c := range [][2]string{
		{"return -2 * 3 + 2**10, ('a' + 'b', 1.5 / 2)", "^LOAD_CONST RETURN$"},
		{"return a in [1, 2]", "^LOAD_FAST LOAD_CONST COMPARE RETURN$"},
		{"return {1, 2, 3}", "^BUILD_SET LOAD_CONST SET_UPDATE RETURN$"},
		{"a, b = b, a + b", "^LOAD_FAST LOAD_FAST LOAD_FAST BINARY STORE_FAST STORE_FAST LOAD_CONST"},
		{"if not 0 < a < b: g()", "^LOAD_CONST LOAD_FAST COMPARE JUMP_IF_FALSE LOAD_FAST LOAD_FAST COMPARE JUMP_IF_TRUE LOAD_CALLEE"},
		{"while a < b: g()", "POP LOAD_FAST LOAD_FAST COMPARE JUMP_IF_TRUE LOAD_CONST RETURN$"},
		{"while True: g()", "^LOAD_CALLEE CALL POP JUMP$"},
		{"for a in b: return a", "GET_ITER FOR_ITER STORE_FAST LOAD_FAST SWAP END_FOR RETURN"},
		{"return [a for a in b]", "^BUILD_LIST LOAD_FAST GET_ITER FOR_ITER STORE_FAST LOAD_FAST LIST_APPEND JUMP RETURN$"},
		{"if 0: g()\n  return a\n  g()", "^LOAD_FAST RETURN$"},
		{"return a.m(*b)", "^LOAD_FAST LOAD_METHOD LOAD_FAST CALL_UNPACKED RETURN$"},
		{"return super().m()", "^LOAD_CALLEE LOAD_CELL LOAD_FAST LOAD_SUPER_METHOD CALL RETURN$"},
		{"return type(a).__name__", "CALL LOAD_TYPE_NAME RETURN$"},
	} {
		program := mustCompile(t, "class C:\n def f(a, b):\n  "+c[0], compiler.Options{})
		if got := "^" + operations(program.Codes[2]) + "$"; !strings.Contains(got, c[1]) {
			t.Errorf("%q\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestTopLevelByMode(t *testing.T) {
	for mode, want := range map[opcodes.Mode]string{
		opcodes.Module: "LOAD_GLOBAL RETURN",
		opcodes.Eval:   "LOAD_FAST LOOKUP_NAME JUMP_IF_FOUND LOAD_GLOBAL RETURN",
		opcodes.Exec:   "LOAD_FAST LOOKUP_NAME JUMP_IF_FOUND LOAD_GLOBAL POP LOAD_CONST RETURN",
	} {
		if got := operations(mustCompile(t, "x", compiler.Options{Mode: mode}).Codes[0]); got != want {
			t.Errorf("mode %d: got %s", mode, got)
		}
	}
}

func TestNamesAndConstantsAreShared(t *testing.T) {
	program := mustCompile(t, strings.Repeat(numbered("a# = (#, -#.5)\n", 100), 2), compiler.Options{})
	if len(program.Names) != 100 || len(program.Consts) != 300 {
		t.Errorf("%d names and %d constants, want 100 and 300", len(program.Names), len(program.Consts))
	}
}

func TestSpans(t *testing.T) {
	for _, c := range []struct {
		source string
		op     opcodes.Op
		want   string
	}{
		{"a.b(c) + 1", opcodes.Call, "a.b(c)"},
		{"(a\n  .b(c))", opcodes.Call, "b(c)"},
		{"(a\n  .é)", opcodes.LoadAttr, "é"},
		{"for a in b: pass", opcodes.ForIter, "b"},
		{"with a as b: pass", opcodes.WithExit, "a"},
		{"a, b = c", opcodes.Unpack, "a, b"},
		{"assert a, b", opcodes.Raise, "a"},
		{"@a\ndef f(): pass", opcodes.Call, "a"},
	} {
		code, got := mustCompile(t, c.source, compiler.Options{}).Codes[0], ""
		for i, in := range code.Instructions {
			if in.Op() == c.op {
				got = c.source[code.Spans[i].Start:code.Spans[i].End]
			}
		}
		if got != c.want {
			t.Errorf("%q: %v is at %q, want %q", c.source, c.op, got, c.want)
		}
	}
}
