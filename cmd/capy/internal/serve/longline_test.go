package serve

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
)

func TestLongLinesAreRefusedAndTheSessionGoesOn(t *testing.T) {
	limits := capability.DefaultLimits()
	limits.MaxMemory = 8 << 20
	runtime, err := capy.New(capy.Config{Limits: &limits})
	if err != nil {
		t.Fatal(err)
	}
	in, client := io.Pipe()
	replies, out := io.Pipe()
	done := make(chan error)
	go func() { done <- Run(t.Context(), runtime, "v0", in, out) }()
	lines, long := bufio.NewReader(replies), strings.Repeat("x", 64<<20)
	exchange := func(want string, members ...string) {
		t.Helper()
		for _, piece := range append(append([]string{`{"jsonrpc":"2.0",`}, members...), "}\n") {
			_, _ = io.WriteString(client, piece)
		}
		if got, _ := lines.ReadString('\n'); !strings.Contains(got, want) {
			t.Fatalf("got  %.200s\nwant %s", got, want)
		}
	}
	exchange(`"result":null`, `"id":1,"method":"add_tools","params":{"tools":[{"name":"f"}]}`)
	exchange(`"method":"call"`, `"id":2,"method":"run","params":{"code":"x = 42\nf()"}`)
	exchange(`"type":"RuntimeError","message":"the tool's reply was dropped`, `"id":1,"result":"`, long, `"`)
	exchange(`"id":3,"error":{"code":-32600,"message":"the message is longer than the limit of 64 MiB`,
		`"method":"set","params":{"variables":{"x":"`, long, `"}},"id":3`)
	exchange(`"id":4,"result":42`, `"id":4,"method":"get","params":{"name":"x"}`)
	_ = client.Close()
	if err := <-done; err != nil {
		t.Error(err)
	}
}
