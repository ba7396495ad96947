//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

func TestInterruptRightAfterOutputIsCaught(t *testing.T) {
	for _, source := range []string{"input('?')", "while True: print('x' * 70000)", "import sys, time\nprint(1, file=sys.stderr)\ntime.sleep(20)", "print(1)\nwhile True: pass"} {
		for range 5 {
			command := exec.CommandContext(t.Context(), self(t), "run", "--allow-import", "sys", "-c", source)
			command.Env = append(os.Environ(), asCommand+"=1")
			if _, err := command.StdinPipe(); err != nil {
				t.Fatal(err)
			}
			interrupter := &interruptOnWrite{command: command, started: make(chan struct{})}
			command.Stdout, command.Stderr = interrupter, interrupter
			if err := command.Start(); err != nil {
				t.Fatal(err)
			}
			close(interrupter.started)
			if err := command.Wait(); command.ProcessState.ExitCode() != int(exitInterrupted) {
				t.Errorf("%q: %v", source, err)
			}
		}
	}
}

// interruptOnWrite interrupts a command once, as soon as it writes.
type interruptOnWrite struct {
	command *exec.Cmd
	started chan struct{}
	hasSent bool
}

func (w *interruptOnWrite) Write(p []byte) (int, error) {
	if <-w.started; w.hasSent {
		return len(p), nil
	}
	w.hasSent = true
	return len(p), w.command.Process.Signal(os.Interrupt)
}

func TestStepIsSavedWhenTheProcessIsToldToEnd(t *testing.T) {
	for name, end := range map[string]func(*exec.Cmd, io.Closer) error{
		"SIGTERM":       func(command *exec.Cmd, _ io.Closer) error { return command.Process.Signal(syscall.SIGTERM) },
		"a closed pipe": func(_ *exec.Cmd, stdout io.Closer) error { return stdout.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "state")
			command := exec.CommandContext(t.Context(), self(t), withState(path, "import time\nx = 7\nwhile True: print(x); time.sleep(0.01)")...)
			command.Env = append(os.Environ(), asCommand+"=1")
			stdout, err := command.StdoutPipe()
			if err != nil || command.Start() != nil {
				t.Fatal("the command did not start: ", err)
			}
			if _, err := stdout.Read(make([]byte, 1)); err != nil || end(command, stdout) != nil {
				t.Fatal("the command has ended: ", err)
			}
			_ = command.Wait() // it fails either way
			expect(t, withState(path, "print(x)"), exitOK, "7")
		})
	}
}
