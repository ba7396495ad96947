package object

// DictPart says what a view or an iterator shows of each entry.
type DictPart uint8

// The parts.
const (
	DictKeys DictPart = iota
	DictValues
	DictItems
)

// The classes of dict views.
var (
	DictKeysType   = NewType("dict_keys", dictViewClass{DictKeys})
	DictValuesType = NewType("dict_values", dictViewClass{DictValues})
	DictItemsType  = NewType("dict_items", dictViewClass{DictItems})

	dictViewTypes     = [...]*Type{DictKeysType, DictValuesType, DictItemsType}
	dictIteratorTypes = [...]*Type{
		NewIteratorType("dict_keyiterator"), NewIteratorType("dict_valueiterator"), NewIteratorType("dict_itemiterator"),
	}
	dictReverseIteratorTypes = [...]*Type{
		NewIteratorType("dict_reversekeyiterator"), NewIteratorType("dict_reversevalueiterator"),
		NewIteratorType("dict_reverseitemiterator"),
	}
)

// DictView is the result of keys, values or items.
type DictView struct {
	Header
	// Owner is a dict or an instance of a subclass.
	Owner Value
	Part  DictPart
}

// NewDictView returns a view of a dict or of an instance of a subclass. It is not held.
func (t *Thread) NewDictView(owner Value, part DictPart) Value {
	t.Charge(32)
	view := Make[DictView](t)
	view.Owner, view.Part = owner, part
	return ref(view)
}

// Type returns the class for the view's part.
func (v *DictView) Type() *Type { return dictViewTypes[v.Part] }

func defineDictViews(b *TypeBuilder) {
	for part, name := range []string{"keys", "values", "items"} {
		b.Method(name, "", func(t *Thread, self Value, _ []Value) (Value, error) {
			return t.NewDictView(self, DictPart(part)), nil
		})
	}
	defineDictIteration(b, DictKeys, Value.AsDict)
}

func defineDictIteration(b *TypeBuilder, part DictPart, dictOf func(self Value) *Dict) {
	b.Iter = func(t *Thread, self Value) (Value, error) {
		return ref(t.NewDictIterator(dictOf(self), part, false)), nil
	}
	b.Method("__reversed__", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		return ref(t.NewDictIterator(dictOf(self), part, true)), nil
	})
}

type dictViewClass struct{ part DictPart }

func viewedDict(view Value) *Dict { return Self[*DictView](view).Owner.AsDict() }

func (class dictViewClass) Define(b *TypeBuilder) {
	b.NoConstructor()
	defineDictIteration(b, class.part, viewedDict)
	b.Len = func(_ *Thread, self Value) (int, error) { return viewedDict(self).Len(), nil }
	b.Getter("mapping", func(t *Thread, self Value) (Value, error) {
		return t.NewMappingProxy(Self[*DictView](self).Owner), nil
	})
	b.Repr = func(t *Thread, self Value) (Value, error) {
		items, err := t.Collect(self)
		if err != nil {
			return Nil, err
		}
		return t.ReprItems(self, &items.Items, self.TypeName()+"([", "])", "...")
	}
	if class.part == DictValues {
		return
	}
	b.Contains, b.Compare = dictViewContains, dictViewCompare
	b.Binary(OpAnd, dictViewIntersection)
	b.Binary(OpOr, dictViewOperator((*Set).Update))
	b.Binary(OpSub, dictViewOperator((*Set).differenceUpdate))
	b.Binary(OpXor, dictViewSymmetricDifference)
	b.Method("isdisjoint", "other, /", func(t *Thread, self Value, a []Value) (Value, error) {
		other := a[0]
		if size, ok := setLikeLen(other); ok && size > viewedDict(self).Len() {
			self, other = other, self
		}
		disjoint, err := containsAll(t, self, other, false)
		return Bool(disjoint), err
	})
}

