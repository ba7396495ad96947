package hostjson

import (
	"errors"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/jsontext"
	"github.com/capy/capy/vm/internal/algo/numfmt"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

var errNotJSON = errors.New("JSON cannot hold the value")

// Encode returns v as JSON, or nil if JSON cannot hold it whole. A value that is
// too large or too deep ends the run. No script code runs.
func Encode(t *object.Thread, v object.Value) ([]byte, error) {
	e := encoder{t: t}
	mark := t.Mark()
	err := e.value(v)
	t.Release(mark)
	switch {
	case errors.Is(err, errNotJSON):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return e.text, nil
}

type encoder struct {
	t       *object.Thread
	text    []byte
	charged int
	path    []object.Value // the containers that are open
}

// expect checks that n more bytes are within the limits.
func (e *encoder) expect(n int) error {
	size := len(e.text) + n
	if limit := e.t.Limits().MaxResult; limit > 0 && int64(size) > limit {
		return e.t.Exceed(capability.ResultSize)
	}
	if size <= e.charged {
		return nil
	}
	more := size + size/8 - e.charged
	e.charged += more
	return e.t.Scratch(more)
}

func (e *encoder) value(v object.Value) error {
	err := e.t.Tick(1)
	if err == nil {
		err = e.write(v.Unwrap())
	}
	if err != nil {
		return err
	}
	return e.expect(0)
}

func (e *encoder) write(v object.Value) error {
	switch v.Kind() {
	case object.KindNone:
		e.text = append(e.text, "null"...)
	case object.KindBool:
		e.text = strconv.AppendBool(e.text, v == object.True)
	case object.KindInt:
		e.t.Spend(4)
		e.text = strconv.AppendInt(e.text, v.Int64(), 10)
	case object.KindBigInt:
		return e.bigInt(v.AsBigInt())
	case object.KindFloat:
		if math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0) {
			return errNotJSON
		}
		e.t.Spend(16)
		e.text = numfmt.AppendFloatRepr(e.text, v.Float())
	case object.KindStr:
		return e.str(v.ExactStr().String())
	case object.KindList, object.KindTuple, object.KindDict:
		return e.container(v)
	default:
		return errNotJSON
	}
	return nil
}

func (e *encoder) bigInt(n *big.Int) error {
	err := e.expect(n.BitLen() / 10 * 3)
	if err == nil {
		spec := numfmt.NumberSpec('d')
		e.text, err = numfmt.AppendBigInt(&e.t.Meter, e.text, n, &spec, 0)
	}
	return err
}

func (e *encoder) str(text string) error {
	const piece = 64 << 10
	e.text = append(e.text, '"')
	for len(text) > 0 {
		end := min(len(text), piece)
		for end < len(text) && !wtf8.IsStart(text[end]) {
			end++
		}
		if err := e.expect(len(text)); err != nil {
			return err
		}
		if err := e.t.Tick(end / 2); err != nil {
			return err
		}
		e.text, text = jsontext.AppendEscaped(e.text, text[:end]), text[end:]
	}
	e.text = append(e.text, '"')
	return nil
}

func (e *encoder) container(v object.Value) (err error) {
	switch {
	case slices.Contains(e.path, v):
		return errNotJSON
	case len(e.path) == capability.MaxResultDepth:
		return e.t.Exceed(capability.ResultSize)
	}
	e.t.Spend(4 + len(e.path)/4)
	e.path = append(e.path, v)
	if dict := v.ExactDict(); dict != nil {
		err = e.object(dict)
	} else {
		err = e.array(v)
	}
	e.path = e.path[:len(e.path)-1]
	return err
}

func (e *encoder) array(sequence object.Value) error {
	e.text = append(e.text, '[')
	for i, item := 0, sequence.ExactItem(0); !item.IsNil(); i, item = i+1, sequence.ExactItem(i+1) {
		if i > 0 {
			e.text = append(e.text, ',')
		}
		if err := e.value(item); err != nil {
			return err
		}
	}
	e.text = append(e.text, ']')
	return nil
}

func (e *encoder) object(dict *object.Dict) error {
	e.text = append(e.text, '{')
	start := len(e.text)
	for at := dict.NextAt(0); at >= 0; at = dict.NextAt(at + 1) {
		key, value := dict.EntryAt(at)
		if key.AsStr() == nil {
			return errNotJSON
		}
		if len(e.text) > start {
			e.text = append(e.text, ',')
		}
		if err := e.value(key); err != nil {
			return err
		}
		e.text = append(e.text, ':')
		if err := e.value(value); err != nil {
			return err
		}
	}
	e.text = append(e.text, '}')
	return nil
}
