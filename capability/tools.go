package capability

import (
	"slices"
	"strconv"
	"strings"
)

// NamesTool reports whether an entry of [Rules] covers a tool: it is the tool's name,
// "module.*" for a tool of that module, or All. All leaves final_answer alone.
func NamesTool(entry, name string) bool {
	module, isModule := strings.CutSuffix(entry, ".*")
	return entry == name || entry == All && name != FinalAnswer || isModule && isBelow(name, module)
}

// AllowsTool reports whether scripts get the tool of this name, which is dotted for one in a module.
func (p *Policy) AllowsTool(name string) bool {
	names := func(entry string) bool { return NamesTool(entry, name) }
	return !slices.ContainsFunc(p.rules.DenyTools, names) &&
		(p.rules.OnlyTools == nil || name == FinalAnswer || slices.ContainsFunc(p.rules.OnlyTools, names))
}

// ToolQuota returns how often a tool may be called, if that is limited. The most specific entry holds.
func (p *Policy) ToolQuota(name string) (calls int, isLimited bool) {
	if len(p.rules.ToolQuotas) == 0 {
		return 0, false
	}
	module, _, _ := strings.Cut(name, ".")
	for _, entry := range [...]string{name, module + ".*", All} {
		if calls, isLimited = p.rules.ToolQuotas[entry]; isLimited && NamesTool(entry, name) {
			return calls, true
		}
	}
	return 0, false
}

// RefuseCall words the host's refusal of one call of a tool.
func RefuseCall(name string, reason error) *Denial {
	return &Denial{
		Kind: ToolRefused, Name: name, Stage: StageRun, Cause: reason,
		Message: "The host refused this call of " + name + ": " + reason.Error(),
		Hint:    "The call was not made. Change it to meet the host's reason, or do without it.",
	}
}

// RefuseOverQuota words the denial of a call that a tool's quota has no room for.
func RefuseOverQuota(name string, quota int) *Denial {
	return &Denial{
		Kind: ToolQuota, Name: name, Stage: StageRun,
		Message: "The quota of calls of " + name + ", which is " + strconv.Itoa(max(quota, 0)) + ", is used up",
		Hint:    "The call was not made, and a later step gets no more. Go on with the results that you have.",
	}
}

// RefuseWithdrawn words the denial of a call of a tool that a variable has kept, and the host has taken away.
func RefuseWithdrawn(name string) *Denial {
	return &Denial{
		Kind: ToolRefused, Name: name, Stage: StageRun,
		Message: "The tool " + name + " is no longer offered", Hint: "The call was not made. Do without " + name + ".",
	}
}

// WrongCall returns a check's finding about a call of a tool, without the Message that says what is wrong.
func WrongCall(name, signature string) *Denial {
	return &Denial{Kind: ToolArguments, Name: name, Stage: StageCompile, Hint: "Its signature is " + signature}
}
