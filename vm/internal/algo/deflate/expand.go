// Package deflate reads and writes the compressed format of RFC 1951, under a meter.
package deflate

import (
	"slices"

	"github.com/capy/capy/vm/internal/meter"
)

// Ending says why Expand stopped. Any but those below is zlib's message for damaged data.
type Ending string

// The endings of sound data.
const (
	Finished Ending = "finished"
	Starved  Ending = "starved"
	Limited  Ending = "limited"
)

const (
	// stride is how many bytes are handled between looks at the meter.
	stride = 1 << 12
	// farthest is the longest distance of a match.
	farthest = 1 << 15
	// InflaterSize covers the window and the tables of an Inflater.
	InflaterSize = 2*farthest + 6<<10
	// codesOps is the charge for building a block's tables.
	codesOps = 1000
)

// phase says what comes next in the input.
type phase uint8

const (
	blockHeader phase = iota
	storedHeader
	storedByte
	codeSizes
	lengthCode
	codeLengths
	nextToken
)

// Inflater expands a stream that comes in pieces, which compress/flate can neither wait for nor copy.
// A copy of the struct goes on by itself.
type Inflater struct {
	input  bitReader
	phase  phase
	isLast bool
	ending Ending // set for good by the end of the stream, or by damage

	// window[:end] is the latest output.
	window [2 * farthest]byte
	end    int
	// owed bytes are still to be written: copies from distance back, or if that is 0 the literal.
	owed, distance int
	literal        byte

	// While a block's header is read, literals is the code for the lengths.
	literals, distances                              decoder
	lengths                                          [literalAlphabet + distanceSymbols]uint8
	literalCount, distanceCount, listedCount, filled int
	storedLeft                                       int
	// ops is the work that has not been charged yet.
	ops int
}

// NewInflater returns an inflater whose matches may reach into a dictionary.
func NewInflater(dictionary string) *Inflater {
	z := new(Inflater)
	z.end = copy(z.window[:], dictionary[max(len(dictionary)-farthest, 0):])
	return z
}

// Expand takes the next piece of input and emits its output, or limit bytes if that is positive.
// It returns how much of data it has used.
func (z *Inflater) Expand(m *meter.Meter, emit func([]byte), data string, limit int) (used int, ending Ending, err error) {
	start, written := z.end, 0
	for ending = z.ending; ending == "" && err == nil; {
		switch {
		case z.ops >= stride || z.end == len(z.window):
			emit(z.window[start:z.end])
			if z.end == len(z.window) {
				z.end = copy(z.window[:], z.window[farthest:])
			}
			err = m.Tick(z.ops)
			start, z.ops = z.end, 0
		case limit > 0 && written == limit && (z.owed > 0 || z.storedLeft > 0):
			ending = Limited
		case z.owed > 0:
			count := min(z.owed, len(z.window)-z.end)
			if limit > 0 {
				count = min(count, limit-written)
			}
			z.write(count)
			written += count
		default:
			for ; z.input.count <= 56 && used < len(data); used++ {
				z.input.bits |= uint64(data[used]) << z.input.count
				z.input.count += 8
			}
			ending = z.step()
		}
	}
	emit(z.window[start:z.end])
	if ending != Starved { // the whole bytes that were read ahead go back
		ahead := min(z.input.count/8, used)
		used, z.input.count = used-ahead, z.input.count-8*ahead
		z.input.bits &= 1<<z.input.count - 1
	}
	if ending != Starved && ending != Limited {
		z.ending = ending
	}
	if err == nil {
		err = m.Tick(z.ops)
		z.ops = 0
	}
	return used, ending, err
}

func (z *Inflater) write(count int) {
	if z.distance == 0 {
		z.window[z.end] = z.literal
	} else {
		for done := 0; done < count; { // a match may overlap what it writes
			done += copy(z.window[z.end+done:z.end+count], z.window[z.end-z.distance:z.end+done])
		}
	}
	z.end, z.owed, z.ops = z.end+count, z.owed-count, z.ops+count/4
}

// step reads one item, of at most 48 bits. If the input ends within it, nothing changes.
func (z *Inflater) step() (ending Ending) {
	z.ops += 3
	before := z.input
	switch z.phase {
	case nextToken:
		ending = z.readToken()
	case storedByte:
		ending = z.readStoredByte()
	case codeLengths:
		ending = z.readCodeLength()
	default:
		ending = z.readHeader()
	}
	if ending == Starved {
		z.input = before
	}
	return ending
}

func (z *Inflater) isStarved() bool { return z.input.count < 0 }

