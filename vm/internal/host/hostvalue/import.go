// Package hostvalue copies values between a host's Go and the VM. [Import] takes almost
// any Go value, and an [Exporter] gives one of a few general types. Those that package capy
// declares are made and read through the run's [bridge.Kit].
//
// What is not copied crosses by reference, on the terms of package live. A host's class becomes a
// class of the run's, whose special methods ask the host, and a script's object is lent.
package hostvalue

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/builtins"
	"github.com/capy/capy/vm/internal/host/hostjson"
	"github.com/capy/capy/vm/internal/object"
)

// Import returns a held copy of a Go value. One that has no Python form is a
// TypeError, and one that is too deep, or cyclic, a ValueError.
func Import(t *object.Thread, v any) (object.Value, error) { return importer{t: t}.value(v) }

// importer converts the values at one depth.
type importer struct {
	t     *object.Thread
	depth int
	// fields is nil outside any container.
	fields bridge.FieldCache
	// arguments are those of the operation whose outcome this is, or nil.
	arguments *object.List
}

func (in importer) value(v any) (object.Value, error) {
	if err := in.t.Tick(4); err != nil {
		return object.Nil, err
	}
	switch v := v.(type) {
	case nil:
		return object.None, nil
	case int:
		return object.Int(v), nil
	case int64:
		return object.Int64(v), nil
	case float64:
		return object.Float(v), nil
	case string:
		return in.text(v, in.str)
	case bool:
		return object.Bool(v), nil
	}
	mark := in.t.Mark()
	made, err := in.composite(v)
	if err != nil {
		return object.Nil, err
	}
	in.t.Release(mark)
	return in.t.Hold(made), nil
}

func (in importer) str(text string) object.Value { return in.t.Hold(in.t.NewStr(wtf8.Repair(text))) }

// text makes a str or bytes, but not a long one that has no room.
func (in importer) text(content string, build func(string) object.Value) (object.Value, error) {
	const long = 64 << 10
	if len(content) >= long {
		if err := in.t.Reserve(len(content)); err != nil {
			return object.Nil, err
		}
		in.t.Charge(-len(content)) // build charges for it
	}
	return build(content), nil
}

func (in importer) composite(v any) (object.Value, error) {
	r := reflect.ValueOf(v)
	if r.Kind() == reflect.Pointer && r.IsNil() {
		return object.None, nil
	}
	if made, err := in.live(v); !made.IsNil() || err != nil {
		return made, err
	}
	kit := in.t.Host.Kit
	switch read := kit.Read(v); read.Kind {
	case bridge.Tuple:
		return in.collection(object.TupleType, r)
	case bridge.Set:
		return in.collection(object.SetType, r)
	case bridge.FrozenSet:
		return in.collection(object.FrozenSetType, r)
	case bridge.Dict:
		return in.dict(read.Pairs)
	case bridge.Object:
		if read.Object != nil {
			return newProxy(in.t, v, read.Object)
		}
	case bridge.Opaque:
		return object.Nil, in.t.TypeErrorf("a script's %s object cannot be passed back to it", read.Opaque.Type)
	case bridge.Decimal:
		return construct(in.t, "decimal", "Decimal", in.str(read.Text))
	case bridge.NaiveTime:
		return construct(in.t, "datetime", "datetime", append(dateParts(read.Time), clockParts(read.Time)...)...)
	case bridge.Date:
		return construct(in.t, "datetime", "date", dateParts(read.Time)...)
	case bridge.TimeOfDay:
		if read.Aware {
			return withZone(in.t, "time", read.Time, clockParts(read.Time))
		}
		return construct(in.t, "datetime", "time", clockParts(read.Time)...)
	}
	switch v := v.(type) {
	case *big.Int:
		return in.t.NewBigInt(new(big.Int).Set(v)), nil
	case big.Int:
		return in.composite(&v)
	case Method:
		return v.Callable, nil
	case time.Time:
		return withZone(in.t, "datetime", v, append(dateParts(v), clockParts(v)...))
	case time.Duration:
		return importDuration(in.t, v)
	case json.Number:
		return hostjson.Decode(in.t, []byte(v))
	case json.Marshaler:
		if r.Kind() == reflect.Pointer && bridge.SpecialName(kit, r.Type().Elem()) != "" {
			return in.pointee(r) // a time or a Dict has a better form than its JSON
		}
		return in.marshalled(v.MarshalJSON, hostjson.Decode)
	case encoding.TextMarshaler:
		return in.marshalled(v.MarshalText, func(_ *object.Thread, text []byte) (object.Value, error) {
			return in.str(string(text)), nil
		})
	}
	return in.byKind(r)
}

// marshalled lets a type that chooses its own JSON show no more than that.
func (in importer) marshalled(marshal func() ([]byte, error), read func(*object.Thread, []byte) (object.Value, error)) (object.Value, error) {
	text, err := marshal()
	if err != nil {
		return object.Nil, in.t.ValueErrorf("%s", wtf8.Repair(err.Error()))
	}
	return read(in.t, text)
}

