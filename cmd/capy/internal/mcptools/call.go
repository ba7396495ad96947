package mcptools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/capy/capy"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/internal/signature"
)

// function is a server's tool under its Python name.
type function struct {
	signature.Function
	server *server
	remote string
	// isWrapped says that the tool gives x as {"result": x}.
	isWrapped bool
}

func newFunction(s *server, tool listing, name string) *function {
	f := &function{Function: parametersOf(tool.InputSchema), server: s, remote: tool.Name}
	output := readDocument(tool.OutputSchema)
	result := wrappedResult(output.schema)
	if f.isWrapped = result != nil; !f.isWrapped {
		result = tool.OutputSchema
	}
	f.Name, f.Doc, f.Result = name, cmp.Or(tool.Description, tool.Title), output.typeOf(result, name+"_result", maxTypeLevels)
	return f
}

// SignatureOf returns the signature of a tool whose arguments and result have these JSON Schemas.
func SignatureOf(name string, input, output json.RawMessage) signature.Function {
	return newFunction(nil, listing{InputSchema: input, OutputSchema: output}, name).Function
}

// wrappedResult returns the schema of x if output is FastMCP's for {"result": x}, and otherwise nil.
// One FastMCP marks such a schema, and the one in MCP's Python SDK gives it a title that ends in Output.
func wrappedResult(output *schema) json.RawMessage {
	properties := childrenOf(output.Properties)
	if len(properties) != 1 || !output.WrapsResult && !strings.HasSuffix(output.Title, "Output") {
		return nil
	}
	return properties["result"]
}

func (f *function) tool() capy.Tool {
	return capy.Tool{Name: f.Name, Description: f.Doc, Awaitable: true, Func: bridge.Signed{Func: f.call, Signature: f.Function}}
}

// Watcher makes a call with send, on the call's goroutine. send does nothing if its context has ended.
type Watcher func(ctx context.Context, send func(context.Context) (any, error)) (any, error)

type watcherKey struct{}

// WithWatcher returns the context for a step whose calls are watched.
func WithWatcher(ctx context.Context, watch Watcher) context.Context {
	return context.WithValue(ctx, watcherKey{}, watch)
}

func (f *function) call(ctx context.Context, given capy.Arguments) (any, error) {
	arguments, err := f.argumentsOf(given.Keywords)
	if err != nil {
		return nil, err
	}
	if watch, ok := ctx.Value(watcherKey{}).(Watcher); ok {
		return watch(ctx, func(ctx context.Context) (any, error) { return f.send(ctx, arguments) })
	}
	return f.send(ctx, arguments)
}

func (f *function) send(ctx context.Context, arguments capy.Dict) (any, error) {
	if err := ctx.Err(); err != nil { // the SDK might send it all the same, after the watcher has said that it was not
		return nil, err
	}
	var r reply
	err := f.server.request(ctx, &r, func(ctx context.Context, session *mcp.ClientSession) error {
		_, err := session.CallTool(ctx, &mcp.CallToolParams{Name: f.remote, Arguments: arguments})
		return err
	})
	if f.server.isRenewed.Swap(false) {
		f.server.markStale()
	}
	if wire, ok := errors.AsType[*jsonrpc.Error](err); ok && len(wire.Data) > 0 && string(wire.Data) != "null" {
		err = fmt.Errorf("%w: %s", err, wire.Data)
	}
	text, isAllText := r.text()
	switch {
	case r.IsError:
		return nil, f.server.redact(fmt.Errorf("%s() failed: %s", f.Name, r.reason()))
	case err != nil:
		return nil, f.server.redact(fmt.Errorf("%s() failed on the MCP server %q: %w", f.Name, f.server.Name, err))
	case r.isStructured():
		return f.unwrap(r.StructuredContent), nil
	case isAllText:
		return text, nil
	}
	return r.Content, nil
}

func (f *function) unwrap(content json.RawMessage) json.RawMessage {
	var members map[string]json.RawMessage
	if f.isWrapped && json.Unmarshal(content, &members) == nil && members["result"] != nil {
		return members["result"]
	}
	return content
}

// argumentsOf returns what to send for a call that is bound to the signature.
func (f *function) argumentsOf(given capy.Dict) (capy.Dict, error) {
	if i := slices.IndexFunc(given, isNoMember); i >= 0 {
		return nil, capy.Raise("TypeError", "%s() argument '%s' is not JSON: use None, bool, int, finite float, str with no lone surrogate, list, and dict with str keys", f.Name, given[i].Key)
	}
	arguments := capy.Dict{}
	for _, item := range given {
		if i := slices.IndexFunc(f.Parameters, func(p signature.Parameter) bool { return p.Name == item.Key }); i >= 0 {
			if item.Key = f.Parameters[i].Key; item.Value == nil && meansAbsent(&f.Parameters[i]) {
				continue
			}
		}
		arguments = append(arguments, item)
	}
	return arguments, nil
}

// meansAbsent reports whether None leaves p out: the signature shows that as its default, and the schema has no null.
func meansAbsent(p *signature.Parameter) bool {
	return p.IsOptional && p.Default.Kind == signature.None &&
		!slices.ContainsFunc(p.Type.Choices(), func(t *signature.Type) bool { return t.Name == signature.None })
}

// CanSend reports whether a call's arguments are JSON. If they are not, the tool raises TypeError and its server hears nothing.
// Such a call is not asked about, so this must be the very test that argumentsOf makes.
func CanSend(call capy.ToolCall) bool {
	return !slices.ContainsFunc(call.Arguments.Keywords, isNoMember)
}

// isNoMember reports whether an item cannot be in a JSON object.
func isNoMember(item capy.Item) bool {
	_, isText := item.Key.(string)
	return !isText || !isJSON(item.Key) || !isJSON(item.Value)
}

func isJSON(value any) bool {
	switch v := value.(type) {
	case nil, bool, int64, *big.Int:
		return true
	case string: // many servers would replace an escaped lone surrogate, or drop the whole message
		return utf8.ValidString(v)
	case float64:
		return !math.IsNaN(v) && !math.IsInf(v, 0)
	case capy.Tuple:
		return isJSON([]any(v))
	case []any:
		return !slices.ContainsFunc(v, func(item any) bool { return !isJSON(item) })
	case capy.Dict:
		return !slices.ContainsFunc(v, isNoMember)
	}
	return false
}
