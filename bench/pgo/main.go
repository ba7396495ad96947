// Command pgo writes cmd/capy/default.pgo, the profile by which go build
// optimises the command. It runs the benchmark programs and a batch of short jobs.
package main

//go:generate go run .

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"runtime/pprof"

	"github.com/capy/capy"
	"github.com/capy/capy/batch"
	"github.com/capy/capy/bench/internal/suite"
)

const (
	programRounds = 2
	// jobCount gives the compiler and the batch runner about a quarter of the profile.
	jobCount = 300_000
	// collectorPercent is the command's while its heap is small.
	collectorPercent = 500
)

func main() { suite.Main(writeProfile) }

func writeProfile(root, _ string) error {
	runtime, err := capy.New(capy.Config{})
	if err != nil {
		return err
	}
	programs, err := suite.Programs(filepath.Join(root, "bench", "programs"))
	if err != nil {
		return err
	}
	jobs, err := suite.Jobs(filepath.Join(root, "bench", "testdata", "jobs.py"))
	if err != nil {
		return err
	}
	debug.SetGCPercent(collectorPercent)
	var profile bytes.Buffer
	if err := pprof.StartCPUProfile(&profile); err != nil {
		return err
	}
	if err := runPrograms(runtime, programs); err != nil {
		return err
	}
	if err := runJobs(runtime, jobs); err != nil {
		return err
	}
	pprof.StopCPUProfile()
	return os.WriteFile(filepath.Join(root, "cmd", "capy", "default.pgo"), profile.Bytes(), 0o644)
}

func runPrograms(runtime *capy.Runtime, programs []suite.Program) error {
	for range programRounds {
		for _, p := range programs {
			if _, err := runtime.RunSource(context.Background(), p.Source, capy.Options{}); err != nil {
				return fmt.Errorf("%s: %w", p.Name, err)
			}
		}
	}
	return nil
}

func runJobs(runtime *capy.Runtime, jobs []string) error {
	var lines bytes.Buffer
	for i := range jobCount {
		if err := json.NewEncoder(&lines).Encode(map[string]string{"id": fmt.Sprint(i), "code": jobs[i%len(jobs)]}); err != nil {
			return err
		}
	}
	summary, err := batch.Run(context.Background(), runtime, &lines, io.Discard, batch.Options{Workers: 1})
	if err == nil && summary.OK != jobCount {
		return fmt.Errorf("only %d of %d jobs ran well", summary.OK, jobCount)
	}
	return err
}
