package gpython_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-python/gpython/ast"
	"github.com/go-python/gpython/parser"
	"github.com/go-python/gpython/py"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/compiler"
	"github.com/capy/capy/compiler/gpython"
	"github.com/capy/capy/opcodes"
)

func parse(t *testing.T, source string, mode py.CompileMode) ast.Ast {
	t.Helper()
	tree, err := parser.ParseString(source, mode)
	if err != nil {
		t.Fatalf("gpython refuses %q: %v", source, err)
	}
	return tree
}

// summary describes an error without its column.
func summary(err error) string {
	if denial, ok := errors.AsType[*capability.Denial](err); ok {
		return fmt.Sprintf("%s (line %d), and %d more", denial.Message, denial.Line, len(denial.Others))
	}
	return fmt.Sprint(err)
}

// compare compiles with both front ends, and returns the error they agree on.
func compare(t *testing.T, tree ast.Ast, source string, options compiler.Options) error {
	t.Helper()
	want, wantErr := compiler.Compile(source, options)
	got, err := gpython.Compile(tree, source, options)
	if summary(err) != summary(wantErr) {
		t.Fatalf("%.80q: got error %s, want %s", source, summary(err), summary(wantErr))
	}
	ignorePositions := cmp.Options{cmpopts.IgnoreTypes(opcodes.Span{}, []opcodes.Span{}), cmpopts.IgnoreFields(opcodes.Code{}, "Start")}
	if diff := cmp.Diff(want, got, ignorePositions); diff != "" {
		t.Errorf("programs differ (-source +gpython):\n%s", diff)
	}
	return err
}

// TestFrontEndsAgree covers every program under a testdata directory that
// gpython can parse. Those of this package it must parse.
func TestFrontEndsAgree(t *testing.T) {
	compared := 0
	err := filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		path = filepath.ToSlash(path)
		if err != nil || filepath.Ext(path) != ".py" || !strings.Contains(path, "/testdata/") {
			return err
		}
		file, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		source, own := string(file), strings.Contains(path, "/gpython/")
		if _, err := parser.ParseString(source, py.ExecMode); err != nil && !own {
			return nil
		}
		compared++
		t.Run(strings.TrimPrefix(path, "../../"), func(t *testing.T) {
			if err := compare(t, parse(t, source, py.ExecMode), source, compiler.Options{}); err != nil && own {
				t.Error(err)
			}
		})
		return nil
	})
	if err != nil || compared < 3 {
		t.Fatalf("compared %d programs: %v", compared, err)
	}
}

func TestAmbiguousSurrogatesAreRefused(t *testing.T) {
	const source = `f('\ud800', '\ud801')` + "\n"
	if _, err := gpython.Compile(parse(t, source, py.ExecMode), source, compiler.Options{}); !strings.Contains(summary(err), "lone surrogates") {
		t.Errorf("got %v", err)
	}
}

func TestModes(t *testing.T) {
	const source = "[x for x in a if b]\n"
	for mode, theirs := range map[opcodes.Mode]py.CompileMode{
		opcodes.Module: py.SingleMode, opcodes.Exec: py.ExecMode, opcodes.Eval: py.EvalMode,
	} {
		if err := compare(t, parse(t, source, theirs), source, compiler.Options{Mode: mode}); err != nil {
			t.Error(err)
		}
	}
	if _, err := gpython.Compile(parse(t, source, py.ExecMode), source, compiler.Options{Mode: opcodes.Eval}); err == nil {
		t.Error("a Module was compiled for eval")
	}
}

func TestChecksApply(t *testing.T) {
	options := compiler.Options{Policy: capability.NewPolicy(capability.DefaultRules())}
	for source, want := range map[string]string{
		"x = 1\nx.__class__\n":                         "dunder attribute: __class__",
		"x.__class__.__bases__[0].__subclasses__()\n":  "dunder attribute: __bases__",
		"f( x ).__class__ .__mro__\n":                  "dunder attribute: __mro__",
		"{1: x.__class__,\n 2: 3}\n":                   "__class__ (line 1)",
		"(x\n .y\n .__class__)\n":                      "__class__ (line 3)",
		"x.__dict__ = {}\n":                            "dunder attribute: __dict__",
		"del x.__doc__\n":                              "dunder attribute: __doc__",
		"x.__\uff43lass__\n":                           "dunder attribute: __class__",
		"from m import __builtins__\n":                 "dunder attribute: __builtins__",
		"@a.__globals__.get\ndef f(): pass\n":          "dunder attribute: __globals__",
		"@a.__code__.b(1)\nclass C: pass\n":            "dunder attribute: __code__",
		"def f(*, a, b=lambda: x.__self__, c): pass\n": "dunder attribute: __self__",
		"final_answer = 1\n":                           "Cannot assign to name 'final_answer'",
		"return 1\n":                                   "'return' outside function",
		"def f():\n    nonlocal x\n":                   "no binding for nonlocal 'x'",
		"def f(a=1, b): pass\n":                        "parameter without a default",
	} {
		err := compare(t, parse(t, source, py.ExecMode), source, options)
		if !strings.Contains(summary(err), want) {
			t.Errorf("%q: got %v, want %q", source, err, want)
		}
	}
}

