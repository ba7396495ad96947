package capy

import (
	"context"
	"encoding/binary"

	"github.com/capy/capy/internal/bridge"
)

// Codec stores the host's objects in a saved state. Each object is encoded once for a state, however many
// variables have it, and decoded once. A state may be forged, so Decode must check what it is given.
type Codec interface {
	Encode(ctx context.Context, object *Object) ([]byte, error)
	Decode(ctx context.Context, data []byte) (*Object, error)
}

// Save returns all that the steps have left: variables, functions, classes, suspended generators, the state of
// modules, and files in memory. Any later release can restore it, in any process. The executor does not change.
//
// What cannot be saved is an [*UnsavableError], as any [Object] is if codec is nil. The limit of time applies.
func (e *Executor) Save(ctx context.Context, codec Codec) ([]byte, error) {
	return e.steps.Save(ctx, codecOf(codec))
}

// Restore replaces all that the steps have left with a state that [Executor.Save] returned. The executor keeps its
// own policy, limits and tools, and they apply to the state. After an error the executor is as it was.
//
// The error is a [*StateError], a [*Denial] of something in the state, or a [*LimitError].
func (e *Executor) Restore(ctx context.Context, state []byte, codec Codec) error {
	return e.steps.Restore(ctx, state, codecOf(codec))
}

// Restore returns a new executor that has a saved state, as [Executor.Restore] gives it one.
func (r *Runtime) Restore(ctx context.Context, state []byte, codec Codec) (*Executor, error) {
	return r.NewExecutor().restored(ctx, state, codec)
}

func (e *Executor) restored(ctx context.Context, state []byte, codec Codec) (*Executor, error) {
	if err := e.Restore(ctx, state, codec); err != nil {
		return nil, err
	}
	return e, nil
}

// Fork returns an executor that has e's tools, limits and state. The two then share only
// the host's objects and mounts. It fails as [Executor.Save] does, but needs no codec.
func (e *Executor) Fork(ctx context.Context) (*Executor, error) {
	var objects objectList
	state, err := e.Save(ctx, &objects)
	if err != nil {
		return nil, err
	}
	steps, err := e.steps.Fresh()
	if err != nil {
		return nil, err
	}
	return (&Executor{steps}).restored(ctx, state, &objects)
}

// objectList is the codec of a state that never leaves the process.
type objectList []*Object

func (l *objectList) Encode(_ context.Context, object *Object) ([]byte, error) {
	*l = append(*l, object)
	return binary.AppendUvarint(nil, uint64(len(*l)-1)), nil
}

func (l *objectList) Decode(_ context.Context, data []byte) (*Object, error) {
	index, _ := binary.Uvarint(data)
	return (*l)[index], nil
}

// untypedCodec is a codec as the VM takes it.
type untypedCodec struct{ codec Codec }

func codecOf(codec Codec) bridge.Codec {
	if codec == nil {
		return nil
	}
	return untypedCodec{codec}
}

func (c untypedCodec) Encode(ctx context.Context, object any) ([]byte, error) {
	return c.codec.Encode(ctx, object.(*Object))
}

func (c untypedCodec) Decode(ctx context.Context, data []byte) (any, error) {
	return c.codec.Decode(ctx, data)
}
