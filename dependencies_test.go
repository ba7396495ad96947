package capy_test

import (
	"os/exec"
	"strings"
	"testing"
)

// A host that imports capy must not link what only the command, the batch transport or the second front end needs.
func TestDependencies(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs the go command")
	}
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(listing), "/capy/vm\n") {
		t.Fatalf("go list: %v\n%s", err, listing)
	}
	for path := range strings.FieldsSeq(string(listing)) {
		for _, unwanted := range []string{"gpython", "spf13", "nats", "modelcontextprotocol"} {
			if strings.Contains(path, unwanted) {
				t.Errorf("package capy depends on %s", path)
			}
		}
	}
}
