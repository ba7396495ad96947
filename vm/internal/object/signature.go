package object

import (
	"fmt"
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/algo/suggest"
)

// Func is a builtin function or method. Its signature is written as in Python,
// without self and with a bare = after each optional parameter:
//
//	"sep=, maxsplit="   "x, /"   "iterable, /, *, key="   "first, *rest, sep=, **options"
//
// a holds the named parameters in order, Nil where one was left out; then the
// dict of **options, Nil if there were none; then the items of *rest. It is only
// valid during the call.
//
// A wrong call gets the words of a C function in CPython. Start the signature
// with "def " for those of a Python function.
type Func = func(t *Thread, self Value, a []Value) (Value, error)

// AnyArguments is the signature of a function that ignores its arguments.
const AnyArguments = "..."

type signature struct {
	names    []string
	optional uint64 // a bit for each of names
	// positionalOnly <= positional <= len(names); required counts leading positional ones.
	positionalOnly, positional, required int
	// width is where the items of *rest start.
	width                 int
	varArgs, varKeywords  bool
	ignores, inPython     bool
	needsKeyword, isPlain bool
}

func parseSignature(text string) (s signature) {
	text, s.inPython = strings.CutPrefix(text, "def ")
	if text == AnyArguments {
		return signature{ignores: true}
	}
	keywordOnly := false
	for part := range strings.SplitSeq(text, ",") {
		switch part = strings.TrimSpace(part); {
		case part == "":
		case part == "/":
			s.positionalOnly = len(s.names)
		case strings.HasPrefix(part, "**"):
			s.varKeywords = true
		case strings.HasPrefix(part, "*"):
			keywordOnly, s.varArgs = true, part != "*"
		default:
			s.addParameter(part, keywordOnly)
		}
	}
	s.width = len(s.names)
	if s.varKeywords {
		s.width++
	}
	s.isPlain = !s.needsKeyword && !s.varArgs
	return s
}

func (s *signature) addParameter(text string, keywordOnly bool) {
	name, _, isOptional := strings.Cut(text, "=")
	switch {
	case isOptional:
		s.optional |= 1 << len(s.names)
	case keywordOnly:
		s.needsKeyword = true
	default:
		s.required++
	}
	if !keywordOnly {
		s.positional++
	}
	s.names = append(s.names, name)
}

// bind lays the arguments out as a Func takes them, in held slots.
func (b *Builtin) bind(t *Thread, args []Value, keywords []*Str) ([]Value, error) {
	s := &b.signature
	given := len(args) - len(keywords)
	switch {
	case s.ignores:
		return nil, nil
	case len(keywords) > 0 && !s.inPython && !s.varKeywords && s.positionalOnly == len(s.names):
		return nil, t.TypeErrorf("%s() takes no keyword arguments", b.displayName())
	case given > s.positional && !s.varArgs:
		return nil, b.countError(t, given, len(args))
	}
	var options *Dict
	if s.varKeywords && len(keywords) > 0 {
		options = t.AllocDict(min(len(keywords), maxScanned))
		t.Hold(options.Value())
	}
	named := min(given, s.positional)
	bound := t.HoldSlots(s.width + given - named)
	for i := range s.width {
		bound[i] = Nil
		if i < named {
			bound[i] = args[i]
		}
	}
	copy(bound[s.width:], args[named:given])
	for i, keyword := range keywords {
		at := slices.Index(s.names, keyword.text)
		switch {
		case at >= s.positionalOnly && bound[at].IsNil():
			bound[at] = args[given+i]
		case at < s.positionalOnly && s.varKeywords:
			options.SetStr(t, keyword, args[given+i])
			bound[s.width-1] = options.Value()
		default:
			return nil, b.keywordError(t, keyword.text, at, given)
		}
	}
	for i := named; i < len(s.names); i++ {
		if bound[i].IsNil() && s.optional>>i&1 == 0 {
			return nil, b.missingError(t, bound, i, given)
		}
	}
	return bound, nil
}

func (b *Builtin) keywordError(t *Thread, keyword string, at, given int) error {
	s := &b.signature
	switch {
	case at >= s.positionalOnly && s.inPython:
		return t.TypeErrorf("%s() got multiple values for argument '%s'", b.pythonName(), keyword)
	case at >= s.positionalOnly:
		return t.TypeErrorf("argument for %s() given by name ('%s') and position (%d)", b.shortName(), keyword, at+1)
	case s.inPython:
		return t.UnexpectedKeyword(b.pythonName(), keyword, s.names[s.positionalOnly:])
	case given < min(s.required, s.positionalOnly):
		return b.countError(t, given, given)
	}
	return t.UnexpectedKeyword(b.shortName(), keyword, s.names[s.positionalOnly:])
}

