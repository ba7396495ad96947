package json

import (
	"context"
	stdjson "encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

func newThread() *object.Thread {
	t := &object.Thread{}
	t.Init(&object.Config{Policy: &capability.Policy{}, Limits: capability.Limits{MaxOps: 10_000_000, MaxMemory: 64 << 20}}, nil)
	t.Start(context.Background(), time.Now())
	return t
}

func call(t *object.Thread, function string, arg object.Value) (object.Value, error) {
	return t.Call(Module.Shared(object.Intern(function)), arg)
}

func TestPlainRunStopsAtEachSpecialByte(t *testing.T) {
	for c := range 256 {
		for at := range 20 {
			s := []byte(strings.Repeat("~ ", 10))
			s[at] = byte(c)
			want := len(s)
			if c < ' ' || c > '~' || c == '"' || c == '\\' {
				want = at
			}
			if got := plainRun(string(s), 0); got != want {
				t.Fatalf("plainRun(%q) = %d, want %d", s, got, want)
			}
		}
	}
}

// FuzzRoundTrip checks that loads takes all that encoding/json does, and that
// what dumps then writes reads back as the same text.
func FuzzRoundTrip(f *testing.F) {
	f.Add(`{"a": [1, -2.5e3, true, null, {}], "é\n": "\ud83d\ude00\ud800"}`)
	f.Add(` [NaN, -Infinity, 123456789012345678901234567890, 0.1] `)
	f.Add(`{"a": [1,], "\u12`)
	f.Fuzz(func(t *testing.T, doc string) {
		if doc = wtf8.Repair(doc); len(doc) > 4000 {
			return
		}
		thread := newThread()
		rewrite := func(doc object.Value) (object.Value, error) {
			v, err := call(thread, "loads", doc)
			if err != nil {
				return object.Nil, err
			}
			return call(thread, "dumps", v)
		}
		first, err := rewrite(thread.NewStr(doc))
		if err != nil {
			if object.Catch(err, errorType) == nil || stdjson.Valid([]byte(doc)) {
				t.Fatalf("%q: %v", doc, err)
			}
			return
		}
		// The first rewriting may join the halves of a surrogate pair, and so make two keys one.
		second, err := rewrite(first)
		if err != nil {
			t.Fatalf("%s: %v", first.AsStr(), err)
		}
		if third, err := rewrite(second); err != nil || !third.AsStr().Equal(second.AsStr()) {
			t.Fatalf("%s is not stable: %v", second.AsStr(), err)
		}
	})
}
