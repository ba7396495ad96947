package traceback

import "strings"

// The precedences of the operators that can be anchors, loosest first.
const (
	bitOr = iota + 1
	bitXor
	bitAnd
	shift
	sum
	product
	prefix
	power
	none
)

// findAnchor returns the part of an expression that performs its last step: a
// binary operator, or the brackets of a call or subscript. It is empty for
// anything else. The VM has no parser, so this reads only the outermost tokens.
func findAnchor(text string) (start, end int) {
	loosest, afterOperand := none, false
	for at := skipBlanks(text, 0); at < len(text); at = skipBlanks(text, at) {
		next := tokenEnd(text, at)
		token := text[at:next]
		switch level := precedence(token); {
		case isStatementOrLoose(token):
			return 0, 0
		case token == "await" || token == "~" || level != none && !afterOperand:
			if loosest == none {
				loosest, start, end = prefix, 0, 0
				if token == "await" {
					loosest = none - 1
				}
			}
			afterOperand = false
		case level != none:
			if level < loosest || level == loosest && (level != power || start == end) {
				loosest, start, end = level, at, next
			}
			afterOperand = false
		default:
			if loosest == none {
				start, end = 0, 0
				if afterOperand && (token[0] == '(' || token[0] == '[') {
					start, end = at, next
				}
			}
			afterOperand = true
		}
		at = next
	}
	return start, end
}

func precedence(token string) int {
	switch token {
	case "|":
		return bitOr
	case "^":
		return bitXor
	case "&":
		return bitAnd
	case "<<", ">>":
		return shift
	case "+", "-":
		return sum
	case "*", "/", "//", "%", "@":
		return product
	case "**":
		return power
	}
	return none
}

// isStatementOrLoose reports whether token belongs to a statement, or binds
// less tightly than any binary operator.
func isStatementOrLoose(token string) bool {
	switch token {
	case "=", "<", ">", "!", ",", ":", ";", "and", "or", "not", "in", "is", "if", "for", "lambda", "yield",
		"raise", "return", "assert", "del", "import", "with", "class", "def":
		return true
	}
	return false
}

func skipBlanks(text string, at int) int {
	for ; at < len(text); at++ {
		if text[at] == '#' {
			comment, _, _ := strings.Cut(text[at:], "\n")
			at += len(comment)
		} else if !strings.Contains(" \t\n\f\\", text[at:at+1]) {
			break
		}
	}
	return min(at, len(text))
}

// tokenEnd returns the end of the token at at. A bracket and all within it are one token.
func tokenEnd(text string, at int) int {
	for depth := 0; at < len(text); at = skipBlanks(text, at) {
		switch text[at] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		if at = plainTokenEnd(text, at); depth <= 0 {
			break
		}
	}
	return at
}

func plainTokenEnd(text string, at int) int {
	c, end := text[at], at+1
	switch {
	case c == '"' || c == '\'':
		return stringEnd(text, at)
	case isNameByte(c):
		isDecimal := c <= '9' && !strings.HasPrefix(text[at:], "0x")
		for end < len(text) && (isNameByte(text[end]) ||
			isDecimal && (text[end] == '.' || text[end-1]|0x20 == 'e' && (text[end] == '-' || text[end] == '+'))) {
			end++
		}
	case end < len(text) && text[end] == c && precedence(text[at:end+1]) != none:
		end++
	}
	return end
}

func stringEnd(text string, at int) int {
	quote := text[at : at+1]
	if strings.HasPrefix(text[at:], quote+quote+quote) {
		quote = text[at : at+3]
	}
	for at += len(quote); at < len(text); at++ {
		if text[at] == '\\' {
			at++
		} else if strings.HasPrefix(text[at:], quote) {
			return at + len(quote)
		}
	}
	return len(text)
}

func isNameByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func isName(text string) bool {
	text = strings.TrimSpace(text)
	for i := range len(text) {
		if !isNameByte(text[i]) {
			return false
		}
	}
	return text != ""
}
