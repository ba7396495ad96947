package builtins

import (
	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/algo/floatmath"
	"github.com/capy/capy/vm/internal/object"
)

func defineReductions(b *object.ModuleBuilder) {
	unary(b, "all", searchFor(false))
	unary(b, "any", searchFor(true))
	least := b.Function("min", "*args, key=, default=", extreme("min", object.OpLt))
	least.Shortcut, least.Quick = object.ShortcutMin, quickExtreme(1)
	most := b.Function("max", "*args, key=, default=", extreme("max", object.OpGt))
	most.Shortcut, most.Quick = object.ShortcutMax, quickExtreme(-1)
	b.Function("sum", "iterable, /, start=", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return Sum(t, a[0], a[1].Or(object.Int(0)))
	})
	b.RawFunction("sorted", sorted)
}

// searchFor returns the function that stops at the first item whose truth is decisive.
func searchFor(decisive bool) object.UnaryFunc {
	return func(t *object.Thread, iterable object.Value) (object.Value, error) {
		var items cursor
		err := items.open(t, iterable)
		for err == nil {
			var item object.Value
			if item, err = items.next(t); item.IsNil() {
				break
			}
			var truth bool
			if truth, err = t.Truth(item); truth == decisive {
				return object.Bool(decisive), err
			}
		}
		return object.Bool(!decisive), err
	}
}

// cursor steps through an iterable, and needs no iterator for a list or a tuple.
type cursor struct {
	list     *object.List
	items    []object.Value
	iterator object.Value
	at       int
	// window holds the last stretch that was read from a packed list.
	window []object.Value
}

// open starts a zero cursor.
func (c *cursor) open(t *object.Thread, iterable object.Value) (err error) {
	if tuple := iterable.ExactTuple(); tuple != nil {
		c.items = tuple.Items()
	} else if iterable.Kind() == object.KindList {
		c.list = iterable.ListToRead()
	} else {
		c.iterator, err = t.Iter(iterable)
		t.Hold(c.iterator)
	}
	return err
}

// openWhole is open for a reader that goes to the end, and runs no script code on numbers and strs.
func (c *cursor) openWhole(t *object.Thread, iterable object.Value) error {
	if iterable.Kind() != object.KindList {
		if c.items = t.PlainItems(iterable); c.items != nil {
			return nil
		}
	}
	return c.open(t, iterable)
}

// next returns Nil at the end and on an error.
func (c *cursor) next(t *object.Thread) (object.Value, error) {
	if !c.iterator.IsNil() {
		return t.Next(c.iterator)
	}
	items := c.items
	if c.list != nil {
		items = c.list.Items
	}
	if err := t.Tick(1); err != nil {
		return object.Nil, err
	}
	switch c.at++; {
	case c.at <= len(items):
		return items[c.at-1], nil
	case c.list != nil && c.at <= c.list.Len():
		return c.list.At(c.at - 1), nil
	}
	c.at--
	return object.Nil, nil
}

// skipInts passes over the next stretch of machine integers in a list or tuple, and returns it.
func (c *cursor) skipInts(t *object.Thread) []object.Value {
	const stride = 4096
	items := c.items
	if c.list != nil {
		items = c.list.Items
	}
	start := min(c.at, len(items))
	if c.list != nil && c.list.IsPacked() && c.list.At(0).IsInt() {
		if c.window == nil {
			c.window = make([]object.Value, stride/16)
		}
		items = c.list.Packed().Read(c.window, c.at)
	}
	end := start
	for limit := min(start+stride, len(items)); end < limit && items[end].IsInt(); {
		end++
	}
	t.Spend((end - start) >> 1)
	c.at += end - start
	return items[start:end]
}

func extreme(name string, op object.CompareOp) object.Func {
	return func(t *object.Thread, _ object.Value, a []object.Value) (_ object.Value, err error) {
		var items cursor
		key, fallback := a[0], a[1]
		switch {
		case len(a) == 2:
			return object.Nil, t.TypeErrorf("%s expected at least 1 argument, got 0", name)
		case len(a) == 3 && key.IsAbsent():
			err = items.openWhole(t, a[2])
		case len(a) == 3:
			err = items.open(t, a[2])
		case !fallback.IsNil():
			return object.Nil, t.TypeErrorf("Cannot specify a default for %s() with multiple positional arguments", name)
		default:
			items.items = a[2:]
		}
		if err != nil {
			return object.Nil, err
		}
		best, err := findExtreme(t, &items, key, op)
		if best = best.Or(fallback); best.IsNil() && err == nil {
			return object.Nil, t.ValueErrorf("%s() iterable argument is empty", name)
		}
		return best, err
	}
}

func findExtreme(t *object.Thread, items *cursor, key object.Value, op object.CompareOp) (object.Value, error) {
	var best, bestRank object.Value
	for mark := t.Mark(); ; {
		if best.IsInt() && key.IsAbsent() {
			best = extremeInt(best.Int64(), items.skipInts(t), op)
			bestRank = best
		}
		item, err := items.next(t)
		if item.IsNil() {
			return best, err
		}
		rank := item
		if !key.IsAbsent() {
			if rank, err = t.Call(key, item); err != nil {
				return object.Nil, err
			}
		}
		better := best.IsNil()
		if !better {
			if better, err = t.CompareBool(op, rank, bestRank); err != nil {
				return object.Nil, err
			}
		}
		if better {
			t.Release(mark)
			best, bestRank = t.Hold(item), t.Hold(rank)
		}
	}
}

