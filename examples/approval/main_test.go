package main

import (
	"bufio"
	"encoding/json"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// asService makes the test binary the service, on the directory that it names.
const asService = "CAPY_TEST_AS_SERVICE"

func TestMain(m *testing.M) {
	if dir := os.Getenv(asService); dir != "" {
		log.Fatal(serve("127.0.0.1:0", dir))
	}
	m.Run()
}

type received struct {
	Output, Value, Error string
	Pending              []struct{ ID string }
}

// postAndKill starts the service, makes one request, and kills it. It also returns the service's log.
func postAndKill(t *testing.T, dir, path, body string) (got received, logged string) {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), self)
	command.Env, command.Stderr = append(os.Environ(), asService+"="+dir), &stderr
	stdout, err := command.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	} else if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() {
		_, _ = command.Process.Kill(), command.Wait()
		logged = stderr.String()
	}()
	url, _ := bufio.NewReader(stdout).ReadString('\n')
	response, err := http.Post(strings.TrimSpace(url)+"/chats/ada"+path, "text/plain", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if err := json.NewDecoder(response.Body).Decode(&got); err != nil {
		t.Fatal(response.Status, err)
	}
	return got, ""
}

func TestApprovalsSurviveBeingKilled(t *testing.T) {
	dir := t.TempDir()
	postAndKill(t, dir, "/steps", "import asyncio\ndef owed(order): return 10 * order")
	paused, calls := postAndKill(t, dir, "/steps", "print('asking')\nreceipts = await asyncio.gather(*[refund(n, owed(n)) for n in (1, 2)])\nprint('paid')")
	if len(paused.Pending) != 2 || paused.Output != "asking\n" || calls != "" {
		t.Fatalf("%+v, after %s", paused, calls)
	}
	half, first := postAndKill(t, dir, "/calls/"+paused.Pending[1].ID+"/approve", "")
	chat := filepath.Join(dir, "ada.state")
	halfState, _ := os.ReadFile(chat)
	done, second := postAndKill(t, dir, "/calls/"+paused.Pending[0].ID+"/approve", "")
	if len(half.Pending) != 1 || half.Output != "" || done.Pending != nil || done.Output != "paid\n" || half.Error+done.Error != "" {
		t.Errorf("%+v, and then %+v", half, done)
	}
	if calls = first + second; strings.Count(calls, "{order 1}") != 1 || strings.Count(calls, "{order 2}") != 1 {
		t.Errorf("each refund must be called once:\n%s", calls)
	}
	if got, _ := postAndKill(t, dir, "/steps", "receipts[1]"); got.Value != "'refunded 20.00 for order 2'" {
		t.Errorf("%+v", got)
	}

	// This is what a death between paying and saving leaves.
	if err := os.WriteFile(chat, halfState, 0o600); err != nil {
		t.Fatal(err)
	}
	postAndKill(t, dir, "/calls/"+paused.Pending[0].ID+"/approve", "")
	if paid, _ := filepath.Glob(filepath.Join(dir, "*.paid")); len(paid) != 2 {
		t.Errorf("the payments are %q", paid)
	}
}

func TestAChatOutlivesAStepThatCannotBeSaved(t *testing.T) {
	for answer, payments := range map[string]int{"/approve": 1, "/refuse": 0} {
		dir := t.TempDir()
		postAndKill(t, dir, "/steps", "kept = 7")
		paused, _ := postAndKill(t, dir, "/steps", "import difflib; d = difflib.unified_diff(['a'], ['b']); next(d); print(refund(5, 5))")
		done, _ := postAndKill(t, dir, "/calls/"+paused.Pending[0].ID+answer, "")
		if done.Pending != nil || !strings.Contains(done.Error, "cannot save d") || strings.Count(done.Output, "refunded") != payments {
			t.Errorf("%s gave %+v", answer, done)
		}
		if got, _ := postAndKill(t, dir, "/steps", "kept"); got.Value != "7" {
			t.Errorf("after %s: %+v", answer, got)
		}
	}
}

func TestACallThatIsNotJSONIsShownAndNotPaid(t *testing.T) {
	dir := t.TempDir()
	paused, _ := postAndKill(t, dir, "/steps", "refund(4, float('nan'))")
	if got, _ := postAndKill(t, dir, "/calls/"+paused.Pending[0].ID+"/approve", ""); !strings.Contains(got.Error, "ValueError") {
		t.Errorf("%+v", got)
	}
}

func TestAnAbandonedStepPaysNothing(t *testing.T) {
	dir := t.TempDir()
	postAndKill(t, dir, "/steps", "kept = 7")
	paused, _ := postAndKill(t, dir, "/steps", "kept = 8; refund(5, 5)")
	if got, _ := postAndKill(t, dir, "/abandon", ""); len(paused.Pending) != 1 || got.Pending != nil || got.Error != "" {
		t.Errorf("%+v, and then %+v", paused, got)
	}
	got, _ := postAndKill(t, dir, "/steps", "kept")
	if paid, _ := filepath.Glob(filepath.Join(dir, "*.paid")); got.Value != "7" || paid != nil {
		t.Errorf("%+v, with the payments %q", got, paid)
	}
}
