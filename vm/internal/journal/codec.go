package journal

import (
	"context"
	"reflect"
	"slices"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/live"
)

// onceCodec gives one object for the same bytes, so that what a tool returned is still what a variable has.
type onceCodec struct {
	bridge.Codec
	decoded map[string]any
	// origins has the bytes from which each object was first decoded.
	origins map[any][]byte
}

// onceLiveCodec is a onceCodec for a codec that is a live.Codec too.
type onceLiveCodec struct {
	*onceCodec
	live.Codec
}

type liveKey struct {
	class *live.Class
	ref   any
}

// DecodingOnce returns the codec for one step, its image and its replays. It is nil for nil.
func DecodingOnce(codec bridge.Codec) bridge.Codec {
	once := &onceCodec{codec, map[string]any{}, map[any][]byte{}}
	if forLive, ok := codec.(live.Codec); ok {
		return onceLiveCodec{once, forLive}
	} else if codec == nil {
		return nil
	}
	return once
}

func (c *onceCodec) Decode(ctx context.Context, data []byte) (object any, err error) {
	if object = c.decoded[string(data)]; object == nil {
		if object, err = c.Codec.Decode(ctx, data); err == nil {
			c.decoded[string(data)] = object
			c.noteOrigin(object, data)
		}
	}
	return object, err
}

func (c onceLiveCodec) DecodeLive(ctx context.Context, data []byte) (live.Instance, error) {
	instance, err := c.Codec.DecodeLive(ctx, data)
	if err == nil {
		c.noteOrigin(liveKey{instance.Class, instance.Ref}, data)
	}
	return instance, err
}

func (c *onceCodec) noteOrigin(key any, data []byte) {
	if reflect.ValueOf(key).Comparable() && c.origins[key] == nil {
		c.origins[key] = slices.Clone(data)
	}
}

func (c *onceCodec) origin(key any) []byte { return c.origins[key] }

// Identify returns bytes that tell one of a [Digest]'s objects from others, or none if the codec fails.
// One that came from a state has the bytes that it had there, and so the same ones each time that the state is resumed.
func (terms *Terms) Identify(object any) []byte {
	if codec, ok := terms.Codec.(interface{ origin(any) []byte }); ok && codec.origin(object) != nil {
		return codec.origin(object)
	}
	var data []byte
	if key, isLive := object.(liveKey); !isLive {
		data, _ = terms.Codec.Encode(terms.Context, object)
	} else if codec, ok := terms.Codec.(live.Codec); ok {
		data, _ = codec.EncodeLive(terms.Context, live.Instance{Class: key.class, Ref: key.ref})
	}
	return data
}
