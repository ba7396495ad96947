package object

import (
	"reflect"
	"sync"
)

// structLayout is what a walk needs to know of an object's Go type. It is read
// from the type itself, so that no size is typed by hand and no field is forgotten.
type structLayout struct {
	// methods identifies the type, as the second word of a Value does.
	methods uint64
	size    int
	fields  []field
	// isOpaque is set if the struct may refer to objects other than by those fields.
	isOpaque bool
}

// field is where a struct keeps a Value, or a pointer to an object with these methods.
type field struct {
	offset  uintptr
	methods uint64 // zero for a Value
}

// structLayouts only remembers what the types say, so runs can share it.
var structLayouts sync.Map

// layoutOf returns the layout of v's object.
func (w *Walker) layoutOf(v Value) *structLayout {
	recent := &w.layouts[v.n>>4%uint64(len(w.layouts))]
	if *recent == nil || (*recent).methods != v.n {
		*recent = learnLayout(v)
	}
	return *recent
}

func learnLayout(v Value) *structLayout {
	pointer := reflect.TypeOf(v.object())
	known, ok := structLayouts.Load(pointer)
	if !ok {
		size := int(pointer.Elem().Size())
		if size > 32 {
			size = (size + 15) &^ 15 // as Go's allocator rounds it
		}
		isOpaque := hidesReferences(pointer.Elem(), true, map[reflect.Type]bool{})
		known, _ = structLayouts.LoadOrStore(pointer, &structLayout{v.n, size, appendFields(nil, pointer.Elem(), 0), isOpaque})
	}
	return known.(*structLayout)
}

// appendFields adds the references in a part of a struct, in order. The attributes
// that a script has set come last, as they do when CPython frees an object.
func appendFields(fields []field, part reflect.Type, offset uintptr) []field {
	switch {
	case part == reflect.TypeFor[Value]():
		return append(fields, field{offset: offset})
	case pointsAtObject(part):
		return append(fields, field{offset, ref(reflect.Zero(part).Interface().(Object)).n})
	case part.Kind() == reflect.Array:
		for i := range uintptr(part.Len()) {
			fields = appendFields(fields, part.Elem(), offset+i*part.Elem().Size())
		}
	case part.Kind() == reflect.Struct:
		var attrs []field
		for i := range part.NumField() {
			if f := part.Field(i); f.Type == reflect.TypeFor[Attrs]() {
				attrs = appendFields(attrs, f.Type, offset+f.Offset)
			} else {
				fields = appendFields(fields, f.Type, offset+f.Offset)
			}
		}
		return append(fields, attrs...)
	}
	return fields
}

// pointsAtObject is false for a struct that has an object's methods only because it embeds a pointer to one.
func pointsAtObject(part reflect.Type) bool {
	if part.Kind() != reflect.Pointer || !part.Implements(reflect.TypeFor[Object]()) {
		return false
	}
	first := part.Elem()
	for first != reflect.TypeFor[Header]() && first.Kind() == reflect.Struct {
		first = first.Field(0).Type
	}
	return first == reflect.TypeFor[Header]()
}

// hidesReferences reports whether a part of an object may lead to an object that appendFields does
// not list. isDirect is set for the parts that appendFields looks at.
func hidesReferences(part reflect.Type, isDirect bool, seen map[reflect.Type]bool) bool {
	if part == reflect.TypeFor[Value]() || pointsAtObject(part) {
		return !isDirect
	}
	if !isDirect {
		if seen[part] {
			return false
		}
		seen[part] = true
	}
	switch part.Kind() {
	case reflect.Struct:
		for field := range part.Fields() {
			if hidesReferences(field.Type, isDirect, seen) {
				return true
			}
		}
	case reflect.Array:
		return hidesReferences(part.Elem(), isDirect, seen)
	case reflect.Pointer, reflect.Slice:
		return hidesReferences(part.Elem(), false, seen)
	case reflect.Map:
		return hidesReferences(part.Key(), false, seen) || hidesReferences(part.Elem(), false, seen)
	case reflect.Interface, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return true
	}
	return false
}

// Fields visits each Value and each pointer to an object in the struct being
// walked, also within its arrays and inner structs. It does not look into slices,
// maps, interfaces or other pointers.
func (w *Walker) Fields() {
	for _, f := range w.layout.fields {
		w.Value(f.in(w.current))
	}
}

// Walk serves every object that owns nothing but its struct, and keeps all its
// references where [Walker.Fields] finds them.
func (*Header) Walk(w *Walker) { w.Fields() }

// enter counts v's struct and has v report the rest.
func (w *Walker) enter(v Value) {
	if h := v.p; KindStr <= h.kind && h.kind <= KindInstance {
		// These are most of any heap, and count their own struct to save the look-up.
		v.object().Walk(w)
		return
	}
	outer, outerLayout := w.current, w.layout
	w.current, w.layout = v.p, w.layoutOf(v)
	w.Bytes(w.layout.size)
	if v.object().Walk(w); w.isCensus {
		w.account(v)
	}
	w.current, w.layout = outer, outerLayout
}
