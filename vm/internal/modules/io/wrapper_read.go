package io

import (
	"cmp"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

// chunkSize is how many bytes a wrapper decodes at a time, so that a read after a seek is cheap,
// and how many it gathers for its buffer.
const chunkSize = 8192

// readAhead is what a wrapper has taken from its buffer and not yet handed on.
type readAhead struct {
	decoded *object.Str
	// rest is the end of decoded that is still to be read.
	rest string
	// undecoded is the last few bytes of a chunk, whose meaning the next chunk may change.
	undecoded string
	// measured is what rest was at the last tell, and size how many bytes that encodes to.
	measured string
	size     int
}

// decodesInChunks reports whether the encoding is UTF-8 or another that extends ASCII
// with no byte order mark and no escapes. Any other is decoded all at once.
func (s *wrapper) decodesInChunks(t *object.Thread) (bool, error) {
	encoded, err := s.encode(t, "\r\n", true)
	return encoded == "\r\n" && !strings.Contains(strings.ToLower(s.encoding.AsStr().String()), "escape"), err
}

// completeSize returns how much of a chunk can be decoded without cutting a character or a "\r\n".
func completeSize(chunk string) int {
	if strings.HasSuffix(chunk, "\r") {
		return len(chunk) - 1
	}
	for at := len(chunk) - 1; at >= max(len(chunk)-utf8.UTFMax, 0); at-- {
		if !utf8.FullRuneInString(chunk[at:]) {
			return at
		}
	}
	return len(chunk)
}

// fill decodes the next chunk of the buffer, or all of it, and reports whether that was the last.
func (s *wrapper) fill(t *object.Thread, wantsAll bool) (isLast bool, err error) {
	inChunks, err := s.decodesInChunks(t)
	if err != nil {
		return false, err
	}
	var size []object.Value
	if inChunks && !wantsAll {
		size = append(size, object.Int(chunkSize))
	}
	read, err := s.call(t, nameRead, size...)
	if err != nil {
		return false, reworded(t, err, "not readable")
	}
	chunk, err := t.ToBuffer(t.Hold(read))
	if err = cmp.Or(err, t.Reserve(len(chunk))); err != nil {
		return false, err
	}
	isLast, chunk = size == nil || chunk == "", s.ahead.undecoded+chunk
	end := len(chunk)
	if !isLast {
		end = completeSize(chunk)
	}
	decoded, err := t.Decode(t.Hold(t.NewBytes(chunk[:end])), s.encoding.AsStr().String(), s.errors.AsStr().String())
	if err == nil {
		s.ahead = readAhead{decoded: decoded.AsStr(), rest: decoded.AsStr().String(), undecoded: strings.Clone(chunk[end:])}
		err = s.noteEndings(t, s.ahead.rest)
	}
	return isLast, err
}

func (s *wrapper) read(t *object.Thread, size object.Value, oneLine bool) (object.Value, error) {
	limit, err := toLimit(t, size)
	wantsAll, out := limit == math.MaxInt && !oneLine, t.NewBuilder()
	for isLast := false; err == nil && limit > 0 && !isLast; {
		if s.ahead.rest == "" {
			mark := t.Mark()
			isLast, err = s.fill(t, wantsAll)
			if t.Release(mark); err != nil {
				break
			}
		}
		var piece string
		if piece, limit, err = s.take(t, limit, oneLine); err == nil {
			piece, err = s.translated(t, piece)
		}
		out.Add(piece)
		if err = cmp.Or(err, out.Err(), t.TickBytes(len(piece))); oneLine && s.endsLine(piece) {
			break
		}
	}
	if err != nil {
		return object.Nil, err
	}
	return out.Str()
}

// take removes at most limit characters from what is decoded, and returns what is left of the
// limit. A "\r\n" that is translated counts as one character.
func (s *wrapper) take(t *object.Thread, limit int, oneLine bool) (piece string, left int, err error) {
	rest, size := s.ahead.rest, 0
	if piece = rest; limit < len(rest)/utf8.UTFMax {
		piece = rest[:limit*utf8.UTFMax]
	}
	if oneLine {
		size, err = s.lineLength(t, piece)
		piece = piece[:size]
	}
	if size = len(piece); limit < math.MaxInt {
		for size = 0; limit > 0 && size < len(piece) && err == nil; limit-- {
			_, width := wtf8.Decode(piece[size:])
			if s.translate && strings.HasPrefix(piece[size:], "\r\n") {
				width = 2
			}
			size, err = size+width, t.Tick(1)
		}
	}
	s.ahead.rest = rest[size:]
	return rest[:size], limit, err
}

// tell encodes what is still to be read to learn its size. From then on it subtracts what was read since.
func (s *wrapper) tell(t *object.Thread, _ []object.Value) (object.Value, error) {
	flushDirect(t, s.stream)
	a := s.ahead
	part, sign := a.rest, 1
	if a.measured != "" {
		part, sign = a.measured[:len(a.measured)-len(a.rest)], -1
	}
	encoded, err := s.encode(t, part, false)
	if err != nil {
		return object.Nil, err
	}
	a.measured, a.size = a.rest, a.size+sign*len(encoded)
	s.ahead = a
	return s.tellBefore(t, a.size+len(a.undecoded))
}
