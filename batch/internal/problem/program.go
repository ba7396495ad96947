package problem

import (
	"regexp"
	"strings"
)

// program returns the whole source for a sample's code. A completion may continue the prompt.
func (h *harness) program(preamble, code string, isCompletion bool) string {
	start := h.stub + "\n"
	if isCompletion && h.isContinuedBy(code) {
		start = h.prompt
	}
	// An import from __future__ must come first, wherever the sample would otherwise stand.
	var futures string
	rest := h.imports + h.importsFor(code) + preamble + "\n" + start + code
	if strings.Contains(rest, "from __future__") {
		rest = futureImport.ReplaceAllStringFunc(rest, func(line string) string { futures += line + "\n"; return "" })
	}
	return futures + strings.TrimLeft(rest, "\n")
}

var futureImport = regexp.MustCompile(`(?m)^from __future__ import [\w, ]+`)

// isContinuedBy reports whether code goes on from where the prompt stops, and does not start afresh.
func (h *harness) isContinuedBy(code string) bool {
	own := definitionOf(h.entryPoint)
	isIndented := strings.IndexAny(strings.TrimLeft(code, "\r\n"), " \t") == 0
	return isIndented || startsLine(h.prompt, own) && !startsLine(code, own)
}

// withStarter puts the starter before code that is Python only as the rest of it. The
// starter ends in the body's indentation, which the code may or may not repeat.
func (h *harness) withStarter(code string, isPython func(code string) bool) string {
	if h.starter == "" || h.isAnswer(code) || isPython(code) {
		return code
	}
	for _, start := range []string{h.starter, strings.TrimRight(h.starter, " \t\r\n") + "\n"} {
		if isPython(start + code) {
			return start + code
		}
	}
	return code
}

// likeness is 2 for code that looks like the whole program, 1 for code that reads the input and prints nothing, and otherwise 0.
func (h *harness) likeness(code string) int {
	if !h.isAnswer(code) {
		return 0
	} else if h.entryPoint == "" && !h.tests[0].calls && !writesOutput.MatchString(code) {
		return 1
	}
	return 2
}

var writesOutput = regexp.MustCompile(`\b(print|stdout|write)`)

// isAnswer reports whether a block of a reply looks like the program, as against an example of its use.
func (h *harness) isAnswer(code string) bool {
	if h.entryPoint != "" {
		return strings.Contains(code, definitionOf(h.entryPoint))
	} else if h.tests[0].calls {
		return startsLine(code, "def ") || startsLine(code, "class ")
	}
	return readsInput(code)
}

func readsInput(code string) bool {
	return strings.Contains(code, "input(") || strings.Contains(code, "stdin") || strings.Contains(code, "open(0")
}

// definitionOf returns the text that starts the definition of an entry point, such as f or Solution().f.
func definitionOf(entryPoint string) string {
	if class, _, isMethod := strings.Cut(entryPoint, "("); isMethod {
		return "class " + class
	} else if entryPoint == "" {
		return "def "
	}
	return "def " + entryPoint + "("
}

func startsLine(text, start string) bool {
	return strings.HasPrefix(text, start) || strings.Contains(text, "\n"+start)
}
