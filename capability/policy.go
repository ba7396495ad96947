// Package capability holds what a program may do (Policy), how much of it
// (Limits), and the wording of each refusal.
//
// The compiler and the VM both ask this package, so a rule or a denial's message is written once,
// here. It imports nothing else of capy's. A [Policy] never changes once it is made, and any
// number of runs may share it.
package capability

import (
	"maps"
	"slices"
	"strings"
)

// All, as a name in any list of [Rules] but StaticTools, stands for every name.
const All = "*"

// Rules is the editable description of a policy, and the format of a policy file.
type Rules struct {
	// Imports lists the authorised modules. "a.b" authorises a and a.b, and
	// "a.*" also everything below a.
	Imports []string `json:"imports"`
	// DunderMethods may be called by name.
	DunderMethods []string `json:"dunder_methods"`
	// DunderAttributes may be read, written and deleted.
	DunderAttributes []string `json:"dunder_attributes"`
	// AllowBuiltins grants builtins that are withheld by default.
	AllowBuiltins []string `json:"allow_builtins"`
	// DenyBuiltins withholds builtins. A name listed here wins over a grant,
	// and a granted name wins over All.
	DenyBuiltins []string `json:"deny_builtins"`
	// StaticTools cannot be rebound as globals, and may be called even when
	// their names are dunders.
	StaticTools []string `json:"static_tools"`
	// MathNames predefines sqrt, floor and the other math functions that
	// smolagents offers without an import.
	MathNames bool `json:"math_names"`
	// ScratchFiles gives each run an empty file system in its own memory. With it come
	// open and the modules that [FileModules] lists. A mount implies it.
	ScratchFiles bool `json:"scratch_files,omitempty"`
	// OnlyTools, unless it is nil, lists the only tools that scripts get. A tool in a
	// module is "shop.price", and "shop.*" is all of them. final_answer need not be listed.
	OnlyTools []string `json:"only_tools,omitzero"`
	// DenyTools withholds tools, also those that OnlyTools lists.
	DenyTools []string `json:"deny_tools,omitempty"`
	// ToolQuotas bounds the calls of each tool in one run, or in all the steps of one executor.
	// "shop.*" and All give each tool that they cover a quota of its own.
	ToolQuotas map[string]int `json:"tool_quotas,omitempty"`
}

// FinalAnswer is the static tool that ends a run with a value.
const FinalAnswer = "final_answer"

// builtinModules lists every module that capy has. A hint must not offer to grant any other.
const builtinModules = `__future__ abc array ast asyncio base64 binascii bisect builtins calendar cmath codecs
	collections collections.abc concurrent.futures contextlib copy csv dataclasses datetime decimal difflib doctest enum
	fnmatch fractions functools gc graphlib gzip hashlib heapq hmac html html.entities html.parser inspect io itertools
	json json.decoder json.encoder keyword logging math numbers operator pprint queue random re secrets stat statistics
	string string.templatelib struct sys textwrap threading time traceback types typing unicodedata unittest
	unittest.async_case unittest.case unittest.loader unittest.mock unittest.result unittest.runner unittest.suite
	unittest.util urllib.parse uuid warnings xml.etree.ElementTree zlib zoneinfo`

// HasModule reports whether capy has a module of this dotted name, authorised or not.
func HasModule(name string) bool {
	for module := range strings.FieldsSeq(builtinModules) {
		if module == name || isBelow(module, name) {
			return true
		}
	}
	return false
}

// DefaultRules authorises every built-in module.
func DefaultRules() Rules { return presetRules(builtinModules) }

// SmolagentsRules matches the defaults of smolagents' local executor. Use it
// with [SmolagentsLimits].
func SmolagentsRules() Rules {
	rules := presetRules("collections datetime itertools math queue random re stat statistics time unicodedata")
	rules.MathNames = true
	return rules
}

// SmolagentsLimits is [DefaultLimits] with smolagents' cap on printed output.
func SmolagentsLimits() Limits {
	limits := DefaultLimits()
	limits.MaxOutput = 50_000
	return limits
}

