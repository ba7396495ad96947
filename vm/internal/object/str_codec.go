package object

import (
	"strings"

	"github.com/capy/capy/vm/internal/algo/text"
)

// CodecArgs converts a function's optional encoding and errors arguments.
func (t *Thread) CodecArgs(function string, encodingArg, errorsArg Value) (encoding, handler string, err error) {
	if encoding, err = t.codecArg(function, "encoding", encodingArg, "utf-8"); err != nil {
		return "", "", err
	}
	handler, err = t.codecArg(function, "errors", errorsArg, "strict")
	return encoding, handler, err
}

func (t *Thread) codecArg(function, name string, v Value, fallback string) (string, error) {
	if v.IsNil() {
		return fallback, nil
	}
	s := v.AsStr()
	if s == nil {
		_, err := t.StrArg(v, function+"() argument '"+name+"'")
		return "", err
	}
	if strings.Contains(s.text, "\x00") {
		return "", t.ValueErrorf("embedded null character")
	}
	return s.text, t.TickBytes(len(s.text))
}

func strEncode(t *Thread, self Value, a []Value) (Value, error) {
	encoding, handler, err := t.CodecArgs("encode", a[0], a[1])
	if err != nil {
		return Nil, err
	}
	return t.Encode(self.AsStr(), encoding, handler)
}

func (t *Thread) findCodec(encoding, direction string) (text.Codec, error) {
	codec, err := text.LookupCodec(encoding)
	if codec != text.UTF8() {
		const searchCost = 200
		t.Spend(searchCost)
	}
	if notText, ok := err.(text.NotTextError); ok {
		return codec, t.Errorf(LookupError, "%s; use codecs.%s() to handle arbitrary codecs", notText.Error(), direction)
	}
	return codec, err
}

// mayBeRegistered reports whether err is about a name that the script could have given to the codecs module.
func (t *Thread) mayBeRegistered(err error) bool {
	_, isUnknown := err.(text.LookupError)
	return isUnknown && t.Imported("codecs") != nil
}

// useRegistry calls codecs.encode or codecs.decode, which must give an instance of wanted.
func (t *Thread) useRegistry(direction string, subject Value, encoding, handler string, wanted *Type) (Value, error) {
	result, err := t.CallMethod(Ref(t.Imported("codecs")), Intern(direction), subject, t.NewStr(encoding), t.NewStr(handler))
	if err == nil && result.Type() != wanted {
		return Nil, t.TypeErrorf("'%s' %sr returned '%s' instead of '%s'; use codecs.%[2]s() to %[2]s to arbitrary types",
			encoding, direction, result.TypeName(), wanted.name)
	}
	return result, err
}

// Encode returns s.encode(encoding, handler).
func (t *Thread) Encode(s *Str, encoding, handler string) (Value, error) {
	var data string
	codec, err := t.findCodec(encoding, "encode")
	if err == nil {
		data, err = codec.Encode(&t.Meter, s.text, handler)
	}
	if t.mayBeRegistered(err) {
		return t.useRegistry("encode", s.Value(), encoding, handler, BytesType)
	}
	if fault, ok := err.(*text.CodecError); ok {
		return Nil, t.codecException(UnicodeEncodeError, s.Value(), fault)
	}
	if err == nil && len(data) <= maxInlineText {
		return t.NewBytes(data), nil // it may be s's own text, which would keep a whole block
	}
	return textual{kind: text.Bytes}.adopt(t, data, err)
}

// Decode returns str(source, encoding, handler) for a bytes-like object.
func (t *Thread) Decode(source Value, encoding, handler string) (Value, error) {
	data, err := t.ToBuffer(source)
	if err != nil || data == "" {
		return EmptyStr, err
	}
	var decoded string
	codec, err := t.findCodec(encoding, "decode")
	if err == nil {
		decoded, err = codec.Decode(&t.Meter, data, handler)
	}
	if t.mayBeRegistered(err) {
		return t.useRegistry("decode", source, encoding, handler, StrType)
	}
	if fault, ok := err.(*text.CodecError); ok {
		subject, err := t.CopyBytes(data[fault.Skipped:])
		if err != nil {
			return Nil, err
		}
		return Nil, t.codecException(UnicodeDecodeError, subject, fault)
	}
	if _, immutable := As[*Bytes](source); !immutable && err == nil {
		return t.CopyStr(decoded)
	}
	return t.AdoptStr(decoded, err)
}

func (t *Thread) codecException(class *Type, subject Value, fault *text.CodecError) error {
	e, err := t.Instantiate(class.Value(), t.NewStr(fault.Encoding), subject, Int(fault.Start), Int(fault.End), t.NewStr(fault.Reason))
	if err != nil {
		return err
	}
	return e
}
