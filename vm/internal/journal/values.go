package journal

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"math/big"
	"slices"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/live"
)

// form says which Go type a value has. New ones go at the end.
type form int64

const (
	noneForm form = iota
	boolForm
	intForm
	bigForm
	floatForm
	complexForm
	textForm
	bytesForm
	listForm
	timeForm
	durationForm
	// kitForm is any of package capy's types.
	kitForm
	typedForm
	classForm
	instanceForm
	errorForm
	methodForm
	notImplementedForm
	jsonForm
	foreignForm
)

// errForeign is the error for a value that is not of the few types which a run hands its host.
var errForeign = errors.New("a value has no general form")

// Digest returns a hash of values, which is the same in any process. Of the host's objects it
// covers only how they look, so it also returns those, for [Terms.Identify].
func Digest(kit bridge.Kit, values ...any) (digest [sha256.Size]byte, objects []any) {
	c := Coder{terms: &Terms{Kit: kit, MaxSize: math.MaxInt64}, isDigest: true}
	c.values(&values)
	return sha256.Sum256(c.data), c.objects
}

// Try is describe, unless that would write a value of another type than [Coder.Value] takes. It then writes nothing, and reports false.
func (c *Coder) Try(describe func()) bool {
	before := *c
	if describe(); c.err != errForeign || before.err != nil {
		return true
	}
	*c = before
	return false
}

// Arguments describes those of a call, but for its receiver.
func (c *Coder) Arguments(a *bridge.Arguments) {
	c.values(&a.Positional)
	c.Pairs(&a.Keywords)
}

// Failure describes a tool's error, by the exception that it becomes.
func (c *Coder) Failure(p *error) {
	if described, ok := errors.AsType[*live.Error](*p); c.Flag(ok && described != nil) {
		if c.exception(&described); c.isReading {
			*p = described
		}
		return
	}
	class, message := c.terms.Kit.Classify(*p)
	if c.Texts(&class, &message); c.isReading {
		*p = c.terms.Kit.Error(&bridge.Fault{Kind: bridge.Exception, Type: class, Message: message})
	}
}

func (c *Coder) formOf(v any) form {
	switch v := v.(type) {
	case nil:
		return noneForm
	case bool:
		return boolForm
	case int64:
		return intForm
	case float64:
		return floatForm
	case complex128:
		return complexForm
	case string:
		return textForm
	case []byte:
		return bytesForm
	case []any:
		return listForm
	case time.Time:
		return timeForm
	case time.Duration:
		return durationForm
	case live.Typed:
		return typedForm
	case live.Instance:
		return instanceForm
	case live.Method:
		return methodForm
	case live.NotImplemented:
		return notImplementedForm
	case json.RawMessage:
		if v != nil { // nil stands for null
			return jsonForm
		}
	}
	switch {
	case isSet[big.Int](v):
		return bigForm
	case isSet[live.Class](v):
		return classForm
	case isSet[live.Error](v):
		return errorForm
	}
	if read := c.terms.Kit.Read(v); read.Kind != "" && (read.Kind != bridge.Object || read.Object != nil) {
		return kitForm
	}
	return foreignForm
}

func isSet[T any](v any) bool {
	p, _ := v.(*T)
	return p != nil
}

// as describes a value that is of type T.
func as[T any](c *Coder, p *any, describe func(*T)) {
	v, _ := (*p).(T)
	if describe(&v); c.isReading {
		*p = v
	}
}

// enter counts a level of nesting, which the caller must take off again.
func (c *Coder) enter() bool {
	// A record is two levels here for each of the run's.
	if c.depth++; c.depth > 2*capability.MaxResultDepth+8 {
		c.Require(false)
		c.Fail(errForeign)
	}
	return c.Err() == nil
}

