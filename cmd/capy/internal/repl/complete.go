package repl

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/capy/capy"
)

// lookupTimeout bounds a look at an object, which may run its properties.
const lookupTimeout = time.Second

const (
	keywords = `False None True and as assert async await break case class continue def del elif else except
		finally for from global if import in is lambda match nonlocal not or pass raise return try while with yield`
	builtinNames = `abs aiter all anext any ascii bin bool bytearray bytes callable chr classmethod compile complex delattr
		dict dir divmod enumerate eval exec filter float format frozenset getattr globals hasattr hash hex id input int
		isinstance issubclass iter len list locals map max memoryview min next object oct ord pow print property range repr
		reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip
		ArithmeticError AssertionError AttributeError BaseException EOFError Exception ExceptionGroup ImportError IndexError
		KeyError LookupError NameError NotImplemented NotImplementedError OSError OverflowError RecursionError RuntimeError
		StopIteration TimeoutError TypeError ValueError ZeroDivisionError`
)

// completer finds the names that the policy lets the user write.
type completer struct {
	ctx      context.Context
	policy   *capy.Policy
	executor *capy.Executor
}

func isNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// candidates returns the word that text ends in, and the words that it could become.
func (c completer) candidates(text string) (word string, words []string) {
	lead := strings.TrimRightFunc(text, func(r rune) bool { return r == '.' || isNamePart(r) })
	word = text[len(lead):]
	statement := strings.Fields(lead)
	switch dot := strings.LastIndexByte(word, '.'); {
	case len(statement) > 0 && statement[0] == "import", slices.Equal(statement, []string{"from"}):
		words = slices.DeleteFunc(append(capy.DefaultRules().Imports, "sys"), func(name string) bool {
			return !c.policy.AllowsImport(name) || !capy.HasModule(name)
		})
	case dot >= 0:
		word, words = word[dot+1:], c.attributes(word[:dot])
	case word != "":
		words, _ = c.executor.Names() // it is idle
		builtins := slices.DeleteFunc(strings.Fields(builtinNames), func(name string) bool { return !c.policy.AllowsBuiltin(name) })
		runtime, _ := c.executor.Runtime()
		words = slices.Concat(words, builtins, strings.Fields(keywords), runtime.Policy().Rules().StaticTools)
	}
	words = slices.DeleteFunc(words, func(name string) bool {
		isPrivate := strings.HasPrefix(name, "_") && word == ""
		return isPrivate || !strings.HasPrefix(name, word) || !c.policy.AllowsAttribute(name) || strings.ContainsFunc(name, unicode.IsControl)
	})
	slices.Sort(words)
	return word, slices.Compact(words)
}

// attributes lists those of a dotted name, or none if that fails.
func (c completer) attributes(name string) (names []string) {
	if name == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(c.ctx, lookupTimeout)
	defer cancel()
	result, err := c.executor.RunSource(ctx, "dir("+name+")", capy.Options{})
	if err != nil || capy.Decode(result.Value, &names) != nil {
		return nil
	}
	return names
}
