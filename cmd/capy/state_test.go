package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// expect runs the command, and checks its status and parts of what it writes.
func expect(t *testing.T, args []string, want exitStatus, parts ...string) (stdout string) {
	t.Helper()
	status, stdout, stderr := execute(t, "", args...)
	if wantParts(t, stdout+stderr, parts...); status != want {
		t.Errorf("%q gave status %d, not %d:\n%s", args, status, want, stderr)
	}
	return stdout
}

func withState(path, code string, flags ...string) []string {
	return append([]string{"run", "--state", path, "-c", code}, flags...)
}

func TestStateFile(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "state")
	wantMode := func(want os.FileMode) {
		if info, err := os.Stat(path); err != nil || info.Mode() != want && runtime.GOOS != "windows" {
			t.Errorf("the file is %v, %v", info, err)
		}
	}
	expect(t, withState(path, "import math\ndef f(): return math.floor(x)\nx = 2.5\n1 / 0"), exitException)
	wantMode(0o600)
	_ = os.Chmod(path, 0o640)
	expect(t, withState(path, "x += 1\nf()", "--json"), exitOK, `"value":3`)
	wantMode(0o640)

	good, _ := os.ReadFile(path)
	expect(t, withState(path, "import asyncio\nx = 0\nc = asyncio.new_event_loop().call_later(1, print)\nprint('ran')"), exitUsage, "ran\n", "has the variables from before it: cannot save c")
	const unsavable = "import difflib\nd = difflib.ndiff('a', 'b')\nnext(d)\n"
	expect(t, withState(path, unsavable, "--json"), exitUsage, `"status":"invalid"`, `"type":"SaveError"`, `"unsaved":"this step is not saved`)
	expect(t, withState(path, unsavable+"1 / 0", "--json"), exitUsage, `"status":"invalid"`, `"type":"ZeroDivisionError"`, `"unsaved":"`)
	expect(t, withState(path, "print(f())"), exitOK, "3\n")
	expect(t, withState(filepath.Dir(path), ""), exitUsage, "not a regular file")
	expect(t, withState(filepath.Join(path+"-absent", "state"), "print(1)"), exitUsage, "--state: ")
	for content, want := range map[string]string{"": "is empty", "{}": "not a state that capy saved", string(good[:len(good)/2]): "cut short"} {
		bad := writeFile(t, "bad", content)
		expect(t, withState(bad, "1"), exitUsage, want)
		if now, _ := os.ReadFile(bad); string(now) != content {
			t.Errorf("a file that %s was changed", want)
		}
	}
}

func TestKillDuringASaveLeavesAWholeState(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "state")
	expect(t, withState(path, "n = 0\ndata = bytes(20_000_000)"), exitOK)
	for attempt, caught := 0, 0; caught < 3 && attempt < 20; attempt++ {
		old, _ := os.ReadFile(path)
		command := exec.CommandContext(t.Context(), self(t), withState(path, "n += 1\ndata = bytes([n]) * len(data)")...)
		command.Env = append(os.Environ(), asCommand+"=1")
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		running, ended := context.WithCancel(t.Context())
		go func() { _ = command.Wait(); ended() }()
		for ; running.Err() == nil; time.Sleep(100 * time.Microsecond) {
			if info, err := os.Stat(path + ".tmp"); err == nil && info.Size() > 0 {
				_ = command.Process.Kill()
			}
		}
		if _, err := os.Stat(path + ".tmp"); err == nil {
			if now, _ := os.ReadFile(path); !bytes.Equal(now, old) {
				t.Fatal("a save that was cut short changed the file")
			}
			caught++
		}
		expect(t, withState(path, "print(data == bytes([n]) * 20_000_000)"), exitOK, "True")
	}
}

func TestMCPState(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "state")
	expect(t, withState(path, "def f(): return 6 * x"), exitOK)
	t.Run("server", func(t *testing.T) {
		exchange := talkMCP(t, "--state", path)
		exchange(stepRequest(1, "x = 7\nf()"), "Value: 42")
		if runtime.GOOS != "windows" {
			expect(t, withState(path, "x = 0"), exitUsage, "in use by another process")
		}
		exchange(stepRequest(2, "import asyncio\nc = asyncio.new_event_loop().call_later(1, print)"), "Warning: this step is not saved")
		exchange(stepRequest(3, "del c\nx = 8"), `"Value: 8"}]}}`)
		state, _ := os.ReadFile(path)
		if _ = os.Remove(path); os.WriteFile(path, state, 0o600) != nil || os.Chtimes(path, time.Time{}, time.Unix(1, 0)) != nil {
			t.Fatal("the file could not be replaced")
		}
		exchange(stepRequest(4, "x = 9"), "another process has changed it")
	})
	expect(t, withState(path, "print(f())"), exitOK, "48")
}