func dictViewContains(t *Thread, self, item Value) (bool, error) {
	view := Self[*DictView](self)
	if view.Part == DictKeys {
		value, err := view.Owner.AsDict().Get(t, item)
		return !value.IsNil(), err
	}
	pair := item.AsTuple()
	if pair == nil || pair.Len() != 2 {
		return false, nil
	}
	value, err := view.Owner.AsDict().Get(t, pair.At(0))
	if value.IsNil() {
		return false, err
	}
	return t.Equal(value, pair.At(1))
}

// setLikeView returns v if it is a view of keys or items, or nil.
func setLikeView(v Value) *DictView {
	if view, ok := As[*DictView](v); ok && view.Part != DictValues {
		return view
	}
	return nil
}

func setLikeLen(v Value) (int, bool) {
	if s := v.AsSet(); s != nil {
		return s.live, true
	}
	if setLikeView(v) != nil {
		return viewedDict(v).Len(), true
	}
	return 0, false
}

// containsAll reports whether the answer to "item in container" is want for all of items.
func containsAll(t *Thread, container, items Value, want bool) (bool, error) {
	all := true
	err := t.Iterate(items, func(item Value) error {
		found, err := t.Contains(container, item)
		if all = found == want; !all && err == nil {
			return Break
		}
		return err
	})
	return all, err
}

func dictViewCompare(t *Thread, self, other Value, op CompareOp) (Value, error) {
	size, ok := setLikeLen(other)
	if !ok {
		return NotImplemented, nil
	}
	return compareAsSets(op, viewedDict(self).Len(), size, func(flipped bool) (bool, error) {
		if flipped {
			return containsAll(t, self, other, true)
		}
		return containsAll(t, other, self, true)
	})
}

// dictViewOperator returns the operator that updates a set of its left operand.
func dictViewOperator(update setUpdater) BinaryFunc {
	return func(t *Thread, left, right Value) (Value, error) {
		if view := setLikeView(left); view != nil && view.Part == DictKeys && view.Owner.Kind() == KindDict {
			left = view.Owner
		}
		result := t.NewSet()
		if err := result.Update(t, left); err != nil {
			return Nil, err
		}
		return result.Value(), update(result, t, right)
	}
}

func dictViewIntersection(t *Thread, view, other Value) (Value, error) {
	if setLikeView(view) == nil {
		view, other = other, view
	}
	size := viewedDict(view).Len()
	if other.Type() == SetType && size <= other.AsSet().live {
		return setResult(other.AsSet().intersection(t, view))
	}
	if setLikeView(other) != nil && viewedDict(other).Len() > size {
		view, other = other, view
	}
	result := t.NewSet()
	return result.Value(), result.addWhere(t, other, view, true)
}

// addWhere adds those of items for which the answer to "item in view" is want.
func (s *Set) addWhere(t *Thread, items, view Value, want bool) error {
	return t.Iterate(items, func(item Value) error {
		if found, err := dictViewContains(t, view, item); found != want || err != nil {
			return err
		}
		return s.Add(t, item)
	})
}

func dictViewSymmetricDifference(t *Thread, left, right Value) (Value, error) {
	if !left.Is(DictItemsType) || !right.Is(DictItemsType) {
		return dictViewOperator((*Set).symmetricDifferenceUpdate)(t, left, right)
	}
	// Items that both sides have need not be hashable.
	result := t.NewSet()
	if err := result.addWhere(t, right, left, false); err != nil {
		return Nil, err
	}
	return result.Value(), result.addWhere(t, left, right, false)
}

// DictIterator iterates over one part of a dict's entries.
type DictIterator struct {
	Header
	dict *Dict // nil once finished
	// place parts what has been seen from what has not, in the dict's layout.
	place, size, left int
	// guess is the position that place stood for at the last step.
	guess   int32
	part    DictPart
	reverse bool
}

// NewDictIterator returns an iterator that is not held.
func (t *Thread) NewDictIterator(d *Dict, part DictPart, reverse bool) *DictIterator {
	t.Charge(48)
	it := Make[DictIterator](t)
	it.kind, it.dict, it.size, it.left, it.part, it.reverse = KindDictIterator, d, d.Len(), d.Len(), part, reverse
	if reverse {
		it.place = d.endPlace()
	}
	return it
}

