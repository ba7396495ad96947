package traceback

import (
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/algo/suggest"
	"github.com/capy/capy/vm/internal/object"
)

// maxCandidates bounds the search: among more names, a near one means little.
const maxCandidates = 750

// Hint suggests what a misspelt name, attribute or key was meant to be, or returns "".
//
// The Subject of a NameError lists the visible names, and may list the
// attributes of a method's receiver as "self.name". That of an ImportError is the module.
func Hint(t *object.Thread, e *object.Exception) string {
	defer t.Release(t.Mark())
	switch v := e.Value(); {
	case v.Is(object.NameError) && e.Name.AsStr() != nil:
		return nameHint(t, e.Name.AsStr().String(), texts(e.Subject))
	case e.Subject.IsNil():
	case v.Is(object.AttributeError):
		return attributeHint(t, e.Subject, e.Name.AsStr())
	case v.Is(object.ImportError):
		return attributeHint(t, e.Subject, e.Field(object.ImportErrorNameFrom).Or(e.Name).AsStr())
	case v.Is(object.KeyError) && e.Args.Len() == 1:
		return keyHint(t, e.Subject.AsDict(), e.Args.At(0).AsStr())
	}
	return ""
}

func didYouMean(name string) string {
	if name == "" {
		return ""
	}
	return "Did you mean: '" + name + "'?"
}

// texts returns the strings in a list that is not too long to search.
func texts(list object.Value) []string {
	items, _ := list.ExactItems()
	if len(items) > maxCandidates {
		return nil
	}
	names := make([]string, 0, len(items))
	for _, item := range items {
		if s := item.AsStr(); s != nil {
			names = append(names, s.String())
		}
	}
	return names
}

func nameHint(t *object.Thread, name string, visible []string) string {
	if len(name) > maxLine {
		return ""
	}
	near := "self." + name
	if !slices.Contains(visible, near) {
		near = suggest.Nearest(name, slices.DeleteFunc(visible, func(other string) bool { return strings.Contains(other, ".") }))
	}
	switch {
	case t.Config.FindModule == nil || name == "builtins" || !t.HasModule(name) || !t.Config.Policy.AllowsImport(name):
		return didYouMean(near)
	case near == "":
		return "Did you forget to import '" + name + "'?"
	}
	return didYouMean(near) + " Or did you forget to import '" + name + "'?"
}

func attributeHint(t *object.Thread, subject object.Value, name *object.Str) string {
	if name == nil {
		return ""
	}
	listed, err := t.Dir(subject)
	if err != nil {
		return ""
	}
	candidates := texts(listed)
	if !strings.HasPrefix(name.String(), "_") {
		candidates = slices.DeleteFunc(candidates, func(other string) bool { return strings.HasPrefix(other, "_") })
	}
	return didYouMean(suggest.Nearest(name.String(), candidates))
}

func keyHint(t *object.Thread, mapping *object.Dict, key *object.Str) string {
	// Any short key is near any other.
	if mapping == nil || key == nil || key.Len() < 3 || mapping.Len() > maxCandidates {
		return ""
	}
	keys := make([]string, 0, mapping.Len())
	for candidate := range mapping.All() {
		if s := candidate.AsStr(); s != nil {
			keys = append(keys, s.String())
		}
	}
	if near := suggest.Nearest(key.String(), keys); near != "" {
		return "Did you mean: " + t.Describe(t.NewStr(near)) + "?"
	}
	return ""
}