func (b *Builtin) missingError(t *Thread, bound []Value, first, given int) error {
	s := &b.signature
	if s.inPython {
		end, kind := s.positional, "positional"
		if first >= end {
			end, kind = len(s.names), "keyword-only"
		}
		var missing []string
		for i := first; i < end; i++ {
			if bound[i].IsNil() && s.optional>>i&1 == 0 {
				missing = append(missing, s.names[i])
			}
		}
		return t.MissingArguments(b.pythonName(), kind, missing)
	}
	if first < s.positionalOnly {
		return b.countError(t, given, given)
	}
	return t.TypeErrorf("%s() missing required argument '%s' (pos %d)", b.shortName(), s.names[first], first+1)
}

// countError reports too many positional arguments, or too few positional-only ones.
func (b *Builtin) countError(t *Thread, given, total int) error {
	s := &b.signature
	if s.inPython {
		self := 0
		if b.role != roleFunction {
			self = 1
		}
		return t.TooManyPositional(b.pythonName(), s.required+self, s.positional+self, given+self, 0)
	}
	bound, limit := "at most ", s.positional
	if given < s.required {
		bound, limit = "at least ", min(s.required, s.positionalOnly)
	}
	if s.positionalOnly == len(s.names) && !s.varKeywords {
		return b.positionalCountError(t, bound, limit, given)
	}
	switch {
	case total > len(s.names) && !s.varArgs && !s.varKeywords:
		return t.TypeErrorf("%s() takes at most %s (%d given)", b.shortName(), plural(len(s.names), "argument"), total)
	case s.positional == 0:
		return t.TypeErrorf("%s() takes no positional arguments", b.shortName())
	case s.required == s.positional && limit == s.positional && !s.varArgs:
		bound = "exactly "
	}
	return t.TypeErrorf("%s() takes %s%s (%d given)", b.shortName(), bound, plural(limit, "positional argument"), given)
}

func (b *Builtin) positionalCountError(t *Thread, bound string, limit, given int) error {
	s := &b.signature
	if s.required == s.positional && !s.varArgs {
		bound = ""
		switch {
		case b.wrapsSlot:
			return t.TypeErrorf("expected %s, got %d", plural(limit, "argument"), given)
		case limit == 0:
			return t.TypeErrorf("%s() takes no arguments (%d given)", b.displayName(), given)
		case limit == 1 && !b.isConstruction():
			return t.TypeErrorf("%s() takes exactly one argument (%d given)", b.displayName(), given)
		}
	}
	return t.TypeErrorf("%s expected %s%s, got %d", b.shortName(), bound, plural(limit, "argument"), given)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// UnexpectedKeyword is the TypeError for a keyword that a function does not take.
func (t *Thread) UnexpectedKeyword(function, keyword string, known []string) error {
	if near := suggest.Nearest(keyword, known); near != "" {
		return t.TypeErrorf("%s() got an unexpected keyword argument '%s'. Did you mean '%s'?", function, keyword, near)
	}
	return t.TypeErrorf("%s() got an unexpected keyword argument '%s'", function, keyword)
}

// MissingArguments is a Python function's TypeError for absent arguments. kind
// is "positional" or "keyword-only".
func (t *Thread) MissingArguments(function, kind string, names []string) error {
	last := len(names) - 1
	list := "'" + names[last] + "'"
	switch {
	case last == 1:
		list = "'" + names[0] + "' and " + list
	case last > 1:
		list = "'" + strings.Join(names[:last], "', '") + "', and " + list
	}
	return t.TypeErrorf("%s() missing %s: %s", function, plural(len(names), "required "+kind+" argument"), list)
}

// TooManyPositional is a Python function's TypeError for surplus arguments.
func (t *Thread) TooManyPositional(function string, least, most, given, keywordOnlyGiven int) error {
	takes := plural(most, "positional argument")
	if least != most {
		takes = fmt.Sprintf("from %d to %d positional arguments", least, most)
	}
	got := fmt.Sprintf("%d were", given)
	switch {
	case keywordOnlyGiven > 0:
		got = fmt.Sprintf("%s (and %s) were", plural(given, "positional argument"), plural(keywordOnlyGiven, "keyword-only argument"))
	case given == 1:
		got = "1 was"
	}
	return t.TypeErrorf("%s() takes %s but %s given", function, takes, got)
}
