package main

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/capy/capy/batch"
)

const maxWorkers = 4096

func (a *app) batchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "batch [FILE]",
		Short: "Run one job a line, in parallel",
		Long: `Read one JSON job a line, from stdin without FILE, and write one result a line
in the same order. A job has "code", and may have "id", "inputs" and "stdin".
Jobs share nothing, and each has the whole of every limit. The exit status is 0
when every line got its result, whatever that says.`,
		Example: `  echo '{"id": "a", "code": "n + 1", "inputs": {"n": 41}}' | capy batch
  capy batch --workers 8 --timeout 2s jobs.jsonl > results.jsonl`,
		Args: cobra.MaximumNArgs(1),
	}
	workers := command.Flags().Int("workers", 0, "how many jobs run at once (default: one for each processor)")
	command.RunE = func(command *cobra.Command, args []string) error {
		if *workers < 0 || *workers > maxWorkers {
			return fmt.Errorf("--workers must be from 1 to %d", maxWorkers)
		}
		options := batch.Options{Workers: cmp.Or(*workers, runtime.GOMAXPROCS(0))}
		return a.batch(command.Context(), append(args, "-")[0], options)
	}
	return command
}

func (a *app) batch(ctx context.Context, path string, options batch.Options) error {
	rt, err := a.newRuntime(options.Workers)
	if err != nil {
		return err
	}
	jobs, err := a.open(path)
	if err != nil {
		return err
	}
	defer func() { _ = jobs.Close() }() // it was only read
	_, err = batch.Run(ctx, rt, jobs, a.stdout, options)
	return err
}
