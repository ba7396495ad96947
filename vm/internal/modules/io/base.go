package io

import (
	"cmp"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

var (
	baseType         = object.NewType("io.IOBase", baseClass{})
	rawBaseType      = object.NewType("io.RawIOBase", rawBaseClass{}, baseType)
	bufferedBaseType = object.NewType("io.BufferedIOBase", bufferedBaseClass{}, baseType)
	textBaseType     = object.NewType("io.TextIOBase", textBaseClass{}, baseType)

	// nameClosedMark is the attribute that close leaves on an instance of a base class.
	nameClosedMark = object.Intern("__IOBase_closed")
)

func refuse(b *object.TypeBuilder, names ...string) {
	for _, name := range names {
		b.Method(name, object.AnyArguments, func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
			return object.Nil, t.Errorf(unsupportedType, "%s", name)
		})
	}
}

// checkOpen asks the stream's closed attribute, which a subclass may define.
func checkOpen(t *object.Thread, self object.Value) error {
	attr, err := t.FindAttr(self, nameClosed)
	if err != nil {
		return err
	}
	closed, err := t.Truth(attr)
	if closed {
		return closedError(t)
	}
	return err
}

func isMarkedClosed(self object.Value) bool { return !self.OwnAttr(nameClosedMark).IsNil() }

type baseClass struct{}

func (baseClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	refuse(b, "seek", "truncate", "fileno")
	for _, name := range []string{"readable", "writable", "seekable"} {
		b.Method(name, "", object.Returning(object.False))
	}
	b.Getter("closed", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Bool(isMarkedClosed(self)), nil
	})
	b.Method("close", "", closeBase)
	b.Method("flush", "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		if isMarkedClosed(self) {
			return object.Nil, closedError(t)
		}
		return object.None, nil
	})
	b.Method("isatty", "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return object.False, checkOpen(t, self)
	})
	b.Method("tell", "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return t.CallMethod(self, nameSeek, object.Int(0), object.Int(seekCur))
	})
	b.Method("readline", "size=, /", readLineByByte)
	b.Method("readlines", "hint=, /", readLines(0))
	b.Method("writelines", "lines, /", writeLines)
	b.Method("__enter__", "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return self, checkOpen(t, self)
	})
	b.Method("__exit__", object.AnyArguments, func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return t.CallMethod(self, nameClose)
	})
	b.Iter = func(t *object.Thread, self object.Value) (object.Value, error) { return self, checkOpen(t, self) }
	b.Next = nextLine
}

func closeBase(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
	if isMarkedClosed(self) {
		return object.None, nil
	}
	_, err := t.CallMethod(self, nameFlush)
	return object.None, cmp.Or(err, t.SetOwnAttr(self, nameClosedMark, object.True))
}

func nextLine(t *object.Thread, self object.Value) (object.Value, error) {
	line, err := t.CallMethod(self, nameReadline)
	if err != nil {
		return object.Nil, err
	}
	if length, err := t.Len(line); length == 0 || err != nil {
		return object.Nil, err
	}
	return line, nil
}

// readLines returns readlines, which stops once the lines and slack add up to more than the hint.
func readLines(slack int) object.Func {
	return func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		hint, err := toSize(t, a[0], 0)
		if err != nil {
			return object.Nil, err
		}
		lines, total := t.NewList(), slack
		return lines.Value(), t.Iterate(self, func(line object.Value) error {
			if err := lines.Append(t, line); err != nil || hint <= 0 {
				return err
			}
			length, err := t.Len(line)
			if total += length; total > hint && err == nil {
				return object.Break
			}
			return err
		})
	}
}

func writeLines(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	if err := checkOpen(t, self); err != nil {
		return object.Nil, err
	}
	return object.None, t.Iterate(a[0], func(line object.Value) error {
		_, err := t.CallMethod(self, nameWrite, line)
		return err
	})
}

