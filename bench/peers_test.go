//go:build !capy_compared

package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/go-python/gpython/py"
	_ "github.com/go-python/gpython/stdlib"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/capy/capy"
	"github.com/capy/capy/bench/internal/suite"
)

// engine compiles and runs source with fresh state, and returns what it printed.
type engine func(source string) (string, error)

// BenchmarkPeer runs each program unchanged on each engine that gets it right.
func BenchmarkPeer(b *testing.B) {
	// The slowest engine needs a second or so at this scale.
	const scale, warmingScale = 0.02, 0.001
	ours := capyEngine(b)
	peers := []struct {
		name string
		run  engine
	}{
		{"capy", ours},
		{"CPython", pythonEngine(b, os.Getenv("CAPY_PYTHON"), "exec")},
		{"starlark-go", runStarlark},
		{"gpython", runGpython},
		{"smolagents", pythonEngine(b, os.Getenv("CAPY_SMOLAGENTS_PYTHON"), "smolagents")},
	}
	forEachProgram(b, func(b *testing.B, p suite.Program) {
		source := p.Scaled(scale)
		want, err := ours(source)
		check(b, err)
		for _, peer := range peers {
			b.Run(peer.name, func(b *testing.B) {
				if _, err := peer.run(p.Scaled(warmingScale)); err != nil {
					b.Skip(err)
				}
				for b.Loop() {
					if got, err := peer.run(source); err != nil || got != want {
						b.Skipf("got %q and %v, want %q", got, err, want)
					}
				}
			})
		}
	})
}

func capyEngine(b *testing.B) engine {
	runtime := newRuntime(b)
	return func(source string) (string, error) {
		result, err := runtime.RunSource(b.Context(), source, capy.Options{})
		return result.Stdout, err
	}
}

func runStarlark(source string) (string, error) {
	var out strings.Builder
	thread := &starlark.Thread{Print: func(_ *starlark.Thread, line string) { out.WriteString(line + "\n") }}
	options := &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}
	_, err := starlark.ExecFileOptions(options, thread, "bench.py", source, nil)
	return out.String(), err
}

func runGpython(source string) (stdout string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("gpython panicked: %v", cause)
		}
	}()
	code, err := py.Compile(source, "bench.py", py.ExecMode, 0, true)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	context := py.NewContext(py.DefaultContextOpts())
	context.Store().Builtins.Globals["print"] = py.MustNewMethod("print", func(_ py.Object, args py.Tuple) (py.Object, error) {
		words := make([]string, len(args))
		for i, arg := range args {
			var err error
			if words[i], err = py.StrAsString(arg); err != nil {
				return nil, err
			}
		}
		out.WriteString(strings.Join(words, " ") + "\n")
		return py.None, nil
	}, 0, "")
	_, err = py.RunCode(context, code, "bench.py", nil)
	return out.String(), errors.Join(err, context.Close())
}

// pythonEngine keeps one process for all runs, so that its start-up is not timed.
func pythonEngine(b *testing.B, python, mode string) engine {
	if python == "" {
		return func(string) (string, error) { return "", errors.New("its path is not in the environment") }
	}
	command := exec.CommandContext(b.Context(), python, "testdata/peer.py", mode)
	command.Stderr = os.Stderr
	stdin, err := command.StdinPipe()
	check(b, err)
	stdout, err := command.StdoutPipe()
	check(b, err)
	check(b, command.Start())
	b.Cleanup(func() { _ = command.Wait() }) // the context has killed it
	requests, replies := json.NewEncoder(stdin), json.NewDecoder(stdout)
	run := func(source string) (string, error) {
		var reply struct{ Stdout, Error string }
		if err := errors.Join(requests.Encode(source), replies.Decode(&reply)); err != nil || reply.Error == "" {
			return reply.Stdout, err
		}
		return "", errors.New(reply.Error)
	}
	_, err = run("pass")
	check(b, err)
	return run
}