func extremeInt(best int64, ints []object.Value, op object.CompareOp) object.Value {
	least, greatest := best, best
	for _, n := range ints {
		least, greatest = min(least, n.Int64()), max(greatest, n.Int64())
	}
	if op == object.OpLt {
		return object.Int64(least)
	}
	return object.Int64(greatest)
}

// Sum returns sum(iterable, total).
func Sum(t *object.Thread, iterable, total object.Value) (object.Value, error) {
	var items cursor
	var err error
	if total.IsImmediate() {
		err = items.openWhole(t, iterable)
	} else {
		err = items.open(t, iterable)
	}
	switch {
	case err != nil:
		return object.Nil, err
	case total.IsInt():
	case total.AsStr() != nil:
		return object.Nil, t.TypeErrorf("sum() can't sum strings [use ''.join(seq) instead]")
	case total.Is(object.BytesType):
		return object.Nil, t.TypeErrorf("sum() can't sum bytes [use b''.join(seq) instead]")
	case total.Is(object.ByteArrayType):
		return object.Nil, t.TypeErrorf("sum() can't sum bytearray [use b''.join(seq) instead]")
	}
	// Each kind of total is tried once and in this order, which shows in the last digits.
	var pending object.Value
	mark := t.Mark()
	for stage := 0; ; stage++ {
		switch {
		case stage == 0 && total.IsInt():
			total, pending, err = sumInts(t, &items, total.Int64())
		case stage == 1 && total.IsFloat():
			total, pending, err = sumFloats(t, &items, total.Float())
		case stage == 2 && total.Type() == object.ComplexType:
			total, pending, err = sumComplex(t, &items, object.Self[*object.Complex](total).Number)
		case stage <= 2:
			continue
		default:
			pending, err = items.next(t)
		}
		if pending.IsNil() {
			return total, err
		}
		if total, err = t.Binary(object.OpAdd, total, pending); err != nil {
			return object.Nil, err
		}
		t.Release(mark)
		t.Hold(total)
	}
}

// sumInts returns the total so far, and the item that it could not add or Nil.
// So do sumFloats and sumComplex.
func sumInts(t *object.Thread, items *cursor, total int64) (_, pending object.Value, err error) {
	for {
		ints := items.skipInts(t)
		for i, n := range ints {
			next, fits := checked.Add(total, n.Int64())
			if !fits {
				items.at -= len(ints) - i - 1
				return object.Int64(total), n, nil
			}
			total = next
		}
		item, err := items.next(t)
		next, fits := checked.Add(total, item.Int64())
		if !fits || !item.IsInt() && !item.IsBool() {
			return object.Int64(total), item, err
		}
		total = next
	}
}

func sumFloats(t *object.Thread, items *cursor, start float64) (_, pending object.Value, err error) {
	for s := (floatmath.CompensatedSum{Total: start}); ; {
		item, err := items.next(t)
		x := item.Float()
		if !item.IsFloat() {
			if !item.IsInteger() {
				return object.Float(s.Result()), item, err
			}
			if x, err = t.ToFloat(item.Unwrap()); err != nil {
				return object.Nil, object.Nil, err
			}
		}
		s.Add(x)
	}
}

func sumComplex(t *object.Thread, items *cursor, start complex128) (_, pending object.Value, err error) {
	for re, im := (floatmath.CompensatedSum{Total: real(start)}), (floatmath.CompensatedSum{Total: imag(start)}); ; {
		item, err := items.next(t)
		if c, ok := item.Object().(*object.Complex); ok {
			re.Add(real(c.Number))
			im.Add(imag(c.Number))
			continue
		}
		if !item.IsInteger() && !item.Unwrap().IsFloat() {
			return t.NewComplex(complex(re.Result(), im.Result())), item, err
		}
		x, err := t.ToFloat(item.Unwrap())
		if err != nil {
			return object.Nil, object.Nil, err
		}
		re.Add(x)
	}
}

// sorted takes raw arguments because CPython blames sort for a wrong keyword.
func sorted(t *object.Thread, _ object.Value, args []object.Value, keywords []*object.Str) (_ object.Value, err error) {
	if given := len(args) - len(keywords); given != 1 {
		return object.Nil, t.TypeErrorf("sorted expected 1 argument, got %d", given)
	}
	key, reverse := object.Nil, false
	for i, keyword := range keywords {
		switch keyword.String() {
		case "key":
			key = args[1+i]
		case "reverse":
			reverse, err = t.Truth(args[1+i])
		default:
			err = t.UnexpectedKeyword("sort", keyword.String(), []string{"key", "reverse"})
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return sortedList(t, args[0], key, reverse)
}

func sortedList(t *object.Thread, iterable, key object.Value, reverse bool) (object.Value, error) {
	list, err := t.ToList(iterable)
	if err != nil {
		return object.Nil, err
	}
	return list.Value(), list.Sort(t, key, reverse)
}

// quickExtreme is min of two machine numbers for sign 1, and max for -1.
func quickExtreme(sign float64) object.QuickFunc {
	return func(_ *object.Thread, x, y, z object.Value) object.Value {
		a, isExactA := x.ExactFloat()
		switch b, isExactB := y.ExactFloat(); {
		case !isExactA || !isExactB || !z.IsNil():
			return object.Nil
		case sign*b < sign*a:
			return y
		}
		return x
	}
}
