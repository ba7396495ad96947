package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/capy/capy/cmd/capy/internal/repl"
)

// addPrompt makes the bare command an interactive prompt, on a terminal.
func (a *app) addPrompt(root *cobra.Command) {
	root.RunE = func(command *cobra.Command, _ []string) error {
		in, out := terminalOf(a.stdin), terminalOf(a.stdout)
		if in == nil || out == nil {
			a.complain("capy: the prompt needs a terminal. To run a program from stdin, use: capy run -\nTry 'capy --help'.\n")
			return exitUsage
		}
		runtime, err := a.newRuntime(1)
		if err != nil {
			return err
		}
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		defer signal.Stop(interrupts)
		_, _ = io.WriteString(out, "capy "+version()+", Python 3.14. Ctrl-D exits.\n")
		// Ctrl-C ends the command's context, but here it is only for the step.
		return repl.Run(context.WithoutCancel(command.Context()), runtime, repl.Config{
			Terminal: repl.Console{In: in, Out: out}, Interrupts: interrupts, HistoryFile: historyFile(), FollowTools: a.tools.Follow,
			Colour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
		})
	}
	a.withTools(root)
}

// terminalOf returns the stream if it is a terminal, and otherwise nil.
func terminalOf(stream any) *os.File {
	if file, ok := stream.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return file
	}
	return nil
}

func historyFile() string {
	if path, isSet := os.LookupEnv("CAPY_HISTORY"); isSet {
		return path
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".capy_history")
}