// Type returns the class for the iterator's part and direction.
func (it *DictIterator) Type() *Type {
	if it.reverse {
		return dictReverseIteratorTypes[it.part]
	}
	return dictIteratorTypes[it.part]
}

// Remaining returns the number of entries left.
func (it *DictIterator) Remaining() int {
	if it.dict == nil || it.dict.Len() != it.size {
		return 0
	}
	return it.left
}

// Next returns the next key, value or item.
func (it *DictIterator) Next(t *Thread) (Value, error) {
	entry, err := it.step(t)
	if entry == nil {
		return Nil, err
	}
	return entry.part(t, it.part), nil
}

func (entry *dictEntry) part(t *Thread, part DictPart) Value {
	switch part {
	case DictKeys:
		return entry.key
	case DictValues:
		return entry.value
	}
	t.Spend(4)
	return t.NewPair(entry.key, entry.value)
}

// NextPair returns the next key and value, if the iterator is over items.
func (it *DictIterator) NextPair(t *Thread) (key, value Value, ok bool, err error) {
	if it.part != DictItems {
		return Nil, Nil, false, nil
	}
	entry, err := it.step(t)
	if entry == nil {
		return Nil, Nil, true, err
	}
	return entry.key, entry.value, true, nil
}

// Part returns what the iterator gives of each entry.
func (it *DictIterator) Part() DictPart { return it.part }

// IsPlain reports whether TakePlain may be called: there is a next entry, and the dict has never lost a key.
func (it *DictIterator) IsPlain() bool {
	d := it.dict
	return d != nil && it.left > 0 && !it.reverse && d.layout == nil && int(d.live) == it.size && it.size == len(d.entries) && it.place < it.size
}

// Fill gives the next keys, values or items, as far as none was deleted.
func (it *DictIterator) Fill(t *Thread, room []Value) int {
	if it.reverse || it.Remaining() == 0 {
		return 0
	}
	at := it.position()
	entries, n := it.dict.entries[at:], 0
	for limit := min(len(room), len(entries), it.left); n < limit && !entries[n].key.IsNil(); n++ {
		room[n] = entries[n].part(t, it.part)
	}
	if it.left -= n; n > 0 {
		it.pass(at + n - 1)
	}
	return n
}

// position returns the first position from the iterator's place on.
func (it *DictIterator) position() int {
	return max(it.dict.positionFrom(it.place, int(it.guess)), int(it.dict.first))
}

// pass moves the iterator beyond the entry at a position.
func (it *DictIterator) pass(at int) {
	if it.place, it.guess = it.dict.placeOfEntry(at), int32(at); !it.reverse {
		it.place++
		it.guess++
	}
}

func (it *DictIterator) step(t *Thread) (*dictEntry, error) {
	d := it.dict
	if d == nil {
		return nil, nil
	}
	if d.Len() != it.size {
		it.size = -1
		return nil, t.Errorf(RuntimeError, "dictionary changed size during iteration")
	}
	if at := it.place; d.layout == nil && !it.reverse && it.left > 0 && at < len(d.entries) && !d.entries[at].key.IsNil() {
		it.place, it.left = at+1, it.left-1
		return &d.entries[at], nil
	}
	at, stride := it.position(), 1
	if it.reverse && it.place > d.endPlace() {
		at = -1 // the table has shrunk from under it
	} else if it.reverse {
		at, stride = at-1, -1
	}
	for ; at >= int(d.first) && at < len(d.entries); at += stride {
		entry := &d.entries[at]
		if entry.key.IsNil() {
			t.Spend(1)
			continue
		}
		if it.left == 0 {
			it.dict = nil
			return nil, t.Errorf(RuntimeError, "dictionary keys changed during iteration")
		}
		it.pass(at)
		it.left--
		return entry, nil
	}
	it.dict = nil
	return nil, nil
}
