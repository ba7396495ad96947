package job

import (
	"bytes"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/capy/capy/internal/jsontext"
)

// appendCompact appends JSON that the scanner accepted, on one line, with nothing
// that a terminal obeys, and with null for NaN and Infinity.
func appendCompact(dst, text []byte) []byte {
	inString := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c >= 0x7F:
			_, size := utf8.DecodeRune(text[i:])
			dst = jsontext.AppendEscaped(dst, string(text[i:i+size]))
			i += size - 1
		case c == '\\':
			dst = append(dst, c, text[i+1])
			i++
		case inString || c == '"':
			dst, inString = append(dst, c), inString != (c == '"')
		case c == 'N':
			dst = append(dst, "null"...)
			i += len("aN")
		case c == 'I':
			dst = append(bytes.TrimSuffix(dst, []byte("-")), "null"...)
			i += len("nfinity")
		case c > ' ':
			dst = append(dst, c)
		}
	}
	return dst
}

// canonical returns the same text for JSON values that are equal: an object's
// members in any order, and a number however it is written.
func canonical(text []byte) string {
	var s jsontext.Scanner
	s.Reset(text)
	return string(appendCanonical(nil, &s))
}

func appendCanonical(dst []byte, s *jsontext.Scanner) []byte {
	switch s.Peek() {
	case '"':
		return jsontext.AppendString(dst, string(s.Text()))
	case '[':
		dst = append(dst, '[')
		for more := s.Open(']'); more; more = s.More(']') {
			dst = append(appendCanonical(dst, s), ',')
		}
		return append(dst, ']')
	case '{':
		members := map[string][]byte{}
		for more := s.Open('}'); more; more = s.More('}') {
			key := string(s.Key())
			members[key] = appendCanonical(nil, s)
		}
		dst = append(dst, '{')
		for _, key := range slices.Sorted(maps.Keys(members)) {
			dst = append(append(jsontext.AppendString(dst, key), members[key]...), ',')
		}
		return append(dst, '}')
	}
	kind, text := s.Scalar()
	if kind != jsontext.Float && string(text) != "-0" {
		return append(dst, text...)
	}
	f, _ := strconv.ParseFloat(string(text), 64) // out of range is infinite, as in Python
	if f != math.Trunc(f) || math.IsInf(f, 0) {
		return strconv.AppendFloat(dst, f, 'e', -1, 64)
	}
	whole, _ := big.NewFloat(f).Int(nil)
	return whole.Append(dst, 10)
}

// mergeObjects returns an object with the members of both. Of two with one name, the later counts.
func mergeObjects(a, b []byte) []byte {
	isEmpty := func(object []byte) bool { return !bytes.Contains(object, []byte(`"`)) }
	if isEmpty(a) {
		return b
	} else if isEmpty(b) {
		return a
	}
	return slices.Concat(a[:len(a)-1], []byte(","), b[1:])
}
