package object

import (
	"math/big"
	"unsafe"
)

// A leaf is an object that points only into itself and at static tags: a short str, a big int, or
// a tuple of machine numbers. Go's collector need not scan a leaf, so a busy run allocates a block
// of plain words and cuts many leaves from it, which costs far less than an allocation for each. A
// leaf must never be given a pointer to another object, because the collector would not see it.
//
// Go cannot free a block while any leaf in it is alive, so a few small strings could keep much
// memory. Three rules bound that. A walk counts the whole block of each live leaf. Making many
// blocks brings on the next walk. And when a walk finds that the run keeps much memory, its leaves
// are allocated singly.

const (
	// blockSize is one that Go cuts from spans of two pages: it pays more by the span than by the block.
	blockSize = 1792
	wordSize  = 8
	// maxBlockLeaf is the largest leaf that shares a block.
	maxBlockLeaf = blockSize / 4
	// blocksFrom is how much a run allocates before its first block, so that a short one makes none.
	blocksFrom = 16 << 10
	// maxBlockBudget bounds the bytes of blocks between two walks.
	maxBlockBudget = 16 << 20
)

// leafBlocks is where a run's next leaf goes.
type leafBlocks struct {
	// block starts with a Header of its own, for the mark of a walk.
	block *Header
	// The last leaf starts at free, and the next ends there.
	free uintptr
	// made counts the bytes of blocks since the last walk, and budget is how many bring on the next.
	made, budget int64
	stopped      bool
}

// allocLeaf returns size zeroed bytes, a multiple of wordSize, that start with a Header.
func (t *Thread) allocLeaf(size uintptr) unsafe.Pointer {
	if size >= t.leaves.free {
		return t.allocLeafSlowly(size)
	}
	return t.leaves.cut(size)
}

func (b *leafBlocks) cut(size uintptr) unsafe.Pointer {
	b.free -= size
	leaf := unsafe.Add(unsafe.Pointer(b.block), b.free)
	(*Header)(leaf).place = uint8(b.free / wordSize)
	return leaf
}

func (t *Thread) allocLeafSlowly(size uintptr) unsafe.Pointer {
	b := &t.leaves
	if !FastPaths || b.stopped || size > maxBlockLeaf || t.Charged() < blocksFrom {
		return allocLoneLeaf(size)
	}
	if b.made += blockSize; b.made > max(b.budget, t.largestBlockBudget()/8) {
		t.RecountSoon()
	}
	b.block, b.free = (*Header)(unsafe.Pointer(new([blockSize / wordSize]uint64))), blockSize
	return b.cut(size)
}

func allocLoneLeaf(size uintptr) unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(make([]uint64, size/wordSize)))
}

func (t *Thread) largestBlockBudget() int64 { return min(t.MemoryLimit()/16, maxBlockBudget) }

// planBlocks decides, after a walk, how many blocks the run may make before the next.
func (t *Thread) planBlocks(w *Walker) {
	b, largest := &t.leaves, t.largestBlockBudget()
	b.budget, b.made = min(max(2*b.made, b.budget), largest), 0
	// A module's object may keep a leaf's text as a Go string, and with it a block that no walk sees.
	if b.stopped = w.bytes > largest/2 || w.natives*blockSize > largest; b.stopped {
		b.block, b.free = nil, 0
	}
}

// block returns the header of the block that a leaf was cut from.
func (h *Header) block() *Header {
	return (*Header)(unsafe.Add(unsafe.Pointer(h), -int(h.place)*wordSize))
}

func wholeWords(size int) uintptr { return uintptr(size+wordSize-1) &^ (wordSize - 1) }

// allocBigInt returns a zero int and room for its words, which SetBits may be given.
func (t *Thread) allocBigInt(count int) (*BigInt, []big.Word) {
	const headerSize, digitSize = unsafe.Sizeof(BigInt{}), int(unsafe.Sizeof(big.Word(0)))
	t.Charge(48 + 8*count)
	leaf := t.allocLeaf(wholeWords(int(headerSize) + count*digitSize))
	b := (*BigInt)(leaf)
	b.kind = KindBigInt
	return b, unsafe.Slice((*big.Word)(unsafe.Add(leaf, headerSize)), count)
}

// allocNumberTuple returns a tuple for n items, 0 < n <= maxNumbers, that must all be immediate. It may have old ones.
func (t *Thread) allocNumberTuple(n int) *Tuple {
	if !t.isRecycling() {
		return t.newNumberTuple(n)
	}
	p := &t.pools.rest.numberTuples[n-1]
	if p.used == len(p.objects) {
		tuple := t.newNumberTuple(n)
		if t.pools.room <= 0 {
			return tuple
		}
		t.pools.room -= tupleSize + n*ValueSize
		p.objects = append(p.objects, tuple)
	}
	p.used++
	return p.objects[p.used-1]
}

func (t *Thread) newNumberTuple(n int) *Tuple {
	leaf := t.allocLeaf(uintptr(tupleSize + n*ValueSize))
	tuple := (*Tuple)(leaf)
	tuple.kind, tuple.aux, tuple.first = KindTuple, uint32(n), (*Value)(unsafe.Add(leaf, tupleSize))
	return tuple
}

// inlineStrSize returns the size of the leaf for a str with room for so many bytes.
func inlineStrSize(room int) uintptr { return uintptr(strSize) + wholeWords(max(room, 1)) }

// strInLeaf makes a str of a new leaf, and returns its bytes to fill. It must
// never get a store: see fitsInline.
func strInLeaf(leaf unsafe.Pointer, size, length int) (*Str, []byte) {
	s, first := (*Str)(leaf), (*byte)(unsafe.Add(leaf, strSize))
	// The text is in the leaf itself, so the collector need not hear of it.
	*(*[2]uintptr)(unsafe.Pointer(&s.text)) = [2]uintptr{uintptr(unsafe.Pointer(first)), uintptr(size)}
	s.kind, s.length = KindStr, length
	return s, unsafe.Slice(first, uint8(size))
}

// privateRoom returns the room that a private str of this size has in its leaf.
func privateRoom(size int) int {
	if size <= smallPrivateRoom {
		return smallPrivateRoom
	}
	return maxInlineText
}

const smallPrivateRoom = 24

// privateBuffer returns all the room of a private str that has no store, or nil if it is no leaf.
func (s *Str) privateBuffer() []byte {
	first := unsafe.StringData(s.text)
	if uintptr(unsafe.Pointer(first)) != uintptr(unsafe.Pointer(s))+uintptr(strSize) {
		return nil
	}
	return unsafe.Slice(first, privateRoom(len(s.text)))
}

// ExtendByASCII is the commonest case of ExtendPrivate, small enough to inline.
func (s *Str) ExtendByASCII(c byte) bool {
	size := len(s.text)
	first := unsafe.Pointer(unsafe.StringData(s.text))
	if s.flags&flagPrivate == 0 || uintptr(first) != uintptr(unsafe.Pointer(s))+uintptr(strSize) || size >= 2*crumbStride || size == smallPrivateRoom {
		return false
	}
	*(*byte)(unsafe.Add(first, size)) = c
	(*[2]int)(unsafe.Pointer(&s.text))[1]++
	s.length++
	return true
}
