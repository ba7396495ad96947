// Package io is Python's io module: the streams in memory, the wrappers and the
// base classes. What opens a file is in pylib.
package io

import (
	"math"

	"github.com/capy/capy/vm/internal/modules/abc"
	"github.com/capy/capy/vm/internal/object"
)

// Module is io.
var Module = object.NewModule("io", define)

var unsupportedType = object.NewExceptionType("io.UnsupportedOperation", object.OSError, object.ValueError)

// The values of whence.
const (
	seekSet = iota
	seekCur
	seekEnd
)

const bufferSize = 128 << 10

var (
	nameClose    = object.Intern("close")
	nameClosed   = object.Intern("closed")
	nameFlush    = object.Intern("flush")
	nameRead     = object.Intern("read")
	nameReadall  = object.Intern("readall")
	nameReadinto = object.Intern("readinto")
	nameReadline = object.Intern("readline")
	nameSeek     = object.Intern("seek")
	nameTell     = object.Intern("tell")
	nameTruncate = object.Intern("truncate")
	nameWrite    = object.Intern("write")
)

func define(b *object.ModuleBuilder) {
	b.Types(baseType, rawBaseType, bufferedBaseType, textBaseType, stringIOType, bytesIOType, wrapperType)
	b.Types(bufferedReaderType, bufferedWriterType, bufferedRandomType, unsupportedType, object.BlockingIOError)
	b.Types(object.NewType("io.Reader", protocolClass{"read", "def size=, /"}).WithMetaclass(abc.ABCMeta),
		object.NewType("io.Writer", protocolClass{"write", "def data, /"}).WithMetaclass(abc.ABCMeta))
	b.Const("SEEK_SET", object.Int(seekSet))
	b.Const("SEEK_CUR", object.Int(seekCur))
	b.Const("SEEK_END", object.Int(seekEnd))
	b.Const("DEFAULT_BUFFER_SIZE", object.Int(bufferSize))
	b.Function("text_encoding", "encoding, stacklevel=, /", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		if a[0].IsNone() {
			return t.NewStr("utf-8"), nil
		}
		return a[0], nil
	})
	for _, name := range []string{"open", "open_code", "FileIO"} {
		b.FromFiles(name)
	}
}

// protocolClass defines an abstract class that any class with one method belongs to.
type protocolClass struct{ method, signature string }

func (c protocolClass) Define(b *object.TypeBuilder) {
	b.Generic()
	b.Method(c.method, c.signature, object.Returning(object.None))
	abc.Structure(b, c.method)
	abc.Declare(b, nil, c.method)
}

// toSize converts a size for which None is the fallback.
func toSize(t *object.Thread, v object.Value, fallback int) (int, error) {
	if v.IsAbsent() {
		return fallback, nil
	}
	if !v.HasIndex() {
		return 0, t.TypeErrorf("argument should be integer or None, not '%s'", v.TypeName())
	}
	return t.ToIndex(v, object.OverflowError)
}

// toLimit converts a size for which None or a negative number means all.
func toLimit(t *object.Thread, v object.Value) (int, error) {
	limit, err := toSize(t, v, -1)
	if limit < 0 {
		limit = math.MaxInt
	}
	return limit, err
}

func toWritable(t *object.Thread, v object.Value, method string) ([]byte, error) {
	if buffer, ok := object.As[object.WritableBuffer](v); ok {
		if data := buffer.WritableData(); data != nil || buffer.Data() == "" {
			return data, nil
		}
	}
	return nil, t.TypeErrorf("%s() argument must be read-write bytes-like object, not %s", method, v.TypeName())
}

// grow returns data with room for size bytes.
func grow(t *object.Thread, data []byte, size int) ([]byte, error) {
	if size <= cap(data) {
		return data, nil
	}
	size = max(size, cap(data)+min(cap(data), 1<<16+cap(data)/4))
	if err := t.Reserve(size); err != nil {
		return data, err
	}
	return append(make([]byte, 0, size), data...), nil
}

// padded returns data with count zeros on the end. There must be room for them.
func padded(data []byte, count int) []byte {
	grown := data[:len(data)+count]
	clear(grown[len(data):])
	return grown
}

func closedError(t *object.Thread) error { return t.ValueErrorf("I/O operation on closed file.") }

func constantGetter(v object.Value) object.UnaryFunc {
	return func(*object.Thread, object.Value) (object.Value, error) { return v, nil }
}

// Classes returns the classes that the standard streams pass for.
func Classes() (text, reader, writer *object.Type) {
	return wrapperType, bufferedReaderType, bufferedWriterType
}
