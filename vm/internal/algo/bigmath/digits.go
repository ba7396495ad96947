package bigmath

import (
	"bytes"
	"math/big"
	"math/bits"
	"strconv"

	"github.com/capy/capy/vm/internal/meter"
)

// leafDigits is the most digits that math/big converts in one call.
const leafDigits = 5000

func convertCost(digits int) int { return 2*digits + digits*digits/512 }

// AppendDigits appends the digits of |x|, in base 10 or a power of two up to 32.
func AppendDigits(m *meter.Meter, dst []byte, x *big.Int, base int) ([]byte, error) {
	if x.IsUint64() {
		return strconv.AppendUint(dst, x.Uint64(), base), nil
	}
	if words := x.Bits(); base == 10 && len(words) <= shortDecimalWords {
		return appendShortDecimal(dst, words), m.Tick(len(words) * (len(words) + 4))
	}
	digitBits := bits.Len(uint(base)) - 1
	count := (x.BitLen() + digitBits - 1) / digitBits // too many, in base 10
	if err := m.Reserve(count); err != nil {
		return dst, err
	}
	if count > cap(dst)-len(dst) {
		dst = append(make([]byte, 0, len(dst)+count), dst...)
	}
	if base != 10 {
		return appendBitGroups(m, dst, x.Bits(), count, digitBits)
	}
	defer m.ReleaseScratch(m.ScratchMark())
	powers, err := splitPowers(m, 10, count*10/11)
	if err != nil {
		return dst, err
	}
	return appendDecimal(m, dst, Abs(x), powers, 0)
}

// shortDecimalWords is the size up to which plain division beats the set-up of math/big.
const shortDecimalWords = 16

// A group is the most decimal digits that fit a word.
const groupDigits, groupSize = 9 + 10*(wordBits/64), 1e9 + (1e19-1e9)*(wordBits/64)

func fromShortDecimal(digits string) *big.Int {
	words := make([]big.Word, 0, len(digits)/groupDigits+1)
	for end := len(digits) % groupDigits; digits != ""; digits, end = digits[end:], groupDigits {
		var carry uint
		for i := range end {
			carry = 10*carry + uint(digits[i]-'0')
		}
		for i, word := range words {
			high, low := bits.Mul(uint(word), groupSize)
			low, over := bits.Add(low, carry, 0)
			words[i], carry = big.Word(low), high+over
		}
		words = append(words, big.Word(carry))
	}
	return new(big.Int).SetBits(words)
}

func appendShortDecimal(dst []byte, magnitude []big.Word) []byte {
	var room [shortDecimalWords]big.Word
	var digits [(shortDecimalWords + 2) * groupDigits]byte
	at := len(digits)
	for words := room[:copy(room[:], magnitude)]; len(words) > 0; {
		var group, quotient uint
		for i := len(words) - 1; i >= 0; i-- {
			quotient, group = bits.Div(group, uint(words[i]), groupSize)
			words[i] = big.Word(quotient)
		}
		if words[len(words)-1] == 0 {
			words = words[:len(words)-1]
		}
		at -= groupDigits
		putGroup((*[groupDigits]byte)(digits[at:]), group)
	}
	return append(dst, bytes.TrimLeft(digits[at:], "0")...)
}

// putGroup writes two digits a step, since each division waits for the one before.
func putGroup(digits *[groupDigits]byte, group uint) {
	for at := groupDigits - 2; at > 0; at, group = at-2, group/100 {
		pair := byte(group % 100)
		digits[at], digits[at+1] = '0'+pair/10, '0'+pair%10
	}
	digits[0] = '0' + byte(group)
}

func appendBitGroups(m *meter.Meter, dst []byte, w []big.Word, count, digitBits int) ([]byte, error) {
	for at := (count - 1) * digitBits; at >= 0; at -= digitBits {
		i, offset := at/wordBits, at%wordBits
		digit := w[i] >> offset
		if offset+digitBits > wordBits && i+1 < len(w) {
			digit |= w[i+1] << (wordBits - offset)
		}
		dst = append(dst, "0123456789abcdefghijklmnopqrstuv"[digit&(1<<digitBits-1)])
		if err := m.Tick(1); err != nil {
			return dst, err
		}
	}
	return dst, nil
}

