package regex

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"testing"
)

var (
	oracleSeed  = flag.String("seed", "1", "seed of the random patterns")
	oracleCount = flag.String("cases", "3000", "how many random patterns to compare with CPython")
)

func TestAgainstCPython(t *testing.T) {
	python := os.Getenv("CAPY_PYTHON")
	if python == "" {
		t.Skip("CAPY_PYTHON is not set")
	}
	out, err := exec.Command(python, "testdata/cases.py", *oracleSeed, *oracleCount).Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(out) {
		var c struct {
			Pattern, Subject, Want string
			Bytes                  bool
			Flags                  Flags
			Pos                    int
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		pattern, subject := unhex(t, c.Pattern), unhex(t, c.Subject)
		if got := outcome(pattern, c.Bytes, c.Flags, subject, c.Pos); got != c.Want {
			t.Errorf("%q on %q from %d, flags %d, bytes %v:\n got %s\nwant %s", pattern, subject, c.Pos, c.Flags, c.Bytes, got, c.Want)
		}
	}
}

func unhex(t *testing.T, digits string) string {
	t.Helper()
	data, err := hex.DecodeString(digits)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
