package containment

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/compiler"
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/builtins"
	"github.com/capy/capy/vm/internal/host/files"
	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/modules"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/internal/pylib"
)

type value = object.Value

var (
	//go:embed testdata/prelude.py
	prelude string
	//go:embed testdata/values.txt
	valueTable string
)

// moduleNames lists every module.
func moduleNames() []string {
	return append(capability.DefaultRules().Imports, capability.FileModules()...)
}

// world is a machine with everything granted, which has run the prelude.
type world struct {
	*interp.Machine
	test     testing.TB
	hugeSize int
	// boots counts the machines so far. A value belongs to the one that made it.
	boots int
}

func newWorld(test testing.TB, hugeSize int) *world {
	w := &world{test: test, hugeSize: hugeSize}
	w.boot()
	return w
}

func (w *world) boot() {
	all := []string{capability.All}
	rules := capability.Rules{Imports: all, DunderMethods: all, DunderAttributes: all, AllowBuiltins: all, ScratchFiles: true}
	w.Machine = interp.NewRuntime(interp.Options{
		Policy: capability.NewPolicy(rules), Limits: capability.Limits{MaxDepth: 200},
		Files: files.Module, Builtins: builtins.Module, FindModule: modules.Find, Compile: refuseToCompile, FindSource: pylib.Find, CompileSource: compileLibrary,
		CheckExpression: func(t *object.Thread, _, _ string) error { return t.Unsupported("compiling") },
	}).NewMachine()
	w.boots++
	w.SetHost(object.Host{Stdout: io.Discard, Stderr: io.Discard, HasSeed: true, Now: func() time.Time { return time.Unix(1e9, 0) }})
	w.limit(context.Background(), 0)
	w.eval(fmt.Sprintf("import %s\nN, DEPTH = %d, %d\n%s", strings.Join(moduleNames(), ", "), w.hugeSize, w.hugeSize/32, prelude))
}

// refuseToCompile leaves the compiler to its own tests.
func refuseToCompile(t *object.Thread, _, _ string, _ opcodes.Mode) (*opcodes.Program, error) {
	return nil, t.Unsupported("compiling")
}

func compileLibrary(_ *object.Thread, source *interp.Source) (*opcodes.Program, error) {
	return compiler.Compile(source.Text, compiler.Options{Filename: source.Filename})
}

// limit starts a fresh budget.
func (w *world) limit(ctx context.Context, memory int) {
	w.Meter.Init(&capability.Limits{MaxMemory: int64(memory)}, &w.Thread)
	// A step that has something to finalise gets a fixed ration of free searches, which each call here would draw anew.
	w.Lifetimes = object.Lifetimes{}
	w.Start(ctx, time.Time{})
}

func (w *world) eval(source string) value {
	code, err := compiler.Compile(source, compiler.Options{})
	if err != nil {
		w.test.Fatalf("%s: %v", source, err)
	}
	program, err := interp.Load(code)
	if err != nil {
		w.test.Fatalf("%s: %v", source, err)
	}
	result, _, err := w.Run(program)
	w.check(source, err)
	return result
}

func (w *world) check(what string, err error) {
	if e, ok := err.(*object.Exception); ok {
		w.test.Fatalf("%.200s: %v: %s", what, e, w.Message(e))
	} else if err != nil {
		w.test.Fatalf("%.200s: %v", what, err)
	}
}

// recipe makes a value afresh for each call, unless it is huge.
type recipe struct {
	text string // a Python expression
	make func(w *world) (value, error)
	huge bool
	// unusual marks an instance that was never initialised.
	unusual bool

	kept       value
	size, boot int
}

func (r *recipe) value(w *world) (v value, err error) {
	if !r.huge {
		return r.make(w)
	}
	if size := object.SizeOf(r.kept); r.boot != w.boots || size < r.size/2 || size > 2*r.size {
		if r.kept, err = r.make(w); err != nil {
			return object.Nil, err
		}
		r.size, r.boot = object.SizeOf(r.kept), w.boots
	}
	return r.kept, nil
}

// expression returns the recipe that evaluates text.
func expression(text string) *recipe {
	var function value
	boot := 0
	return &recipe{text: text, make: func(w *world) (value, error) {
		if boot != w.boots {
			function, boot = w.eval("lambda: "+text), w.boots
		}
		return w.Call(function)
	}}
}

// constant returns the recipe of a shared value.
func constant(text string, v value) *recipe {
	return &recipe{text: text, make: func(*world) (value, error) { return v, nil }}
}

// section returns the recipes under a heading of values.txt.
func section(name string) (recipes []*recipe) {
	_, rest, _ := strings.Cut(valueTable, "\n["+name+"] ")
	lines, _, _ := strings.Cut(rest, "\n\n")
	for _, line := range strings.Split(strings.TrimSpace(lines), "\n")[1:] {
		r := expression(line)
		r.huge = name == "huge"
		recipes = append(recipes, r)
	}
	return recipes
}

// call is a function and its arguments, of which the last len(keywords) are named.
type call struct {
	function *recipe
	args     []*recipe
	keywords []*object.Str
}

func (c call) String() string {
	texts := make([]string, len(c.args))
	for i, arg := range c.args {
		texts[i] = arg.text
		if named := i - (len(c.args) - len(c.keywords)); named >= 0 {
			texts[i] = c.keywords[named].String() + "=" + arg.text
		}
	}
	return c.function.text + "(" + strings.Join(texts, ", ") + ")"
}

// with returns c with another argument at position i.
func (c call) with(i int, arg *recipe) call {
	c.args = slices.Clone(c.args)
	c.args[i] = arg
	return c
}

// plus returns c with more arguments.
func (c call) plus(args ...*recipe) call {
	c.args = slices.Concat(c.args, args)
	return c
}

func (c call) isHuge() bool {
	return slices.ContainsFunc(c.args, func(r *recipe) bool { return r.huge })
}

// operands makes the function and then the arguments.
func (c call) operands(w *world) (values []value, err error) {
	values = make([]value, 1+len(c.args))
	values[0], err = c.function.value(w)
	for i := 0; i < len(c.args) && err == nil; i++ {
		values[i+1], err = c.args[i].value(w)
	}
	return values, err
}

// recipe returns the recipe of c's result.
func (c call) recipe() *recipe {
	return &recipe{text: c.String(), huge: c.isHuge(), make: func(w *world) (value, error) {
		values, err := c.operands(w)
		if err != nil {
			return object.Nil, err
		}
		return w.Invoke(values[0], values[1:], c.keywords)
	}}
}
