// Package tool turns a host's Go function into a callable that all runs share.
// The function runs on a goroutine of its own, so that a run can end without it,
// and it only ever sees copies.
package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/internal/signature"
	"github.com/capy/capy/vm/internal/host/hostvalue"
	"github.com/capy/capy/vm/internal/object"
)

// Offload makes the coroutine that an awaited call returns, of an object that has the methods Name and Begin.
// With standsForValue, the script may await the result as often as it could the value of a plain call.
type Offload func(t *object.Thread, standsForValue bool, work object.Value) (object.Value, error)

type tool struct {
	// The Name of Tool is qualified by its module.
	bridge.Tool
	bareName string
	shape
	fn      reflect.Value
	offload Offload
	// callable is what a script gets. awaited, for a tool that is Awaitable, gives a coroutine instead.
	callable, awaited object.Value
	describe          func() *signature.Function
	// given, if set, is what the host has said of the parameters and the result.
	given *signature.Function
	// bindsToGiven says that a call must fit that.
	bindsToGiven bool
	// receiver is the host's object, if it is a method.
	receiver any
	// isListed says that it came in a Set, and so may be taken away.
	isListed bool
	// convention is zero unless it is listed.
	convention convention
}

// NewMethod returns the callable for a method of a host's object, or says what is wrong with it.
func NewMethod(kit bridge.Kit, receiver any, spec bridge.Tool, offload Offload) (object.Value, error) {
	if spec.Module != "" || spec.Awaitable {
		return object.Nil, fmt.Errorf("method %s: only a tool can be in a module or awaitable", spec.Name)
	}
	tl, err := newTool(kit, spec, offload)
	if err != nil {
		return object.Nil, err
	}
	tl.receiver = receiver
	return tl.callable, nil
}

func newTool(kit bridge.Kit, spec bridge.Tool, offload Offload) (*tool, error) {
	if err := checkNames(&spec); err != nil {
		return nil, err
	}
	tl := &tool{offload: offload, Tool: spec, bareName: spec.Name, fn: reflect.ValueOf(spec.Func)}
	if signed, ok := spec.Func.(bridge.Signed); ok {
		tl.fn, tl.given, tl.bindsToGiven = reflect.ValueOf(signed.Func), &signed.Signature, !signed.OnlyDescribes
	}
	tl.Name = signature.Qualify(spec.Module, spec.Name)
	tl.Final = tl.Final || tl.Name == capability.FinalAnswer
	var err error
	switch {
	case tl.fn.Kind() != reflect.Func || tl.fn.IsNil():
		err = errors.New("field Func must hold a function")
	case spec.Async && spec.Patient:
		err = errors.New("a tool cannot be both async and patient")
	case spec.Awaitable && (spec.Async || spec.Patient):
		err = errors.New("an awaitable tool cannot also be async or patient")
	default:
		tl.shape, err = inspect(kit, tl.fn.Type(), spec.Params)
	}
	if err != nil {
		return nil, fmt.Errorf("tool %s: %w", tl.Name, err)
	}
	tl.describe = sync.OnceValue(func() *signature.Function { return tl.signatureOf(kit) })
	if tl.callable = tl.newCallable(spec.Async); spec.Awaitable {
		tl.awaited = tl.newCallable(true)
	}
	return tl, nil
}

func (tl *tool) newCallable(isAwaited bool) object.Value {
	if tl.style == unbound {
		return object.SharedRawFunction(tl.bareName, func(t *object.Thread, _ object.Value, args []object.Value, keywords []*object.Str) (object.Value, error) {
			return tl.current(t).callUnbound(t, args, keywords, isAwaited)
		}).Value()
	}
	bound := object.SharedFunction(tl.bareName, tl.signature(), func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return tl.current(t).callBound(t, a, isAwaited)
	})
	keys := tl.respelled()
	if len(keys) == 0 {
		return bound.Value()
	}
	return object.SharedRawFunction(tl.bareName, func(t *object.Thread, self object.Value, args []object.Value, keywords []*object.Str) (object.Value, error) {
		keywords = slices.Clone(keywords)
		for i, keyword := range keywords {
			keywords[i] = cmp.Or(keys[keyword.String()], keyword)
		}
		return bound.Apply(t, self, args, keywords)
	}).Value()
}

