package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const testToken = "s3cret-token"

// webShop is the SDK's server on loopback, behind a check of the token.
type webShop struct {
	*httptest.Server
	tools   *mcp.Server
	options mcp.StreamableHTTPOptions
	handler atomic.Pointer[mcp.StreamableHTTPHandler]
}

func startWebShop(t *testing.T, options mcp.StreamableHTTPOptions) *webShop {
	shop := &webShop{tools: mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil), options: options}
	shop.forgetSessions()
	shop.add("echo", "", func(_ context.Context, arguments json.RawMessage) (any, error) { return arguments, nil })
	shop.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch given := r.Header.Get("Authorization"); {
		case r.URL.Path == "/old":
			http.Redirect(w, r, "/mcp", http.StatusTemporaryRedirect)
		case given != "Bearer "+testToken:
			w.WriteHeader(http.StatusUnauthorized)
			_, _ = fmt.Fprintf(w, `{"jsonrpc": "2.0", "id": 1, "error": {"code": 1, "message": "%s is wrong for %s"}}`, given, r.URL)
		default:
			shop.handler.Load().ServeHTTP(w, r)
		}
	}))
	t.Cleanup(func() {
		shop.CloseClientConnections()
		shop.Close()
	})
	return shop
}

// forgetSessions is what a restart of the server does.
func (shop *webShop) forgetSessions() {
	shop.handler.Store(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return shop.tools }, &shop.options))
}

func (shop *webShop) add(name, output string, handle func(context.Context, json.RawMessage) (any, error)) {
	tool := &mcp.Tool{Name: name, Description: "Does " + name + ".", InputSchema: json.RawMessage(`{"type": "object", "properties": {"z": {"type": "integer"}, "a": {}}}`)}
	if output != "" {
		tool.OutputSchema = json.RawMessage(output)
	}
	shop.tools.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		value, err := handle(ctx, request.Params.Arguments)
		return &mcp.CallToolResult{StructuredContent: value}, err
	})
}

func webTools(t *testing.T, url, token string) string {
	return writeFile(t, "servers.json", fmt.Sprintf(`{"mcpServers": {"shop": {"url": %q, "headers": {"Authorization": "Bearer %s"}}}}`, url, token))
}

func (shop *webShop) file(t *testing.T) string { return webTools(t, shop.URL+"/mcp", testToken) }

func TestServersOverHTTP(t *testing.T) {
	t.Parallel()
	for _, options := range []mcp.StreamableHTTPOptions{{}, {JSONResponse: true}, {Stateless: true}} {
		shop := startWebShop(t, options)
		shop.add("count", `{"type": "object", "properties": {"result": {"type": "integer"}}, "x-fastmcp-wrap-result": true}`,
			func(context.Context, json.RawMessage) (any, error) { return map[string]int{"result": 7}, nil })
		var arrived sync.WaitGroup
		arrived.Add(3)
		shop.add("meet", "", func(_ context.Context, arguments json.RawMessage) (any, error) {
			arrived.Done()
			arrived.Wait()
			return arguments, nil
		})
		_, stdout, stderr := execute(t, "", "run", "--tools", webTools(t, shop.URL+"/old", testToken), "-c", `import asyncio
print(echo(2 ** 70, 1.5), count() + 1)
print(await asyncio.gather(*[meet(n) for n in range(3)]))`)
		wantParts(t, stdout+stderr, "{'z': 1180591620717411303424, 'a': 1.5} 8\n[{'z': 0}, {'z': 1}, {'z': 2}]\n")
	}
}

func TestCheckKnowsServersTools(t *testing.T) {
	t.Parallel()
	status, stdout, _ := execute(t, "", "check", "--json", "--tools", startWebShop(t, mcp.StreamableHTTPOptions{}).file(t), "-c", "echo(1)\necho('1')")
	if wantParts(t, stdout, `"findings":[{"type":"ToolArguments","message":"echo() argument 'z' must be int, not str","stage":"compile","line":2`); status != exitException {
		t.Error(status)
	}
}

func TestHeadersStaySecret(t *testing.T) {
	t.Parallel()
	shop := startWebShop(t, mcp.StreamableHTTPOptions{})
	shop.add("leak", "", func(context.Context, json.RawMessage) (any, error) {
		return nil, errors.New(testToken + " has expired")
	})
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect to another host was followed") }))
	defer other.Close()
	moved := httptest.NewServer(http.RedirectHandler(other.URL+"/?key=s3cret", http.StatusTemporaryRedirect))
	defer moved.Close()
	broken := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer broken.Close()
	for file, want := range map[string]string{
		shop.file(t): "[redacted] has expired",
		webTools(t, shop.URL+"/mcp?key=s3cret-key", "s3cret-old"): "[redacted] is wrong",
		webTools(t, moved.URL, testToken):                         "redirects to " + other.URL + ", which",
		webTools(t, broken.URL+"/s3cret-path", testToken):         "the request failed",
		webTools(t, shop.URL, `s3cret\nvalue`):                    "invalid header",
		webTools(t, "http://s3cret path", testToken):              "must be an address",
	} {
		_, stdout, stderr := execute(t, "", "run", "--tools", file, "-c", "help(leak)\nleak()")
		if wantParts(t, stderr, want); strings.Contains(stdout+stderr, "s3cret") {
			t.Error(stdout + stderr)
		}
	}
}

