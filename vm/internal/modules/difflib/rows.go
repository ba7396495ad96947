package difflib

import (
	"cmp"
	"strings"

	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

// In a cell's text, a changed stretch opens with markStart and one of "+-^", and closes with markEnd.
const markStart, markEnd = "\x00", "\x01"

// continuation is the number of a cell that has more of the line above.
const continuation = -1

// cell is one line of one file, or a blank if its number is zero.
type cell struct {
	number    int
	text      string
	isChanged bool
}

// row is a line of the table, or the gap where equal lines are left out.
type row struct {
	cells            [2]cell
	isChanged, isGap bool
}

// rowSize allows for the spare room of a growing slice.
const rowSize = 160

// aligner sets the lines of a delta side by side.
type aligner struct {
	object.Steps
	lines   []value
	columns [2][]cell
	counts  [2]int
}

// upcoming returns the first characters of the next four lines, with X past the end.
func (al *aligner) upcoming() string {
	kinds := []byte("XXXX")
	for i, line := range al.lines[:min(len(al.lines), len(kinds))] {
		kinds[i] = line.AsStr().String()[0]
	}
	return string(kinds)
}

func (al *aligner) next() string {
	line := al.lines[0].AsStr().String()
	al.lines = al.lines[1:]
	return line[len("- "):]
}

func (al *aligner) put(side int, text string, isChanged bool) {
	al.counts[side]++
	al.columns[side] = append(al.columns[side], cell{al.counts[side], text, isChanged})
	al.Err = cmp.Or(al.Err, al.T.Scratch(rowSize+len(text)))
}

// putWhole takes a line that only one file has.
func (al *aligner) putWhole(side int) {
	al.put(side, markStart+"-+"[side:][:1]+cmp.Or(al.next(), " ")+markEnd, true)
}

// putSimilar takes a line of a pair, and its guide if it has one.
func (al *aligner) putSimilar(side int) {
	line := al.next()
	if al.upcoming()[0] != '?' {
		al.put(side, line, true)
		return
	}
	marked, open := al.T.NewBuilder(), rune(0)
	for _, mark := range al.next() {
		if !strings.ContainsRune("+-^", mark) {
			mark = 0
		}
		if mark != open && open != 0 {
			marked.Add(markEnd)
		}
		if mark != open && mark != 0 {
			marked.Add(markStart + string(mark))
		}
		size := firstSize(line)
		marked.Add(line[:size])
		if line, open = line[size:], mark; al.T.Tick(2) != nil {
			break
		}
	}
	marked.Add(line)
	al.Err = cmp.Or(al.Err, marked.Err())
	al.put(side, strings.Clone(marked.View()), true)
	marked.Close()
}

// firstSize returns the size of the first character of s, if it has one.
func firstSize(s string) int {
	if s == "" {
		return 0
	}
	_, size := wtf8.Decode(s)
	return size
}

// level pads the columns with blanks, until the first is longer by lead.
func (al *aligner) level(lead int) {
	for len(al.columns[0]) < len(al.columns[1])+lead {
		al.columns[0] = append(al.columns[0], cell{isChanged: true})
	}
	for len(al.columns[0]) > len(al.columns[1])+lead {
		al.columns[1] = append(al.columns[1], cell{isChanged: true})
	}
}

func (al *aligner) step() {
	kinds := al.upcoming()
	starts := func(prefixes ...string) bool {
		for _, prefix := range prefixes {
			if strings.HasPrefix(kinds, prefix) {
				return true
			}
		}
		return false
	}
	switch {
	case starts(" "):
		line := al.next()
		al.put(0, line, false)
		al.put(1, line, false)
	case starts("-?+", "-+?"):
		al.putSimilar(0)
		al.putSimilar(1)
	case starts("--?+", "--+", "- ") && !starts("--++"):
		al.level(-1)
		al.putWhole(0)
	case starts("-"):
		al.putWhole(0)
	case starts("+ ", "+-") && !starts("+--"):
		al.level(1)
		al.putWhole(1)
	default:
		al.putWhole(1)
	}
}

// align returns the rows for the lines of a delta.
func align(t *thread, delta []value) ([]row, error) {
	al := &aligner{Steps: t.Steps(), lines: delta}
	for len(al.lines) > 0 && al.Err == nil {
		al.step()
	}
	if al.Err != nil {
		return nil, al.Err
	}
	al.level(0)
	rows := make([]row, len(al.columns[0]))
	for i := range rows {
		left, right := al.columns[0][i], al.columns[1][i]
		rows[i] = row{cells: [2]cell{left, right}, isChanged: left.isChanged || right.isChanged}
	}
	return rows, nil
}

// nearChanges keeps the rows within n of a change, with a gap before each stretch that follows others.
func nearChanges(rows []row, n int) (kept []row) {
	done, lastChange := 0, -n-1
	for i, r := range rows {
		if r.isChanged {
			if i-n > done {
				kept, done = append(kept, row{isGap: true}), i-n
			}
			lastChange = i
		}
		if i-lastChange <= n {
			kept, done = append(kept, rows[done:i+1]...), i+1
		}
	}
	return kept
}

// cutCell returns the first width characters of a cell's text, and the rest.
func cutCell(text string, width int) (head, tail string) {
	end, open := 0, ""
	for shown := 0; end < len(text); {
		size := firstSize(text[end:])
		switch {
		case shown == width && strings.TrimPrefix(text[end:], markEnd) == "":
			return text, ""
		case shown == width && open != "":
			return text[:end] + markEnd, open + text[end:]
		case shown == width:
			return text[:end], text[end:]
		case text[end:end+1] == markStart:
			size += firstSize(text[end+1:])
			open = text[end : end+size]
		case text[end:end+1] == markEnd:
			open = ""
		default:
			shown++
		}
		end += size
	}
	return text, ""
}

// wrap breaks the rows that are wider than width.
func wrap(t *thread, rows []row, width int) (wrapped []row, err error) {
	for _, r := range rows {
		for more := true; more; {
			rest := r
			more = false
			for side, c := range r.cells {
				rest.cells[side] = cell{text: " "}
				if head, tail := cutCell(c.text, width); tail != "" {
					r.cells[side].text, rest.cells[side], more = head, cell{number: continuation, text: tail}, true
				}
				if err := cmp.Or(t.TickBytes(len(c.text)), t.Scratch(rowSize+len(r.cells[side].text))); err != nil {
					return nil, err
				}
			}
			wrapped, r = append(wrapped, r), rest
		}
	}
	return wrapped, nil
}

// expandTabs returns a held list of lines without their ends, in which a tab stands for each column of one.
func expandTabs(t *thread, lines, tabSize value) (value, error) {
	out := t.NewList()
	space, tab, aside := object.ASCIIChar(' '), object.ASCIIChar('\t'), object.ASCIIChar(0)
	return out.Value(), t.Iterate(lines, func(line value) (err error) {
		apply := func(method string, args ...value) {
			if err == nil {
				line, err = t.CallMethod(line, object.Intern(method), args...)
			}
		}
		apply("replace", space, aside)
		apply("expandtabs", tabSize)
		apply("replace", space, tab)
		apply("replace", aside, space)
		apply("rstrip", object.ASCIIChar('\n'))
		if err != nil {
			return err
		}
		return out.Append(t, line)
	})
}
