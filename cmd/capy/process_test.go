package main

import (
	"os"
	"os/exec"
	"testing"
)

// asCommand makes the test binary act as capy, which spares the tests a build.
const asCommand = "CAPY_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	switch {
	case os.Getenv(asServer) != "":
		serveShop()
	case os.Getenv(asCommand) != "":
		main()
	default:
		m.Run()
	}
}

func TestPythonPackage(t *testing.T) {
	t.Parallel()
	if exec.Command("python3", "-c", "import sys; sys.exit(sys.version_info < (3, 10))").Run() != nil {
		t.Skip("needs python3, 3.10 or later")
	}
	// A copy also lets Go's test cache see the files change.
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../python")); err != nil {
		t.Fatal(err)
	}
	tests := exec.CommandContext(t.Context(), "python3", "-m", "unittest", "discover", "-s", "tests")
	tests.Dir, tests.Env = dir, append(os.Environ(), asCommand+"=1", "CAPY_BINARY="+self(t))
	if output, err := tests.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func self(t *testing.T) string {
	t.Helper()
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}
