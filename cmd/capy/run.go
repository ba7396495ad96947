package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/capy/capy"
	"github.com/capy/capy/internal/report"
	"github.com/capy/capy/internal/stream"
)

func (a *app) runCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "run",
		Short: "Run a program",
		Long: `Run a program. What it prints goes to stdout, as does a final answer, and it reads
stdin. Errors go to stderr. With --json, one result object goes to stdout instead.`,
		Example: `  capy run script.py
  echo 21 | capy run -c 'print(2 * int(input()))'
  capy run --json -c 'sum(range(10))'
  capy run --allow-import sys --timeout 2s --max-memory 64MiB script.py
  capy run --tools servers.json script.py`,
	}
	asJSON := command.Flags().Bool("json", false, "write one result object, with the run's value")
	profiled := command.Flags().Bool("profile", false, "count instructions by opcode and by line, on stderr")
	return a.withTools(a.withSource(command, func(ctx context.Context, runtime *capy.Runtime, src source) error {
		if *profiled {
			src.profile = newProfile()
			defer func() { a.complain(src.profile.format(src.text)) }()
		}
		if *asJSON {
			return a.runToJSON(ctx, runtime, src)
		}
		return a.runStreaming(ctx, runtime, src)
	}))
}

func run(ctx context.Context, runtime *capy.Runtime, src source, options capy.Options) (capy.Result, error) {
	if src.fault != nil {
		return capy.Result{}, src.fault
	}
	options.Filename = src.filename
	if src.profile != nil {
		options.Profile = src.profile.add
	}
	return runtime.RunSource(ctx, src.text, options)
}

func (a *app) runToJSON(ctx context.Context, runtime *capy.Runtime, src source) error {
	result, err := run(ctx, runtime, src, capy.Options{Stdin: a.stdin, Value: capy.JSONValue, Repr: true})
	failure := report.Describe(err)
	if _, err := a.stdout.Write(append(report.AppendMembers([]byte{'{'}, &result, failure), "}\n"...)); err != nil {
		return fmt.Errorf("writing the result: %w", err)
	}
	return exitFor(failure)
}

func (a *app) runStreaming(ctx context.Context, runtime *capy.Runtime, src source) error {
	stdout := stream.NewWriter(a.stdout)
	others := afterFlush{stdout, a.stdin, a.stderr}
	_, err := run(ctx, runtime, src, capy.Options{Stdin: others, Stdout: stdout, Stderr: others, Value: capy.NoValue, PrintFinal: true})
	if flushErr := stdout.Flush(); flushErr != nil && err == nil {
		return fmt.Errorf("writing the output: %w", flushErr)
	}
	return a.fail(err)
}

// afterFlush is stdin and stderr. It shows a prompt before the program waits for
// the answer, and keeps the two outputs in order. stdout remembers its own errors.
type afterFlush struct {
	stdout *stream.Writer
	stdin  io.Reader
	stderr io.Writer
}

func (f afterFlush) Read(p []byte) (int, error) {
	_ = f.stdout.Flush()
	return f.stdin.Read(p)
}

func (f afterFlush) Write(p []byte) (int, error) {
	_ = f.stdout.Flush()
	return f.stderr.Write(p)
}
