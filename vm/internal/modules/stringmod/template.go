package stringmod

import (
	"fmt"

	"github.com/capy/capy/vm/internal/object"
)

var (
	templateType = object.NewType("string.Template", templateClass{})
	patternType  = object.NewType("string._TemplatePattern", patternClass{})

	nameBraceIDPattern = object.Intern("braceidpattern")
	nameCompile        = object.Intern("compile")
	nameDelimiter      = object.Intern("delimiter")
	nameEscape         = object.Intern("escape")
	nameFindIter       = object.Intern("finditer")
	nameFlags          = object.Intern("flags")
	nameGroup          = object.Intern("group")
	nameIDPattern      = object.Intern("idpattern")
	namePattern        = object.Intern("pattern")
	nameStart          = object.Intern("start")
	nameSub            = object.Intern("sub")
	nameTemplate       = object.Intern("template")

	groupNames = [...]*object.Str{
		named: object.Intern("named"), braced: object.Intern("braced"),
		escaped: object.Intern("escaped"), invalid: object.Intern("invalid"),
	}
)

// The kinds of placeholder, each of which is a group of the pattern.
const (
	named = iota
	braced
	escaped
	invalid
)

// The flags of module re.
const (
	ignoreCase = 2
	verbose    = 64
)

type templateClass struct{}

func (templateClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Const("delimiter", object.ASCIIChar('$'))
	b.Const("idpattern", object.Intern("(?a:[_a-z][_a-z0-9]*)").Value())
	b.Const("braceidpattern", object.None)
	b.Const("flags", object.Int(ignoreCase))
	b.Const("pattern", object.NewSingleton(patternType))
	b.Init("def template", func(t *thread, self value, a []value) error { return t.SetAttr(self, nameTemplate, a[0]) })
	b.Method("substitute", "def mapping=, /, **kws", substituter(false))
	b.Method("safe_substitute", "def mapping=, /, **kws", substituter(true))
	b.Method("is_valid", "def ", isValid)
	b.Method("get_identifiers", "def ", identifiers)
}

// patternClass is that of the descriptor that derives a pattern from a class's settings.
type patternClass struct{}

func (patternClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Get = func(t *thread, _, _ value, owner *object.Type) (value, error) { return derivePattern(t, owner.Value()) }
}

func callRe(t *thread, function *object.Str, args ...value) (value, error) {
	re, err := t.Import("re")
	if err != nil {
		return object.Nil, err
	}
	return callHeld(t, re, function, args...)
}

func derivePattern(t *thread, class value) (value, error) {
	var parts [3]string
	for i, name := range [...]*object.Str{nameDelimiter, nameIDPattern, nameBraceIDPattern} {
		setting, err := t.GetAttr(class, name)
		if err == nil && name == nameDelimiter {
			setting, err = callRe(t, nameEscape, setting)
		}
		if err != nil {
			return object.Nil, err
		}
		if s := setting.AsStr(); s != nil && s.Len() > 0 {
			parts[i] = s.String()
		} else if name == nameBraceIDPattern {
			parts[i] = parts[i-1]
		}
	}
	source, err := t.CopyStr(fmt.Sprintf(`%s(?:(?P<escaped>%[1]s)|(?P<named>%s)|\{(?P<braced>%s)\}|(?P<invalid>))`,
		parts[0], parts[1], parts[2]))
	if err != nil {
		return object.Nil, err
	}
	return compilePattern(t, class, t.Hold(source))
}

func compilePattern(t *thread, class, source value) (value, error) {
	flags, err := t.GetAttr(class, nameFlags)
	if flags.IsNone() {
		flags = object.Int(ignoreCase)
	}
	if err == nil {
		flags, err = t.Binary(object.OpOr, flags, object.Int(verbose))
	}
	if err != nil {
		return object.Nil, err
	}
	return callRe(t, nameCompile, source, flags)
}

