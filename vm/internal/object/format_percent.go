package object

import (
	"math"
	"strings"

	"github.com/capy/capy/vm/internal/algo/numfmt"
	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/algo/wtf8"
)

// interpolation is one use of the % operator on a str, bytes or bytearray.
type interpolation struct {
	textual
	t       *Thread
	out     Builder
	rest    string  // of the format
	items   []Value // the arguments left, if they are a tuple
	lone    Value   // or else the only one, until it is used
	mapping Value
}

func (x textual) interpolate(t *Thread, args Value) (Value, error) {
	p := interpolation{textual: x, t: t, out: t.NewBuilder(), rest: x.data}
	if tuple := args.AsTuple(); tuple != nil {
		p.items = tuple.Items()
	} else if p.lone = args; x.isFormatMapping(args) {
		p.mapping = args
	}
	if err := p.run(); err != nil {
		p.out.Close()
		return Nil, t.TextError(err)
	}
	return x.finish(t, &p.out)
}

func (x textual) isFormatMapping(args Value) bool {
	if args.IsImmediate() || args.AsStr() != nil || args.Type().Slots().GetItem == nil {
		return false
	}
	_, class := args.asByteString()
	return x.str != nil || class == nil
}

func (p *interpolation) run() error {
	t := p.t
	for held := len(t.held); ; t.held = t.held[:held] {
		at, err := text.Index(&t.Meter, p.rest, "%")
		if err != nil {
			return err
		}
		if at < 0 {
			break
		}
		p.out.Add(p.rest[:at])
		if p.rest = p.rest[at+1:]; p.skip('%') {
			p.out.AddByte('%')
		} else if err := p.addField(); err != nil {
			return err
		}
		if err := t.Tick(8); err != nil {
			return err
		}
	}
	p.out.Add(p.rest)
	switch {
	case len(p.items) == 0 && p.lone.IsNil() || !p.mapping.IsNil():
		return nil
	case p.str == nil:
		return t.TypeErrorf("not all arguments converted during bytes formatting")
	}
	return t.TypeErrorf("not all arguments converted during string formatting")
}

