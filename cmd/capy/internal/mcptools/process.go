package mcptools

import (
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"time"

	"github.com/capy/capy/cmd/capy/internal/settings"
)

// stopTimeout is how long a server gets after its input ends, and again after SIGTERM.
const stopTimeout = time.Second

// process is a running server. The SDK's CommandTransport gives no access to its output.
type process struct {
	stdin  io.WriteCloser
	stdout io.Reader
	// stop ends it, closes both pipes, and returns how it ended.
	stop func() *os.ProcessState
}

// startProcess starts a server. log, which may be nil, is its stderr.
func startProcess(config settings.Server, log *os.File) (p process, err error) {
	running, terminate := context.WithCancel(context.Background())
	cmd := exec.CommandContext(running, config.Command, config.Args...)
	cmd.Dir, cmd.SysProcAttr, cmd.WaitDelay = config.Dir, ownProcessGroup(), stopTimeout
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.Env = append(inheritedEnvironment(), config.Env...)
	if log != nil {
		cmd.Stderr = log
	}
	p.stop = sync.OnceValue(func() *os.ProcessState {
		defer terminate()
		defer time.AfterFunc(stopTimeout, terminate).Stop()
		_ = p.stdin.Close() // it fails only if it is closed already
		_ = cmd.Wait()      // the state says the same
		return cmd.ProcessState
	})
	if p.stdin, err = cmd.StdinPipe(); err != nil {
		return p, err
	}
	if p.stdout, err = cmd.StdoutPipe(); err != nil {
		return p, err
	}
	return p, cmd.Start()
}

// inheritedEnvironment is what a program needs to run. The rest may hold another server's secrets.
func inheritedEnvironment() []string {
	names := []string{"HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER", "LANG", "LC_ALL", "LC_CTYPE", "TMPDIR", "TZ"}
	if runtime.GOOS == "windows" {
		names = append(names, "APPDATA", "COMSPEC", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "PATHEXT", "PROCESSOR_ARCHITECTURE",
			"PROGRAMFILES", "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "TMP", "USERNAME", "USERPROFILE")
	}
	environment := []string{} // to os/exec, nil means all of ours
	for _, name := range names {
		if value, isSet := os.LookupEnv(name); isSet {
			environment = append(environment, name+"="+value)
		}
	}
	return environment
}
