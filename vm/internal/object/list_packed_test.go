package object

import (
	"reflect"
	"testing"
)

// The collector reads a packed list by the layout of the list that it was allocated as.
func TestPackedListFitsAnEmptyList(t *testing.T) {
	packed := reflect.TypeFor[PackedList]()
	if room := reflect.TypeFor[inlineList[[firstItems]Value]]().Size(); packed.Size() > room || new(pools).allocList(0).place != firstItems {
		t.Errorf("it takes %d bytes of %d", packed.Size(), room)
	}
	for field := range packed.Fields() {
		if field.Anonymous {
			continue
		}
		isPointerPlace := int(field.Offset-reflect.TypeFor[List]().Size())%ValueSize == 0
		if isPointerPlace != (field.Type.Kind() == reflect.Pointer) {
			t.Errorf("%s, a %s, is at offset %d", field.Name, field.Type, field.Offset)
		}
	}
}
