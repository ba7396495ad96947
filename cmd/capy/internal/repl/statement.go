package repl

import (
	"errors"
	"slices"
	"strings"

	"github.com/capy/capy/compiler"
	"github.com/capy/capy/opcodes"
)

// syntaxFault returns the message of the source's syntax error, or "".
func syntaxFault(source string, mode opcodes.Mode) string {
	_, err := compiler.Compile(source, compiler.Options{Mode: mode, TopLevelAwait: true})
	if fault, ok := errors.AsType[*compiler.SyntaxError](err); ok {
		return fault.Message
	}
	return ""
}

// isComplete reports whether lines should be run now, rather than continued. As
// in Python, a compound statement goes on until a blank line.
func isComplete(source string) bool {
	fault := syntaxFault(source, opcodes.Module)
	mentions := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(fault, part) })
	}
	lines := strings.Split(strings.TrimSuffix(source, "\n"), "\n")
	last := lines[len(lines)-1]
	switch {
	case mentions("was never closed", "unterminated triple-quoted"), fault != "" && strings.HasSuffix(last, `\`):
		return false
	case strings.TrimSpace(last) == "":
		return true
	case fault != "":
		isDecorator := strings.HasPrefix(source, "@") || strings.HasPrefix(strings.TrimSpace(last), "@")
		return !isDecorator && !mentions("expected an indented block", "expected 'except'", "no binding for nonlocal")
	}
	// A last line that is a statement by itself has ended the block, as in pasted text.
	return !isCompound(source) || len(lines) > 1 && !isCompound(last) && isStatement(last)
}

func isStatement(line string) bool {
	return !strings.HasPrefix(line, "#") && line == strings.TrimLeft(line, " \t") && syntaxFault(line, opcodes.Module) == ""
}

// isCompound reports whether valid source starts with a statement that has a block.
func isCompound(source string) bool {
	for strings.HasPrefix(strings.TrimSpace(source), "#") {
		_, source, _ = strings.Cut(strings.TrimSpace(source), "\n")
	}
	source = strings.TrimSpace(source)
	word := source[:len(source)-len(strings.TrimLeftFunc(source, isNamePart))]
	if word == "match" { // unless it is a variable
		first, _, _ := strings.Cut(source, "\n")
		return strings.Contains(syntaxFault(first, opcodes.Module), "indented block")
	}
	return strings.HasPrefix(source, "@") || slices.Contains(strings.Fields("if for while try with def class async"), word)
}

// endsInExpression reports whether the last statement is an expression, whose value is shown.
func endsInExpression(source string) bool {
	const maxTries = 100
	source = strings.TrimRight(source, " \n;")
	for start, tries := len(source), 0; start >= 0 && tries < maxTries; tries++ {
		start = strings.LastIndexAny(source[:start], "\n;")
		head, tail := source[:start+1], source[start+1:]
		if start >= 0 && source[start] == ';' {
			tail = strings.TrimLeft(tail, " ")
		}
		if !strings.HasPrefix(tail, " ") && syntaxFault(tail, opcodes.Eval) == "" && syntaxFault(head, opcodes.Module) == "" {
			return true
		}
	}
	return false
}
