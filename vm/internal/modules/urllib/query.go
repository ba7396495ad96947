package urllib

import (
	"math"
	"strings"

	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/object"
)

// queryPairs returns the items of a mapping, or a sequence of tuples as it is.
func queryPairs(t *thread, query value) (value, error) {
	items, err := t.FindAttr(query, object.Intern("items"))
	if err != nil {
		return object.Nil, err
	}
	if !items.IsNil() {
		return t.Call(items)
	}
	first := object.EmptyTuple
	n, err := t.Len(query)
	if n > 0 {
		first, err = t.GetItem(query, object.Int(0))
	}
	if object.Catch(err, object.TypeError) != nil || err == nil && first.AsTuple() == nil {
		err = t.TypeErrorf("not a valid non-string sequence or mapping object")
	}
	return query, err
}

// queryWriter builds the result of urlencode.
type queryWriter struct {
	t                             *thread
	out                           object.Builder
	quote, safe, encoding, errors value
}

func (w *queryWriter) quoted(v value) (*object.Str, error) {
	t, args := w.t, []value{v, w.safe}
	if !v.Is(object.BytesType) {
		s, err := t.ToStr(v)
		if err != nil {
			return nil, err
		}
		args = []value{t.Hold(s.Value()), w.safe, w.encoding, w.errors}
	}
	result, err := t.Call(w.quote, args...)
	if err != nil {
		return nil, err
	}
	return t.StrArg(t.Hold(result), "the result of quote_via")
}

func (w *queryWriter) add(key *object.Str, v value) error {
	s, err := w.quoted(v)
	if err != nil {
		return err
	}
	if w.out.Len() > 0 {
		w.out.AddByte('&')
	}
	w.out.Add(key.String())
	w.out.AddByte('=')
	w.out.Add(s.String())
	return w.out.Err()
}

func encodeQuery(t *thread, a []value, quote value) (value, error) {
	pairs, err := queryPairs(t, a[0])
	if err != nil {
		return object.Nil, err
	}
	spreads, err := t.Flag(a[1], false)
	if err != nil {
		return object.Nil, err
	}
	w := &queryWriter{t, t.NewBuilder(), quote, a[2].Or(object.EmptyStr), a[3].Or(object.None), a[4].Or(object.None)}
	err = t.Iterate(t.Hold(pairs), func(item value) error {
		pair, err := t.Unpack(item, 2)
		if err != nil {
			return err
		}
		v := t.Hold(pair[1])
		key, err := w.quoted(pair[0])
		if err != nil {
			return err
		}
		if !spreads || v.AsStr() != nil || v.Is(object.BytesType) || v.Type().Slots().Len == nil {
			return w.add(key, v)
		}
		return t.Iterate(v, func(element value) error { return w.add(key, element) })
	})
	if err != nil {
		return object.Nil, err
	}
	return w.out.Str()
}

// queryReader has the arguments of parse_qs.
type queryReader struct {
	query, separator               string
	isBytes, keepsBlanks, isStrict bool
	codec                          codec
}

func (r *queryReader) read(t *thread, a []value) (err error) {
	separator := a[6].Or(object.ASCIIChar('&'))
	if separator.AsStr() != nil || separator.Is(object.BytesType) {
		r.separator, err = content(t, separator)
	}
	if err != nil || r.separator == "" {
		return t.ValueErrorf("Separator must be of type string or bytes.")
	}
	r.isBytes = a[0].AsStr() == nil
	if given, err := t.Truth(a[0]); err != nil || !given {
		return err
	}
	if r.query, err = content(t, a[0]); object.Catch(err, object.TypeError) != nil {
		return t.TypeErrorf("memoryview: a bytes-like object is required, not '%s'", a[0].TypeName())
	} else if err != nil {
		return err
	}
	if r.keepsBlanks, err = t.Flag(a[1], false); err != nil {
		return err
	}
	if r.isStrict, err = t.Flag(a[2], false); err != nil {
		return err
	}
	if r.isBytes && separator.AsStr() != nil {
		if _, err := t.Encode(separator.AsStr(), "ascii", "strict"); err != nil {
			return err
		}
	} else if !r.isBytes && separator.AsStr() == nil {
		if _, err := t.Decode(separator, "ascii", "strict"); err != nil {
			return err
		}
	}
	if r.codec, err = codecOf(t, "decode", a[3], a[4], "replace"); err != nil || a[5].IsAbsent() {
		return err
	}
	return r.checkCount(t, a[5])
}

func (r *queryReader) checkCount(t *thread, most value) error {
	separators, err := text.ASCII.Count(&t.Meter, r.query, r.separator, math.MaxInt)
	if err != nil {
		return err
	}
	tooMany, err := t.Less(most, object.Int(separators+1))
	if tooMany {
		return t.ValueErrorf("Max number of fields exceeded")
	}
	return err
}

func (r *queryReader) unquote(t *thread, s string) (value, error) {
	if r.isBytes {
		return unescape(t, s, true)
	}
	decoded, err := r.codec.unquote(t, s, true)
	return t.Hold(decoded), err
}

// eachField calls visit with each name and value in a query.
func eachField(t *thread, a []value, visit func(name, item value) error) error {
	var r queryReader
	if err := r.read(t, a); err != nil || r.query == "" {
		return err
	}
	return text.Split(&t.Meter, r.query, r.separator, math.MaxInt, text.Left, func(field string) error {
		defer t.Release(t.Mark())
		rawName, rawItem, hasEquals := strings.Cut(field, "=")
		if !hasEquals && r.isStrict {
			shown, err := textOf(t, field, r.isBytes)
			if err != nil {
				return err
			}
			return t.Raisef(object.ValueError, "bad query field: %r", shown)
		}
		if field == "" || rawItem == "" && !r.keepsBlanks {
			return nil
		}
		name, err := r.unquote(t, rawName)
		if err != nil {
			return err
		}
		item, err := r.unquote(t, rawItem)
		if err != nil {
			return err
		}
		return visit(name, item)
	})
}

func parseToList(t *thread, _ value, a []value) (value, error) {
	pairs := t.NewList()
	return pairs.Value(), eachField(t, a, func(name, item value) error { return pairs.Append(t, t.NewPair(name, item)) })
}

func parseToDict(t *thread, _ value, a []value) (value, error) {
	fields := t.NewDict()
	return fields.Value(), eachField(t, a, func(name, item value) error {
		items, err := fields.Place(t, name, t.NewList().Value())
		if err != nil {
			return err
		}
		return items.ExactList().Append(t, item)
	})
}
