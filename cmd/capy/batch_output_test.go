package main

import (
	"os"
	"strings"
	"testing"
)

func TestBatchRefusesAnOutputThatItReads(t *testing.T) {
	const text = "{}\n" // a program, a row and a policy
	for _, c := range []struct{ args, role string }{
		{"OTHER --program FILE -o FILE --overwrite", "program"},
		{"OTHER --program FILE -o SOFT --overwrite", "program"},
		{"OTHER --program SOFT -o HARD --overwrite", "program"},
		{"OTHER --program - -o HARD --overwrite", "program"},
		{"OTHER --program FILE", "program"},
		{"OTHER --policy FILE -o SOFT --overwrite", "policy file"},
		{"SOFT -o HARD --overwrite", "input"},
		{"-o FILE --resume", "input"},
	} {
		path := writeFile(t, "file.json", text)
		if os.Symlink(path, path+".soft") != nil || os.Link(path, path+".hard") != nil {
			t.Skip("needs links")
		}
		names := strings.NewReplacer("OTHER", writeFile(t, "other.json", text), "FILE", path, "SOFT", path+".soft", "HARD", path+".hard")
		args := []string{"batch"}
		for arg := range strings.FieldsSeq(c.args) {
			args = append(args, names.Replace(arg))
		}
		// As after <FILE >>FILE.
		stdin, stdout := batchMust(os.Open(path)), batchMust(os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0))
		var stderr strings.Builder
		status := (&app{stdin: stdin, stdout: stdout, stderr: &stderr}).main(t.Context(), args)
		_, _ = stdin.Close(), stdout.Close()
		if status != exitUsage || !strings.Contains(stderr.String(), "both the "+c.role+" and the output") || readResults(path) != text {
			t.Errorf("%s: %v, %s", c.args, status, &stderr)
		}
	}
}
