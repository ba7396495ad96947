package base64

import (
	"cmp"
	"encoding/binary"
	"math"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

const (
	base85Digits  = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"
	z85Digits     = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
	ascii85Digits = "!\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstu"

	fourSpaces = 0x20202020
)

// style85 is a way to write four bytes as five digits.
type style85 struct {
	alphabet                   string
	pad, foldZeros, foldSpaces bool
}

func (s style85) encode(t *object.Thread, out *object.Builder, data string) error {
	for data != "" {
		var group [4]byte
		taken := copy(group[:], data)
		word, whole := binary.BigEndian.Uint32(group[:]), taken == 4 || s.pad
		switch data = data[taken:]; {
		case whole && word == 0 && s.foldZeros:
			out.AddByte('z')
		case word == fourSpaces && s.foldSpaces:
			out.AddByte('y')
		default:
			var digits [5]byte
			for i := 4; i >= 0; i-- {
				digits[i], word = s.alphabet[word%85], word/85
			}
			if whole {
				taken = 4
			}
			out.AddBytes(digits[:taken+1])
		}
		if err := t.Tick(6); err != nil {
			return err
		}
	}
	return out.Err()
}

func encoder85(alphabet string) converter {
	return func(t *object.Thread, data string, a []object.Value) (v object.Value, err error) {
		style, out := style85{alphabet: alphabet}, t.NewBuilder()
		if len(a) > 0 {
			style.pad, err = t.Truth(a[0])
		}
		if err = cmp.Or(err, style.encode(t, &out, data)); err != nil {
			return object.Nil, err
		}
		return out.Bytes()
	}
}

// encodeASCII85 takes foldspaces, wrapcol, pad and adobe.
func encodeASCII85(t *object.Thread, data string, a []object.Value) (object.Value, error) {
	foldSpaces, err1 := t.Truth(a[0])
	width, err2 := t.ToIntOr(a[1], 0)
	pad, err3 := t.Truth(a[2])
	adobe, err4 := t.Truth(a[3])
	out, closer := t.NewBuilder(), ""
	if adobe {
		out.Add("<~")
		closer = "~>"
	}
	style := style85{alphabet: ascii85Digits, pad: pad, foldZeros: true, foldSpaces: foldSpaces}
	if err := cmp.Or(err1, err2, err3, err4, style.encode(t, &out, data)); err != nil {
		return object.Nil, err
	}
	if width == 0 {
		out.Add(closer)
		return out.Bytes()
	}
	return wrap(t, out.View(), closer, max(width, len(closer), 1))
}

// wrap breaks content into lines, and ends with a closer that is never broken.
func wrap(t *object.Thread, content, closer string, width int) (object.Value, error) {
	out := t.NewBuilder()
	for ; len(content) > width; content = content[width:] {
		out.Add(content[:width])
		out.AddByte('\n')
		if err := t.Tick(4 + width/16); err != nil {
			return object.Nil, err
		}
	}
	out.Add(content)
	if len(content)+len(closer) > width {
		out.AddByte('\n')
	}
	out.Add(closer)
	return out.Bytes()
}

// group85 gathers digits into words.
type group85 struct {
	out   object.Builder
	word  uint64
	count int
}

// add takes a digit, and reports false if it completes a word that is too large.
func (g *group85) add(digit int) bool {
	if g.word, g.count = g.word*85+uint64(digit), g.count+1; g.count < 5 {
		return true
	}
	word := g.word
	g.word, g.count = 0, 0
	g.addWord(uint32(word))
	return word <= math.MaxUint32
}

func (g *group85) addWord(word uint32) {
	var room [4]byte
	g.out.AddBytes(binary.BigEndian.AppendUint32(room[:0], word))
}

// finish completes a last, short group with the highest digit, and drops what that adds.
func (g *group85) finish() bool {
	missing, ok := (5-g.count)%5, true
	for range missing {
		ok = g.add(84)
	}
	g.out.Truncate(max(g.out.Len()-missing, 0))
	return ok
}

func decoder85(alphabet, name string) converter {
	return func(t *object.Thread, data string, _ []object.Value) (object.Value, error) {
		g := group85{out: t.NewBuilder()}
		for i := range len(data) {
			digit := strings.IndexByte(alphabet, data[i])
			if digit < 0 {
				return object.Nil, t.ValueErrorf("bad %s character at position %d", name, i)
			}
			if !g.add(digit) || i == len(data)-1 && !g.finish() {
				return object.Nil, t.ValueErrorf("%s overflow in hunk starting at byte %d", name, i-i%5)
			}
			if err := t.Tick(3); err != nil {
				return object.Nil, err
			}
		}
		return g.out.Bytes()
	}
}

// decodeASCII85 takes foldspaces, adobe and ignorechars.
func decodeASCII85(t *object.Thread, data string, a []object.Value) (object.Value, error) {
	foldSpaces, err1 := t.Truth(a[0])
	adobe, err2 := t.Truth(a[1])
	ignored, err3 := t.ToBuffer(a[2].Or(t.NewBytes(" \t\n\r\v")))
	err := cmp.Or(err1, err2, err3)
	if err == nil && adobe {
		body, closed := strings.CutSuffix(data, "~>")
		if !closed {
			return object.Nil, t.ValueErrorf("Ascii85 encoded byte sequences must end with b'~>'")
		}
		if strings.HasPrefix(data, "<~") {
			body = body[min(2, len(body)):]
		}
		data = body
	}
	g := group85{out: t.NewBuilder()}
	for i := 0; i < len(data) && err == nil; i++ {
		err = cmp.Or(g.addASCII85(t, data[i], foldSpaces, ignored), t.Tick(3+len(ignored)/16))
	}
	if err == nil && !g.finish() {
		err = t.ValueErrorf("Ascii85 overflow")
	}
	if err != nil {
		return object.Nil, err
	}
	return g.out.Bytes()
}

func (g *group85) addASCII85(t *object.Thread, c byte, foldSpaces bool, ignored string) error {
	switch folded := c == 'z' || c == 'y' && foldSpaces; {
	case '!' <= c && c <= 'u':
		if !g.add(int(c - '!')) {
			return t.ValueErrorf("Ascii85 overflow")
		}
	case folded && g.count > 0:
		return t.ValueErrorf("%c inside Ascii85 5-tuple", c)
	case c == 'z':
		g.addWord(0)
	case folded:
		g.addWord(fourSpaces)
	case strings.IndexByte(ignored, c) < 0:
		return t.ValueErrorf("Non-Ascii85 digit found: %c", c)
	}
	return nil
}
