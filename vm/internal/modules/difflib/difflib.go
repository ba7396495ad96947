// Package difflib is Python's difflib module.
package difflib

import (
	"github.com/capy/capy/vm/internal/modules/heapq"
	"github.com/capy/capy/vm/internal/modules/internal/coro"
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
	generator := func(name, signature string, start coro.Start) {
		b.Function(name, signature, coro.Generate(name, start)).Defers()
	}
	const patch = "a, b, fromfile=, tofile=, fromfiledate=, tofiledate=, n=, lineterm="
	generator("unified_diff", "def "+patch, unifiedDiff)
	generator("context_diff", "def "+patch, contextDiff)
	generator("diff_bytes", "def dfunc, "+patch, diffBytes)
	generator("restore", "def delta, which", restore)
	b.Function("ndiff", "def a, b, linejunk=, charjunk=", ndiff).Defers()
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
