package main

import (
	"os"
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

func TestLinkedPackages(t *testing.T) {
	directory := t.TempDir()
	if err := os.Rename(filepath.Dir(writeFile(t, "__init__.py", "place = __file__")), filepath.Join(directory, "real")); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"linked": "real", "real/up": "..", "real/round": "../real", "dangling": "absent"} {
		if err := os.Symlink(target, filepath.Join(directory, link)); err != nil {
			t.Skip(err)
		}
	}
	_, stdout, stderr := execute(t, "", "run", "--python-path", directory, "-c", "import linked\nprint(linked.place)")
	if stdout != "/lib/python/linked/__init__.py\n" {
		t.Error(stdout, stderr)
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
