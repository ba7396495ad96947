package tool

import (
	"context"
	"reflect"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/host/hostvalue"
	"github.com/capy/capy/vm/internal/object"
)

// NewAsker returns what puts questions about an object of a class to answer. It runs as a tool
// does, but is not audited, and serves in a step's grace too, where a late answer gets printed.
func NewAsker(class string, answer func(ctx context.Context, question string, operand any) (any, error)) hostvalue.Asker {
	tl := &tool{Tool: bridge.Tool{Name: class}, shape: shape{takesContext: true, hasValue: true, hasFailure: true}, fn: reflect.ValueOf(answer)}
	return func(t *object.Thread, question string, operand any) (object.Value, error) {
		if err := t.Tick(callCost); err != nil {
			return object.Nil, err
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		return tl.await(ctx, t, []reflect.Value{reflect.ValueOf(question), reflect.ValueOf(&operand).Elem()})
	}
}
