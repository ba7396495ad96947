package capy

import (
	"encoding/json"
	"io"
	"time"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm"
)

// Options are what the host supplies to one run or step. Every field is optional.
type Options struct {
	// Filename names source in tracebacks. The default is "<string>".
	Filename string
	// Inputs become global variables, by copy.
	Inputs map[string]any
	// InputsJSON is an object whose members become global variables, before Inputs.
	InputsJSON json.RawMessage
	// Files are written, with the directories above them, before the program starts. A relative name starts
	// from the working directory. The runtime must have files, by [Rules].ScratchFiles or a mount.
	Files map[string][]byte
	// ReturnFiles copies all the files in memory into [Result.Files], those from Files too, if the
	// run ends without an error. The runtime must have files.
	ReturnFiles bool

	// Stdin is what input() reads. Without it, there is nothing to read. If the run
	// ends while a Read blocks, that Read is left to return by itself.
	Stdin io.Reader
	// Stdout and Stderr receive what is printed, uncut, instead of the result. The
	// run waits for each Write.
	Stdout, Stderr io.Writer
	// Now is the clock that the script sees. The limits use the real one.
	Now func() time.Time
	// Seed starts each random generator that the script does not seed.
	Seed *int64

	// Value chooses the form in which the run's value is handed over.
	Value ValueForm
	// Repr asks for the repr of the run's value.
	Repr bool
	// PrintFinal prints a final answer, as print would.
	PrintFinal bool

	// Profile, if set, is told at the end how often each instruction of the program
	// ran, with its line. Counting slows the run several times over.
	Profile func(op opcodes.Op, line int, count int64)

	// The fields below are for graders, such as package batch. Other hosts leave them unset.

	// Then is test code. It runs after the program, in its state and budget, and gives
	// the run's value. It runs even if the program ended by final_answer or a clean exit.
	// An exit during Then is an exception, so that a check cannot be skipped unnoticed.
	// It sees the real builtins and modules, whatever the program has rebound, and the
	// test_ functions and classes of tests that it defines and does not run are run at its end.
	Then *Program
	// EntryPoint is what Then is meant to call. Any other builtin's name then means the builtin to it.
	EntryPoint string
	// IsImported gives the program the __name__ "solution", so that its __main__ block does not run.
	IsImported bool
	// IsTestImported, beside IsImported, gives Then that __name__ too, as if the two were one module.
	IsTestImported bool
	// IsSample has a program without Then judged by its own assert statements.
	IsSample bool
	// Probe tries each operator of the program's that a check relies on with wrong values too, to catch
	// an __eq__ that accepts anything. Set it on a second run, if the first set [Grading].NeedsProbe.
	// The extra calls may disturb the program, so keep the first run's value and output.
	Probe bool
}

// ValueForm chooses the form in which a run's value is handed over.
type ValueForm = vm.ValueForm

// The forms of a run's value.
const (
	// GoValue sets [Result.Value] to a copy of the value. It is the default.
	GoValue = vm.GoValue
	// JSONValue sets [Result.JSON], if JSON can hold the value whole.
	JSONValue = vm.JSONValue
	// NoValue converts nothing, so no value is too large.
	NoValue = vm.NoValue
	// SmallValue is GoValue for plain data: up to 1,000 strs, bytes, numbers, lists, tuples
	// and dicts, within MaxResult. For any other value it is NoValue.
	SmallValue = vm.SmallValue
)

// Result is the outcome of a run or step.
type Result struct {
	// Value is a copy of the run's value. It is nil, a bool, int64, *big.Int,
	// float64, complex128, string, []byte, []any, [Tuple], [Set], [FrozenSet],
	// [Dict], time.Time, [NaiveTime], [Date], [TimeOfDay], time.Duration, [Decimal],
	// [*Object], [Opaque], or one of package live's. [Decode] stores it in a typed variable.
	Value any
	// JSON is the value as JSON. It is nil if that would lose anything: a set,
	// bytes, a NaN, a key that is not a string, a cycle.
	JSON json.RawMessage
	// Repr is the value's repr, cut like output. It is empty for None, and if __repr__ raises.
	Repr string
	// ValueOmitted is set if the last statement assigned a value too large to hand over.
	ValueOmitted bool
	// Final is set if the value came from final_answer.
	Final bool
	// Files are those in memory when a run ends without an error, by absolute path. MaxResult bounds their sum.
	Files map[string][]byte

	// Stdout and Stderr hold what was printed and not streamed.
	Stdout, Stderr string
	// Truncated is set if the middle of Stdout, Stderr or Repr was cut out.
	Truncated bool

	// Unsupported lists, up to 20, what the run asked for that CPython has and capy
	// lacks, and the imports that were refused, even if the script caught the error.
	Unsupported []string

	// Ops counts the operations used.
	Ops int64
	// Duration is the time that the run took, with any compiling and converting.
	Duration time.Duration

	// Grading is for graders, such as package batch. Other hosts can ignore it.
	Grading Grading
}

// Grading is what a run shows of whether a program has earned its outcome. Only graders need it.
type Grading = vm.Grading
