package deflate

import "github.com/capy/capy/vm/internal/meter"

// Settings says how to compress one part of a stream.
type Settings struct {
	// Level is from 0 to 9, and WindowBits from 9 to 15.
	Level, WindowBits int
	// History is what came before, to which matches may refer.
	History string
	// IsLast ends the stream. Any other part ends on a whole byte, with an empty stored block.
	IsLast bool
}

const (
	shortestMatch, longestMatch = 3, 258
	hashSize                    = 1 << 15
	// tooFarForShortest is the distance past which three literals are cheaper than a match.
	tooFarForShortest = 4096
	tokensPerBlock    = 1<<14 - 1
	compressorSize    = 400 << 10
)

// effort tunes the search for matches.
type effort struct {
	// A match of good length quarters the next search, one of lazy length needs no next search,
	// and one of nice length ends its own. chain is the most places that a search tries.
	good, lazy, nice, chain int
}

func effortAt(level int) effort {
	return [...]effort{
		{}, {4, 4, 8, 4}, {4, 5, 16, 8}, {4, 6, 32, 32}, {4, 4, 16, 16},
		{8, 16, 32, 32}, {8, 16, 128, 128}, {8, 32, 128, 256}, {32, 128, 258, 1024}, {32, 258, 258, 4096},
	}[level]
}

// matcher finds repeats through chains of the places that start with the same three bytes.
type matcher struct {
	effort
	meter *meter.Meter
	text  string
	reach int
	// newest is indexed by hash and older by place. Both use 0 for none.
	newest, older []int32
}

// Compress emits data deflated. Programs compare compressed bytes with those that zlib gave,
// so it makes zlib's choices of matches, blocks and codes, which compress/flate does not.
func Compress(m *meter.Meter, emit func([]byte), data string, s Settings) error {
	if err := m.Scratch(compressorSize + len(s.History) + len(data)); err != nil {
		return err
	}
	m.Spend(compressorSize / 256)
	out, level, window := &blockWriter{emit: emit}, min(max(s.Level, 0), 9), 1<<min(max(s.WindowBits, 9), 15)
	if level == 0 {
		out.stored(data, s.IsLast)
	} else {
		finder := matcher{
			effort: effortAt(level), meter: m, text: s.History + data, reach: window - longestMatch - shortestMatch - 1,
			newest: make([]int32, hashSize), older: make([]int32, window),
		}
		if err := finder.compress(out, len(s.History), level > 3, s.IsLast); err != nil {
			return err
		}
	}
	if !s.IsLast {
		out.stored("", false)
	}
	out.alignAndEmit()
	return m.TickBytes(len(data))
}

// note adds a place to its chain, and returns the one before it there.
func (f *matcher) note(at int) int {
	if at+shortestMatch > len(f.text) {
		return 0
	}
	hash := (int(f.text[at])<<10 ^ int(f.text[at+1])<<5 ^ int(f.text[at+2])) % hashSize
	before := f.newest[hash]
	f.older[at&(len(f.older)-1)], f.newest[hash] = before, int32(at)
	return int(before)
}

// search notes a place, and returns its longest match if that is longer than toBeat.
func (f *matcher) search(at, toBeat int) (best token) {
	ahead, tries := f.text[at:min(at+longestMatch, len(f.text))], f.chain
	if toBeat >= f.good {
		tries /= 4
	}
	for from, reach := f.note(at), f.reach; from > 0 && at-from <= reach && tries > 0 && toBeat < len(ahead); tries-- {
		length := 0
		if f.text[from+toBeat] == ahead[toBeat] {
			for length < len(ahead) && f.text[from+length] == ahead[length] {
				length++
			}
		}
		f.meter.Spend(1 + length/4)
		if length > toBeat {
			best, toBeat = token{uint16(length), uint16(at - from)}, length
			if length >= f.nice {
				break
			}
		}
		from, reach = int(f.older[from&(len(f.older)-1)]), f.reach-1
	}
	return best
}

// compress writes the text from start on. If isLazy, a match gives way to a longer one that starts a byte later.
func (f *matcher) compress(out *blockWriter, start int, isLazy, isLast bool) error {
	for at := range start {
		f.note(at)
	}
	var tokens []token
	var match token
	for at, noted := start, start; at < len(f.text); {
		if noted == at {
			match, noted = f.search(at, shortestMatch-1), at+1
			if isLazy && match.value == shortestMatch && match.distance > tooFarForShortest {
				match = token{}
			}
		}
		chosen, length := match, int(match.value)
		if match = (token{}); isLazy && length > 0 && length < f.lazy {
			match, noted = f.search(at+1, length), at+2
		}
		if length == 0 || match.value > 0 {
			chosen, length = token{value: uint16(f.text[at])}, 1
		}
		tokens, at = append(tokens, chosen), at+length
		for ; noted < at; noted++ {
			if isLazy || length <= f.lazy {
				f.note(noted)
			}
		}
		if len(tokens) == tokensPerBlock && (at < len(f.text) || !isLazy || length > 1) {
			out.block(tokens, f.text[start:at], false)
			tokens, start = tokens[:0], at
		}
		if err := f.meter.Tick(8 + length); err != nil {
			return err
		}
	}
	if isLast || len(tokens) > 0 {
		out.block(tokens, f.text[start:], isLast)
	}
	return nil
}
