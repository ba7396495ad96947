// Package bisect is Python's bisect module.
package bisect

import "github.com/capy/capy/vm/internal/object"

// Module is bisect.
var Module = object.NewModule("bisect", define)

var nameInsert = object.Intern("insert")

const signature = "a, x, lo=, hi=, *, key="

func define(b *object.ModuleBuilder) {
	b.Function("bisect_left", signature, bisect(false))
	b.Const("bisect", b.Function("bisect_right", signature, bisect(true)).Value())
	b.Function("insort_left", signature, insort(false))
	b.Const("insort", b.Function("insort_right", signature, insort(true)).Value())
}

func bisect(afterEqual bool) object.Func {
	return func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		at, err := search(t, a, a[1], afterEqual)
		return object.Int(at), err
	}
}

func insort(afterEqual bool) object.Func {
	return func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		rank, err := rankOf(t, a[4], a[1])
		if err != nil {
			return object.Nil, err
		}
		at, err := search(t, a, t.Hold(rank), afterEqual)
		if err != nil {
			return object.Nil, err
		}
		if list := a[0].ExactList(); list != nil {
			return object.None, list.Insert(t, at, a[1])
		}
		_, err = t.CallMethod(a[0], nameInsert, object.Int(at), a[1])
		return object.None, err
	}
}

func rankOf(t *object.Thread, key, item object.Value) (object.Value, error) {
	if key.IsAbsent() {
		return item, nil
	}
	return t.Call(key, item)
}

func bounds(t *object.Thread, a []object.Value) (low, high int, err error) {
	if low, err = t.ToIntOr(a[2], 0); err != nil {
		return 0, 0, err
	}
	switch high = -1; {
	case a[3].IsAbsent():
	case !a[3].HasIndex():
		err = t.TypeErrorf("argument should be integer or None, not '%s'", a[3].TypeName())
	default:
		high, err = t.ToIndex(a[3], object.OverflowError)
	}
	switch {
	case err != nil:
	case low < 0:
		err = t.ValueErrorf("lo must be non-negative")
	case a[0].Kind() == object.KindDict:
		err = t.TypeErrorf("dict is not a sequence")
	case high == -1:
		high, err = t.Len(a[0])
	}
	return low, high, err
}

// search returns where wanted belongs, given the arguments in a.
func search(t *object.Thread, a []object.Value, wanted object.Value, afterEqual bool) (int, error) {
	low, high, err := bounds(t, a)
	for low < high && err == nil {
		middle := low + (high-low)>>1
		var rank object.Value
		if rank, err = rankAt(t, a[0], middle, a[4]); err != nil {
			break
		}
		var isBefore bool
		if afterEqual {
			isBefore, err = t.Less(wanted, rank)
			isBefore = !isBefore
		} else {
			isBefore, err = t.Less(rank, wanted)
		}
		if t.Spend(2); isBefore {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, err
}

func rankAt(t *object.Thread, sequence object.Value, index int, key object.Value) (object.Value, error) {
	if item := sequence.ExactItem(index); !item.IsNil() {
		return rankOf(t, key, item)
	}
	if sequence.Type().Slots().GetItem == nil {
		return object.Nil, t.TypeErrorf("'%s' object does not support indexing", sequence.TypeName())
	}
	item, err := t.GetItem(sequence, object.Int(index))
	if err != nil {
		return object.Nil, err
	}
	return rankOf(t, key, item)
}
