package report

import (
	"encoding/base64"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/capy/capy/internal/jsontext"
)

// appendFiles writes files as a job gives them, unless they are nil.
func appendFiles(dst []byte, files map[string][]byte) []byte {
	if files == nil {
		return dst
	}
	dst = append(dst, `,"files":{`...)
	for i, name := range slices.Sorted(maps.Keys(files)) {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(jsontext.AppendString(dst, name), ':')
		if data := files[name]; utf8.Valid(data) {
			dst = jsontext.AppendString(dst, string(data))
		} else {
			dst = append(base64.StdEncoding.AppendEncode(append(dst, `{"base64":"`...), data), `"}`...)
		}
	}
	return append(dst, '}')
}
