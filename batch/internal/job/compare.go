package job

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/capy/capy/internal/clip"
)

// blanks is the white space that may trail a line.
const blanks = " \t\r\f\v"

const outputGoesOn = "the output goes on after all that was expected"

// spareOutput is how much more than twice the expected output is held for a tolerance or a checker.
const spareOutput = 16 << 20

// comparer checks output as it is printed, so that any amount is compared without being held.
type comparer struct {
	want               string
	isChecked, isExact bool
	// head is the start of the output, up to room: a little more than is shown, unless all of it is needed.
	head []byte
	room int

	matched int // bytes of want
	differs bool
	// The white space since the last match counts only if more text follows it.
	newlines, spaces int
	spacesDiffer     bool
}

func newComparer(want *string, isExact bool) *comparer {
	c := &comparer{isChecked: want != nil, isExact: isExact, room: maxShown + utf8.UTFMax}
	if want == nil {
		return c
	}
	if c.want = *want; !isExact {
		var trimmed strings.Builder
		for line := range strings.SplitSeq(c.want, "\n") {
			trimmed.WriteString(strings.TrimRight(line, blanks))
			trimmed.WriteByte('\n')
		}
		c.want = strings.TrimRight(trimmed.String(), "\n")
	}
	return c
}

func (c *comparer) keepAll() { c.room = 2*len(c.want) + spareOutput }

func (c *comparer) isFull() bool { return len(c.head) == c.room }

func (c *comparer) Write(p []byte) (int, error) { return c.WriteString(string(p)) }

func (c *comparer) WriteString(text string) (int, error) {
	c.head = append(c.head, text[:min(len(text), c.room-len(c.head))]...)
	for i := 0; i < len(text) && c.isChecked && !c.differs; i++ {
		c.add(text[i])
	}
	return len(text), nil
}

func (c *comparer) add(b byte) {
	switch {
	case !c.isExact && b == '\n':
		c.newlines, c.spaces, c.spacesDiffer = min(c.newlines+1, len(c.want)+1), 0, false
	case !c.isExact && b <= ' ' && strings.IndexByte(blanks, b) >= 0:
		if c.spacesDiffer = c.spacesDiffer || !c.wants(c.matched+c.newlines+c.spaces, b); !c.spacesDiffer {
			c.spaces++
		}
	default:
		for ; c.newlines > 0 && c.wants(c.matched, '\n'); c.newlines-- {
			c.matched++
		}
		if c.differs = c.newlines > 0 || c.spacesDiffer || !c.wants(c.matched+c.spaces, b); !c.differs {
			c.matched, c.spaces = c.matched+c.spaces+1, 0
		}
	}
}

func (c *comparer) wants(at int, b byte) bool { return at < len(c.want) && c.want[at] == b }

func (c *comparer) matches() bool { return !c.differs && c.matched == len(c.want) }

func (c *comparer) difference() string {
	at := c.matched
	switch {
	case at == len(c.want) && (at == 0 || c.isExact || c.newlines > 0):
		return outputGoesOn
	case !c.differs && !c.isExact && c.wants(at, '\n'): // this line is whole, and the next is missing
		at = len(c.want) - len(strings.TrimLeft(c.want[at:], "\n"))
	}
	start := strings.LastIndexByte(c.want[:at], '\n') + 1
	line, _, _ := strings.Cut(c.want[start:], "\n")
	return fmt.Sprintf("line %d of the output should be %q", 1+strings.Count(c.want[:start], "\n"), clip.Excerpt(line, 200))
}
