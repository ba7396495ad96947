// Package deflate reads and writes the compressed format of RFC 1951, under a meter.
package deflate

import (
	"compress/flate"
	"errors"
	"io"
	"strings"

	"github.com/capy/capy/vm/internal/meter"
)

// Ending says why Expand stopped.
type Ending string

// The endings.
const (
	Finished Ending = "finished"
	Starved  Ending = "starved"
	Limited  Ending = "limited"
	Corrupt  Ending = "corrupt"
)

const (
	// stride is how many bytes are handled between looks at the meter.
	stride = 1 << 12
	// readerSize covers the window and the tables of a flate reader.
	readerSize = 96 << 10
)

// meteredInput charges for each byte, since blocks that give no output take time too.
type meteredInput struct {
	*strings.Reader
	meter *meter.Meter
}

func (in meteredInput) ReadByte() (byte, error) {
	if err := in.meter.Tick(4); err != nil {
		return 0, err
	}
	return in.Reader.ReadByte()
}

// Expand inflates data, drops the first skip bytes, and emits the rest, or limit bytes if that is positive.
// It returns how much of data it has read.
func Expand(m *meter.Meter, emit func([]byte), data, dictionary string, skip, limit int) (used int, ending Ending, err error) {
	if err := m.Scratch(readerSize + len(dictionary)); err != nil {
		return 0, "", err
	}
	m.Spend(readerSize / 64)
	input := meteredInput{strings.NewReader(data), m}
	reader, buffer := flate.NewReaderDict(input, []byte(dictionary)), make([]byte, stride)
	for emitted := 0; ending == ""; {
		n, err := reader.Read(buffer)
		part := buffer[min(max(skip, 0), n):n]
		skip -= n
		_, isCorrupt := errors.AsType[flate.CorruptInputError](err)
		switch {
		case limit > 0 && len(part) > limit-emitted:
			part, ending = part[:limit-emitted], Limited
		case errors.Is(err, io.EOF):
			ending = Finished
		case errors.Is(err, io.ErrUnexpectedEOF):
			ending = Starved
		case isCorrupt:
			ending = Corrupt
		case err != nil:
			return 0, "", err
		}
		emit(part)
		emitted += len(part)
		if err := m.Tick(1 + n/4); err != nil {
			return 0, "", err
		}
	}
	return len(data) - input.Len(), ending, nil
}