// Value describes a value of one of the types that a run hands its host.
func (c *Coder) Value(p *any) {
	defer func() { c.depth-- }()
	if !c.enter() {
		return
	}
	switch form(c.Count(int64(c.formOf(*p)), int64(foreignForm-1))) {
	case noneForm:
	case boolForm:
		as(c, p, func(v *bool) { c.Flags(v) })
	case intForm:
		as(c, p, func(v *int64) { c.Ints(v) })
	case bigForm:
		as(c, p, c.big)
	case floatForm:
		as(c, p, func(v *float64) { c.Floats(v) })
	case complexForm:
		as(c, p, func(v *complex128) {
			re, im := real(*v), imag(*v)
			c.Floats(&re, &im)
			*v = complex(re, im)
		})
	case textForm:
		as(c, p, func(v *string) { c.Texts(v) })
	case bytesForm:
		as(c, p, func(v *[]byte) { c.Bytes(v) })
	case listForm:
		as(c, p, c.values)
	case timeForm:
		as(c, p, c.Time)
	case durationForm:
		as(c, p, func(v *time.Duration) { c.Ints((*int64)(v)) })
	case kitForm:
		c.kitValue(p)
	case typedForm:
		as(c, p, func(v *live.Typed) {
			c.Texts(&v.Class)
			c.values(&v.Args)
		})
	case classForm:
		as(c, p, c.Class)
	case instanceForm:
		as(c, p, c.instance)
	case errorForm:
		as(c, p, c.exception)
	case methodForm:
		as(c, p, func(*live.Method) {})
	case notImplementedForm:
		as(c, p, func(*live.NotImplemented) {})
	case jsonForm:
		as(c, p, func(v *json.RawMessage) { c.Bytes((*[]byte)(v)) })
	case foreignForm:
		if !c.isDigest {
			c.Fail(errForeign)
		}
	}
}

func (c *Coder) values(p *[]any) {
	if c.isReading {
		*p = []any{}
	}
	Each(c, p, c.Value)
}

func (c *Coder) optionalValues(p *[]any) {
	if c.Flag(*p != nil) {
		c.values(p)
	}
}

// Pairs describes keys and their values.
func (c *Coder) Pairs(p *bridge.Pairs) {
	Each(c, (*[]bridge.Pair)(p), func(pair *bridge.Pair) {
		c.Value(&pair.Key)
		c.Value(&pair.Value)
	})
}

func (c *Coder) big(p **big.Int) {
	if c.isReading {
		*p = new(big.Int)
	}
	magnitude, isNegative := (*p).Bytes(), c.Flag((*p).Sign() < 0)
	if c.Bytes(&magnitude); c.isReading {
		if (*p).SetBytes(magnitude); isNegative {
			(*p).Neg(*p)
		}
	}
}

// Time describes a moment and its offset.
func (c *Coder) Time(p *time.Time) {
	_, zone := p.Zone()
	seconds, nanos, offset := p.Unix(), int64(p.Nanosecond()), int64(zone)
	if c.Ints(&seconds, &nanos, &offset); c.isReading {
		*p = time.Unix(seconds, nanos).In(time.FixedZone("", int(offset)))
	}
}

func (c *Coder) kitValue(p *any) {
	v := c.terms.Kit.Read(*p)
	switch c.Texts((*string)(&v.Kind)); v.Kind {
	case bridge.Tuple, bridge.Set, bridge.FrozenSet:
		c.values(&v.Items)
	case bridge.Dict:
		c.Pairs(&v.Pairs)
	case bridge.Decimal:
		c.Texts(&v.Text)
	case bridge.Date, bridge.NaiveTime, bridge.TimeOfDay:
		c.Time(&v.Time)
		c.Flags(&v.Aware)
	case bridge.Opaque:
		o := &v.Opaque
		c.Texts(&o.Type, &o.Repr, &o.Str)
		if c.Flags(&o.HasStr); c.Flag(o.Fields != nil) {
			if c.isReading {
				o.Fields = new(bridge.Pairs)
			}
			c.Pairs(o.Fields)
		}
	case bridge.Object:
		c.object(p, v.Object)
		return
	default:
		c.Require(false)
	}
	if c.isReading {
		*p = c.terms.Kit.Make(v)
	}
}

