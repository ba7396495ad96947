package re

import (
	"fmt"
	"strings"

	"github.com/capy/capy/vm/internal/algo/regex"
	"github.com/capy/capy/vm/internal/object"
)

var errorType = object.NewType("re.PatternError", errorClass{}, object.ExceptionType)

type errorClass struct{}

func (errorClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Init("def msg, pattern=, pos=", initError)
}

func initError(t *object.Thread, self object.Value, a []object.Value) (err error) {
	message, line, column := a[0], object.None, object.None
	if !a[1].IsAbsent() && !a[2].IsAbsent() {
		if message, line, column, err = locate(t, a[0], a[1], a[2]); err != nil {
			return err
		}
	}
	self.AsException().Args = t.NewTuple(message).ExactTuple()
	values := []object.Value{a[0], a[1].Or(object.None), a[2].Or(object.None), line, column}
	for i, name := range []string{"msg", "pattern", "pos", "lineno", "colno"} {
		if err := t.SetAttr(self, object.Intern(name), values[i]); err != nil {
			return err
		}
	}
	return nil
}

// locate adds a position to a message, with its line and column if the source has several lines.
func locate(t *object.Thread, msg, source, position object.Value) (message, line, column object.Value, err error) {
	content, isBytes, err := textOf(t, source)
	if err != nil {
		return object.Nil, object.Nil, object.Nil, err
	}
	pos, err := t.ToInt(position)
	if err != nil {
		return object.Nil, object.Nil, object.Nil, err
	}
	before, back := content[:min(max(pos, 0), len(content))], 0
	if s := source.AsStr(); !isBytes {
		before = content[:s.Offset(min(len(before), s.Len()))]
		back = s.Index(strings.LastIndexByte(before, '\n') + 1)
	} else {
		back = strings.LastIndexByte(before, '\n') + 1
	}
	row, col := strings.Count(before, "\n")+1, pos-back+1
	b := t.NewBuilder()
	if err := b.AddStr(msg); err != nil {
		return object.Nil, object.Nil, object.Nil, err
	}
	b.Add(fmt.Sprintf(" at position %d", pos))
	if strings.Contains(content, "\n") {
		b.Add(fmt.Sprintf(" (line %d, column %d)", row, col))
	}
	t.Spend(len(content) / 16)
	message, err = b.Str()
	return message, object.Int(row), object.Int(col), err
}

// raise turns the engine's complaint about source into an exception.
func raise(t *object.Thread, err error, source object.Value) error {
	fault, ok := err.(*regex.Error)
	if !ok {
		return err
	}
	args := []object.Value{t.NewStr(fault.Msg)}
	switch fault.Kind {
	case regex.ValueError:
		return t.NewException(object.ValueError, args...)
	case regex.OverflowError:
		return t.NewException(object.OverflowError, args...)
	case regex.IndexError:
		return t.NewException(object.IndexError, args...)
	}
	if fault.Pos >= 0 {
		args = append(args, source, object.Int(fault.Pos))
	}
	e, err := t.Instantiate(errorType.Value(), args...)
	if err != nil {
		return err
	}
	return e
}
