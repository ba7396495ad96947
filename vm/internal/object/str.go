package object

import (
	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/algo/wtf8"
)

// Str is a str. Its text is WTF-8, and never a slice of a larger string that
// nothing accounts for.
type Str struct {
	Header // aux is the hash, or zero before it is known
	text   string
	length int // in code points
	store  *strStore
}

// strStore is what a long string shares with the strings that extend it.
type strStore struct {
	Header
	// buffer is the text with room to grow, or nil.
	buffer []byte
	// crumbs[i] is the byte offset of code point i*crumbStride.
	crumbs []int
}

const (
	crumbStride = 32
	// minAppendable is the size from which concatenation leaves room for more.
	minAppendable = 192
	maxInlineText = 88
	// hugeText is the size from which a copy is reserved first, and made in pieces.
	hugeText = 1 << 18
)

// Type returns str.
func (*Str) Type() *Type { return StrType }

// Walk counts the text.
func (s *Str) Walk(w *Walker) {
	w.Bytes(strSize + 8)
	if s.store == nil || s.store.buffer == nil {
		w.Bytes(len(s.text))
	}
	Visit(w, s.store)
}

func (*strStore) Type() *Type { return ObjectType }

func (s *strStore) Walk(w *Walker) { w.Bytes(cap(s.buffer) + 8*cap(s.crumbs)) }

// Value returns s as a Value.
func (s *Str) Value() Value { return ref(s) }

// String returns the text.
func (s *Str) String() string { return s.text }

// Len returns the number of code points.
func (s *Str) Len() int { return s.length }

// IsASCII reports whether code points and bytes are the same.
func (s *Str) IsASCII() bool { return s.length == len(s.text) }

// IsDunder reports whether s starts and ends with two underscores.
func (s *Str) IsDunder() bool {
	s.Hash()
	return s.flags&flagDunder != 0
}

// Equal reports whether s and other have the same text.
func (s *Str) Equal(other *Str) bool { return s == other || s.text == other.text }

// Hash returns hash(s), which is the same in every process.
func (s *Str) Hash() int64 {
	if s.aux == 0 {
		s.classify()
	}
	return int64(s.aux)
}

// classify works out, once, the hash and the bit that the policy tests.
func (s *Str) classify() {
	if s.text == "" {
		return // its hash is zero, and it may be shared
	}
	s.aux = HashText(s.text)
	if capability.IsDunder(s.text) {
		s.flags |= flagDunder
	}
}

func (s *Str) precompute() {
	s.Hash()
	if !s.IsASCII() && s.length > 2*crumbStride {
		s.layCrumbs(s.length / crumbStride)
	}
}

// HashText returns the hash of a str or bytes with this content. It is
// zero only for empty text, which CPython also hashes so.
func HashText(text string) uint32 {
	const multiplier = 0x9E3779B97F4A7C15
	if text == "" {
		return 0
	}
	h := uint64(len(text)) * multiplier
	for ; len(text) >= 8; text = text[8:] {
		h = (h ^ wtf8.Word(text)) * multiplier
		h ^= h >> 32
	}
	var tail uint64
	for i := 0; i < len(text); i++ {
		tail = tail<<8 | uint64(text[i])
	}
	h = (h ^ tail) * multiplier
	h = (h ^ h>>32) * multiplier
	return max(uint32(h>>32), 1)
}

// Offset returns the byte offset of code point i, for 0 <= i <= Len, in constant time.
func (s *Str) Offset(i int) int {
	if s.IsASCII() {
		return i
	}
	return s.wideOffset(i)
}

func (s *Str) wideOffset(i int) int {
	if back := s.length - i; back <= crumbStride && back < i {
		offset := len(s.text)
		for ; back > 8; offset -= 8 {
			back -= wtf8.CountWord(wtf8.Word(s.text[offset-8:]))
		}
		for back > 0 {
			offset--
			if wtf8.IsStart(s.text[offset]) {
				back--
			}
		}
		return offset
	}
	if i <= crumbStride {
		return s.advance(0, i)
	}
	s.layCrumbs(i / crumbStride)
	return s.advance(s.store.crumbs[i/crumbStride], i%crumbStride)
}

// advance returns the offset that is some code points after another.
func (s *Str) advance(offset, codePoints int) int {
	text := s.text
	// Each round passes the code points that start in the eight bytes after offset.
	for codePoints >= 8 && offset+9 <= len(text) {
		codePoints -= wtf8.CountWord(wtf8.Word(text[offset+1:]))
		offset += 8
	}
	for codePoints > 0 || offset < len(text) && !wtf8.IsStart(text[offset]) {
		if codePoints == 0 {
			offset--
		} else if offset++; offset >= len(text) || wtf8.IsStart(text[offset]) {
			codePoints--
		}
	}
	return offset
}

