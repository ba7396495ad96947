// Package pprint is Python's pprint module.
package pprint

import (
	"math"

	"github.com/capy/capy/vm/internal/object"
)

// Module is the pprint module.
var Module = object.NewModule("pprint", define)

var printerType = object.NewType("pprint.PrettyPrinter", printerClass{})

type (
	thread = object.Thread
	value  = object.Value
)

var (
	nameFormat = object.Intern("format")
	nameWrite  = object.Intern("write")

	nameIndent      = object.Intern("_indent_per_level")
	nameWidth       = object.Intern("_width")
	nameDepth       = object.Intern("_depth")
	nameStream      = object.Intern("_stream")
	nameCompact     = object.Intern("_compact")
	nameSortDicts   = object.Intern("_sort_dicts")
	nameUnderscores = object.Intern("_underscore_numbers")
)

const keywordOptions = "*, compact=, sort_dicts=, underscore_numbers="

// options are the arguments of PrettyPrinter, in order. Nil stands for the default.
type options [7]value

// action is what a method of PrettyPrinter does with its argument.
type action func(p *printer, subject value) value

func define(b *object.ModuleBuilder) {
	b.Types(printerType)
	pprint := b.Function("pprint", "def object, stream=, indent=, width=, depth=, "+keywordOptions,
		func(t *thread, _ value, a []value) (value, error) {
			return withOptions(t, options{a[2], a[3], a[4], a[1], a[5], a[6], a[7]}, (*printer).print, a[0])
		})
	b.Function("pformat", "def object, indent=, width=, depth=, "+keywordOptions, func(t *thread, _ value, a []value) (value, error) {
		return withOptions(t, options{a[1], a[2], a[3], object.Nil, a[4], a[5], a[6]}, (*printer).text, a[0])
	})
	b.Function("pp", "def object, *args, sort_dicts=, **kwargs", func(t *thread, _ value, a []value) (value, error) {
		keywords := a[2].Or(t.NewDict().Value()).ExactDict()
		keywords.SetStr(t, object.Intern("sort_dicts"), a[1].Or(object.False))
		return t.CallKeywords(pprint.Value(), append([]value{a[0]}, a[3:]...), keywords)
	})
	withDefaults := func(name string, do action) {
		b.Function(name, "def object", func(t *thread, _ value, a []value) (value, error) {
			return withOptions(t, options{}, do, a[0])
		})
	}
	withDefaults("saferepr", func(p *printer, v value) value { return p.repr(v, 0).Value() })
	withDefaults("isreadable", (*printer).isReadable)
	withDefaults("isrecursive", (*printer).isRecursive)
}

func withOptions(t *thread, o options, do action, subject value) (value, error) {
	self := t.Hold(t.NewInstance(printerType).Value())
	if err := initialize(t, self, o[:]); err != nil {
		return object.Nil, err
	}
	return perform(t, self, do, subject)
}

func perform(t *thread, self value, do action, subject value) (value, error) {
	p := newPrinter(t, self)
	if p.Err != nil {
		return object.Nil, p.Err
	}
	result := do(p, subject)
	return result, p.Err
}

type printerClass struct{}

func (printerClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Init("def indent=, width=, depth=, stream=, "+keywordOptions, initialize)
	method := func(name string, do action) {
		b.Method(name, "def object", func(t *thread, self value, a []value) (value, error) { return perform(t, self, do, a[0]) })
	}
	method("pprint", (*printer).print)
	method("pformat", (*printer).text)
	method("isreadable", (*printer).isReadable)
	method("isrecursive", (*printer).isRecursive)
	b.Method("format", "def object, context, maxlevels, level", func(t *thread, self value, a []value) (value, error) {
		return perform(t, self, func(p *printer, v value) value {
			p.context, p.depth = a[1], p.number(a[2])
			text := p.build(func() { p.addPlain(v, p.number(a[3])) })
			return t.NewTuple(text.Value(), object.Bool(!p.unreadable), object.Bool(p.recursive))
		}, a[0])
	})
}

