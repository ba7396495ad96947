package interp

import (
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

// definePrivateCallSites tells libraries where they were called from, without showing them a frame.
func definePrivateCallSites(b *object.ModuleBuilder) {
	b.Function("call_site", "outward, package, /", callSite)
	b.Function("source_line", "filename, lineno, /", sourceLine)
}

// callSite returns the file, line, function and module of a call in progress, or None past the outermost.
// It counts from 0, and leaves out the calls that a package's own code makes.
func callSite(t *object.Thread, _ value, a []value) (value, error) {
	outward, err := t.ToInt(a[0])
	if err != nil {
		return object.Nil, err
	}
	skipped, err := t.StrArg(a[1], "call_site() argument 2")
	if err != nil {
		return object.Nil, err
	}
	for f := machineOf(t).frame; f != nil && f.unit != nil; f = f.parent {
		t.Spend(2)
		module := f.unit.namespace.moduleName()
		if module.AsStr() == nil { // the globals that exec was given may have any __name__, or none
			module = t.NewStr("<string>")
		}
		if top, _, _ := strings.Cut(module.AsStr().String(), "."); top == skipped.String() {
			continue
		}
		if outward--; outward < 0 {
			site := f.trace(t, nil)
			if site == nil { // a library's frames are not shown, so its caller stands for it
				continue
			}
			line, _ := site.Program.Position(site.Span.Start)
			return t.NewTuple(t.NewStr(site.Program.Filename), object.Int(line), t.NewStr(site.Code.Name), module),
				t.TickBytes(int(max(site.Span.Start, 0)))
		}
	}
	return object.None, nil
}

// sourceLine returns a line of a script that is running, or "". As in CPython, a name such as <string> has no lines.
func sourceLine(t *object.Thread, _ value, a []value) (value, error) {
	filename := a[0].AsStr()
	wanted, isInt := a[1].AsInt64()
	if filename == nil || !isInt || strings.HasPrefix(filename.String(), "<") {
		return object.EmptyStr, nil
	}
	for f := machineOf(t).frame; f != nil && f.unit != nil; f = f.parent {
		t.Spend(2)
		if program := f.unit.program.public; !f.isTrusted() && program.Filename == filename.String() {
			t.Spend(len(program.Source) / 8)
			for line := range strings.Lines(program.Source) {
				if wanted--; wanted == 0 {
					return t.CopyStr(line)
				}
			}
			break
		}
	}
	return object.EmptyStr, nil
}
