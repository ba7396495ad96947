package serve

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/jsontext"
	"github.com/capy/capy/vm/live"
)

// maxLevels allows for the deepest value, each of whose levels may be a tag, its pairs and a pair.
const maxLevels = 3*capability.MaxResultDepth + 10

// parse reads a line of JSON as nil, bool, int64, *big.Int, float64, string, []any and capy.Dict.
func parse(line []byte) (any, error) {
	var s jsontext.Scanner
	s.Reset(line)
	value := scan(&s, maxLevels)
	return value, s.End()
}

func scan(s *jsontext.Scanner, levels int) any {
	switch s.Peek() {
	case '"':
		return string(s.Text())
	case '[':
		items := []any{}
		for more := s.Within(levels) && s.Open(']'); more; more = s.More(']') {
			items = append(items, scan(s, levels-1))
		}
		return items
	case '{':
		members := capy.Dict{}
		for more := s.Within(levels) && s.Open('}'); more; more = s.More('}') {
			key := string(s.Key())
			members = append(members, capy.Item{Key: key, Value: scan(s, levels-1)})
		}
		return members
	}
	switch kind, text := s.Scalar(); kind {
	case jsontext.True, jsontext.False:
		return kind == jsontext.True
	case jsontext.Integer:
		if n, err := strconv.ParseInt(string(text), 10, 64); err == nil {
			return n
		}
		n, _ := new(big.Int).SetString(string(text), 10)
		return n
	case jsontext.Float:
		f, _ := strconv.ParseFloat(string(text), 64) // out of range is infinite, as in Python
		return f
	}
	return nil
}

// member returns an object's member, or the zero value if it is absent or of another type.
func member[T any](object capy.Dict, name string) T {
	value, _ := object.Get(name)
	typed, _ := value.(T)
	return typed
}

// decoder turns wire forms into values. It gives one handle always the same object.
type decoder struct {
	handles sync.Map
	// classes has each *live.Class that the client has defined, by its number.
	classes sync.Map
}

// decode replaces the tagged objects in a parsed value, in place.
func (d *decoder) decode(value any) (_ any, err error) {
	switch v := value.(type) {
	case []any:
		for i := 0; i < len(v) && err == nil; i++ {
			v[i], err = d.decode(v[i])
		}
	case capy.Dict:
		if _, isTagged := v.Get(tagKey); isTagged {
			return d.tagged(member[string](v, tagKey), member[any](v, "v"))
		}
		for i := 0; i < len(v) && err == nil; i++ {
			v[i].Value, err = d.decode(v[i].Value)
		}
	}
	return value, err
}

var errMalformed = errors.New("unknown tag, or the wrong content for it")

func (d *decoder) tagged(tag string, content any) (value any, err error) {
	if content, err = d.decode(content); err != nil {
		return nil, err
	}
	text, isText := content.(string)
	items, isArray := content.([]any)
	switch {
	case tag == "class":
		value, err = d.class(content)
	case tag == "method":
		value = live.Method{}
	case tag == "not_implemented":
		value = live.NotImplemented{}
	case isText:
		value, err = fromText(tag, text)
	case isArray:
		value, err = d.fromItems(tag, items)
	default:
		value, err = fromNumber(tag, content)
	}
	if err != nil {
		return nil, fmt.Errorf("a value tagged %q: %w", tag, err)
	}
	return value, nil
}

func fromNumber(tag string, content any) (any, error) {
	var microseconds int64
	if tag != "timedelta" || capy.Decode(content, &microseconds) != nil || math.Abs(float64(microseconds)) >= math.MaxInt64/1000 {
		return nil, errMalformed
	}
	return time.Duration(microseconds) * time.Microsecond, nil
}

func fromText(tag, text string) (any, error) {
	switch tag {
	case "int":
		if n, ok := new(big.Int).SetString(text, 16); ok {
			return n, nil
		}
	case "float":
		return strconv.ParseFloat(text, 64)
	case "bytes":
		return base64.StdEncoding.DecodeString(text)
	case "decimal":
		return capy.Decimal(text), nil
	case "date":
		t, err := time.Parse(dateLayout, text)
		return capy.Date{Time: t}, err
	case "time":
		t, isAware, err := parseMoment("", text)
		return capy.TimeOfDay{Time: t, Aware: isAware}, err
	case "datetime":
		t, isAware, err := parseMoment(dateLayout+"T", text)
		if isAware {
			return t, err
		}
		return capy.NaiveTime{Time: t}, err
	}
	return nil, errMalformed
}