func (p *interpolation) skip(c byte) bool {
	if p.rest == "" || p.rest[0] != c {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

func (p *interpolation) nextArgument() (v Value, err error) {
	switch {
	case !p.lone.IsNil():
		v, p.lone = p.lone, Nil
	case len(p.items) > 0:
		v, p.items = p.items[0], p.items[1:]
	default:
		err = p.t.TypeErrorf("not enough arguments for format string")
	}
	return v, err
}

// addPlainField does a bare %d or %s of an int or a str, and reports whether that is what comes next.
func (p *interpolation) addPlainField() bool {
	v := p.lone
	if v.IsNil() && len(p.items) > 0 {
		v = p.items[0]
	}
	switch {
	case p.rest == "" || p.str == nil:
		return false
	case v.IsInt() && (p.rest[0] == 'd' || p.rest[0] == 's'):
		p.out.AddInt(v.Int64())
	case v.Kind() == KindStr && p.rest[0] == 's':
		p.out.Add(v.ExactStr().text)
		p.t.Spend(len(v.ExactStr().text) >> 4)
	default:
		return false
	}
	_, _ = p.nextArgument() // v is there
	p.rest = p.rest[1:]
	return true
}

func (p *interpolation) addField() error {
	if p.addPlainField() {
		return nil
	}
	if p.skip('(') {
		if err := p.lookUpKey(); err != nil {
			return err
		}
	}
	spec, err := p.parseSpec()
	if err != nil {
		return err
	}
	v, err := p.nextArgument()
	if err != nil {
		return err
	}
	switch spec.Type {
	case 'd', 'i', 'u', 'o', 'x', 'X':
		return p.addInteger(v, &spec)
	case 'e', 'E', 'f', 'F', 'g', 'G':
		return p.addFloat(v, &spec)
	case 'c':
		return p.addCharacter(v, &spec)
	case 's', 'r', 'a':
		return p.addText(v, &spec)
	case 'b':
		if p.str == nil {
			return p.addText(v, &spec)
		}
	}
	return p.unsupportedType(spec.Type)
}

func (p *interpolation) unsupportedType(r rune) error {
	shown, index := r, len(p.data)-len(p.rest)
	if p.str != nil {
		if index = p.str.Index(index); r < 0x1F || r > '~' {
			shown = '?'
		}
	}
	return p.t.ValueErrorf("unsupported format character '%c' (%#x) at index %d", shown, r, index-1)
}

// lookUpKey makes the value of the key in parentheses the only argument.
func (p *interpolation) lookUpKey() error {
	t := p.t
	if p.mapping.IsNil() {
		return t.TypeErrorf("format requires a mapping")
	}
	end := 0
	for depth := 1; depth > 0; end++ {
		if end == len(p.rest) {
			return t.ValueErrorf("incomplete format key")
		}
		if err := t.Tick(1); err != nil {
			return err
		}
		switch p.rest[end] {
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	key, err := textual{str: p.str, kind: p.kind}.copyOf(t, p.rest[:end-1])
	if p.rest = p.rest[end:]; err == nil {
		p.lone, err = t.GetItem(p.mapping, t.Hold(key))
		t.Hold(p.lone)
	}
	return err
}

func (p *interpolation) parseSpec() (spec numfmt.Spec, err error) {
	spec = numfmt.NumberSpec(0)
	zeros, err := p.parseFlags(&spec)
	if err == nil {
		err = p.parseWidth(&spec)
	}
	if err == nil && p.skip('.') {
		err = p.parsePrecision(&spec)
	}
	if err != nil {
		return spec, err
	}
	if zeros && spec.Align != '<' {
		spec.Fill, spec.Align = '0', '='
	}
	_ = p.skip('h') || p.skip('l') || p.skip('L')
	if p.rest == "" {
		return spec, p.t.ValueErrorf("incomplete format")
	}
	size := 1
	if spec.Type = rune(p.rest[0]); p.str != nil {
		spec.Type, size = wtf8.Decode(p.rest)
	}
	p.rest = p.rest[size:]
	return spec, nil
}

func (p *interpolation) parseFlags(spec *numfmt.Spec) (zeros bool, err error) {
	for ; p.rest != "" && err == nil; p.rest, err = p.rest[1:], p.t.Tick(1) {
		switch c := p.rest[0]; c {
		case '-':
			spec.Align = '<'
		case '+', ' ':
			spec.Sign = max(spec.Sign, c) // plus wins
		case '#':
			spec.Alternate = true
		case '0':
			zeros = true
		default:
			return zeros, nil
		}
	}
	return zeros, err
}

func (p *interpolation) parseWidth(spec *numfmt.Spec) (err error) {
	if !p.skip('*') {
		spec.Width, err = p.parseNumber(math.MaxInt, "width too big")
		return err
	}
	v, err := p.starArgument()
	if err != nil {
		return err
	}
	if spec.Width, err = p.t.ToInt(v); spec.Width < 0 {
		spec.Width, spec.Align = -max(spec.Width, -math.MaxInt), '<'
	}
	return err
}

func (p *interpolation) parsePrecision(spec *numfmt.Spec) (err error) {
	if !p.skip('*') {
		complaint := "precision too big"
		if p.str == nil {
			complaint = "prec too big"
		}
		spec.Precision, err = p.parseNumber(math.MaxInt32, complaint)
		return err
	}
	v, err := p.starArgument()
	if err != nil {
		return err
	}
	precision, err := p.t.textCInt(v, 0)
	spec.Precision = max(precision, 0)
	return err
}

func (p *interpolation) starArgument() (Value, error) {
	v, err := p.nextArgument()
	if err == nil && !v.IsInteger() {
		err = p.t.TypeErrorf("* wants int")
	}
	return v, err
}

func (p *interpolation) parseNumber(limit int, complaint string) (n int, err error) {
	for ; p.rest != "" && p.rest[0]-'0' < 10 && err == nil; p.rest, err = p.rest[1:], p.t.Tick(1) {
		digit := int(p.rest[0] - '0')
		if n > (limit-digit)/10 {
			return 0, text.ValueError(complaint)
		}
		n = n*10 + digit
	}
	return n, err
}

func (p *interpolation) addPadded(data string, length int, spec *numfmt.Spec) error {
	if spec.Align != '<' {
		p.out.AddRepeated(" ", spec.Width-length)
	}
	p.out.Add(data)
	if spec.Align == '<' {
		p.out.AddRepeated(" ", spec.Width-length)
	}
	return p.out.err
}

func (p *interpolation) addText(v Value, spec *numfmt.Spec) (err error) {
	switch {
	case p.str != nil:
		v, err = p.t.ConvertField(v, spec.Type)
	case spec.Type == 'r' || spec.Type == 'a':
		v, err = p.t.ConvertField(v, 'a')
	default:
		v, err = p.t.bytesForFormat(v)
	}
	if err != nil {
		return err
	}
	x := textualOf(p.t.Hold(v))
	if spec.Precision >= 0 && spec.Precision < x.length() {
		return p.addPadded(x.data[:x.offset(spec.Precision)], spec.Precision, spec)
	}
	return p.addPadded(x.data, x.length(), spec)
}

func (p *interpolation) addCharacter(v Value, spec *numfmt.Spec) error {
	t := p.t
	demand, limit, limitText := "an int or a unicode character", 0x110000, "0x110000"
	if p.str == nil {
		demand, limit, limitText = "an integer in range(256) or a single byte", 256, "256"
	}
	if s := v.AsStr(); s != nil && p.str != nil {
		if s.length != 1 {
			return t.TypeErrorf("%%c requires %s, not a string of length %d", demand, s.length)
		}
		return p.addPadded(s.text, 1, spec)
	}
	if data, class := v.asByteString(); class != nil && p.str == nil {
		if len(data) != 1 {
			return t.TypeErrorf("%%c requires %s, not a %s object of length %d", demand, class.name, len(data))
		}
		return p.addPadded(data, 1, spec)
	}
	if !v.HasIndex() {
		return t.TypeErrorf("%%c requires %s, not %s", demand, v.Type().typeLabel())
	}
	switch code, err := t.ToClampedInt(v); {
	case err != nil:
		return err
	case code < 0 || code >= limit:
		return t.Errorf(OverflowError, "%%c arg not in range(%s)", limitText)
	case p.str == nil:
		return p.addPadded(string([]byte{byte(code)}), 1, spec)
	default:
		return p.addPadded(t.NewChar(rune(code)).ExactStr().text, 1, spec)
	}
}

func (p *interpolation) addFloat(v Value, spec *numfmt.Spec) error {
	f, err := p.t.ToFloat(v)
	if err != nil {
		if _, raised := err.(*Exception); raised && p.str == nil {
			return p.t.TypeErrorf("float argument required, not %s", v.TypeName())
		}
		return err
	}
	var scratch [64]byte
	formatted, err := numfmt.AppendFloat(&p.t.Meter, scratch[:0], f, spec)
	p.out.AddBytes(formatted)
	return err
}

// integerArgument converts v for a type of integer field.
func (p *interpolation) integerArgument(v Value, presentation rune) (Value, error) {
	demand, slots := "an integer", v.Type().Slots()
	if strings.ContainsRune("diu", presentation) {
		if demand = "a real number"; slots.Int != nil && !v.IsInteger() {
			return p.t.Call(IntType.Value(), v)
		}
	}
	if !v.HasIndex() {
		return Nil, p.t.TypeErrorf("%%%c format: %s is required, not %s", presentation, demand, v.TypeName())
	}
	return p.t.Index(v)
}

func (p *interpolation) addInteger(v Value, spec *numfmt.Spec) (err error) {
	if !v.IsInt() {
		if v, err = p.integerArgument(v, spec.Type); err != nil {
			return err
		}
	}
	prefix := ""
	if spec.Type == 'i' || spec.Type == 'u' {
		spec.Type = 'd'
	} else if spec.Alternate && spec.Type != 'd' {
		prefix = "0" + string(spec.Type)
	}
	m, plain := &p.t.Meter, numfmt.NumberSpec(spec.Type)
	var digitScratch, scratch [64]byte
	digits, err := p.t.AppendInteger(digitScratch[:0], v, &plain)
	if err != nil {
		return err
	}
	negative := digits[0] == '-'
	if negative {
		digits = digits[1:]
	}
	if spec.Precision > len(digits) {
		padding := numfmt.Spec{Width: spec.Precision, Fill: '0', Align: '>'}
		if digits, err = numfmt.AppendPadded(m, nil, digits, len(digits), &padding); err != nil {
			return err
		}
	}
	formatted, err := numfmt.AppendNumber(m, scratch[:0], negative, prefix, digits, spec)
	p.out.AddBytes(formatted)
	return err
}
