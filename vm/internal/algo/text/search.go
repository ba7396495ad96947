package text

import (
	"strings"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/meter"
)

// shortNeedle is the longest needle left to package strings, whose worst case
// is the product of the two lengths.
const shortNeedle = 64

// Index returns the offset of the first sub in s, or -1.
func Index(m *meter.Meter, s, sub string) (int, error) {
	if len(sub) > shortNeedle {
		return searchLong(m, s, sub, false)
	}
	for start := 0; ; start += chunkSize {
		window := s[start:min(len(s), start+chunkSize+len(sub))]
		if i := strings.Index(window, sub); i >= 0 {
			return start + i, m.TickBytes(i)
		}
		if err := m.TickBytes(len(window)); err != nil || start+len(window) == len(s) {
			return -1, err
		}
	}
}

// LastIndex returns the offset of the last sub in s, or -1.
func LastIndex(m *meter.Meter, s, sub string) (int, error) {
	if len(sub) > shortNeedle {
		return searchLong(m, s, sub, true)
	}
	for end := len(s); ; end -= chunkSize {
		start := max(0, end-chunkSize-len(sub))
		i := strings.LastIndex(s[start:end], sub)
		if i >= 0 {
			return start + i, m.Tick((end - start - i) / 4)
		}
		if err := m.Tick((end - start) / 4); err != nil || start == 0 {
			return -1, err
		}
	}
}

// searchLong is the Knuth-Morris-Pratt search, from either end.
func searchLong(m *meter.Meter, s, sub string, backward bool) (int, error) {
	if len(sub) > len(s) {
		return -1, nil
	}
	tableSize := checked.Size(len(sub), 8)
	if err := m.Scratch(tableSize); err != nil {
		return -1, err
	}
	defer m.FreeScratch(tableSize)
	at := func(s string, i int) byte {
		if backward {
			return s[len(s)-1-i]
		}
		return s[i]
	}
	// borders[i] is the longest proper prefix of sub that ends at its byte i.
	borders := make([]int, len(sub))
	advance := func(matched int, c byte) int {
		for matched > 0 && at(sub, matched) != c {
			matched = borders[matched-1]
		}
		if at(sub, matched) == c {
			matched++
		}
		return matched
	}
	for i := 1; i < len(sub); i++ {
		if err := m.Tick(1); err != nil {
			return -1, err
		}
		borders[i] = advance(borders[i-1], at(sub, i))
	}
	for i, matched := 0, 0; i < len(s); i++ {
		if err := m.Tick(1); err != nil {
			return -1, err
		}
		if matched = advance(matched, at(s, i)); matched < len(sub) {
			continue
		}
		if backward {
			return len(s) - 1 - i, nil
		}
		return i + 1 - len(sub), nil
	}
	return -1, nil
}

// Count counts the occurrences of sub in s that do not overlap, up to limit.
// The empty string occurs round every character.
func (k Kind) Count(m *meter.Meter, s, sub string, limit int) (int, error) {
	if sub == "" {
		n, err := k.Len(m, s)
		return min(n+1, limit), err
	}
	n := 0
	for n < limit && s != "" {
		var found, used int
		if len(sub) == 1 {
			used = min(len(s), chunkSize)
			found = strings.Count(s[:used], sub)
		} else {
			i, err := Index(m, s, sub)
			if i < 0 || err != nil {
				return n, err
			}
			found, used = 1, i+len(sub)
		}
		if err := m.TickBytes(used + 32); err != nil {
			return 0, err
		}
		n, s = n+found, s[used:]
	}
	return min(n, limit), nil
}

// Replace replaces the first limit occurrences of old in s.
func (k Kind) Replace(m *meter.Meter, s, old, replacement string, limit int) (string, error) {
	// A short text that cannot grow has room enough without a count.
	counted := limit
	if old != "" && len(replacement) <= len(old) && len(s) <= chunkSize {
		counted = min(limit, 1)
	}
	n, err := k.Count(m, s, old, counted)
	if n == 0 || err != nil {
		return s, err
	}
	b := NewBuilder(m)
	b.Grow(len(s) - n*len(old) + checked.Size(n, len(replacement)))
	if counted < limit {
		n = limit
	}
	for done := 0; done < n && b.tick(2); done++ {
		i := 0
		if old != "" {
			if i, err = Index(m, s, old); err != nil {
				return "", err
			} else if i < 0 {
				break
			}
		} else if done > 0 {
			_, i = k.first(s)
		}
		b.write(s[:i])
		b.write(replacement)
		s = s[i+len(old):]
	}
	b.Add(s)
	return b.Finish()
}

// IndexShort is strings.Index for a text whose search needs no charge. It looks through
// the first few bytes itself, which takes less time than the calls that strings.Index makes.
func IndexShort(s, sub string) int {
	const looped = 8
	if len(sub) != 1 {
		return strings.Index(s, sub)
	}
	for i := range min(len(s), looped) {
		if s[i] == sub[0] {
			return i
		}
	}
	if len(s) <= looped {
		return -1
	}
	return strings.IndexByte(s, sub[0])
}
