package json

import (
	"math"
	"slices"
	"sync"

	"github.com/capy/capy/vm/internal/object"
)

const encoderParameters = "skipkeys=, ensure_ascii=, check_circular=, allow_nan=, indent=, separators=, default=, sort_keys="

// The places of the options in encoderParameters.
const (
	optSkipKeys = iota
	optEnsureASCII
	optCheckCircular
	optAllowNaN
	optIndent
	optSeparators
	optDefault
	optSortKeys
	optionCount
)

var (
	encoderType    = object.NewType("json.encoder.JSONEncoder", encoderClass{})
	encoderOptions = sync.OnceValue(func() []*object.Str {
		return intern("skipkeys", "ensure_ascii", "check_circular", "allow_nan", "indent", "separators", "default", "sort_keys")
	})

	nameEncode        = object.Intern("encode")
	nameIterencode    = object.Intern("iterencode")
	nameOneShot       = object.Intern("_one_shot")
	nameJoin          = object.Intern("join")
	nameItemSeparator = object.Intern("item_separator")
	nameKeySeparator  = object.Intern("key_separator")
)

func defineEncoderModule(b *object.ModuleBuilder) {
	b.Types(encoderType)
	b.Const("INFINITY", object.Float(math.Inf(1)))
	for _, prefix := range []string{"", "py_", "c_"} {
		b.Function(prefix+"encode_basestring", "s, /", quoteFunction(false))
		b.Function(prefix+"encode_basestring_ascii", "s, /", quoteFunction(true))
	}
}

func quoteFunction(ensureASCII bool) object.Func {
	return func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		if _, err := t.ExpectStr(a[0], notAString); err != nil {
			return object.Nil, err
		}
		e := encoder{t: t, ensureASCII: ensureASCII}
		return e.encode(a[0].Unwrap())
	}
}

// withDefaults returns the options with their defaults in place of Nil.
func withDefaults(given []object.Value) [optionCount]object.Value {
	options := [optionCount]object.Value{object.False, object.True, object.True, object.True, object.None, object.None, object.None, object.False}
	for i := range options {
		options[i] = given[i].Or(options[i])
	}
	return options
}

// dumps takes the object, cls, the options and the dict of other keywords.
func dumps(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	options, extra := withDefaults(a[2:]), a[2+optionCount]
	if a[1].IsAbsent() && extra.IsNil() {
		e := encoder{t: t}
		if err := e.configure(&options); err != nil {
			return object.Nil, err
		}
		return e.encode(a[0])
	}
	instance, err := construct(t, a[1], encoderType, encoderOptions(), slices.Clone(options[:]), extra)
	if err != nil {
		return object.Nil, err
	}
	return t.CallMethod(instance, nameEncode, a[0])
}

func dump(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	options, file := withDefaults(a[3:]), a[1]
	instance, err := construct(t, a[2], encoderType, encoderOptions(), options[:], a[3+optionCount])
	if err != nil {
		return object.Nil, err
	}
	pieces, err := t.CallMethod(instance, nameIterencode, a[0])
	if err != nil {
		return object.Nil, err
	}
	if c := unstarted(pieces); c != nil && file.Type().IsShared() {
		c.whole = true // a builtin stream cannot tell the difference
	}
	return object.None, t.Iterate(pieces, func(chunk object.Value) error {
		_, err := t.CallMethod(file, nameWrite, chunk)
		return err
	})
}

