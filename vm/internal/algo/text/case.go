package text

import (
	"encoding/binary"
	"unicode/utf8"

	"github.com/capy/capy/internal/ucd"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/meter"
)

// Casing is a change of letter case, named after its method.
type Casing uint8

// The changes of case.
const (
	Lower Casing = iota
	Upper
	CaseFold
	SwapCase
	Title
	Capitalize
)

// stackBuffer is the size up to which a result is built without a Builder.
const stackBuffer = 128

const caseBit = 'a' - 'A'

func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return isLower(c | caseBit) }
func isDigit(c byte) bool  { return c-'0' < 10 }

// Recase changes the case of s.
func (k Kind) Recase(m *meter.Meter, s string, casing Casing) (string, error) {
	if k == Unicode {
		return recaseWide(m, s, casing)
	}
	var chunk [stackBuffer]byte
	if len(s) <= len(chunk) {
		part := chunk[:len(s)]
		if recaseASCII(part, s, 0, casing); string(part) != s {
			s = string(part)
		}
		return s, m.Tick(len(s) / 4)
	}
	b := NewBuilder(m)
	b.Grow(len(s))
	for start := 0; start < len(s) && b.tick(len(chunk)/4); start += len(chunk) {
		part := chunk[:min(len(chunk), len(s)-start)]
		recaseASCII(part, s, start, casing)
		b.AddBytes(part)
	}
	return b.Finish()
}

// recaseASCII fills out from s[start:].
func recaseASCII(out []byte, s string, start int, casing Casing) {
	part := s[start:][:len(out)]
	if casing == Lower || casing == Upper {
		done := recaseWords(out, part, casing)
		out, part = out[done:], part[done:]
	}
	part = part[:len(out)] // spares each loop its bounds check
	switch casing {
	case Upper:
		for i := range out {
			out[i] = part[i] &^ caseBitOf(part[i])
		}
	case SwapCase:
		for i := range out {
			out[i] = part[i] ^ caseBitOf(part[i])
		}
	case Title:
		var previous byte
		if start > 0 {
			previous = caseBitOf(s[start-1])
		}
		for i := range out {
			bit := caseBitOf(part[i])
			out[i], previous = part[i]&^bit|bit&previous, bit
		}
	default:
		for i := range out {
			out[i] = part[i] | caseBitOf(part[i])
		}
		if casing == Capitalize && start == 0 && len(out) > 0 {
			out[0] &^= caseBitOf(out[0])
		}
	}
}

// caseBitOf returns caseBit for a letter and zero for all else, without a branch.
func caseBitOf(c byte) byte { return byte((int((c|caseBit)-'a')-26)>>8) & caseBit }

// RecaseChar is Recase for one ASCII character.
func RecaseChar(c byte, casing Casing) byte {
	switch casing {
	case Lower, CaseFold:
		return c | caseBitOf(c)
	case SwapCase:
		return c ^ caseBitOf(c)
	}
	return c &^ caseBitOf(c)
}

// recaseWords does Lower or Upper eight bytes at a time, and returns how many it did.
func recaseWords(out []byte, s string, casing Casing) (done int) {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	first := uint64('A')
	if casing == Upper {
		first = 'a'
	}
	for ; done+8 <= len(s); done += 8 {
		word := wtf8.Word(s[done:])
		// Each addition carries into a byte's high bit from one end of the alphabet on.
		low := word &^ highBits
		letters := (low + (0x80-first)*ones) &^ (low + (0x80-26-first)*ones) &^ word & highBits
		binary.LittleEndian.PutUint64(out[done:], word^letters>>2)
	}
	return done
}

// RecaseAlone changes the case of the leading characters of s for which that depends on
// no neighbour and keeps their size. out is as long as s. It returns the bytes that it did.
func RecaseAlone(out []byte, s string, casing Casing) (done int) {
	if casing > CaseFold {
		return 0
	}
	to, _ := casing.mapping(0, 0, false)
	for out = out[:len(s)]; done < len(s); {
		if s[done] < utf8.RuneSelf {
			out[done] = RecaseChar(s[done], casing)
			done++
			continue
		}
		r, size := wtf8.DecodeValid(s[done:])
		switch mapped, isWhole := ucd.Map(to, r); {
		case !isWhole || r == 'Σ':
			return done
		case size == 2 && utf8.RuneSelf <= mapped && mapped < 0x800:
			wtf8.Append(out[:done], mapped)
		case mapped != r:
			return done
		default:
			out[done], out[done+1], out[done+2] = s[done], s[done+1], s[done+2]
			out[done+size-1] = s[done+size-1]
		}
		done += size
	}
	return done
}

func recaseWide(m *meter.Meter, s string, casing Casing) (string, error) {
	const longestMapping = 3 * utf8.UTFMax
	b := NewBuilder(m)
	var room [stackBuffer + longestMapping]byte
	var previous rune
	for i := 0; i < len(s) && b.Err() == nil; {
		start := i
		if casing == Capitalize && i > 0 {
			casing = Lower
		}
		end := min(i+stackBuffer-utf8.UTFMax, len(s))
		for end < len(s) && !wtf8.IsStart(s[end]) {
			end++
		}
		chunk := room[:RecaseAlone(room[:], s[i:end], casing)]
		for i += len(chunk); i < end && len(chunk) < stackBuffer; {
			r, size := wtf8.DecodeValid(s[i:])
			to, changes := casing.mapping(r, previous, i == 0)
			switch mapped, isWhole := ucd.Map(to, r); {
			case !changes || isWhole && mapped == r:
				chunk = wtf8.Append(chunk, r)
			case r == 'Σ' && to == ucd.Lower && casedBeside(&b, s[:i], Right) && !casedBeside(&b, s[i+size:], Left):
				chunk = append(chunk, "ς"...)
			case !isWhole && ucd.Full(to, r) != "":
				chunk = append(chunk, ucd.Full(to, r)...)
			default:
				chunk = wtf8.Append(chunk, mapped)
			}
			if previous, i = r, i+size; casing != Title && casing != SwapCase {
				break
			}
		}
		if b.Len() == 0 {
			b.Grow(len(chunk) + len(s) - i)
		}
		b.AddBytes(chunk)
		b.tick(i - start)
	}
	return b.Finish()
}

// mapping returns what becomes of a character, which for some casings depends on its place.
func (c Casing) mapping(r, previous rune, isFirst bool) (to ucd.Case, changes bool) {
	switch {
	case c == Upper:
		return ucd.Upper, true
	case c == CaseFold:
		return ucd.Fold, true
	case c == SwapCase && !ucd.IsUpper(r):
		return ucd.Upper, ucd.IsLower(r)
	case c == Capitalize && isFirst, c == Title && !ucd.IsCased(previous):
		return ucd.Title, true
	}
	return ucd.Lower, true
}

// casedBeside reports whether a cased letter stands at one side of s, as the
// rule for a final sigma sees it.
func casedBeside(b *Builder, s string, side Side) bool {
	for s != "" && b.Step() {
		r, size := wtf8.Decode(s)
		rest := s[size:]
		if side == Right {
			r, size = wtf8.DecodeLast(s)
			rest = s[:len(s)-size]
		}
		if !ucd.IsCaseIgnorable(r) {
			return ucd.IsCased(r)
		}
		s = rest
	}
	return false
}

// RecaseShort is Recase for a short ASCII string, into out, which is as long.
func RecaseShort(out []byte, s string, casing Casing) { recaseASCII(out, s, 0, casing) }
