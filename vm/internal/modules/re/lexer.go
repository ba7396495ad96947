package re

import (
	"cmp"

	"github.com/capy/capy/vm/internal/algo/regex"
	"github.com/capy/capy/vm/internal/object"
)

var (
	lexerType = object.NewType("re.Scanner", lexerClass{})

	nameLexicon = object.Intern("lexicon")
	nameRules   = object.Intern("_rules")
	nameMatch   = object.Intern("match")
)

// lexerClass is re.Scanner, which cuts a string into tokens by a list of patterns and actions.
type lexerClass struct{}

func (lexerClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Init("def lexicon, flags=", initLexer)
	b.Method("scan", "def string", scanTokens)
}

func initLexer(t *object.Thread, self object.Value, a []object.Value) error {
	rules := t.NewList() // patterns and actions in turn
	err := t.Iterate(a[0], func(entry object.Value) error {
		pair, err := t.Unpack(entry, 2)
		if err != nil {
			return err
		}
		source, action := pair[0], pair[1]
		p, err := compile(t, source, a[1])
		if err != nil {
			return err
		}
		return rules.AppendAll(t, []object.Value{object.Ref(p), action})
	})
	if err != nil {
		return err
	}
	return cmp.Or(t.SetAttr(self, nameLexicon, a[0]), t.SetAttr(self, nameRules, rules.Value()))
}

func scanTokens(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	list, err := t.GetAttr(self, nameRules)
	if err != nil {
		return object.Nil, err
	}
	rules, err := t.Items(list)
	if err != nil {
		return object.Nil, err
	}
	tokens, pos := t.NewList(), 0
	for {
		m, action, err := firstRule(t, rules, a[0], pos)
		if err != nil {
			return object.Nil, err
		}
		if m == nil || m.spans[0] == m.spans[1] {
			rest, err := t.GetItem(a[0], t.New(&object.Slice{Start: object.Int(pos), Stop: object.None, Step: object.None}))
			return t.NewTuple(tokens.Value(), rest), err
		}
		if action.IsCallable() {
			if err = t.SetAttr(self, nameMatch, object.Ref(m)); err == nil {
				action, err = t.Call(action, self, m.group(t, m.spans, 0, object.None))
			}
		}
		if err == nil && !action.IsNone() {
			err = tokens.Append(t, action)
		}
		if err != nil {
			return object.Nil, err
		}
		pos = m.index(m.spans[1])
	}
}

// firstRule returns the match and action of the first rule that matches at pos.
func firstRule(t *object.Thread, rules []object.Value, value object.Value, pos int) (*match, object.Value, error) {
	for ; len(rules) >= 2; rules = rules[2:] {
		p, err := compile(t, rules[0], object.Nil)
		if err != nil {
			return nil, object.Nil, err
		}
		var c cursor
		if err := c.open(t, p, value, object.Int(pos), object.Nil); err != nil {
			return nil, object.Nil, err
		}
		found, err := c.nextMatch(t, regex.Match)
		if m, ok := object.As[*match](found); ok || err != nil {
			return m, rules[1], err
		}
	}
	return nil, object.Nil, nil
}
