// Package difflib is Python's difflib module.
package difflib

import (
	"github.com/capy/capy/vm/internal/modules/heapq"
	"github.com/capy/capy/vm/internal/object"
)

// Module is the difflib module.
var Module = object.NewModule("difflib", define)

type (
	thread = object.Thread
	value  = object.Value
)

const defaultContext = 3

var isCharacterJunk = object.SharedFunction("IS_CHARACTER_JUNK", "def ch, ws=", func(t *thread, _ value, a []value) (value, error) {
	found, err := t.Contains(a[1].Or(blanks), a[0])
	return object.Bool(found), err
})

var blanks = object.Intern(" \t").Value()

func define(b *object.ModuleBuilder) {
	b.Types(matcherType, matchType, differType, htmlDiffType)
	b.Const("IS_CHARACTER_JUNK", isCharacterJunk.Value())
	b.Function("IS_LINE_JUNK", "def line", isLineJunk)
	b.Function("get_close_matches", "def word, possibilities, n=, cutoff=", closeMatches)
	generator := func(name, signature string, produce producer) {
		b.Function(name, signature, func(t *thread, _ value, a []value) (value, error) { return lazily(t, produce, a...), nil })
	}
	const patch = "a, b, fromfile=, tofile=, fromfiledate=, tofiledate=, n=, lineterm="
	generator("unified_diff", "def "+patch, unifiedDiff)
	generator("context_diff", "def "+patch, contextDiff)
	generator("diff_bytes", "def dfunc, "+patch, diffBytes)
	generator("restore", "def delta, which", restore)
	generator("ndiff", "def a, b, linejunk=, charjunk=", func(out *output, a []value) error {
		return writeDelta(out, a[0], a[1], a[2].Or(object.None), a[3].Or(isCharacterJunk.Value()))
	})
}

func isLineJunk(t *thread, _ value, a []value) (value, error) {
	stripped, err := t.CallMethod(a[0], object.Intern("strip"))
	if err != nil {
		return object.Nil, err
	}
	found, err := t.Contains(object.ASCIIChar('#'), stripped)
	return object.Bool(found), err
}

func closeMatches(t *thread, _ value, a []value) (value, error) {
	n, cutoff := a[2].Or(object.Int(3)), a[3].Or(object.Float(0.6))
	if positive, err := t.CompareBool(object.OpGt, n, object.Int(0)); err != nil {
		return object.Nil, err
	} else if !positive {
		return object.Nil, t.Raisef(object.ValueError, "n must be > 0: %r", n)
	}
	least, err := t.ToFloat(cutoff)
	if err != nil {
		return object.Nil, err
	}
	if !(0 <= least && least <= 1) {
		return object.Nil, t.Raisef(object.ValueError, "cutoff must be in [0.0, 1.0]: %r", cutoff)
	}
	word, err := newIndex(t, a[0], object.None, true)
	if err != nil {
		return object.Nil, err
	}
	scored := t.NewList()
	err = t.Iterate(a[1], func(candidate value) error {
		score, err := word.score(t, candidate, least)
		if err != nil || score < least {
			return err
		}
		return scored.Append(t, t.NewPair(object.Float(score), candidate))
	})
	if err != nil {
		return object.Nil, err
	}
	best, err := heapq.Select(t, n, scored.Value(), object.None, true)
	if err != nil {
		return object.Nil, err
	}
	for i, pair := range best.AsList().Items {
		best.AsList().Items[i] = pair.AsTuple().At(1)
	}
	return best, nil
}

// attributes returns some attributes of an object, held.
func attributes(t *thread, v value, names ...*object.Str) ([]value, error) {
	values := make([]value, len(names))
	for i, name := range names {
		attribute, err := t.GetAttr(v, name)
		if err != nil {
			return nil, err
		}
		values[i] = t.Hold(attribute)
	}
	return values, nil
}

// output gathers a generator's items. After an error it takes no more.
type output struct {
	t     *thread
	items *object.List
	err   error
}

func (out *output) add(item value, err error) error {
	if out.err == nil {
		out.err = err
	}
	if out.err == nil {
		out.err = out.items.Append(out.t, item)
	}
	if out.err == nil {
		out.err = out.t.Tick(4)
	}
	return out.err
}

// printf adds a str, with the verbs of Thread.Sprintf.
func (out *output) printf(format string, args ...any) {
	if out.err == nil {
		out.err = out.add(out.t.Sprintf(format, args...))
	}
}

// addLines adds each of lines behind a prefix.
func (out *output) addLines(prefix string, lines []value) {
	for i := 0; i < len(lines) && out.err == nil; i++ {
		out.printf("%s%s", prefix, lines[i])
	}
}

// producer makes all the items of a generator from its arguments.
type producer func(out *output, a []value) error

// generator does its work at the first request for an item.
type generator struct {
	object.Header
	produce producer
	args    []value
	items   value
}

var generatorType = object.NewIteratorType("generator")

func lazily(t *thread, produce producer, args ...value) value {
	return t.New(&generator{produce: produce, args: append([]value(nil), args...)})
}

func (*generator) Type() *object.Type { return generatorType }

func (g *generator) Walk(w *object.Walker) {
	w.Bytes(64 + len(g.args)*object.ValueSize)
	w.Values(g.args)
	w.Value(g.items)
}

func (g *generator) Next(t *thread) (value, error) {
	if produce := g.produce; produce != nil {
		defer t.Release(t.Mark())
		g.produce = nil
		out := &output{t: t, items: t.NewList()}
		if err := produce(out, g.args); err != nil {
			return object.Nil, err
		}
		g.items, g.args = t.NewSequenceIterator(out.items.Value()), nil
	}
	if g.items.IsNil() {
		return object.Nil, nil
	}
	return t.Next(g.items)
}

// snapshots returns two sequences as held tuples, which no callback can change.
func snapshots(t *thread, a, b value) (tuples [2]value, err error) {
	for i, sequence := range []value{a, b} {
		if _, err = t.Len(sequence); err != nil {
			break
		}
		if tuples[i], err = t.ToTuple(sequence); err != nil {
			break
		}
	}
	return tuples, err
}