func (s *Str) layCrumbs(last int) {
	if s.store == nil {
		s.store = &strStore{}
	}
	store := s.store
	if len(store.crumbs) == 0 {
		store.crumbs = append(store.crumbs, 0)
	}
	for n := len(store.crumbs); n <= last; n++ {
		store.crumbs = append(store.crumbs, s.advance(store.crumbs[n-1], crumbStride))
	}
}

// Index returns the index of the code point at a byte offset. It undoes Offset.
func (s *Str) Index(offset int) int {
	if s.IsASCII() {
		return offset
	}
	low, high := 0, s.length/crumbStride
	for low < high {
		if middle := (low + high + 1) / 2; s.wideOffset(middle*crumbStride) <= offset {
			low = middle
		} else {
			high = middle - 1
		}
	}
	return low*crumbStride + wtf8.Count(s.text[s.wideOffset(low*crumbStride):offset])
}

// At returns code point i.
func (s *Str) At(i int) rune {
	r, _ := wtf8.Decode(s.text[s.Offset(i):])
	return r
}

// strCursor is the place of the last character or slice that was taken from a non-ASCII
// str by its index. The next is usually near it.
type strCursor struct {
	str           *Str
	index, offset int
}

// CharAt returns s[i], for 0 <= i < s.Len().
func (t *Thread) CharAt(s *Str, i int) Value {
	if s.IsASCII() {
		return ASCIIChar(s.text[i])
	}
	r, _ := wtf8.DecodeValid(s.text[t.seek(s, i):])
	return t.NewChar(r)
}

// seek is Offset for a non-ASCII str, by way of the cursor.
func (t *Thread) seek(s *Str, i int) int {
	c := &t.cursor
	if c.str == s && uint(i-c.index) < crumbStride/2 {
		c.offset = s.advance(c.offset, i-c.index)
	} else {
		c.str, c.offset = s, s.wideOffset(i)
	}
	c.index = i
	return c.offset
}

const asciiTable = "\x00\x01\x02\x03\x04\x05\x06\x07\x08\t\n\x0b\x0c\r\x0e\x0f" +
	"\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f" +
	" !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~\x7f"

var asciiChars = func() (chars [128]Value) {
	strs := new([128]Str)
	for i := range strs {
		text := asciiTable[i : i+1]
		strs[i] = Str{Header: Header{kind: KindStr, flags: flagShared, aux: HashText(text)}, text: text, length: 1}
		chars[i] = strs[i].Value()
	}
	return chars
}()

// EmptyStr is "".
var EmptyStr = Intern("").Value()

// ASCIIChar returns the string of one ASCII character.
func ASCIIChar(c byte) Value { return asciiChars[c&0x7F] }

// Intern returns a shared string, for a name or constant in a package-level
// variable. Nothing is charged, so text must not come from a running script.
func Intern(text string) *Str {
	s := &Str{}
	s.InitShared(text)
	return s
}

// NewName returns a copy of text that is ready for use as a name, and counts as
// memory of the run that keeps it. The caller charges for it.
func NewName(text string) *Str {
	length := codePoints(text)
	var s *Str
	var buffer []byte
	if fitsInline(len(text), length) {
		s, buffer = strInLeaf(allocLoneLeaf(inlineStrSize(len(text))), len(text), length)
	} else {
		s, buffer = allocLongStr(len(text), length)
	}
	copy(buffer, text)
	s.Hash()
	return s
}

// InitShared is Intern into memory of the caller's. Invalid bytes are replaced.
func (s *Str) InitShared(text string) {
	length := len(text)
	if !wtf8.IsASCII(text) {
		text = wtf8.Repair(text)
		length = wtf8.Count(text)
	}
	s.Header, s.text, s.length, s.store = Header{kind: KindStr, flags: flagShared}, text, length, nil
	if s.precompute(); s.store != nil {
		s.store.flags |= flagShared
	}
}

func codePoints(text string) int {
	if wtf8.IsASCII(text) {
		return len(text)
	}
	return wtf8.Count(text)
}

// NewStr returns a copy of text, which must be valid WTF-8. It charges after the
// fact, so text that a script can inflate must be built with a [Builder].
func (t *Thread) NewStr(text string) Value { return t.NewStrOfLen(text, codePoints(text)) }

func (t *Thread) countCodePoints(text string) (count int, err error) {
	for ; len(text) > hugeText && err == nil; text = text[hugeText:] {
		count, err = count+codePoints(text[:hugeText]), t.CheckClock()
	}
	if err != nil {
		return 0, err
	}
	return count + codePoints(text), nil
}

