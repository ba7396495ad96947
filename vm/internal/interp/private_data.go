package interp

import (
	"cmp"
	"crypto/subtle"

	"github.com/capy/capy/vm/internal/algo/deflate"
	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/object"
)

// definePrivateData serves the libraries that encode, compress and parse.
func definePrivateData(b *object.ModuleBuilder) {
	b.Function("adler32", "data, start, /", func(t *object.Thread, _ value, a []value) (value, error) {
		start, startErr := t.ToIndex(a[1], object.OverflowError)
		data, err := t.ToBuffer(a[0])
		if err = cmp.Or(startErr, err); err != nil {
			return object.Nil, err
		}
		sum, err := deflate.Adler32(&t.Meter, uint32(start), data)
		return object.Int64(int64(sum)), err
	})
	b.Function("deflate", "data, history, level, window_bits, is_last, /", deflateBytes)
	b.Function("inflater", "dictionary, /", startInflating)
	b.Function("equal_in_constant_time", "a, b, /", func(t *object.Thread, _ value, a []value) (value, error) {
		left, leftErr := t.ToBuffer(a[0])
		right, rightErr := t.ToBuffer(a[1])
		if err := cmp.Or(leftErr, rightErr, t.Scratch(len(left)+len(right)), t.Tick(len(left)/4)); err != nil {
			return object.Nil, err
		}
		return object.Bool(subtle.ConstantTimeCompare([]byte(left), []byte(right)) == 1), nil
	})
	b.Function("codec_name", "encoding, /", func(t *object.Thread, _ value, a []value) (value, error) {
		encoding, err := t.StrArg(a[0], "lookup() argument")
		if err != nil {
			return object.Nil, err
		}
		t.Spend(400)
		name, err := text.CodecName(encoding.String())
		if name == "" {
			return object.None, t.TextError(err)
		}
		return t.NewStr(name), nil
	})
	b.Function("check_expression", "source, filename, /", checkExpression)
}

// checkExpression raises the SyntaxError that an expression has. It runs nothing, so it needs no grant.
func checkExpression(t *object.Thread, _ value, a []value) (value, error) {
	const opsPerByte, bytesPerByte = 16, 64
	source, sourceErr := t.StrArg(a[0], "check_expression() argument 1")
	filename, filenameErr := t.StrArg(a[1], "check_expression() argument 2")
	if err := cmp.Or(sourceErr, filenameErr); err != nil {
		return object.Nil, err
	}
	size := len(source.String())
	if err := cmp.Or(t.Scratch(bytesPerByte*size), t.Tick(200+opsPerByte*size)); err != nil {
		return object.Nil, err
	}
	return object.None, machineOf(t).runtime.options.CheckExpression(t, source.String(), filename.String())
}

func deflateBytes(t *object.Thread, _ value, a []value) (value, error) {
	level, levelErr := t.ToInt(a[2])
	windowBits, windowErr := t.ToInt(a[3])
	data, dataErr := t.ToBuffer(a[0])
	history, historyErr := t.ToBuffer(a[1])
	if err := cmp.Or(levelErr, windowErr, dataErr, historyErr); err != nil {
		return object.Nil, err
	}
	out := t.NewBuilder()
	settings := deflate.Settings{Level: level, WindowBits: windowBits, History: history, IsLast: a[4] == object.True}
	if err := deflate.Compress(&t.Meter, out.AddBytes, data, settings); err != nil {
		return object.Nil, err
	}
	return out.Bytes()
}
