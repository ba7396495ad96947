package json

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/algo/numfmt"
	"github.com/capy/capy/vm/internal/object"
)

var (
	nameItems   = object.Intern("items")
	nameSort    = object.Intern("sort")
	nameAddNote = object.Intern("add_note")
)

const (
	longText   = 512
	maxPresize = 64 << 10
)

// encoder writes one value.
type encoder struct {
	t   *object.Thread
	out object.Builder

	skipKeys, ensureASCII, checkCircular, allowNaN, sortKeys, indented bool

	indent, itemSeparator, keySeparator string
	fallback                            object.Value // the default function, or None

	level    int
	presized bool
	// open holds the containers being written, if checkCircular.
	open []object.Value
	// cuts, if there is one, gathers the offsets at which iterencode's chunks end.
	cuts        *object.List
	lastCutOnly bool
}

func (e *encoder) encode(v object.Value) (object.Value, error) {
	e.out = e.t.NewBuilder()
	if err := e.value(v); err != nil {
		e.out.Close()
		return object.Nil, err
	}
	if e.presized {
		stateOf(e.t).lastSize = e.out.Len()
	}
	return e.out.Str()
}

// presize makes room at once for a text as long as the last long one, since programs write many alike.
func (e *encoder) presize() {
	e.presized = true
	size := min(stateOf(e.t).lastSize, maxPresize)
	e.out.Grow(size + size/16 - e.out.Len())
}

func (e *encoder) cut() {
	if e.cuts != nil {
		e.addCut()
	}
}

func (e *encoder) addCut() {
	if e.out.Len() == 0 {
		return
	}
	offset := object.Int(e.out.Len())
	if n := len(e.cuts.Items); n > 0 && (e.lastCutOnly || e.cuts.Items[n-1] == offset) {
		e.cuts.Items[n-1] = offset
	} else if err := e.cuts.Append(e.t, offset); err != nil {
		_ = e.t.Abort(err) // the next Tick returns it
	}
}

func (e *encoder) value(v object.Value) error {
	if err := e.t.Tick(4); err != nil {
		return err
	}
	switch plain := v.Unwrap(); plain.Kind() {
	case object.KindStr:
		return e.quote(plain.ExactStr().String())
	case object.KindInt:
		e.out.AddInt(plain.Int64())
	case object.KindFloat:
		return e.float(plain.Float())
	case object.KindNone:
		e.out.Add("null")
	case object.KindBool:
		e.out.Add(strconv.FormatBool(plain == object.True))
	case object.KindBigInt:
		return e.out.AddRepr(plain)
	default:
		e.cut()
		return e.nested(v)
	}
	return nil
}

func (e *encoder) float(f float64) error {
	var room [32]byte
	digits := numfmt.AppendFloatRepr(room[:0], f)
	switch {
	case !math.IsNaN(f) && !math.IsInf(f, 0):
		e.out.AddBytes(digits)
	case !e.allowNaN:
		return e.t.ValueErrorf("Out of range float values are not JSON compliant: %s", string(digits))
	case f > 0:
		e.out.Add("Infinity")
	case f < 0:
		e.out.Add("-Infinity")
	default:
		e.out.Add("NaN")
	}
	return e.t.Tick(16)
}

// isScalar reports whether v leads to no other values.
func isScalar(v object.Value) bool {
	switch v.Unwrap().Kind() {
	case object.KindStr, object.KindInt, object.KindBigInt, object.KindFloat, object.KindBool, object.KindNone:
		return true
	}
	return false
}

// markOpen refuses a value that is inside itself.
func (e *encoder) markOpen(v object.Value) error {
	if !e.checkCircular {
		return nil
	}
	e.t.Spend(len(e.open) / 4)
	if slices.Contains(e.open, v) {
		return e.t.ValueErrorf("Circular reference detected")
	}
	if e.open == nil {
		e.open = make([]object.Value, 0, 4)
	}
	e.open = append(e.open, v)
	return nil
}

func (e *encoder) markClosed() {
	if e.checkCircular {
		e.open = e.open[:len(e.open)-1]
	}
}

