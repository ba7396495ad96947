package capy

import (
	"context"
	"encoding/binary"
	"errors"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/live"
)

// Codec stores the host's objects in a saved state. Each object is encoded once for a state, however many
// variables have it, and decoded once. A state may be forged, so Decode must check what it is given.
// To store live objects, a codec must also be a [live.Codec].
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
// the host's objects and mounts. It fails as [Executor.Save] does, but needs no codec,
// except that it cannot copy a live object.
func (e *Executor) Fork(ctx context.Context) (*Executor, error) {
	var codec forkCodec
	state, err := e.Save(ctx, &codec)
	if err != nil {
		return nil, err
	}
	steps, err := e.steps.Fresh()
	if err != nil {
		return nil, err
	}
	return (&Executor{steps}).restored(ctx, state, &codec)
}

// forkCodec is the codec of a state that never leaves the process.
type forkCodec struct {
	objects []*Object
	classes []*live.Class
}

func listed[T any](list *[]T, item T) ([]byte, error) {
	*list = append(*list, item)
	return binary.AppendUvarint(nil, uint64(len(*list)-1)), nil
}

func listedAt[T any](list []T, data []byte) T {
	index, _ := binary.Uvarint(data)
	return list[index]
}

func (c *forkCodec) Encode(_ context.Context, object *Object) ([]byte, error) {
	return listed(&c.objects, object)
}

func (c *forkCodec) Decode(_ context.Context, data []byte) (*Object, error) {
	return listedAt(c.objects, data), nil
}

func (c *forkCodec) EncodeLive(_ context.Context, instance live.Instance) ([]byte, error) {
	if instance.Ref != nil {
		return nil, errors.New("only the host can copy a live object, so a fork needs Save and Restore with its codec")
	}
	return listed(&c.classes, instance.Class)
}

func (c *forkCodec) DecodeLive(_ context.Context, data []byte) (live.Instance, error) {
	return live.Instance{Class: listedAt(c.classes, data)}, nil
}

// untypedCodec is a codec as the VM takes it.
type untypedCodec struct{ codec Codec }

func codecOf(codec Codec) bridge.Codec {
	if codec == nil {
		return nil
	} else if forLive, ok := codec.(live.Codec); ok {
		return struct {
			untypedCodec
			live.Codec
		}{untypedCodec{codec}, forLive}
	}
	return untypedCodec{codec}
}

func (c untypedCodec) Encode(ctx context.Context, object any) ([]byte, error) {
	return c.codec.Encode(ctx, object.(*Object))
}

func (c untypedCodec) Decode(ctx context.Context, data []byte) (any, error) {
	return c.codec.Decode(ctx, data)
}