func initialize(t *thread, self value, a []value) error {
	p := &printer{Steps: t.Steps()}
	indent, width := p.Keep(t.IntOf(a[0].Or(object.Int(1)))), p.Keep(t.IntOf(a[1].Or(object.Int(80))))
	depth := a[2].Or(object.None)
	switch {
	case p.Err != nil:
		return p.Err
	case p.number(indent) < 0:
		return t.ValueErrorf("indent must be >= 0")
	case !depth.IsNone() && p.Keep(t.Compare(object.OpLe, depth, object.Int(0))) == object.True:
		return t.ValueErrorf("depth must be > 0")
	case width == object.Int(0):
		return t.ValueErrorf("width must be != 0")
	}
	p.SetAttr(self, nameDepth, depth)
	p.SetAttr(self, nameIndent, indent)
	p.SetAttr(self, nameWidth, width)
	p.SetAttr(self, nameStream, a[3].Or(object.None))
	p.SetAttr(self, nameCompact, object.Bool(p.Truth(a[4].Or(object.False))))
	p.SetAttr(self, nameSortDicts, a[5].Or(object.True))
	p.SetAttr(self, nameUnderscores, a[6].Or(object.False))
	return p.Err
}

// printer does one job. After the first error its methods do nothing, and give harmless results.
type printer struct {
	object.Steps
	out *object.Builder

	self value
	// isCustom is set when the format method is not ours.
	isCustom                        bool
	indent, width, depth            int
	compact, sortDicts, underscores bool

	// open has the containers being shown, and context the ids of those that a script is showing.
	open    []value
	context value

	unreadable, recursive bool
}

func newPrinter(t *thread, self value) *printer {
	p := &printer{Steps: t.Steps(), self: self}
	p.isCustom = self.Type().Lookup(nameFormat) != printerType.Lookup(nameFormat) || !self.OwnAttr(nameFormat).IsNil()
	p.indent, p.width = p.number(p.GetAttr(self, nameIndent)), p.number(p.GetAttr(self, nameWidth))
	p.depth = p.number(p.GetAttr(self, nameDepth))
	p.compact, p.sortDicts = p.Truth(p.GetAttr(self, nameCompact)), p.Truth(p.GetAttr(self, nameSortDicts))
	p.underscores = p.Truth(p.GetAttr(self, nameUnderscores))
	return p
}

func (p *printer) items(iterable value) []value {
	if p.Err != nil {
		return nil
	}
	items, err := p.T.Items(iterable)
	if !p.OK(err) {
		return nil
	}
	return items
}

// number converts a size, which is clamped so that sums cannot overflow. None is zero.
func (p *printer) number(v value) int {
	const most = math.MaxInt32 / 2
	if v.IsNone() {
		return 0
	}
	if f, isFloat := v.AsFloat(); isFloat {
		return int(math.Ceil(max(min(f, most), -most)))
	}
	n, err := p.T.ToClampedInt(v)
	p.OK(err)
	return max(min(n, most), -most)
}

// build returns what write adds to the output, held.
func (p *printer) build(write func()) *object.Str {
	outer, inner := p.out, p.T.NewBuilder()
	p.out = &inner
	write()
	p.out = outer
	if text := p.Keep(inner.Str()); p.Err == nil {
		return text.AsStr()
	}
	return object.EmptyStr.AsStr()
}

func (p *printer) text(v value) value {
	return p.build(func() { p.layOut(v, place{}) }).Value()
}

func (p *printer) print(v value) value {
	text, stream := p.text(v), p.GetAttr(p.self, nameStream)
	if !stream.IsNone() {
		p.CallMethod(stream, nameWrite, text)
		p.CallMethod(stream, nameWrite, object.ASCIIChar('\n'))
	} else if p.Err == nil && p.OK(p.T.Print(text.AsStr().String())) {
		p.OK(p.T.Print("\n"))
	}
	return object.None
}

func (p *printer) isReadable(v value) value {
	return object.Bool(p.isRecursive(v) == object.False && !p.unreadable)
}

func (p *printer) isRecursive(v value) value {
	p.depth = 0
	p.repr(v, 0)
	return object.Bool(p.recursive)
}
