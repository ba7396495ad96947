package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func execute(t *testing.T, stdin string, args ...string) (status exitStatus, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	a := app{stdin: strings.NewReader(stdin), stdout: &out, stderr: &errs}
	return a.main(t.Context(), args), out.String(), errs.String()
}

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestCommands(t *testing.T) {
	type args = []string
	policy := func(content, code string) args {
		return args{"run", "--policy", writeFile(t, "policy.json", content), "-c", code}
	}
	utf16 := "\xFF\xFE" + strings.Join(strings.Split(`{"imports": ["math"]}`, ""), "\x00") + "\x00"
	for _, c := range []struct {
		args   args
		stdin  string
		status exitStatus
		// stdout and stderr are parts of the output, and if empty all of it.
		stdout, stderr string
	}{
		{args{"run", "-c", "print(2 * int(input()))"}, "21", exitOK, "42\n", ""},
		{args{"run", "-"}, "final_answer('done')", exitOK, "done\n", ""},
		{args{"run", "-c", "x = 0\nfor _ in range(99): x = [x, x]\nx"}, "", exitOK, "", ""},
		{args{"run", "--max-output", "2", "-c", "print('uncapped')"}, "", exitOK, "uncapped\n", ""},
		{args{"run", "--json", "-c", "print(1)\n6 * 7"}, "", exitOK, `{"status":"ok","value":42,"repr":"42","stdout":"1\n",`, ""},
		{args{"run", "--json", "-c", "1 / 0"}, "", exitException, `"type":"ZeroDivisionError"`, ""},
		{args{"run", writeFile(t, "a.py", "# coding: latin-1\r\nprint('\xe9')")}, "", exitOK, "é\n", ""},
		{args{"run", writeFile(t, "a.py", "'\xe9'")}, "", exitException, "", "SyntaxError"},
		{args{"run", "-c", "print(1)\nraise ValueError('\\x1b[2J')"}, "", exitException, "1\n", `ValueError: \x1b[2J`},
		{args{"run", "-c", "x.__class__\nx.__dict__"}, "", exitDenied, "", "type(x).__name__.\nAlso at line 2:1"},
		{args{"run", "--allow-import", "*", "-c", "import numpy"}, "", exitUnsupported, "", "capy lacks module numpy"},
		{args{"check", "--allow-import", "*", "-c", "import math"}, "", exitOK, "", ""},
		{args{"run", "--max-ops", "1e4", "-c", "while True: pass"}, "", exitLimit, "", "operations of 10000\nHint"},
		{args{"run", "--max-source", "1KiB", "-"}, strings.Repeat("é", 2000), exitLimit, "", "limit of 1 KiB"},
		{args{"run", "--profile", "-c", "for i in range(7):\n  i * i"}, "", exitOK, "", "%  BINARY\n"},
		{args{"run", "--profile", "--max-ops", "1e4", "-c", "x = 0\r\nwhile True: x += 1 # \x1b"}, "", exitLimit, "", `2  while True: x += 1 # \x1b`},
		{args{"check", "--json", "-c", "await f()"}, "", exitOK, `{"status":"ok","findings":[]}`, ""},
		{args{"check", "--json", "-c", "x.__dict__"}, "", exitDenied, `{"status":"denied","findings":[{"type":"DunderAttribute",`, ""},
		{args{"check", "--json", "-c", "("}, "", exitException, `"findings":[],"error":{"type":"SyntaxError"`, ""},
		{args{"run", "-c", "import asyncio\nprint(await asyncio.sleep(0, 7))"}, "", exitOK, "7\n", ""},
		{args{"batch", "-q"}, `{"code": "import asyncio\nawait asyncio.sleep(0)", "limits": {"timeout": "9s"}}`, exitOK, `"message":"'await' outside function"`, ""},
		{args{"run", "--tool-quota", "f=-1", "-c", ""}, "", exitUsage, "", "cannot be negative"},
		{args{"check", "-c", "print(1)"}, "", exitOK, "", ""},
		{args{"check", "-c", "import os\neval('1')"}, "", exitDenied, "<string>:2:1: Forbidden function evaluation", ""},
		{args{"check", "-c", "("}, "", exitException, "", "SyntaxError: '(' was never closed"},
		{args{"dis", "-c", "x.y"}, "", exitOK, "LOAD_ATTR", ""},
		{args{"batch", "-q", "../../examples/jobs.jsonl"}, "", exitOK, `{"id":"limit","status":"limit"`, ""},
		{args{"batch"}, "\xFF\xFE{", exitUsage, "", "UTF-16"},
		{args{"--version"}, "", exitOK, "capy " + version() + "\n", ""},
		{args{"-v"}, "", exitOK, "capy " + version() + "\n", ""},

		{args{"run"}, "", exitUsage, "", "Try 'capy run --help'"},
		{args{"run", "--deny-tool", "serch", "-c", ""}, "", exitUsage, "", `no tool "serch"`},
		{args{"mcp", "--only-tool", "serch"}, "", exitUsage, "", `no tool "serch"`},
		{args{"batch", "--tool-quota", "shop.*=1"}, "", exitUsage, "", `no tool "shop.*"`},
		{args{"run", "--deny-tool", "*,final_answer", "-c", "print(1)"}, "", exitOK, "1\n", ""},
		{args{"serve", "--deny-tool", "search"}, "", exitOK, "", ""},
		{args{"run", "absent.py"}, "", exitUsage, "", "absent.py"},
		{args{"run", "--max-depth", "0", "-c", ""}, "", exitUsage, "", "at least 1"},
		{args{"run", "--max-memory", "1XB", "-c", ""}, "", exitUsage, "", "want a size"},
		{args{"run", "--timeout", "-1s", "-c", ""}, "", exitUsage, "", "want a duration"},
		{args{"run", "--allow-dunder", "len", "-c", ""}, "", exitUsage, "", "not a dunder"},
		{args{"run", "--policy", "lax", "-c", ""}, "", exitUsage, "", "presets are"},
		{args{"batch", "--workers", "-1"}, "", exitUsage, "", "--workers"},

		{args{"run", "--policy", "../../examples/policy.json", "-c", "import json\nprint(sqrt.__name__)"}, "", exitOK, "sqrt\n", ""},
		{policy(utf16, "import math, re"), "", exitDenied, "", "Authorized imports are: ['math']"},
		{policy("\uFEFF"+`{"limits": {"max_ops": 99}}`, "while True: pass"), "", exitLimit, "", "of 99"},
		{append(policy(`{"limits": {"max_ops": 99}}`, "while True: pass"), "--max-ops=200"), "", exitLimit, "", "of 200"},
		{policy(`{"import": []}`, ""), "", exitUsage, "", `unknown field "import"`},
		{policy(`{"imports": "re"}`, ""), "", exitUsage, "", `"imports" cannot hold a JSON string`},
		{policy(`{"limits": {"ops": 1}}`, ""), "", exitUsage, "", `unknown limit "ops"`},
		{policy(`{"extends": "lax"}`, ""), "", exitUsage, "", `"extends" must be`},
		{policy(`{"extends": null}`, ""), "", exitUsage, "", `"extends" must be`},
		{policy(`{"deny_builtins": ["print, len"]}`, ""), "", exitUsage, "", "not a name"},
		{policy(`{"deny_builtins": ["len"], "deny_builtins": []}`, ""), "", exitUsage, "", "given twice"},
		{policy("{\n\"imports\": [],\n}", ""), "", exitUsage, "", "at line 3"},
		{policy(`{} {}`, ""), "", exitUsage, "", "invalid JSON"},
	} {
		status, stdout, stderr := execute(t, c.stdin, c.args...)
		has := func(got, want string) bool { return strings.Contains(got, want) && (got == "") == (want == "") }
		if status != c.status || !has(stdout, c.stdout) || !has(stderr, c.stderr) {
			t.Errorf("%q: %v\nstdout: %s\nstderr: %s", c.args, status, stdout, stderr)
		}
	}
}

