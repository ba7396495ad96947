package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// asServer makes the test binary a second MCP server, which lists two tools a page.
const asServer = "CAPY_TEST_AS_SERVER"

func serveShop() {
	if quirk, ok := strings.CutPrefix(os.Getenv(asServer), quirkPrefix); ok {
		serveQuirk(quirk)
		return
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "shop"}, &mcp.ServerOptions{PageSize: 2})
	add := func(name, properties string, handle func(context.Context, json.RawMessage) (any, error)) {
		tool := &mcp.Tool{Name: name, Description: "Does " + name + ".", InputSchema: json.RawMessage(`{"type": "object", ` + properties + `}`)}
		server.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			var result mcp.CallToolResult
			value, err := handle(ctx, request.Params.Arguments)
			switch value := value.(type) {
			case nil:
				result.SetError(err)
			case string:
				result.Content = []mcp.Content{&mcp.TextContent{Text: value}}
			case mcp.Content:
				result.Content = []mcp.Content{value}
			default:
				result.StructuredContent = value
			}
			return &result, nil
		})
	}
	const none = `"properties": {}`
	returning := func(value any, err error) func(context.Context, json.RawMessage) (any, error) {
		return func(context.Context, json.RawMessage) (any, error) { return value, err }
	}
	add("get-price", `"required": ["from", "item"], "properties": {
		"unit": {"enum": ["kg", "lb"], "default": "kg"}, "item": {"type": "string", "description": "what to buy"},
		"from": {"type": "integer"}, "tags": {"type": "array", "items": {"type": ["string", "null"]}}}`,
		func(_ context.Context, arguments json.RawMessage) (any, error) { return arguments, nil })
	add("sum", none, returning(os.Getenv(asServer), nil))
	add("fail", none, returning(nil, errors.New("sold out")))
	add("photo", none, returning(&mcp.ImageContent{MIMEType: "image/png", Data: []byte("png")}, nil))
	add("crash", none, func(context.Context, json.RawMessage) (any, error) { os.Exit(1); return "", nil })
	events := make(chan string, 2)
	add("wait", none, func(ctx context.Context, _ json.RawMessage) (any, error) {
		if marker, err := os.Create("waiting"); err == nil {
			_ = marker.Close()
		}
		<-ctx.Done()
		events <- "cancelled"
		return "", nil
	})
	add("next_event", none, func(context.Context, json.RawMessage) (any, error) { return <-events, nil })
	_ = server.Run(context.Background(), &mcp.StdioTransport{})
}

func toolsFile(t *testing.T, dir string, names ...string) string {
	t.Helper()
	servers := map[string]any{"off": map[string]any{"command": "absent", "disabled": true}}
	for _, name := range names {
		servers[name] = map[string]any{"command": self(t), "cwd": dir, "env": map[string]string{asServer: "${CAPY_TEST_UNSET:-" + name + "}"}}
	}
	data, err := json.Marshal(map[string]any{"mcpServers": servers})
	if err != nil {
		t.Fatal(err)
	}
	return writeFile(t, "servers.json", string(data))
}

func connect(t *testing.T, flags ...string) *mcp.ClientSession {
	t.Helper()
	command := exec.Command(self(t), append([]string{"mcp"}, flags...)...)
	command.Env, command.Stderr = append(os.Environ(), asCommand+"=1"), os.Stderr
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: command}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := session.Close(); err != nil {
			t.Errorf("capy mcp ended with %v", err)
		}
	})
	return session
}

func runPython(ctx context.Context, session *mcp.ClientSession, code string, reset bool) string {
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "run_python", Arguments: map[string]any{"code": code, "reset": reset}})
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("error=%v %s", result.IsError, result.Content[0].(*mcp.TextContent).Text)
}

func wantParts(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is not in:\n%s", part, got)
		}
	}
}

func TestMCPKeepsStateAndDescribesItself(t *testing.T) {
	t.Parallel()
	session := connect(t, "--policy", "smolagents", "--allow-builtin", "eval", "--tools", toolsFile(t, "", "shop"))
	list, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	wantParts(t, list.Tools[0].Description, "Modules: collections, datetime,", "compile, exec,", "__init__", "may take 30s", "def wait()",
		`def get_price(item: str, from_: int, unit: Literal["kg", "lb"] = "kg", tags: list[str | None] | None = None) -> Any`, "item: what to buy")
	wantParts(t, runPython(t.Context(), session, "print('a')\nx = 20\n1 / 0", false), "error=true a\nTraceback", "ZeroDivisionError")
	wantParts(t, runPython(t.Context(), session, "x + 1", false), "error=false Value: 21")
	wantParts(t, runPython(t.Context(), session, "[].__len__()", false), "error=true", "Forbidden call", "Hint: ")
	wantParts(t, runPython(t.Context(), session, "x", true), "error=true", "NameError")
}

