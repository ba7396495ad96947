package difflib

import (
	"cmp"
	"math"
	"strings"

	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/internal/text"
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
	b.Method("compare", "def a, b", func(t *thread, self value, a []value) (value, error) {
		return lazily(t, func(out *output, a []value) error {
			junk, err := attributes(out.t, a[0], nameLineJunk, nameCharJunk)
			if err != nil {
				return err
			}
			return writeDelta(out, a[1], a[2], junk[0], junk[1])
		}, self, a[0], a[1]), nil
	})
}

// delta writes what ndiff gives.
type delta struct {
	*output
	a, b     []value
	charJunk value
}

func writeDelta(out *output, a, b, lineJunk, charJunk value) error {
	files, err := snapshots(out.t, a, b)
	if err != nil {
		return err
	}
	edits, err := diff(out.t, files[0], files[1], lineJunk)
	d := delta{out, files[0].AsTuple().Items(), files[1].AsTuple().Items(), charJunk}
	for i := 0; i < len(edits) && err == nil; i++ {
		switch e := edits[i]; e.operation {
		case equal:
			d.addLines("  ", d.a[e.i1:e.i2])
		case replacement:
			err = d.pairUp(e.region)
		default:
			d.addUnrelated(e.region)
		}
		err = cmp.Or(err, out.err)
	}
	return err
}

// addUnrelated adds the lines of both sides, the shorter side first.
func (d delta) addUnrelated(r region) {
	removed, added := d.a[r.i1:r.i2], d.b[r.j1:r.j2]
	if len(added) < len(removed) {
		d.addLines("+ ", added)
		added = nil
	}
	d.addLines("- ", removed)
	d.addLines("+ ", added)
}

// pairUp adds a replacement, in which each new line is paired with the most similar old one nearby.
func (d delta) pairUp(r region) error {
	const reach = 10
	rest := r
	for j := r.j1; j < r.j2; j++ {
		opposite := r.i1 + j - r.j1
		from, to := max(opposite-reach, rest.i1), min(opposite+reach+1, r.i2)
		if from >= to {
			break
		}
		i, err := d.mostSimilar(d.b[j], from, to)
		if i >= 0 && err == nil {
			d.addUnrelated(region{rest.i1, i, rest.j1, j})
			rest.i1, rest.j1 = i+1, j+1
			err = d.addPair(d.a[i], d.b[j])
		}
		if err != nil {
			return err
		}
	}
	d.addUnrelated(rest)
	return nil
}

// mostSimilar returns the position of the old line that is most like line, or -1 if none is close.
func (d delta) mostSimilar(line value, from, to int) (int, error) {
	defer d.t.Release(d.t.Mark())
	best, least := -1, 0.74999
	x, err := newIndex(d.t, line, d.charJunk, true)
	for i := from; i < to && err == nil; i++ {
		var score float64
		if score, err = x.score(d.t, d.a[i], least); score >= least {
			best, least = i, math.Nextafter(score, 2)
		}
	}
	return best, err
}

// addPair adds two similar lines, each with a guide to its changes.
func (d delta) addPair(old, changed value) error {
	t := d.t
	defer t.Release(t.Mark())
	if same, err := t.Equal(old, changed); err != nil || same {
		d.printf("  %s", old)
		return err
	}
	edits, err := diff(t, old, changed, d.charJunk)
	if err != nil {
		return err
	}
	d.printf("- %s", old)
	if err := d.addGuide(old, edits, func(e edit) (int, int) { return e.i1, e.i2 }); err != nil {
		return err
	}
	d.printf("+ %s", changed)
	return d.addGuide(changed, edits, func(e edit) (int, int) { return e.j1, e.j2 })
}

// addGuide marks the changes in a line. It keeps the line's own spaces, so that tabs line up.
func (d delta) addGuide(line value, edits []edit, side func(e edit) (from, to int)) error {
	t, guide, end := d.t, d.t.NewBuilder(), 0
	s, err := t.StrArg(line, "a line to compare")
	if err != nil {
		return err
	}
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
		d.printf("? %s\n", guide.View()[:end])
	}
	return guide.Err()
}

func restore(out *output, a []value) error {
	t := out.t
	which, err := t.IntOf(a[1])
	if err != nil {
		return err
	}
	if which != object.Int(1) && which != object.Int(2) {
		return t.Raisef(object.ValueError, "unknown delta choice (must be 1 or 2): %r", a[1])
	}
	own := [...]string{"- ", "+ "}[which.Int64()-1]
	return t.Iterate(a[0], func(line value) error {
		s, err := t.StrArg(line, "a line of a delta")
		if err != nil || !strings.HasPrefix(s.String(), "  ") && !strings.HasPrefix(s.String(), own) {
			return err
		}
		return out.add(t.CopyStr(s.String()[2:]))
	})
}
