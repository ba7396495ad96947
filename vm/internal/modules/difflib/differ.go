package difflib

import (
	"cmp"
	"math"

	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

var (
	differType = object.NewType("difflib.Differ", differClass{})

	nameLineJunk = object.Intern("linejunk")
	nameCharJunk = object.Intern("charjunk")
)

type differClass struct{}

func (differClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Init("def linejunk=, charjunk=", func(t *thread, self value, a []value) error {
		return cmp.Or(t.SetAttr(self, nameLineJunk, a[0].Or(object.None)), t.SetAttr(self, nameCharJunk, a[1].Or(object.None)))
	})
	coro.GeneratorMethod(b, "compare", "a, b", func(t *thread, g *coro.Generator) (part, error) {
		junk, err := attributes(t, g.Self, nameLineJunk, nameCharJunk)
		if err != nil {
			return nil, err
		}
		return startDelta(t, g, junk[0], junk[1])
	})
}

func ndiff(t *thread, self value, a []value) (value, error) {
	return coro.Generate("Differ.compare", func(t *thread, g *coro.Generator) (part, error) {
		return startDelta(t, g, g.Args[2].Or(object.None), g.Args[3].Or(isCharacterJunk.Value()))
	})(t, self, a)
}

// delta makes the lines of ndiff. It looks at a line of a or b only when it comes to it.
type delta struct {
	g              *coro.Generator
	a, b, charJunk value
}

func startDelta(t *thread, g *coro.Generator, lineJunk, charJunk value) (part, error) {
	d := delta{g, g.Args[0], g.Args[1], charJunk}
	g.Locals[1] = charJunk
	edits, err := editsFor(t, g, d.a, d.b, lineJunk)
	return forEach(edits, func(e edit) part {
		switch e.operation {
		case equal:
			return marked("  ", d.a, e.i1, e.i2)
		case replacement:
			return d.pairUp(e.region)
		}
		return d.unrelated(e.region)
	}), err
}

// marked gives a stretch of lines, each behind a mark.
func marked(mark string, lines value, from, to int) part {
	return func(t *thread) (value, error) {
		if from >= to {
			return object.Nil, nil
		}
		line, err := t.GetItem(lines, object.Int(from))
		if from++; err != nil {
			return object.Nil, err
		}
		return t.Sprintf("%s%s", mark, line)
	}
}

// unrelated gives the lines of both sides, the shorter side first.
func (d delta) unrelated(r region) part {
	removed, added := marked("- ", d.a, r.i1, r.i2), marked("+ ", d.b, r.j1, r.j2)
	if r.j2-r.j1 < r.i2-r.i1 {
		return inOrder(added, removed)
	}
	return inOrder(removed, added)
}

// pairUp gives a replacement, in which each new line is paired with the most similar old one nearby.
func (d delta) pairUp(r region) part {
	const reach = 10
	rest := r
	pairs := concat(func(t *thread) (part, error) {
		for j := rest.j1; j < r.j2; j++ {
			opposite := r.i1 + j - r.j1
			from, to := max(opposite-reach, rest.i1), min(opposite+reach+1, r.i2)
			if from >= to {
				break
			}
			i, x, err := d.mostSimilar(t, j, from, to)
			if err != nil {
				return nil, err
			}
			if i >= 0 {
				d.g.Locals[0] = object.Ref(x)
				before := d.unrelated(region{rest.i1, i, rest.j1, j})
				rest.i1, rest.j1 = i+1, j+1
				return inOrder(before, later(func(t *thread) (part, error) { return d.pair(t, i, j, x) })), nil
			}
		}
		return nil, nil
	})
	return inOrder(pairs, later(func(*thread) (part, error) { return d.unrelated(rest), nil }))
}

// mostSimilar returns the position of the old line that is most like the new one at j, or -1 if none is close.
// It also returns the index of the new line.
func (d delta) mostSimilar(t *thread, j, from, to int) (int, *index, error) {
	defer t.Release(t.Mark())
	line, err := t.GetItem(d.b, object.Int(j))
	if err != nil {
		return -1, nil, err
	}
	best, least := -1, 0.74999
	x, err := newIndex(t, t.Hold(line), d.charJunk, true)
	for i := from; i < to && err == nil; i++ {
		var score float64
		if line, err = t.GetItem(d.a, object.Int(i)); err == nil {
			score, err = x.score(t, t.Hold(line), least)
		}
		if score >= least {
			best, least = i, math.Nextafter(score, 2)
		}
	}
	return best, x, err
}

// pair gives two similar lines, each with a guide to its changes. x is the index of the new one.
func (d delta) pair(t *thread, i, j int, x *index) (part, error) {
	old, err := t.GetItem(d.a, object.Int(i))
	if t.Hold(old); err != nil {
		return nil, err
	}
	changed, err := t.GetItem(d.b, object.Int(j))
	if t.Hold(changed); err != nil {
		return nil, err
	}
	if same, err := t.Equal(old, changed); err != nil || same {
		return marked("  ", d.a, i, i+1), err
	}
	edits, err := x.editsFrom(t, old)
	lines := t.NewList()
	if err == nil {
		err = addGuided(t, lines, "- ", old, edits, func(e edit) (int, int) { return e.i1, e.i2 })
	}
	if err == nil {
		err = addGuided(t, lines, "+ ", changed, edits, func(e edit) (int, int) { return e.j1, e.j2 })
	}
	if err != nil {
		return nil, err
	}
	return d.g.Over(t, lines.Value(), nil)
}

// addGuided adds a line, and a guide that marks its changes. The guide keeps the line's own spaces, so that tabs line up.
func addGuided(t *thread, lines *object.List, mark string, line value, edits []edit, side func(e edit) (from, to int)) error {
	add := func(format string, args ...any) error {
		formatted, err := t.Sprintf(format, args...)
		if err != nil {
			return err
		}
		return lines.Append(t, formatted)
	}
	s, err := t.StrArg(line, "a line to compare")
	if err == nil {
		err = add("%s%s", mark, line)
	}
	if err != nil {
		return err
	}
	guide, end := t.NewBuilder(), 0
	for _, e := range edits {
		from, to := side(e)
		if e.operation != equal && from < to {
			guide.AddRepeated(" -+^"[e.operation:][:1], to-from)
			end = guide.Len()
			continue
		}
		for i := from; i < min(to, s.Len()); i++ {
			char := s.String()[s.Offset(i):s.Offset(i+1)]
			isSpace, err := s.TextKind().Is(&t.Meter, char, text.IsSpace)
			if err = cmp.Or(err, t.Tick(2)); err != nil {
				return err
			}
			if !isSpace {
				char = " "
			}
			guide.Add(char)
		}
	}
	if end > 0 && guide.Err() == nil {
		return add("? %s\n", guide.View()[:end])
	}
	return guide.Err()
}

func restore(t *thread, g *coro.Generator) (part, error) {
	which, err := t.IntOf(g.Args[1])
	if err != nil {
		return nil, err
	}
	if which != object.Int(1) && which != object.Int(2) {
		return nil, t.Raisef(object.ValueError, "unknown delta choice (must be 1 or 2): %r", g.Args[1])
	}
	marks := t.NewTuple(t.NewStr("  "), t.NewStr([...]string{"- ", "+ "}[which.Int64()-1]))
	return g.Over(t, g.Args[0], func(t *thread, line value) (value, error) {
		mark, err := t.GetItem(line, t.NewSlice(object.Nil, object.Int(2), object.Nil))
		if err != nil {
			return object.Nil, err
		}
		if isKept, err := t.Contains(marks, mark); err != nil || !isKept {
			return object.Nil, err
		}
		return t.GetItem(line, t.NewSlice(object.Int(2), object.Nil, object.Nil))
	})
}