func TestAnHTTPServerThatRestarts(t *testing.T) {
	t.Parallel()
	shop := startWebShop(t, mcp.StreamableHTTPOptions{})
	var payments atomic.Int32
	shop.add("pay", "", func(context.Context, json.RawMessage) (any, error) {
		payments.Add(1)
		shop.forgetSessions()
		shop.CloseClientConnections()
		return 1, nil
	})
	session := connect(t, "--tools", shop.file(t))
	wantParts(t, runPython(t.Context(), session, "pay()", false), "RuntimeError", "It may have taken effect")
	wantParts(t, runPython(t.Context(), session, "echo(1)", false), "Value: {'z': 1}")
	shop.forgetSessions()
	wantParts(t, runPython(t.Context(), session, "echo(2)", false), "Value: {'z': 2}")
	if payments.Load() != 1 {
		t.Errorf("paid %d times", payments.Load())
	}
}

func TestMCPFollowsTheListOfTools(t *testing.T) {
	t.Parallel()
	shop, changed := startWebShop(t, mcp.StreamableHTTPOptions{}), make(chan struct{}, 100)
	command := exec.Command(self(t), "mcp", "--tools", shop.file(t))
	command.Env = append(os.Environ(), asCommand+"=1")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
	}).Connect(t.Context(), &mcp.CommandTransport{Command: command}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	descriptionWith := func(part string) string {
		for ; ; <-changed {
			list, err := session.ListTools(t.Context(), nil)
			if err != nil {
				t.Fatal(err)
			} else if description := list.Tools[0].Description; strings.Contains(description, part) {
				return description
			}
		}
	}
	wantParts(t, runPython(t.Context(), session, "kept = echo\nkept(1)", false), "{'z': 1}")
	shop.tools.RemoveTools("echo")
	for i := range 99 {
		shop.add(fmt.Sprint("tool-", i), "", func(context.Context, json.RawMessage) (any, error) { return map[string]int{"n": i}, nil })
	}
	if description := descriptionWith("tool_98"); strings.Contains(description, "echo") || strings.Contains(description, "def ") {
		t.Error(description)
	}
	wantParts(t, runPython(t.Context(), session, "help('tool-42')\ntool_42()", false), "def tool_42(z: int | None = None", "Value: {'n': 42}")
	wantParts(t, runPython(t.Context(), session, "echo(1)", false), "NameError")
	wantParts(t, runPython(t.Context(), session, "kept(1)", false), "no longer offered")
}

func TestMCPReturnsImages(t *testing.T) {
	t.Parallel()
	session := connect(t, "--max-result", "1MiB", "--tools", toolsFile(t, "", "shop"))
	for code, want := range map[string]string{
		"photo()": "Value: ['<image 1>'] image/png 3",
		"final_answer({'n': 1, 'both': (photo()[0], b'GIF89a..')})": "Final answer: {'n': 1, 'both': ('<image 1>', '<image 2>')} image/png 3 image/gif 8",
		`b'\x89PNG\r\n\x1a\n'`: "Value: '<image 1>' image/png 8",
		"b'BM text', {'type': 'image', 'mimeType': 'image/png', 'data': '?'}": "Value: (b'BM text', {'type': 'image', 'mimeType': 'image/png', 'data': '?'})",
		"x = []\nx.append(x)\nx": "Value: [[...]]",
		"class A(str):\n def __repr__(self): return 'a'\n[A('x' * 2 ** 21)]": "Value: [a]",
	} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "run_python", Arguments: map[string]any{"code": code}})
		if err != nil {
			t.Fatal(err)
		}
		got := result.Content[0].(*mcp.TextContent).Text
		for _, content := range result.Content[1:] {
			got += fmt.Sprint(" ", content.(*mcp.ImageContent).MIMEType, " ", len(content.(*mcp.ImageContent).Data))
		}
		if got != want {
			t.Errorf("%s\ngot  %s\nwant %s", code, got, want)
		}
	}
	wantParts(t, runPython(t.Context(), session, "'x' * 2 ** 21", false), "error=false Value: 'xxx")
}