func TestRunPausesAndResumes(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "state")
	flags := []string{"--tools", toolsFile(t, t.TempDir(), "shop"), "--ask", "get_price"}
	resume := func(more ...string) []string {
		return append(append([]string{"resume", "--state", path}, flags...), more...)
	}
	const code = "import asyncio\nprint('start')\nprint(await asyncio.gather(get_price('a', 1), get_price('b\\u202e', 2)))"
	expect(t, withState(path, code, append(flags, "--ask", "getprice")...), exitUsage, `no tool named "getprice"`)
	expect(t, append([]string{"run", "-c", code}, flags...), exitUsage, "needs --state")
	expect(t, withState(path, code, flags...), exitPaused, "start\n", `item="b\u202e"`)
	expect(t, withState(path, "1"), exitUsage, "has a paused program")
	var listed struct{ Pending []struct{ ID string } }
	if err := json.Unmarshal([]byte(expect(t, resume("--json"), exitPaused, `"status":"paused"`)), &listed); err != nil || len(listed.Pending) != 2 {
		t.Fatal(listed, err)
	}
	expect(t, []string{"resume", "--state", path, "--approve", "*"}, exitUsage, "give --ask again")
	expect(t, []string{"resume", "--state", path, "--approve", "*", "--ask="}, exitUsage, "needs the tool get_price")
	expect(t, resume("--approve", "1"), exitUsage, "no pending call")
	expect(t, resume("--approve", listed.Pending[0].ID), exitPaused, listed.Pending[1].ID)
	if got := expect(t, resume("--approve", "*"), exitOK, "'item': 'a'", "'item': 'b"); strings.Contains(got, "start") {
		t.Errorf("it printed again: %s", got)
	}
	expect(t, withState(path, "x = 1\nget_price('a', 1)", flags...), exitPaused)
	expect(t, resume("--refuse", "*"), exitDenied, "did not approve")
	expect(t, withState(path, "x = 2\nget_price('a', 1)", flags...), exitPaused)
	expect(t, resume("--abandon"), exitOK)
	expect(t, withState(path, "x", "--json"), exitOK, `"value":1`)
}

