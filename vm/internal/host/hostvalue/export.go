package hostvalue

import (
	"errors"
	"math/big"
	"slices"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/object"
)

// ErrTooLarge reports a value past the limit on a result's size or depth, as any cyclic one is.
var ErrTooLarge = errors.New("the value is too large")

const (
	// itemSize is what each value counts towards the size of a result, beside its text.
	itemSize = 8
	// itemMemory is what each takes in Go.
	itemMemory = 32
)

// Exporter copies values to Go, all within one limit on their size. The copies
// count as scratch memory.
type Exporter struct {
	Thread *object.Thread
	// Collects makes lists and dicts of the other builtin collections, and of iterators, which it uses up.
	Collects bool
	// lends lends the host what cannot be copied, as an operation on one of its objects does.
	lends bool
	size  int64
	depth int
	// instances has those of the script's that were met, so that a cycle ends.
	instances map[object.Value]*described
	// records has those of the host's whose fields are being copied.
	records map[object.Value]struct{}
	changed changeMemo
}

// Export returns a copy of v, which must be held.
func (e *Exporter) Export(v object.Value) (any, error) {
	if v.Kind() == object.KindInstance && v.Type().Has(object.StandsIn) {
		return e.instance(v)
	}
	switch plain := v.Unwrap(); plain.Kind() {
	case object.KindNone:
		return nil, e.count(0)
	case object.KindBool:
		return plain == object.True, e.count(0)
	case object.KindInt:
		return plain.Int64(), e.count(0)
	case object.KindFloat:
		return plain.Float(), e.count(0)
	case object.KindStr:
		text := plain.ExactStr().String()
		return text, e.count(len(text))
	case object.KindBigInt:
		if err := e.count(plain.AsBigInt().BitLen() / 8); err != nil {
			return nil, err
		}
		return new(big.Int).Set(plain.AsBigInt()), nil
	case object.KindList, object.KindTuple, object.KindSet, object.KindDict:
		if v != plain {
			if typed, err := e.typed(v); typed != nil || err != nil {
				return typed, err
			}
		}
		return e.container(plain)
	}
	return e.other(v)
}

func (e *Exporter) make(v bridge.Value) any { return e.Thread.Host.Kit.Make(v) }

// count charges for one value with n bytes of content.
func (e *Exporter) count(n int) error {
	e.size += int64(itemSize + n)
	if limit := e.Thread.Limits().MaxResult; limit > 0 && e.size > limit {
		return ErrTooLarge
	}
	return e.Thread.Scratch(itemMemory + n)
}

func (e *Exporter) container(v object.Value) (any, error) {
	if e.depth == capability.MaxResultDepth {
		return nil, ErrTooLarge
	}
	if err := e.count(0); err != nil {
		return nil, err
	}
	e.depth++
	defer func() { e.depth-- }()
	e.Thread.Spend(16)
	if dict := v.ExactDict(); dict != nil {
		pairs, err := e.pairs(dict)
		return e.make(bridge.Value{Kind: bridge.Dict, Pairs: pairs}), err
	}
	items, err := e.items(v)
	switch v.Type() {
	case object.TupleType:
		return e.make(bridge.Value{Kind: bridge.Tuple, Items: items}), err
	case object.SetType:
		return e.make(bridge.Value{Kind: bridge.Set, Items: items}), err
	case object.FrozenSetType:
		return e.make(bridge.Value{Kind: bridge.FrozenSet, Items: items}), err
	}
	return items, err
}

// maxPresized bounds the room that is made for items before they are counted.
const maxPresized = 1 << 10

func (e *Exporter) items(v object.Value) ([]any, error) {
	t := e.Thread
	known, _ := v.UnpackedItems()
	items := make([]any, 0, min(len(known), maxPresized))
	// An iterator copes with a __repr__ that changes the container.
	iterator, err := t.Iter(v)
	for err == nil {
		var item object.Value
		if item, err = t.Next(iterator); item.IsNil() {
			break
		}
		var exported any
		exported, err = e.Export(item)
		items = append(items, exported)
	}
	return items, err
}

func (e *Exporter) pairs(dict *object.Dict) (bridge.Pairs, error) {
	items := make(bridge.Pairs, 0, min(dict.Len(), maxPresized))
	for key, value := range dict.All() {
		var item bridge.Pair
		var err error
		if item.Key, err = e.Export(key); err != nil {
			return nil, err
		}
		if item.Value, err = e.Export(value); err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func (e *Exporter) other(v object.Value) (any, error) {
	if typed, err := e.typed(v); typed != nil || err != nil {
		return typed, err
	}
	switch o := v.Unwrap().Object().(type) {
	case *proxy:
		return o.original, e.count(0)
	case *object.Complex:
		return o.Number, e.count(itemSize)
	case *object.Bytes, *object.ByteArray:
		data, _ := v.AsBuffer()
		if err := e.count(len(data)); err != nil {
			return nil, err
		}
		return []byte(data), nil
	}
	made, err := e.fromModule(v)
	if made != nil || err != nil {
		return made, err
	}
	switch class := hostClassOf(v.AsType()); {
	case class != nil:
		return class.Class, e.count(0)
	case e.lends && (!isCollection(v) || v.Type().Slots().Next != nil):
		return e.lend(v)
	case (e.Collects || e.lends) && isCollection(v):
		return e.collection(v)
	}
	return e.opaque(v)
}

// isCollection reports whether v's class is, or derives from, a builtin one that only offers items.
func isCollection(v object.Value) bool {
	if v.AsType() != nil { // an enum is iterable
		return false
	}
	return slices.ContainsFunc(v.Type().MRO(), func(class *object.Type) bool {
		slots, module := class.Slots(), class.ModuleName()
		isText := module == "io" || module == "_io" || class.Name() == "UserString"
		return class.IsShared() && slots.Iter != nil && (slots.Len != nil || slots.Next != nil) && !isText && module != "enum"
	})
}

func (e *Exporter) collection(v object.Value) (any, error) {
	if t := e.Thread; v.Type().Has(object.Mapping) {
		dict := t.NewDict()
		if _, err := t.UpdateFromMapping(dict, v); err != nil {
			return nil, err
		}
		v = t.Hold(dict.Value())
	}
	return e.container(v)
}

// fromModule converts a time or a Decimal, and returns nil for anything else.
func (e *Exporter) fromModule(v object.Value) (any, error) {
	for _, class := range v.Type().MRO() {
		e.Thread.Spend(8)
		switch {
		case !class.IsShared():
		case class.ModuleName() == "datetime":
			if err := e.count(2 * itemSize); err != nil {
				return nil, err
			}
			return e.time(v, class.Name())
		case class.ModuleName() == "decimal" && class.Name() == "Decimal":
			text, err := class.Slots().Str(e.Thread, v)
			if err != nil {
				return nil, err
			}
			return e.make(bridge.Value{Kind: bridge.Decimal, Text: text.AsStr().String()}), e.count(text.AsStr().Len())
		}
	}
	return nil, nil
}
