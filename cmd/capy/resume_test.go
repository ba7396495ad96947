package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The files in testdata/format1 were written by the first release, and must resume in every later one.
func TestResultsOfTheFirstReleaseResume(t *testing.T) {
	const policy = "--policy=testdata/format1/policy.json"
	for _, c := range []struct {
		results, flag string
		resumes       bool
	}{
		{"default", "--workers=1", true},
		{"policy", policy, true},
		{"default", policy, false},
		{"default", "--max-depth=500", false},
		{"default", "--policy=smolagents", false},
	} {
		before, err := os.ReadFile("testdata/format1/" + c.results + ".results.jsonl")
		path := filepath.Join(t.TempDir(), "results.jsonl")
		if err != nil || os.WriteFile(path, before, 0o600) != nil {
			t.Fatal(err)
		}
		for range 2 { // the second time, it has digests of both kinds
			status, _, stderr := execute(t, "", "batch", "testdata/format1/jobs.jsonl", "-o", path, "--resume", c.flag)
			after, _ := os.ReadFile(path)
			added, isKept := strings.CutPrefix(string(after), string(before))
			hasResumed := status == exitOK && strings.Count(added, "\n") == 2 && strings.Contains(stderr, "pass@1 0.6667")
			if !isKept || hasResumed != c.resumes || !c.resumes && added != "" {
				t.Errorf("%v: status %d, added %s\n%s", c, status, added, stderr)
			}
		}
	}
}
