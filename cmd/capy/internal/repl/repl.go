// Package repl is the interactive prompt.
//
// It edits lines, decides when a statement is complete, and runs each statement as a step of one
// executor. Completion offers only what the policy allows. The keyboard and screen are behind
// [Terminal], so tests need no real one.
package repl

import (
	"context"
	"errors"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/capy/capy"
	"github.com/capy/capy/internal/report"
	"github.com/capy/capy/internal/stream"
)

// Config is what the prompt is connected to.
type Config struct {
	Terminal Terminal
	// Interrupts stop the step that is running.
	Interrupts <-chan os.Signal
	// HistoryFile keeps lines between sessions, unless it is empty.
	HistoryFile string
	Colour      bool
	// FollowTools, if set, brings the executor's tools up to date before each step.
	FollowTools func(context.Context, *capy.Executor) (hasChanged bool, err error)
}

type session struct {
	Config
	executor *capy.Executor
	keyboard *keyboard
	editor   *editor
	steps    int
}

// Run reads and runs statements until the input ends, or the user exits.
func Run(ctx context.Context, runtime *capy.Runtime, config Config) error {
	s := &session{Config: config, executor: runtime.NewExecutor(), keyboard: newKeyboard(config.Terminal)}
	names := completer{ctx, runtime.Policy(), s.executor}
	s.editor = newEditor(config.Terminal, s.keyboard.until(ctx), loadHistory(config.HistoryFile), names.candidates)
	for {
		source, err := s.read()
		switch trimmed := strings.TrimSpace(source); {
		case errors.Is(err, errInterrupted):
			s.print("KeyboardInterrupt\n")
		case errors.Is(err, io.EOF):
			s.print("\n")
			return nil
		case err != nil:
			return err
		case trimmed == "exit", trimmed == "exit()", trimmed == "quit", trimmed == "quit()":
			return nil
		case trimmed != "":
			s.step(ctx, source)
		}
	}
}

func (s *session) print(text string) {
	_, _ = io.WriteString(s.Terminal, text) // a terminal that is gone fails the next read
}

// read returns one whole input, of however many lines.
func (s *session) read() (string, error) {
	restore, err := s.editor.open()
	if err != nil {
		return "", err
	}
	defer restore()
	var source strings.Builder
	for prompt := ">>> "; ; prompt = "... " {
		line, isPasted, err := s.editor.readLine(prompt)
		if err != nil {
			return "", err
		}
		source.WriteString(line + "\n")
		if !isPasted && isComplete(source.String()) {
			return source.String(), nil
		}
	}
}

func (s *session) step(ctx context.Context, source string) {
	ctx, stop := s.interruptible(ctx)
	defer stop()
	if s.FollowTools != nil {
		if _, err := s.FollowTools(ctx, s.executor); err != nil {
			s.print(report.Printable("capy: " + err.Error() + "\n"))
		}
	}
	s.steps++
	screen := &lineTracker{Writer: s.Terminal, Reader: s.keyboard.until(ctx)}
	out := stream.NewWriter(screen)
	result, err := s.executor.RunSource(ctx, source, capy.Options{
		Filename: "<input " + strconv.Itoa(s.steps) + ">", Stdin: screen, Stdout: out, Stderr: out,
		Value: capy.NoValue, Repr: endsInExpression(source), PrintFinal: true,
	})
	_ = out.Flush()
	failure := report.Describe(err)
	if ctx.Err() != nil || screen.isMidLine.Load() {
		s.print("\n")
	}
	switch {
	case failure != nil && errors.Is(err, context.Canceled):
		frames, _, _ := strings.Cut(failure.Traceback, "Stopped: "+failure.Message)
		s.print(s.highlight(report.Printable(frames + "KeyboardInterrupt\n")))
	case failure != nil:
		s.print(s.highlight(report.Printable(failure.Text())))
	case result.Repr != "" && !result.Final:
		s.print(report.Printable(result.Repr) + "\n")
	}
}

// interruptible returns a context that the next interrupt ends.
func (s *session) interruptible(ctx context.Context) (_ context.Context, stop func()) {
	if len(s.Interrupts) > 0 { // it was meant for an earlier step
		<-s.Interrupts
	}
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		select {
		case <-s.Interrupts:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(); <-done }
}

// lineTracker knows whether output has left the cursor within a line.
type lineTracker struct {
	io.Reader
	io.Writer
	isMidLine atomic.Bool
}

// Read allows for the terminal's echo of the line's end.
func (t *lineTracker) Read(p []byte) (int, error) {
	n, err := t.Reader.Read(p)
	if n > 0 {
		t.isMidLine.Store(false)
	}
	return n, err
}

func (t *lineTracker) Write(p []byte) (int, error) {
	if len(p) > 0 {
		t.isMidLine.Store(p[len(p)-1] != '\n')
	}
	return t.Writer.Write(p)
}

// highlight colours a traceback.
func (s *session) highlight(text string) string {
	if !s.Colour {
		return text
	}
	const magenta, red, cyan, heading, plain = "\x1b[35m", "\x1b[1;31m", "\x1b[36m", "\x1b[1;35m", "\x1b[0m"
	for _, rule := range [][2]string{
		{`(?m)^(Hint|  Hint)(: .*)$`, cyan + "$1$2" + plain},
		{`(?m)^([\pL_][\w.]*)(:.*|)$`, heading + "$1" + plain + magenta + "$2" + plain},
		{`(?m)^( +File )(".*")(, line )(\d+)`, "$1" + magenta + "$2" + plain + "$3" + magenta + "$4" + plain},
		{`(?m)^( +)([~^]+)$`, "$1" + red + "$2" + plain},
	} {
		text = regexp.MustCompile(rule[0]).ReplaceAllString(text, rule[1])
	}
	return text
}
