package rpcline

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestLinesAroundTheLimit(t *testing.T) {
	const limit = 3 * bufferSize
	full := strings.Repeat("x", limit)
	r := NewReader(strings.NewReader("\uFEFFa\r\n\n \n"+full+"\n"+full+"x\n"+`{"result":"`+full+full+`","id":7}`+"\nb"), limit)
	var got []string
	for line, err := r.Next(); err != io.EOF; line, err = r.Next() {
		if long, ok := errors.AsType[*TooLongError](err); ok {
			line = append([]byte("too long "), long.ID...)
		}
		got = append(got, strings.Replace(string(line), full, "full", 1))
	}
	if diff := cmp.Diff([]string{"a", "full", "too long ", "too long 7", "b"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestEnvelopes(t *testing.T) {
	long := strings.Repeat(`\"\\`, maxOutline)
	for line, want := range map[string]Envelope{
		`{"jsonrpc": "2.0", "id": "a b", "method": "m", "params": {"id": 2}}`: {ID: []byte(`"a b"`), HasVersion: true},
		`{"result": [{"id": 2}, "]}\"", NaN], "jsonrpc": "2.0", "id": 1}`:     {ID: []byte("1"), HasVersion: true, IsReply: true},
		`{"result": "` + long + `", "id": 1}`:                                 {ID: []byte("1"), IsReply: true},
		`{"id": 1, "error": {"message": "cut sh`:                              {ID: []byte("1"), IsReply: true},
		`{"id": "` + long + `"}`:                                              {},
		`{"id": {"a": 1}}`:                                                    {},
		`{"id": `:                                                             {},
		`[{"id": 1}]`:                                                         {},
		`}}} "id": 1`:                                                         {},
	} {
		if diff := cmp.Diff(want, EnvelopeOf([]byte(line))); diff != "" {
			t.Errorf("%.80s: %s", line, diff)
		}
	}
}
