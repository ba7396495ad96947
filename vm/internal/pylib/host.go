package pylib

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/interp"
)

// Packages is the pure-Python packages of a host. They are read once, so no run touches
// the host's files, and all runs see the same. Nil has none.
type Packages struct {
	sources sources
	digest  func() string
}

// ReadPackages reads the .py files of some trees. Of two packages of one name, the earlier
// tree's is used, and neither is if capy has a module of that name.
func ReadPackages(trees ...fs.FS) (*Packages, error) {
	all := sources{}
	for _, tree := range trees {
		found, err := read(tree)
		if err != nil {
			return nil, err
		}
		maps.DeleteFunc(found, func(name string, _ *interp.Source) bool {
			top, _, _ := strings.Cut(name, ".")
			return all[top] != nil || Find(top) != nil || capability.HasModule(top) || top == "__main__" || top == "__init__"
		})
		maps.Copy(all, found)
	}
	if len(all) == 0 {
		return nil, nil
	}
	return &Packages{all, sync.OnceValue(all.digest)}, nil
}

// Find returns the embedded module or the host's of a dotted name, or nil.
func (p *Packages) Find(name string) *interp.Source {
	if source := Find(name); source != nil || p == nil {
		return source
	}
	return p.sources[name]
}

// Names returns the sorted names of the top-level modules and packages.
func (p *Packages) Names() []string {
	if p == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.sources)), func(name string) bool { return strings.Contains(name, ".") })
}

// Digest returns a text that differs whenever a module's name or source does. It is empty for nil.
func (p *Packages) Digest() string {
	if p == nil {
		return ""
	}
	return p.digest()
}

func (found sources) digest() string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(found)) {
		source := found[name]
		_, _ = fmt.Fprintf(hash, "%q %q %d\n%s", name, source.Filename, len(source.Text), source.Text) // a hash never fails
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
