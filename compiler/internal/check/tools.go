package check

import (
	"strconv"
	"strings"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/compiler/internal/job"
	"github.com/capy/capy/compiler/internal/scope"
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/internal/signature"
)

// ToolCalls lists the calls of tools that cannot succeed. tools returns the signature of a qualified
// name, or nil. The analysis must have been made with AllNames.
func ToolCalls(j *job.Job, scopes *scope.Analysis, policy *capability.Policy, tools func(name string) *signature.Function) (denials []*capability.Denial) {
	var places []place
	meanings := scopes.Meanings()
	// Repeats share their hint, which is most of a finding's size.
	worded := map[string]*capability.Denial{}
	for _, m := range scopes.Mentions {
		if m.Kind != scope.Call || !j.Step() {
			continue
		}
		call := m.Node.(*syntax.Call)
		name, isImported := meanings.Of(call.Func, m.Scope)
		tool := tools(name)
		if tool == nil || isImported != (tool.Module != "") || meanings.IsDynamic && !policy.IsStaticTool(name) {
			continue
		}
		if problem := tool.Check(argumentsOf(call)); problem != "" {
			if worded[name] == nil {
				worded[name] = capability.WrongCall(name, tool.Header())
			}
			denial := *worded[name]
			denial.Message = problem
			denials, places = append(denials, &denial), append(places, place{int(call.Start), &denial})
		}
	}
	locate(j.Source, places)
	return denials
}

func argumentsOf(e *syntax.Call) (call signature.Call) {
	for _, argument := range e.Args {
		if _, isStarred := argument.(*syntax.Starred); isStarred { // the places of the rest are not known
			call.IsUnpacked = true
			break
		}
		call.Positional = append(call.Positional, valueOf(argument))
	}
	for _, k := range e.Keywords {
		if k.Arg == "" {
			call.IsUnpacked = true
		} else {
			call.Keywords, call.Named = append(call.Keywords, k.Arg), append(call.Named, valueOf(k.Value))
		}
	}
	return call
}

// valueOf returns what a literal shows of its value. e may be nil.
func valueOf(e syntax.Expr) signature.Value {
	switch e := e.(type) {
	case *syntax.Constant:
		return constantOf(e)
	case *syntax.UnaryOp:
		return unaryOf(e)
	case *syntax.JoinedStr:
		return signature.Value{Kind: "str"}
	case *syntax.List:
		return signature.Value{Kind: "list", Items: valuesOf(e.Elts)}
	case *syntax.Tuple:
		return signature.Value{Kind: "tuple", Items: valuesOf(e.Elts)}
	case *syntax.Set:
		return signature.Value{Kind: "set"}
	case *syntax.Dict:
		v := signature.Value{Kind: "dict", Keys: valuesOf(e.Keys), Items: valuesOf(e.Values)}
		for i, key := range e.Keys {
			if key == nil { // ** may replace what came before it
				clear(v.Items[:i+1])
			}
		}
		return v
	}
	return signature.Value{}
}

// unaryOf returns the value of a number with a sign.
func unaryOf(e *syntax.UnaryOp) signature.Value {
	v := valueOf(e.Operand)
	switch rest, isNegative := strings.CutPrefix(v.Text, "-"); {
	case v.Kind != "int" && v.Kind != "float" && v.Kind != "complex", e.Op != syntax.USub && e.Op != syntax.UAdd:
		return signature.Value{}
	case e.Op == syntax.UAdd, v.Text == "", v.Text == "0":
	case isNegative:
		v.Text = rest
	default:
		v.Text = "-" + v.Text
	}
	return v
}

func valuesOf(list []syntax.Expr) []signature.Value {
	values := make([]signature.Value, len(list))
	for i, e := range list {
		values[i] = valueOf(e)
	}
	return values
}

func constantOf(c *syntax.Constant) signature.Value {
	switch c.Kind {
	case syntax.NoneConst:
		return signature.Value{Kind: signature.None, Text: signature.None}
	case syntax.BoolConst:
		return signature.Value{Kind: "bool", Text: [...]string{"False", "True"}[c.Int]}
	case syntax.IntConst:
		return signature.Value{Kind: "int", Text: strconv.FormatInt(c.Int, 10)}
	case syntax.BigIntConst:
		return signature.Value{Kind: "int"}
	case syntax.FloatConst:
		return signature.Value{Kind: "float", Text: strconv.FormatFloat(c.Float, 'g', -1, 64)}
	case syntax.ImagConst:
		return signature.Value{Kind: "complex"}
	case syntax.StrConst:
		return signature.Str(c.Str)
	case syntax.BytesConst:
		return signature.Value{Kind: "bytes"}
	}
	return signature.Value{}
}
