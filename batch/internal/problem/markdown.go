package problem

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// fenceLine has the indentation, the fence and the language.
	fenceLine = regexp.MustCompile("^([ \t]*)(`{3,}|~{3,})[ \t]*([^`\\s]*)[^`]*$")
	// lateFence is one that opens at the end of a sentence.
	lateFence = regexp.MustCompile("(?im)^([^`\n]*[^`\\s])[ \t]*(```(?:python3?|py)\r?)$")
	// startOfCode matches text that starts as Python does and prose does not.
	startOfCode = regexp.MustCompile(`\A\s*?(?m:^)([ \t]{2,}\S|\t\S|def \w+\(|class \w+[:(]|import \w|from [\w.]+ import )`)
)

// block is the text between two fences.
type block struct{ language, code string }

// codeIn returns the code in a Markdown reply, and any other text as it is. Of several blocks it takes the
// last that looks like the answer, because a reply often tries one first, and ends with an example.
func codeIn(text string, isAnswer func(code string) bool) string {
	if !strings.Contains(text, "```") && !strings.Contains(text, "~~~") {
		return text
	}
	before, blocks := splitBlocks(lateFence.ReplaceAllString(text, "$1\n$2"))
	isAfterCode := startOfCode.MatchString(before)
	if len(blocks) == 0 || strings.Count(before, `"""`)%2+strings.Count(before, "'''")%2 > 0 {
		return text // any fence is in a string
	} else if isAfterCode && blocks[0].language == "" {
		return before // the prompt opened the block that this fence closes
	}
	best, bestRank := text, 0
	if isAfterCode {
		best, bestRank = before, 3 // only a block that looks like the answer can replace it
	}
	for _, b := range blocks {
		rank := 0
		if slices.Contains([]string{"python", "python3", "py", "py3"}, b.language) {
			rank = 2
		} else if b.language == "" {
			rank = 1
		}
		if rank > 0 && isAnswer(b.code) {
			rank += 2
		}
		if rank >= max(bestRank, 1) {
			best, bestRank = b.code, rank
		}
	}
	return best
}

// splitBlocks returns the text before the first fence, and the blocks. The last need not be closed, as a reply may be cut short.
func splitBlocks(text string) (before string, blocks []block) {
	var indent, fence string
	var code strings.Builder
	for line := range strings.Lines(text) {
		var match []string
		if start := strings.TrimLeft(line, " \t"); strings.HasPrefix(start, "```") || strings.HasPrefix(start, "~~~") {
			match = fenceLine.FindStringSubmatch(line)
		}
		switch {
		case match != nil && fence == "":
			if blocks == nil {
				before = code.String()
			}
			indent, fence, blocks = match[1], match[2], append(blocks, block{language: strings.ToLower(match[3])})
			code.Reset()
		// As in CommonMark, a fence that is indented by four more is part of the code.
		case match != nil && match[3] == "" && strings.HasPrefix(match[2], fence) && len(match[1]) < len(indent)+4:
			blocks[len(blocks)-1].code, fence = code.String(), ""
		default:
			code.WriteString(strings.TrimPrefix(line, indent))
		}
	}
	if fence != "" {
		blocks[len(blocks)-1].code = code.String()
	}
	return before, blocks
}