// respelled returns the names of the parameters that Python cannot write, by the spellings that stand for them.
func (tl *tool) respelled() map[string]*object.Str {
	keys := map[string]*object.Str{}
	for _, p := range tl.parameters {
		if p.spelling != p.Name {
			keys[p.spelling] = object.Intern(p.Name)
		}
	}
	return keys
}

func (tl *tool) callUnbound(t *object.Thread, args []object.Value, keywords []*object.Str, isAwaited bool) (object.Value, error) {
	given := len(args) - len(keywords)
	arguments, err := export(t, args[:given], args[given:], func(i int) string { return keywords[i].String() })
	if err == nil && tl.bindsToGiven {
		arguments, err = tl.bindToGiven(t, arguments)
	}
	if err != nil {
		return object.Nil, err
	}
	return tl.call(t, arguments, isAwaited)
}

// bindToGiven names each argument after its parameter. A call that does not fit is not admitted, and uses no quota.
func (tl *tool) bindToGiven(t *object.Thread, given bridge.Arguments) (bridge.Arguments, error) {
	call, all := signature.Call{Positional: make([]signature.Value, len(given.Positional))}, make(bridge.Pairs, len(given.Positional))
	for i, value := range given.Positional {
		all[i].Value = value
	}
	for _, pair := range given.Keywords {
		call.Keywords, all = append(call.Keywords, pair.Key.(string)), append(all, pair)
	}
	t.Spend(len(all) * len(tl.given.Parameters) * 8)
	indexes, problem := tl.given.Bind(call)
	if problem != "" {
		return given, t.TypeErrorf("%s() %s", tl.Name, problem)
	}
	for i, index := range indexes {
		if index >= 0 {
			all[i].Key = tl.given.Parameters[index].Name
		}
	}
	return bridge.Arguments{Keywords: all}, nil
}

func (tl *tool) callBound(t *object.Thread, a []object.Value, isAwaited bool) (object.Value, error) {
	named := len(tl.parameters)
	arguments, err := export(t, a[named:], a[:named], func(i int) string { return tl.parameters[i].Name })
	if err != nil {
		return object.Nil, err
	}
	return tl.call(t, arguments, isAwaited)
}

// export copies a call's arguments to Go. A named one that is Nil was left out.
func export(t *object.Thread, positional, named []object.Value, nameOf func(int) string) (arguments bridge.Arguments, err error) {
	e := hostvalue.Exporter{Thread: t, Collects: true}
	// A __repr__ may run meanwhile, and move the stack that the arguments are on.
	all := t.HoldSlots(len(positional) + len(named))
	copy(all[copy(all, positional):], named)
	for i, v := range all {
		if v.IsNil() {
			continue
		}
		copied, err := e.Export(v)
		switch {
		case errors.Is(err, hostvalue.ErrTooLarge):
			return arguments, t.ValueErrorf("the arguments are cyclic, nested deeper than %d levels or too large to pass to a tool",
				capability.MaxResultDepth)
		case err != nil:
			return arguments, err
		case i < len(positional):
			arguments.Positional = append(arguments.Positional, copied)
		default:
			arguments.Keywords = append(arguments.Keywords, bridge.Pair{Key: nameOf(i - len(positional)), Value: copied})
		}
	}
	return arguments, nil
}

// inputs returns the Go function's arguments, but for the context.
func (tl *tool) inputs(t *object.Thread, arguments bridge.Arguments) (inputs []reflect.Value, err error) {
	switch tl.style {
	case unbound:
		return []reflect.Value{reflect.ValueOf(t.Host.Kit.Arguments(arguments))}, nil
	case inStruct:
		inputs = append(inputs, reflect.New(tl.record).Elem())
	}
	for _, p := range tl.parameters {
		var dst reflect.Value
		if tl.style == inStruct {
			dst = p.In(inputs[0])
		} else {
			dst = reflect.New(p.Type).Elem()
			inputs = append(inputs, dst)
		}
		if given, ok := arguments.Keywords.Get(p.Name); ok {
			err = tl.assign(t, dst, p.Name, given)
		} else if err = p.setDefault(dst); err != nil {
			err = t.ValueErrorf("%v", err)
		}
		if err != nil {
			return nil, err
		}
	}
	if tl.rest == nil {
		return inputs, nil
	}
	rest := reflect.New(tl.rest).Elem()
	return append(inputs, rest), tl.assign(t, rest, "", arguments.Positional)
}

