package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
)

// quirkPrefix, in asServer, makes the test binary a server that is written without the SDK, and has the quirk that follows.
const quirkPrefix = "quirk:"

func serveQuirk(quirk string) {
	const capabilities = `"capabilities": {"tools": {}}`
	if quirk == "exits" {
		os.Exit(7)
	}
	fmt.Println("Listening on stdio")
	for requests := json.NewDecoder(os.Stdin); ; {
		var r struct {
			ID     json.RawMessage
			Method string
			Params struct {
				Name      string
				Arguments struct {
					Before, Result string
					Size           int
				}
			}
		}
		if requests.Decode(&r) != nil {
			return
		}
		// The id comes last, as the TypeScript SDK writes it.
		send := func(member, value string) {
			fmt.Printf(`{%q: %s, "jsonrpc": "2.0", "id": %s}`+"\n", member, value, r.ID)
		}
		sendText := func(text string) { send("result", `{"content": [{"type": "text", "text": "`+text+`"}]}`) }
		switch arguments := r.Params.Arguments; {
		case r.Method == "server/discover" && quirk == "dies on discover":
			return
		case r.ID == nil, r.Method == "server/discover" && quirk == "ignores discover":
		case r.Method == "server/discover" && quirk == "only discover":
			send("result", `{"supportedVersions": ["2026-07-28"], `+capabilities+`}`)
		case r.Method == "initialize" && quirk != "only discover" && quirk != "refuses":
			send("result", `{"protocolVersion": "2024-11-05", "serverInfo": {"name": "old"}, `+capabilities+`}`)
		case r.Method == "tools/list":
			send("result", `{"tools": [{"name": "say"}, {"name": "big"}, {"name": "get-env"}, {"name": "refuse"}]}`)
		case r.Params.Name == "say":
			fmt.Print(strings.ReplaceAll(arguments.Before, "ID", string(r.ID)))
			send("result", arguments.Result)
		case r.Params.Name == "big":
			sendText(strings.Repeat("x", arguments.Size))
		case r.Params.Name == "get-env":
			sendText(fmt.Sprint(os.Getenv("MINE"), ",", os.Getenv("CAPY_TEST_TOKEN"), ",", os.Getenv("PATH") != ""))
		default:
			send("error", `{"code": -32601, "message": "not here", "data": {"why": "closed"}}`)
		}
	}
}

// runWithQuirk returns all that code prints. fields are added to the server's entry.
func runWithQuirk(t *testing.T, quirk, fields, code string, flags ...string) string {
	t.Helper()
	file := fmt.Sprintf(`{"mcpServers": {"odd": {"command": %q, "env": {%q: %q, "MINE": "${CAPY_TEST_TOKEN:-}"}%s}}}`,
		self(t), asServer, quirkPrefix+quirk, fields)
	_, stdout, stderr := execute(t, "", append([]string{"run", "--tools", writeFile(t, "servers.json", file), "-c", code}, flags...)...)
	return stdout + stderr
}

const attempt = `
def attempt(tool, **arguments):
    try: print(tool(**arguments))
    except RuntimeError as e: print(e)
`

func TestServersOfEveryAgeStart(t *testing.T) {
	t.Parallel()
	for quirk, want := range map[string]string{
		"dies on discover": "xxx\n", "ignores discover": "xxx\n", "only discover": "xxx\n",
		"refuses": `calling "initialize": not here`, "exits": "the server has ended (exit status 7)",
	} {
		wantParts(t, runWithQuirk(t, quirk, "", "print(big(size=3))"), want)
	}
}

func TestServersGetOnlyTheirOwnEnvironment(t *testing.T) {
	t.Setenv("CAPY_TEST_TOKEN", "secret")
	wantParts(t, runWithQuirk(t, "", "", "print(get_env())"), "secret,,true\n")
}

func TestDisabledToolsAreAbsent(t *testing.T) {
	t.Parallel()
	for _, fields := range []string{
		`, "disabledTools": ["get-env"]`, `, "disabledTools": ["get_env"]`, `, "excludeTools": ["get-env"]`, `, "includeTools": ["big"]`,
		`, "allowedTools": ["big"]`,
	} {
		wantParts(t, runWithQuirk(t, "", fields, "print(big(size=3))\nget_env()"), "xxx\n", "NameError: name 'get_env'")
	}
	wantParts(t, runWithQuirk(t, "", `, "disabledTools": ["Get-Env "]`, "get_env()"), `has no tool "Get-Env " to disable, but it has "get-env"`)
	wantParts(t, runWithQuirk(t, "", `, "disabledTools": ["retired"]`, "print(big(size=3))"), "xxx\n")
}

func TestThePolicyGovernsServersTools(t *testing.T) {
	t.Parallel()
	const code = "try: big(1, 2)\nexcept TypeError: pass\nprint(big(size=3))\nget_env()\nbig(size=1)"
	for flag, want := range map[string]string{
		"--deny-tool=get_env": "xxx\nTraceback", "--only-tool=big": "NameError: name 'get_env'",
		"--tool-quota=big=1": "line 5", "--tool-quota=getenv=1": `no tool "getenv", which the policy names, but it has "get_env"`,
		"--deny-tool=odd.*": "NameError: name 'big'", "--deny-tool=odd.get_env": "NameError: name 'get_env'",
		"--only-tool=odd.big": "NameError: name 'get_env'", "--tool-quota=odd.*=1": "line 5", "--tool-quota=odd.get_env=0": "calls of get_env",
		"--deny-tool=even.*": `no tool "even.*"`, "--deny-tool=odd.retired": `no tool "odd.retired"`,
	} {
		wantParts(t, runWithQuirk(t, "", "", code, flag), want)
	}
}

func TestStrayOutputIsSkipped(t *testing.T) {
	t.Parallel()
	got := runWithQuirk(t, "", "", `
for i, stray in enumerate(['log\n', '\n42\n[]\n[1]\n{\n', '{"id": ID, "result": "log"}\n', 'no newline... ',
        'upstream: {"jsonrpc": "2.0", "id": ID, "result": {"block": 1}}\n']):
    print(say(before=stray, result='{"content": [{"type": "text", "text": "%d"}]}' % i), end='')`)
	if got != "01234" {
		t.Error(got)
	}
}

func TestAnUnreadableReplyFailsOnlyItsCall(t *testing.T) {
	t.Parallel()
	wantParts(t, runWithQuirk(t, "", "", attempt+`
attempt(say, result='{"structuredContent": {"x": NaN}}')
attempt(big, size=64 << 20)
print(len(big(size=17 << 20)))`, "--max-memory", "64MiB", "--timeout", "0"),
		`say() failed on the MCP server "odd": calling "tools/call": the reply cannot be read`, "longer than the limit of 64 MiB", "\n17825792\n")
}

func TestErrorsKeepTheirReason(t *testing.T) {
	t.Parallel()
	wantParts(t, runWithQuirk(t, "", "", attempt+`
for members in ['"content": [], "structuredContent": {"code": "quota"}', '"content": []',
        '"content": [{"type": "resource", "resource": {"uri": "log:1", "text": "disk full"}}]',
        '"content": [{"type": "image", "mimeType": "image/png", "data": "cG5n"}]', '"content": [{"type": "json", "json": 5}]']:
    attempt(say, result='{"isError": true, %s}' % members)
attempt(refuse)`), `failed: {"code": "quota"}`, "failed: the server gave no reason", "failed: disk full", "failed: [image image/png]",
		`failed: {"type": "json", "json": 5}`, `not here: {"why": "closed"}`)
}
