package io

import "github.com/capy/capy/vm/internal/object"

// A write to what open returns passes two layers and then FileIO, which is written in Python, and each asks
// the next whether it is closed. While no script has put anything in between, it goes straight to the file,
// which keeps what is not yet flushed for both layers.

// DirectFile is what a FileIO keeps in _handle.
type DirectFile interface {
	IsWritable() bool
	// Buffer takes what writer has been given. That gathers chunk bytes before it passes them to a buffer of size bytes.
	Buffer(t *object.Thread, writer object.Value, data string, chunk, size int) error
	Flush(t *object.Thread)
}

// direct is a file and the size of the buffer above it. Its DirectFile is nil if writes must take the long way.
type direct struct {
	DirectFile
	size int
}

var nameHandle = object.Intern("_handle")

// directFile returns the file that a write to a buffered stream comes down to.
func directFile(stream object.Value) direct {
	s, ok := stream.Object().(*buffered)
	if !ok || s.ahead != "" || s.class == bufferedReaderType || s.stream.AsInstance() == nil ||
		!s.stream.Type().IsFromLibrary() || s.stream.Type().Name() != "FileIO" || isMarkedClosed(s.stream) ||
		!stream.OwnAttr(nameWrite).IsNil() || !s.stream.OwnAttr(nameWrite).IsNil() {
		return direct{}
	}
	if file, ok := s.stream.OwnAttr(nameHandle).Object().(DirectFile); ok && file.IsWritable() {
		return direct{file, s.size}
	}
	return direct{}
}

// flushDirect flushes a buffered stream if it has a direct file. No other keeps anything back.
func flushDirect(t *object.Thread, stream object.Value) {
	if file := directFile(stream); file.DirectFile != nil {
		file.Flush(t)
	}
}
