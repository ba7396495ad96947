package json

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/capy/capy/vm/internal/object"
)

const decoderParameters = "object_hook=, parse_float=, parse_int=, parse_constant=, object_pairs_hook="

// hookCount is the number of decoderParameters.
const hookCount = 5

var (
	errorType   = object.NewType("json.decoder.JSONDecodeError", errorClass{}, object.ValueError)
	decoderType = object.NewType("json.decoder.JSONDecoder", decoderClass{})
	scannerType = object.NewType("_json.Scanner", scannerClass{})

	decoderOptions = sync.OnceValue(func() []*object.Str {
		return intern("object_hook", "parse_float", "parse_int", "parse_constant", "object_pairs_hook")
	})
	errorFields = sync.OnceValue(func() []*object.Str { return intern("msg", "doc", "pos", "lineno", "colno") })

	nameDecode    = object.Intern("decode")
	nameRawDecode = object.Intern("raw_decode")
	nameIdx       = object.Intern("idx")
	nameScanOnce  = object.Intern("scan_once")
	nameStrict    = object.Intern("strict")
)

func defineDecoderModule(b *object.ModuleBuilder) {
	b.Types(errorType, decoderType)
	b.Const("NaN", object.Float(math.NaN()))
	b.Const("PosInf", object.Float(math.Inf(1)))
	b.Const("NegInf", object.Float(math.Inf(-1)))
	b.Const("WHITESPACE_STR", object.Intern(" \t\n\r").Value())
	b.PerRun("WHITESPACE", func(t *object.Thread) (object.Value, error) {
		re, err := t.Import("re")
		if err != nil {
			return object.Nil, err
		}
		return t.CallMethod(re, object.Intern("compile"), t.NewStr(`[ \t\n\r]*`))
	})
	for _, prefix := range []string{"", "py_", "c_"} {
		b.Function(prefix+"scanstring", "s, end, strict=", scanString)
	}
}

func scanString(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	strict, err := t.Flag(a[2], true)
	if err != nil {
		return object.Nil, err
	}
	d, start, err := decoderAt(t, a[0], a[1], hooks{strict: strict})
	if err != nil {
		return object.Nil, err
	}
	if start < 0 || start > d.doc.Len() {
		return object.Nil, t.ValueErrorf("end is out of bounds")
	}
	return d.withEnd(d.str())
}

// decoderAt returns a decoder that is as near as it can be to the character at index.
func decoderAt(t *object.Thread, doc, index object.Value, options hooks) (d decoder, start int, err error) {
	if start, err = t.ToInt(index); err != nil {
		return d, 0, err
	}
	s, err := t.ExpectStr(doc, notAString)
	if err != nil {
		return d, 0, err
	}
	d = newDecoder(t, s, options)
	d.at = s.Offset(min(max(start, 0), s.Len()))
	return d, start, nil
}

func (d *decoder) withEnd(v object.Value, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return d.t.NewTuple(v, object.Int(d.doc.Index(d.at))), nil
}

// newHooks takes the decoderParameters.
func newHooks(a []object.Value, strict bool) hooks {
	var given [hookCount]object.Value
	for i := range given {
		if !a[i].IsNone() {
			given[i] = a[i]
		}
	}
	return hooks{given[0], given[1], given[2], given[3], given[4], strict}
}

// loads takes the document, cls, the hooks and the dict of other keywords.
func loads(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	doc, err := toDocument(t, a[0])
	if err != nil {
		return object.Nil, err
	}
	h, extra := newHooks(a[2:], true), a[2+hookCount]
	if a[1].IsAbsent() && extra.IsNil() {
		d := newDecoder(t, doc.AsStr(), h)
		return d.document()
	}
	options := []object.Value{h.objectHook, h.parseFloat, h.parseInt, h.parseConstant, h.pairsHook}
	instance, err := construct(t, a[1], decoderType, decoderOptions(), options, extra)
	if err != nil {
		return object.Nil, err
	}
	return t.CallMethod(instance, nameDecode, doc)
}

func toDocument(t *object.Thread, v object.Value) (object.Value, error) {
	if s := v.AsStr(); s != nil {
		if strings.HasPrefix(s.String(), "\ufeff") {
			return object.Nil, decodeError(t, "Unexpected UTF-8 BOM (decode using utf-8-sig)", v, object.Int(0))
		}
		return v, nil
	}
	if !v.Is(object.BytesType) && !v.Is(object.ByteArrayType) {
		return object.Nil, t.TypeErrorf("the JSON object must be str, bytes or bytearray, not %s", v.Type().Name())
	}
	data, _ := v.AsBuffer()
	doc, err := t.CallMethod(v.Unwrap(), nameDecode, t.NewStr(detectEncoding(data)), t.NewStr("surrogatepass"))
	return t.Hold(doc), err
}

// detectEncoding goes by a byte order mark, or else by the zeros round the first two characters.
func detectEncoding(data string) string {
	starts := func(marks ...string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return strings.HasPrefix(data, mark) })
	}
	switch long := len(data) >= 4; {
	case starts("\x00\x00\xfe\xff", "\xff\xfe\x00\x00"):
		return "utf-32"
	case starts("\xfe\xff", "\xff\xfe"):
		return "utf-16"
	case starts("\xef\xbb\xbf"):
		return "utf-8-sig"
	case !long && len(data) != 2:
	case long && starts("\x00\x00"):
		return "utf-32-be"
	case data[0] == 0:
		return "utf-16-be"
	case long && data[1:4] == "\x00\x00\x00":
		return "utf-32-le"
	case data[1] == 0:
		return "utf-16-le"
	}
	return "utf-8"
}

