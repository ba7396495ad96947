package repl

import "testing"

func TestBlockEndsAtAStatementOfItsOwn(t *testing.T) {
	for source, want := range map[string]bool{
		"def g():\n    a = 1\n\n    return a\ng()": true,
		"def g():\n    return 1":                   false,
		"if x:\n    a\nelse: b":                    false,
		"if x:\n    a\nfor y in x: b":              false,
		"if x:\n    a\n# more":                     false,
	} {
		if got := isComplete(source); got != want {
			t.Errorf("%q: got %v", source, got)
		}
	}
}
