package difflib

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

// patch has the arguments of unified_diff or context_diff.
type patch struct {
	*output
	a, b         []value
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

// writePatch writes the two lines that name the files, if there is a change, and then each hunk.
func writePatch(out *output, a []value, markers [2]string, writeHunk func(p patch, hunk []edit, whole region)) error {
	t, empty := out.t, object.EmptyStr
	p := patch{output: out, names: [2]value{a[2].Or(empty), a[3].Or(empty)}, dates: [2]value{a[4].Or(empty), a[5].Or(empty)}}
	p.lineEnd = a[7].Or(object.ASCIIChar('\n'))
	if err := checkPatchArguments(t, a[:2], slices.Concat(p.names[:], p.dates[:], []value{p.lineEnd})); err != nil {
		return err
	}
	n, err := toPosition(t, a[6], defaultContext)
	if err != nil {
		return err
	}
	if n < 0 {
		return t.Unsupported("a diff with a negative number of context lines")
	}
	files, err := snapshots(t, a[0], a[1])
	if err != nil {
		return err
	}
	edits, err := diff(t, files[0], files[1], object.None)
	if err != nil {
		return err
	}
	p.a, p.b = files[0].AsTuple().Items(), files[1].AsTuple().Items()
	return eachHunk(edits, n, func(hunk []edit) error {
		if len(out.items.Items) == 0 {
			p.writeNames(markers)
		}
		first, last := hunk[0], hunk[len(hunk)-1]
		writeHunk(p, hunk, region{first.i1, last.i2, first.j1, last.j2})
		return out.err
	})
}

func (p patch) writeNames(markers [2]string) {
	for i, marker := range markers {
		tab := strings.Repeat("\t", min(p.dates[i].AsStr().Len(), 1))
		p.printf("%s %s%s%s%s", marker, p.names[i], tab, p.dates[i], p.lineEnd)
	}
}

func unifiedRange(from, to int) string {
	if to-from == 1 {
		return strconv.Itoa(to)
	}
	return strconv.Itoa(min(from+1, to)) + "," + strconv.Itoa(to-from)
}

func unifiedDiff(out *output, a []value) error {
	return writePatch(out, a, [2]string{"---", "+++"}, func(p patch, hunk []edit, whole region) {
		p.printf("@@ -%s +%s @@%s", unifiedRange(whole.i1, whole.i2), unifiedRange(whole.j1, whole.j2), p.lineEnd)
		for _, e := range hunk {
			if e.operation == equal {
				p.addLines(" ", p.a[e.i1:e.i2])
			} else {
				p.addLines("-", p.a[e.i1:e.i2])
				p.addLines("+", p.b[e.j1:e.j2])
			}
		}
	})
}

func contextRange(from, to int) string {
	if to-from <= 1 {
		return strconv.Itoa(to)
	}
	return strconv.Itoa(from+1) + "," + strconv.Itoa(to)
}

func contextDiff(out *output, a []value) error {
	prefixes := [...]string{equal: "  ", deletion: "- ", insertion: "+ ", replacement: "! "}
	return writePatch(out, a, [2]string{"***", "---"}, func(p patch, hunk []edit, whole region) {
		side := func(change operation, lines func(e edit) []value) {
			if slices.ContainsFunc(hunk, func(e edit) bool { return e.operation&change != 0 }) {
				for _, e := range hunk {
					p.addLines(prefixes[e.operation], lines(e))
				}
			}
		}
		p.printf("***************%s", p.lineEnd)
		p.printf("*** %s ****%s", contextRange(whole.i1, whole.i2), p.lineEnd)
		side(deletion, func(e edit) []value { return p.a[e.i1:e.i2] })
		p.printf("--- %s ----%s", contextRange(whole.j1, whole.j2), p.lineEnd)
		side(insertion, func(e edit) []value { return p.b[e.j1:e.j2] })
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

func diffBytes(out *output, a []value) error {
	t := out.t
	args := &output{t: t, items: t.NewList()}
	for _, lines := range a[1:3] {
		decoded := &output{t: t, items: t.NewList()}
		err := t.Iterate(lines, func(line value) error { return decoded.add(decodeLine(t, line)) })
		if args.add(decoded.items.Value(), err) != nil {
			return args.err
		}
	}
	for _, label := range a[3:7] {
		args.err = args.add(decodeLine(t, label.Or(t.NewBytes(""))))
	}
	args.err = args.add(a[7].Or(object.Int(defaultContext)), nil)
	if err := args.add(decodeLine(t, a[8].Or(t.NewBytes("\n")))); err != nil {
		return err
	}
	lines, err := t.Call(a[0], args.items.Items...)
	if err != nil {
		return err
	}
	return t.Iterate(t.Hold(lines), func(line value) error {
		return out.add(t.CallMethod(line, object.Intern("encode"), t.NewStr("ascii"), t.NewStr(losslessly)))
	})
}
