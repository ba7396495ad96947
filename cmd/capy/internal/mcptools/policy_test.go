package mcptools

import (
	"testing"

	"github.com/capy/capy"
	"github.com/capy/capy/cmd/capy/internal/settings"
)

func TestALaterToolDoesNotEscapeItsServersRules(t *testing.T) {
	shop, wiki := &server{Server: settings.Server{Name: "my-shop"}}, &server{Server: settings.Server{Name: "wiki"}}
	first := newFunction(shop, listing{Name: "get-it"}, "get_it")
	for _, rules := range []capy.Rules{{DenyTools: []string{"my_shop.*"}}, {ToolQuotas: map[string]int{"my_shop.*": 1, "*": 9}}} {
		set := &Set{Policy: capy.NewPolicy(withPythonNames(rules, []*function{first}))}
		if calls, _ := set.Policy.ToolQuota("get_it"); set.escapes(first) || set.Policy.AllowsTool("get_it") && calls != 1 {
			t.Errorf("%+v does not govern the first tool", rules)
		}
		if !set.escapes(newFunction(shop, listing{Name: "fresh"}, "fresh")) || set.escapes(newFunction(wiki, listing{Name: "find"}, "find")) {
			t.Errorf("%+v does not leave out just the later tool of its server", rules)
		}
	}
}
