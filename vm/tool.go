package vm

import (
	"fmt"
	"maps"
	"slices"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/internal/signature"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/host/hostvalue"
	"github.com/capy/capy/vm/internal/host/tool"
	"github.com/capy/capy/vm/internal/modules"
	"github.com/capy/capy/vm/internal/modules/asyncio"
	"github.com/capy/capy/vm/internal/object"
)

// useTools gives r these tools too, takes away those that are removed or that its policy
// does not allow, and has the policy protect the static ones and authorise their modules.
func (r *Engine) useTools(added []bridge.Tool, removed []string) error {
	all, err := r.tools.With(r.kit, added, asyncio.Offload)
	if err != nil {
		return err
	}
	r.tools = all.Only(func(name string) bool { return r.policy.AllowsTool(name) && !slices.Contains(removed, name) })
	rules := r.policy.Rules()
	for _, t := range added {
		if t.Module != "" {
			if capability.HasModule(t.Module) || modules.Find(t.Module) != nil || r.packages.Find(t.Module) != nil {
				return fmt.Errorf("tool %s: there is already a module named %s", t.Name, t.Module)
			}
			continue
		}
		rules.StaticTools = slices.DeleteFunc(rules.StaticTools, func(name string) bool { return name == t.Name })
		if !t.Custom {
			rules.StaticTools = append(rules.StaticTools, t.Name)
		}
	}
	rules.StaticTools = slices.DeleteFunc(rules.StaticTools, func(name string) bool {
		return name != capability.FinalAnswer && !all.Globals[name].IsNil() && r.tools.Globals[name].IsNil()
	})
	rules.Imports = slices.DeleteFunc(rules.Imports, func(name string) bool { return all.Modules[name] != nil })
	rules.Imports = slices.AppendSeq(rules.Imports, maps.Keys(r.tools.Modules))
	r.policy = capability.NewPolicy(rules)
	return nil
}

// findModule returns the module of a dotted name that is written in Go or made of tools, or nil.
func (r *Engine) findModule(name string) *object.ModuleDef {
	if def := modules.Find(name); def != nil {
		return def
	}
	return r.tools.Modules[name]
}

// ToolNames returns the qualified names of the tools, sorted.
func (r *Engine) ToolNames() []string { return r.tools.Names() }

// Stubs returns the Python stubs of the tools.
func (r *Engine) Stubs() string { return r.tools.Stubs() }

// Signature returns that of the tool with a qualified name, or nil.
func (r *Engine) Signature(name string) *signature.Function { return r.tools.Signature(name) }

// NewObject returns the inside of a capy.Object, which is object with these methods. self is that capy.Object.
func NewObject(kit bridge.Kit, self any, object bridge.HostObject, methods []bridge.Tool) (bridge.HostObject, error) {
	members := make(map[string]any, len(object.Members)+len(methods))
	maps.Copy(members, object.Members)
	for _, method := range methods {
		callable, err := tool.NewMethod(kit, self, method, asyncio.Offload)
		if err != nil {
			return object, err
		} else if _, isField := object.Members[method.Name]; isField {
			return object, fmt.Errorf("%s is both a field and a method", method.Name)
		} else if _, taken := members[method.Name]; taken {
			return object, fmt.Errorf("two tools are named %s", method.Name)
		}
		members[method.Name] = hostvalue.Method{Callable: callable}
	}
	object.Class, object.Repr, object.Members = wtf8.Repair(object.Class), wtf8.Repair(object.Repr), members
	return object, nil
}
