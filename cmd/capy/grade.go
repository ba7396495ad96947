package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/capy/capy"
	"github.com/capy/capy/batch"
)

func (a *app) gradeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "grade PROBLEMS SAMPLES",
		Short: "Grade a model's samples by a benchmark's problems",
		Long: `Grade each sample by the tests of its problem, and write one result a line in the
order of the samples. PROBLEMS has the layout of HumanEval, MBPP, BigCodeBench,
LiveCodeBench, APPS or LeetCodeDataset. A sample has its task's id and a
"completion" or a "solution", which may be a reply in Markdown. Either file may
be - for stdin. The policy is "grading" unless --policy says otherwise.

The exit status is 0 when every sample has a verdict, right or wrong, and 7 when
some sample has none.`,
		Example: `  capy grade HumanEval.jsonl.gz samples.jsonl > results.jsonl
  capy grade --timeout 6s test.jsonl samples.jsonl -o results.jsonl --resume --summary summary.json
  capy grade --preamble imports.py --tolerance 1e-6 problems.jsonl samples.jsonl`,
		Args: cobra.ExactArgs(2),
	}
	var f batchFlags
	f.add(command.Flags())
	command.Flags().StringVar(&f.preamble, "preamble", "", "put the code in `FILE` before every sample")
	command.RunE = func(command *cobra.Command, args []string) error {
		f.problems = args[0]
		if f.problems == "" {
			return errors.New("the name of the problems file is empty")
		} else if len(slices.DeleteFunc([]string{args[0], args[1], f.preamble}, func(path string) bool { return path != "-" })) > 1 {
			return errors.New("only one of the problems, the samples and the preamble can come from stdin")
		} else if err := f.check(args[1]); err != nil {
			return err
		}
		a.flags.PreferPreset("grading")
		return a.batch(command.Context(), args[1], &f)
	}
	return command
}

func (a *app) readProblems(ctx context.Context, rt *capy.Runtime, f *batchFlags) (*batch.Problems, error) {
	var preamble string
	if f.preamble != "" {
		// Running it by itself keeps a mistake in it from counting against every sample.
		program, err := a.compileFile(ctx, rt.WithoutTopLevelAwait(), f.preamble)
		if err == nil {
			_, err = rt.Run(ctx, program, capy.Options{Value: capy.NoValue, IsImported: true, Stdout: io.Discard})
			err = a.fail(err)
		}
		if err != nil {
			return nil, err
		}
		preamble = program.Bytecode().Source
	}
	file, err := a.open(f.problems)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	problems, err := batch.ReadProblems(ctx, file, preamble)
	if err != nil {
		return nil, fmt.Errorf("the problems file %s: %w", f.problems, err)
	}
	return problems, nil
}
