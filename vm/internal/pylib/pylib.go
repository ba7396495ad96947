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
	"slices"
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
	r := reader{tree: tree, found: sources{}}
	return r.found, r.readDirectory(".", nil)
}

type reader struct {
	tree  fs.FS
	found sources
	size  int64
}

// readDirectory is given the links that led to the directory.
func (r *reader) readDirectory(directory string, links []string) error {
	entries, err := fs.ReadDir(r.tree, directory)
	for i := 0; i < len(entries) && err == nil; i++ {
		entry, file := entries[i], path.Join(directory, entries[i].Name())
		switch stem, isPython := strings.CutSuffix(entry.Name(), ".py"); {
		case strings.ContainsAny(stem, ".- ") || isPython && entry.IsDir():
		case isPython:
			err = r.readModule(file)
		case entry.IsDir():
			err = r.readDirectory(file, links)
		case entry.Type()&fs.ModeSymlink != 0:
			err = r.followLink(file, links)
		}
	}
	return err
}

// followLink reads a linked directory if that has modules. It leaves one that is above the link, or that leads round to it.
func (r *reader) followLink(file string, links []string) error {
	target, _ := fs.ReadLink(r.tree, file) // one that cannot be read is left, as is one that dangles
	entries, _ := fs.ReadDir(r.tree, file)
	link := path.Base(file) + " " + target
	hasModules := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return path.Ext(entry.Name()) == ".py" })
	if !hasModules || strings.Trim(target, "./") == "" || slices.Contains(links, link) {
		return nil
	}
	return r.readDirectory(file, append(links, link))
}

func (r *reader) readModule(file string) error {
	info, err := fs.Stat(r.tree, file)
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	if r.size += info.Size(); r.size > maxSourceBytes {
		return fmt.Errorf("more than %d MiB of Python source", maxSourceBytes>>20)
	}
	text, err := fs.ReadFile(r.tree, file)
	r.found.add(strings.TrimSuffix(file, ".py"), string(text))
	return err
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