func TestMCPAsksTheClient(t *testing.T) {
	t.Parallel()
	flags := []string{"mcp", "--tools", toolsFile(t, t.TempDir(), "shop"), "--ask", "get_price", "--timeout", "2s"}
	open := func(t *testing.T, version string, options *mcp.ClientOptions) *mcp.ClientSession {
		command := exec.Command(self(t), flags...)
		command.Env = append(os.Environ(), asCommand+"=1")
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).
			Connect(t.Context(), &mcp.CommandTransport{Command: command}, &mcp.ClientSessionOptions{ProtocolVersion: version})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = session.Close() })
		return session
	}
	decide := func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		if strings.Contains(request.Params.Message, `item="slow"`) {
			time.Sleep(2100 * time.Millisecond)
		} else if strings.Contains(request.Params.Message, `item="no\n)"`) {
			return &mcp.ElicitResult{Action: "decline"}, nil
		}
		return &mcp.ElicitResult{Action: "accept"}, nil
	}
	for _, version := range []string{"2025-06-18", "2026-07-28"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			ctx, session := t.Context(), open(t, version, &mcp.ClientOptions{ElicitationHandler: decide})
			wantParts(t, runPython(ctx, session, "[get_price(item, 1)['item'] for item in ('a', 'slow')]", false), "Value: ['a', 'slow']")
			wantParts(t, runPython(ctx, session, "get_price('no\\n)', 1)", false), "error=true", "the user did not approve it")
			wantParts(t, runPython(ctx, session, "get_price('x' * 30000, 1)", false), "too long to show")
			const gather = "import asyncio\nx = 5\nprint('before')\nawait asyncio.gather(get_price('a', 1), get_price('no\\n)', 2), get_price('b', 3))"
			const unsavable = "import collections\nit = iter(collections.UserDict(a=1, b=2).items())\nnext(it)"
			for _, earlier := range []string{"x = 0", unsavable} {
				runPython(ctx, session, earlier, false)
				wantParts(t, runPython(ctx, session, gather, false), "error=true before\n", "the user did not approve it",
					`get_price(item="a", from_=1): accepted and made`, "from_=2): refused, and not made", "from_=3): accepted and made")
				wantParts(t, runPython(ctx, session, "x", false), "Value: 5")
			}
			wantParts(t, runPython(ctx, session, "calls = [get_price('a', 1)]\n1 / 0\nawait asyncio.gather(*calls)", false), "accepted, but not made")
			const timed = "async with asyncio.timeout(2): x = await get_price('slow', 1)\nx['item']"
			wantParts(t, runPython(ctx, session, timed, false), "Value: 'slow'")
			runPython(ctx, session, "del it", false)
			const late = "async def f():\n    c = get_price('a', 1)\n    await photo()\n    await c\n"
			for start, fate := range map[string]string{
				"await asyncio.gather(f(), get_price('no\\n)', 2))":          "accepted and made",
				"t = asyncio.create_task(f())\nawait get_price('no\\n)', 2)": "accepted, but not made",
			} {
				if got := runPython(ctx, session, late+start, false); strings.Count(got, `item="a"`) != 1 || !strings.Contains(got, fate) {
					t.Error(got)
				}
			}
			for _, refused := range []string{
				"await get_price('no\\n)', 2)", "await asyncio.gather(get_price('a', 1), get_price('no\\n)', 2))",
				"calls = [get_price('no\\n)', 2)]\nawait wait()\nawait asyncio.gather(*calls)",
			} {
				source := "async def idle(): await wait()\nt = asyncio.create_task(idle())\nawait asyncio.sleep(0.01)\n" + refused
				wantParts(t, runPython(ctx, session, source, false), "refused this call of get_price: the user did not approve it")
			}
			unable := open(t, version, nil)
			wantParts(t, runPython(ctx, unable, "print(photo() != 0)\nget_price('a', 1)", false), "True", "cannot ask")
			wantParts(t, runPython(ctx, unable, "get_price({1}, 1)", false), "TypeError: get_price() argument 'item' is not JSON")
		})
	}
	t.Run("an answer that never comes", func(t *testing.T) {
		t.Parallel()
		session := open(t, "", &mcp.ClientOptions{ElicitationHandler: decide, MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true}})
		params := &mcp.CallToolParams{Name: "run_python", Arguments: map[string]any{"code": "x = 1\nx = get_price('a', 1)"}}
		asked, err := session.CallTool(t.Context(), params)
		if err != nil || !asked.NeedsInput() {
			t.Fatal(asked, err)
		}
		wantParts(t, runPython(t.Context(), session, "x", false), "approval never came", "Value: 1")
		params.RequestState, params.InputResponses = asked.RequestState, mcp.InputResponseMap{asked.RequestState: &mcp.ElicitResult{Action: "accept"}}
		if late, err := session.CallTool(t.Context(), params); err != nil || !late.IsError {
			t.Error(late, err)
		}
	})
	t.Run("an answer that comes twice", func(t *testing.T) {
		t.Parallel()
		session := open(t, "", &mcp.ClientOptions{ElicitationHandler: decide, MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true}})
		params := &mcp.CallToolParams{Name: "run_python", Arguments: map[string]any{"code": "get_price('a', 1)['item']"}}
		asked, err := session.CallTool(t.Context(), params)
		if err != nil {
			t.Fatal(err)
		}
		params.RequestState, params.InputResponses = asked.RequestState, mcp.InputResponseMap{asked.RequestState: &mcp.ElicitResult{Action: "accept"}}
		for range 2 {
			result, err := session.CallTool(t.Context(), params)
			if err != nil {
				t.Fatal(err)
			}
			wantParts(t, result.Content[0].(*mcp.TextContent).Text, "Value: 'a'")
		}
	})
}

func TestCallThatIsReportedAsNotMadeNeverArrives(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	command := exec.Command(self(t), "mcp", "--tools", toolsFile(t, dir, "shop"), "--ask", "wait")
	command.Env = append(os.Environ(), asCommand+"=1")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "accept"}, nil
		},
	}).Connect(t.Context(), &mcp.CommandTransport{Command: command}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	for range 40 {
		got := runPython(t.Context(), session, "import asyncio\nt = asyncio.create_task(wait())\nawait asyncio.sleep(0)\n1 / 0", false)
		if !strings.Contains(got, "accepted, but not made") {
			return // this one may arrive at any time, and be taken for a later one
		}
		runPython(t.Context(), session, "photo()", false)
		if _, err := os.Stat(filepath.Join(dir, "waiting")); err == nil {
			t.Fatal("the call was made:\n" + got)
		}
	}
}

