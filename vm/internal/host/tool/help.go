package tool

import (
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

// maxFound is how many stubs a search shows. Of any more it gives the names.
const maxFound = 8

// Help returns what help(topic) prints: the stubs of a tool, of a module of tools, or of the tools that
// a str's words find. Without a topic it lists the names. It returns "" for a topic that is not about tools.
func (c *Calls) Help(t *object.Thread, topic object.Value) string {
	s := c.Tools
	t.Spend(callCost * len(s.byName))
	switch module, isModule := topic.Object().(*object.Module); {
	case len(s.byName) == 0:
		return ""
	case topic.IsNil():
		return "Tools: " + strings.Join(s.Names(), ", ") + "\nhelp(tool) shows one, and help(\"some words\") searches them.\n"
	case topic.AsStr() != nil:
		return s.search(t, topic.AsStr().String())
	case isModule:
		return stubsOf(s.sorted(func(tl *tool) bool { return tl.Module == module.Name() }))
	}
	return stubsOf(s.sorted(func(tl *tool) bool { return tl.callable == topic }))
}

// search shows the tools that have any of the words, those with the most first. A word counts most in a name.
func (s *Set) search(t *object.Thread, query string) string {
	const maxQuery, nameWeight = 1000, 3
	if tl := s.byName[query]; tl != nil {
		return stubsOf([]*tool{tl})
	}
	words, scores := strings.Fields(strings.ToLower(query[:min(len(query), maxQuery)])), map[*tool]int{}
	found := s.sorted(func(tl *tool) bool {
		name, text := strings.ToLower(tl.Name), tl.Description
		for _, p := range tl.describe().Parameters {
			text += " " + p.Name + " " + p.Doc
		}
		text = strings.ToLower(text)
		t.Spend(len(text) * len(words) >> 3)
		for _, word := range words {
			if strings.Contains(name, word) {
				scores[tl] += nameWeight
			} else if strings.Contains(text, word) {
				scores[tl]++
			}
		}
		return scores[tl] > 0
	})
	if len(found) == 0 {
		return "No tool matches. help() lists them all.\n"
	}
	slices.SortStableFunc(found, func(a, b *tool) int { return scores[b] - scores[a] })
	shown := min(len(found), maxFound)
	text, separator := stubsOf(found[:shown]), "\n# These match too: "
	for _, tl := range found[shown:] {
		text, separator = text+separator+tl.Name, ", "
	}
	return strings.TrimSuffix(text, "\n") + "\n"
}
