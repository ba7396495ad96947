package vm

import (
	"maps"
	"slices"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/host/hostvalue"
	"github.com/capy/capy/vm/internal/modules"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/live"
)

// useShared gives r what the host shares, which may be nil, and authorises its modules.
func (r *Engine) useShared(shared *hostvalue.Shared) {
	if r.shared = shared; shared != nil {
		rules := r.policy.Rules()
		rules.Imports = slices.AppendSeq(rules.Imports, maps.Keys(shared.Modules))
		r.policy = capability.NewPolicy(rules)
	}
}

// withDeclared returns all the names that the host predefines, given its tools.
func (r *Engine) withDeclared(tools map[string]object.Value) map[string]object.Value {
	if r.shared == nil {
		return tools
	}
	names := maps.Clone(r.shared.Declared)
	maps.Copy(names, tools)
	return names
}

// Share gives the later steps this in place of what the runtime shares.
func (e *Executor) Share(sharing live.Sharing) error {
	if !e.busy.TryLock() {
		return bridge.ErrBusy
	}
	defer e.busy.Unlock()
	shared, err := hostvalue.Share(sharing, modules.Find)
	if err != nil {
		return err
	}
	next := *e.runtime
	next.useShared(shared)
	runtime, err := next.withTools(nil, nil)
	if err != nil {
		return err
	}
	var names []string
	for _, class := range sharing.Exceptions {
		names = append(names, class.Name)
	}
	e.moveTo(runtime, names)
	return nil
}
