// Package rpcline reads JSON-RPC that comes a message a line, in bounded memory.
//
// The MCP server, the MCP client and capy serve all read through it. A line that is too long is
// dropped, but its [Envelope] is still found, so that the request it belongs to can fail and not
// wait for ever.
package rpcline

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/capy/capy/capability"
)

const (
	// leastLimit leaves room for source and escapes under a small memory limit.
	leastLimit = 64 << 20
	bufferSize = 64 << 10
)

// Limit returns how long a line may be. It follows the memory limit, since a message carries a script's values.
func Limit(limits capability.Limits) int64 {
	if limits.MaxMemory <= 0 {
		return math.MaxInt64
	}
	return max(limits.MaxMemory, leastLimit)
}

// TooLongError stands for a line that passed the limit. The next line can still be read.
type TooLongError struct {
	Envelope
	limit int64
}

func (e *TooLongError) Error() string {
	return fmt.Sprintf("the message is longer than the limit of %.4g MiB, which --max-memory raises", float64(e.limit)/(1<<20))
}

// Reader reads lines.
type Reader struct {
	source *bufio.Reader
	limit  int64
	err    error
}

// NewReader returns a reader of lines of at most limit bytes before their newline.
func NewReader(source io.Reader, limit int64) *Reader {
	return &Reader{source: bufio.NewReaderSize(source, bufferSize), limit: limit}
}

// Next returns the next line that is not blank, without a byte order mark or the space around it.
// The last line needs no newline. Any error but a *TooLongError is the source's, and is final.
func (r *Reader) Next() ([]byte, error) {
	for r.err == nil {
		line, err := r.line()
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(line) > 0 || err != nil {
			return line, err
		}
	}
	return nil, r.err
}

// line keeps a long line in pieces until it ends, because growing it would take thrice its size.
func (r *Reader) line() ([]byte, error) {
	var pieces [][]byte
	for size := int64(0); ; {
		piece, isLast := r.piece()
		if size += int64(len(piece)); size > r.limit {
			return nil, r.discard(append(pieces, piece), isLast)
		}
		if isLast {
			return slices.Concat(append(pieces, piece)...), nil
		}
		pieces = append(pieces, bytes.Clone(piece))
	}
}

// piece returns the next part of a line, which is valid until the next call.
func (r *Reader) piece() (piece []byte, isLast bool) {
	piece, err := r.source.ReadSlice('\n')
	if err == bufio.ErrBufferFull {
		return piece, false
	}
	r.err = err
	return bytes.TrimSuffix(piece, []byte("\n")), true
}

// discard reads the rest of a line for its envelope, since many peers write the id last.
func (r *Reader) discard(pieces [][]byte, isLast bool) error {
	var o outline
	for _, piece := range pieces {
		o.add(piece)
	}
	for !isLast {
		var piece []byte
		piece, isLast = r.piece()
		o.add(piece)
	}
	return &TooLongError{o.envelope(), r.limit}
}
