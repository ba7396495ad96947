package tool

import (
	"fmt"
	"testing"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/internal/signature"
)

func TestDefaultsOfAGivenSignature(t *testing.T) {
	tl := &tool{shape: shape{style: unbound}, given: &signature.Function{}}
	for i, text := range []string{`1`, `2`, `null`, ``, `[true, 1.5, "é\n", null, 12345678901234567890]`} {
		name := string(rune('a' + i))
		tl.given.Parameters = append(tl.given.Parameters, signature.Parameter{Name: name, Key: name + "-key", Default: signature.FromJSON([]byte(text))})
	}
	given := bridge.Arguments{Positional: []any{0}, Keywords: bridge.Pairs{{Key: "b-key", Value: 0}}}
	if got := fmt.Sprint(tl.defaultsFor(nil, given)); got != "[{e [true 1.5 é\n <nil> 12345678901234567890]}]" {
		t.Error(got)
	}
}
