// Package cpython knows which names CPython 3.14 has in the modules and classes that
// capy imitates. When a lookup fails, that tells a gap of capy's from a script's misspelling.
//
// names.txt is recorded by "go test ./internal/difftest -run Gaps -record". Each line has a
// module, a package with a dot after it, or a class with a dot before it, and then its names.
// A module with a star after it has the names of its __all__.
// The line "(modules)" has the private names under which modules import others, and
// "(mutable)" the classes whose attributes a script can set.
package cpython

import (
	_ "embed"
	"strings"
	"sync"
)

//go:embed names.txt
var recorded string

// namesOf maps each owner to its names, with a space on both sides of each.
var namesOf = sync.OnceValue(func() map[string]string {
	owners := map[string]string{}
	for line := range strings.Lines(recorded) {
		end := strings.IndexByte(line, ' ')
		owners[line[:end]] = line[end:]
	}
	return owners
})

func has(owner, name string) bool {
	const longestName = 64
	if name == "" || len(name) > longestName || strings.ContainsAny(name, " \n") {
		return false
	}
	names := namesOf()[owner]
	return strings.Contains(names, " "+name+" ") || strings.HasSuffix(names, " "+name+"\n")
}

// ModuleHas reports whether a module has a member. The globals that a script starts with are those of "__main__".
func ModuleHas(module, name string) bool { return has(module, name) }

// Exports reports whether a name is in a module's __all__.
func Exports(module, name string) bool { return has(module+"*", name) }

// HasSubmodule reports whether there is a module of this name in a package.
func HasSubmodule(parent, name string) bool { return has(parent+".", name) }

// ClassHas reports whether a class, or its instances, have an attribute beyond those of every object.
// Classes go by their bare names, because capy does not mirror the private modules that define them.
func ClassHas(class, name string) bool { return has("."+class, name) }

// IsMutable reports whether a script can set the attributes of a class, as of one written in Python.
func IsMutable(class string) bool { return has("(mutable)", class) }

// LeadsOut reports whether a name, after any owner and dot, is one of CPython's ways into the
// interpreter: a frame, the builtins' namespace, or the private name of an imported module.
func LeadsOut(name string) bool {
	name = name[strings.LastIndexByte(name, '.')+1:]
	return name == "__builtins__" || len(name) == len("gi_frame") && strings.HasSuffix(name, "_frame") || has("(modules)", name)
}