// NewStrOfLen is NewStr for a caller that knows the number of code points.
func (t *Thread) NewStrOfLen(text string, length int) Value {
	if size := inlineStrSize(len(text)); length > 1 && len(text) <= 2*crumbStride && size < t.leaves.free {
		t.Charge(strSize + 8 + len(text))
		s, buffer := strInLeaf(t.leaves.cut(size), len(text), length)
		copy(buffer, text)
		return s.Value()
	}
	switch len(text) {
	case 0:
		return EmptyStr
	case 1:
		return ASCIIChar(text[0])
	}
	if length == 1 {
		r, _ := wtf8.Decode(text)
		return t.NewChar(r)
	}
	s, buffer := t.AllocStr(len(text), length)
	copy(buffer, text)
	return s.Value()
}

// NewChar returns the string of one code point.
func (t *Thread) NewChar(r rune) Value {
	if r < 0x80 {
		return ASCIIChar(byte(r))
	}
	if t.chars == nil {
		t.chars = new([charCacheSize]cachedChar)
	}
	cached := &t.chars[uint32(r^r>>8)%charCacheSize]
	if cached.code != r {
		var buffer [4]byte
		text := wtf8.Append(buffer[:0], r)
		t.Charge(strSize + 8)
		*cached = cachedChar{r, NewName(string(text))} // no walk counts the cache, so it must keep no block
	}
	return cached.str.Value()
}

// cachedChar spares a loop over non-ASCII text an allocation for each character.
type cachedChar struct {
	code rune
	str  *Str
}

const charCacheSize = 256

// AllocStr returns a string of size bytes and length code points, and its bytes,
// which the caller must fill at once. It charges after the fact, like NewStr.
func (t *Thread) AllocStr(size, length int) (*Str, []byte) {
	t.Charge(strSize + 8 + size)
	if !fitsInline(size, length) {
		t.Spend(size >> 5)
		return allocLongStr(size, length)
	}
	if leafSize := inlineStrSize(size); leafSize < t.leaves.free {
		return strInLeaf(t.leaves.cut(leafSize), size, length)
	}
	return strInLeaf(t.allocLeafSlowly(inlineStrSize(size)), size, length)
}

// ReserveStr is AllocStr for a size that a script controls.
func (t *Thread) ReserveStr(size, length int) (*Str, []byte, error) {
	if fitsInline(size, length) {
		s, buffer := t.AllocStr(size, length)
		return s, buffer, t.Tick(2)
	}
	if err := t.Reserve(strSize + size); err != nil {
		return nil, nil, err
	}
	s, buffer := allocLongStr(size, length)
	return s, buffer, nil
}

func fitsInline(size, length int) bool {
	return uint(size) <= maxInlineText && (length == size || length <= 2*crumbStride)
}

func allocLongStr(size, length int) (*Str, []byte) {
	buffer := make([]byte, size)
	return &Str{Header: Header{kind: KindStr}, text: ViewString(buffer), length: length}, buffer
}

// Substr returns the text of s between two byte offsets.
func (t *Thread) Substr(s *Str, start, end int) Value {
	switch {
	case end-start == len(s.text):
		return s.Value()
	case s.IsASCII():
		return t.NewStrOfLen(s.text[start:end], end-start)
	}
	return t.NewStr(s.text[start:end])
}

// ConcatStr returns a + b. Extending the result of a concatenation again takes
// amortised time in the size of b, so building a string with += is linear.
func (t *Thread) ConcatStr(a, b *Str) (Value, error) { return t.concat(a, b, minAppendable) }

func (t *Thread) concat(a, b *Str, appendableFrom int) (Value, error) {
	size, length := len(a.text)+len(b.text), a.length+b.length
	switch {
	case len(a.text) == 0:
		return b.Value(), nil
	case len(b.text) == 0:
		return a.Value(), nil
	case size < appendableFrom:
		s, buffer := t.AllocStr(size, length)
		copy(buffer[copy(buffer, a.text):], b.text)
		return s.Value(), nil
	}
	store := a.store
	isLatest := store != nil && len(store.buffer) == len(a.text) && !store.IsShared()
	if !isLatest || size > cap(store.buffer) {
		room := size
		if isLatest {
			room += min(size/2, 1<<16+size/8)
		}
		if err := t.Reserve(room + 64); err != nil {
			return Nil, err
		}
		store = &strStore{buffer: make([]byte, len(a.text), room)}
		if err := t.CopyText(store.buffer, a.text); err != nil {
			return Nil, err
		}
	}
	if len(b.text) <= hugeText {
		copy(store.buffer[len(a.text):size], b.text)
	} else if err := t.CopyText(store.buffer[len(a.text):size], b.text); err != nil {
		return Nil, err
	}
	store.buffer = store.buffer[:size]
	t.Charge(strSize + 8)
	s := &Str{Header: Header{kind: KindStr}, text: ViewString(store.buffer), length: length, store: store}
	return s.Value(), t.TickBytes(len(b.text))
}
