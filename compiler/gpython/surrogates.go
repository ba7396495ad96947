package gpython

import (
	"regexp"
	"strings"

	"github.com/capy/capy/compiler"
	"github.com/capy/capy/opcodes"
)

// restoreSurrogates undoes gpython's reading of an escape such as \ud800 as
// U+FFFD. The source tells what the string was; where it cannot, that is an error.
func (c *converter) restoreSurrogates(text string) string {
	if !strings.Contains(text, "\uFFFD") {
		return text
	}
	if c.originals == nil {
		c.originals = map[string][]string{}
		if c.hasSurrogates = regexp.MustCompile(`\\(u|U0000)[dD][89a-fA-F]`).MatchString(c.source); c.hasSurrogates {
			c.findOriginals()
		}
	}
	switch originals := c.originals[text]; {
	case len(originals) == 1:
		return originals[0]
	case c.hasSurrogates:
		c.fail("gpython cannot tell this string's lone surrogates from U+FFFD")
	}
	return text
}

func (c *converter) findOriginals() {
	program, err := compiler.Compile(c.source, compiler.Options{Poll: c.poll})
	if err != nil {
		return
	}
	for _, constant := range program.Consts {
		if constant.Kind == opcodes.ConstStr {
			read := withoutSurrogates(constant.Text)
			c.originals[read] = append(c.originals[read], constant.Text)
		}
	}
}

func withoutSurrogates(text string) string {
	read := []byte(text)
	for i := 0; i+2 < len(read); i++ {
		if read[i] == 0xED && read[i+1] >= 0xA0 {
			copy(read[i:], "\uFFFD")
		}
	}
	return string(read)
}
