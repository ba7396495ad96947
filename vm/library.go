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

// SuppliesModule reports whether the host's packages, tools or own modules have a module of this dotted name.
func (r *Engine) SuppliesModule(name string) bool {
	source := r.packages.Find(name)
	return source != nil && !source.IsEmbedded || r.tools.Modules[name] != nil || r.shared != nil && r.shared.HasModule(name)
}

// PackageDigest returns a hash of the host's packages, or "" if there are none.
func (r *Engine) PackageDigest() string { return r.packages.Digest() }

// compileLibrary compiles a module that is written in Python. All runs share the result, so no run's policy or limits shape it.
func (r *Engine) compileLibrary(t *object.Thread, source *interp.Source) (*opcodes.Program, error) {
	return r.compileUnchecked(t, bridge.Source{Filename: source.Filename, Text: source.Text, Limits: &capability.Limits{}})
}

// checkExpression gives ast.literal_eval the compiler's word on what is not a literal.
func (r *Engine) checkExpression(t *object.Thread, text, filename string) error {
	limits := &capability.Limits{MaxMemory: r.limits.MaxMemory}
	_, err := r.compileUnchecked(t, bridge.Source{Filename: filename, Text: text, Mode: opcodes.Eval, Limits: limits})
	return err
}

// compileUnchecked compiles under no policy.
func (r *Engine) compileUnchecked(t *object.Thread, source bridge.Source) (*opcodes.Program, error) {
	source.Poll = t.CheckClock
	code, err := r.kit.Compile(source)
	if fault, ok := err.(*bridge.Fault); ok {
		return nil, syntaxException(t, fault)
	} else if err != nil {
		return nil, t.Abort(err)
	}
	return code, nil
}
