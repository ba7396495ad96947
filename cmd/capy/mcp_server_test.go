package main

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"
)

const mcpOpening = `{"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"test"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}`

func stepRequest(id int, code string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"run_python","arguments":{"code":%q}},"id":%d}`, code, id)
}

// talkMCP starts capy mcp. The function that it returns sends lines, and checks a part of each line that comes back.
func talkMCP(t *testing.T, flags ...string) func(lines string, want ...string) {
	t.Helper()
	stdin, client := io.Pipe()
	replies, stdout := io.Pipe()
	ended := make(chan exitStatus, 1)
	go func() {
		a := app{stdin: stdin, stdout: stdout, stderr: io.Discard}
		ended <- a.main(t.Context(), append([]string{"mcp"}, flags...))
		_ = stdout.Close()
	}()
	t.Cleanup(func() {
		_, _ = client.Close(), replies.Close()
		<-ended
	})
	reader := bufio.NewReader(replies)
	exchange := func(lines string, want ...string) {
		t.Helper()
		go func() { _, _ = io.WriteString(client, lines+"\n") }()
		for _, part := range want {
			if got, err := reader.ReadString('\n'); !strings.Contains(got, part) {
				t.Fatalf("after %.200s\ngot  %.300s %v\nwant %s", lines, got, err, part)
			}
		}
	}
	exchange(mcpOpening, `"id":"hello","result"`)
	return exchange
}

func TestMCPSurvivesBadMessages(t *testing.T) {
	t.Parallel()
	exchange := talkMCP(t, "--max-memory", "8MiB")
	exchange(stepRequest(1, "x = 42"), `"id":1`)
	for _, c := range [][2]string{
		{"hello", `"code":-32700`},
		{`{"jsonrpc":"2.0","id":5,"method":"ping"`, `"id":5`},
		{`{"jsonrpc":"2.0","id":5,"method":"ping"} and more`, `"code":-32700`},
		{strings.Repeat("[", 1e5), `"id":null`},
		{"[]", `"code":-32600`},
		{"null", `"code":-32600`},
		{`{"id":5,"method":"ping"}`, `"id":5`},
		{`{"jsonrpc":"2.0","id":5}`, `no \"method\"`},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, `"id":null`},
		{`{"jsonrpc":"2.0","id":5,"method":"tools/call"}`, `"id":5,"error"`},
		{`{"jsonrpc":"2.0","id":5,"method":"tools/call","params":{"name":"absent"}}`, `"id":5,"error"`},
		{`{"jsonrpc":"2.0","id":5,"method":"tools/call","params":{"name":"run_python","arguments":null}}`, `"id":5`},
		{`[1,` + stepRequest(5, "x + 1") + `,{"jsonrpc":"2.0","method":"notifications/initialized"}]`, `Value: 43"}]}}]`},
		{stepRequest(5, strings.Repeat("#", 64<<20)), `limit of 64 MiB, which --max-memory raises"},"id":5`},
	} {
		exchange(c[0], c[1])
		exchange(stepRequest(2, "x"), "Value: 42")
	}
	unanswered := `{"jsonrpc":"2.0","id":null,"error":{"code":1,"message":"no"}}
		{"jsonrpc":"2.0","method":"tools/call","params":{"name":"run_python","arguments":{"code":"x = 0"}}}
		{"jsonrpc":"2.0","method":"notifications/cancelled"}`
	exchange(unanswered+"\n\uFEFF"+stepRequest(2, "x")+" \r", "Value: 42")
}

func TestMCPRunsPipelinedCallsInOrder(t *testing.T) {
	t.Parallel()
	lines, want := []string{stepRequest(0, "n = 0")}, []string{`"id":0`}
	for i := 1; i <= 500; i++ {
		lines = append(lines, stepRequest(i, "n += 1\nn"))
		want = append(want, fmt.Sprintf(`"id":%d,"result":{"content":[{"type":"text","text":"Value: %d"`, i, i))
	}
	talkMCP(t)(strings.Join(lines, "\n"), want...)
}

func TestMCPCancellingAWaitingCallLetsNoOtherPass(t *testing.T) {
	t.Parallel()
	exchange := talkMCP(t, "--timeout", "0")
	cancel := func(id int) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
	}
	exchange(stepRequest(0, "import time\nx = 1"), `"id":0`)
	exchange(strings.Join([]string{stepRequest(1, "time.sleep(1e6)"), stepRequest(2, "x = 2"), stepRequest(3, "x"), cancel(2)}, "\n"), `"id":2`)
	exchange(stepRequest(3, "x = 3"), "the id 3 is in use")
	exchange(`{"jsonrpc":"2.0","id":4,"method":"ping"}`, `"id":4`)
	exchange(cancel(1), `"id":1`, "Value: 1")
}

func TestMCPSaysWhatItDestroys(t *testing.T) {
	t.Parallel()
	const list = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	talkMCP(t, "--mount", t.TempDir()+":/m:overlay")(list, `"destructiveHint":false`)
	exchange := talkMCP(t, "--mount", t.TempDir()+":/m:rw")
	exchange(list, `"destructiveHint":true`)
	exchange(list, "erase the files")
	exchange(stepRequest(2, "x = 1"), `"id":2`)
	exchange(`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"run_python","arguments":{"reset":true}}}`, "(no output)")
	exchange(stepRequest(4, "x"), "NameError")
}
