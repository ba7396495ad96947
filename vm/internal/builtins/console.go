package builtins

import (
	"bufio"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/capy/capy/vm/internal/object"
)

var (
	nameWrite    = object.Intern("write")
	nameFlush    = object.Intern("flush")
	nameReadLine = object.Intern("readline")
	newline      = object.ASCIIChar('\n')
)

// printBatch is how much text print gathers before it writes.
const printBatch = 1 << 16

func defineConsole(b *object.ModuleBuilder) {
	b.Function("print", "*args, sep=, end=, file=, flush=", printValues)
	b.Function("input", "prompt=, /", input)
	b.RawFunction("open", object.OpenFile)
	for _, name := range []string{"exit", "quit"} {
		b.Function(name, "code=", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
			exit, err := t.Instantiate(object.SystemExit.Value(), a[0].Or(object.None))
			if err != nil {
				return object.Nil, err
			}
			return object.Nil, exit
		})
	}
	b.Function("help", "request=", help)
	b.Function("breakpoint", object.AnyArguments, func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		return object.Nil, t.Unsupported("breakpoint()")
	})
}

// toolHelper is what a host's ToolCalls offers to describe its tools.
type toolHelper interface {
	Help(t *object.Thread, topic object.Value) string
}

func help(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	if tools, ok := t.Host.ToolCalls.(toolHelper); ok {
		if text := tools.Help(t, a[0]); text != "" {
			t.Spend(8 * len(text))
			return object.None, t.Print(text)
		}
	}
	return object.Nil, t.Unsupported("help() on anything but a tool")
}

func printOption(t *object.Thread, v object.Value, name string, fallback object.Value) (object.Value, error) {
	switch {
	case v.IsAbsent():
		return fallback, nil
	case v.AsStr() == nil:
		return object.Nil, t.TypeErrorf("%s must be None or a string, not %s", name, v.TypeName())
	}
	return v, nil
}

func printValues(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	flush, err := t.Flag(a[3], false)
	if err != nil {
		return object.Nil, err
	}
	file := a[2]
	if file.IsAbsent() {
		if file = t.Stdout; file.IsNone() {
			return object.None, nil
		}
	}
	sep, err := printOption(t, a[0], "sep", object.ASCIIChar(' '))
	if err != nil {
		return object.Nil, err
	}
	end, err := printOption(t, a[1], "end", newline)
	if err != nil {
		return object.Nil, err
	}
	if file.IsNil() {
		return object.None, eachPrinted(a[4:], sep, end, (&hostPrinter{t: t, text: t.NewBuilder()}).print)
	}
	t.Hold(file)
	err = eachPrinted(a[4:], sep, end, func(v object.Value, _ bool) error { return writeTo(t, file, v) })
	if flush && err == nil {
		_, err = t.CallMethod(file, nameFlush)
	}
	return object.None, err
}

func eachPrinted(values []object.Value, sep, end object.Value, write func(v object.Value, isLast bool) error) error {
	for i, v := range values {
		if i > 0 {
			if err := write(sep, false); err != nil {
				return err
			}
		}
		if err := write(v, false); err != nil {
			return err
		}
	}
	return write(end, true)
}

func writeTo(t *object.Thread, file, v object.Value) error {
	s, err := t.ToStr(v)
	if err == nil {
		_, err = t.CallMethod(file, nameWrite, s.Value())
	}
	return err
}

// hostPrinter gathers the pieces of one print, so that the host gets them in one write.
type hostPrinter struct {
	t    *object.Thread
	text object.Builder
}

func (p *hostPrinter) print(v object.Value, isLast bool) error {
	if v.IsInt() {
		if err := p.text.AddStr(v); err != nil {
			return err
		}
		return p.flushFrom(printBatch)
	}
	if v.Object() != nil && v.Kind() != object.KindStr {
		// Its __str__ may print or raise, and what came before must be out by then.
		if err := p.flushFrom(1); err != nil {
			return err
		}
	}
	s, err := p.t.ToStr(v)
	if err != nil {
		return err
	}
	if err := p.add(s.String()); err != nil || !isLast {
		return err
	}
	defer p.text.Close()
	return p.flushFrom(0)
}

func (p *hostPrinter) add(text string) error {
	if len(text) < printBatch {
		p.text.Add(text)
		if err := p.t.Tick(2); err != nil {
			return err
		}
		return p.flushFrom(printBatch)
	}
	if err := p.flushFrom(1); err != nil {
		return err
	}
	return p.t.WriteHost(p.t.Host.Stdout, text)
}

// flushFrom writes what has gathered, if that is at least size bytes.
func (p *hostPrinter) flushFrom(size int) error {
	if err := p.text.Err(); err != nil || p.text.Len() < size {
		return err
	}
	defer p.text.Truncate(0)
	return p.t.WriteHost(p.t.Host.Stdout, p.text.View())
}

func input(t *object.Thread, _ object.Value, a []object.Value) (line object.Value, err error) {
	if t.Stdin.IsNone() {
		return object.Nil, t.Errorf(object.RuntimeError, "lost sys.stdin")
	}
	if !a[0].IsNil() {
		prompt, err := t.ToStr(a[0])
		if err == nil {
			err = t.Print(prompt.String())
		}
		if err != nil {
			return object.Nil, err
		}
	}
	if t.Stdin.IsNil() {
		return readHostLine(t)
	}
	if line, err = t.CallMethod(t.Stdin, nameReadLine); err != nil {
		return object.Nil, err
	}
	switch s := line.AsStr(); {
	case s == nil:
		return object.Nil, t.TypeErrorf("object.readline() returned non-string")
	case s.Len() == 0:
		return object.Nil, endOfInput(t)
	default:
		return t.Substr(s, 0, len(strings.TrimSuffix(s.String(), "\n"))), nil
	}
}

func endOfInput(t *object.Thread) error { return t.Errorf(object.EOFError, "EOF when reading a line") }

func readHostLine(t *object.Thread) (object.Value, error) {
	line := t.NewBuilder()
	for {
		piece, err := t.HostStdin().ReadSlice('\n')
		line.AddBytes(piece)
		if stop := t.Tick(8 + len(piece)>>3); stop != nil {
			return object.Nil, stop
		}
		switch {
		case err == bufio.ErrBufferFull:
			continue
		case err == io.EOF && line.Len() == 0:
			return object.Nil, endOfInput(t)
		case err == nil:
			line.Truncate(max(line.Len()-1, 0))
		case err != io.EOF:
			return object.Nil, t.Errorf(object.OSError, "%v", err)
		}
		if utf8.ValidString(line.View()) {
			return line.Str()
		}
		data, err := line.Bytes()
		if err != nil {
			return object.Nil, err
		}
		return t.Decode(data, "utf-8", "surrogateescape")
	}
}
