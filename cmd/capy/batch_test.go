package main

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

func batchMust[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readResults(path string) string {
	text, _ := os.ReadFile(path) // it may not exist yet
	return regexp.MustCompile(`"duration_us":\d+`).ReplaceAllString(string(text), "")
}

func TestBatchSurvivesThreeKills(t *testing.T) {
	t.Parallel()
	var lines []string
	for i := range 4000 {
		lines = append(lines, fmt.Sprintf(`{"id": %d, "task": %d, "code": "print(9 // %d)", "tests": [{"expect_stdout": "4"}]}`+"\n", i, i%7, i%5))
	}
	jobs, dir := strings.Join(lines, ""), t.TempDir()
	whole, broken := filepath.Join(dir, "whole"), filepath.Join(dir, "broken")
	_, _, want := execute(t, jobs, "batch", "-o", whole)
	for round := 1; round <= 3; round++ {
		command := exec.CommandContext(t.Context(), batchMust(os.Executable()), "batch", "-o", broken, "--resume")
		command.Env = append(os.Environ(), asCommand+"=1")
		stdin := batchMust(command.StdinPipe())
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		// The input stays open, so the batch cannot finish first.
		batchMust(io.WriteString(stdin, strings.Join(lines[:round*1200], "")))
		for strings.Count(readResults(broken), "\n") < round*1200-600 {
			time.Sleep(time.Millisecond)
		}
		_, _ = command.Process.Kill(), command.Wait()
		if err := os.Truncate(broken, batchMust(os.Stat(broken)).Size()-int64(round*round*round)); err != nil {
			t.Fatal(err)
		}
	}
	status, _, got := execute(t, jobs, "batch", "-o", broken, "--resume")
	if status != exitOK || readResults(broken) != readResults(whole) {
		t.Errorf("the results differ: %v\n%s", status, got)
	}
	varying := regexp.MustCompile(`(resumed|time) .*\n`)
	if varying.ReplaceAllString(got, "") != varying.ReplaceAllString(want, "") || !strings.Contains(got, "pass@1 0.2000") {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestBatchKeepsAnOutputThatItRefuses(t *testing.T) {
	const job = `{"code": "1"}` + "\n"
	path := filepath.Join(t.TempDir(), "results")
	if status, _, stderr := execute(t, job, "batch", "-o", path); status != exitOK {
		t.Fatal(stderr)
	}
	results := string(batchMust(os.ReadFile(path)))
	for _, c := range []struct{ content, jobs, flags, want string }{
		{results, job, "", "exists"},
		{results + `{"sta`, `{"code": "2"}`, "--resume", "another input"},
		{results, job, "--resume --timeout=1s", "policy or limits"},
		{"my notes", job, "--resume", "not a result"},
		{job, "", "--overwrite " + path, "both the input and the output"},
		{results, "PK\x03\x04", "--overwrite", "zip archive"},
	} {
		if err := os.WriteFile(path, []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		status, _, stderr := execute(t, c.jobs, append([]string{"batch", "-o", path}, strings.Fields(c.flags)...)...)
		if status != exitUsage || !strings.Contains(stderr, c.want) || string(batchMust(os.ReadFile(path))) != c.content {
			t.Errorf("%s: %v, %s", c.want, status, stderr)
		}
	}
	if status, _, _ := execute(t, `{"code": "22"}`, "batch", "-o", path, "--overwrite"); status != exitOK || !strings.HasPrefix(readResults(path), `{"status":"ok","value":22,`) {
		t.Errorf("got %s", readResults(path))
	}
}

func TestBatchNamesAFullDisk(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("needs /dev/full")
	}
	if status, _, stderr := execute(t, `{"code": "1"}`, "batch", "-o", "/dev/full"); status != exitUsage || !strings.Contains(stderr, "the disk is full") {
		t.Errorf("%v, %s", status, stderr)
	}
}

func TestBatchOfRows(t *testing.T) {
	status, stdout, stderr := execute(t, "id;n\na;21\nb;x\n", "batch", "--program", writeFile(t, "p.py", "2 * int(n)"))
	if status != exitOK || !strings.HasPrefix(stdout, `{"id":"a","status":"ok","value":42,`) || !strings.Contains(stderr, "errors   1 ValueError") {
		t.Errorf("%v\n%s%s", status, stdout, stderr)
	}
	if status, stdout, _ := execute(t, "n\n1\n", "batch", "--program", writeFile(t, "p.py", "(")); status != exitException || stdout != "" {
		t.Errorf("%v\n%s", status, stdout)
	}
}

func TestProgressBar(t *testing.T) {
	var screen strings.Builder
	bar := progressBar{terminal: &screen}
	file := batchMust(os.Open(writeFile(t, "jobs", "{}\n\n{}\n{}\n{}")))
	defer func() { _ = file.Close() }()
	bar.show(0)
	bar.count(t.Context(), file, batchFlags{}.options)
	if bar.show(1); !strings.HasPrefix(screen.String(), "\r0 jobs") || !strings.Contains(screen.String(), "\r[=====               ] 1/4") {
		t.Errorf("%q", screen.String())
	}
}

func TestWorkerOverTLSWithAPassword(t *testing.T) {
	t.Parallel()
	key := batchMust(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	cert := batchMust(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	nats := batchMust(server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoSigs: true, Username: "u", Password: "secret",
		TLSConfig: &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{cert}, PrivateKey: key}}}, TLSTimeout: 60, AuthTimeout: 60,
	}))
	nats.Start()
	defer nats.WaitForShutdown()
	defer nats.Shutdown()
	nats.ReadyForConnections(time.Minute)
	ca := "--tlsca=" + writeFile(t, "ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert})))
	url := fmt.Sprint("--nats=tls://u:secret@", nats.Addr())

	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan exitStatus)
	go func() { ended <- (&app{stderr: io.Discard}).main(ctx, []string{"worker", url, ca, "--max-ops=500"}) }()
	if status, stdout, stderr := execute(t, `{"code": "while 1: pass"}`, "batch", url, ca); status != exitOK || !strings.Contains(stdout, "operations of 500") {
		t.Errorf("%v\n%s%s", status, stdout, stderr)
	}
	for want, args := range map[string][]string{
		"certificate":   {"batch", url},
		"Authorization": {"batch", strings.Replace(url, "secret", "secret2", 1), ca},
		"malformed":     {"worker", url + "x"},
	} {
		if status, _, stderr := execute(t, "", args...); status != exitUsage || !strings.Contains(stderr, want) || strings.Contains(stderr, "secret") {
			t.Errorf("%s: %v, %s", want, status, stderr)
		}
	}
	if stop(); <-ended != exitOK {
		t.Error("the worker did not stop cleanly")
	}
}
