package io

import "github.com/capy/capy/vm/internal/object"

// A write to what open returns passes two layers and then FileIO, which is written in Python, and each asks
// the next whether it is closed. While no script has put anything in between, it goes straight to the file.

// DirectFile is what a FileIO keeps in _handle.
type DirectFile interface {
	IsWritable() bool
	WriteText(t *object.Thread, data string) error
}

var nameHandle = object.Intern("_handle")

// directFile returns the file that a write to a buffered stream comes down to, or nil.
func directFile(stream object.Value) DirectFile {
	s, ok := stream.Object().(*buffered)
	if !object.FastPaths || !ok || s.ahead != "" || s.class == bufferedReaderType || s.stream.AsInstance() == nil ||
		!s.stream.Type().IsFromLibrary() || s.stream.Type().Name() != "FileIO" || isMarkedClosed(s.stream) ||
		!stream.OwnAttr(nameWrite).IsNil() || !s.stream.OwnAttr(nameWrite).IsNil() {
		return nil
	}
	if file, ok := s.stream.OwnAttr(nameHandle).Object().(DirectFile); ok && file.IsWritable() {
		return file
	}
	return nil
}
