package mcptools

import (
	"context"
	"errors"

	"github.com/capy/capy"
	"github.com/capy/capy/internal/signature"
)

// namer gives each tool a Python name, which it keeps however the lists change.
type namer struct {
	probe *capy.Runtime
	given map[remoteName]string
	taken signature.Names
}

type remoteName struct{ server, tool string }

func newNamer() (*namer, error) {
	probe, err := capy.New(capy.Config{})
	return &namer{probe: probe, given: map[remoteName]string{}, taken: signature.Names{}}, err
}

// functionsOf names each tool. One whose name is a builtin's, or is shared, gets its server's name in front.
// A disabled tool keeps its name from the others, so that disabling it renames none.
func (n *namer) functionsOf(servers []*server) (functions []*function) {
	uses, listed := map[string]int{}, map[remoteName]bool{}
	for _, s := range servers {
		for _, tool := range s.tools {
			uses[signature.NearestName(tool.Name)]++
		}
	}
	for _, s := range servers {
		for _, tool := range s.tools {
			remote, name := remoteName{s.Name, tool.Name}, signature.NearestName(tool.Name)
			if n.given[remote] == "" {
				if uses[name] > 1 || n.taken[name] || n.isPredefined(name) {
					name = signature.NearestName(s.Name + "_" + tool.Name)
				}
				n.given[remote] = n.taken.Claim(name)
			}
			if !listed[remote] {
				functions, listed[remote] = append(functions, newFunction(s, tool, n.given[remote])), true
			}
		}
	}
	return functions
}

func (n *namer) isPredefined(name string) bool {
	_, err := n.probe.RunSource(context.Background(), name, capy.Options{Value: capy.NoValue})
	exception, ok := errors.AsType[*capy.Exception](err)
	return !ok || exception.Type != "NameError"
}
