package settings

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
)

// Server says how to start an MCP server that speaks on stdio.
type Server struct {
	Name, Command, Dir string
	Args               []string
	// Env holds NAME=value, to add to the few variables that every server gets.
	Env []string
	// DisabledTools are withheld from scripts, and so are all but OnlyTools unless that is nil.
	DisabledTools, OnlyTools []string
}

// serverEntry is a member of "mcpServers". Other clients' fields are ignored.
type serverEntry struct {
	Type     string            `json:"type"`
	URL      string            `json:"url"`
	Command  string            `json:"command"`
	Cwd      string            `json:"cwd"`
	Args     []scalar          `json:"args"`
	Env      map[string]scalar `json:"env"`
	Disabled bool              `json:"disabled"`

	DisabledTools []string `json:"disabledTools"`
	ExcludeTools  []string `json:"excludeTools"`
	IncludeTools  []string `json:"includeTools"`
}

// scalar is a string, or a number or boolean as it was written.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		return json.Unmarshal(data, (*string)(s))
	case '[', '{', 'n':
		return fmt.Errorf(`"args" and "env" hold strings, not %s`, data)
	}
	*s = scalar(data)
	return nil
}

// ReadServers reads the file of --tools, and returns its servers by name.
func ReadServers(path string) ([]Server, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	servers, err := parseServers(toUTF8(data))
	if err != nil {
		return nil, fmt.Errorf("tools %s: %w", path, err)
	}
	return servers, nil
}

func parseServers(data []byte) (servers []Server, err error) {
	var file struct {
		MCPServers map[string]json.RawMessage `json:"mcpServers"`
		Servers    map[string]json.RawMessage `json:"servers"`
	}
	if err := checkObject(data); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, explainJSON(err)
	}
	entries := file.MCPServers
	if entries == nil {
		entries = file.Servers
	} else if file.Servers != nil {
		return nil, errors.New(`give "mcpServers" or "servers", not both`)
	}
	if entries == nil {
		return nil, errors.New(`want {"mcpServers": {NAME: {"command": ..., "args": [...]}}}`)
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		var entry serverEntry
		if err = explainJSON(json.Unmarshal(entries[name], &entry)); err == nil && !entry.Disabled {
			var server Server
			server, err = entry.resolve(name)
			servers = append(servers, server)
		}
		if err != nil {
			return nil, fmt.Errorf("server %q: %w", name, err)
		}
	}
	return servers, nil
}

func (e serverEntry) resolve(name string) (server Server, err error) {
	switch {
	case e.URL != "" && e.Command == "", cmp.Or(e.Type, "stdio") != "stdio":
		return server, errors.New(`only servers on stdio are supported: give the "command" of a bridge, or set "disabled": true`)
	case e.Command == "":
		return server, errors.New(`"command" is missing`)
	}
	reference := regexp.MustCompile(`\$\{(?:env:)?(\w+)(:-[^}]*)?\}`)
	expand := func(text string) string {
		return reference.ReplaceAllStringFunc(text, func(match string) string {
			parts := reference.FindStringSubmatch(match)
			value, isSet := os.LookupEnv(parts[1])
			if value == "" && parts[2] != "" {
				return parts[2][len(":-"):]
			}
			if !isSet {
				err = fmt.Errorf("the environment variable %s is not set", parts[1])
			}
			return value
		})
	}
	server = Server{Name: name, Command: expand(e.Command), Dir: expand(e.Cwd)}
	server.DisabledTools, server.OnlyTools = slices.Concat(e.DisabledTools, e.ExcludeTools), e.IncludeTools
	for _, arg := range e.Args {
		server.Args = append(server.Args, expand(string(arg)))
	}
	for _, variable := range slices.Sorted(maps.Keys(e.Env)) {
		server.Env = append(server.Env, variable+"="+expand(string(e.Env[variable])))
	}
	return server, err
}