func TestMCPCallsAnotherServer(t *testing.T) {
	t.Parallel()
	session := connect(t, "--tools", toolsFile(t, "", "shop"))
	for _, c := range [][2]string{
		{"sum(get_price('fig', n)['from'] for n in range(50))", "Value: 1225"},
		{"get_price(item='fig', from_=2 ** 70, unit='lb', tags=None)", "{'item': 'fig', 'from': 1180591620717411303424, 'unit': 'lb'}"},
		{"shop_sum()", "Value: 'shop'"},
		{"photo()[0]['mimeType']", "'image/png'"},
		{"try: fail()\nexcept RuntimeError as e: print(e)", "error=false fail() failed: sold out"},
		{"get_price('fig')", "TypeError: get_price() missing required argument: 'from_'"},
		{"get_price('fig', 1, item='x')", "multiple values for argument 'item'"},
		{"get_price('fig', 1, colour='x')", "'colour': 'x'}"},
		{"get_price('fig', 1, units='lb')", "unexpected keyword argument 'units'. Did you mean 'unit'?"},
		{"get_price('fig', [len])", "argument 'from_' is not JSON"},
		{`get_price('a\ud800', 1)`, "argument 'item' is not JSON"},
		{`get_price('fig', [{'\udc00': 1}])`, "lone surrogate"},
		{"fail(1)", "takes at most 0 positional"},
		{"fail = 1", "Cannot assign to name 'fail'"},
		{"crash()", `RuntimeError: crash() failed on the MCP server "shop"`},
		{"shop_sum()", "Value: 'shop'"},
		{"crash()", "It may have taken effect, so it was not made again"},
		{"import asyncio\nawait asyncio.gather(shop_sum(), shop_sum())", "Value: ['shop', 'shop']"},
	} {
		wantParts(t, runPython(t.Context(), session, c[0], false), c[1])
	}
}

func TestMCPCancellationReachesTheOtherServer(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	session := connect(t, "--timeout", "0", "--tools", toolsFile(t, dir, "shop"))
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for ctx.Err() == nil {
			if _, err := os.Stat(dir + "/waiting"); err == nil {
				return
			}
			time.Sleep(time.Millisecond)
		}
	}()
	wantParts(t, runPython(ctx, session, "x = 7\nwait()", false), "context canceled")
	wantParts(t, runPython(t.Context(), session, "x, next_event()", false), "(7, 'cancelled')")
}

func TestRunWithTools(t *testing.T) {
	t.Parallel()
	_, stdout, stderr := execute(t, "", "run", "--tools", toolsFile(t, "", "a", "b"), "-c", "print(a_sum(), b_get_price('x', 1))")
	wantParts(t, stdout+stderr, "a {'item': 'x', 'from': 1}\n")
	for content, want := range map[string]string{
		`{"a": {"command": "x"}}`:                                     `want {"mcpServers"`,
		`{"mcpServers": {"a": {}, "a": {}}}`:                          `"a" is given twice`,
		`{"mcpServers": {"a": {"url": "x"}}}`:                         "starts with http://",
		`{"mcpServers": {"a": {"type": "sse", "url": "x"}}}`:          `"sse" is not supported`,
		`{"mcpServers": {"a": {"url": "x", "headers": {"a": []}}}}`:   "hold strings",
		`{"mcpServers": {"a": {"command": "x", "args": "y"}}}`:        `"args" cannot hold a JSON string`,
		`{"mcpServers": {"a": {"command": "${CAPY_TEST_UNSET}"}}}`:    "CAPY_TEST_UNSET is not set",
		"\uFEFF" + `{"servers": {"a": {"command": "./capy-absent"}}}`: `starting the MCP server "a"`,
	} {
		status, _, stderr := execute(t, "", "run", "--tools", writeFile(t, "servers.json", content), "-c", "")
		if wantParts(t, stderr, want); status != exitUsage {
			t.Errorf("%s: %v", content, status)
		}
	}
}
