package job

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/report"
)

// byCeiling is the cause of a verdict that is withheld because the worker allows less than the submitter asked for.
const byCeiling = "worker_ceiling"

// asked is the policy and limits with which a job would have run in its submitter's process.
// It is nil there, and its methods then find nothing.
type asked struct {
	policy *capability.Policy
	limits capability.Limits
	// lacksMathNames is set if the worker does not predefine them. No run shows whether that mattered.
	lacksMathNames bool
}

// shortfall says how rt, by allowing less than was asked, changed a run or a compilation
// that ended so. It is empty if the outcome is the submitter's own.
func (a *asked) shortfall(rt *capy.Runtime, result *capy.Result, err error) string {
	if a == nil {
		return ""
	}
	switch err := err.(type) {
	case *capability.LimitError:
		if text := a.lowerLimit(rt, err.Kind); text != "" {
			return text
		}
	case *capy.Exception:
		if name, _, _ := strings.Cut(strings.TrimPrefix(err.Message, "name '"), "'"); err.Type == "NameError" && a.policy.IsStaticTool(name) {
			return "the worker lacks the batch's tool " + name
		}
	case *capability.Denial:
		if a.allows(err) {
			return describeRefused(err.Name)
		}
	}
	// A script can catch a refused import, which then shows only here.
	for _, name := range result.Grading.Unimported {
		if a.refusesModule(rt.Policy(), name) {
			return describeRefused(name)
		}
	}
	if a.policy.HasFiles() && slices.Contains(result.Unsupported, "files") {
		return describeRefused("files")
	}
	if a.lacksMathNames {
		return "the worker's policy refuses math, whose names the batch's predefines"
	}
	return ""
}

// refusesModule reports whether a module could be imported under the policy that was asked for, but not under this one.
func (a *asked) refusesModule(policy *capability.Policy, name string) bool {
	return a.policy.AllowsImport(name) && a.policy.HasModule(name) && (!policy.AllowsImport(name) || !policy.HasModule(name))
}

// allows reports whether the policy that was asked for would have let through what was denied.
func (a *asked) allows(denial *capability.Denial) bool {
	switch denial.Kind {
	case capability.DunderAttribute:
		return a.policy.AllowsAttribute(denial.Name)
	case capability.DunderCall:
		return a.policy.AllowsCall(denial.Name)
	case capability.Builtin:
		return a.policy.AllowsBuiltin(denial.Name)
	case capability.Process:
		return false
	case capability.ToolAssignment:
		return !a.policy.IsStaticTool(denial.Name)
	}
	return a.policy.AllowsImport(denial.Name)
}

// lowerLimit describes the limit of this kind, if rt's is lower than was asked.
func (a *asked) lowerLimit(rt *capy.Runtime, kind capability.LimitKind) string {
	switch given := rt.Limits(); kind {
	case capability.Timeout:
		return describeLower("timeout", given.Timeout, a.limits.Timeout)
	case capability.Operations:
		return describeLower("max_ops", given.MaxOps, a.limits.MaxOps)
	case capability.Memory:
		return describeLower("max_memory", given.MaxMemory, a.limits.MaxMemory)
	case capability.Depth:
		return describeLower("max_depth", given.MaxDepth, a.limits.MaxDepth)
	case capability.SourceSize:
		return describeLower("max_source", given.MaxSource, a.limits.MaxSource)
	case capability.ResultSize:
		return describeLower("max_result", given.MaxResult, a.limits.MaxResult)
	}
	return ""
}

// cutOutput is shortfall for the texts that a result shows. most, unless it is zero, is what they are cut to in any case.
func (a *asked) cutOutput(rt *capy.Runtime, result *capy.Result, failure *report.Failure, most int) string {
	given := rt.Limits().MaxOutput
	if a == nil || given == 0 || most > 0 && given >= most {
		return ""
	}
	isCut := result.Truncated && max(len(result.Stdout), len(result.Stderr), len(result.Repr)) > given-utf8.UTFMax
	if isCut || failure != nil && failure.Status == report.Error && len(failure.Message) > given {
		return describeLower("max_output", given, a.limits.MaxOutput)
	}
	return ""
}

// lostValue is shortfall for a last assignment's value, which is left out when handing it over meets any limit.
func (a *asked) lostValue(rt *capy.Runtime, result *capy.Result) string {
	if a == nil || !result.ValueOmitted {
		return ""
	}
	kinds := []capability.LimitKind{capability.ResultSize, capability.Memory}
	if given := rt.Limits(); given.Timeout > 0 && result.Duration >= given.Timeout {
		kinds = []capability.LimitKind{capability.Timeout}
	} else if given.MaxOps > 0 && result.Ops >= given.MaxOps {
		kinds = []capability.LimitKind{capability.Operations}
	}
	for _, kind := range kinds {
		if text := a.lowerLimit(rt, kind); text != "" {
			return text
		}
	}
	return ""
}

func describeRefused(name string) string {
	return "the worker's policy refuses " + name + ", which the batch's allows"
}

func describeLower[T ~int | ~int64](name string, given, wanted T) string {
	switch {
	case given == wanted:
		return ""
	case wanted == 0:
		return fmt.Sprintf("the worker's %s is %v, and the batch has none", name, given)
	}
	return fmt.Sprintf("the worker's %s is %v, and the batch's is %v", name, given, wanted)
}
