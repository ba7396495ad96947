package text

import (
	"fmt"
	"strings"

	"github.com/capy/capy/vm/internal/meter"
)

// CodecError is a UnicodeEncodeError or UnicodeDecodeError.
type CodecError struct {
	Encoding, Reason string
	// Start and End count characters when encoding and bytes when decoding.
	Start, End int
	// Skipped is the length of a signature that the codec took off the data first.
	Skipped int
}

func (e *CodecError) Error() string {
	return fmt.Sprintf("'%s' codec failed in position %d: %s", e.Encoding, e.Start, e.Reason)
}

// LookupError is the Python exception for an unknown codec or error handler.
type LookupError string

func (e LookupError) Error() string { return string(e) }

// TypeError is the Python exception for an error handler that cannot decode.
type TypeError string

func (e TypeError) Error() string { return string(e) }

type scheme uint8

const (
	schemeUTF8 scheme = iota
	schemeASCII
	schemeLatin1
	schemeMultiByte // of which only the ASCII part is supported
	schemeCharmap
	schemeUTF16
	schemeUTF32
	schemeEscape
	schemeRawEscape
)

// Codec is a text encoding.
type Codec struct {
	name      string // as errors give it
	scheme    scheme
	bigEndian bool
	marked    bool   // the data starts with a byte order mark
	upperHalf string // of a code page
}

// UTF8 returns the default codec.
func UTF8() Codec { return Codec{name: "utf-8"} }

const longestCodecName = 100

// LookupCodec finds a codec by any of its names.
func LookupCodec(name string) (Codec, error) {
	key := normalizeCodecName(name[:min(len(name), longestCodecName)])
	switch key {
	case "utf_8", "utf8", "u8", "utf", "utf8_ucs2", "utf8_ucs4", "cp65001":
		return UTF8(), nil
	case "utf_8_sig":
		return Codec{name: "utf-8", marked: true}, nil
	case "ascii", "us_ascii", "us", "646", "ansi_x3.4_1968", "ansi_x3_4_1968", "ansi_x3.4_1986",
		"cp367", "csascii", "ibm367", "iso646_us", "iso_646.irv_1991", "iso_ir_6":
		return Codec{name: "ascii", scheme: schemeASCII}, nil
	case "latin_1", "latin1", "latin", "l1", "iso_8859_1", "iso8859_1", "iso8859", "8859", "cp819",
		"csisolatin1", "ibm819", "iso_8859_1_1987", "iso_ir_100", "charmap":
		return Codec{name: "latin-1", scheme: schemeLatin1}, nil
	case "utf_16", "utf16", "u16":
		return Codec{name: "utf-16", scheme: schemeUTF16, marked: true}, nil
	case "utf_16_le", "utf_16le", "unicodelittleunmarked":
		return Codec{name: "utf-16-le", scheme: schemeUTF16}, nil
	case "utf_16_be", "utf_16be", "unicodebigunmarked":
		return Codec{name: "utf-16-be", scheme: schemeUTF16, bigEndian: true}, nil
	case "utf_32", "utf32", "u32":
		return Codec{name: "utf-32", scheme: schemeUTF32, marked: true}, nil
	case "utf_32_le", "utf_32le":
		return Codec{name: "utf-32-le", scheme: schemeUTF32}, nil
	case "utf_32_be", "utf_32be":
		return Codec{name: "utf-32-be", scheme: schemeUTF32, bigEndian: true}, nil
	case "unicode_escape":
		return Codec{name: "unicodeescape", scheme: schemeEscape}, nil
	case "raw_unicode_escape":
		return Codec{name: "rawunicodeescape", scheme: schemeRawEscape}, nil
	case "hex", "hex_codec", "base64", "base_64", "base64_codec", "rot13", "rot_13", "zlib", "zip", "bz2", "uu", "quopri":
		return Codec{}, NotTextError(name)
	}
	return lookupCodePage(name, key)
}

// CodecName returns one name for all the aliases of a text encoding, or "" if there is none of that name.
func CodecName(alias string) (string, error) {
	codec, err := LookupCodec(alias)
	if unsupported, ok := err.(UnsupportedError); ok {
		return "", unsupported
	}
	switch {
	case err != nil:
		return "", nil
	case codec.scheme == schemeUTF8 && codec.marked:
		return "utf-8-sig", nil
	case codec.scheme == schemeCharmap || codec.scheme == schemeMultiByte:
		before, _, _ := strings.Cut(codePages, " "+normalizeCodecName(alias)+" ")
		if aliases := strings.Fields(before[strings.LastIndexByte(before, '\n')+1:]); len(aliases) > 0 {
			return aliases[0], nil
		}
		return normalizeCodecName(alias), nil
	}
	return codec.name, nil
}

// NotTextError holds the name of a codec that is not between str and bytes.
type NotTextError string

func (e NotTextError) Error() string { return "'" + string(e) + "' is not a text encoding" }

// normalizeCodecName lowers the case and turns inner punctuation into underscores.
func normalizeCodecName(name string) string {
	if name == "utf-8" {
		return "utf_8"
	}
	words := strings.FieldsFunc(name, func(r rune) bool {
		return r > '~' || r != '.' && !isLetter(byte(r)) && !isDigit(byte(r))
	})
	return strings.ToLower(strings.Join(words, "_"))
}

// unitSize is the size of a code unit.
func (c *Codec) unitSize() int {
	switch c.scheme {
	case schemeUTF16:
		return 2
	case schemeUTF32:
		return 4
	}
	return 1
}

func unknownHandler(name string) error {
	return LookupError("unknown error handler name '" + name[:min(len(name), 400)] + "'")
}

// keepsASCII reports whether s is ASCII that the codec leaves as it is.
func (c *Codec) keepsASCII(m *meter.Meter, s string) (bool, error) {
	if c.scheme > schemeCharmap || c.marked {
		return false, nil
	}
	kind, err := KindOf(m, s)
	if err == nil && kind != ASCII && c.scheme == schemeMultiByte {
		err = UnsupportedError("text outside ASCII in the '" + c.name + "' encoding")
	}
	return kind == ASCII, err
}
