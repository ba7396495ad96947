package object

import (
	"math"
	"unsafe"
)

// Value is a Python value in two words. Machine integers, floats, booleans and
// None point at a static tag and keep their bits in n, so they never allocate.
// Anything else points at an [Object] and keeps that interface's method table
// in n. The zero Value is [Nil]. Go's == on Values is Python's "is".
type Value struct {
	p *Header
	n uint64
}

// ValueSize is the size of a Value in bytes.
const ValueSize = int(unsafe.Sizeof(Value{}))

// The sizes of the commonest objects, without their items.
const (
	strSize      = int(unsafe.Sizeof(Str{}))
	tupleSize    = int(unsafe.Sizeof(Tuple{}))
	listSize     = int(unsafe.Sizeof(List{}))
	dictSize     = int(unsafe.Sizeof(Dict{}))
	instanceSize = int(unsafe.Sizeof(Instance{}))
	setSize      = (int(unsafe.Sizeof(Set{})) + 15) &^ 15 // as Go's allocator rounds it
)

// Kind identifies the exact types that have fast paths.
type Kind uint8

// The kinds. An instance of a subclass of a builtin type is a KindInstance.
const (
	KindOther Kind = iota
	KindInt        // an int that fits in int64
	KindFloat
	KindBool
	KindNone
	KindBigInt // an int that does not fit in int64
	KindStr
	KindTuple
	KindList
	KindDict
	KindSet // set and frozenset
	KindInstance
	KindType
	KindModule
	KindBuiltin
	KindMethod
	KindFunction
	KindGenerator // generators, coroutines and asynchronous generators
	KindCell
	KindRangeIterator
	KindSequenceIterator
	KindStrIterator
	KindDictIterator
	KindEnumerator
	KindNil

	kindCount = 32
)

// Header must be the first field of every [Object]. Its zero value is right for
// any type that a module defines.
type Header struct {
	kind  Kind
	flags uint8
	mark  uint8 // the last walk that reached the object
	// place is a leaf's offset in its block, in words, or the room for items in a list's or dict's own allocation.
	place uint8
	aux   uint32 // a hash or a length, depending on the kind
}

const (
	flagShared  = 1 << iota // immutable and seen by many runs: never written, never counted
	flagDunder              // a str that is a dunder, or a callable named by one
	flagBuiltin             // a callable of the builtins namespace, which a policy may withhold
	flagPayload             // an Instance whose first slot is a builtin base's value
	flagInRepr
	flagPrivate // an iterator, str or list that only the dispatch loop has seen
	flagPacked  // a List that is a PackedList
	flagTracked // is or was among the run's Lifetimes
)

func (h *Header) header() *Header { return h }

// InitKind is for the kinds that the dispatch loop defines.
func (h *Header) InitKind(kind Kind) { h.kind = kind }

// An object is private while only the dispatch loop has seen it. There are no reference counts, so
// flagPrivate is how the loop knows that nothing else could notice a change. A private iterator is
// used again once its loop ends, a private str grows in place, and a private list may be packed as
// it grows. The flag must be cleared before a str is read for anything else, and before Go code
// gets a list's items.

// MarkPrivate notes that only one loop refers to an iterator.
func (h *Header) MarkPrivate() { h.flags |= flagPrivate }

// TakePrivate reports, once, that MarkPrivate was called.
func (h *Header) TakePrivate() bool {
	was := h.flags
	h.flags &^= flagPrivate
	return was&flagPrivate != 0
}

// IsShared reports whether many runs see the object, so that it must not change.
func (h *Header) IsShared() bool { return h.flags&flagShared != 0 }

// Object is a Python object on the heap: a pointer to a struct that starts with
// a [Header].
type Object interface {
	header() *Header
	// Type returns the object's Python class.
	Type() *Type
	// Walk reports every value that the object refers to, and the bytes that it owns
	// outside its struct. Most objects leave it to their Header.
	Walk(w *Walker)
}

var (
	intTag   = Header{kind: KindInt, flags: flagShared}
	floatTag = Header{kind: KindFloat, flags: flagShared}
	boolTag  = Header{kind: KindBool, flags: flagShared}
	noneTag  = Header{kind: KindNone, flags: flagShared}
)

// The constants.
var (
	// Nil is no value at all: an unbound name, an absent argument, a miss, the
	// end of an iterator. It must never reach a script.
	Nil   = Value{}
	None  = Value{p: &noneTag}
	False = Value{p: &boolTag}
	True  = Value{p: &boolTag, n: 1}
)