func (z *Inflater) endBlock() Ending {
	if z.phase = blockHeader; z.isLast {
		return Finished
	}
	return ""
}

func (z *Inflater) readToken() Ending {
	first, length := z.input.symbol(&z.literals), longestMatch
	switch {
	case z.isStarved():
		return Starved
	case first < endOfBlock:
		z.owed, z.distance, z.literal = 1, 0, byte(first)
		return ""
	case first == endOfBlock:
		return z.endBlock()
	case first >= literalAlphabet:
		return "invalid literal/length code"
	case first < literalAlphabet-1:
		length = shortestMatch + z.input.unbucket(first-endOfBlock-1, 2)
	}
	second, distance := z.input.symbol(&z.distances), 0
	if second < distanceSymbols {
		distance = 1 + z.input.unbucket(second, 1)
	}
	switch {
	case z.isStarved():
		return Starved
	case distance == 0:
		return "invalid distance code"
	case distance > z.end:
		return "invalid distance too far back"
	}
	z.owed, z.distance = length, distance
	return ""
}

func (z *Inflater) readStoredByte() Ending {
	if z.storedLeft == 0 {
		return z.endBlock()
	} else if z.literal = byte(z.input.take(8)); z.isStarved() {
		return Starved
	}
	z.owed, z.distance, z.storedLeft = 1, 0, z.storedLeft-1
	return ""
}

func (z *Inflater) readHeader() Ending {
	switch z.phase {
	case blockHeader:
		isLast, kind := z.input.take(1) == 1, z.input.take(2)
		if z.isStarved() {
			return Starved
		}
		z.isLast = isLast
		return z.startBlock(kind)
	case storedHeader:
		size, complement := z.input.take(16), z.input.take(16)
		if z.isStarved() {
			return Starved
		} else if size^complement != longestStored {
			return "invalid stored block lengths"
		}
		z.phase, z.storedLeft = storedByte, size
	case codeSizes:
		z.literalCount, z.distanceCount, z.listedCount = endOfBlock+1+z.input.take(5), 1+z.input.take(5), 4+z.input.take(4)
		if z.isStarved() {
			return Starved
		} else if z.literalCount > literalAlphabet || z.distanceCount > distanceSymbols {
			return "too many length or distance symbols"
		}
		clear(z.lengths[:])
		z.phase, z.filled = lengthCode, 0
	default:
		return z.readLengthCode()
	}
	return ""
}

func (z *Inflater) startBlock(kind int) Ending {
	switch kind {
	case 0:
		z.input.take(z.input.count % 8)
		z.phase = storedHeader
	case 1:
		z.literals.reset(fixedLengths[uint8]())
		z.distances.reset(slices.Repeat([]uint8{5}, 32))
		z.phase, z.ops = nextToken, z.ops+codesOps
	case 2:
		z.phase, z.ops = codeSizes, z.ops+codesOps
	default:
		return "invalid block type"
	}
	return ""
}

func (z *Inflater) readLengthCode() Ending {
	if z.lengths[lengthOrder[z.filled]] = uint8(z.input.take(3)); z.isStarved() {
		return Starved
	} else if z.filled++; z.filled < z.listedCount {
		return ""
	} else if !z.literals.reset(z.lengths[:len(lengthOrder)]) {
		return "invalid code lengths set"
	}
	z.phase, z.filled = codeLengths, 0
	return ""
}

func (z *Inflater) readCodeLength() Ending {
	symbol, lengths := z.input.symbol(&z.literals), z.lengths[:z.literalCount+z.distanceCount]
	length, repeats := uint8(symbol), 1
	switch symbol {
	case 16:
		length, repeats = lengths[max(z.filled-1, 0)], 3+z.input.take(2)
	case 17:
		length, repeats = 0, 3+z.input.take(3)
	case 18:
		length, repeats = 0, 11+z.input.take(7)
	}
	switch {
	case z.isStarved():
		return Starved
	case symbol == noSymbol:
		return "invalid code lengths set"
	case symbol == 16 && z.filled == 0 || z.filled+repeats > len(lengths):
		return "invalid bit length repeat"
	}
	for range repeats {
		lengths[z.filled] = length
		z.filled++
	}
	switch {
	case z.filled < len(lengths):
	case lengths[endOfBlock] == 0:
		return "invalid code -- missing end-of-block"
	case !z.literals.reset(lengths[:z.literalCount]):
		return "invalid literal/lengths set"
	case !z.distances.reset(lengths[z.literalCount:]):
		return "invalid distances set"
	default:
		z.phase = nextToken
	}
	return ""
}