func TestCallThatCannotBeSentDoesNotPause(t *testing.T) {
	t.Parallel()
	flags := []string{"--tools", toolsFile(t, t.TempDir(), "shop"), "--ask", "*"}
	for _, value := range []string{"{1}", "b'a'", "[object()]", "float('nan')", "{1: 2}"} {
		expect(t, withState(filepath.Join(t.TempDir(), "state"), "get_price("+value+", 1)", flags...), exitException, "is not JSON")
	}
}

func TestResumeThatCallsNothingLeavesTheFile(t *testing.T) {
	t.Parallel()
	path, flags := filepath.Join(t.TempDir(), "state"), []string{"--tools", toolsFile(t, t.TempDir(), "shop"), "--ask", "get_price"}
	expect(t, withState(path, "for i in range(10**5): pass\nget_price('a', 1)", flags...), exitPaused)
	for _, c := range []struct {
		state  string
		flags  []string
		status exitStatus
		want   string
	}{
		{path, append(flags, "--max-ops", "10000"), exitLimit, "Stopped"},
		{path, append(flags, "--max-ops", "10000"), exitLimit, "the program is still paused"},
		{path, append(flags, "--max-ops", "10000", "--json"), exitLimit, `"still_paused":true`},
		{"../../testdata/states/paused-1.state", flags, exitUsage, "its step needs the tool"},
	} {
		before, _ := os.ReadFile(c.state)
		copied := writeFile(t, "state", string(before))
		longAgo := time.Unix(1e9, 0)
		if err := os.Chtimes(copied, longAgo, longAgo); err != nil {
			t.Fatal(err)
		}
		expect(t, append([]string{"resume", "--state", copied, "--approve", "*"}, c.flags...), c.status, c.want)
		if after, _ := os.ReadFile(copied); !bytes.Equal(before, after) {
			t.Errorf("%v changed the file", c)
		}
		// A file that was written and then put back would have lost its pause to a kill in between.
		if info, err := os.Stat(copied); err != nil || !info.ModTime().Equal(longAgo) {
			t.Errorf("%v wrote the file: %v", c, err)
		}
	}
}

func TestPauseLeavesTheFileBeforeItsToolRuns(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	path := filepath.Join(directory, "state")
	flags := []string{"--tools", toolsFile(t, t.TempDir(), "shop"), "--ask", "get_price", "--mount", directory + ":/here"}
	expect(t, withState(path, "get_price('a', 1)\nprint(b'get_price(' in open('/here/state', 'rb').read())", flags...), exitPaused)
	if paused, _ := os.ReadFile(path); !bytes.Contains(paused, []byte("get_price(")) {
		t.Fatal("a paused state does not show its source")
	}
	expect(t, append([]string{"resume", "--state", path, "--approve", "*"}, flags...), exitOK, "False")
}

func TestAdviceFitsWhyAStateDoesNotRestore(t *testing.T) {
	t.Parallel()
	const sameFlags, sameVersion = "Give the flags", "Put back the version"
	shop := func(source string) []string {
		return []string{"--python-path", filepath.Dir(writeFile(t, "shop.py", source))}
	}
	const old = "class Cart:\n    __slots__ = 'a', 'b'\ndef rows():\n    yield 1\n    yield 2"
	for _, c := range []struct {
		code, want    string
		before, after []string
	}{
		{"import shop\nc = shop.Cart()", sameVersion, shop(old), shop("")},
		{"import shop\nc = shop.Cart()", sameVersion, shop(old), shop(strings.Replace(old, "'a', 'b'", "'b', 'a'", 1))},
		{"import shop\ng = shop.rows()\nnext(g)", sameVersion, shop(old), shop(old + "\n    yield 3")},
		{"import shop", sameVersion, shop(old), shop("1 / 0")},
		{"import shop", sameFlags, shop(old), nil},
		{"f = get_price", sameFlags, []string{"--tools", toolsFile(t, t.TempDir(), "shop")}, nil},
		{"open('a', 'w').close()", sameFlags, []string{"--scratch-files"}, nil},
		{"open('/m/a', 'w').close()", sameFlags, []string{"--mount", t.TempDir() + ":/m:overlay"}, []string{"--scratch-files"}},
	} {
		path := filepath.Join(t.TempDir(), "state")
		expect(t, withState(path, c.code, c.before...), exitOK)
		expect(t, withState(path, "1", c.after...), exitUsage, c.want)
	}
	expect(t, withState(writeFile(t, "bad", "{}"), "1"), exitUsage, "\nMove the file away")
}

