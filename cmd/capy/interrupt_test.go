//go:build unix

package main

import (
	"os"
	"os/exec"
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
