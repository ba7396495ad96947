package scope

import (
	"slices"

	"github.com/capy/capy/compiler/internal/syntax"
)

// Some tools can be called plainly or awaited. A call of one must give a coroutine where
// its result can only be awaited, and the value itself anywhere else. This file finds the
// former: it follows what is awaited back through displays, comprehensions and variables.

// shape says whether a value is awaited itself, or is a collection of what is.
type shape uint8

const (
	single shape = iota + 1
	collection
)

// use is what is known of a variable.
type use struct {
	// reads counts its reads, and harmless those that await it or cannot tell a coroutine from a value.
	reads, harmless int
	// awaited is the shape in which it is awaited, and last is where that is last done.
	awaited shape
	last    int32
	sources []source
}

// source is an expression that goes into a variable.
type source struct {
	value syntax.Expr
	scope *Scope
	// isItem says that it becomes an item of the variable.
	isItem bool
}

type flow struct {
	a        *Analysis
	meanings *Meanings
	uses     map[variable]*use
	// groups holds the variables that are bound to task groups.
	groups map[variable]bool
}

// FindAwaited fills Awaited. The analysis must have been made with AllNames.
func (a *Analysis) FindAwaited() {
	a.Awaited = map[*syntax.Call]bool{}
	f := flow{a: a, meanings: a.Meanings(), uses: map[variable]*use{}, groups: map[variable]bool{}}
	for _, m := range a.Mentions {
		f.note(&m)
	}
	for _, m := range a.Mentions {
		switch node := m.Node.(type) {
		case *syntax.Await:
			f.follow(node.Value, m.Scope, single)
		case *syntax.Call:
			f.followArguments(node, m.Scope)
		}
	}
}

// useOf returns what is known of the variable that e names, or nil.
func (f *flow) useOf(e syntax.Expr, s *Scope) (variable, *use) {
	name, isName := e.(*syntax.Name)
	if !isName {
		return variable{}, nil
	}
	v, isKnown := s.variableOf(f.a.Mangle(s, name.ID))
	if isKnown && f.uses[v] == nil {
		f.uses[v] = &use{}
	}
	return v, f.uses[v]
}

func (f *flow) note(m *Mention) {
	switch node := m.Node.(type) {
	case *syntax.Name:
		if _, u := f.useOf(node, m.Scope); u != nil && (m.Kind == NameRead || m.Kind == NameCall) {
			u.reads++
		}
	case *syntax.Assign:
		if item, isItem := node.Targets[0].(*syntax.Subscript); isItem && len(node.Targets) == 1 {
			f.addSource(item.Value, source{node.Value, m.Scope, true}, 1)
		} else if len(node.Targets) == 1 {
			f.addSource(node.Targets[0], source{node.Value, m.Scope, false}, 0)
		}
	case *syntax.Call:
		if receiver, method := methodOf(node); (method == "append" || method == "extend") && len(node.Args) == 1 {
			f.addSource(receiver, source{node.Args[0], m.Scope, method == "append"}, 1)
		} else if method == "keys" {
			f.addSource(receiver, source{scope: m.Scope}, 1)
		} else if name, _ := f.meanings.Of(node.Func, m.Scope); name == "len" && len(node.Args) == 1 {
			f.addSource(node.Args[0], source{scope: m.Scope}, 1)
		}
	case *syntax.WithItem:
		if call, isCall := node.ContextExpr.(*syntax.Call); isCall {
			if name, _ := f.meanings.Of(call.Func, m.Scope); name == "asyncio.TaskGroup" {
				v, u := f.useOf(node.OptionalVars, m.Scope)
				f.groups[v] = u != nil
			}
		}
	}
}

// addSource records what goes into the variable that target names, if anything, and the reads that this accounts for.
func (f *flow) addSource(target syntax.Expr, from source, reads int) {
	if _, u := f.useOf(target, from.scope); u != nil {
		u.harmless, u.sources = u.harmless+reads, append(u.sources, from)
	}
}

func methodOf(call *syntax.Call) (receiver syntax.Expr, name string) {
	if callee, ok := call.Func.(*syntax.Attribute); ok {
		return callee.Value, callee.Attr
	}
	return nil, ""
}

// followArguments follows those arguments of a call that asyncio is to await.
func (f *flow) followArguments(call *syntax.Call, s *Scope) {
	name, _ := f.meanings.Of(call.Func, s)
	if receiver, method := methodOf(call); method == "create_task" {
		if v, _ := f.useOf(receiver, s); f.groups[v] {
			name = "asyncio.create_task"
		}
	}
	first := call.Args[:min(len(call.Args), 1)]
	switch name {
	case "asyncio.gather":
		f.followItems(call.Args, s)
	case "asyncio.create_task", "asyncio.ensure_future", "asyncio.wait_for", "asyncio.shield", "asyncio.run":
		f.followItems(first, s)
	case "asyncio.as_completed":
		for _, e := range first {
			f.follow(e, s, collection)
		}
	}
}

func (f *flow) followItems(items []syntax.Expr, s *Scope) {
	for _, item := range items {
		if starred, isStarred := item.(*syntax.Starred); isStarred {
			f.follow(starred.Value, s, collection)
		} else {
			f.follow(item, s, single)
		}
	}
}

// follow records that e is awaited in the given shape.
func (f *flow) follow(e syntax.Expr, s *Scope, as shape) {
	if !f.a.job.Step() {
		return
	}
	switch e := e.(type) {
	case *syntax.Name:
		f.followVariable(e, s, as)
	case *syntax.IfExp:
		f.follow(e.Body, s, as)
		f.follow(e.OrElse, s, as)
	case *syntax.Call:
		if as == single {
			f.a.Awaited[e] = true
		} else if receiver, method := methodOf(e); method == "values" {
			f.follow(receiver, s, collection)
		}
	default:
		if as == collection {
			f.followCollection(e, s)
		}
	}
}

func (f *flow) followCollection(e syntax.Expr, s *Scope) {
	switch e := e.(type) {
	case *syntax.List:
		f.followItems(e.Elts, s)
	case *syntax.Tuple:
		f.followItems(e.Elts, s)
	case *syntax.Dict:
		for i, value := range e.Values {
			if e.Keys[i] != nil {
				f.follow(value, s, single)
			}
		}
	case *syntax.ListComp:
		f.follow(e.Elt, f.a.Of(e, Body), single)
	case *syntax.GeneratorExp:
		f.follow(e.Elt, f.a.Of(e, Body), single)
	case *syntax.DictComp:
		f.follow(e.Value, f.a.Of(e, Body), single)
	case *syntax.BinOp:
		if e.Op == syntax.Add {
			f.follow(e.Left, s, collection)
			f.follow(e.Right, s, collection)
		}
	}
}

// followVariable follows what goes into a variable, once all its reads have turned out to be harmless.
func (f *flow) followVariable(e *syntax.Name, s *Scope, as shape) {
	_, u := f.useOf(e, s)
	if u == nil || u.awaited != 0 && u.awaited != as {
		return
	}
	u.harmless, u.awaited, u.last = u.harmless+1, as, max(u.last, e.End)
	if u.harmless != u.reads {
		return
	}
	// What is assigned after the last await is for a later step to read.
	sources := slices.DeleteFunc(u.sources, func(from source) bool { return from.value == nil || from.value.Pos().Start > u.last })
	u.sources = nil
	for _, from := range sources {
		if !from.isItem {
			f.follow(from.value, from.scope, as)
		} else if as == collection {
			f.follow(from.value, from.scope, single)
		}
	}
}
