package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestPythonPath(t *testing.T) {
	directory := filepath.Dir(writeFile(t, "shop.py", "import json\ndef price(): return json.dumps(price.__name__)"))
	for _, c := range []struct {
		args   []string
		status exitStatus
		stdout string
	}{
		{[]string{"run", "--policy=smolagents", "-c", "import shop\nprint(shop.price())"}, exitOK, "\"price\"\n"},
		{[]string{"run", "-c", "import shop\nshop.json"}, exitException, ""},
		{[]string{"check", "-c", "import shop"}, exitOK, ""},
		{[]string{"run", "--python-path", filepath.Join(directory, "absent"), "-c", ""}, exitUsage, ""},
	} {
		if status, stdout, stderr := execute(t, "", append(c.args, "--python-path", directory)...); status != c.status || stdout != c.stdout {
			t.Errorf("%q: status %d\n%s%s", c.args, status, stdout, stderr)
		}
	}
}

func TestABatchResumesOnlyWithTheSamePackages(t *testing.T) {
	jobs, results := writeFile(t, "jobs.jsonl", `{"code": "import shop\nshop.price"}`+"\n"), filepath.Join(t.TempDir(), "results.jsonl")
	for _, c := range []struct {
		source string
		status exitStatus
	}{{"price = 1", exitOK}, {"price = 1", exitOK}, {"price = 2", exitUsage}} {
		directory := filepath.Dir(writeFile(t, "shop.py", c.source))
		status, _, stderr := execute(t, "", "batch", jobs, "-o", results, "--resume", "--python-path", directory)
		if status != c.status || status == exitOK && !strings.Contains(stderr, "1 ok") {
			t.Errorf("%s: status %d\n%s", c.source, status, stderr)
		}
	}
}
