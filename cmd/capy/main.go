// Command capy runs untrusted Python under a policy and limits.
//
// This package holds the subcommands, their exit statuses, and what affects the whole process,
// such as signals and the tuning of Go's collector. The library must leave those to its host. The
// prompt, the protocols and the settings are packages under internal.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/capy/capy"
	"github.com/capy/capy/cmd/capy/internal/mcptools"
	"github.com/capy/capy/cmd/capy/internal/settings"
)

// exitStatus ends the process. As an error, it says that all has been reported.
type exitStatus int

const (
	exitOK exitStatus = iota
	exitException
	exitUsage
	exitDenied
	exitLimit
	exitInternal
	exitUnsupported
	exitNoVerdict
	exitPaused
	exitInterrupted exitStatus = 130
)

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// app is what the commands share.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	// tune is told how much memory the runs may hold at once, or zero for no limit.
	tune  func(liveBytes int64)
	flags *settings.Flags
	// config reads the flags once, since the policy file may be a pipe.
	config func() (capy.Config, error)
	// tools are those of --tools.
	tools    mcptools.Set
	approval approval
	// hasForeignTools is set if a client or a worker may bring tools, whose names the command cannot know.
	hasForeignTools bool
	// hasBegun is set once the command line has been understood.
	hasBegun bool
}

func main() {
	a := app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, tune: tuneCollector}
	os.Exit(int(a.main(withPacer(onInterrupt()), os.Args[1:])))
}

func (a *app) main(ctx context.Context, args []string) exitStatus {
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	status, isReported := errors.AsType[exitStatus](err)
	switch {
	case err == nil:
		return exitOK
	case ctx.Err() != nil:
		return exitInterrupted
	case isReported:
		return status
	}
	message := "capy: " + err.Error() + "\n"
	if !a.hasBegun {
		message += "Try '" + command.CommandPath() + " --help'.\n"
	}
	a.complain(message)
	return exitUsage
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "capy",
		Short: "Run untrusted Python 3.14 under a policy and limits",
		Long: `capy runs untrusted Python 3.14 under a policy and limits. Without a command, on a
terminal, it gives an interactive prompt.

Exit status: 0 ok, 1 Python error, 2 usage or I/O, 3 denied, 4 limit, 5 internal,
6 unsupported, 7 a sample has no verdict, 8 paused, 130 interrupted.`,
		Example: `  capy
  capy run -c 'print(6 * 7)'
  capy check script.py
  capy batch jobs.jsonl > results.jsonl
  capy grade problems.jsonl samples.jsonl -o results.jsonl`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	a.flags = settings.AddFlags(root.PersistentFlags())
	a.config = sync.OnceValues(a.flags.Config)
	root.AddCommand(a.runCommand(), a.resumeCommand(), a.checkCommand(), a.disCommand(), a.batchCommand(), a.gradeCommand(), a.workerCommand(), a.serveCommand(), a.mcpCommand())
	a.addPrompt(root)
	addVersion(root)
	addCompletion(root)
	return root
}

// newRuntime returns the runtime that the flags describe, for this many runs at once.
func (a *app) newRuntime(runs int) (*capy.Runtime, error) {
	a.hasBegun = true
	config, err := a.config()
	if err != nil {
		return nil, err
	}
	// The servers of --tools have been checked already. A policy file may also serve commands that have tools.
	if name := a.flags.NamedTool(); name != "" && a.tools.Policy == nil && !a.hasForeignTools {
		return nil, fmt.Errorf("there is no tool %q, which a flag names: without --tools there are no tools", name)
	}
	if a.tune != nil {
		a.tune(min(config.Limits.MaxMemory, maxTunedMemory/int64(runs)) * int64(runs))
	}
	config.Tools, config.Policy = a.tools.Tools, cmp.Or(a.tools.Policy, config.Policy)
	if err := a.approval.addTo(&config, &a.tools); err != nil {
		return nil, err
	}
	return capy.New(config)
}
