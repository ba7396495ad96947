package jsontext

import (
	"bytes"
	"encoding/json"
	"testing"
	"unicode/utf8"
)

// FuzzScanner compares the scanner with encoding/json, wherever they are meant to agree.
func FuzzScanner(f *testing.F) {
	for _, seed := range []string{
		`{"a": [1, -0.5e+3, true, false, null, {}], "b": ""}`, `"\u00e9\ud83d\ude00\n\/"`, `"\ud800\u0041"`, "\"\x7f\u2028\"",
		``, `[1,]`, `{"a"}`, `{,}`, `01`, `1.`, `-`, `1e`, `"\x"`, `"\u12"`, `"\`, "\"\t\"", `nul`, `1 2`, "[\x00]", `[`, `{"a":`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var s Scanner
		s.Reset(data)
		s.Skip(10_000)
		isValid := s.End() == nil
		if isStandard := !bytes.ContainsAny(data, "NI"); isStandard && isValid != (json.Valid(data) && utf8.Valid(data)) {
			t.Fatalf("%q: %v", data, s.Err())
		}
		if s.Reset(data); !isValid || s.Peek() != '"' {
			return
		}
		var want, got string
		quoted := AppendString(nil, string(s.Text()))
		if json.Unmarshal(data, &want) != nil || json.Unmarshal(quoted, &got) != nil || got != want || !utf8.Valid(quoted) {
			t.Fatalf("%s was written back as %s", data, quoted)
		}
	})
}

func TestLoneSurrogatesSurvive(t *testing.T) {
	const text = `"\udc00a\ud800"`
	var s Scanner
	s.Reset([]byte(text))
	if got := AppendString(nil, string(s.Text())); string(got) != text {
		t.Errorf("got %s", got)
	}
}