func TestMalformedTrees(t *testing.T) {
	name := &ast.Name{Id: "a"}
	cycle := &ast.UnaryOp{Op: ast.Not}
	cycle.Operand = cycle
	statement := func(s ast.Stmt) ast.Ast { return &ast.Module{Body: []ast.Stmt{s}} }
	expression := func(e ast.Expr) ast.Ast { return &ast.Expression{Body: e} }
	unplaced := &ast.Arguments{Kwonlyargs: []*ast.Arg{{Arg: "a"}, {Arg: "b"}}, KwDefaults: []ast.Expr{name}}
	for _, c := range []struct {
		tree ast.Ast
		want string
	}{
		{nil, "a node is missing"},
		{name, "not a module"},
		{expression((*ast.Name)(nil)), "a node is missing"},
		{expression(&ast.Call{}), "a node is missing"},
		{expression(&ast.Lambda{Body: name}), "a node is missing"},
		{expression(&ast.Lambda{Args: unplaced, Body: name}), "which keyword-only parameter"},
		{expression(cycle), "too complex"},
		{expression(&ast.Attribute{Value: name, Attr: "b.__class__"}), "not an identifier"},
		{expression(&ast.BinOp{Left: name, Right: name}), "unknown ast.OperatorNumber"},
		{expression(&ast.Compare{Left: name, Ops: []ast.CmpOp{ast.Eq}}), "one operator for each"},
		{expression(&ast.Num{N: py.String("1")}), "no literal can spell"},
		{expression(&ast.ListComp{Elt: name}), "no for clause"},
		{statement(&ast.If{Test: name}), "a block is empty"},
		{statement(&ast.Assign{Targets: []ast.Expr{&ast.Ellipsis{}}, Value: name}), "cannot assign to ellipsis"},
		{statement(&ast.Import{Names: []*ast.Alias{nil}}), "a node is missing"},
	} {
		_, err := gpython.Compile(c.tree, "", compiler.Options{})
		if fault, ok := errors.AsType[*compiler.SyntaxError](err); !ok || !strings.Contains(fault.Message, c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestPollStopsSharedNodes(t *testing.T) {
	var e ast.Expr = &ast.Name{Id: "a"}
	for range 60 {
		e = &ast.BinOp{Left: e, Op: ast.Add, Right: e}
	}
	stop := errors.New("stop")
	_, err := gpython.Compile(&ast.Expression{Body: e}, "", compiler.Options{Poll: func() error { return stop }})
	if !errors.Is(err, stop) {
		t.Errorf("got %v", err)
	}
}

func ExampleCompile() {
	const source = "x = 1\nx.__class__\n"
	tree, err := parser.ParseString(source, py.ExecMode)
	if err != nil {
		panic(err)
	}
	_, err = gpython.Compile(tree, source, compiler.Options{Policy: capability.NewPolicy(capability.DefaultRules())})
	if denial, ok := errors.AsType[*capability.Denial](err); ok {
		fmt.Println(denial.Line, denial.Message)
	}
	// Output: 2 Forbidden access to dunder attribute: __class__
}

func TestMaxMemoryBoundsATree(t *testing.T) {
	source := strings.Repeat("x = [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p]\n", 8000)
	tree := parse(t, source, py.ExecMode)
	if _, err := gpython.Compile(tree, source, compiler.Options{}); err != nil {
		t.Fatal(err)
	}
	_, err := gpython.Compile(tree, source, compiler.Options{MaxMemory: 1 << 20})
	if limit, ok := errors.AsType[*capability.LimitError](err); !ok || limit.Kind != capability.Memory {
		t.Errorf("got %v, want the limit of memory", err)
	}
}
