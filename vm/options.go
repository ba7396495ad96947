package vm

import (
	"encoding/json"
	"io"
	"time"

	"github.com/capy/capy/opcodes"
)

// Options converts to and from capy.Options, which documents the fields.
type Options struct {
	Filename         string
	Inputs           map[string]any
	InputsJSON       json.RawMessage
	Files            map[string][]byte
	ReturnFiles      bool
	Stdin            io.Reader
	Stdout, Stderr   io.Writer
	Now              func() time.Time
	Seed             *int64
	Value            ValueForm
	Repr, PrintFinal bool
	Profile          func(op opcodes.Op, line int, count int64)
	Then             *Program
	EntryPoint       string
	IsImported       bool
	IsTestImported   bool
	IsSample, Probe  bool
}

// ValueForm is a form of a run's value.
type ValueForm uint8

// The forms of a run's value.
const (
	// GoValue sets Result.Value. A cyclic value passes the limit on depth.
	GoValue ValueForm = iota
	// JSONValue sets Result.JSON, where JSON can hold the value whole.
	JSONValue
	// NoValue converts nothing, so no value is too large.
	NoValue
	// SmallValue is GoValue for a little plain data, and NoValue for anything else.
	SmallValue
)

// Result converts to and from capy.Result, which documents the fields.
type Result struct {
	Value               any
	JSON                json.RawMessage
	Repr                string
	ValueOmitted, Final bool
	Files               map[string][]byte
	Stdout, Stderr      string
	Truncated           bool
	Unsupported         []string
	Ops                 int64
	Duration            time.Duration
	Grading             Grading
}

// Grading is what a run shows of whether a program has earned its outcome.
type Grading struct {
	// LeftEarly is set if an exit or a final answer ended a sample before its last statement or assertion.
	LeftEarly bool
	// NeedsProbe is set if a check relied on an operator that the program defines.
	// The same run with [Options.Probe] then tries that operator on wrong values as well.
	NeedsProbe bool
	// Rigged describes an operator that accepted a wrong value in a probe. The probe went on with
	// that answer, so if it passed, the pass is unearned. Doubtful describes an ordering that did
	// the same, as an honest object that stands for infinity would too.
	Rigged, Doubtful string
	// Hidden names a function of the program's that Then may have meant, where it got the builtin.
	Hidden string
	// Failed names the test methods of Then that failed, with spaces between them.
	Failed string
	// Unimported lists, up to 20, the modules that were refused or not found, even if the script caught the error.
	Unimported []string
}
