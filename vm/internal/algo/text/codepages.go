package text

import (
	_ "embed"
	"strings"
)

// codePages lists the codecs that have no code of their own. See generate.py.
//
//go:embed codepages.txt
var codePages string

// undefined stands in a code page for a byte that means nothing.
const undefined = '\ufffe'

// UnsupportedError names something that CPython can encode or decode, and this package cannot.
type UnsupportedError string

func (e UnsupportedError) Error() string { return string(e) + " is not supported" }

// lookupCodePage finds a listed codec by its normalized name, key.
func lookupCodePage(name, key string) (Codec, error) {
	_, rest, found := strings.Cut(codePages, " "+key+" ")
	if !found {
		return Codec{}, LookupError("unknown encoding: " + name)
	}
	_, rest, _ = strings.Cut(rest, "\t")
	switch page, _, _ := strings.Cut(rest, "\n"); page {
	case "none":
		return Codec{}, UnsupportedError("the '" + key + "' encoding")
	case "ascii":
		return Codec{name: key, scheme: schemeMultiByte}, nil
	default:
		return Codec{name: "charmap", scheme: schemeCharmap, upperHalf: page}, nil
	}
}
