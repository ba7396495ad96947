// Package textwrap is Python's textwrap module.
package textwrap

import (
	"math"
	"strings"

	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/object"
)

// Module is the textwrap module.
var Module = object.NewModule("textwrap", define)

type (
	thread = object.Thread
	value  = object.Value
)

var (
	nameExpandTabs = object.Intern("expandtabs")
	nameFill       = object.Intern("fill")
	nameSplit      = object.Intern("split")
	nameSplitLines = object.Intern("splitlines")
	nameStrip      = object.Intern("strip")
	nameWrap       = object.Intern("wrap")
)

func define(b *object.ModuleBuilder) {
	b.Types(wrapperType)
	b.Function("wrap", "def text, width=, **kwargs", func(t *thread, _ value, a []value) (value, error) {
		return withWrapper(t, nameWrap, a[0], a[1], a[2].ExactDict())
	})
	b.Function("fill", "def text, width=, **kwargs", func(t *thread, _ value, a []value) (value, error) {
		return withWrapper(t, nameFill, a[0], a[1], a[2].ExactDict())
	})
	b.Function("shorten", "def text, width, **kwargs", shorten)
	b.Function("dedent", "def text", dedent)
	b.Function("indent", "def text, prefix, predicate=", indent)
}

// withWrapper calls a method of a new TextWrapper.
func withWrapper(t *thread, method *object.Str, subject, width value, options *object.Dict) (value, error) {
	wrapper, err := t.CallKeywords(wrapperType.Value(), []value{width.Or(object.Int(defaultWidth))}, options)
	if err != nil {
		return object.Nil, err
	}
	return t.CallMethod(t.Hold(wrapper), method, subject)
}

// join joins the strings of an iterable that a call returned.
func join(t *thread, sep byte, parts value, err error) (value, error) {
	if err != nil {
		return object.Nil, err
	}
	items, err := t.Items(t.Hold(parts))
	if err != nil {
		return object.Nil, err
	}
	return t.JoinStr(object.ASCIIChar(sep).ExactStr(), items)
}

func shorten(t *thread, _ value, a []value) (value, error) {
	options := a[2].Or(t.NewDict().Value()).ExactDict()
	if !options.GetStr(settings[maxLines].name).IsNil() {
		return object.Nil, t.TypeErrorf("textwrap.TextWrapper() got multiple values for keyword argument 'max_lines'")
	}
	options.SetStr(t, settings[maxLines].name, object.Int(1))
	words, err := t.CallMethod(a[0], nameStrip)
	if err == nil {
		words, err = t.CallMethod(t.Hold(words), nameSplit)
	}
	collapsed, err := join(t, ' ', words, err)
	if err != nil {
		return object.Nil, err
	}
	return withWrapper(t, nameFill, t.Hold(collapsed), a[1], options)
}

// eachLine calls each with what stands between line feeds in s, or with "" if that is blank.
func eachLine(t *thread, s *object.Str, each func(line string) error) error {
	return text.Split(&t.Meter, s.String(), "\n", math.MaxInt, text.Left, func(line string) error {
		blank, err := s.TextKind().Is(&t.Meter, line, text.IsSpace)
		if err != nil {
			return err
		}
		if blank {
			line = ""
		}
		return each(line)
	})
}

// commonMargin returns the size of the indentation that all lines with text share.
func commonMargin(t *thread, s *object.Str) (int, error) {
	margin, found := "", false
	err := eachLine(t, s, func(line string) error {
		if line == "" {
			return nil
		}
		if !found {
			margin, found = line, true
		}
		n := 0
		for n < min(len(margin), len(line)) && margin[n] == line[n] && strings.IndexByte(" \t", line[n]) >= 0 {
			if n++; n%8 == 0 && t.Tick(8) != nil {
				break
			}
		}
		margin = margin[:n]
		return t.Tick(1)
	})
	return len(margin), err
}

func dedent(t *thread, _ value, a []value) (value, error) {
	s := a[0].AsStr()
	if s == nil {
		return object.Nil, t.TypeErrorf("expected str object, not '%s'", a[0].Type().QualifiedName())
	}
	margin, err := commonMargin(t, s)
	if err != nil {
		return object.Nil, err
	}
	b := t.NewBuilder()
	err = eachLine(t, s, func(line string) error {
		b.Add(line[min(margin, len(line)):])
		b.AddByte('\n')
		return b.Err()
	})
	if err != nil {
		return object.Nil, err
	}
	b.Truncate(b.Len() - 1)
	return b.Str()
}

func indent(t *thread, _ value, a []value) (value, error) {
	lines, err := t.CallMethod(a[0], nameSplitLines, object.True)
	if err != nil {
		return object.Nil, err
	}
	parts := t.NewList()
	err = t.Iterate(t.Hold(lines), func(line value) error {
		wanted, err := wantsPrefix(t, a[2], line)
		if err != nil {
			return err
		}
		if wanted {
			return parts.AppendAll(t, []value{a[1], line})
		}
		return parts.Append(t, line)
	})
	if err != nil {
		return object.Nil, err
	}
	return t.JoinStr(object.EmptyStr.ExactStr(), parts.Items)
}

func wantsPrefix(t *thread, predicate, line value) (bool, error) {
	if !predicate.IsAbsent() {
		verdict, err := t.Call(predicate, line)
		if err != nil {
			return false, err
		}
		return t.Truth(verdict)
	}
	s := line.AsStr()
	if s == nil {
		return true, nil
	}
	blank, err := s.TextKind().Is(&t.Meter, s.String(), text.IsSpace)
	return !blank, err
}