// assign fills the parameter of a name, or *args if that is empty.
func (tl *tool) assign(t *object.Thread, dst reflect.Value, name string, given any) error {
	mismatch := bridge.Assign(t.Host.Kit, &t.Meter, dst, given)
	if mismatch == nil || t.Aborted() != nil {
		return t.Aborted()
	}
	class := object.TypeError
	if mismatch.OutOfRange {
		class = object.ValueError
	}
	what := "*args"
	if name != "" {
		what = "'" + name + "'"
	}
	return newException(t, class, fmt.Sprintf("%s() argument %s%s %s", tl.Name, what, mismatch.Path, mismatch.Problem))
}

// callCost is the operations charged for handing a call to a goroutine.
const callCost = 200

func (tl *tool) call(t *object.Thread, arguments bridge.Arguments, isAwaited bool) (object.Value, error) {
	calls := callsOf(t)
	arguments.Receiver = tl.receiver
	k, err := calls.admit(t, tl, arguments, 0)
	if err != nil {
		return object.Nil, err
	} else if isAwaited {
		calls.postpone(t, k)
		return tl.offload(t, tl.Awaitable, t.New(&postponedCall{name: tl.Name, arguments: arguments, id: k.id, admitted: k, step: t.Host.Journal}))
	}
	if calls.begin(t, k); k.recorded != nil {
		if err := calls.PassPauses(t); err != nil || t.Host.Journal.IsReplaying() {
			return calls.end(t, k, err)
		}
	}
	if tl.Patient {
		return calls.callPatiently(t, k)
	}
	return calls.end(t, k, t.Wait(-1, k.start(calls.Context(t))))
}

// outcome is what a call of the Go function came to, once done is closed.
type outcome struct {
	tool  *tool
	done  chan struct{}
	value any
	err   error
	// duration is only measured if isTimed is set.
	duration time.Duration
	isTimed  bool
}

func (tl *tool) newOutcome() *outcome { return &outcome{tool: tl, done: make(chan struct{})} }

func (o *outcome) start(ctx context.Context, inputs []reflect.Value) {
	if o.tool.takesContext {
		inputs = append([]reflect.Value{reflect.ValueOf(&ctx).Elem()}, inputs...)
	}
	go o.run(inputs)
}

func (o *outcome) run(inputs []reflect.Value) {
	tl, returned := o.tool, false
	defer close(o.done)
	if o.isTimed {
		defer func(began time.Time) { o.duration = time.Since(began) }(time.Now())
	}
	defer func() {
		if cause := recover(); cause != nil {
			o.err = fmt.Errorf("%s() panicked: %v", tl.Name, cause)
		} else if !returned {
			o.err = fmt.Errorf("%s() ended without returning", tl.Name)
		}
	}()
	call := tl.fn.Call
	if tl.rest != nil {
		call = tl.fn.CallSlice
	}
	results := call(inputs)
	if tl.hasValue {
		o.value = results[0].Interface()
	}
	if tl.hasFailure {
		o.err, _ = results[len(results)-1].Interface().(error)
	}
	returned = true
}

func (c *Calls) finish(t *object.Thread, k *call) (object.Value, error) {
	o := k.outcome
	// A tool that gave up because the run is over must not look like one that failed.
	if err := t.CheckClock(); err != nil {
		return object.Nil, err
	}
	result, failure := o.value, o.err
	if hostvalue.NoteCall(t); k.recorded != nil && c.Pausing != nil {
		result, failure = c.Pausing.record(t, k)
	}
	switch {
	case t.Aborted() != nil:
		return object.Nil, t.Aborted()
	case errors.Is(o.err, bridge.ErrPause):
		return object.Nil, t.Abort(capability.RefuseCall(o.tool.Name, o.err))
	case failure != nil:
		c.raised, c.failure = hostvalue.Raise(t, failure), cmp.Or(o.err, failure)
		return object.Nil, c.raised
	}
	value, err := hostvalue.Import(t, result)
	if err == nil {
		err = t.Tick(0) // an answer that passes the limit of memory must not be stored
	}
	if err == nil && o.tool.Final {
		return object.Nil, &object.FinalAnswer{Answer: value}
	}
	return value, err
}
