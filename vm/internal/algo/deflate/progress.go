package deflate

import "slices"

// Progress is how far a stream has been expanded, in the terms of RFC 1951.
type Progress struct {
	// Window is the latest output, and Bits has the BitCount bits of input that are left over.
	Window   []byte
	Bits     uint64
	BitCount int
	// Phase counts the parts of a block: its header, a stored block's length, a stored byte,
	// the sizes of the codes, the code for their lengths, those lengths, and a token.
	Phase  int
	IsLast bool
	Ending string
	// Owed bytes are still to be written: copies from Distance back, or if that is 0 the Literal.
	Owed, Distance, StoredLeft int
	Literal                    byte
	// Literals and Distances have the length of each word of the two codes. Lengths has those of
	// a header that is being read, which has the three counts, and of which Filled have been read.
	Literals, Distances, Lengths                     []byte
	LiteralCount, DistanceCount, ListedCount, Filled int
}

// Progress returns what [Resume] needs. It is part of z, and good until z is used again.
func (z *Inflater) Progress() Progress {
	if z.ending != "" {
		return Progress{Ending: string(z.ending)}
	}
	return Progress{
		z.window[max(z.end-farthest, 0):z.end], z.input.bits, z.input.count, int(z.phase), z.isLast, "", z.owed, z.distance, z.storedLeft, z.literal,
		z.literals.wordLengths(), z.distances.wordLengths(), z.lengths[:], z.literalCount, z.distanceCount, z.listedCount, z.filled,
	}
}

// wordLengths is the inverse of reset.
func (d *decoder) wordLengths() (lengths []byte) {
	symbols := d.symbols[:]
	for length := 1; length <= longestWord; length++ {
		for _, symbol := range symbols[:d.counts[length]] {
			lengths = append(lengths, make([]byte, max(int(symbol)+1-len(lengths), 0))...)
			lengths[symbol] = byte(length)
		}
		symbols = symbols[d.counts[length]:]
	}
	return lengths
}

// Resume returns an inflater that has made some progress, whose numbers must not be negative, or nil if none could have.
func Resume(p *Progress) *Inflater {
	z := NewInflater(string(p.Window))
	z.input, z.phase, z.isLast, z.ending = bitReader{p.Bits, p.BitCount}, phase(p.Phase), p.IsLast, Ending(p.Ending)
	z.owed, z.distance, z.storedLeft, z.literal = p.Owed, p.Distance, p.StoredLeft, p.Literal
	z.literalCount, z.distanceCount, z.listedCount, z.filled = p.LiteralCount, p.DistanceCount, p.ListedCount, p.Filled
	copy(z.lengths[:], p.Lengths)
	switch {
	case p.BitCount > 64 || p.Phase > int(nextToken) || p.Owed > longestMatch || p.Distance > z.end || p.StoredLeft > longestStored,
		p.LiteralCount > literalAlphabet || p.DistanceCount > distanceSymbols || p.ListedCount > len(lengthOrder),
		z.phase == lengthCode && (p.Filled >= len(lengthOrder) || p.LiteralCount <= endOfBlock),
		z.phase == codeLengths && (len(p.Literals) > len(lengthOrder) || p.LiteralCount <= endOfBlock || p.Filled > p.LiteralCount+p.DistanceCount),
		max(len(p.Literals), len(p.Distances)) > len(z.literals.symbols),
		slices.ContainsFunc(slices.Concat(p.Literals, p.Distances, p.Lengths), func(length byte) bool { return length > longestWord }),
		!z.literals.reset(p.Literals) || !z.distances.reset(p.Distances):
		return nil
	}
	return z
}
