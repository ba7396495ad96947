package mcpserver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
)

// describe tells a model what it may write under this runtime.
func describe(runtime *capy.Runtime) string {
	var b strings.Builder
	lacking := "files, network, processes"
	if runtime.Policy().HasFiles() {
		lacking = "network, processes"
	}
	b.WriteString("Run Python 3.14 in a sandbox. Returns what it prints and the value of its last statement. " +
		"An image in that value, as bytes or as a block from a function, is shown to you. Top-level await works. " +
		"Variables, functions and imports are kept between calls, also after an error; reset=true clears them. " +
		"There are no " + lacking + " or modules other than those below (no numpy or pandas).\n\n")
	fmt.Fprintf(&b, "Modules: %s.\n\nRules:\n", listed(modules(runtime)))
	for _, rule := range slices.Concat(rules(runtime.Policy()), files(runtime), limits(runtime.Limits())) {
		b.WriteString("- " + rule + ".\n")
	}
	return b.String() + functions(runtime)
}

// maxStubs is the most bytes of signatures that a description holds. It is part of every prompt.
const maxStubs = 4000

func functions(runtime *capy.Runtime) string {
	names, stubs, policy := runtime.ToolNames(), runtime.Stubs(), runtime.Policy()
	if len(names) == 0 {
		return ""
	}
	text := "\nThese functions are predefined and cannot be rebound. Call them plainly, in loops if you like. One that fails raises RuntimeError.\n"
	if policy.AllowsImport("asyncio") {
		text += "To make calls at the same time: import asyncio; results = await asyncio.gather(*[f(x) for x in items]).\n"
	}
	var quotas []string
	for _, name := range names {
		if calls, isLimited := policy.ToolQuota(name); isLimited {
			quotas = append(quotas, fmt.Sprintf("%s %d", name, calls))
		}
	}
	if quotas != nil {
		text += "Calls allowed in the whole session: " + listed(quotas) + ".\n"
	}
	if len(stubs) <= maxStubs || !policy.AllowsBuiltin("help") {
		return text + "\n" + stubs
	}
	return text + "Look a function up before you use it: help(name) prints its signature and description, " +
		"and help(\"some words\") those of the functions that match.\n\n" + listed(names) + "\n"
}

func listed(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}

// modules lists those that are both authorised and there.
func modules(runtime *capy.Runtime) []string {
	policy := runtime.Policy()
	names := slices.Concat(capy.DefaultRules().Imports, policy.Imports(), []string{"sys"})
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".*")
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !runtime.HasModule(name) || !policy.AllowsImport(name) })
}

func rules(policy *capy.Policy) (lines []string) {
	granted := policy.Rules()
	if !slices.Contains(granted.DunderAttributes, capability.All) {
		lines = append(lines, "Do not read or write dunder attributes such as x.__class__ or x.__dict__; use type(x), vars(x) and "+
			"type(x).__name__. Other exceptions: "+listed(granted.DunderAttributes))
	}
	if !slices.Contains(granted.DunderMethods, capability.All) {
		lines = append(lines, "You may define dunder methods, but use them through syntax and builtins: len(x), not x.__len__(). "+
			"Callable by name: "+listed(granted.DunderMethods))
	}
	withheld := slices.Concat([]string{"eval", "exec", "compile", "globals", "locals", "open", "__import__"}, granted.DenyBuiltins)
	slices.Sort(withheld)
	if withheld = slices.DeleteFunc(slices.Compact(withheld), policy.AllowsBuiltin); slices.Contains(withheld, capability.All) {
		return append(lines, "The only builtins are: "+listed(granted.AllowBuiltins))
	}
	return append(lines, "Withheld builtins: "+listed(withheld))
}

func files(runtime *capy.Runtime) (lines []string) {
	if runtime.Policy().HasFiles() {
		lines = append(lines, "Files that you write in the working directory or /tmp are kept in memory between calls, until reset=true erases them")
	}
	access := map[capy.MountMode]string{
		capy.ReadOnly: "read", capy.Overlay: "read, and change in a copy of your own", capy.WriteThrough: "read and change",
	}
	for _, mount := range runtime.Mounts() {
		lines = append(lines, mount.Path+" has files that you may "+access[mount.Mode])
	}
	return lines
}

func limits(l capy.Limits) (lines []string) {
	if l.Timeout > 0 {
		lines = append(lines, fmt.Sprintf("A call may take %v", l.Timeout))
	}
	if l.MaxMemory > 0 {
		lines = append(lines, fmt.Sprintf("All that is kept may take %.4g MiB", float64(l.MaxMemory)/(1<<20)))
	}
	if l.MaxOutput > 0 {
		lines = append(lines, fmt.Sprintf("Output is cut to %d characters", l.MaxOutput))
	}
	return lines
}
