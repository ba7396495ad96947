package settings

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
)

// Server says how to start an MCP server that speaks on stdio, or how to reach one by Streamable HTTP.
type Server struct {
	Name, Command, Dir string
	Args               []string
	// Env holds NAME=value, to add to the few variables that every server gets.
	Env []string
	// URL is nil for a server on stdio.
	URL     *url.URL
	Headers map[string]string
	// Secrets are the parts of URL and Headers that no message may show, the longest first.
	Secrets []string
	// DisabledTools are withheld from scripts, and so are all but OnlyTools unless that is nil.
	DisabledTools, OnlyTools []string
}

// serverEntry is a member of "mcpServers". Other clients' fields are ignored.
type serverEntry struct {
	Type      string            `json:"type"`
	URL       string            `json:"url"`
	HTTPURL   string            `json:"httpUrl"`
	ServerURL string            `json:"serverUrl"`
	Headers   map[string]scalar `json:"headers"`
	Command   string            `json:"command"`
	Cwd       string            `json:"cwd"`
	Args      []scalar          `json:"args"`
	Env       map[string]scalar `json:"env"`
	Disabled  bool              `json:"disabled"`

	DisabledTools []string `json:"disabledTools"`
	ExcludeTools  []string `json:"excludeTools"`
	IncludeTools  []string `json:"includeTools"`
	AllowedTools  []string `json:"allowedTools"`
}

// scalar is a string, or a number or boolean as it was written.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		return json.Unmarshal(data, (*string)(s))
	case '[', '{', 'n':
		return errors.New(`"args", "env" and "headers" hold strings, not lists, objects or null`)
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

// expander replaces references to environment variables.
type expander struct {
	reference *regexp.Regexp
	// values are those that it has put in, and err names a variable that is not set.
	values []string
	err    error
}

func (x *expander) expand(text string) string {
	return x.reference.ReplaceAllStringFunc(text, func(match string) string {
		parts := x.reference.FindStringSubmatch(match)
		value, isSet := os.LookupEnv(parts[1])
		if value == "" && parts[2] != "" {
			return parts[2][len(":-"):]
		}
		if !isSet {
			x.err = fmt.Errorf("the environment variable %s is not set", parts[1])
		}
		x.values = append(x.values, value)
		return value
	})
}

func (e serverEntry) resolve(name string) (Server, error) {
	server := Server{Name: name, DisabledTools: slices.Concat(e.DisabledTools, e.ExcludeTools), OnlyTools: e.IncludeTools}
	if e.IncludeTools == nil {
		server.OnlyTools = e.AllowedTools
	} else if e.AllowedTools != nil {
		return server, errors.New(`give "allowedTools" or "includeTools", not both`)
	}
	x, address := &expander{reference: regexp.MustCompile(`\$\{(?:env:)?(\w+)(:-[^}]*)?\}`)}, cmp.Or(e.URL, e.HTTPURL, e.ServerURL)
	switch kind := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(e.Type)); {
	case kind == "http", kind == "streamablehttp", kind == "" && e.Command == "" && address != "":
		err := server.useHTTP(x, address, e.Headers)
		return server, cmp.Or(x.err, err)
	case kind != "" && kind != "stdio":
		return server, fmt.Errorf(`the "type" %q is not supported: use "stdio" or "http", or set "disabled": true`, e.Type)
	case e.Command == "":
		return server, errors.New(`"command" is missing, and so is "url"`)
	}
	server.Command, server.Dir = x.expand(e.Command), x.expand(e.Cwd)
	for _, arg := range e.Args {
		server.Args = append(server.Args, x.expand(string(arg)))
	}
	for _, variable := range slices.Sorted(maps.Keys(e.Env)) {
		server.Env = append(server.Env, variable+"="+x.expand(string(e.Env[variable])))
	}
	return server, x.err
}

// useHTTP quotes neither the address nor a header's value in its error.
func (s *Server) useHTTP(x *expander, address string, headers map[string]scalar) (err error) {
	// A shorter text would match too much that is not a secret.
	const leastSecret = 4
	s.URL, err = url.Parse(strings.TrimSpace(x.expand(address)))
	if err != nil || s.URL.Scheme != "http" && s.URL.Scheme != "https" || s.URL.Host == "" {
		return errors.New(`"url" must be an address that starts with http:// or https://`)
	}
	password, _ := s.URL.User.Password()
	s.Headers, s.Secrets = map[string]string{}, []string{password}
	for _, values := range s.URL.Query() {
		s.Secrets = append(s.Secrets, values...)
	}
	for name, text := range headers {
		value := strings.TrimSpace(x.expand(string(text)))
		s.Headers[name], s.Secrets = value, append(s.Secrets, value, value[strings.LastIndexByte(value, ' ')+1:])
	}
	s.Secrets = slices.DeleteFunc(append(s.Secrets, x.values...), func(secret string) bool { return len(secret) < leastSecret })
	slices.SortFunc(s.Secrets, func(a, b string) int { return len(b) - len(a) })
	return nil
}
