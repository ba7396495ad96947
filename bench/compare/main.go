// Command compare runs the benchmarks of the working tree and of a commit in
// turns, prints benchstat's table, and exits with 1 on a significant regression.
//
//	go run ./bench/compare [-bench PATTERN] [-count N] [-benchtime D] [-threshold PERCENT] REVISION
package main

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/capy/capy/bench/internal/suite"
)

const (
	// alpha is strict because many benchmarks are tested at once.
	alpha = "0.01"
	// leastCount is the fewest rounds whose ranks can reach alpha.
	leastCount = 5
	// comparedOnly leaves out the benchmarks that need what a commit may lack. Both sides go without them,
	// since the heap of the other interpreters that they link makes each collection dearer.
	comparedOnly = "-tags=capy_compared"
)

type comparison struct {
	revision, pattern, duration string
	count                       int
	threshold                   float64
}

func main() {
	var c comparison
	flag.StringVar(&c.pattern, "bench", "^Benchmark(Program|Everyday|Compile|Job|Start|Expression|ManyInputs|Tool)$", "run the benchmarks that match `PATTERN`")
	flag.StringVar(&c.duration, "benchtime", "200ms", "run each for this `DURATION` in a round")
	flag.IntVar(&c.count, "count", 8, "run `N` rounds")
	flag.Float64Var(&c.threshold, "threshold", 5, "let a significant rise of up to this `PERCENT` pass")
	flag.Parse()
	if c.revision = flag.Arg(0); flag.NArg() != 1 || c.count < leastCount {
		fmt.Fprintf(os.Stderr, "usage: compare [flags] REVISION, with at least %d rounds\n", leastCount)
		flag.PrintDefaults()
		os.Exit(2)
	}
	suite.Main(c.run)
}

func (c *comparison) run(root, scratch string) error {
	base := filepath.Join(scratch, "tree")
	if err := checkOut(root, c.revision, base); err != nil {
		return err
	}
	sides := []string{filepath.Join(scratch, "base"), filepath.Join(scratch, "working")}
	for i, tree := range []string{base, root} {
		if _, err := suite.Output(tree, "go", "test", "-c", "-trimpath", comparedOnly, suite.AlignedAlike, "-o", sides[i]+".exe", "./bench"); err != nil {
			return err
		}
	}
	if err := c.measure(filepath.Join(root, "bench"), sides); err != nil {
		return err
	}
	benchstat := func(format string) ([]byte, error) {
		return suite.Output(root, "go", "tool", "benchstat", "-alpha", alpha, "-format", format, "base="+sides[0], "working="+sides[1])
	}
	text, err := benchstat("text")
	if err != nil {
		return err
	}
	fmt.Printf("%s", text)
	rows, err := benchstat("csv")
	if err != nil {
		return err
	}
	return judge(rows, c.threshold)
}

// checkOut copies a commit to a directory, with the working tree's benchmarks, so that both sides do the same work.
func checkOut(root, revision, directory string) error {
	archive, err := suite.Output(root, "git", "archive", "--format=zip", "--end-of-options", revision)
	if err != nil {
		return err
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return err
	}
	bench := filepath.Join(directory, "bench")
	return errors.Join(os.CopyFS(directory, files), os.RemoveAll(bench), os.CopyFS(bench, os.DirFS(filepath.Join(root, "bench"))))
}

// measure writes to each path in sides the output of the test binary beside it.
func (c *comparison) measure(directory string, sides []string) error {
	outputs := make([][]byte, len(sides))
	for round := range c.count {
		fmt.Fprintf(os.Stderr, "round %d of %d\n", round+1, c.count)
		for turn := range sides {
			i := (round + turn) % len(sides) // neither always goes first
			lines, err := suite.Output(directory, sides[i]+".exe", "-test.run=^$", "-test.bench="+c.pattern, "-test.benchtime="+c.duration)
			if err != nil {
				return err
			}
			outputs[i] = append(outputs[i], lines...)
		}
	}
	return errors.Join(os.WriteFile(sides[0], outputs[0], 0o600), os.WriteFile(sides[1], outputs[1], 0o600))
}

// judge returns an error that lists each cost in benchstat's CSV which rose significantly, by more than threshold percent.
func judge(table []byte, threshold float64) error {
	const changeColumn = 5
	reader := csv.NewReader(bytes.NewReader(table))
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	if err != nil {
		return err
	}
	var regressions []error
	unit, compared := "", 0
	for _, row := range rows {
		switch {
		case len(row) <= changeColumn || row[0] == "geomean":
		case row[changeColumn] == "vs base":
			unit = row[1]
		case row[0] != "" && !strings.HasSuffix(unit, "/s"): // a rate only restates the time
			compared++
			if rise(row[changeColumn]) > threshold {
				regressions = append(regressions, fmt.Errorf("regression: %s %s %s", row[0], unit, row[changeColumn]))
			}
		}
	}
	if compared == 0 {
		return errors.New("no benchmark ran on both sides")
	}
	return errors.Join(regressions...)
}

// rise reads benchstat's change: a percentage, ~ if it is not significant, or ? if it is from zero.
func rise(change string) float64 {
	if change == "?" {
		return math.Inf(1)
	}
	percent, _ := strconv.ParseFloat(strings.TrimSuffix(change, "%"), 64)
	return percent
}
