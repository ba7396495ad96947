// Package pylib holds the modules that are written in Python: those embedded from lib/, and
// the packages of a host. Each is compiled once, and its body runs in each run that imports it.
//
// To add a module, write lib/NAME.py or lib/NAME/__init__.py, add its name to the lists in
// capability/policy.go and docs/python.md, and run "go test ./internal/difftest -run 'Names|Gaps' -record".
//
// Such code is trusted for what its own source spells out. It may import any module, use any
// builtin but open, and name any dunder: as x.__name__, in x.__len__(), in vars(x), or as a string
// literal written in a call of getattr, setattr or delattr. A name in a variable, a format string, a
// callback, __import__ and code given to eval or exec get the script's policy. So never index a
// __dict__ by a name from the script, and hand it neither a __dict__ nor a withheld builtin.
//
// A script sees the names in __all__, and the others unless they start with an underscore or were
// imported from another package. Only those can it replace for the module's own code. It cannot
// import an embedded module that capability/policy.go does not list, whatever is granted. Nor can it import
// _capy, which is written in Go (interp/private_module.go): call _capy.unsupported(what) for whatever
// CPython does and the module does not. The same holds for _files (host/files/module.go). "import __main__" gives the script's globals.
// The module's frames are in no traceback.
package pylib

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/capy/capy/vm/internal/interp"
)

//go:embed all:lib
var files embed.FS

// sources maps dotted names to modules.
type sources map[string]*interp.Source

var embedded = sync.OnceValue(func() sources {
	lib, err := fs.Sub(files, "lib")
	var found sources
	if err == nil {
		found, err = read(lib)
	}
	if err != nil {
		panic(err)
	}
	for _, source := range found {
		source.IsEmbedded = true
	}
	return found
})

// Find returns the embedded module of a dotted name, or nil.
func Find(name string) *interp.Source { return embedded()[name] }

// maxSourceBytes bounds what is kept of one tree.
const maxSourceBytes = 64 << 20

// read returns the modules of a tree. A directory that has any is a package, with or without an __init__.py.
func read(tree fs.FS) (sources, error) {
	found, size := sources{}, int64(0)
	err := fs.WalkDir(tree, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || file == "." {
			return err
		}
		stem, isPython := strings.CutSuffix(file, ".py")
		if entry.IsDir() && strings.ContainsAny(entry.Name(), ".- ") {
			return fs.SkipDir
		} else if entry.IsDir() || !isPython || strings.ContainsAny(stem, ".- ") {
			return nil
		}
		info, err := fs.Stat(tree, file)
		if err != nil || !info.Mode().IsRegular() {
			return err
		}
		if size += info.Size(); size > maxSourceBytes {
			return fmt.Errorf("more than %d MiB of Python source", maxSourceBytes>>20)
		}
		text, err := fs.ReadFile(tree, file)
		found.add(stem, string(text))
		return err
	})
	return found, err
}

func (found sources) add(stem, text string) {
	module, isPackage := strings.CutSuffix(stem, "/__init__")
	name := strings.ReplaceAll(module, "/", ".")
	if other := found[name]; isPackage || other == nil || other.Filename == "" { // as in CPython, a package wins over a file
		found[name] = &interp.Source{Name: name, Filename: stem + ".py", Text: text, IsPackage: isPackage}
	}
	for dir := path.Dir(module); dir != "."; dir = path.Dir(dir) {
		if parent := strings.ReplaceAll(dir, "/", "."); found[parent] == nil {
			found[parent] = &interp.Source{Name: parent, IsPackage: true}
		}
	}
}
