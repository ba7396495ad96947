package difflib

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

// patch has the arguments of unified_diff or context_diff.
type patch struct {
	g            *coro.Generator
	a, b         value
	names, dates [2]value
	lineEnd      value
}

func checkLines(t *thread, lines value) error {
	if given, err := t.Truth(lines); err != nil || !given {
		return err
	}
	first, err := t.GetItem(lines, object.Int(0))
	if err == nil && first.AsStr() == nil {
		return t.Raisef(object.TypeError, "lines to compare must be str, not %s (%r)", first.Type().Name(), first)
	}
	return err
}

func checkPatchArguments(t *thread, sequences, labels []value) error {
	if err := cmp.Or(checkLines(t, sequences[0]), checkLines(t, sequences[1])); err != nil {
		return err
	}
	for _, lines := range sequences {
		if lines.AsStr() != nil {
			return t.TypeErrorf("input must be a sequence of strings, not %s", lines.Type().Name())
		}
	}
	for _, label := range labels {
		if label.AsStr() == nil {
			return t.Raisef(object.TypeError, "all arguments must be str, not: %r", label)
		}
	}
	return nil
}

// startPatch gives the two lines that name the files, if there is a change, and then each hunk.
func startPatch(t *thread, g *coro.Generator, markers [2]string, linesOf func(p patch, hunk []edit, whole region) part) (part, error) {
	a, empty := g.Args, object.EmptyStr
	p := patch{g: g, a: a[0], b: a[1], names: [2]value{a[2].Or(empty), a[3].Or(empty)}, dates: [2]value{a[4].Or(empty), a[5].Or(empty)}}
	p.lineEnd = a[7].Or(object.ASCIIChar('\n'))
	if err := checkPatchArguments(t, a[:2], slices.Concat(p.names[:], p.dates[:], []value{p.lineEnd})); err != nil {
		return nil, err
	}
	n, err := toPosition(t, a[6], defaultContext)
	if err != nil {
		return nil, err
	}
	if n < 0 {
		return nil, t.Unsupported("a diff with a negative number of context lines")
	}
	edits, err := editsFor(t, g, p.a, p.b, object.None)
	nextHunk, heading := hunksOf(edits, n), inOrder(p.nameLine(markers[0], 0), p.nameLine(markers[1], 1))
	return concat(func(*thread) (part, error) {
		hunk := nextHunk()
		if hunk == nil {
			return nil, nil
		}
		first, last := hunk[0], hunk[len(hunk)-1]
		// The first hunk uses the heading up.
		return inOrder(heading, linesOf(p, hunk, region{first.i1, last.i2, first.j1, last.j2})), nil
	}), err
}

func (p patch) nameLine(marker string, side int) part {
	tab := strings.Repeat("\t", min(p.dates[side].AsStr().Len(), 1))
	return oneLine("%s %s%s%s%s", marker, p.names[side], tab, p.dates[side], p.lineEnd)
}

// prefixed gives prefix + line for each of lines[from:to].
func (p patch) prefixed(prefix string, lines value, from, to int) part {
	if from == to {
		return inOrder()
	}
	return later(func(t *thread) (part, error) {
		stretch, err := t.GetItem(lines, t.NewSlice(object.Int(from), object.Int(to), object.Nil))
		if err != nil {
			return nil, err
		}
		mark := t.NewStr(prefix)
		return p.g.Over(t, stretch, func(t *thread, line value) (value, error) { return t.Binary(object.OpAdd, mark, line) })
	})
}

func unifiedRange(from, to int) string {
	if to-from == 1 {
		return strconv.Itoa(to)
	}
	return strconv.Itoa(min(from+1, to)) + "," + strconv.Itoa(to-from)
}

func unifiedDiff(t *thread, g *coro.Generator) (part, error) {
	return startPatch(t, g, [2]string{"---", "+++"}, func(p patch, hunk []edit, whole region) part {
		ranges := oneLine("@@ -%s +%s @@%s", unifiedRange(whole.i1, whole.i2), unifiedRange(whole.j1, whole.j2), p.lineEnd)
		return inOrder(ranges, forEach(hunk, func(e edit) part {
			if e.operation == equal {
				return p.prefixed(" ", p.a, e.i1, e.i2)
			}
			return inOrder(p.prefixed("-", p.a, e.i1, e.i2), p.prefixed("+", p.b, e.j1, e.j2))
		}))
	})
}

func contextRange(from, to int) string {
	if to-from <= 1 {
		return strconv.Itoa(to)
	}
	return strconv.Itoa(from+1) + "," + strconv.Itoa(to)
}

func contextDiff(t *thread, g *coro.Generator) (part, error) {
	prefixes := [...]string{equal: "  ", deletion: "- ", insertion: "+ ", replacement: "! "}
	return startPatch(t, g, [2]string{"***", "---"}, func(p patch, hunk []edit, whole region) part {
		side := func(change operation, linesOf func(e edit) part) part {
			if slices.ContainsFunc(hunk, func(e edit) bool { return e.operation&change != 0 }) {
				return forEach(hunk, linesOf)
			}
			return inOrder()
		}
		return inOrder(
			oneLine("***************%s", p.lineEnd),
			oneLine("*** %s ****%s", contextRange(whole.i1, whole.i2), p.lineEnd),
			side(deletion, func(e edit) part { return p.prefixed(prefixes[e.operation], p.a, e.i1, e.i2) }),
			oneLine("--- %s ----%s", contextRange(whole.j1, whole.j2), p.lineEnd),
			side(insertion, func(e edit) part { return p.prefixed(prefixes[e.operation], p.b, e.j1, e.j2) }),
		)
	})
}

// losslessly is the error handler with which any bytes go to str and back.
const losslessly = "surrogateescape"

func decodeLine(t *thread, line value) (value, error) {
	if !line.Is(object.BytesType) && !line.Is(object.ByteArrayType) {
		return object.Nil, t.Raisef(object.TypeError, "all arguments must be bytes, not %s (%r)", line.Type().Name(), line)
	}
	return t.Decode(line, "ascii", losslessly)
}

func decodeLines(t *thread, lines value) (value, error) {
	decoded := t.NewList()
	return decoded.Value(), t.Iterate(lines, func(line value) error {
		s, err := decodeLine(t, line)
		if err != nil {
			return err
		}
		return decoded.Append(t, s)
	})
}

func diffBytes(t *thread, g *coro.Generator) (_ part, err error) {
	const context, lineEnd = 6, 7
	args := slices.Clone(g.Args[1:])
	args[context], args[lineEnd] = args[context].Or(object.Int(defaultContext)), args[lineEnd].Or(t.NewBytes("\n"))
	for i, arg := range args {
		if i < 2 {
			args[i], err = decodeLines(t, arg)
		} else if i != context {
			args[i], err = decodeLine(t, arg.Or(t.NewBytes("")))
		}
		if t.Hold(args[i]); err != nil {
			return nil, err
		}
	}
	lines, err := t.Call(g.Args[0], args...)
	if err != nil {
		return nil, err
	}
	return g.Over(t, lines, func(t *thread, line value) (value, error) {
		return t.CallMethod(line, object.Intern("encode"), t.NewStr("ascii"), t.NewStr(losslessly))
	})
}