// applyPattern calls a method of self's pattern on its template, after args.
func applyPattern(t *thread, self value, method *object.Str, args ...value) (value, error) {
	pattern, err := t.GetAttr(self, namePattern)
	if err == nil && pattern.AsStr() != nil {
		pattern, err = compilePattern(t, self.Type().Value(), pattern)
	}
	if err != nil {
		return object.Nil, err
	}
	t.Hold(pattern)
	template, err := t.GetAttr(self, nameTemplate)
	if err != nil {
		return object.Nil, err
	}
	return callHeld(t, pattern, method, append(args, template)...)
}

// classify returns a match's kind of placeholder, and the text of that group.
func classify(t *thread, match value) (kind int, group value, err error) {
	for kind, name := range groupNames {
		if group, err = callHeld(t, match, nameGroup, name.Value()); err != nil || !group.IsNone() {
			return kind, group, err
		}
	}
	return 0, object.Nil, t.ValueErrorf("Unrecognized named group in pattern")
}

// substitution is one call of substitute or safe_substitute.
type substitution struct {
	self, mapping, keywords value
	safe                    bool
}

func substituter(safe bool) object.Func {
	return func(t *thread, self value, a []value) (value, error) {
		s := substitution{self: self, mapping: a[0], keywords: a[1].Or(t.NewDict().Value()), safe: safe}
		replace := t.NewFunction("convert", "match, /", func(t *thread, _ value, a []value) (value, error) {
			return s.replace(t, a[0])
		}, s.self, s.mapping, s.keywords)
		return applyPattern(t, self, nameSub, replace)
	}
}

func (s *substitution) replace(t *thread, match value) (value, error) {
	kind, name, err := classify(t, match)
	switch {
	case err != nil:
		return object.Nil, err
	case kind == escaped:
		return t.GetAttr(s.self, nameDelimiter)
	case kind == invalid && s.safe:
		return t.CallMethod(match, nameGroup)
	case kind == invalid:
		return object.Nil, invalidPlaceholder(t, s.self, match)
	}
	found, err := t.GetItem(s.keywords, name)
	if !s.mapping.IsNil() && object.Catch(err, object.KeyError) != nil {
		found, err = t.GetItem(s.mapping, name)
	}
	if err == nil {
		found, err = t.ConvertField(found, 's')
	}
	if s.safe && object.Catch(err, object.KeyError) != nil {
		return t.CallMethod(match, nameGroup)
	}
	return found, err
}

func invalidPlaceholder(t *thread, self, match value) error {
	start, err := t.CallMethod(match, nameStart, groupNames[invalid].Value())
	if err != nil {
		return err
	}
	template, err := t.GetAttr(self, nameTemplate)
	if err != nil {
		return err
	}
	before, err := t.GetItem(template, t.New(&object.Slice{Start: object.None, Stop: start, Step: object.None}))
	if err != nil {
		return err
	}
	s, err := t.ExpectStr(t.Hold(before), notAString)
	if err != nil {
		return err
	}
	lines, last := 0, " "
	err = s.TextKind().Lines(&t.Meter, s.String(), true, func(line string) error {
		lines, last = lines+1, line
		return nil
	})
	if err != nil {
		return err
	}
	column, err := s.TextKind().Len(&t.Meter, last)
	if err != nil {
		return err
	}
	return t.ValueErrorf("Invalid placeholder in string: line %d, col %d", max(lines, 1), column)
}

func eachPlaceholder(t *thread, self value, each func(kind int, name value) error) error {
	matches, err := applyPattern(t, self, nameFindIter)
	if err != nil {
		return err
	}
	return t.Iterate(matches, func(match value) error {
		kind, name, err := classify(t, match)
		if err != nil {
			return err
		}
		return each(kind, name)
	})
}

func isValid(t *thread, self value, _ []value) (value, error) {
	valid := true
	err := eachPlaceholder(t, self, func(kind int, _ value) error {
		if valid = kind != invalid; !valid {
			return object.Break
		}
		return nil
	})
	return object.Bool(valid), err
}

func identifiers(t *thread, self value, _ []value) (value, error) {
	seen := t.NewDict()
	err := eachPlaceholder(t, self, func(kind int, name value) error {
		if kind != named && kind != braced {
			return nil
		}
		return seen.Set(t, name, object.None)
	})
	if err != nil {
		return object.Nil, err
	}
	names, err := t.Collect(seen.Value())
	return names.Value(), err
}