// nested writes a value that may lead to others.
func (e *encoder) nested(v object.Value) (err error) {
	t := e.t
	if err := e.markOpen(v); err != nil {
		return err
	}
	if !e.presized && e.out.Len() > longText {
		e.presize()
	}
	if err := e.out.Err(); err != nil {
		return err
	}
	if err := t.Enter(); err != nil {
		return err
	}
	switch v.Unwrap().Kind() {
	case object.KindList, object.KindTuple:
		err = e.array(v)
	case object.KindDict:
		err = e.object(v)
	default:
		err = e.converted(v)
	}
	t.Leave()
	e.markClosed()
	return err
}

// release lets go of what was held since mark, but not of the builder's memory.
func (e *encoder) release(mark object.Mark) {
	scratch := e.t.ScratchMark()
	e.t.Release(mark)
	e.t.ReleaseScratch(scratch)
}

func notSerializable(t *object.Thread, v object.Value) error {
	return t.TypeErrorf("Object of type %s is not JSON serializable", v.Type().Name())
}

// replacement returns what the default function makes of v.
func (e *encoder) replacement(v object.Value) (object.Value, error) {
	if data, err := e.t.AsData(v); err != nil || !data.IsNone() {
		return data, err
	}
	if e.fallback.IsAbsent() {
		return object.Nil, notSerializable(e.t, v)
	}
	return e.t.Call(e.fallback, v)
}

func (e *encoder) converted(v object.Value) error {
	defer e.release(e.t.Mark())
	replacement, err := e.replacement(v)
	if err != nil {
		return err
	}
	if err := e.value(e.t.Hold(replacement)); err != nil {
		return e.note(err, v, object.Nil)
	}
	return nil
}

// note tells an exception which item of v was being written, or that v itself was.
func (e *encoder) note(err error, v, item object.Value) error {
	exception := object.Catch(err, object.BaseException)
	if exception == nil || object.Catch(err, object.RecursionError) != nil {
		return err
	}
	e.t.Hold(exception.Value())
	name, place := v.Type().QualifiedName(), "object"
	if module := v.Type().ModuleName(); module != "builtins" && module != "__main__" && module != "" {
		name = module + "." + name
	}
	if !item.IsNil() {
		place = "item " + e.t.Describe(item)
	}
	_, failed := e.t.CallMethod(exception.Value(), nameAddNote, e.t.NewStr("when serializing "+name+" "+place))
	return cmp.Or(failed, err)
}

func (e *encoder) newline() {
	if e.indented {
		e.out.AddByte('\n')
		e.out.AddRepeated(e.indent, e.level)
		e.t.Spend(checked.Size(e.level, len(e.indent)) / 16)
	}
}

func (e *encoder) separate(first bool) {
	if !first {
		e.out.Add(e.itemSeparator)
		e.t.Spend(len(e.itemSeparator) / 16)
	}
	e.newline()
}

func (e *encoder) close(bracket byte, empty bool) {
	if e.level--; !empty {
		e.newline()
		e.cut()
	}
	e.out.AddByte(bracket)
	e.cut()
}

func (e *encoder) array(v object.Value) error {
	items := v
	if v.Kind() == object.KindInstance {
		defer e.release(e.t.Mark())
		list, err := e.t.Collect(v)
		if err != nil {
			return err
		}
		items = list.Value()
	}
	e.out.AddByte('[')
	e.level++
	for i := 0; ; i++ {
		// A default function may change the list.
		item := items.ExactItem(i)
		if item.IsNil() {
			e.close(']', i == 0)
			return nil
		}
		e.separate(i == 0)
		if err := e.value(item); err != nil {
			return e.note(err, v, object.Int(i))
		}
		e.cut()
	}
}