type decoderClass struct{}

func (decoderClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Init("def *, "+decoderParameters+", strict=", initDecoder)
	b.Method("decode", "def s, _w=", decodeMethod)
	b.Method("raw_decode", "def s, idx=", rawDecode)
}

func initDecoder(t *object.Thread, self object.Value, a []object.Value) error {
	strict, err := t.Flag(a[hookCount], true)
	if err != nil {
		return err
	}
	h := newHooks(a, strict)
	names := append([]*object.Str{nameStrict, nameScanOnce}, decoderOptions()...)
	return setAttrs(t, self, names, []object.Value{
		a[hookCount].Or(object.True), t.New(&scanner{hooks: h}),
		h.objectHook.Or(object.None), h.parseFloat.Or(object.FloatType.Value()), h.parseInt.Or(object.IntType.Value()),
		h.parseConstant.Or(object.FloatType.Value()), h.pairsHook.Or(object.None),
	})
}

func decodeMethod(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	doc := a[0].AsStr()
	if _, ok := a[0].AsBuffer(); ok {
		return object.Nil, t.TypeErrorf("cannot use a string pattern on a bytes-like object")
	} else if doc == nil {
		return object.Nil, t.TypeErrorf("expected string or bytes-like object, got '%s'", a[0].TypeName())
	}
	method, err := t.GetAttr(self, nameRawDecode)
	if err != nil {
		return object.Nil, err
	}
	d := newDecoder(t, doc, hooks{})
	d.peek()
	result, err := t.Invoke(method, []object.Value{a[0], object.Int(d.at)}, []*object.Str{nameIdx})
	if err != nil {
		return object.Nil, err
	}
	pair, err := t.Unpack(t.Hold(result), 2)
	if err != nil {
		return object.Nil, err
	}
	v := pair[0]
	if d, _, err = decoderAt(t, a[0], pair[1], hooks{}); err == nil && d.peek() >= 0 {
		err = d.fail("Extra data", d.at)
	}
	return v, err
}

func rawDecode(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	result, err := t.CallMethod(self, nameScanOnce, a[0], a[1].Or(object.Int(0)))
	if stop := object.Catch(err, object.StopIteration); stop != nil {
		return object.Nil, decodeError(t, "Expecting value", a[0], stop.StopValue())
	}
	return result, err
}

// scanner is a decoder's scan_once: it keeps the hooks as they were when it was made.
type scanner struct {
	object.Header
	hooks
}

func (*scanner) Type() *object.Type { return scannerType }

type scannerClass struct{}

func (scannerClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Call = func(t *object.Thread, self object.Value, args []object.Value, keywords []*object.Str) (object.Value, error) {
		if len(args) != 2 || len(keywords) > 0 {
			return object.Nil, t.TypeErrorf("scan_once() takes exactly 2 positional arguments")
		}
		d, start, err := decoderAt(t, args[0], args[1], object.Self[*scanner](self).hooks)
		if err != nil {
			return object.Nil, err
		}
		if start < 0 {
			return object.Nil, t.ValueErrorf("idx cannot be negative")
		}
		result, err := d.withEnd(d.scan())
		if d.valueMissing && object.Catch(err, errorType) != nil {
			return object.Nil, t.NewException(object.StopIteration, object.Int(max(start, d.doc.Index(d.at))))
		}
		return result, err
	}
}

func decodeError(t *object.Thread, message string, doc, pos object.Value) error {
	e, err := t.Instantiate(errorType.Value(), t.NewStr(message), doc, pos)
	if err = cmp.Or(t.Aborted(), err); err != nil {
		return err
	}
	return e
}

type errorClass struct{}

func (errorClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Init("def msg, doc, pos", initError)
	b.Method("__reduce__", "def ", func(t *object.Thread, self object.Value, _ []object.Value) (_ object.Value, err error) {
		var args [3]object.Value
		for i := 0; i < len(args) && err == nil; i++ {
			args[i], err = t.GetAttr(self, errorFields()[i])
		}
		return t.NewTuple(self.Type().Value(), t.NewTuple(args[:]...)), err
	})
}

func initError(t *object.Thread, self object.Value, a []object.Value) error {
	doc := a[1].AsStr()
	if doc == nil {
		return t.NoAttribute(a[1], object.Intern("count"))
	}
	pos, err := t.ToInt(a[2])
	if err != nil {
		return err
	}
	end := pos
	if end < 0 {
		end = max(end+doc.Len(), 0)
	}
	before := doc.String()[:doc.Offset(min(end, doc.Len()))]
	t.Spend(len(before) / 16)
	line, column := strings.Count(before, "\n")+1, pos-doc.Index(strings.LastIndexByte(before, '\n')+1)+1
	b := t.NewBuilder()
	if err := b.AddStr(a[0]); err != nil {
		return err
	}
	b.Add(fmt.Sprintf(": line %d column %d (char %d)", line, column, pos))
	message, err := b.Str()
	if err != nil {
		return err
	}
	self.AsException().Args = t.NewTuple(message).ExactTuple()
	return setAttrs(t, self, errorFields(), []object.Value{a[0], a[1], a[2], object.Int(line), object.Int(column)})
}