// Int returns n as an int.
func Int(n int) Value { return Value{&intTag, uint64(n)} }

// Int64 returns n as an int.
func Int64(n int64) Value { return Value{&intTag, uint64(n)} }

// Float returns f as a float.
func Float(f float64) Value { return Value{&floatTag, math.Float64bits(f)} }

// Bool returns b as a bool.
func Bool(b bool) Value {
	var n uint64
	if b {
		n = 1
	}
	return Value{&boolTag, n}
}

// objectWords is the layout of an Object interface. Method tables are never
// freed or moved, so the collector need not see the pointer to one.
type objectWords struct {
	methods uintptr
	data    *Header
}

// Ref returns an existing object as a Value. A new one goes through [Thread.New].
func Ref(o Object) Value {
	v := ref(o)
	if v.p != o.header() {
		panic("object: Header must be the first field")
	}
	return v
}

func ref(o Object) Value {
	words := (*objectWords)(unsafe.Pointer(&o))
	return Value{words.data, uint64(words.methods)}
}

// Object returns the object that v points at, or nil for Nil and for the values
// that have none. It does not look inside an instance of a subclass: see [As].
func (v Value) Object() Object {
	if v.p == nil || v.IsImmediate() {
		return nil
	}
	return v.object()
}

func (v Value) object() Object {
	var o Object
	words := (*objectWords)(unsafe.Pointer(&o))
	words.methods, words.data = uintptr(v.n), v.p
	return o
}

// IsImmediate reports whether v, which must not be Nil, is a machine number, a bool or None.
func (v Value) IsImmediate() bool { return v.p.kind-KindInt <= KindNone-KindInt }

// As returns the native object of type T behind v, which may be an instance of
// a subclass. T may be an interface.
func As[T any](v Value) (T, bool) {
	o, ok := v.Unwrap().Object().(T)
	return o, ok
}

// Self is As for the receiver of a method or slot, whose type is checked already.
func Self[T any](v Value) T { return v.Unwrap().Object().(T) }

// Kind returns v's kind.
func (v Value) Kind() Kind {
	if v.p == nil {
		return KindNil
	}
	return v.p.kind
}

// BoundKind is Kind for a value that cannot be Nil.
func (v Value) BoundKind() Kind { return v.p.kind }

// Pointer returns the address of v's object, for the dispatch loop to convert
// after it has checked the kind.
func (v Value) Pointer() unsafe.Pointer { return unsafe.Pointer(v.p) }

// IsNil reports whether v is no value at all.
func (v Value) IsNil() bool { return v.p == nil }

// IsNone reports whether v is None.
func (v Value) IsNone() bool { return v.p == &noneTag }

// IsAbsent reports whether an optional argument was left out or is None.
func (v Value) IsAbsent() bool { return v.p == nil || v.p == &noneTag }

// Or returns v, or fallback if v is Nil.
func (v Value) Or(fallback Value) Value {
	if v.p == nil {
		return fallback
	}
	return v
}

// IsInt reports whether v is exactly an int and fits in int64.
func (v Value) IsInt() bool { return v.p == &intTag }

// IsFloat reports whether v is exactly a float.
func (v Value) IsFloat() bool { return v.p == &floatTag }

// IsBool reports whether v is True or False.
func (v Value) IsBool() bool { return v.p == &boolTag }

// Int64 returns the number in a value for which IsInt or IsBool holds.
func (v Value) Int64() int64 { return int64(v.n) }

// Float returns the number in a value for which IsFloat holds.
func (v Value) Float() float64 { return math.Float64frombits(v.n) }

// SetInt64 stores an int, skipping the pointer write when one is there already.
func (v *Value) SetInt64(n int64) {
	if v.p != &intTag {
		v.p = &intTag
	}
	v.n = uint64(n)
}

// Unwrap returns the builtin value inside an instance of a subclass of a builtin
// type, and any other value as it is.
func (v Value) Unwrap() Value {
	if v.p != nil && v.p.flags&flagPayload != 0 {
		return *(*Instance)(unsafe.Pointer(v.p)).first
	}
	return v
}

func (v Value) pointerIf(kind Kind) unsafe.Pointer {
	if v.p != nil && v.p.kind == kind {
		return unsafe.Pointer(v.p)
	}
	return nil
}

// ExactStr returns v's string if its type is exactly str, or nil.
func (v Value) ExactStr() *Str { return (*Str)(v.pointerIf(KindStr)) }

// ExactTuple returns v's tuple if its type is exactly tuple, or nil.
func (v Value) ExactTuple() *Tuple { return (*Tuple)(v.pointerIf(KindTuple)) }