func (e *encoder) object(v object.Value) error {
	d := v.AsDict()
	if d.Len() == 0 && v.Kind() == object.KindDict {
		e.out.Add("{}")
		return nil
	}
	e.out.AddByte('{')
	e.cut()
	e.level++
	written := 0
	if v.Kind() == object.KindDict && !e.sortKeys {
		for at := d.NextAt(0); at >= 0; at = d.NextAt(at + 1) {
			key, value := d.EntryAt(at)
			if err := e.member(v, key, value, &written); err != nil {
				return err
			}
		}
	} else if err := e.listedMembers(v, &written); err != nil {
		return err
	}
	e.close('}', written == 0)
	return nil
}

type member struct {
	key   *object.Str
	value object.Value
}

// maxQuickSort is the most keys that are sorted in one step.
const maxQuickSort = 32

// listedMembers writes a dict whose keys are to be sorted, or that may have its own items method.
func (e *encoder) listedMembers(v object.Value, written *int) error {
	t := e.t
	var room [maxQuickSort]member
	if members := quickMembers(v.ExactDict(), room[:0]); members != nil {
		t.Spend(4 * len(members))
		for _, m := range members {
			if err := e.member(v, m.key.Value(), m.value, written); err != nil {
				return err
			}
		}
		return nil
	}
	defer e.release(t.Mark())
	items, err := e.itemsOf(v)
	if err != nil {
		return err
	}
	list, err := t.Collect(items)
	for i := 0; err == nil && i < len(list.Items); i++ {
		var key, value object.Value
		if key, value, err = e.splitItem(list.Items[i]); err == nil {
			err = e.member(v, key, value, written)
		}
	}
	return err
}

// itemsOf returns the items of a dict, held, in the order in which they are written.
func (e *encoder) itemsOf(v object.Value) (object.Value, error) {
	view, err := e.t.CallMethod(v, nameItems)
	if e.t.Hold(view); err != nil || !e.sortKeys {
		return view, err
	}
	items, err := e.t.Collect(view)
	if err != nil {
		return object.Nil, err
	}
	_, err = e.t.CallMethod(items.Value(), nameSort)
	return items.Value(), err
}

func (e *encoder) splitItem(item object.Value) (key, value object.Value, err error) {
	pair := item.AsTuple()
	if pair == nil || pair.Len() != 2 {
		return object.Nil, object.Nil, e.t.ValueErrorf("items must return 2-tuples")
	}
	return pair.At(0), pair.At(1), nil
}

// quickMembers returns the sorted members of a small dict with short str keys, or else nil.
func quickMembers(d *object.Dict, members []member) []member {
	if !object.FastPaths || d == nil || d.Len() > maxQuickSort {
		return nil
	}
	for at := d.NextAt(0); at >= 0; at = d.NextAt(at + 1) {
		key, value := d.EntryAt(at)
		name := key.ExactStr()
		if name == nil || name.Len() > 256 {
			return nil
		}
		i := len(members)
		for members = append(members, member{}); i > 0 && members[i-1].key.String() > name.String(); i-- {
			members[i] = members[i-1]
		}
		members[i] = member{name, value}
	}
	return members
}

// key writes what comes before a member's value, and reports false if the member is to be skipped.
func (e *encoder) key(key object.Value, written *int) (isWritten bool, err error) {
	plain := key.Unwrap()
	if !isScalar(plain) {
		if e.skipKeys {
			return false, e.t.Tick(2)
		}
		return false, e.t.TypeErrorf("keys must be str, int, float, bool or None, not %s", key.TypeName())
	}
	e.separate(*written == 0)
	e.cut()
	*written++
	if name := plain.ExactStr(); name != nil {
		err = e.quote(name.String())
	} else {
		e.out.AddByte('"')
		err = e.value(plain)
		e.out.AddByte('"')
	}
	if err != nil {
		return false, err
	}
	e.cut()
	e.out.Add(e.keySeparator)
	e.t.Spend(len(e.keySeparator) / 16)
	e.cut()
	return true, nil
}

func (e *encoder) member(container, key, value object.Value, written *int) error {
	if isWritten, err := e.key(key, written); !isWritten {
		return err
	}
	if err := e.value(value); err != nil {
		return e.note(err, container, key)
	}
	e.cut()
	return nil
}
