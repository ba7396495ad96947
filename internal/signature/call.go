package signature

import (
	"fmt"
	"slices"
	"strings"
)

// Call is what is known of a call.
type Call struct {
	Positional []Value
	// Keywords holds the names of Named.
	Keywords []string
	Named    []Value
	// IsUnpacked says that there are further arguments, from * or **.
	IsUnpacked bool
}

// Bind returns the index of the parameter that takes each positional and then each named argument, or -1
// where none does. If the call does not fit, problem says why, in words that follow the function's name.
func (f *Function) Bind(call Call) (indexes []int, problem string) {
	if given := len(call.Positional); given > len(f.Parameters) && f.Rest == nil {
		return nil, fmt.Sprintf("takes at most %d positional arguments but %d were given", len(f.Parameters), given)
	}
	isBound := make([]bool, len(f.Parameters))
	for i := range call.Positional {
		if indexes = append(indexes, -1); i < len(f.Parameters) {
			indexes[i], isBound[i] = i, true
		}
	}
	var others []string
	for _, keyword := range call.Keywords {
		i := slices.IndexFunc(f.Parameters, func(p Parameter) bool { return !f.IsPositionalOnly && (p.Name == keyword || p.Key == keyword) })
		switch indexes = append(indexes, i); {
		case i < 0:
			others = append(others, keyword)
		case isBound[i]:
			return nil, "got multiple values for argument '" + keyword + "'"
		default:
			isBound[i] = true
		}
	}
	for _, keyword := range others {
		if problem := f.refuseExtra(keyword, isBound, call.IsUnpacked); problem != "" {
			return nil, problem
		}
	}
	for i, p := range f.Parameters {
		if !isBound[i] && !p.IsOptional && !call.IsUnpacked {
			return nil, "missing required argument: '" + p.Name + "'"
		}
	}
	return indexes, ""
}

// refuseExtra refuses a keyword that no parameter has, if those are forbidden. Where they are only tolerated, it
// refuses a slip for a parameter that was not given: the tool might ignore it, and answer another question.
func (f *Function) refuseExtra(keyword string, isBound []bool, mayBindMore bool) (problem string) {
	if f.Extras == ExtrasInvited || f.Extras == ExtrasTolerated && mayBindMore ||
		slices.ContainsFunc(f.Patterns, func(p Pattern) bool { return p.MatchString(keyword) }) {
		return ""
	}
	problem = "got an unexpected keyword argument '" + keyword + "'"
	for i, p := range f.Parameters {
		if !isBound[i] && !f.IsPositionalOnly && IsSlip(keyword, p.Name) {
			return problem + ". Did you mean '" + p.Name + "'?"
		}
	}
	if f.Extras == ExtrasTolerated {
		return ""
	}
	return problem
}

// Check says why a call must be wrong, or returns "" if it may be right.
func (f *Function) Check(call Call) string {
	indexes, problem := f.Bind(call)
	arguments := slices.Concat(call.Positional, call.Named)
	var m matcher
	for i := 0; i < len(indexes) && problem == ""; i++ {
		p := Parameter{Name: "*args", Type: f.Rest}
		if indexes[i] >= 0 {
			p = f.Parameters[indexes[i]]
		} else if i >= len(call.Positional) {
			continue
		}
		if mismatch := m.argumentMismatch(&p, arguments[i]); mismatch != "" {
			problem = "argument '" + p.Name + "'" + mismatch
		}
	}
	if problem == "" {
		return ""
	}
	return f.QualifiedName() + "() " + problem
}

// IsSlip reports whether typed looks like a mistyping of name: the same but for case and
// underscores, and in a name of some length for one letter or one swap.
func IsSlip(typed, name string) bool {
	const leastLength = 4
	fold := func(text string) string { return strings.ToLower(strings.ReplaceAll(NearestName(text), "_", "")) }
	a, b := fold(typed), fold(name)
	if a == b || len(b) < leastLength {
		return a == b && a != ""
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
