package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/limitflags"
	"github.com/capy/capy/internal/ucd"
)

// policyFile is the format of --policy FILE.json.
type policyFile struct {
	capability.Rules
	// Extends names the preset that the rules add to.
	Extends json.RawMessage            `json:"extends"`
	Limits  map[string]json.RawMessage `json:"limits"`
}

func preset(name string) (rules capability.Rules, limits capability.Limits, ok bool) {
	switch name {
	case "default":
		return capability.DefaultRules(), capability.DefaultLimits(), true
	case "grading":
		return capability.GradingRules(), capability.GradingLimits(), true
	case "smolagents":
		return capability.SmolagentsRules(), capability.SmolagentsLimits(), true
	}
	return rules, limits, false
}

// load returns the preset of this name, or reads the file.
func load(name string) (capability.Rules, capability.Limits, error) {
	rules, limits, ok := preset(name)
	if ok {
		return rules, limits, nil
	}
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("no such file, and the presets are default, grading and smolagents")
	}
	if err == nil {
		rules, limits, err = parseFile(toUTF8(data))
	}
	if err != nil {
		err = fmt.Errorf("policy %s: %w", name, err)
	}
	return rules, limits, err
}

func parseFile(data []byte) (rules capability.Rules, limits capability.Limits, err error) {
	var file policyFile
	if err := decodeStrictly(data, &file); err != nil {
		return rules, limits, err
	}
	rules, limits, ok := preset(strings.Trim(string(file.Extends), `"`))
	if !ok && file.Extends != nil {
		return rules, limits, fmt.Errorf(`"extends" must be "default", "grading" or "smolagents", not %s`, file.Extends)
	}
	if err := checkNames(file.Rules); err != nil {
		return rules, limits, err
	}
	if !ok {
		rules, limits = bareRules(file.Rules), capability.DefaultLimits()
	}
	extend(&rules, file.Rules)
	err = limitflags.Set(&limits, file.Limits)
	return rules, limits, err
}

// checkNames refuses an entry that could match nothing, such as "eval, exec" or "len" for __len__.
func checkNames(rules capability.Rules) error {
	for _, name := range slices.Concat(rules.DunderMethods, rules.DunderAttributes) {
		if name != capability.All && !capability.IsDunder(name) {
			return fmt.Errorf("%q is not a dunder: write it in full, as in __len__", name)
		}
	}
	for name, calls := range rules.ToolQuotas {
		if calls < 0 {
			return fmt.Errorf("the quota of the tool %q cannot be negative", name)
		}
	}
	isStray := func(r rune) bool { return !ucd.IsXIDContinue(r) && r != '.' }
	for _, name := range slices.Concat(rules.Imports, rules.DunderMethods, rules.DunderAttributes, rules.AllowBuiltins, rules.DenyBuiltins, rules.StaticTools, ToolEntries(rules)) {
		if name == "" || name != capability.All && strings.ContainsFunc(strings.TrimSuffix(name, ".*"), isStray) {
			return fmt.Errorf("%q is not a name: give one to an entry, without spaces", name)
		}
	}
	return nil
}

// ToolEntries returns the names and patterns by which rules withhold or limit tools.
func ToolEntries(rules capability.Rules) []string {
	return slices.Concat(rules.OnlyTools, rules.DenyTools, slices.Sorted(maps.Keys(rules.ToolQuotas)))
}

// bareRules is where a file that extends nothing starts: no modules, and what
// every preset has for the lists that the file leaves out.
func bareRules(file capability.Rules) (rules capability.Rules) {
	defaults := capability.DefaultRules()
	if file.DunderMethods == nil {
		rules.DunderMethods = defaults.DunderMethods
	}
	if file.StaticTools == nil {
		rules.StaticTools = defaults.StaticTools
	}
	return rules
}

func decodeStrictly(data []byte, file *policyFile) error {
	if err := checkObject(data); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return explainJSON(decoder.Decode(file))
}

// toUTF8 obeys and drops a byte order mark.
func toUTF8(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // it replaces what it cannot decode
	return text
}
