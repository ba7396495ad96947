package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// onInterrupt returns a context that the first interrupt ends. A second kills the process.
func onInterrupt() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop)
	return ctx
}

// savingAtSignals lets a command that was given --state live to save its step. A request
// to end is then an interrupt, and a write to a closed pipe is only an error.
func savingAtSignals(command *cobra.Command) *cobra.Command {
	action := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		if !command.Flags().Changed("state") {
			return action(command, args)
		}
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // the servers would inherit signal.Ignore
		endings := []os.Signal{syscall.SIGTERM}
		if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
			endings = append(endings, syscall.SIGHUP)
		}
		ctx, stop := signal.NotifyContext(command.Context(), endings...)
		defer stop()
		context.AfterFunc(ctx, stop)
		command.SetContext(ctx)
		err := action(command, args)
		if err != nil && ctx.Err() != nil {
			return exitInterrupted
		}
		return err
	}
	return command
}
