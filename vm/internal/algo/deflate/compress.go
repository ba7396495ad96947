package deflate

import (
	"compress/flate"

	"github.com/capy/capy/vm/internal/meter"
)

// Settings says how to compress one part of a stream.
type Settings struct {
	// Level is from 0 to 9, and WindowBits from 9 to 15.
	Level, WindowBits int
	// History is what came before, to which matches may refer.
	History string
	// IsLast ends the stream. Any other part ends on a whole byte, with an empty stored block.
	IsLast bool
}

// writerSize covers the window and the tables of a flate writer.
const writerSize = 1200 << 10

type emitter func([]byte)

func (emit emitter) Write(data []byte) (int, error) {
	emit(data)
	return len(data), nil
}

// Compress emits data deflated.
func Compress(m *meter.Meter, emit func([]byte), data string, s Settings) error {
	if err := m.Scratch(writerSize + len(s.History)); err != nil {
		return err
	}
	m.Spend(writerSize / 64)
	if s.WindowBits < 15 && s.Level > 0 && len(s.History)+len(data) > 1<<s.WindowBits {
		s.Level = flate.HuffmanOnly // flate's window has one size
	}
	writer, err := flate.NewWriterDict(emitter(emit), s.Level, []byte(s.History))
	for ; data != "" && err == nil; data = data[min(stride, len(data)):] {
		part := []byte(data[:min(stride, len(data))])
		if _, err = writer.Write(part); err == nil {
			err = m.Tick(len(part) * (1 + max(s.Level, 0)))
		}
	}
	switch {
	case err != nil:
		return err
	case s.IsLast:
		return writer.Close()
	}
	return writer.Flush()
}