func (in importer) byKind(r reflect.Value) (object.Value, error) {
	switch {
	case r.CanInt():
		return object.Int64(r.Int()), nil
	case r.CanUint():
		return in.t.NewUint64(r.Uint()), nil
	case r.CanFloat():
		return object.Float(r.Float()), nil
	case r.CanComplex():
		return in.t.NewComplex(r.Complex()), nil
	case bridge.IsBytes(r.Type()):
		return in.text(object.ViewString(r.Bytes()), in.t.NewBytes)
	}
	switch r.Kind() {
	case reflect.Bool:
		return object.Bool(r.Bool()), nil
	case reflect.String:
		return in.text(r.String(), in.str)
	case reflect.Pointer:
		return in.pointee(r)
	case reflect.Slice, reflect.Array:
		return in.list(r)
	case reflect.Map:
		return in.dict(mapItems(r))
	case reflect.Struct:
		return in.dict(in.fields.Pairs(in.t.Host.Kit, r))
	case reflect.Func:
		if r.Type().CanSeq() && !r.IsNil() {
			return in.sequence(r)
		}
	}
	return object.Nil, in.t.TypeErrorf("a Go %s has no Python form", r.Type())
}

func (in importer) pointee(r reflect.Value) (object.Value, error) {
	if err := in.t.Enter(); err != nil {
		return object.Nil, err
	}
	defer in.t.Leave()
	return in.value(r.Elem().Interface())
}

// inside returns the importer for the items of a container.
func (in importer) inside() (importer, error) {
	if in.depth == capability.MaxResultDepth {
		return in, in.t.ValueErrorf("the value is cyclic, or nested deeper than %d levels", in.depth)
	}
	if in.depth++; in.fields == nil {
		in.fields = bridge.FieldCache{}
	}
	return in, nil
}

func (in importer) list(r reflect.Value) (object.Value, error) {
	in, err := in.inside()
	if err != nil {
		return object.Nil, err
	}
	list, err := in.t.ReserveList(r.Len())
	mark := in.t.Mark()
	for i := 0; i < r.Len() && err == nil; i++ {
		var item object.Value
		if item, err = in.value(r.Index(i).Interface()); err == nil {
			err = list.Append(in.t, item)
		}
		in.t.Release(mark)
	}
	return list.Value(), err
}

// sequence makes a list of what an iter.Seq yields. The meter ends one that is endless.
func (in importer) sequence(r reflect.Value) (object.Value, error) {
	in, err := in.inside()
	if err != nil {
		return object.Nil, err
	}
	s, list := in.t.Steps(), in.t.NewList()
	mark := in.t.Mark()
	for item := range r.Seq() {
		if imported := s.Keep(in.value(item.Interface())); s.Err != nil || !s.OK(list.Append(in.t, imported)) {
			break
		}
		in.t.Release(mark)
	}
	return list.Value(), s.Err
}

// items returns a held list of the copies of values.
func (in importer) items(values []any) ([]object.Value, error) {
	list, err := in.list(reflect.ValueOf(values))
	if err != nil {
		return nil, err
	}
	items, _ := list.UnpackedItems()
	return items, nil
}

func (in importer) collection(class *object.Type, r reflect.Value) (object.Value, error) {
	items, err := in.list(r)
	if err != nil {
		return object.Nil, err
	}
	return in.t.Construct(class, []object.Value{items}, nil)
}

func (in importer) dict(items bridge.Pairs) (object.Value, error) {
	in, err := in.inside()
	if err != nil {
		return object.Nil, err
	}
	dict := in.t.NewDict()
	mark := in.t.Mark()
	for _, item := range items {
		key, err := in.value(item.Key)
		if err != nil {
			return object.Nil, err
		}
		value, err := in.value(item.Value)
		if err == nil {
			err = dict.Set(in.t, key, value)
		}
		if err != nil {
			return object.Nil, err
		}
		in.t.Release(mark)
	}
	return dict.Value(), nil
}

// mapItems sorts a map by key, since Go's own order differs from run to run.
func mapItems(r reflect.Value) bridge.Pairs {
	items := make(bridge.Pairs, 0, r.Len())
	for key, value := range r.Seq2() {
		items = append(items, bridge.Pair{Key: key.Interface(), Value: value.Interface()})
	}
	slices.SortFunc(items, func(a, b bridge.Pair) int { return compareKeys(reflect.ValueOf(a.Key), reflect.ValueOf(b.Key)) })
	return items
}

func compareKeys(a, b reflect.Value) int {
	switch {
	case a.Kind() != b.Kind():
		return cmp.Compare(a.Kind(), b.Kind())
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	}
	return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
}

// construct calls a class of a built-in module, whether or not scripts may import that.
func construct(t *object.Thread, moduleName, className string, args ...object.Value) (object.Value, error) {
	class := ownMember(t, moduleName, className)
	if class.IsNil() {
		return object.Nil, t.Unsupported(moduleName + "." + className)
	}
	made, err := t.Call(class, args...)
	return t.Hold(made), err
}

// ownMember returns a member of one of capy's modules, whether or not scripts may import that, or Nil.
func ownMember(t *object.Thread, moduleName, name string) object.Value {
	member := sharedMember(t.Config.FindModule, moduleName, name)
	if member.IsNil() && moduleName != "builtins" && t.HasModule(moduleName) {
		if module, err := t.Import(moduleName); err == nil {
			member, _ = t.FindTrustedAttr(module, object.NewName(name))
		}
	}
	return member
}

// sharedMember is ownMember for what all runs share.
func sharedMember(findModule func(string) *object.ModuleDef, moduleName, name string) object.Value {
	def := builtins.Module
	if moduleName != "builtins" {
		def = findModule(moduleName)
	}
	if def == nil {
		return object.Nil
	}
	return def.Shared(object.NewName(name))
}
