package csv

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/algo/regex"
	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

var (
	snifferType = object.NewType("csv.Sniffer", snifferClass{})

	namePreferred = object.Intern("preferred")
	nameSniff     = object.Intern("sniff")
)

type snifferClass struct{}

func (snifferClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Init("def ", func(t *object.Thread, self object.Value, _ []object.Value) error {
		preferred, err := t.Collect(t.NewStr(",\t; :"))
		if err != nil {
			return err
		}
		return t.SetAttr(self, namePreferred, preferred.Value())
	})
	b.Method("sniff", "def sample, delimiters=", sniff)
	b.Method("has_header", "def sample", hasHeader)
}

// sniffer guesses a sample's dialect: from what stands beside quoted fields, or
// else from which character is as frequent in one line as in the next.
type sniffer struct {
	object.Steps
	sample  string
	allowed object.Value // a container of delimiters, or None

	delimiter              string
	quote                  byte
	doubleQuote, skipSpace bool
}

func sniff(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	sample := a[0].AsStr()
	if sample == nil {
		return object.Nil, t.TypeErrorf("expected string or bytes-like object, got '%s'", a[0].TypeName())
	}
	s := sniffer{Steps: t.Steps(), sample: sample.String(), allowed: a[1].Or(object.None), quote: '"'}
	for _, ending := range []string{"\r\n", "\r"} {
		if s.Err == nil {
			s.sample, s.Err = text.Unicode.Replace(&t.Meter, s.sample, ending, "\n", math.MaxInt)
		}
	}
	if s.judgeQuotes(); s.delimiter == "" && s.Err == nil {
		s.judgeFrequencies(self)
	}
	if s.Err != nil {
		return object.Nil, s.Err
	}
	if s.delimiter == "" {
		return object.Nil, t.Errorf(errorType, "Could not determine delimiter")
	}
	members := t.NewDict()
	set := func(name string, v object.Value) { members.SetStr(t, object.Intern(name), v) }
	set("__module__", t.NewStr("csv"))
	set("__qualname__", t.NewStr("Sniffer.sniff.<locals>.dialect"))
	set("lineterminator", crlf.Value())
	set("quoting", object.Int(quoteMinimal))
	set("doublequote", object.Bool(s.doubleQuote))
	set("delimiter", t.NewStr(s.delimiter))
	set("quotechar", object.ASCIIChar(s.quote))
	set("skipinitialspace", object.Bool(s.skipSpace))
	return t.Call(object.TypeType.Value(), nameDialect.Value(), t.NewTuple(dialectBaseType.Value()), members.Value())
}

func (s *sniffer) allows(delimiter string) bool {
	return s.allowed.IsNone() || s.Contains(s.allowed, s.T.NewStr(delimiter))
}

// eachMatch calls visit, until it returns false, with a function that gives each match's named groups.
func (s *sniffer) eachMatch(pattern string, visit func(group func(name string) string) bool) {
	if s.Err != nil {
		return
	}
	var prog *regex.Program
	var m regex.Matcher
	group := func(name string) string {
		if i, ok := prog.Index(name); ok {
			return s.sample[m.Spans()[2*i]:m.Spans()[2*i+1]]
		}
		return ""
	}
	prog, s.Err = regex.Compile(&s.T.Meter, pattern, false, regex.Multiline)
	for pos, found := 0, false; s.Err == nil; pos = m.Spans()[1] {
		if found, s.Err = m.Exec(&s.T.Meter, prog, s.sample, pos, regex.Search); !found || !visit(group) {
			return
		}
	}
}

// tally counts strings, and remembers which came first.
type tally struct {
	order  []string
	counts map[string]int
}

func (c *tally) add(key string) {
	if c.counts == nil {
		c.counts = map[string]int{}
	}
	if c.counts[key]++; c.counts[key] == 1 {
		c.order = append(c.order, key)
	}
}

func (c *tally) commonest() (best string) {
	for _, key := range c.order {
		if c.counts[key] > c.counts[best] {
			best = key
		}
	}
	return best
}

// quoted returns the pattern of a field in the given quotes, which ends at the first quote that is not doubled.
// It never backtracks, and no two fields that start outside a run of quotes overlap, so a search is linear.
func quoted(quote string) string {
	return strings.ReplaceAll(`Q(?:[^Q]++|QQ)*+Q`, "Q", quote)
}

