// Package utf16text decodes the UTF-16 files that a user hands us. It is x/text's
// decoder, except that damage shows: x/text quietly puts U+FFFD for a lone surrogate.
package utf16text

import (
	"bytes"
	"errors"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrCutShort is the error for an odd number of bytes.
var ErrCutShort = errors.New("the UTF-16 text ends in the middle of a character")

// Damage stands for a lone surrogate. It is not valid UTF-8.
const Damage = "\xFF\xFF\xFF"

// NewDecoder returns a transformer to UTF-8, which keeps any byte order mark.
func NewDecoder(order unicode.Endianness) transform.Transformer {
	d := decoder{unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder(), "\xFD\xFF"}
	if order == unicode.BigEndian {
		d.replacement = "\xFF\xFD"
	}
	return d
}

type decoder struct {
	transform.Transformer
	replacement string // U+FFFD in this byte order
}

// Transform decodes a U+FFFD of the text's own by itself, so any other in the output is damage.
func (d decoder) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for len(src)-read >= 2 && err == nil {
		isOwn, end := string(src[read:read+2]) == d.replacement, read+2
		for !isOwn && end+2 <= len(src) && string(src[end:end+2]) != d.replacement {
			end += 2
		}
		var n, used int
		n, used, err = d.Transformer.Transform(dst[written:], src[read:end], atEOF || end+2 <= len(src))
		if out := dst[written : written+n]; !isOwn {
			copy(out, bytes.ReplaceAll(out, []byte("\uFFFD"), []byte(Damage)))
		}
		written, read = written+n, read+used
	}
	if err == nil && read < len(src) {
		if err = transform.ErrShortSrc; atEOF {
			err = ErrCutShort
		}
	}
	return written, read, err
}
