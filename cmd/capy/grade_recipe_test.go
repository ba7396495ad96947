package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

func TestTheDocumentedRecipePicksTheUnjudgedProblems(t *testing.T) {
	if _, err := exec.LookPath("jq"); err != nil {
		t.Skip(err)
	}
	page, err := os.ReadFile("../../docs/benchmarks.md")
	if err != nil {
		t.Fatal(err)
	}
	const unjudged = `{"task_id":7,"test_list":["assert f()"]}` + "\n"
	problems := writeFile(t, "problems.jsonl", unjudged+`{"task_id":8,"test_list":["assert f()"]}`)
	samples := writeFile(t, "samples.jsonl", `{"task_id":"Mbpp/7","solution":"import numpy"}`+"\n"+`{"task_id":8,"solution":""}`)
	directory := filepath.Dir(problems)
	if err := os.Rename(samples, filepath.Join(directory, "samples.jsonl")); err != nil {
		t.Fatal(err)
	}
	_, _, _ = execute(t, "", "grade", problems, filepath.Join(directory, "samples.jsonl"), "-o", filepath.Join(directory, "results.jsonl"))
	recipe := regexp.MustCompile(`(?s)jq -nc .*> rest_problems.jsonl`).Find(page)
	shell := exec.CommandContext(t.Context(), "sh", "-c", string(recipe)+"; cat rest_problems.jsonl")
	shell.Dir = directory
	if output, err := shell.CombinedOutput(); err != nil || string(output) != unjudged {
		t.Errorf("%v\n%s", err, output)
	}
}
