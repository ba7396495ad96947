package mcptools

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/capy/capy"
)

// function is a server's tool under its Python name.
type function struct {
	server       *server
	name, remote string
	parameters   parameters
}

// reply is the result of tools/call.
type reply struct {
	Content           []json.RawMessage
	StructuredContent json.RawMessage
	IsError           bool
}

func (f *function) call(ctx context.Context, given capy.Arguments) (any, error) {
	arguments, err := f.bind(given)
	if err != nil {
		return nil, err
	}
	var r reply
	err = withRawResult(ctx, &r, func(ctx context.Context) error {
		_, err := f.server.session.CallTool(ctx, &mcp.CallToolParams{Name: f.remote, Arguments: arguments})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s() failed on the MCP server %q: %w", f.name, f.server.name, err)
	}
	text, isAllText := r.text()
	switch {
	case r.IsError:
		return nil, fmt.Errorf("%s() failed: %s", f.name, text)
	case r.StructuredContent != nil && string(r.StructuredContent) != "null":
		return r.StructuredContent, nil
	case isAllText:
		return text, nil
	}
	return r.Content, nil
}

// text joins the blocks of text, and reports whether there are no others.
func (r *reply) text() (string, bool) {
	var texts []string
	for _, content := range r.Content {
		var block struct{ Type, Text string }
		if json.Unmarshal(content, &block) == nil && block.Type == "text" {
			texts = append(texts, block.Text)
		}
	}
	return strings.Join(texts, "\n"), len(texts) == len(r.Content)
}

func (f *function) typeError(format string, args ...any) error {
	return capy.Raise("TypeError", "%s() %s", f.name, fmt.Sprintf(format, args...))
}

// bind matches a call with the parameters, as Python would.
func (f *function) bind(given capy.Arguments) (capy.Dict, error) {
	named := f.parameters.named
	if len(given.Positional) > len(named) {
		return nil, f.typeError("takes at most %d positional arguments but %d were given", len(named), len(given.Positional))
	}
	var keywords capy.Dict
	for i, value := range given.Positional {
		keywords = append(keywords, capy.Item{Key: named[i].name, Value: value})
	}
	arguments, isBound := capy.Dict{}, make([]bool, len(named))
	for _, item := range append(keywords, given.Keywords...) {
		i := slices.IndexFunc(named, func(p parameter) bool { return p.name == item.Key || p.key == item.Key })
		switch {
		case !isJSON(item.Value):
			return nil, f.typeError("argument '%s' is not JSON: use None, bool, int, finite float, str, list, and dict with str keys", item.Key)
		case i < 0 && !f.parameters.isOpen:
			return nil, f.typeError("got an unexpected keyword argument '%s'", item.Key)
		case i < 0:
			arguments = append(arguments, item)
		case isBound[i]:
			return nil, f.typeError("got multiple values for argument '%s'", item.Key)
		default:
			isBound[i] = true
			// The signature shows None as the default, so passing it must mean the same.
			if p := named[i]; item.Value != nil || p.isNullable || p.fallback != "None" {
				arguments = append(arguments, capy.Item{Key: p.key, Value: item.Value})
			}
		}
	}
	for i, p := range named {
		if !isBound[i] && p.fallback == "" {
			return nil, f.typeError("missing required argument: '%s'", p.name)
		}
	}
	return arguments, nil
}

func isJSON(value any) bool {
	switch v := value.(type) {
	case nil, bool, int64, *big.Int, string:
		return true
	case float64:
		return !math.IsNaN(v) && !math.IsInf(v, 0)
	case capy.Tuple:
		return isJSON([]any(v))
	case []any:
		return !slices.ContainsFunc(v, func(item any) bool { return !isJSON(item) })
	case capy.Dict:
		return !slices.ContainsFunc(v, func(item capy.Item) bool {
			_, isText := item.Key.(string)
			return !isText || !isJSON(item.Value)
		})
	}
	return false
}