// ExactList returns v's list if its type is exactly list, or nil.
func (v Value) ExactList() *List {
	l := (*List)(v.pointerIf(KindList))
	if l != nil && l.flags&(flagPacked|flagPrivate) != 0 {
		l.expose()
	}
	return l
}

// Packed returns the whole of a list for which IsPacked holds.
func (l *List) Packed() *PackedList { return (*PackedList)(unsafe.Pointer(l)) }

// word returns the word that holds a bit, which must be within the room.
func (p *PackedList) word(bit uint64) *uint64 {
	return (*uint64)(unsafe.Add(unsafe.Pointer(p.first), bit>>6*wordSize))
}

func (p *PackedList) words() []uint64 { return unsafe.Slice(p.first, wordsFor(p.room, p.widthLog)) }

// ExactDict returns v's dict if its type is exactly dict, or nil.
func (v Value) ExactDict() *Dict { return (*Dict)(v.pointerIf(KindDict)) }

// PlainDict returns the dict in a dict, a defaultdict or the like, or nil. v must not be Nil.
func (v Value) PlainDict() *Dict {
	if v.p.kind == KindDict {
		return (*Dict)(unsafe.Pointer(v.p))
	} else if v.p.kind == KindInstance && (*Instance)(unsafe.Pointer(v.p)).shape.class.hasPlainItems {
		return (*Dict)(unsafe.Pointer((*Instance)(unsafe.Pointer(v.p)).first.p))
	}
	return nil
}

// AsStr returns the string in a str or an instance of a subclass, or nil.
func (v Value) AsStr() *Str { return (*Str)(v.Unwrap().pointerIf(KindStr)) }

// AsTuple returns the tuple in a tuple or an instance of a subclass, or nil.
func (v Value) AsTuple() *Tuple { return (*Tuple)(v.Unwrap().pointerIf(KindTuple)) }

// AsList returns the list in a list or an instance of a subclass, or nil.
func (v Value) AsList() *List { return v.Unwrap().ExactList() }

// AsDict returns the dict in a dict or an instance of a subclass, or nil.
func (v Value) AsDict() *Dict { return (*Dict)(v.Unwrap().pointerIf(KindDict)) }

// AsType returns v if it is a class, or nil.
func (v Value) AsType() *Type { return (*Type)(v.pointerIf(KindType)) }

// AsInstance returns v if it is an Instance, or nil.
func (v Value) AsInstance() *Instance { return (*Instance)(v.pointerIf(KindInstance)) }

// AsBuiltin returns v if it is a Builtin, or nil.
func (v Value) AsBuiltin() *Builtin { return (*Builtin)(v.pointerIf(KindBuiltin)) }

// AsMethod returns v if it is a bound method, or nil.
func (v Value) AsMethod() *Method { return (*Method)(v.pointerIf(KindMethod)) }

// AsCell returns v if it is a cell, or nil.
func (v Value) AsCell() *Cell { return (*Cell)(v.pointerIf(KindCell)) }

func (v Value) exactBigInt() *BigInt { return (*BigInt)(v.pointerIf(KindBigInt)) }

// valuesAt returns the n values that start at first.
func valuesAt(first *Value, n uint32) []Value { return unsafe.Slice(first, n) }

// Slot returns the i-th slot, which the instance's shape must cover.
func (in *Instance) Slot(i int32) *Value {
	return (*Value)(unsafe.Add(unsafe.Pointer(in.first), int(i)*ValueSize))
}

// At returns the i-th item, which must exist.
func (tuple *Tuple) At(i int) Value {
	return *(*Value)(unsafe.Add(unsafe.Pointer(tuple.first), i*ValueSize))
}

// ViewString returns b as a string without copying. The bytes must not change
// while the string is in use.
func ViewString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// TakePlain returns the next key and value, if IsPlain holds. It makes no call.
func (it *DictIterator) TakePlain() *[2]Value {
	it.place++
	it.left--
	return (*[2]Value)(unsafe.Pointer(&it.dict.entries[it.place-1].key))
}

func (d *Dict) positionOfEntry(entry *dictEntry) int {
	return int((uintptr(unsafe.Pointer(entry)) - uintptr(unsafe.Pointer(unsafe.SliceData(d.entries)))) / unsafe.Sizeof(*entry))
}

// in reads the field from the object that starts at h.
func (f field) in(h *Header) Value {
	at := unsafe.Add(unsafe.Pointer(h), f.offset)
	if f.methods == 0 {
		return *(*Value)(at)
	}
	return Value{*(**Header)(at), f.methods}
}
