// Package stubtest has Python's own tools judge the stubs that capy writes.
package stubtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Check fails unless mypy accepts stubs, and CPython can run them and finds this docstring on a function.
// It needs CAPY_PYTHON to name CPython, with mypy beside it.
func Check(t *testing.T, stubs, function, docstring string) {
	t.Helper()
	python := os.Getenv("CAPY_PYTHON")
	mypy, err := exec.LookPath(filepath.Join(filepath.Dir(python), "mypy"))
	if python == "" || err != nil {
		t.Skip("needs CAPY_PYTHON, with mypy beside it")
	}
	path := filepath.Join(t.TempDir(), "tools.pyi")
	if err := os.WriteFile(path, []byte(stubs), 0o600); err != nil {
		t.Fatal(err)
	}
	if report, err := exec.CommandContext(t.Context(), mypy, "--strict", "--cache-dir", os.DevNull, path).CombinedOutput(); err != nil {
		t.Errorf("mypy: %v\n%s\n%s", err, report, stubs)
	}
	const script = `import ast, pathlib, sys
source = pathlib.Path(sys.argv[1]).read_bytes()
exec(source, {})
node, = (n for n in ast.parse(source).body if getattr(n, "name", "") == sys.argv[2])
sys.stdout.buffer.write(ast.get_docstring(node, clean=False).encode())`
	if got, err := exec.CommandContext(t.Context(), python, "-W", "error", "-c", script, path, function).CombinedOutput(); err != nil || string(got) != docstring {
		t.Errorf("CPython: %v\ngot  %q\nwant %q", err, got, docstring)
	}
}
