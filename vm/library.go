package vm

import (
	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/internal/pylib"
)

// usePackages gives r a host's packages, which may be nil, and authorises them.
func (r *Engine) usePackages(packages *pylib.Packages) {
	if r.packages = packages; packages == nil {
		return
	}
	rules := r.policy.Rules()
	for _, name := range packages.Names() {
		rules.Imports = append(rules.Imports, name+".*")
	}
	r.policy = capability.NewPolicy(rules)
}

// SuppliesModule reports whether the host's packages have a module of this dotted name.
func (r *Engine) SuppliesModule(name string) bool {
	source := r.packages.Find(name)
	return source != nil && !source.IsEmbedded
}

// PackageDigest returns a hash of the host's packages, or "" if there are none.
func (r *Engine) PackageDigest() string { return r.packages.Digest() }

// compileLibrary compiles a module that is written in Python. All runs share the result, so no run's policy or limits shape it.
func (r *Engine) compileLibrary(t *object.Thread, source *interp.Source) (*opcodes.Program, error) {
	code, err := r.kit.Compile(bridge.Source{Filename: source.Filename, Text: source.Text, Limits: &capability.Limits{}, Poll: t.CheckClock})
	if fault, ok := err.(*bridge.Fault); ok {
		return nil, syntaxException(t, fault)
	} else if err != nil {
		return nil, t.Abort(err)
	}
	return code, nil
}
