package main

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPolicyCases(t *testing.T) { runCases(t, "testdata/policy.jsonl") }

func TestVerdictCases(t *testing.T) { runCases(t, "testdata/verdicts.jsonl") }

func TestConformanceCases(t *testing.T) { runCases(t, "testdata/conformance.jsonl") }

// runCases runs each line of a file as a job, with its flags and the members of its "job". In its
// want, status and passed may list several, message is a part, and the rest must be equal.
func runCases(t *testing.T, path string) {
	cases, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(cases)) {
		var c struct {
			ID    string
			Flags []string
			Want  map[string]any
			Job   json.RawMessage
		}
		decode(t, line, &c)
		if c.Job != nil {
			line = string(c.Job[:len(c.Job)-1]) + "," + line[1:]
		}
		t.Run(c.ID, func(t *testing.T) {
			_, stdout, _ := execute(t, line, append([]string{"batch"}, c.Flags...)...)
			got := map[string]any{"final": false}
			decode(t, stdout, &got)
			failure, _ := got["error"].(map[string]any)
			maps.Copy(got, failure)
			for field, want := range c.Want {
				if !matches(field, got[field], want) {
					t.Errorf("%s is %v, want %v", field, got[field], want)
				}
			}
		})
	}
}

func matches(field string, got, want any) bool {
	if choices, ok := want.([]any); ok && (field == "status" || field == "passed") {
		return slices.Contains(choices, got)
	}
	if message, ok := got.(string); ok && field == "message" {
		return strings.Contains(message, want.(string))
	}
	return cmp.Equal(got, want)
}

func decode(t *testing.T, text string, target any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(target); err != nil {
		t.Fatalf("%q: %v", text, err)
	}
}
