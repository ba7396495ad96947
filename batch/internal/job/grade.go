package job

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/clip"
	"github.com/capy/capy/internal/jsontext"
	"github.com/capy/capy/internal/report"
	"github.com/capy/capy/opcodes"
)

const (
	// maxShown bounds each text in a test's result, since a job may have many tests.
	maxShown = 4096
	// maxEvidence is the size of a job's test results past which the rest give only their reason.
	maxEvidence = 1 << 20
)

// trial is how a test ended.
type trial struct {
	Verdict
	result  capy.Result
	failure *report.Failure
	// reason is empty for a pass.
	reason, detail string
	shortfall      string
}

// blame withholds the verdict if the worker's ceiling changed the test's result.
func (v *trial) blame(shortfall string) {
	if shortfall != "" {
		v.Verdict, v.reason, v.detail, v.shortfall = Verdict{Withheld: byCeiling}, byCeiling, shortfall, shortfall
	}
}

func (v *trial) reject(reason, detail string) {
	v.Verdict, v.reason, v.detail = Verdict{}, reason, detail
}

// withhold takes away the verdict, for a failure that is not the program's.
func (v *trial) withhold(failure *report.Failure) {
	v.Verdict, v.failure, v.reason = notPassed(failure.Status, nil), failure, string(failure.Status)
}

func invalid(message string) *report.Failure {
	return &report.Failure{Status: report.Invalid, Type: "InvalidJob", Message: message}
}

// grade compiles a job's program, and runs each of its tests. One test that the program
// surely fails decides the job, even if others have no verdict. The job's failure is that of
// the first such test that has one, or failing any such test, of the first without a verdict.
func grade(ctx context.Context, rt *capy.Runtime, j *job) (end ending) {
	began := time.Now()
	program, err := rt.Compile(ctx, "<string>", j.code)
	end.verdict.Passed, end.tests = true, []byte("[")
	if err != nil {
		end.failure = report.Describe(err)
		end.verdict = notPassed(end.failure.Status, nil)
		end.blame(j.asked.shortfall(rt, &end.result, err))
	}
	checker := compileChecker(ctx, rt, j)
	for i := range j.tests {
		end.tests = append(end.tests, '{')
		if id := j.tests[i].id; id != nil {
			end.tests = append(appendCompact(append(end.tests, `"id":`...), id), ',')
		}
		if err != nil || !end.verdict.Passed && (j.stopAtFailure || ctx.Err() != nil) {
			end.tests = append(end.verdict.appendPassed(end.tests), `,"reason":"skipped"},`...)
			continue
		}
		v := j.tests[i].run(ctx, rt, program, j, checker)
		end.add(&v)
		end.tests = append(v.appendMembers(end.tests, len(end.tests) > maxEvidence), "},"...)
	}
	end.tests[len(end.tests)-1] = ']'
	end.result.Duration = time.Since(began)
	return end
}

func (end *ending) add(v *trial) {
	switch {
	case v.IsFailure() && end.verdict.IsFailure():
		end.failure = cmp.Or(end.failure, v.failure)
	case v.IsFailure() || !v.Passed && end.verdict.Passed:
		end.verdict, end.failure = v.Verdict, v.failure
	}
	end.result.Ops, end.shortfall = end.result.Ops+v.result.Ops, cmp.Or(end.shortfall, v.shortfall)
	for _, gap := range v.result.Unsupported {
		if all := &end.result.Unsupported; len(*all) < capability.MaxUnsupported && !slices.Contains(*all, gap) {
			*all = append(*all, gap)
		}
	}
}

// run gives a test its verdict. A pass that rests on the program's own operators is probed by a second run.
func (t *test) run(ctx context.Context, rt *capy.Runtime, program *capy.Program, j *job, checker *checker) trial {
	options := capy.Options{}
	if t.code != "" {
		var err error
		if options.Then, err = rt.Compile(ctx, "<test>", t.code); err != nil {
			v := uncompiled(err)
			v.blame(j.asked.shortfall(rt, &v.result, err))
			return v
		} else if t.expectStdout == nil && t.expectValues == nil && onlyDefines(options.Then.Bytecode()) {
			return unrun(invalid("the test's code defines functions and calls none, so any program would pass"))
		}
	}
	v := t.attempt(ctx, rt, program, j, checker, options)
	if options.Probe = v.Passed && v.result.Grading.NeedsProbe; options.Probe {
		v.addProbe(new(t.attempt(ctx, rt, program, j, checker, options)))
	} else if !v.Passed && v.shortfall == "" {
		v.blame(j.asked.cutOutput(rt, &v.result, v.failure, maxShown))
	}
	return v
}