// splitPowers returns base ** (leafDigits << i) for each such exponent below
// digits. It takes scratch memory for them and for the pieces they cut.
func splitPowers(m *meter.Meter, base, digits int) (powers []*big.Int, err error) {
	if digits <= leafDigits {
		return nil, nil
	}
	if err := m.Scratch(digits); err != nil {
		return nil, err
	}
	power, err := Pow(m, big.NewInt(int64(base)), leafDigits)
	for err == nil {
		if powers = append(powers, power); leafDigits<<len(powers) >= digits {
			break
		}
		power, err = Mul(m, power, power)
	}
	return powers, err
}

// appendDecimal appends x, with zeros before it to make width digits.
func appendDecimal(m *meter.Meter, dst []byte, x *big.Int, powers []*big.Int, width int) ([]byte, error) {
	if len(powers) == 0 {
		digits := x.Text(10)
		for range width - len(digits) {
			dst = append(dst, '0')
		}
		return append(dst, digits...), m.Tick(convertCost(max(len(digits), width)))
	}
	level := len(powers) - 1
	if width == 0 && x.Cmp(powers[level]) < 0 {
		return appendDecimal(m, dst, x, powers[:level], 0)
	}
	high, low, err := QuoRem(m, x, powers[level])
	if err != nil {
		return dst, err
	}
	if dst, err = appendDecimal(m, dst, high, powers[:level], width/2); err != nil {
		return dst, err
	}
	return appendDecimal(m, dst, low, powers[:level], leafDigits<<level)
}

// FromDigits returns the number with the given ASCII digits, of which there is
// at least one. All must be valid in the base, which is from 2 to 36.
func FromDigits(m *meter.Meter, digits string, base int) (*big.Int, error) {
	digitBits := bits.Len(uint(base - 1))
	if err := reserve(m, len(digits)/wordBits*digitBits); err != nil {
		return nil, err
	}
	if base == 1<<digitBits {
		return fromBitGroups(m, digits, digitBits)
	}
	defer m.ReleaseScratch(m.ScratchMark())
	powers, err := splitPowers(m, base, len(digits))
	if err != nil {
		return nil, err
	}
	return joinDigits(m, digits, base, powers)
}

func fromBitGroups(m *meter.Meter, digits string, digitBits int) (*big.Int, error) {
	w := make([]big.Word, len(digits)*digitBits/wordBits+2)
	for i := range len(digits) {
		c, at := digits[len(digits)-1-i], i*digitBits
		digit := big.Word(c - '0')
		if c > '9' {
			digit = big.Word(c|0x20-'a') + 10
		}
		w[at/wordBits] |= digit << (at % wordBits)
		w[at/wordBits+1] |= digit >> (wordBits - at%wordBits)
		if err := m.Tick(1); err != nil {
			return nil, err
		}
	}
	return compact(new(big.Int).SetBits(w)), nil
}

func joinDigits(m *meter.Meter, digits string, base int, powers []*big.Int) (*big.Int, error) {
	if base == 10 && len(digits) <= shortDecimalWords*groupDigits {
		return fromShortDecimal(digits), m.Tick(convertCost(len(digits)))
	}
	if len(powers) == 0 {
		z := new(big.Int)
		z.SetString(digits, base)
		return z, m.Tick(convertCost(len(digits)))
	}
	level := len(powers) - 1
	cut := len(digits) - leafDigits<<level
	if cut <= 0 {
		return joinDigits(m, digits, base, powers[:level])
	}
	high, err := joinDigits(m, digits[:cut], base, powers[:level])
	if err != nil {
		return nil, err
	}
	low, err := joinDigits(m, digits[cut:], base, powers[:level])
	if err != nil {
		return nil, err
	}
	if high, err = Mul(m, high, powers[level]); err != nil {
		return nil, err
	}
	return high.Add(high, low), nil
}
