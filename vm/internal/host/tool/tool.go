// Package tool turns a host's Go function into a callable that all runs share.
// The function runs on a goroutine of its own, so that a run can end without it,
// and it only ever sees copies.
package tool

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/host/hostvalue"
	"github.com/capy/capy/vm/internal/object"
)

// Offload makes the coroutine that an async tool returns, which does work on a goroutine.
type Offload func(t *object.Thread, work func(context.Context) func(*object.Thread) (object.Value, error)) object.Value

type tool struct {
	bridge.Tool
	shape
	fn      reflect.Value
	offload Offload
}

// New returns the callable for a tool, or says what is wrong with it.
func New(kit bridge.Kit, spec bridge.Tool, offload Offload) (object.Value, error) {
	tl := &tool{offload: offload, Tool: spec, fn: reflect.ValueOf(spec.Func)}
	if tl.fn.Kind() != reflect.Func || tl.fn.IsNil() {
		return object.Nil, errors.New("field Func must hold a function")
	}
	if spec.Async && spec.Patient {
		return object.Nil, errors.New("a tool cannot be both async and patient")
	}
	var err error
	if tl.shape, err = inspect(kit, tl.fn.Type(), spec.Params); err != nil {
		return object.Nil, err
	}
	if tl.style == unbound {
		return object.SharedRawFunction(spec.Name, tl.callUnbound).Value(), nil
	}
	return object.SharedFunction(spec.Name, tl.signature(), tl.callBound).Value(), nil
}

func (tl *tool) callUnbound(t *object.Thread, _ object.Value, args []object.Value, keywords []*object.Str) (object.Value, error) {
	given := len(args) - len(keywords)
	arguments, err := export(t, args[:given], args[given:], func(i int) string { return keywords[i].String() })
	if err != nil {
		return object.Nil, err
	}
	return tl.call(t, arguments, []reflect.Value{reflect.ValueOf(t.Host.Kit.Arguments(arguments))})
}

func (tl *tool) callBound(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	named := len(tl.parameters)
	arguments, err := export(t, a[named:], a[:named], func(i int) string { return tl.parameters[i].Name })
	if err != nil {
		return object.Nil, err
	}
	inputs, err := tl.inputs(t, arguments)
	if err != nil {
		return object.Nil, err
	}
	return tl.call(t, arguments, inputs)
}

// export copies a call's arguments to Go. A named one that is Nil was left out.
func export(t *object.Thread, positional, named []object.Value, nameOf func(int) string) (arguments bridge.Arguments, err error) {
	e := hostvalue.Exporter{Thread: t, Collects: true}
	// A __repr__ may run meanwhile, and move the stack that the arguments are on.
	all := append(t.NewList(positional...).Items, t.NewList(named...).Items...)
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
	if tl.style == inStruct {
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
			err = tl.assign(t, dst, "argument '"+p.Name+"'", given)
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
	return append(inputs, rest), tl.assign(t, rest, "argument *args", arguments.Positional)
}

func (tl *tool) assign(t *object.Thread, dst reflect.Value, what string, given any) error {
	mismatch := bridge.Assign(t.Host.Kit, &t.Meter, dst, given)
	if mismatch == nil || t.Aborted() != nil {
		return t.Aborted()
	}
	class := object.TypeError
	if mismatch.OutOfRange {
		class = object.ValueError
	}
	return newException(t, class, fmt.Sprintf("%s() %s%s %s", tl.Name, what, mismatch.Path, mismatch.Problem))
}

// callCost is the operations charged for handing a call to a goroutine.
const callCost = 200

func (tl *tool) call(t *object.Thread, arguments bridge.Arguments, inputs []reflect.Value) (object.Value, error) {
	if err := t.Tick(callCost); err != nil {
		return object.Nil, err
	}
	calls := callsOf(t)
	if err := calls.admit(t, tl); err != nil {
		return object.Nil, err
	}
	if calls.OnCall != nil {
		calls.OnCall(tl.Name, arguments)
	}
	if tl.Async {
		return tl.offload(t, func(ctx context.Context) func(*object.Thread) (object.Value, error) {
			// A goroutine of ours also survives runtime.Goexit.
			o := tl.start(ctx, inputs)
			<-o.done
			return o.finish
		}), nil
	}
	if tl.Patient {
		return calls.callPatiently(t, tl, inputs)
	}
	return tl.await(calls.Context(t), t, inputs)
}

func (tl *tool) await(ctx context.Context, t *object.Thread, inputs []reflect.Value) (object.Value, error) {
	o := tl.start(ctx, inputs)
	if err := t.Wait(-1, o.done); err != nil {
		return object.Nil, err
	}
	return o.finish(t)
}

// outcome is what a call of the Go function came to, once done is closed.
type outcome struct {
	tool  *tool
	done  chan struct{}
	value any
	err   error
}

func (tl *tool) start(ctx context.Context, inputs []reflect.Value) *outcome {
	if tl.takesContext {
		inputs = append([]reflect.Value{reflect.ValueOf(&ctx).Elem()}, inputs...)
	}
	o := &outcome{tool: tl, done: make(chan struct{})}
	go o.run(inputs)
	return o
}

func (o *outcome) run(inputs []reflect.Value) {
	tl, returned := o.tool, false
	defer func() {
		if cause := recover(); cause != nil {
			o.err = fmt.Errorf("%s() panicked: %v", tl.Name, cause)
		} else if !returned {
			o.err = fmt.Errorf("%s() ended without returning", tl.Name)
		}
		close(o.done)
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

func (o *outcome) finish(t *object.Thread) (object.Value, error) {
	// A tool that gave up because the run is over must not look like one that failed.
	if err := t.CheckClock(); err != nil {
		return object.Nil, err
	}
	if o.err != nil {
		return object.Nil, callsOf(t).raise(t, o.err)
	}
	value, err := hostvalue.Import(t, o.value)
	if err == nil {
		err = t.Tick(0) // an answer that passes the limit of memory must not be stored
	}
	if err == nil && o.tool.Final {
		return object.Nil, &object.FinalAnswer{Answer: value}
	}
	return value, err
}
