package stream

import (
	"bufio"
	"io"
	"sync"
	"time"
)

const (
	writerSize = 64 << 10
	// maxDelay is the longest that text stays in a Writer.
	maxDelay = 50 * time.Millisecond
)

// Writer buffers text, but never for long. It is safe for concurrent use, and
// its first error sticks.
type Writer struct {
	mutex  sync.Mutex
	buffer *bufio.Writer
	timer  *time.Timer // nil unless a flush is due
}

// NewWriter returns a writer to destination. Its last use must be Flush.
func NewWriter(destination io.Writer) *Writer {
	return &Writer{buffer: bufio.NewWriterSize(destination, writerSize)}
}

func (w *Writer) Write(p []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.scheduleFlush()
	if len(p) > w.buffer.Available() {
		// Keeps p in one piece, so that an interrupted process leaves whole lines.
		if err := w.buffer.Flush(); err != nil {
			return 0, err
		}
	}
	return w.buffer.Write(p)
}

// WriteString is Write for a string.
func (w *Writer) WriteString(text string) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.scheduleFlush()
	return w.buffer.WriteString(text)
}

func (w *Writer) scheduleFlush() {
	if w.timer == nil {
		w.timer = time.AfterFunc(maxDelay, func() { _ = w.Flush() }) // the next call reports the error
	}
}

// Flush writes what is buffered.
func (w *Writer) Flush() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.timer != nil {
		w.timer.Stop()
		w.timer = nil
	}
	return w.buffer.Flush()
}
