package job

import (
	"slices"
	"strings"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
)

// Within returns a worker that allows only what both ceiling and the wanted rules and limits allow.
// It gives no verdict on a job whose result the ceiling has changed, and says why.
func Within(ceiling *capy.Runtime, rules capability.Rules, limits capability.Limits) (Worker, error) {
	wanted := capability.NewPolicy(rules)
	policy := lowerPolicy(ceiling.Policy(), wanted)
	rt, err := ceiling.WithoutTopLevelAwait().With(policy, lowerLimits(ceiling.Limits(), limits))
	return Worker{Runtime: rt, files: fileGrant{isRefused: !ceiling.Policy().HasFiles()}, asked: &asked{wanted, limits, rules.MathNames && !policy.Rules().MathNames}}, err
}

func lowerLimits(ceiling, wanted capability.Limits) capability.Limits {
	return capability.Limits{
		Timeout:   lower(ceiling.Timeout, wanted.Timeout),
		MaxOps:    lower(ceiling.MaxOps, wanted.MaxOps),
		MaxMemory: lower(ceiling.MaxMemory, wanted.MaxMemory),
		MaxDepth:  lower(ceiling.MaxDepth, wanted.MaxDepth),
		MaxOutput: lower(ceiling.MaxOutput, wanted.MaxOutput),
		MaxResult: lower(ceiling.MaxResult, wanted.MaxResult),
		MaxSource: lower(ceiling.MaxSource, wanted.MaxSource),
	}
}

// lower returns the stricter of two limits, where zero is none.
func lower[T ~int | ~int64](ceiling, wanted T) T {
	if wanted > 0 && (ceiling == 0 || wanted < ceiling) {
		return wanted
	}
	return ceiling
}

func lowerQuotas(ceiling, wanted *capability.Policy) map[string]int {
	quotas := map[string]int{}
	for _, pair := range [][2]*capability.Policy{{ceiling, wanted}, {wanted, ceiling}} {
		for entry, calls := range pair[0].Rules().ToolQuotas {
			if other, isLimited := pair[1].ToolQuota(entry); isLimited {
				calls = min(calls, other)
			}
			quotas[entry] = calls
		}
	}
	return quotas
}

func lowerPolicy(ceiling, wanted *capability.Policy) *capability.Policy {
	a, b := ceiling.Rules(), wanted.Rules()
	rules := capability.Rules{
		DunderMethods:    common(a.DunderMethods, b.DunderMethods),
		DunderAttributes: common(a.DunderAttributes, b.DunderAttributes),
		// Being static would grant the call of a dunder, which is not the submitter's to grant.
		StaticTools:  append(a.StaticTools, slices.DeleteFunc(b.StaticTools, capability.IsDunder)...),
		MathNames:    b.MathNames && (a.MathNames || ceiling.AllowsImport("math")),
		ScratchFiles: a.ScratchFiles && b.ScratchFiles,
		// The tools that the ceiling withholds are gone from its runtime already.
		OnlyTools: b.OnlyTools, DenyTools: b.DenyTools, ToolQuotas: lowerQuotas(ceiling, wanted),
	}
	// An entry's wildcard is allowed, as if it were a name, only by a wildcard that covers it.
	for _, entry := range slices.Concat(a.Imports, b.Imports) {
		for entry != "" && (!ceiling.AllowsImport(entry) || !wanted.AllowsImport(entry)) {
			entry = entry[:max(strings.LastIndexByte(entry, '.'), 0)]
		}
		if entry != "" {
			rules.Imports = append(rules.Imports, entry)
		}
	}
	denied := slices.Concat(a.DenyBuiltins, b.DenyBuiltins)
	for _, name := range slices.Concat(a.AllowBuiltins, b.AllowBuiltins, denied) {
		switch {
		case name == capability.All:
		case ceiling.AllowsBuiltin(name) && wanted.AllowsBuiltin(name):
			rules.AllowBuiltins = append(rules.AllowBuiltins, name)
		default:
			rules.DenyBuiltins = append(rules.DenyBuiltins, name)
		}
	}
	if slices.Contains(denied, capability.All) {
		rules.DenyBuiltins = append(rules.DenyBuiltins, capability.All)
	} else if slices.Contains(a.AllowBuiltins, capability.All) && slices.Contains(b.AllowBuiltins, capability.All) {
		rules.AllowBuiltins = append(rules.AllowBuiltins, capability.All)
	}
	return capability.NewPolicy(rules)
}

// common returns the names that both lists cover.
func common(a, b []string) []string {
	if slices.Contains(a, capability.All) {
		return b
	} else if slices.Contains(b, capability.All) {
		return a
	}
	return slices.DeleteFunc(a, func(name string) bool { return !slices.Contains(b, name) })
}
