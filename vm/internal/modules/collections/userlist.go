package collections

import "github.com/capy/capy/vm/internal/object"

type userListClass struct{}

func (userListClass) Define(b *object.TypeBuilder) {
	defineMutableWrapper(b)
	defineComparisons(b)
	asList := converting(object.ListType)
	defineSequenceArithmetic(b, asList)
	b.Init("def initlist=", func(t *object.Thread, self object.Value, a []object.Value) error {
		source, err := unwrapped(t, UserListType, a[0])
		items := t.NewList()
		if err == nil && !source.IsAbsent() {
			err = items.Extend(t, source)
		}
		if err != nil {
			return err
		}
		return t.SetAttr(self, nameData, items.Value())
	})
	dataMethod(b, "__getitem__", "i", func(t *object.Thread, self, data object.Value, a []object.Value) (object.Value, error) {
		if a[0].AsSlice() != nil {
			return rewrapping(dataItem)(t, self, data, a)
		}
		return t.GetItem(data, a[0])
	})
	dataMethod(b, "__iadd__", "other", unwrapping(UserListType, asList(inPlaceOperator(object.OpAdd))))
	dataMethod(b, "__imul__", "n", inPlaceOperator(object.OpMul))
	dataMethod(b, "extend", "other", unwrapping(UserListType, forwarded("extend")))
	for _, m := range [][2]string{
		{"append", "item"}, {"insert", "i, item"}, {"pop", "i="}, {"remove", "item"}, {"clear", ""},
		{"count", "item"}, {"index", "item, *args"}, {"reverse", ""},
	} {
		dataMethod(b, m[0], m[1], forwarded(m[0]))
	}
	forwardAll(b, "sort")
	b.Method("copy", "def ", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return like(t, self, self)
	})
}
