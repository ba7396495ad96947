package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/capy/capy"
	"github.com/capy/capy/batch"
)

const maxWorkers = 4096

// batchFlags is the command line of capy batch or capy grade.
type batchFlags struct {
	options                     batch.Options
	program, delimiter, output  string
	problems, preamble, summary string
	resume, overwrite, quiet    bool
	passAt                      []int
	nats                        natsFlags
}

func (a *app) batchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "batch [FILE]",
		Short: "Run or grade one job a line, in parallel",
		Long: `Read one JSON job a line, from stdin without FILE, and write one result a line
in the same order. A job has "code", and may have "id", "inputs", "stdin",
"files", "tests", "task" and "limits". Jobs share nothing, and each has the whole
of every limit. The input may also be a JSON array, in UTF-16, or in gzip. The exit
status is 0 when every job got its result, whatever that says.`,
		Example: `  echo '{"id": "a", "code": "n + 1", "inputs": {"n": 41}}' | capy batch
  echo '{"code": "print(2 * int(input()))", "tests": [{"stdin": "4", "expect_stdout": "8"}]}' | capy batch
  capy batch --timeout 2s jobs.jsonl.gz -o results.jsonl --resume
  capy batch --program score.py rows.csv
  capy batch --nats nats://localhost:4222 jobs.jsonl`,
		Args: cobra.MaximumNArgs(1),
	}
	var f batchFlags
	flags := command.Flags()
	f.add(flags)
	flags.StringVar(&f.program, "program", "", "run the program in `FILE` once for each row of JSON Lines, a JSON array or CSV")
	flags.StringVar(&f.options.Format, "format", "", "the `format` of the rows, json or csv (default: by the file's name or start)")
	flags.StringVar(&f.delimiter, "delimiter", "", "the `character` between CSV cells, or tab (default: by the header)")
	command.RunE = func(command *cobra.Command, args []string) error {
		path := append(args, "-")[0]
		if err := f.check(path); err != nil {
			return err
		}
		return a.batch(command.Context(), path, &f)
	}
	return command
}

// add declares the flags that capy batch and capy grade share.
func (f *batchFlags) add(flags *pflag.FlagSet) {
	flags.IntVar(&f.options.Workers, "workers", 0, "how many jobs run at once (default: one for each processor); with --nats, chunks in flight (default 128)")
	flags.BoolVar(&f.options.Unordered, "unordered", false, "write each result as soon as it is ready")
	flags.StringVarP(&f.output, "output", "o", "", "write the results to `FILE`, so that they can be resumed")
	flags.BoolVar(&f.resume, "resume", false, "keep the results in the output, and run the other jobs")
	flags.BoolVar(&f.overwrite, "overwrite", false, "replace an output that exists")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "show no progress bar and no summary")
	flags.IntSliceVar(&f.passAt, "pass-at", nil, "give pass@`k` for these k (default 1,10,100, where every task has as many jobs)")
	f.nats.add(flags, "")
	flags.StringVar(&f.summary, "summary", "", "write the summary to `FILE` as JSON")
	flags.Func("tolerance", "let numbers in answers be off by this `amount`, absolutely or relatively", func(text string) error {
		tolerance, err := strconv.ParseFloat(text, 64)
		f.options.Tolerance = &tolerance
		return err
	})
}

func checkWorkers(workers int) error {
	if workers < 0 || workers > maxWorkers {
		return fmt.Errorf("--workers must be from 1 to %d", maxWorkers)
	}
	return nil
}

// check completes the options, and refuses flags that contradict each other.
func (f *batchFlags) check(path string) error {
	if f.delimiter == "tab" || f.delimiter == `\t` {
		f.delimiter = "\t"
	}
	if f.output == "-" {
		f.output = ""
	}
	switch {
	case f.resume && f.overwrite:
		return errors.New("give --resume or --overwrite, not both")
	case (f.resume || f.overwrite) && f.output == "":
		return errors.New("--resume and --overwrite need -o FILE")
	case f.summary == "-":
		return errors.New("--summary needs a file, because stdout is for the results")
	case f.program == "-" && path == "-":
		return errors.New("the program and the rows cannot both come from stdin")
	case slices.ContainsFunc(f.passAt, func(k int) bool { return k < 1 }):
		return errors.New("--pass-at takes numbers from 1")
	case utf8.RuneCountInString(f.delimiter) > 1:
		return errors.New("--delimiter must be one character, or tab")
	case f.delimiter != "":
		f.options.Delimiter, _ = utf8.DecodeRuneInString(f.delimiter)
	}
	switch filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")) {
	case ".csv", ".tsv":
		f.options.Format = cmp.Or(f.options.Format, "csv")
	case ".json", ".jsonl", ".ndjson":
		f.options.Format = cmp.Or(f.options.Format, "json")
	}
	if f.options.Format == "csv" && f.problems != "" {
		return errors.New("the samples must be JSON Lines or a JSON array, not CSV")
	} else if f.options.Format == "csv" && f.program == "" {
		return errors.New("CSV holds the rows for one program, so it needs --program FILE")
	}
	return checkWorkers(f.options.Workers)
}

func (a *app) batch(ctx context.Context, path string, f *batchFlags) error {
	a.hasForeignTools = f.nats.url != ""
	rt, err := a.newRuntime(cmp.Or(f.options.Workers, runtime.GOMAXPROCS(0)))
	if err != nil {
		return err
	}
	if f.program != "" {
		if f.options.Program, err = a.compileFile(ctx, rt, f.program); err != nil {
			return err
		}
	}
	if f.problems != "" {
		if f.options.Problems, err = a.readProblems(ctx, rt, f); err != nil {
			return err
		}
	}
	jobs, err := a.open(path)
	if err != nil {
		return err
	}
	defer func() { _ = jobs.Close() }() // it was only read
	run := batch.Run
	if f.nats.url != "" {
		queue, err := a.connect(&f.nats)
		if err != nil {
			return err
		}
		defer queue.Conn.Close()
		run = queue.Run
	}
	source := io.Reader(jobs)
	if path == "-" {
		source = a.stdin
	}
	summary, err := a.writeResults(f, path, func(results io.Writer) (batch.Summary, error) {
		if !f.quiet && isTerminal(a.stderr) && !isTerminal(results) {
			bar := &progressBar{terminal: a.stderr}
			defer bar.draw("")
			f.options.Progress = bar.show
			go bar.count(ctx, source, f.options) // it ends when the file is closed
		}
		return run(ctx, rt, source, results, f.options)
	})
	if err == nil && f.problems != "" && jobCount(&summary) == 0 {
		return fmt.Errorf("the samples file %s has no samples", path)
	}
	if !f.quiet && (err == nil || ctx.Err() != nil) {
		a.complain(describeSummary(&summary, f))
	}
	if ctx.Err() != nil && f.output != "" {
		a.complain("capy: interrupted; --resume continues from here\n")
	}
	if err == nil && f.summary != "" {
		err = writeSummary(&summary, f)
	}
	if err == nil && f.problems != "" && len(summary.NoVerdict) > 0 {
		return exitNoVerdict
	}
	return err
}

func (a *app) compileFile(ctx context.Context, rt *capy.Runtime, path string) (*capy.Program, error) {
	src, err := a.readSource(ctx, path, rt.Limits())
	if err != nil {
		return nil, err
	} else if src.fault != nil {
		return nil, a.fail(src.fault)
	}
	program, err := rt.Compile(ctx, src.filename, src.text)
	return program, a.fail(err)
}
