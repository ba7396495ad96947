package json

import (
	"cmp"
	"math"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

const (
	keptKeys   = 256
	maxKeptKey = 64
	// keptValues is the most room for values that the stack keeps between documents.
	keptValues = 1024
	// maxSmall is the most items that a container is made with before it is charged.
	maxSmall = 1024
)

// state is what a run's decoders and encoders share.
type state struct {
	object.Header
	// stack holds the items of the containers being read, so that each is made once, at its size.
	stack *object.List
	// keys holds recent keys by hash, since documents repeat them.
	keys [keptKeys]*object.Str
	// lastSize is that of the last long text that was written.
	lastSize int
}

func stateOf(t *object.Thread) *state {
	return object.State(t, func() *state { return &state{stack: t.AllocList(0)} })
}

func (*state) Type() *object.Type { return object.ObjectType }

// hooks are a decoder's options. A function that is Nil has its default.
type hooks struct {
	objectHook, parseFloat, parseInt, parseConstant, pairsHook object.Value
	strict                                                     bool
}

// decoder reads one document.
type decoder struct {
	hooks
	*state
	t   *object.Thread
	doc *object.Str
	s   string
	at  int
	// valueMissing is set when reading failed because no value starts at d.at.
	valueMissing bool
}

func newDecoder(t *object.Thread, doc *object.Str, options hooks) decoder {
	return decoder{hooks: options, state: stateOf(t), t: t, doc: doc, s: doc.String()}
}

func (d *decoder) fail(message string, offset int) error {
	if offset > 0 {
		offset = d.doc.Index(offset)
	}
	return decodeError(d.t, message, d.doc.Value(), object.Int(offset))
}

// document reads a value with nothing but white space round it.
func (d *decoder) document() (object.Value, error) {
	d.peek()
	v, err := d.scan()
	if err == nil && d.peek() >= 0 {
		return object.Nil, d.fail("Extra data", d.at)
	}
	return v, err
}

// scan reads a value, and leaves the stack as it was: a hook may be in the middle of another document.
func (d *decoder) scan() (object.Value, error) {
	base := len(d.stack.Items)
	v, err := d.value()
	d.pop(base)
	if base == 0 && cap(d.stack.Items) > keptValues {
		d.stack.Replace(nil)
	}
	return v, err
}

func (d *decoder) pop(base int) {
	clear(d.stack.Items[base:])
	d.stack.Items = d.stack.Items[:base]
}

// peek skips white space and returns the next byte, or -1 at the end or when the run must stop.
func (d *decoder) peek() int {
	if d.at < len(d.s) && d.s[d.at] > ' ' {
		return int(d.s[d.at])
	}
	return d.skipSpace()
}

func (d *decoder) skipSpace() int {
	s, at := d.s, d.at
	for ; at < len(s); at++ {
		if c := s[at]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			d.t.Spend((at - d.at) % stringChunk / 8)
			d.at = at
			return int(c)
		}
		if (at-d.at)%stringChunk == stringChunk-1 && d.t.Tick(stringChunk/8) != nil {
			break
		}
	}
	d.at = at
	return -1
}

func (d *decoder) value() (object.Value, error) {
	if err := d.t.Tick(8); err != nil {
		return object.Nil, err
	}
	if d.at >= len(d.s) {
		return d.constant()
	}
	switch c := d.s[d.at]; {
	case c == '"':
		d.at++
		return d.str()
	case c == '{' || c == '[':
		return d.container(c)
	case isDigit(d.s, d.at) || c == '-' && isDigit(d.s, d.at+1):
		return d.number()
	case d.accept("null"):
		return object.None, nil
	case d.accept("true"):
		return object.True, nil
	case d.accept("false"):
		return object.False, nil
	}
	return d.constant()
}

func (d *decoder) accept(word string) bool {
	found := strings.HasPrefix(d.s[d.at:], word)
	if found {
		d.at += len(word)
	}
	return found
}