func (t *test) attempt(ctx context.Context, rt *capy.Runtime, program *capy.Program, j *job, checker *checker, test capy.Options) (v trial) {
	stdout, within := newComparer(t.expectStdout, *cmp.Or(t.exactStdout, new(j.exactStdout))), cmp.Or(t.tolerance, j.tolerance)
	if checker != nil && !t.needsValue() || within != nil && stdout.isChecked && !stdout.isExact {
		stdout.keepAll()
	}
	options := runOptions(t.inputsIn(j), t.stdinIn(j))
	options.Files = j.files
	options.Then, options.Probe, options.Stdout, options.Repr = test.Then, test.Probe, stdout, t.needsValue()
	options.EntryPoint, options.IsImported, options.IsTestImported = t.entryPoint, t.isImported, t.isTestImported
	if !t.needsValue() {
		options.Value = capy.NoValue
	}
	var err error
	v.result, err = rt.Run(ctx, program, options)
	v.failure = report.Describe(err)
	v.reason, v.detail = t.judge(&v, stdout, within, checker != nil)
	if v.Passed = v.reason == ""; v.Passed && checker != nil {
		checker.judge(ctx, &v, t.questionOn(j, v.result.JSON, string(stdout.head)))
	}
	if v.IsFailure() {
		v.Verdict = notPassed(report.StatusOf(v.failure), v.result.Unsupported)
	}
	if name := v.result.Grading.Hidden; name != "" && v.IsFailure() {
		v.Withheld, v.detail = doubtful, "the test got the builtin "+name+", and may have meant the program's function of that name"
	}
	if v.blame(j.asked.shortfall(rt, &v.result, err)); v.reason == "value" {
		v.blame(j.asked.lostValue(rt, &v.result))
	}
	v.result.Stdout = string(stdout.head[:min(len(stdout.head), maxShown+utf8.UTFMax)])
	v.shorten(rt.Limits().MaxOutput)
	return v
}

// uncompiled makes the job invalid if its test cannot be compiled, since that is not the program's fault.
func uncompiled(err error) trial {
	failure := report.Describe(err)
	if failure.Status == report.Error || failure.Status == report.Limit {
		failure.Status, failure.Type, failure.Message = report.Invalid, "InvalidJob", "the test's code cannot be compiled: "+failure.Message
	}
	return unrun(failure)
}

func unrun(failure *report.Failure) trial {
	var v trial
	v.withhold(failure)
	v.shorten(0)
	return v
}

// onlyDefines reports whether test code has functions, but neither runs anything nor has a name that would be run for it.
func onlyDefines(p *opcodes.Program) bool {
	hasCases := slices.ContainsFunc(p.Names, func(name string) bool { return strings.HasSuffix(name, "TestCase") })
	return len(p.Codes) > 1 && !hasCases && !slices.ContainsFunc(p.Codes[0].Instructions, func(in opcodes.Instruction) bool {
		switch in.Op() {
		case opcodes.Call, opcodes.CallKeywords, opcodes.CallUnpacked, opcodes.Raise:
			return true
		case opcodes.StoreGlobal:
			return strings.HasPrefix(p.Names[in.Arg()], "test_") || strings.HasPrefix(p.Names[in.Arg()], "Test")
		}
		return false
	})
}

func (v *trial) addProbe(probe *trial) {
	found := probe.result.Grading
	if !probe.Passed {
		v.blame(probe.shortfall)
	} else if found.Rigged != "" {
		v.reject("rigged", found.Rigged)
	} else if found.Doubtful != "" {
		v.Verdict, v.reason, v.detail = Verdict{Withheld: doubtful}, doubtful, found.Doubtful
	}
}

// judge finds what is wrong with a run. If there is a checker, it leaves the answer itself to that.
func (t *test) judge(v *trial, stdout *comparer, within *tolerance, hasChecker bool) (reason, detail string) {
	switch {
	case v.failure != nil:
		return string(v.failure.Status), ""
	case v.result.Final && t.code != "":
		return "final_answer", "final_answer ended the run before the test's code had finished"
	case hasChecker && !t.needsValue() && stdout.isFull():
		return "stdout", "the output is too long to give to the checker"
	case hasChecker && !t.needsValue() || stdout.matches():
	case within == nil || stdout.isExact || stdout.isFull():
		return "stdout", stdout.difference()
	default:
		if difference := within.stdoutDifference(string(stdout.head), *t.expectStdout); difference != "" {
			return "stdout", difference
		}
	}
	isRight := func(want []byte) bool {
		return bytes.Equal(v.result.JSON, want) || canonical(v.result.JSON) == canonical(want) || within != nil && within.allowsValue(v.result.JSON, want)
	}
	switch {
	case !t.needsValue():
	case v.result.JSON == nil:
		return "value", "JSON cannot hold the value, so it cannot be compared"
	case !hasChecker && t.expectValues != nil && !slices.ContainsFunc(t.expectValues, isRight):
		const most = 200
		return "value", fmt.Sprintf("expected %s but got %s",
			clip.Excerpt(string(appendCompact(nil, t.expectValues[0])), most), clip.Excerpt(string(v.result.JSON), most))
	}
	return "", ""
}

func (v *trial) shorten(maxOutput int) {
	r := &v.result
	if len(r.JSON) > maxShown {
		r.JSON = nil
	}
	for _, text := range []*string{&r.Stdout, &r.Stderr, &r.Repr} {
		kept := clip.Head(*text, lower(maxShown, maxOutput))
		*text, r.Truncated = kept, r.Truncated || len(kept) < len(*text)
	}
	if f := v.failure; f != nil {
		f.Message, f.Traceback = clip.Excerpt(f.Message, maxShown), clip.Excerpt(f.Traceback, maxShown)
	}
}

func (v *trial) appendMembers(dst []byte, isBrief bool) []byte {
	if dst = v.appendPassed(dst); v.Passed {
		return dst
	}
	dst = jsontext.AppendString(append(dst, `,"reason":`...), v.reason)
	if isBrief {
		return dst
	} else if v.detail != "" {
		dst = jsontext.AppendString(append(dst, `,"detail":`...), v.detail)
	}
	if failed := v.result.Grading.Failed; failed != "" {
		dst = append(dst, `,"failed":[`...)
		for name := range strings.FieldsSeq(failed) {
			dst = append(jsontext.AppendString(dst, name), ',')
		}
		dst[len(dst)-1] = ']'
	}
	return report.AppendMembers(append(dst, ','), &v.result, v.failure)
}