func readLineByByte(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	limit, err := toLimit(t, a[0])
	if err != nil {
		return object.Nil, err
	}
	line := t.NewBuilder()
	for line.Len() < limit && line.Err() == nil && !strings.HasSuffix(line.View(), "\n") {
		read, err := t.CallMethod(self, nameRead, object.Int(1))
		if err != nil {
			return object.Nil, err
		}
		data, ok := object.As[*object.Bytes](read)
		if !ok {
			return object.Nil, t.Errorf(object.OSError, "read() should have returned a bytes object, not '%s'", read.TypeName())
		}
		if data.Data() == "" {
			break
		}
		line.Add(data.Data())
	}
	return line.Bytes()
}

type textBaseClass struct{}

func (textBaseClass) Define(b *object.TypeBuilder) {
	b.BareName()
	refuse(b, "detach", "read", "readline", "write")
	for _, name := range []string{"encoding", "errors", "newlines"} {
		b.Getter(name, constantGetter(object.None))
	}
}

type bufferedBaseClass struct{}

func (bufferedBaseClass) Define(b *object.TypeBuilder) {
	b.BareName()
	refuse(b, "detach", "read", "read1", "write")
	for _, suffix := range []string{"", "1"} {
		read := object.Intern("read" + suffix)
		b.Method("readinto"+suffix, "buffer, /", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
			return readInto(t, self, a[0], read, "readinto"+suffix)
		})
	}
}

func readInto(t *object.Thread, self, buffer object.Value, read *object.Str, method string) (object.Value, error) {
	target, err := toWritable(t, buffer, method)
	if err != nil {
		return object.Nil, err
	}
	result, err := t.CallMethod(self, read, object.Int(len(target)))
	if err != nil {
		return object.Nil, err
	}
	data, ok := object.As[*object.Bytes](result)
	if !ok {
		return object.Nil, t.TypeErrorf("read() should return bytes")
	}
	if len(data.Data()) > len(target) {
		return object.Nil, t.ValueErrorf("read() returned too much data: %d bytes requested, %d returned", len(target), len(data.Data()))
	}
	return object.Int(copy(target, data.Data())), t.TickBytes(len(target))
}

type rawBaseClass struct{}

func (rawBaseClass) Define(b *object.TypeBuilder) {
	b.BareName()
	for _, name := range []string{"readinto", "write"} {
		b.Method(name, object.AnyArguments, func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
			return object.Nil, t.NewException(object.NotImplementedError)
		})
	}
	b.Method("read", "size=, /", readRaw)
	b.Method("readall", "", readAllRaw)
}

func readRaw(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	size, err := t.ToIntOr(a[0], -1)
	if err != nil {
		return object.Nil, err
	}
	if size < 0 {
		return t.CallMethod(self, nameReadall)
	}
	if err := t.Reserve(size); err != nil {
		return object.Nil, err
	}
	buffer := &object.ByteArray{Content: make([]byte, size)}
	result, err := t.CallMethod(self, nameReadinto, t.New(buffer))
	if err != nil || result.IsNone() {
		return result, err
	}
	count, err := t.ToIndex(result, object.ValueError)
	if err != nil {
		return object.Nil, err
	}
	if count < 0 || count > len(buffer.Content) {
		return object.Nil, t.ValueErrorf("readinto returned %d outside buffer size %d", count, size)
	}
	return t.NewBytes(buffer.Data()[:count]), nil
}

func readAllRaw(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
	all := t.NewBuilder()
	for all.Err() == nil {
		read, err := t.CallMethod(self, nameRead, object.Int(bufferSize))
		if err != nil || read.IsNone() && all.Len() == 0 {
			return read, err
		}
		data, ok := object.As[*object.Bytes](read)
		if !ok && !read.IsNone() {
			return object.Nil, t.TypeErrorf("read() should return bytes")
		}
		if !ok || data.Data() == "" {
			break
		}
		all.Add(data.Data())
	}
	return all.Bytes()
}
