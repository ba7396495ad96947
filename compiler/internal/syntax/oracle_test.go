package syntax

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

var everyTree = flag.Bool("every-tree", false, "compare the tree of every library file with CPython's, not a sample")

// outcome is a dumped tree, or an error.
type outcome struct {
	Tree          string `json:",omitempty"`
	Kind, Message string `json:",omitempty"`
	Line, Column  int    `json:",omitempty"`
}

func parseOutcome(p *Parser, src string) outcome {
	module, err := p.Parse(src, ModuleMode)
	if fault, ok := errors.AsType[*Error](err); ok {
		line, column := NewLines(Normalize(src)).Position(fault.Start)
		return outcome{"", fault.Kind.String(), fault.Message, line, column}
	}
	return outcome{Tree: dump(reflect.ValueOf(module.Body))}
}

func runPython(t *testing.T, stdin []byte, args ...string) []byte {
	t.Helper()
	python := os.Getenv("CAPY_PYTHON")
	if python == "" {
		t.Skip("CAPY_PYTHON is not set")
	}
	cmd := exec.Command(python, args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// askOracle returns CPython's outcome for each source.
func askOracle(t *testing.T, sources []string) []outcome {
	t.Helper()
	var in bytes.Buffer
	for _, src := range sources {
		if err := json.NewEncoder(&in).Encode(src); err != nil {
			t.Fatal(err)
		}
	}
	answers := json.NewDecoder(bytes.NewReader(runPython(t, in.Bytes(), "testdata/oracle.py")))
	outcomes := make([]outcome, len(sources))
	for i := range outcomes {
		if err := answers.Decode(&outcomes[i]); err != nil {
			t.Fatal(err)
		}
	}
	return outcomes
}

// compareOutcomes reports the first place where two outcomes differ.
func compareOutcomes(t *testing.T, name string, got, want outcome) {
	t.Helper()
	if got == want {
		return
	}
	same := 0
	for same < min(len(got.Tree), len(want.Tree)) && got.Tree[same] == want.Tree[same] {
		same++
	}
	for _, o := range []*outcome{&got, &want} {
		o.Tree = o.Tree[max(same-100, 0):min(same+100, len(o.Tree))]
	}
	t.Errorf("%q:\n got %v\nwant %v", name, got, want)
}

// TestLibrary parses CPython's installed library. CPython judges each file that
// we refuse, and the trees of a sample, since dumping them all takes it a while.
func TestLibrary(t *testing.T) {
	root := strings.TrimSpace(string(runPython(t, nil, "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))")))
	var p Parser
	var paths, sources []string
	files := 0
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".py" {
			return err
		}
		file, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		src, err := Decode(file)
		if err != nil {
			const script = "import ast, sys\ntry: ast.parse(sys.stdin.buffer.read()); print('ok')\nexcept SyntaxError: pass"
			if len(runPython(t, file, "-c", script)) > 0 {
				t.Errorf("%s: %v", path, err)
			}
			return nil
		}
		files++
		if _, err := p.Parse(src, ModuleMode); err != nil || *everyTree || files%40 == 0 {
			paths, sources = append(paths, path), append(sources, src)
		}
		return nil
	})
	if err != nil || files == 0 {
		t.Fatalf("read %d files under %s: %v", files, root, err)
	}
	for i, want := range askOracle(t, sources) {
		compareOutcomes(t, paths[i], parseOutcome(&p, sources[i]), want)
	}
	t.Logf("parsed %d files and compared %d", files, len(sources))
}
