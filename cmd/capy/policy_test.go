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

// TestPolicyCases runs each line of testdata/policy.jsonl as a job, with its flags. In its
// want, status may list several, message is a part, and the rest must be equal.
func TestPolicyCases(t *testing.T) {
	cases, err := os.ReadFile("testdata/policy.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(cases)) {
		var c struct {
			ID    string
			Flags []string
			Want  map[string]any
		}
		decode(t, line, &c)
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
	if choices, ok := want.([]any); ok && field == "status" {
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
