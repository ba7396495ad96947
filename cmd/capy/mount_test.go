package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMountFlag(t *testing.T) {
	file := writeFile(t, "a", "host")
	directory := filepath.Dir(file)
	for _, c := range []struct {
		flags, content string
		status         exitStatus
	}{
		{":/data", "host", exitException}, {":/data:overlay", "host", exitOK}, {":/data:rw --mount-quota=1", "host", exitException},
		{":/data:rw", "host!!", exitOK}, {":data", "host!!", exitUsage}, {":/data:wr", "host!!", exitUsage}, {"/absent:/data", "host!!", exitUsage},
	} {
		flags := strings.Fields(c.flags)
		status, _, stderr := execute(t, "", append([]string{"run", "-c", "open('/data/a', 'a').write('!!')", "--mount", directory + flags[0]}, flags[1:]...)...)
		if data, _ := os.ReadFile(file); status != c.status || string(data) != c.content {
			t.Errorf("%s: status %d, %q\n%s", c.flags, status, data, stderr)
		}
	}
}

func TestEachJobHasItsOwnFiles(t *testing.T) {
	const appends = `{"code": "open('/data/a', 'a').write('!')\nopen('/data/a').read()"}` + "\n"
	mount := filepath.Dir(writeFile(t, "a", "host")) + ":/data:overlay"
	if _, stdout, _ := execute(t, appends+appends, "batch", "--mount", mount); strings.Count(stdout, `"value":"host!"`) != 2 {
		t.Error(stdout)
	}
	jobs, wants := "", []string{}
	for _, c := range [][2]string{
		{`"code": "open('b', 'w').write(open('d/a').read())", "files": {"d/a": "x", "c": {"base64": "/w=="}}, "return_files": true`,
			`"files":{"/work/b":"x","/work/c":{"base64":"/w=="},"/work/d/a":"x"}`},
		{`"code": "open('b')"`, `"status":"denied"`},
		{`"code": "import os\nos.listdir()", "files": {}`, `"value":[]`},
		{`"code": "import os\nos.remove('a')", "files": {"a": ""}, "tests": [{"code": "assert 1"}, {"code": "assert 2"}]`, `{"passed":true,"status"`},
		{`"code": "", "files": {"a": 1}`, `must be a string`},
		{`"code": "", "files": {"a": "", "a/b": ""}`, `Not a directory`},
	} {
		jobs, wants = jobs+"{"+c[0]+"}\n", append(wants, c[1])
	}
	_, stdout, _ := execute(t, jobs, "batch")
	for i, want := range wants {
		if lines := strings.Split(stdout, "\n"); i >= len(lines) || !strings.Contains(lines[i], want) {
			t.Errorf("job %d lacks %s:\n%s", i+1, want, stdout)
		}
	}
}

func TestABatchResumesOnlyWithTheSameMounts(t *testing.T) {
	jobs, results := writeFile(t, "jobs.jsonl", `{"code": "1"}`+"\n"), filepath.Join(t.TempDir(), "results.jsonl")
	first := t.TempDir()
	for i, mount := range []string{first + ":/a", first + ":/a", first + ":/b", first + ":/a:overlay", t.TempDir() + ":/a"} {
		if status, _, stderr := execute(t, "", "batch", jobs, "-o", results, "--resume", "--mount", mount); (status == exitOK) != (i < 2) {
			t.Errorf("%s: status %d\n%s", mount, status, stderr)
		}
	}
}