func (c *Coder) object(p *any, inside *bridge.HostObject) {
	var data []byte
	var err error
	switch codec, ctx := c.terms.Codec, c.terms.Context; {
	case c.isDigest: // a codec need not give the same bytes twice
		c.Texts(&inside.Class, &inside.Repr)
		c.objects = append(c.objects, *p)
	case codec == nil:
		c.Fail(errors.New("a call has an object of the host's, which needs a codec"))
	case !c.isReading:
		data, err = codec.Encode(ctx, *p)
		c.Bytes(&data)
	default:
		if c.Bytes(&data); c.err == nil {
			*p, err = codec.Decode(ctx, data)
		}
		if err == nil && c.terms.Kit.Read(*p).Object == nil {
			err = errors.New("the codec gave no object")
		}
	}
	c.Fail(err)
}

// live describes what the host's codec makes of a class that has a host, or of an instance that has a Ref.
func (c *Coder) live(v live.Instance) (decoded live.Instance) {
	var data []byte
	var err error
	switch codec, ok := c.terms.Codec.(live.Codec); {
	case !ok:
		err = errors.New("a call has a live object of the host's, which needs a codec that is a live.Codec")
	case !c.isReading:
		data, err = codec.EncodeLive(c.terms.Context, v)
		c.Bytes(&data)
	default:
		if c.Bytes(&data); c.err == nil {
			decoded, err = codec.DecodeLive(c.terms.Context, data)
		}
		if err == nil && decoded.Class == nil {
			err = errors.New("the codec gave no class")
		}
	}
	c.Fail(err)
	return decoded
}

// Class describes a class of the host's, or one that it names.
func (c *Coder) Class(p **live.Class) {
	defer func() { c.depth-- }()
	var class live.Class
	if !c.enter() {
		return
	} else if *p != nil {
		class = **p
	} else if !c.isReading && !c.isDigest {
		c.Fail(errForeign)
	}
	start := c.data
	if c.Flag(class.Host != nil && !c.isDigest) {
		if decoded := c.live(live.Instance{Class: *p}); c.isReading {
			*p = decoded.Class
		}
		return
	}
	c.Texts(&class.Module, &class.Name, (*string)(&class.Kind))
	c.Flags(&class.Frozen)
	Each(c, &class.Bases, c.Class)
	Each(c, &class.Fields, func(name *string) { c.Texts(name) })
	if c.isReading && c.err == nil {
		*p = c.terms.intern(start[:len(start)-len(c.data)], &class)
	}
}

// intern gives one class for the same bytes, so that many records do not each keep a copy.
func (terms *Terms) intern(data []byte, class *live.Class) *live.Class {
	if known := terms.classes[string(data)]; known != nil {
		return known
	} else if terms.classes == nil {
		terms.classes = map[string]*live.Class{}
	}
	terms.classes[string(data)] = class
	return class
}

func (c *Coder) instance(v *live.Instance) {
	if c.isDigest && v.Ref != nil {
		c.objects = append(c.objects, liveKey{v.Class, v.Ref})
	}
	if !c.Flag(v.Ref != nil && v.Class != nil && !c.isDigest) {
		c.Class(&v.Class)
	} else if decoded := c.live(live.Instance{Class: v.Class, Ref: v.Ref}); c.isReading {
		v.Class, v.Ref = decoded.Class, decoded.Ref
	}
	c.Value(&v.Value)
	c.optionalValues(&v.Fields)
	Each(c, &v.Changed, func(name *string) { c.Texts(name) })
}

func (c *Coder) exception(p **live.Error) {
	if c.isReading {
		*p = &live.Error{Attributes: map[string]any{}}
	}
	e := *p
	c.Class(&e.Class)
	c.Texts(&e.Message)
	c.optionalValues(&e.Args)
	names := slices.Sorted(maps.Keys(e.Attributes))
	Each(c, &names, func(name *string) {
		c.Texts(name)
		value := e.Attributes[*name]
		if c.Value(&value); c.isReading {
			e.Attributes[*name] = value
		}
	})
}
