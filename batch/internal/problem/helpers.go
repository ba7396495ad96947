package problem

import (
	"regexp"
	"slices"
	"strings"
)

// maxHelperBlocks bounds the blocks on each side of the answer that are searched for its helpers.
const maxHelperBlocks = 8

var (
	// definingLine is a line at the top level that is harmless to run. Its groups hold the names that it binds.
	definingLine = regexp.MustCompile(`^(?:(?:async def|def|class) (\w+)|(?:from [\w.]+ )?import (.+)|([A-Z][A-Z_\d]*)(?:: [^=]+)? = |` +
		`(\w+)(?:: [^=]+)? = (?:[^A-Za-z_]+|(?:dict|list|set)\(\))\s*$)`)
	// notName matches a string, a comment or an attribute, whose words name no variable.
	notName = regexp.MustCompile(`(?s:""".*?"""|'''.*?''')|"[^"\n{]*"|'[^'\n{]*'|#.*|\.\w+`)
	// binding matches the part of a statement that binds names, in any scope.
	binding = regexp.MustCompile(`(?m)\bdef \w+|\bclass \w+|\bimport .*|\bfor [\w, ()]+? in\b|^[ \t]*\w+(?:, *\w+)* *=[^=]`)
	word    = regexp.MustCompile(`[A-Za-z_]\w*`)
)

// withHelpers returns the code of blocks[answer], after the definitions in other blocks that it uses and lacks.
func withHelpers(blocks []block, answer int, isPython func(code string) bool) string {
	code := blocks[answer].code
	if len(blocks) == 1 || !isPython(code) { // a function's body can have nothing put before it
		return code
	}
	// Of two earlier definitions the later one counts, as it may correct the other.
	others := slices.Clone(blocks[max(answer-maxHelperBlocks, 0):answer])
	slices.Reverse(others)
	others = append(others, blocks[answer+1:min(answer+1+maxHelperBlocks, len(blocks))]...)
	lacking := unboundIn(code)
	for i := 0; i < len(others); i++ {
		helpers, names := definitionsIn(others[i].code)
		if others[i].rank() > 0 && slices.ContainsFunc(names, func(name string) bool { return lacking[name] }) && isPython(helpers) {
			code = helpers + "\n" + code
			lacking, others, i = unboundIn(code), slices.Delete(others, i, i+1), -1 // a helper may have helpers
		}
	}
	return code
}

// unboundIn returns the words that code uses and does not seem to bind.
func unboundIn(code string) map[string]bool {
	code = notName.ReplaceAllString(code, " ")
	names := map[string]bool{}
	for _, name := range word.FindAllString(code, -1) {
		names[name] = true
	}
	for _, name := range word.FindAllString(strings.Join(binding.FindAllString(code, -1), " "), -1) {
		delete(names, name)
	}
	delete(names, "as")
	return names
}

// definitionsIn returns the definitions that start a block, without any example after them, and the names that they bind.
func definitionsIn(code string) (definitions string, names []string) {
	end := 0
	for line := range strings.Lines(code) {
		if !strings.ContainsAny(line[:1], " \t\r\n#@)]}") {
			match := definingLine.FindStringSubmatch(line)
			if match == nil || match[3] != "" && readsInput(line) {
				break
			}
			names = append(names, word.FindAllString(strings.Join(match[1:], " "), -1)...)
		}
		end += len(line)
	}
	return code[:end], names
}
