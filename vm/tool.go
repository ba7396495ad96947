package vm

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/internal/ucd"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/host/hostvalue"
	"github.com/capy/capy/vm/internal/host/tool"
	"github.com/capy/capy/vm/internal/modules/asyncio"
	"github.com/capy/capy/vm/internal/object"
)

func isIdentifier(name string) bool {
	for i, r := range name {
		if !ucd.IsXIDContinue(r) || i == 0 && r != '_' && !ucd.IsXIDStart(r) {
			return false
		}
	}
	return name != ""
}

func buildTools(kit bridge.Kit, tools []bridge.Tool) (callables map[string]object.Value, err error) {
	callables = make(map[string]object.Value, len(tools))
	for _, t := range tools {
		if _, taken := callables[t.Name]; taken {
			return nil, fmt.Errorf("two tools are named %s", t.Name)
		}
		if !isIdentifier(t.Name) {
			return nil, fmt.Errorf("tool %q: the name is not a Python identifier", t.Name)
		}
		t.Final = t.Final || t.Name == capability.FinalAnswer
		if callables[t.Name], err = tool.New(kit, t, asyncio.Offload); err != nil {
			return nil, fmt.Errorf("tool %s: %w", t.Name, err)
		}
	}
	return callables, nil
}

// NewObject returns the inside of a capy.Object, which is object with these methods, or with answer.
func NewObject(kit bridge.Kit, object bridge.HostObject, methods []bridge.Tool, answer func(context.Context, string, any) (any, error)) (bridge.HostObject, error) {
	callables, err := buildTools(kit, methods)
	if err != nil {
		return object, err
	}
	members := make(map[string]any, len(object.Members)+len(methods))
	maps.Copy(members, object.Members)
	for _, method := range methods {
		if _, taken := members[method.Name]; taken {
			return object, fmt.Errorf("%s is both a field and a method", method.Name)
		}
		members[method.Name] = hostvalue.Method{Callable: callables[method.Name]}
	}
	if answer != nil {
		if len(members) > 0 {
			return object, errors.New("an object with Answer can have no fields or methods")
		}
		object.Asker = tool.NewAsker(object.Class, answer)
	}
	object.Class, object.Repr, object.Members = wtf8.Repair(object.Class), wtf8.Repair(object.Repr), members
	return object, nil
}
