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

// rank is 2 for a block that is marked as Python, 1 for one that is not marked, and otherwise 0.
func (b block) rank() int {
	if slices.Contains([]string{"python", "python3", "py", "py3"}, b.language) {
		return 2
	} else if b.language == "" {
		return 1
	}
	return 0
}

// codeIn returns the code in a Markdown reply, and any other text as it is. Of several blocks it takes the
// last that looks like the answer, because a reply often tries one first, and ends with an example.
func codeIn(text string, likeness func(code string) int, isPython func(code string) bool) string {
	// A draft among a model's thoughts may leave a fence open. The opening tag is often in the prompt.
	if thoughts, reply, found := strings.Cut(text, "</think>"); found {
		code := codeInReply(reply, likeness, isPython)
		isOpened := strings.HasPrefix(strings.TrimSpace(thoughts), "<think>")
		if isOpened && hasFence(reply) || likeness(code) > 0 && (isOpened || hasFence(reply) && isPython(code) && !isPython(text)) {
			return code
		}
	}
	return codeInReply(text, likeness, isPython)
}

func hasFence(text string) bool {
	return strings.Contains(text, "```") || strings.Contains(text, "~~~")
}

func endsInString(text string) bool {
	return strings.Count(text, `"""`)%2+strings.Count(text, "'''")%2 > 0
}

func codeInReply(text string, likeness func(code string) int, isPython func(code string) bool) string {
	if !hasFence(text) {
		return text
	}
	before, blocks := splitBlocks(lateFence.ReplaceAllString(text, "$1\n$2"))
	isAfterCode := startOfCode.MatchString(before)
	if len(blocks) == 0 || endsInString(before) && (isAfterCode || isPython(text)) {
		return text // any fence is in a string
	} else if isAfterCode && blocks[0].language == "" {
		return before // the prompt opened the block that this fence closes
	}
	best, bestRank, bestAt := text, 0, -1
	if isAfterCode {
		best, bestRank = before, 1+2*max(likeness(before), 1) // only a block that looks as much like the answer can replace it
	}
	for i, b := range blocks {
		rank := b.rank()
		if rank > 0 {
			rank += 2 * likeness(b.code)
		}
		if rank >= max(bestRank, 1) {
			best, bestRank, bestAt = b.code, rank, i
		}
	}
	if bestAt >= 0 {
		return withHelpers(blocks, bestAt, isPython)
	}
	return best
}

// splitBlocks returns the text before the first fence, and the blocks. The last need not be closed, as a reply may be cut short.
func splitBlocks(text string) (before string, blocks []block) {
	var indent, fence string
	var code strings.Builder
	startsWithCode, isInString := startOfCode.MatchString(text), false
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
			isInString = false
		// As in CommonMark, a fence that is indented by four more is part of the code.
		case match != nil && match[3] == "" && strings.HasPrefix(match[2], fence) && len(match[1]) < len(indent)+4:
			blocks[len(blocks)-1].code, fence = code.String(), ""
		default:
			last, isClosing := strings.CutSuffix(strings.TrimRight(line, " \t\r\n"), "```")
			isInString = isInString != endsInString(line)
			isClosing = isClosing && match == nil && !isInString && !strings.Contains(last, "```") && !strings.HasPrefix(strings.TrimSpace(last), "#")
			if isClosing && fence == "```" { // the fence is on the last line of code
				blocks[len(blocks)-1].code, fence = code.String()+strings.TrimPrefix(last, indent)+"\n", ""
			} else if isClosing && blocks == nil && startsWithCode && !strings.Contains(last, "#") {
				return code.String() + last + "\n", []block{{}} // and the prompt opened the block
			} else {
				code.WriteString(strings.TrimPrefix(line, indent))
			}
		}
	}
	if fence != "" {
		blocks[len(blocks)-1].code = code.String()
	}
	return before, blocks
}