// GradingRules lets a program do all that it could in CPython, as far as that stays inside the VM. It grants
// every module, dunder and builtin, and an empty file system in memory, and has no final_answer. Use it with [GradingLimits].
func GradingRules() Rules {
	return Rules{
		Imports: []string{All}, DunderMethods: []string{All}, DunderAttributes: []string{All},
		AllowBuiltins: []string{All}, DenyBuiltins: []string{FinalAnswer}, ScratchFiles: true,
	}
}

// GradingLimits is [DefaultLimits] with 1 GiB of memory.
func GradingLimits() Limits {
	limits := DefaultLimits()
	limits.MaxMemory = 1 << 30
	return limits
}

func presetRules(imports string) Rules {
	return Rules{
		Imports:       strings.Fields(imports),
		DunderMethods: []string{"__init__", "__repr__", "__str__"},
		StaticTools:   []string{FinalAnswer},
	}
}

// Policy answers what a program may do. It is immutable.
type Policy struct {
	rules Rules // every list is sorted
}

// NewPolicy returns the policy that rules describes. It keeps no reference to rules.
func NewPolicy(rules Rules) *Policy {
	p := &Policy{rules.clone()}
	for _, list := range p.rules.lists() {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return p
}

// Rules returns a copy of the policy's rules.
func (p *Policy) Rules() Rules { return p.rules.clone() }

func (r *Rules) lists() [8]*[]string {
	return [...]*[]string{&r.Imports, &r.DunderMethods, &r.DunderAttributes, &r.AllowBuiltins, &r.DenyBuiltins, &r.StaticTools, &r.OnlyTools, &r.DenyTools}
}

func (r Rules) clone() Rules {
	for _, list := range r.lists() {
		*list = slices.Clone(*list)
	}
	r.ToolQuotas = maps.Clone(r.ToolQuotas)
	return r
}

// IsDunder reports whether name, which must be in NFKC form, starts and ends
// with two underscores.
func IsDunder(name string) bool {
	return strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}

// AllowsAttribute reports whether an attribute may be read, written or deleted.
func (p *Policy) AllowsAttribute(name string) bool {
	return !IsDunder(name) || covers(p.rules.DunderAttributes, name)
}

// AllowsCall reports whether a method or function of this name may be called.
func (p *Policy) AllowsCall(name string) bool {
	return !IsDunder(name) || covers(p.rules.DunderMethods, name) || p.IsStaticTool(name)
}

// IsStaticTool reports whether name is protected from being rebound as a global.
func (p *Policy) IsStaticTool(name string) bool { return has(p.rules.StaticTools, name) }

// AllowsBuiltin reports whether the builtin of this name is available.
func (p *Policy) AllowsBuiltin(name string) bool {
	switch {
	case has(p.rules.DenyBuiltins, name):
		return false
	case has(p.rules.AllowBuiltins, name):
		return true
	case has(p.rules.DenyBuiltins, All):
		return false
	}
	switch name {
	case "eval", "exec", "compile", "globals", "locals", "open", "__import__":
		return has(p.rules.AllowBuiltins, All) || name == "open" && p.HasFiles()
	}
	return true
}

// HasFinalAnswer reports whether final_answer is predefined. It is unless DenyBuiltins has that very name and StaticTools lacks it.
func (p *Policy) HasFinalAnswer() bool {
	return !has(p.rules.DenyBuiltins, FinalAnswer) || p.IsStaticTool(FinalAnswer)
}

// AllowsImport reports whether the module with this dotted name is authorised.
func (p *Policy) AllowsImport(name string) bool {
	if covers(p.rules.Imports, name) || p.HasFiles() && isFileModule(name) {
		return true
	}
	for _, entry := range p.rules.Imports {
		if isBelow(entry, name) {
			return true
		}
		if parent, ok := strings.CutSuffix(entry, ".*"); ok && isBelow(name, parent) {
			return true
		}
	}
	return false
}

func isBelow(name, parent string) bool {
	return len(name) > len(parent) && name[len(parent)] == '.' && strings.HasPrefix(name, parent)
}

func covers(sorted []string, name string) bool { return has(sorted, name) || has(sorted, All) }

func has(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}
