package object

import (
	"errors"
	"strconv"

	"github.com/capy/capy/vm/internal/algo/numfmt"
)

// IntMaxDigits returns sys.get_int_max_str_digits().
func (t *Thread) IntMaxDigits() int {
	if t.numbers == nil {
		return numfmt.DefaultMaxDigits
	}
	return t.numbers.maxDigits
}

// SetIntMaxDigits sets the limit on the digits of an int's text. Zero lifts it.
func (t *Thread) SetIntMaxDigits(n int) { t.numberState().maxDigits = n }

// NumberError turns an error of package numfmt into its exception, and passes
// any other on.
func (t *Thread) NumberError(err error) error {
	fault, ok := errors.AsType[*numfmt.Error](err)
	switch {
	case !ok:
		return err
	case fault.Overflow:
		return t.Errorf(OverflowError, "%s", fault.Message)
	}
	return t.ValueErrorf("%s", fault.Message)
}

// numberText turns what a function of package numfmt returns into a str.
func (t *Thread) numberText(text []byte, err error) (Value, error) {
	if err != nil {
		return Nil, t.NumberError(err)
	}
	return t.NewStr(ViewString(text)), nil
}

// AppendInteger appends any integer formatted by spec.
func (t *Thread) AppendInteger(dst []byte, v Value, spec *numfmt.Spec) ([]byte, error) {
	var err error
	if n, ok := v.AsInt64(); ok {
		dst, err = numfmt.AppendInt(&t.Meter, dst, n, spec)
	} else {
		dst, err = numfmt.AppendBigInt(&t.Meter, dst, v.AsBigInt(), spec, t.IntMaxDigits())
	}
	if err != nil {
		return dst, t.NumberError(err)
	}
	return dst, nil
}

func (t *Thread) decimal(n int64) Value {
	if uint64(n) < 10 {
		return ASCIIChar('0' + byte(n))
	}
	var buf [20]byte
	text := strconv.AppendInt(buf[:0], n, 10)
	return t.NewStrOfLen(ViewString(text), len(text))
}

func intRepr(t *Thread, self Value) (Value, error) {
	if n, ok := self.AsInt64(); ok {
		return t.decimal(n), nil
	}
	spec := numfmt.NumberSpec('d')
	return t.numberText(t.AppendInteger(nil, self, &spec))
}

// formatNumber is __format__ for int, float and complex.
func formatNumber(t *Thread, self Value, text *Str) (Value, error) {
	if text.length == 0 {
		s, err := t.ToStr(self)
		if err != nil {
			return Nil, err
		}
		return s.Value(), nil
	}
	var presentation rune
	if self.IsInteger() {
		presentation = 'd'
	}
	spec, err := t.parseSpec(text.text, self, presentation, '>')
	if err == nil {
		err = t.Tick(16 + len(text.text))
	}
	if err != nil {
		return Nil, t.NumberError(err)
	}
	var buf [64]byte
	if self.IsInteger() {
		return t.numberText(t.AppendInteger(buf[:0], self, &spec))
	}
	if f, ok := self.AsFloat(); ok {
		return t.numberText(numfmt.AppendFloat(&t.Meter, buf[:0], f, &spec))
	}
	return t.numberText(numfmt.AppendComplex(&t.Meter, buf[:0], Self[*Complex](self).Number, &spec))
}

// numeral returns the text of a str or a bytes-like object for package numfmt to parse.
func (t *Thread) numeral(v Value) (text string, ok bool, err error) {
	s := v.AsStr()
	switch {
	case s == nil:
		text, ok = v.AsBuffer()
		return text, ok, nil
	case s.IsASCII():
		return s.text, true, nil
	}
	text, err = numfmt.ToASCII(&t.Meter, s.text)
	return text, true, err
}

func newInt(t *Thread, _ Value, a []Value) (Value, error) {
	switch {
	case a[1].IsNil():
		return t.IntOf(a[0].Or(Int(0)))
	case a[0].IsNil():
		return Nil, t.TypeErrorf("int() missing string argument")
	}
	base, err := t.ToClampedInt(a[1])
	switch {
	case err != nil:
		return Nil, err
	case base != 0 && base < 2 || base > 36:
		return Nil, t.ValueErrorf("int() base must be >= 2 and <= 36, or 0")
	case a[0].AsStr() == nil && !a[0].Is(BytesType) && !a[0].Is(ByteArrayType):
		return Nil, t.TypeErrorf("int() can't convert non-string with explicit base")
	}
	return t.parseInt(a[0], base)
}

// IntOf returns int(v).
func (t *Thread) IntOf(v Value) (Value, error) {
	switch v.Kind() {
	case KindInt, KindBigInt:
		return v, nil
	case KindFloat:
		return t.FloatToInt(v.Float())
	case KindStr:
		if n, ok := numfmt.ParseDigits(v.ExactStr().text); ok {
			return Int64(n), nil
		}
		return t.parseInt(v, 10)
	}
	slot := v.Type().Slots().Int
	switch {
	case slot == nil && v.HasIndex():
		return t.Index(v)
	case slot == nil:
		return t.parseInt(v, 10)
	}
	n, err := t.nested(slot, v)
	if err == nil {
		err = t.checkConverted(n, IntType, "__int__")
	}
	return plainInt(n), err
}

func (t *Thread) parseInt(v Value, base int) (Value, error) {
	text, ok, err := t.numeral(v)
	if err != nil {
		return Nil, err
	}
	if !ok {
		return Nil, t.TypeErrorf("int() argument must be a string, a bytes-like object or a real number, not '%s'", v.TypeName())
	}
	small, large, err := numfmt.ParseInt(&t.Meter, text, base, t.IntMaxDigits())
	switch {
	case err == nil && large == nil:
		return Int64(small), t.Tick(4 + len(text)/4)
	case !errors.Is(err, numfmt.ErrSyntax):
		return t.BigResult(large, t.NumberError(err))
	}
	const shown = 200
	if v.AsStr() == nil {
		v = t.NewBytes(text[:min(len(text), shown)])
	}
	quoted, err := t.Repr(v)
	if err != nil {
		return Nil, err
	}
	return Nil, t.ValueErrorf("invalid literal for int() with base %d: %s", base, quoted.text[:quoted.Offset(min(quoted.length, shown))])
}

// IntText returns str(n).
func (t *Thread) IntText(n int64) Value {
	t.Spend(4)
	return t.decimal(n)
}
