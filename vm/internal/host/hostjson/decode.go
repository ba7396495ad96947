// Package hostjson converts between a host's JSON and the VM's values directly,
// keeping every digit and the order of keys.
package hostjson

import (
	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/jsontext"
	"github.com/capy/capy/vm/internal/algo/numfmt"
	"github.com/capy/capy/vm/internal/object"
)

// Decode returns the held value of a JSON document. A fault in it is a ValueError.
func Decode(t *object.Thread, data []byte) (object.Value, error) {
	d := decoder{t: t}
	d.Reset(data)
	// One more level is for an object that holds a run's inputs.
	value, err := d.value(capability.MaxResultDepth + 1)
	if err == nil && d.End() != nil {
		err = t.ValueErrorf("invalid JSON: %v", d.Err())
	}
	return value, err
}

type decoder struct {
	jsontext.Scanner
	t *object.Thread
}

func (d *decoder) value(levels int) (object.Value, error) {
	if err := d.t.Tick(8); err != nil {
		return object.Nil, err
	}
	switch d.Peek() {
	case '"':
		return d.str(d.Text()), nil
	case '[':
		return d.list(levels)
	case '{':
		return d.dict(levels)
	}
	switch kind, text := d.Scalar(); kind {
	case jsontext.True, jsontext.False:
		return object.Bool(kind == jsontext.True), nil
	case jsontext.Integer:
		return d.integer(object.ViewString(text))
	case jsontext.Float:
		f, err := numfmt.ParseFloat(&d.t.Meter, object.ViewString(text))
		return object.Float(f), err
	}
	return object.None, nil
}

func (d *decoder) str(text []byte) object.Value { return d.t.Hold(d.t.NewStr(object.ViewString(text))) }

func (d *decoder) integer(text string) (object.Value, error) {
	small, large, err := numfmt.ParseInt(&d.t.Meter, text, 10, 0)
	if large == nil {
		return object.Int64(small), err
	}
	return d.t.Hold(d.t.NewBigInt(large)), err
}

func (d *decoder) list(levels int) (object.Value, error) {
	list := d.t.NewList()
	mark := d.t.Mark()
	for more := d.Within(levels) && d.Open(']'); more; more = d.More(']') {
		item, err := d.value(levels - 1)
		if err == nil {
			err = list.Append(d.t, item)
		}
		if err != nil {
			return object.Nil, err
		}
		d.t.Release(mark)
	}
	return list.Value(), nil
}

func (d *decoder) dict(levels int) (object.Value, error) {
	dict := d.t.NewDict()
	mark := d.t.Mark()
	for more := d.Within(levels) && d.Open('}'); more; more = d.More('}') {
		key := d.str(d.Key())
		value, err := d.value(levels - 1)
		if err == nil {
			err = dict.Set(d.t, key, value)
		}
		if err != nil {
			return object.Nil, err
		}
		d.t.Release(mark)
	}
	return dict.Value(), nil
}
