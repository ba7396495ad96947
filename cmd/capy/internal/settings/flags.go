// Package settings turns the command's flags and policy files into a policy and limits.
//
// Every subcommand gets them from here, so a flag means the same in each. A flag wins over a
// policy file. An unknown or repeated field of a file is an error, so that a typing mistake cannot
// quietly change the policy.
package settings

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/limitflags"
	"github.com/spf13/pflag"
)

// Flags holds the flags that every command takes.
type Flags struct {
	set        *pflag.FlagSet
	policy     string
	pythonPath []string
	mounts     []string
	quota      int64
	grants     capability.Rules
	limits     capability.Limits
}

// AddFlags declares the flags in set.
func AddFlags(set *pflag.FlagSet) *Flags {
	f := &Flags{set: set, limits: capability.DefaultLimits(), quota: capability.DefaultQuota}
	set.StringVar(&f.policy, "policy", "default", "the `policy`: default, grading (what capy grade uses), smolagents or FILE.json")
	set.StringSliceVar(&f.grants.Imports, "allow-import", nil, "authorise a `module`; a.* includes those below a, and * is all")
	set.StringSliceVar(&f.grants.DunderMethods, "allow-dunder", nil, "let the dunder method `name` be called; * is all")
	set.StringSliceVar(&f.grants.DunderAttributes, "allow-dunder-attr", nil, "let the dunder attribute `name` be read and written; * is all")
	set.StringSliceVar(&f.grants.AllowBuiltins, "allow-builtin", nil, "grant the withheld builtin `name`; * is all")
	set.StringSliceVar(&f.grants.DenyBuiltins, "deny-builtin", nil, "withhold the builtin `name`; * is all")
	set.StringSliceVar(&f.grants.OnlyTools, "only-tool", nil, "offer only the tool `name`, and any others that are given so")
	set.StringSliceVar(&f.grants.DenyTools, "deny-tool", nil, "withhold the tool `name`; * is all")
	set.StringToIntVar(&f.grants.ToolQuotas, "tool-quota", nil, "allow a tool N calls in a run or a session: `NAME=N`; * is each tool")
	set.Lookup("tool-quota").DefValue = "" // or the help would show an empty list
	set.BoolVar(&f.grants.ScratchFiles, "scratch-files", false, "give each run an empty file system in memory, with open, os and pathlib")
	set.StringArrayVar(&f.mounts, "mount", nil, "show a directory to scripts, read-only: `DIR:/PATH`; add :overlay or :rw to allow writing")
	set.Var(limitflags.Size(&f.quota), "mount-quota", "the bytes that one run may add to each :rw mount")
	set.StringArrayVar(&f.pythonPath, "python-path", nil, "let scripts import the pure-Python packages in this `directory`")
	for _, l := range limitflags.Of(&f.limits) {
		set.Var(l.Value, l.Name, l.Usage)
	}
	return f
}

// PreferPreset chooses the preset that holds if --policy was not given. It must come before Config.
func (f *Flags) PreferPreset(name string) {
	if !f.set.Changed("policy") {
		f.policy = name
	}
}

// PolicyFile returns the name of the policy's file, which is empty for a preset.
func (f *Flags) PolicyFile() string {
	if _, _, isPreset := preset(f.policy); isPreset {
		return ""
	}
	return f.policy
}

// NamedTool returns a name or a pattern in the flags that needs a tool to match it, or "".
func (f *Flags) NamedTool() string {
	for _, entry := range ToolEntries(f.grants) {
		if entry != capability.All && entry != capability.FinalAnswer {
			return entry
		}
	}
	return ""
}

// Config returns the policy and limits, once the flags are parsed. A flag wins over a policy file.
func (f *Flags) Config() (capy.Config, error) {
	rules, limits, err := load(f.policy)
	if err != nil {
		return capy.Config{}, err
	}
	if err := checkNames(f.grants); err != nil {
		return capy.Config{}, err
	}
	rules.DenyBuiltins = slices.DeleteFunc(rules.DenyBuiltins, func(name string) bool {
		return slices.Contains(f.grants.AllowBuiltins, name)
	})
	extend(&rules, f.grants)
	for _, l := range limitflags.Of(&limits) {
		if flag := f.set.Lookup(l.Name); flag.Changed {
			if err := l.Value.Set(flag.Value.String()); err != nil {
				return capy.Config{}, err
			}
		}
	}
	var trees []fs.FS
	for _, directory := range f.pythonPath {
		if info, err := os.Stat(directory); err != nil || !info.IsDir() {
			return capy.Config{}, fmt.Errorf("--python-path: %q is not a directory", directory)
		}
		trees = append(trees, os.DirFS(directory))
	}
	mounts := make([]capy.Mount, len(f.mounts))
	for i, flag := range f.mounts {
		if mounts[i], err = openMount(flag, f.quota); err != nil {
			return capy.Config{}, err
		}
	}
	return capy.Config{Policy: capability.NewPolicy(rules), Limits: &limits, PythonPath: trees, Mounts: mounts}, nil
}

func extend(rules *capability.Rules, more capability.Rules) {
	rules.Imports = append(rules.Imports, more.Imports...)
	rules.DunderMethods = append(rules.DunderMethods, more.DunderMethods...)
	rules.DunderAttributes = append(rules.DunderAttributes, more.DunderAttributes...)
	rules.AllowBuiltins = append(rules.AllowBuiltins, more.AllowBuiltins...)
	rules.DenyBuiltins = append(rules.DenyBuiltins, more.DenyBuiltins...)
	rules.StaticTools = append(rules.StaticTools, more.StaticTools...)
	rules.MathNames = rules.MathNames || more.MathNames
	rules.ScratchFiles = rules.ScratchFiles || more.ScratchFiles
	rules.DenyTools = append(rules.DenyTools, more.DenyTools...)
	if more.OnlyTools != nil {
		rules.OnlyTools = more.OnlyTools
	}
	if rules.ToolQuotas == nil {
		rules.ToolQuotas = more.ToolQuotas
	} else {
		maps.Copy(rules.ToolQuotas, more.ToolQuotas)
	}
}
