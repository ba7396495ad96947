package hostvalue

import (
	"encoding"
	"encoding/json"
	"errors"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/live"
)

// generalizer copies a Go value into the few types that a journal can write. [Import] makes the same of both.
// It makes no Python object, since that would do work in the run which a replay does not repeat.
type generalizer struct {
	// in has the depth.
	in importer
	// room is how many more bytes the copy may take.
	room int64
	// unfit says why the copy cannot be written. What follows that is left as it is, so the copy can still be imported.
	unfit error
	// err is what importing the value would raise.
	err error
}

func (g *generalizer) take(size int) bool {
	if g.room -= int64(size); g.room < 0 {
		g.unfit = errors.New("it is larger than the limit of memory")
	}
	return g.unfit == nil && g.err == nil
}

func (g *generalizer) value(v any) any {
	r := reflect.ValueOf(v)
	if !g.take(itemMemory) {
		return v
	} else if v == nil || r.Kind() == reflect.Pointer && r.IsNil() {
		return nil
	}
	kit := g.in.t.Host.Kit
	switch read := kit.Read(v); {
	case read.Kind == bridge.Tuple, read.Kind == bridge.Set, read.Kind == bridge.FrozenSet:
		return kit.Make(bridge.Value{Kind: read.Kind, Items: g.list(r)})
	case read.Kind == bridge.Dict:
		return g.dict(read.Pairs)
	case read.Kind != "" && (read.Kind != bridge.Object || read.Object != nil):
		return v
	}
	switch v := v.(type) {
	case *big.Int, time.Time, time.Duration, *live.Class, live.NotImplemented, live.Method:
		return v
	case big.Int:
		return &v
	case live.Typed:
		return live.Typed{Class: v.Class, Args: g.optional(v.Args)}
	case live.Instance:
		g.requireClass(v.Class)
		v.Value, v.Fields = g.value(v.Value), g.optional(v.Fields)
		return v
	case *live.Error:
		return g.exception(*v)
	case *live.Lent, live.Argument:
		g.unfit = errors.New("it refers to an object of the script's")
		return v
	case json.Number:
		return json.RawMessage(v)
	case json.Marshaler:
		if r.Kind() != reflect.Pointer || bridge.SpecialName(kit, r.Type().Elem()) == "" {
			return append(json.RawMessage{}, g.marshalled(v.MarshalJSON)...)
		}
	case encoding.TextMarshaler:
		return string(g.marshalled(v.MarshalText))
	}
	return g.byKind(r)
}

func (g *generalizer) requireClass(class *live.Class) {
	if class == nil {
		_, g.err = classFor(g.in.t, nil)
	}
}

func (g *generalizer) marshalled(marshal func() ([]byte, error)) []byte {
	text, err := marshal()
	if g.take(len(text)); err != nil {
		g.err = g.in.t.ValueErrorf("%s", wtf8.Repair(err.Error()))
	}
	return text
}

func (g *generalizer) byKind(r reflect.Value) any {
	switch kind := r.Kind(); {
	case r.CanInt():
		return r.Int()
	case r.CanUint() && int64(r.Uint()) >= 0:
		return int64(r.Uint())
	case r.CanUint():
		return new(big.Int).SetUint64(r.Uint())
	case r.CanFloat():
		return r.Float()
	case r.CanComplex():
		return r.Complex()
	case kind == reflect.Bool:
		return r.Bool()
	case kind == reflect.String:
		return r.String()
	case bridge.IsBytes(r.Type()):
		g.take(r.Len())
		return slices.Clone(r.Bytes()) // an iterator may use its buffer again
	case kind == reflect.Pointer:
		if g.err = g.in.t.Enter(); g.err == nil {
			defer g.in.t.Leave()
		}
		return g.value(r.Elem().Interface())
	case kind == reflect.Slice, kind == reflect.Array:
		if int64(r.Len()) > g.room/itemMemory && !g.take(r.Len()*itemMemory) {
			return r.Interface()
		}
		return g.list(r)
	case kind == reflect.Map:
		return g.dict(mapItems(r))
	case kind == reflect.Struct:
		return g.dict(g.in.fields.Pairs(g.in.t.Host.Kit, r))
	case kind == reflect.Func && r.Type().CanSeq() && !r.IsNil():
		return g.sequence(r)
	}
	_, g.err = g.in.byKind(r)
	return nil
}

// enter goes a level deeper, and returns what undoes that.
func (g *generalizer) enter() (leave func()) {
	outer := g.in
	if g.err == nil {
		g.in, g.err = outer.inside()
	}
	return func() { g.in = outer }
}

func (g *generalizer) list(r reflect.Value) []any {
	defer g.enter()()
	items := make([]any, r.Len())
	for i := 0; i < len(items) && g.err == nil; i++ {
		items[i] = g.value(r.Index(i).Interface())
	}
	return items
}

func (g *generalizer) optional(items []any) []any {
	if items == nil {
		return nil
	}
	return g.list(reflect.ValueOf(items))
}

// sequence cannot leave the rest of an iterator for later, so one that does not fit ends the run.
func (g *generalizer) sequence(r reflect.Value) []any {
	defer g.enter()()
	items := []any{}
	for item := range r.Seq() {
		if items = append(items, g.value(item.Interface())); g.room < 0 {
			g.err = g.in.t.Exceed(capability.Memory)
		} else if g.err == nil {
			g.err = g.in.t.Tick(1)
		}
		if g.err != nil {
			break
		}
	}
	return items
}

func (g *generalizer) dict(pairs bridge.Pairs) any {
	defer g.enter()()
	copied := make(bridge.Pairs, len(pairs))
	for i := 0; i < len(pairs) && g.err == nil; i++ {
		copied[i] = bridge.Pair{Key: g.value(pairs[i].Key), Value: g.value(pairs[i].Value)}
	}
	return g.in.t.Host.Kit.Make(bridge.Value{Kind: bridge.Dict, Pairs: copied})
}

func (g *generalizer) exception(e live.Error) *live.Error {
	g.requireClass(e.Class)
	e.Args, e.Attributes = g.optional(e.Args), maps.Clone(e.Attributes)
	defer g.enter()()
	for _, name := range slices.Sorted(maps.Keys(e.Attributes)) {
		e.Attributes[name] = g.value(e.Attributes[name])
	}
	return &e
}
