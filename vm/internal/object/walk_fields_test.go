package object

import (
	"reflect"
	"slices"
	"testing"
)

type everyShape struct {
	Header
	Attrs
	first  Value
	absent *List
	inner  struct{ pair [2]Value }
	text   *Str
	// The walk must not take these for references.
	number *int
	bits   uint64
}

func (*everyShape) Type() *Type { return ObjectType }

func TestWalkDerivesSizeAndReferences(t *testing.T) {
	cell := func() Value { return Ref(&Cell{Header: Header{kind: KindCell}}) }
	o := &everyShape{first: cell(), absent: nil, text: &Str{Header: Header{kind: KindStr}}, number: new(int), bits: 1}
	o.inner.pair = [2]Value{Int(1), cell()}
	o.dict = &Dict{Header: Header{kind: KindDict}}
	w := &Walker{listing: true}
	w.list(Ref(o))
	if want := []Value{o.first, o.inner.pair[1], Ref(o.text), Ref(o.dict)}; !slices.Equal(w.pending, want) {
		t.Errorf("visited %v, want %v", w.pending, want)
	}
	if got := SizeOf(Ref(o)); got != 96 {
		t.Errorf("the size is %d, want 96", got)
	}
}

func TestStructThatEmbedsAPointerIsNoObject(t *testing.T) {
	type borrower struct{ *Cell }
	holder := reflect.TypeFor[struct{ borrowed *borrower }]()
	if fields := appendFields(nil, holder, 0); len(fields) > 0 || !hidesReferences(holder, true, map[reflect.Type]bool{}) {
		t.Errorf("a walk would read a header where there is none: %v", fields)
	}
}