func TestOutputAppearsWhileTheProgramWaits(t *testing.T) {
	stdin, keyboard := io.Pipe()
	screen, stdout := io.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan exitStatus)
	go func() {
		a := app{stdin: stdin, stdout: stdout, stderr: io.Discard}
		ended <- a.main(ctx, []string{"run", "-c", "import time\nprint(input('name?') + '?')\ntime.sleep(1000)"})
	}()
	reader := bufio.NewReader(screen)
	prompt, _ := reader.ReadString('?')
	_, _ = io.WriteString(keyboard, "capy\n")
	reply, _ := reader.ReadString('\n')
	cancel()
	if status := <-ended; prompt+reply != "name?capy?\n" || status != exitInterrupted {
		t.Errorf("got %q, %q and %v", prompt, reply, status)
	}
}

func TestEveryHelpHasExamples(t *testing.T) {
	for _, command := range []string{"run", "check", "dis", "batch", "--help"} {
		if _, stdout, _ := execute(t, "", command, "--help"); !strings.Contains(stdout, "Examples:") {
			t.Errorf("%s has none", command)
		}
	}
}

func TestGrowthKeepsTheFloor(t *testing.T) {
	for live, want := range map[uint64]int{0: floorPercent, heapFloor / 4: 300, heapFloor / 2: 200, 2 * heapFloor: 100, 1 << 40: 100} {
		if got := growthPercent(live); got != want {
			t.Errorf("%d live bytes grow by %d%%, want %d%%", live, got, want)
		}
	}
}