// parseMoment reads a time of day, with an optional fraction and offset, after what prefix lays out.
func parseMoment(prefix, text string) (t time.Time, isAware bool, err error) {
	for _, zone := range []string{"Z07:00:00", "Z07:00", ""} {
		if t, err = time.ParseInLocation(prefix+time.TimeOnly+zone, text, time.UTC); err == nil {
			return t, zone != "", nil
		}
	}
	return t, false, err
}

func (d *decoder) fromItems(tag string, items []any) (any, error) {
	switch tag {
	case "tuple":
		return capy.Tuple(items), nil
	case "set":
		return capy.Set(items), nil
	case "frozenset":
		return capy.FrozenSet(items), nil
	case "dict":
		return dictOf(items)
	case "complex":
		var parts []float64
		if capy.Decode(items, &parts) == nil && len(parts) == 2 {
			return complex(parts[0], parts[1]), nil
		}
	case "handle":
		return d.handle(items)
	case "live":
		return d.instance(items)
	case "exception":
		return d.exception(items)
	case "typed":
		if class := item[string](items, 0); class != "" {
			return live.Typed{Class: class, Args: items[1:]}, nil
		}
	case "lent":
		return &live.Lent{ID: item[int64](items, 0)}, nil
	case "argument":
		return live.Argument(items), nil
	}
	return nil, errMalformed
}

func dictOf(pairs []any) (capy.Dict, error) {
	dict := make(capy.Dict, len(pairs))
	for i, item := range pairs {
		pair, _ := item.([]any)
		if len(pair) != 2 {
			return nil, errMalformed
		}
		dict[i] = capy.Item{Key: pair[0], Value: pair[1]}
	}
	return dict, nil
}

// item returns an array's item, or the zero value if it is absent or of another type.
func item[T any](items []any, i int) (typed T) {
	if i < len(items) {
		typed, _ = items[i].(T)
	}
	return typed
}

// class finds one by the client's number for it, or one of capy's by its dotted name.
func (d *decoder) class(reference any) (*live.Class, error) {
	switch reference := reference.(type) {
	case string:
		return live.Builtin(reference), nil
	case int64:
		if class, ok := d.classes.Load(reference); ok {
			return class.(*live.Class), nil
		}
	}
	return nil, errors.New("no such class was defined")
}

func (d *decoder) instance(items []any) (any, error) {
	class, err := d.class(item[any](items, 0))
	ref := item[any](items, 1)
	if _, isNumber := ref.(int64); ref != nil && !isNumber {
		return nil, errMalformed
	}
	instance := live.Instance{Class: class, Ref: ref, Value: item[any](items, 2), Fields: item[[]any](items, 3)}
	if changed := item[any](items, 4); changed != nil && err == nil {
		err = capy.Decode(changed, &instance.Changed)
	}
	return instance, err
}

func (d *decoder) exception(items []any) (any, error) {
	class, err := d.class(item[any](items, 0))
	e := &live.Error{Class: class, Message: item[string](items, 1), Args: item[[]any](items, 2), Lent: item[*live.Lent](items, 4)}
	return e, cmp.Or(err, capy.Decode(item[any](items, 3), &e.Attributes))
}

// handle reads a number, and perhaps a class name and a text.
func (d *decoder) handle(items []any) (any, error) {
	number, ok := item[any](items, 0).(int64)
	if !ok {
		return nil, errMalformed
	}
	class, text := item[string](items, 1), item[string](items, 2)
	// An object is immutable, so one that now prints otherwise needs a new one.
	if known, ok := d.handles.Load(number); ok && (text == "" || known.(*capy.Object).String() == text) {
		return known, nil
	}
	class, _, _ = strings.Cut(class, "[") // a generic class has its parameters in its name
	object, err := capy.NewObject(capy.ObjectConfig{Class: cmp.Or(class, "handle"), Repr: text, Value: number})
	if err == nil {
		d.handles.Store(number, object)
	}
	return object, err
}
