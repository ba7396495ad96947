package bench

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/capy/capy/bench/internal/suite"
)

// buildCommand builds capy as it is released, and returns the command line that runs the source which follows it.
func buildCommand(b *testing.B, flags ...string) []string {
	b.Setenv("CGO_ENABLED", "0")
	path := filepath.Join(b.TempDir(), "capy.exe")
	_, err := suite.Output("..", "go", slices.Concat([]string{"build", "-o", path}, flags, []string{"./cmd/capy"})...)
	check(b, err)
	return []string{path, "run", "-c"}
}

// capyAndCPython returns the two command lines, or only capy's if CPython's path is not given.
func capyAndCPython(b *testing.B) [][]string {
	commands := [][]string{buildCommand(b)}
	if python := os.Getenv("CAPY_PYTHON"); python != "" {
		commands = append(commands, []string{python, "-X", "utf8", "-c"})
	}
	return commands
}

// usage is what one process took.
type usage struct {
	cpu, wall time.Duration
	peakKiB   int
	stdout    string
}

// wantSameOutput fails unless two commands printed the same.
func wantSameOutput(b *testing.B, commandLine []string, u usage, otherLine []string, other usage) {
	if u.stdout != other.stdout {
		b.Fatalf("%s printed %q, and %s %q", commandLine, u.stdout, otherLine, other.stdout)
	}
}

// add counts a run's processor time, less start-up, and its memory, and keeps its output.
func (u *usage) add(run, idle usage) {
	u.cpu, u.peakKiB = u.cpu+run.cpu-idle.cpu, max(u.peakKiB, run.peakKiB)
	u.stdout += run.stdout
}

func runProcess(b *testing.B, commandLine []string, source string) usage {
	return startProcess(b, commandLine, source)()
}

func startProcess(b *testing.B, commandLine []string, source string) (wait func() usage) {
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(b.Context(), commandLine[0], slices.Concat(commandLine[1:], []string{source})...)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), "GOMAXPROCS=1"), &stdout, &stderr
	began := time.Now()
	check(b, command.Start())
	stop, peak := make(chan struct{}), make(chan int)
	go func() { peak <- watchMemory(command.Process.Pid, stop) }()
	return func() usage {
		err := command.Wait()
		wall := time.Since(began)
		close(stop)
		u := usage{command.ProcessState.UserTime() + command.ProcessState.SystemTime(), wall, <-peak, stdout.String()}
		if err != nil {
			b.Fatalf("%s: %v\n%s", commandLine[0], err, &stderr)
		}
		return u
	}
}

// watchMemory returns a process's peak resident size on Linux, and elsewhere zero.
// The figure that wait gives would include the peak of this process, which spawned it.
func watchMemory(pid int, stop <-chan struct{}) (peakKiB int) {
	for ticks := time.Tick(10 * time.Millisecond); ; {
		select {
		case <-stop:
			return peakKiB
		case <-ticks:
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
			_, line, _ := strings.Cut(string(status), "VmHWM:")
			_, _ = fmt.Sscan(line, &peakKiB) // the last figure stands once the process has gone
		}
	}
}

// contest runs commands in turns, and keeps the least time and the most memory of each.
type contest struct {
	commands [][]string
	best     []usage
}

func (c *contest) round(b *testing.B, source string) {
	for i, command := range c.commands {
		u := runProcess(b, command, source)
		if i == len(c.best) {
			c.best = append(c.best, u)
		}
		wantSameOutput(b, command, u, c.commands[0], c.best[0])
		best := &c.best[i]
		best.cpu, best.wall, best.peakKiB = min(best.cpu, u.cpu), min(best.wall, u.wall), max(best.peakKiB, u.peakKiB)
	}
}

// startUp is a contest on an empty program.
func startUp(b *testing.B, commands [][]string) []usage {
	c := contest{commands: commands}
	for range 20 {
		c.round(b, "pass")
	}
	return c.best
}

// unit names a metric of capy, which is first, or of CPython.
func unit(command int, name string) string { return [...]string{"", "cpython-"}[command] + name }

// BenchmarkStartCommand is the wall time of a process that runs pass.
func BenchmarkStartCommand(b *testing.B) {
	c := contest{commands: capyAndCPython(b)}
	for b.Loop() {
		c.round(b, "pass")
	}
	for i, best := range c.best {
		b.ReportMetric(float64(best.wall), unit(i, "ns/op"))
	}
}

// BenchmarkCommand is each program's processor time, less start-up, and its peak memory.
func BenchmarkCommand(b *testing.B) {
	commands := capyAndCPython(b)
	idle := startUp(b, commands)
	measure := func(b *testing.B, p suite.Program) {
		c := contest{commands: commands}
		for b.Loop() {
			c.round(b, p.Source)
		}
		for i, best := range c.best {
			b.ReportMetric(float64(best.cpu-idle[i].cpu), unit(i, "ns/op"))
			b.ReportMetric(float64(best.peakKiB)/1024, unit(i, "peak-MiB"))
		}
	}
	b.Run("tuned", func(b *testing.B) { forEachProgram(b, measure) })
	for _, p := range programsIn(b, "programs/untuned") {
		b.Run("untuned/"+p.Name, func(b *testing.B) { measure(b, p) })
	}
}

// onOneCore pins command lines to the same core, where taskset can.
func onOneCore(b *testing.B, commands [][]string) (pinned [][]string) {
	if exec.CommandContext(b.Context(), "taskset", "-c", "0", "true").Run() != nil {
		return commands
	}
	for _, commandLine := range commands {
		pinned = append(pinned, slices.Concat([]string{"taskset", "-c", "0"}, commandLine))
	}
	return pinned
}