func TestAskNamesToolsAsThePolicyDoes(t *testing.T) {
	t.Parallel()
	tools := toolsFile(t, t.TempDir(), "shop")
	for name, want := range map[string]exitStatus{"shop.get_price": exitPaused, "shop.*": exitPaused, "shop.photo": exitOK, "shop.absent": exitUsage, "other.*": exitUsage} {
		expect(t, []string{"run", "--state", filepath.Join(t.TempDir(), "state"), "--tools", tools, "--ask", name, "-c", "get_price('a', 1)"}, want)
	}
}

func TestCallThatHasRunIsNotOfferedAgain(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "state")
	flags := []string{"--tools", toolsFile(t, t.TempDir(), "shop"), "--ask", "get_price"}
	approve := append([]string{"resume", "--state", path, "--approve", "*"}, flags...)
	expect(t, withState(path, "x = 1"), exitOK)
	expect(t, withState(path, "import difflib\nx = difflib.ndiff('a', 'b')\nnext(x)\nprint(get_price('a', 1))", flags...), exitPaused)

	if err := os.MkdirAll(path+".tmp/full", 0o700); err != nil {
		t.Fatal(err)
	}
	if got := expect(t, approve, exitUsage, "no call was made"); got != "" {
		t.Error(got)
	}
	_ = os.RemoveAll(path + ".tmp")
	expect(t, approve, exitUsage, "'item': 'a'", "has the variables from before it", "cannot save x")
	expect(t, approve, exitUsage, "has no paused program")
	expect(t, withState(path, "x", "--json"), exitOK, `"value":1`)

	_ = os.MkdirAll(path+".tmp/full", 0o700)
	if got := expect(t, withState(path, "print(1)"), exitUsage, "nothing was run"); got != "" {
		t.Error(got)
	}
}

func TestStateAndTheLimitOfMemory(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "state")
	expect(t, withState(path, "keep = 1"), exitOK)
	expect(t, withState(path, "c = []\nwhile 1: c.append({'a': len(c)})", "--max-memory", "4MiB"), exitLimit)
	expect(t, withState(path, "del c; print(keep)", "--max-memory", "4MiB"), exitOK, "1\n")
	expect(t, withState(path, "c = bytes(8 << 20)"), exitOK)
	expect(t, withState(path, "del c", "--max-memory", "4MiB"), exitUsage, "restoring "+path+" failed", "Raise --max-memory")
}

func TestStateThatWouldNotRestoreIsNotWritten(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "state")
	// Restoring imports the package again, and so has both values at once.
	flags := []string{"--max-memory", "4MiB", "--python-path", filepath.Dir(writeFile(t, "bulky.py", "data = [bytes(3_900_000)]"))}
	expect(t, withState(path, "x = 1", flags...), exitOK)
	expect(t, withState(path, "import bulky\nbulky.data.clear()\nx = bytes(3_900_000)\n0", flags...), exitUsage, "would not restore")
	expect(t, withState(path, "print(x)", flags...), exitOK, "1\n")
}

func TestUnsavedStepRenewsNoQuota(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "state")
	flags := []string{"--tools", toolsFile(t, t.TempDir(), "shop"), "--tool-quota", "get_price=2"}
	const unsavable = "import difflib\nprint(get_price('a', 1))\nx = difflib.ndiff('a', 'b')\nnext(x)"
	expect(t, withState(path, unsavable, flags...), exitUsage, "'item': 'a'", "cannot save x")
	expect(t, withState(path, "x = 1", flags...), exitOK)
	asking := append([]string{"--ask", "get_price"}, flags...)
	expect(t, withState(path, unsavable, asking...), exitPaused)
	expect(t, append([]string{"resume", "--state", path, "--approve", "*"}, asking...), exitUsage, "'item': 'a'", "cannot save x")
	expect(t, withState(path, "print(x + 41)\nget_price('a', 1)", flags...), exitDenied, "42\n")
}
