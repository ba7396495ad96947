// Command pgo writes cmd/capy/default.pgo, the profile by which go build
// optimises the command. It runs a broad mix: the benchmark programs, some longer
// ones of its own, each everyday operation for an equal time, and a batch of short jobs.
package main

//go:generate go run .

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"runtime/pprof"
	"time"

	"github.com/capy/capy"
	"github.com/capy/capy/batch"
	"github.com/capy/capy/bench/internal/suite"
)

const (
	// operationTime gives the everyday operations about half of the profile.
	operationTime = 40 * time.Millisecond
	// jobCount gives the compiler and the batch runner about a third of the profile.
	jobCount = 700_000
	// collectorPercent is the command's while its heap is small.
	collectorPercent = 500
)

func main() { suite.Main(writeProfile) }

func writeProfile(root, _ string) error {
	runtime, err := capy.New(capy.Config{})
	if err != nil {
		return err
	}
	var programs []suite.Program
	for _, folder := range []string{"programs", filepath.Join("pgo", "programs")} {
		found, err := suite.Programs(filepath.Join(root, "bench", folder))
		if err != nil {
			return err
		}
		programs = append(programs, found...)
	}
	jobs, err := suite.Jobs(filepath.Join(root, "bench", "testdata", "jobs.py"))
	if err != nil {
		return err
	}
	operations, err := suite.Operations(filepath.Join(root, "bench", "testdata", "everyday.txt"))
	if err != nil {
		return err
	}
	debug.SetGCPercent(collectorPercent)
	var profile bytes.Buffer
	if err := pprof.StartCPUProfile(&profile); err != nil {
		return err
	}
	if err := errors.Join(runPrograms(runtime, programs), runOperations(runtime, operations), runJobs(runtime, jobs)); err != nil {
		return err
	}
	pprof.StopCPUProfile()
	return os.WriteFile(filepath.Join(root, "cmd", "capy", "default.pgo"), profile.Bytes(), 0o644)
}

func runPrograms(runtime *capy.Runtime, programs []suite.Program) error {
	for _, p := range programs {
		if _, err := runtime.RunSource(context.Background(), p.Source, capy.Options{}); err != nil {
			return fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	return nil
}

func runOperations(runtime *capy.Runtime, operations []suite.Operation) error {
	options := capy.Options{Inputs: map[string]any{"rounds": 20_000}}
	for _, o := range operations {
		for began := time.Now(); time.Since(began) < operationTime; {
			if _, err := runtime.RunSource(context.Background(), o.Source, options); err != nil {
				return fmt.Errorf("%s: %w", o.Text, err)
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
