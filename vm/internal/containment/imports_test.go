package containment

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const modulePath = "github.com/capy/capy/"

// unsafeFiles is the list in docs/security.md.
var unsafeFiles = []string{
	"vm/internal/object/value.go", "vm/internal/object/blocks.go", "vm/internal/object/pools.go", "vm/internal/interp/instr.go",
}

// TestNoWayOutIsImported covers the VM and every package of ours that it uses.
func TestNoWayOutIsImported(t *testing.T) {
	root := os.DirFS("../../..")
	forbidden := []string{"C", "os", "net", "syscall", "plugin", "log", "io/ioutil", "path/filepath", "golang.org/x/sys"}
	pending, files := []string{"vm"}, 0
	for next := 0; next < len(pending); next++ {
		err := fs.WalkDir(root, pending[next], func(file string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go") {
				return err
			}
			files++
			for _, imported := range importsOf(t, root, file) {
				ours, isOurs := strings.CutPrefix(imported, modulePath)
				switch {
				case isOurs && !strings.HasPrefix(ours, "vm/") && !slices.Contains(pending, ours):
					pending = append(pending, ours)
				case imported == "unsafe" && !slices.Contains(unsafeFiles, file),
					slices.ContainsFunc(forbidden, func(name string) bool { return strings.HasPrefix(imported+"/", name+"/") }):
					t.Errorf("%s imports %s", file, imported)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if files < 100 || slices.Contains(pending, "compiler") {
		t.Errorf("read %d files below %v", files, pending)
	}
}

func importsOf(t *testing.T, root fs.FS, file string) (paths []string) {
	source, err := fs.ReadFile(root, file)
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := parser.ParseFile(token.NewFileSet(), file, source, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range parsed.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		paths = append(paths, imported)
	}
	return paths
}
