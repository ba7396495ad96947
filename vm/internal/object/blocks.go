package object

import (
	"math/big"
	"unsafe"
)

// A short str and a big int share one block with their content. The collector is
// told that such a block has no pointers, which makes it cheaper to allocate and
// to mark. That is sound because its only pointer leads into the block itself.

// allocBigInt returns the int whose magnitude is a copy of words.
func allocBigInt(words []big.Word) *BigInt {
	const headerWords = int(unsafe.Sizeof(BigInt{}) / unsafe.Sizeof(big.Word(0)))
	block := make([]big.Word, headerWords+len(words))
	copy(block[headerWords:], words)
	b := (*BigInt)(unsafe.Pointer(unsafe.SliceData(block)))
	b.kind = KindBigInt
	b.value.SetBits(block[headerWords:])
	return b
}

// allocInlineStr returns a zero Str followed by size bytes, at most
// maxInlineText. It must never get a store: see fitsInline.
func allocInlineStr(size int) (*Str, []byte) {
	var block unsafe.Pointer
	switch {
	case size <= 8:
		block = unsafe.Pointer(new([6]uint64))
	case size <= 24:
		block = unsafe.Pointer(new([8]uint64))
	case size <= 56:
		block = unsafe.Pointer(new([12]uint64))
	default:
		block = unsafe.Pointer(new([16]uint64))
	}
	return (*Str)(block), unsafe.Slice((*byte)(unsafe.Add(block, strSize)), size)
}

// inlineBuffer returns the whole of the block that allocInlineStr gave s for its text, or nil.
func (s *Str) inlineBuffer() []byte {
	first := unsafe.StringData(s.text)
	if uintptr(unsafe.Pointer(first)) != uintptr(unsafe.Pointer(s))+strSize {
		return nil
	}
	for _, room := range [...]int{8, 24, 56} {
		if len(s.text) <= room {
			return unsafe.Slice(first, room)
		}
	}
	return unsafe.Slice(first, maxInlineText)
}

// ExtendByASCII is the commonest case of ExtendPrivate, small enough to inline.
func (s *Str) ExtendByASCII(c byte) bool {
	size := len(s.text)
	first := unsafe.Pointer(unsafe.StringData(s.text))
	if s.flags&flagPrivate == 0 || uintptr(first) != uintptr(unsafe.Pointer(s))+strSize || size >= 56 || size == 8 || size == 24 {
		return false
	}
	*(*byte)(unsafe.Add(first, size)) = c
	(*[2]int)(unsafe.Pointer(&s.text))[1]++
	s.length++
	return true
}
