package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
	"github.com/capy/capy/cmd/capy/internal/mcptools"
)

const (
	stateUsage = "restore the variables from this `file` if it is there, and save them in it after each step"
	pauseUsage = "pause at each call of the tool `name`, until capy resume approves it"
)

func pause(context.Context, capy.ToolCall) error { return capy.ErrPause }

func (a *app) resumeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "resume --state FILE",
		Short: "Answer the calls at which capy run has paused, and go on",
		Long: `Answer the calls at which capy run --state --ask has paused, and go on with its program.
Give the same --tools, --ask and policy again. Without an answer, it lists the calls.`,
		Example: `  capy run --state job.state --tools servers.json --ask refund script.py
  capy resume --state job.state --tools servers.json --ask refund --approve '*'`,
		Args: cobra.NoArgs,
	}
	flags := command.Flags()
	path := flags.String("state", "", "the `file` that has the paused program")
	approved := flags.StringSlice("approve", nil, "make the call with this `ID`; * is all that are not refused")
	refused := flags.StringSlice("refuse", nil, "refuse the call with this `ID`, which ends the program; * is all that are not approved")
	abandons := flags.Bool("abandon", false, "drop the program, and go back to the variables from before it")
	asJSON := flags.Bool("json", false, jsonUsage)
	command.MarkFlagsMutuallyExclusive("abandon", "approve")
	command.MarkFlagsMutuallyExclusive("abandon", "refuse")
	command.RunE = func(command *cobra.Command, _ []string) error {
		ctx := command.Context()
		if len(*approved)+len(*refused) > 0 && !flags.Changed("ask") {
			return errors.New("give --ask again, since the program may make more calls; --ask= asks about none")
		}
		runtime, err := a.newRuntime(1)
		if err != nil {
			return err
		}
		file, err := openState(ctx, *path, runtime.NewExecutor())
		if err != nil {
			return err
		}
		defer file.close()
		pending, _ := file.executor.Pending() // nothing else has the executor
		answers, err := answersTo(pending, *approved, *refused)
		switch {
		case len(pending) == 0:
			return fmt.Errorf("%s has no paused program", *path)
		case err != nil:
			return err
		case *abandons:
			if err := file.executor.Abandon(ctx); err != nil {
				return err
			}
			return file.Keep(ctx, nil)
		case len(answers) == 0:
			return a.show(*asJSON, func(capy.Options) (capy.Result, error) { return capy.Result{}, &capy.Paused{Calls: pending} })
		}
		claim, err := file.prepareClaim(ctx)
		if err != nil {
			return unclaimed(file, err)
		}
		return a.show(*asJSON, resumeStep(ctx, file, answers, claim))
	}
	return savingAtSignals(a.withTools(a.withApproval(command, pauseUsage, pause)))
}

// resumeStep claims the pause only when a call is about to be sent, so that a kill during the replay loses nothing.
func resumeStep(ctx context.Context, file *stateFile, answers map[string]capy.Answer, claim func() error) stepFunc {
	return func(options capy.Options) (capy.Result, error) {
		running, stop := context.WithCancel(ctx)
		defer stop()
		running = mcptools.WithWatcher(running, func(ctx context.Context, send func(context.Context) (any, error)) (any, error) {
			if err := claim(); err != nil {
				stop()
				return nil, err
			}
			return send(ctx)
		})
		result, err := file.executor.Resume(running, answers, options)
		pending, _ := file.executor.Pending() // no step is running
		if _, isNewPause := err.(*capy.Paused); len(pending) > 0 && !isNewPause {
			return result, &failedReplay{err}
		} else if err := claim(); err != nil {
			return result, &unsavedStep{unclaimed(file, err), nil}
		}
		return result, keepStep(ctx, file, err)
	}
}

func unclaimed(file *stateFile, err error) error {
	return fmt.Errorf("no call was made, since %s cannot be replaced: %w", file.path, err)
}

// failedReplay is what kept a step from getting back to its pause.
type failedReplay struct{ error }

func answersTo(pending []capy.PendingCall, approved, refused []string) (map[string]capy.Answer, error) {
	for _, id := range slices.Concat(approved, refused) {
		if slices.Contains(approved, id) && slices.Contains(refused, id) {
			return nil, fmt.Errorf("%s is both approved and refused", id)
		} else if id != capability.All && !slices.ContainsFunc(pending, func(call capy.PendingCall) bool { return call.ID == id }) {
			return nil, fmt.Errorf("no pending call has the ID %q", id)
		}
	}
	answers := map[string]capy.Answer{}
	for _, call := range pending {
		for _, id := range []string{capability.All, call.ID} {
			if slices.Contains(approved, id) {
				answers[call.ID] = capy.Approved()
			} else if slices.Contains(refused, id) {
				answers[call.ID] = capy.Refused(errors.New("the user did not approve it"))
			}
		}
	}
	return answers, nil
}

// openUnpaused is openState for a command that starts steps.
func openUnpaused(ctx context.Context, path string, executor *capy.Executor) (*stateFile, error) {
	file, err := openState(ctx, path, executor)
	if err != nil {
		return nil, err
	}
	if pending, _ := executor.Pending(); len(pending) > 0 { // nothing else has the executor
		file.close()
		return nil, fmt.Errorf("%s has a paused program; answer or abandon it with capy resume", path)
	} else if err := file.checkWritable(); err != nil {
		file.close()
		return nil, fmt.Errorf("nothing was run, since %s cannot be replaced: %w", path, err)
	}
	return file, nil
}

// keepStep saves a step that ended with outcome, and returns what to report. So no pause is announced that the file lacks.
func keepStep(ctx context.Context, file *stateFile, outcome error) error {
	unsaved := file.Keep(ctx, outcome)
	if unsaved == nil {
		return outcome
	} else if _, isPaused := outcome.(*capy.Paused); isPaused {
		outcome = &capy.PauseError{Reason: "it could not be saved"}
	}
	_ = file.keepCounts(ctx) // if the file cannot be replaced, unsaved says so
	return &unsavedStep{unsaved, outcome}
}

// unsavedStep is why a step was not saved. outcome is the step's own error, or nil.
type unsavedStep struct {
	error
	outcome error
}
