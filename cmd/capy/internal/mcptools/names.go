package mcptools

import (
	"context"
	"errors"
	"strings"

	"github.com/capy/capy"
	"github.com/capy/capy/compiler"
)

// functionsOf names each tool. One whose name is a builtin's, or is shared, gets its server's name in front.
// A disabled tool keeps its name from the others, so that disabling it renames none.
func functionsOf(servers []*server) (tools []Tool, err error) {
	probe, err := capy.New(capy.Config{})
	if err != nil {
		return nil, err
	}
	uses, taken := map[string]int{}, map[string]bool{}
	for _, s := range servers {
		for _, tool := range s.tools {
			uses[identifier(tool.Name)]++
		}
	}
	for _, s := range servers {
		var functions []*function
		for _, tool := range s.tools {
			name := identifier(tool.Name)
			if uses[name] > 1 || isPredefined(probe, name) {
				name = identifier(s.Name + "_" + tool.Name)
			}
			f := &function{server: s, remote: tool.Name, name: claim(taken, name), parameters: parametersOf(tool.InputSchema)}
			if functions = append(functions, f); s.offers(f) {
				tools = append(tools, Tool{capy.Tool{Name: f.name, Func: f.call}, f.stub(tool)})
			}
		}
		if err := s.checkDisabled(functions); err != nil {
			return nil, err
		}
	}
	return tools, nil
}

func isPredefined(probe *capy.Runtime, name string) bool {
	_, err := probe.RunSource(context.Background(), name, capy.Options{Value: capy.NoValue})
	exception, ok := errors.AsType[*capy.Exception](err)
	return !ok || exception.Type != "NameError"
}

// identifier returns the Python name nearest to name.
func identifier(name string) string {
	name = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
	if name == "" || name[0] <= '9' {
		return "_" + name
	}
	if _, err := compiler.Compile(name+" = 0", compiler.Options{}); err != nil { // a keyword
		return name + "_"
	}
	return name
}

// claim takes name, with as many underscores after it as make it new.
func claim(taken map[string]bool, name string) string {
	for taken[name] {
		name += "_"
	}
	taken[name] = true
	return name
}
