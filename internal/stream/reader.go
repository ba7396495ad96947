// Package stream adapts readers that may block and writers that are slow.
//
// A [Reader] lets a run end while it waits for input, and loses none of that input. A [Writer]
// gathers small writes, but holds none back for long.
package stream

import (
	"context"
	"fmt"
	"io"
)

// Reader lets its caller give up on a read that blocks. The read goes on in the
// background, and what it gets is returned by the next call.
type Reader struct {
	source io.Reader
	wait   func(done <-chan struct{}) error
	done   chan struct{} // nil unless a read is under way
	buffer []byte
	unread []byte
	err    error
}

// NewReader returns a reader of source. wait must block until done is closed,
// or return the error with which to give up.
func NewReader(source io.Reader, wait func(done <-chan struct{}) error) *Reader {
	return &Reader{source: source, wait: wait}
}

// Until returns a wait function that gives up when ctx ends.
func Until(ctx context.Context) func(done <-chan struct{}) error {
	return func(done <-chan struct{}) error {
		select {
		case <-done:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (r *Reader) Read(p []byte) (int, error) {
	const largestRead = 1 << 18
	if r.done == nil && len(r.unread) == 0 && r.err == nil {
		r.done = make(chan struct{})
		go r.fill(min(len(p), largestRead), r.done)
	}
	if r.done != nil {
		if err := r.wait(r.done); err != nil {
			return 0, err
		}
		r.done = nil
	}
	n := copy(p, r.unread)
	if r.unread = r.unread[n:]; len(r.unread) > 0 {
		return n, nil
	}
	err := r.err
	r.err = nil
	return n, err
}

func (r *Reader) fill(size int, done chan<- struct{}) {
	defer close(done)
	defer func() {
		if cause := recover(); cause != nil {
			r.err = fmt.Errorf("the reader panicked: %v", cause)
		}
	}()
	if size > len(r.buffer) {
		r.buffer = make([]byte, size)
	}
	n, err := r.source.Read(r.buffer[:size])
	r.unread, r.err = r.buffer[:n], err
}
