package main

import (
	"slices"
	"strings"

	"github.com/capy/capy"
)

// adviceFor says what to do about a state that does not restore.
func adviceFor(restoring error) string {
	const (
		afresh    = ", or move the file away to start afresh."
		sameFlags = "Give the flags and the tools that it was saved with" + afresh
	)
	switch e := restoring.(type) {
	case *capy.LimitError:
		return "Raise --max-memory or --timeout" + afresh
	case *capy.Denial:
		return sameFlags
	case *capy.StateError: // only its words tell the causes apart
		if containsAny(e.Reason, "this executor lacks", "needs a mount", "the policy grants none", "No module named") {
			return sameFlags
		} else if containsAny(e.Reason, "version of the package", "different in this runtime", "this runtime's module lacks", "importing ") {
			return "Put back the version of the package that it was saved with" + afresh
		}
	}
	return "Move the file away to start afresh."
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
