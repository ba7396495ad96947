package html

import (
	_ "embed"
	"iter"
	"strconv"
	"strings"
	"sync"

	"github.com/capy/capy/vm/internal/object"
)

// EntitiesModule is html.entities.
var EntitiesModule = object.NewModule("html.entities", defineEntities)

// entityLines lists the named character references. See generate.py.
//
//go:embed entities.txt
var entityLines string

// entities yields each name of HTML 4 or of HTML 5, and its text.
func entities(version int) iter.Seq2[string, string] {
	return func(yield func(name, text string) bool) {
		for line := range strings.Lines(strings.Split(entityLines, "\n\n")[version-4]) {
			fields, text := strings.Fields(line), ""
			for _, digits := range fields[1:] {
				code, _ := strconv.ParseInt(digits, 16, 32)
				text += string(rune(code))
			}
			if !yield(fields[0], text) {
				return
			}
		}
	}
}

var entityTexts = sync.OnceValue(func() map[string]string {
	texts := map[string]string{}
	for name, text := range entities(5) {
		texts[name] = text
	}
	return texts
})

func defineEntities(b *object.ModuleBuilder) {
	table := func(member string, version int, entry func(name, text value) (key, item value)) {
		b.PerRun(member, func(t *thread) (value, error) {
			d := t.NewDict()
			for name, text := range entities(version) {
				key, item := entry(t.NewStr(name), t.NewStr(text))
				if err := d.Set(t, key, item); err != nil {
					return object.Nil, err
				}
			}
			return d.Value(), nil
		})
	}
	asText := func(name, text value) (value, value) { return name, text }
	codeOf := func(text value) value { return object.Int(int(text.AsStr().At(0))) }
	table("html5", 5, asText)
	table("entitydefs", 4, asText)
	table("name2codepoint", 4, func(name, text value) (value, value) { return name, codeOf(text) })
	table("codepoint2name", 4, func(name, text value) (value, value) { return codeOf(text), name })
}
