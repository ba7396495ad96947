package mcptools

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/capy/capy"
)

// function is a server's tool under its Python name.
type function struct {
	server       *server
	name, remote string
	parameters   parameters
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
	if wire, ok := errors.AsType[*jsonrpc.Error](err); ok && len(wire.Data) > 0 && string(wire.Data) != "null" {
		err = fmt.Errorf("%w: %s", err, wire.Data)
	}
	text, isAllText := r.text()
	switch {
	case r.IsError:
		return nil, fmt.Errorf("%s() failed: %s", f.name, r.reason())
	case err != nil:
		return nil, fmt.Errorf("%s() failed on the MCP server %q: %w", f.name, f.server.Name, err)
	case r.isStructured():
		return r.StructuredContent, nil
	case isAllText:
		return text, nil
	}
	return r.Content, nil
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
	var others []string
	for i, value := range given.Positional {
		keywords = append(keywords, capy.Item{Key: named[i].name, Value: value})
	}
	arguments, isBound := capy.Dict{}, make([]bool, len(named))
	for _, item := range append(keywords, given.Keywords...) {
		i := slices.IndexFunc(named, func(p parameter) bool { return p.name == item.Key || p.key == item.Key })
		switch {
		case !isJSON(item.Value):
			return nil, f.typeError("argument '%s' is not JSON: use None, bool, int, finite float, str, list, and dict with str keys", item.Key)
		case i < 0:
			arguments, others = append(arguments, item), append(others, fmt.Sprint(item.Key))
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
	for _, key := range others {
		if err := f.checkExtra(key, isBound); err != nil {
			return nil, err
		}
	}
	for i, p := range named {
		if !isBound[i] && p.fallback == "" {
			return nil, f.typeError("missing required argument: '%s'", p.name)
		}
	}
	return arguments, nil
}

// checkExtra refuses a keyword that no parameter has, if the schema forbids it. Where the schema is silent, it
// refuses a slip for a parameter that was not given: the server might ignore it, and answer another question.
func (f *function) checkExtra(key string, isBound []bool) error {
	if f.parameters.extras == extrasInvited || f.parameters.declaresPatternFor(key) {
		return nil
	}
	for i, p := range f.parameters.named {
		if !isBound[i] && isSlip(key, p.name) {
			return f.typeError("got an unexpected keyword argument '%s'. Did you mean '%s'?", key, p.name)
		}
	}
	if f.parameters.extras == extrasForbidden {
		return f.typeError("got an unexpected keyword argument '%s'", key)
	}
	return nil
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