func (s *sniffer) judgeQuotes() {
	const (
		separator = `(?P<d>[^\w\n"'])(?P<s> ?)`
		lineStart = `(?:^|\n)`
		lineEnd   = `(?:$|\n)`
	)
	field := `(?P<field>` + quoted(`"`) + `|` + quoted(`'`) + `)`
	var quotes, delimiters tally
	spaces := 0
	// A field in the middle of a line is the best evidence, and one alone on its line the worst.
	for _, pattern := range []string{separator + field + `(?P=d)`, lineStart + field + separator, separator + field + lineEnd, lineStart + field + lineEnd} {
		s.eachMatch(pattern, func(group func(string) string) bool {
			quotes.add(group("field")[:1])
			if d := group("d"); d != "" && s.allows(d) {
				delimiters.add(d)
			}
			spaces += len(group("s"))
			return true
		})
		if quotes.order != nil {
			s.quote, s.delimiter = quotes.commonest()[0], delimiters.commonest()
			s.skipSpace = s.delimiter != "" && delimiters.counts[s.delimiter] == spaces
			s.judgeDoubling()
			return
		}
	}
}

// judgeDoubling looks for a quoted field with a doubled quote inside.
func (s *sniffer) judgeDoubling() {
	if s.delimiter == "" {
		return
	}
	r, _ := wtf8.Decode(s.delimiter)
	delimiter := fmt.Sprintf(`\U%08x`, r)
	padding := ` *+`
	if r == ' ' {
		padding = "" // the last of the spaces serves as the delimiter
	}
	pattern := `(?:` + delimiter + `|^)` + padding + `(?P<field>` + quoted(string(s.quote)) + `)(?=` + delimiter + `|$)`
	s.eachMatch(pattern, func(group func(string) string) bool {
		field := group("field")
		s.doubleQuote = strings.IndexByte(field[1:len(field)-1], s.quote) >= 0
		return !s.doubleQuote
	})
}

const (
	// linesPerRound is how many more lines are looked at while the answer is unclear.
	linesPerRound = 10
	asciiChars    = 127
)

// frequency is how many lines hold a character so many times.
type frequency struct{ times, lines int }

// candidate is a delimiter, how often it usually stands in a line, and by what margin of lines.
type candidate struct {
	char byte
	frequency
}

// census counts in how many lines each character stands how often.
type census struct {
	lines map[occurrence]int
	// usual is the frequency of each character that most of the lines with it have.
	usual [asciiChars]frequency
}

type occurrence struct{ char, times int }

func (s *sniffer) judgeFrequencies(self object.Value) {
	seen := census{lines: map[occurrence]int{}}
	var candidates []candidate
	first, total := "", 0
	for line := range strings.SplitSeq(s.sample, "\n") {
		if s.Err = cmp.Or(s.Err, s.T.Tick(1)); s.Err != nil {
			return
		}
		if line == "" {
			continue
		}
		first, total = cmp.Or(first, line), total+1
		s.countLine(&seen, line)
		if total%linesPerRound == 0 {
			if candidates = s.steadiest(&seen, total); candidates != nil {
				break
			}
		}
	}
	if candidates == nil && total > 0 {
		candidates = s.steadiest(&seen, total)
	}
	if candidates != nil && s.Err == nil {
		s.delimiter = s.choose(self, candidates)
		s.skipSpace = strings.Count(first, s.delimiter) == strings.Count(first, s.delimiter+" ")
	}
}

func (s *sniffer) countLine(seen *census, line string) {
	const entrySize = 64
	var times [256]int
	for i := 0; i < len(line) && s.Err == nil; i++ {
		times[line[i]]++
		s.Err = s.T.Tick(1)
	}
	s.T.Spend(asciiChars / 4)
	for c, n := range times[:asciiChars] {
		if n == 0 {
			continue
		}
		lines := seen.lines[occurrence{c, n}] + 1
		if seen.lines[occurrence{c, n}] = lines; lines > seen.usual[c].lines {
			seen.usual[c] = frequency{n, lines}
		}
		if s.T.Spend(8); lines == 1 {
			s.Err = cmp.Or(s.Err, s.T.Scratch(entrySize))
		}
	}
}

// steadiest returns the characters whose usual frequency holds best, if it holds well enough.
func (s *sniffer) steadiest(seen *census, total int) (best []candidate) {
	for share := 1.0; share >= 0.9 && best == nil; share -= 0.01 {
		s.T.Spend(asciiChars)
		for c, usual := range seen.usual {
			usual.lines -= total - usual.lines
			if usual.times > 0 && float64(usual.lines)/float64(total) >= share && s.allows(string(rune(c))) {
				best = append(best, candidate{byte(c), usual})
			}
		}
	}
	return best
}

func (s *sniffer) choose(self object.Value, candidates []candidate) string {
	best := slices.MaxFunc(candidates, func(a, b candidate) int {
		return cmp.Or(a.times-b.times, a.lines-b.lines, int(a.char)-int(b.char))
	})
	preferred, err := s.T.GetAttr(self, namePreferred)
	if s.Err = err; err == nil {
		s.Err = s.T.Iterate(preferred, func(v object.Value) error {
			at := slices.IndexFunc(candidates, func(c candidate) bool { return isText(v, string(rune(c.char))) })
			if at < 0 {
				return nil
			}
			best = candidates[at]
			return object.Break
		})
	}
	return string(rune(best.char))
}
