package containment

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// layers lists the folders of vm/internal from the bottom up. A package may import
// those of its own layer and of any lower one.
var layers = [][]string{
	{"algo/checked"}, {"meter", "journal"}, {"algo"}, {"object"}, {"builtins", "traceback", "interp"}, {"modules"}, {"pylib"}, {"host"}, {"containment"},
}

func within(pkg string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") })
}

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(folders []string) bool { return within(strings.TrimPrefix(pkg, "vm/internal/"), folders...) })
}

// objection says why one package of ours must not import another, or is empty.
func objection(from, to string) string {
	switch {
	case within(from, "capability"):
		return "capability imports nothing else of ours"
	case within(from, "opcodes") && !within(to, "opcodes", "capability", "internal"):
		return "the instruction table knows neither the compiler nor the VM"
	case within(from, "compiler", "vm") && !within(to, strings.Split(from, "/")[0], "opcodes", "capability", "internal"):
		return "compiler and vm know opcodes and capability, not each other or their users"
	case within(from, "vm/internal/host/tool") && within(to, "vm/internal/modules"):
		return "a tool is handed what it needs of a module"
	case within(from, "vm/internal") && (to == "vm" || within(to, "vm/internal") && layerOf(to) > layerOf(from)):
		return "that is a higher layer"
	}
	return ""
}

func TestImportsKeepToTheLayers(t *testing.T) {
	root, edges := os.DirFS("../../.."), 0
	for _, top := range []string{"capability", "opcodes", "compiler", "vm"} {
		err := fs.WalkDir(root, top, func(file string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go") {
				return err
			}
			from := path.Dir(file)
			if within(from, "vm/internal") && layerOf(from) < 0 {
				t.Errorf("%s is in no layer", from)
			}
			for _, imported := range importsOf(t, root, file) {
				if to, isOurs := strings.CutPrefix(imported+"/", modulePath); isOurs {
					edges++
					if why := objection(from, path.Clean(to)); why != "" {
						t.Errorf("%s imports %s: %s", file, imported, why)
					}
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if edges < 100 {
		t.Errorf("found only %d imports", edges)
	}
}

func TestWrongImportsAreNoticed(t *testing.T) {
	for _, edge := range [][2]string{
		{"capability", "opcodes"}, {"opcodes", "vm"}, {"compiler/internal/check", "vm"}, {"vm", "compiler"}, {"vm", "."},
		{"vm/internal/meter", "vm/internal/algo/text"}, {"vm/internal/algo/text", "vm/internal/object"},
		{"vm/internal/interp", "vm/internal/modules/sys"}, {"vm/internal/modules/sys", "vm/internal/host/tool"},
		{"vm/internal/host/tool", "vm/internal/modules/asyncio"},
	} {
		if objection(edge[0], edge[1]) == "" {
			t.Errorf("%s may import %s", edge[0], edge[1])
		}
	}
}