func (d *decoder) constant() (object.Value, error) {
	start := d.at
	var f float64
	switch {
	case d.accept("NaN"):
		f = math.NaN()
	case d.accept("Infinity"):
		f = math.Inf(1)
	case d.accept("-Infinity"):
		f = math.Inf(-1)
	default:
		d.valueMissing = true
		return object.Nil, d.fail("Expecting value", d.at)
	}
	if d.parseConstant.IsNil() {
		return object.Float(f), nil
	}
	return d.t.Call(d.parseConstant, d.t.Substr(d.doc, start, d.at))
}

func (d *decoder) container(bracket byte) (v object.Value, err error) {
	if err := d.t.Enter(); err != nil {
		return object.Nil, err
	}
	d.at++
	base := len(d.stack.Items)
	if bracket == '[' {
		if err = d.items(']'); err == nil {
			v, err = d.makeList(d.stack.Items[base:])
		}
	} else if err = d.items('}'); err == nil {
		v, err = d.makeObject(d.stack.Items[base:])
	}
	d.pop(base)
	d.t.Leave()
	return v, err
}

// items pushes the values of an array, or the keys and values of an object.
func (d *decoder) items(closer int) error {
	for next := d.peek(); next != closer; {
		if closer == '}' {
			if err := d.key(next); err != nil {
				return err
			}
		}
		v, err := d.value()
		if err == nil {
			err = d.stack.Append(d.t, v)
		}
		if err != nil {
			return err
		}
		if next = d.peek(); next == closer {
			break
		} else if next != ',' {
			return d.fail("Expecting ',' delimiter", d.at)
		}
		comma := d.at
		d.at++
		if next = d.peek(); next == ']' && closer == ']' {
			return d.fail("Illegal trailing comma before end of array", comma)
		} else if next == closer {
			return d.fail("Illegal trailing comma before end of object", comma)
		}
	}
	d.at++
	return nil
}

// key pushes a key, and moves on to its value.
func (d *decoder) key(first int) error {
	if first != '"' {
		return d.fail("Expecting property name enclosed in double quotes", d.at)
	}
	d.at++
	key, err := d.keyString()
	if err != nil {
		return err
	}
	if d.peek() != ':' {
		return d.fail("Expecting ':' delimiter", d.at)
	}
	d.at++
	d.peek()
	return d.stack.Append(d.t, key)
}

func (d *decoder) keyString() (object.Value, error) {
	end := plainRun(d.s, d.at)
	if end == d.at || end-d.at > maxKeptKey || end == len(d.s) || d.s[end] != '"' {
		return d.str()
	}
	name := d.s[d.at:end]
	d.at = end + 1
	// A cheap hash will do: a collision only costs an allocation.
	last := len(name) - 1
	slot := &d.keys[(last*37+int(name[0])*11+int(name[last/2])*5+int(name[last]))%keptKeys]
	if *slot == nil || (*slot).String() != name {
		*slot = d.t.NewStrOfLen(name, len(name)).ExactStr()
	}
	return (*slot).Value(), nil
}

func (d *decoder) makeList(items []object.Value) (object.Value, error) {
	if len(items) <= maxSmall {
		list := d.t.AllocList(len(items))
		copy(list.Items, items)
		return list.Value(), nil
	}
	defer d.t.Release(d.t.Mark())
	list := d.t.NewList()
	return list.Value(), list.AppendAll(d.t, items)
}

// makeObject takes keys and values in turn.
func (d *decoder) makeObject(items []object.Value) (made object.Value, err error) {
	t := d.t
	mark := t.Mark()
	hook := d.pairsHook
	if hook.IsNil() {
		dict := t.AllocDict(min(len(items)/2, maxSmall))
		made, hook = t.Hold(dict.Value()), d.objectHook
		for ; len(items) > 0 && err == nil; items = items[2:] {
			if err = dict.Set(t, items[0], items[1]); err == nil {
				err = t.Tick(4)
			}
		}
	} else {
		pairs := t.NewList()
		for made = pairs.Value(); len(items) > 0 && err == nil; items = items[2:] {
			pair := t.AllocTuple(2)
			copy(pair.Items(), items)
			err = cmp.Or(pairs.Append(t, pair.Value()), t.Tick(4))
		}
	}
	if err == nil && !hook.IsNil() {
		made, err = t.Call(hook, made)
	}
	t.Release(mark)
	return made, err
}
