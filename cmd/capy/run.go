package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/capy/capy"
	"github.com/capy/capy/internal/jsontext"
	"github.com/capy/capy/internal/report"
	"github.com/capy/capy/internal/stream"
)

const jsonUsage = "write one result object, with the run's value"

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
  capy run --tools servers.json script.py
  capy run --state notes.state -c 'x = 1'`,
	}
	asJSON := command.Flags().Bool("json", false, jsonUsage)
	statePath := command.Flags().String("state", "", stateUsage)
	a.withApproval(command, pauseUsage, pause)
	profiled := command.Flags().Bool("profile", false, "count instructions by opcode and by line, on stderr")
	return savingAtSignals(a.withTools(a.withSource(command, func(ctx context.Context, runtime *capy.Runtime, src source) error {
		if *profiled {
			src.profile = newProfile()
			defer func() { a.complain(src.profile.format(src.text)) }()
		}
		if command.Flags().Changed("state") {
			return a.runWithState(ctx, runtime.NewExecutor(), src, *statePath, *asJSON)
		} else if len(a.approval.tools) > 0 {
			return errors.New("--ask needs --state, to keep the paused program in")
		}
		return a.show(*asJSON, src.step(ctx, runtime.RunSource))
	})))
}

func (a *app) runWithState(ctx context.Context, executor *capy.Executor, src source, path string, asJSON bool) error {
	if len(a.approval.tools) > 0 {
		if err := executor.AllowPauses(nil); err != nil {
			return err
		}
	}
	file, err := openUnpaused(ctx, path, executor)
	if err != nil {
		return err
	}
	defer file.close()
	return a.show(asJSON, func(options capy.Options) (capy.Result, error) {
		result, err := src.step(ctx, executor.RunSource)(options)
		return result, keepStep(ctx, file, err)
	})
}

// stepFunc runs a program, or the rest of one.
type stepFunc func(capy.Options) (capy.Result, error)

func (src source) step(ctx context.Context, run func(context.Context, string, capy.Options) (capy.Result, error)) stepFunc {
	return func(options capy.Options) (capy.Result, error) {
		if src.fault != nil {
			return capy.Result{}, src.fault
		}
		options.Filename = src.filename
		if src.profile != nil {
			options.Profile = src.profile.add
		}
		return run(ctx, src.text, options)
	}
}

// show runs a step and reports its outcome.
func (a *app) show(asJSON bool, step stepFunc) error {
	if asJSON {
		return a.runToJSON(step)
	}
	return a.runStreaming(step)
}

func (a *app) runToJSON(step stepFunc) error {
	result, err := step(capy.Options{Stdin: a.stdin, Value: capy.JSONValue, Repr: true})
	replay, isStillPaused := err.(*failedReplay)
	if isStillPaused {
		err = replay.error
	}
	failure := report.Describe(err)
	unsaved, isUnsaved := err.(*unsavedStep)
	if isUnsaved {
		failure = cmp.Or(report.Describe(unsaved.outcome), &report.Failure{Type: "SaveError", Message: unsaved.Error()})
		failure.Status = report.Invalid
	}
	text := report.AppendMembers([]byte{'{'}, &result, failure)
	if paused, ok := err.(*capy.Paused); ok {
		text = appendPending(text, paused.Calls)
	} else if isUnsaved {
		text = jsontext.AppendString(append(text, `,"unsaved":`...), unsaved.Error())
	} else if isStillPaused {
		text = append(text, `,"still_paused":true`...)
	}
	if _, err := a.stdout.Write(append(text, "}\n"...)); err != nil {
		return fmt.Errorf("writing the result: %w", err)
	}
	return exitFor(failure)
}

// appendPending adds the member that lists a pause's calls. Arguments that JSON cannot hold are null.
func appendPending(text []byte, calls []capy.PendingCall) []byte {
	listed := make([]map[string]any, len(calls))
	for i, call := range calls {
		arguments, _ := json.Marshal(call.Arguments.Keywords)
		listed[i] = map[string]any{"id": call.ID, "name": call.Name, "arguments": json.RawMessage(arguments)}
	}
	list, _ := json.Marshal(listed) // its parts are JSON already
	return append(append(text, `,"pending":`...), list...)
}

func (a *app) runStreaming(step stepFunc) error {
	stdout := stream.NewWriter(a.stdout)
	others := afterFlush{stdout, a.stdin, a.stderr}
	_, err := step(capy.Options{Stdin: others, Stdout: stdout, Stderr: others, Value: capy.NoValue, PrintFinal: true})
	if flushErr := stdout.Flush(); flushErr != nil && err == nil {
		return fmt.Errorf("writing the output: %w", flushErr)
	}
	if unsaved, ok := err.(*unsavedStep); ok {
		_ = a.fail(unsaved.outcome) // the status says that it was not saved
		a.complain("capy: " + unsaved.Error() + "\n")
		return exitUsage
	}
	if replay, ok := err.(*failedReplay); ok {
		defer a.complain("No call was made, and the program is still paused.\n")
		return a.fail(replay.error)
	}
	if paused, ok := err.(*capy.Paused); ok {
		for _, call := range paused.Calls {
			a.complain("Waiting for approval: " + call.ID + " " + report.CallText(call.ToolCall) + "\n")
		}
		a.complain("Answer with capy resume, and --approve ID or --refuse ID.\n")
		if len(paused.Unread) > 0 {
			a.complain(fmt.Sprintf("The program has not read all of its input. Give capy resume the rest, which starts with %.40q.\n", paused.Unread))
		}
		return exitPaused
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
