package utf16text

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func TestOnlyDamageIsMarked(t *testing.T) {
	for _, c := range []struct {
		bigEndian, want string
		err             error
	}{
		{"\x00a\xD8\x3D\xDE\x00\xFF\xFD\x00b", "a\U0001F600\uFFFDb", nil},
		{"\xD8\x3D\xFF\xFD\xD8\x3D\x00\n\xD8\x3D", Damage + "\uFFFD" + Damage + "\n" + Damage, nil},
		{"\x00\xFF\xFD\x00\x00", "\u00FF\uFD00", ErrCutShort},
		{strings.Repeat("\x4E\x00\xFF\xFD", 5000), strings.Repeat("\u4E00\uFFFD", 5000), nil},
	} {
		for _, source := range []io.Reader{strings.NewReader(c.bigEndian), iotest.OneByteReader(strings.NewReader(c.bigEndian))} {
			got, err := io.ReadAll(transform.NewReader(source, NewDecoder(unicode.BigEndian)))
			if string(got) != c.want || !errors.Is(err, c.err) {
				t.Errorf("%.40q gave %.40q, %v", c.bigEndian, got, err)
			}
		}
	}
}
