package tool

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/internal/signature"
)

// defaultsFor returns the defaults that the tool says it has for what a call leaves out, other than None.
func (tl *tool) defaultsFor(kit bridge.Kit, given bridge.Arguments) (defaults bridge.Pairs) {
	add := func(v signature.Value, names ...string) {
		isGiven := slices.ContainsFunc(given.Keywords, func(pair bridge.Pair) bool {
			name, _ := pair.Key.(string)
			return slices.Contains(names, name)
		})
		if value := valueOf(kit, v); value != nil && !isGiven {
			defaults = append(defaults, bridge.Pair{Key: names[0], Value: value})
		}
	}
	for _, p := range tl.parameters {
		add(signature.FromJSON([]byte(p.fallback)), p.Name)
	}
	if tl.style == unbound && tl.given != nil {
		for _, p := range tl.given.Parameters[min(len(given.Positional), len(tl.given.Parameters)):] {
			add(p.Default, p.Name, p.Key)
		}
	}
	return defaults
}

// valueOf returns a value that came from JSON, in the types that a tool's arguments have.
func valueOf(kit bridge.Kit, v signature.Value) any {
	switch v.Kind {
	case "bool":
		return v.Text == "True"
	case "str":
		text, _ := strconv.Unquote(v.Text) // it was made by Quote
		return text
	case "float":
		number, _ := strconv.ParseFloat(v.Text, 64) // one that is too large is infinite
		return number
	case "int":
		if number, ok := new(big.Int).SetString(v.Text, 10); ok && number.IsInt64() {
			return number.Int64()
		} else if ok {
			return number
		}
	case "list":
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = valueOf(kit, item)
		}
		return items
	case "dict":
		pairs := make(bridge.Pairs, len(v.Items))
		for i, item := range v.Items {
			pairs[i] = bridge.Pair{Key: valueOf(kit, v.Keys[i]), Value: valueOf(kit, item)}
		}
		return kit.Make(bridge.Value{Kind: bridge.Dict, Pairs: pairs})
	}
	return nil
}