func (e *encoder) configure(options *[optionCount]object.Value) (err error) {
	t := e.t
	var flags [optionCount]bool
	for _, i := range [...]int{optSkipKeys, optEnsureASCII, optCheckCircular, optAllowNaN, optSortKeys} {
		if flags[i], err = t.Truth(options[i]); err != nil {
			return err
		}
	}
	e.skipKeys, e.ensureASCII, e.sortKeys = flags[optSkipKeys], flags[optEnsureASCII], flags[optSortKeys]
	e.checkCircular, e.allowNaN = flags[optCheckCircular], flags[optAllowNaN]
	e.fallback, e.itemSeparator, e.keySeparator = options[optDefault], ", ", ": "
	if indent := options[optIndent]; !indent.IsNone() {
		if indent.AsStr() == nil {
			if indent, err = t.Binary(object.OpMul, object.ASCIIChar(' '), indent); err != nil {
				return err
			}
		}
		unit, err := t.StrArg(t.Hold(indent), "indent")
		if err != nil {
			return err
		}
		e.indented, e.indent, e.itemSeparator = true, unit.String(), ","
	}
	if options[optSeparators].IsNone() {
		return nil
	}
	return e.setSeparators(options[optSeparators])
}

func (e *encoder) setSeparators(separators object.Value) error {
	pair, err := e.t.Unpack(separators, 2)
	if err != nil {
		return err
	}
	key, err := e.t.StrArg(e.t.Hold(pair[1]), "make_encoder() argument 5")
	if err != nil {
		return err
	}
	item, err := e.t.StrArg(e.t.Hold(pair[0]), "make_encoder() argument 6")
	if err != nil {
		return err
	}
	e.itemSeparator, e.keySeparator = item.String(), key.String()
	return nil
}

// configureFrom takes the options from the attributes of a JSONEncoder.
func (e *encoder) configureFrom(instance object.Value) (err error) {
	get := func(name *object.Str) (v object.Value) {
		if err == nil {
			v, err = e.t.GetAttr(instance, name)
		}
		return e.t.Hold(v)
	}
	var options [optionCount]object.Value
	for i, name := range encoderOptions() {
		if i == optSeparators {
			options[i] = e.t.NewTuple(get(nameItemSeparator), get(nameKeySeparator))
		} else {
			options[i] = get(name)
		}
	}
	if err != nil {
		return err
	}
	return e.configure(&options)
}

type encoderClass struct{}

func (encoderClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Const("item_separator", object.Intern(", ").Value())
	b.Const("key_separator", object.Intern(": ").Value())
	b.Init("def *, "+encoderParameters, initEncoder)
	b.Method("default", "def o", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return object.Nil, notSerializable(t, a[0])
	})
	b.Method("encode", "def o", encodeMethod)
	b.Method("iterencode", "def o, _one_shot=", iterencode)
}

func initEncoder(t *object.Thread, self object.Value, a []object.Value) error {
	options := withDefaults(a)
	var names []*object.Str
	var values []object.Value
	for _, i := range []int{optSkipKeys, optEnsureASCII, optCheckCircular, optAllowNaN, optSortKeys, optIndent} {
		names, values = append(names, encoderOptions()[i]), append(values, options[i])
	}
	if !options[optSeparators].IsNone() {
		pair, err := t.Unpack(options[optSeparators], 2)
		if err != nil {
			return err
		}
		names, values = append(names, nameItemSeparator, nameKeySeparator), append(values, pair...)
	} else if !options[optIndent].IsNone() {
		names, values = append(names, nameItemSeparator), append(values, object.ASCIIChar(','))
	}
	if !options[optDefault].IsNone() {
		names, values = append(names, encoderOptions()[optDefault]), append(values, options[optDefault])
	}
	return setAttrs(t, self, names, values)
}

func encodeMethod(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	instance, v := self, a[0]
	if v.AsStr() == nil {
		method, err := t.GetAttr(self, nameIterencode)
		if err != nil {
			return object.Nil, err
		}
		pieces, err := t.Invoke(method, []object.Value{v, object.True}, []*object.Str{nameOneShot})
		if err != nil {
			return object.Nil, err
		}
		c := unstarted(t.Hold(pieces))
		if c == nil {
			return t.CallMethod(object.EmptyStr, nameJoin, pieces)
		}
		instance, v = c.instance, c.pending
	}
	e := encoder{t: t}
	if err := e.configureFrom(instance); err != nil {
		return object.Nil, err
	}
	return e.encode(v)
}
