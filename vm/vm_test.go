package vm_test

import (
	"errors"
	"testing"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm"
)

// assemble returns a program that no compiler has checked, and that records no dunder use.
func assemble(name string, instructions ...opcodes.Instruction) *opcodes.Program {
	return &opcodes.Program{
		Names:  []string{name},
		Consts: []opcodes.Const{{Kind: opcodes.ConstStr, Text: "text"}},
		Codes:  []opcodes.Code{{Name: "<module>", Instructions: append(instructions, opcodes.Make(opcodes.Return, 0))}},
	}
}

func run(t *testing.T, code *opcodes.Program) (capy.Result, error) {
	t.Helper()
	runtime, err := capy.New(capy.Config{})
	if err != nil {
		t.Fatal(err)
	}
	program, err := vm.Load(code)
	if err != nil {
		t.Fatal(err)
	}
	return runtime.Run(t.Context(), program, capy.Options{})
}

func TestHandBuiltBytecodeObeysThePolicy(t *testing.T) {
	op := func(op opcodes.Op) opcodes.Instruction { return opcodes.Make(op, 0) }
	text, call := op(opcodes.LoadConst), opcodes.Make(opcodes.Call, opcodes.CallMethod)
	if result, err := run(t, assemble("upper", text, op(opcodes.LoadMethod), call)); err != nil || result.Value != "TEXT" {
		t.Fatalf("got %v, %v", result.Value, err)
	}
	for _, c := range []struct {
		code *opcodes.Program
		want capability.DenialKind
	}{
		{assemble("__class__", text, op(opcodes.LoadAttr)), capability.DunderAttribute},
		{assemble("__class__", text, text, op(opcodes.StoreAttr), text), capability.DunderAttribute},
		{assemble("__class__", text, op(opcodes.DeleteAttr), text), capability.DunderAttribute},
		{assemble("__len__", text, op(opcodes.LoadMethod), call), capability.DunderCall},
		{assemble("__class__", text, op(opcodes.LoadMethod), op(opcodes.Pop)), capability.DunderCall},
		{assemble("eval", op(opcodes.LoadGlobal)), capability.Builtin},
		{assemble("final_answer", text, op(opcodes.StoreGlobal), text), capability.ToolAssignment},
	} {
		_, err := run(t, c.code)
		if denial, ok := errors.AsType[*capability.Denial](err); !ok || denial.Kind != c.want || denial.Name != c.code.Names[0] {
			t.Errorf("%s: got %v, want a denial of kind %s", c.code.Names[0], err, c.want)
		}
	}
}

func TestLoadVerifies(t *testing.T) {
	if _, err := vm.Load(assemble("x", opcodes.Make(opcodes.Pop, 0))); err == nil {
		t.Error("a program that pops an empty stack was loaded")
	}
}
