package bench

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/capy/capy"
)

var update = flag.Bool("update", false, "rewrite "+costsPath)

const costsPath = "testdata/costs.json"

// cost is what a run takes on any machine.
type cost struct {
	Operations  int64 `json:"operations"`
	Allocations int64 `json:"allocations"`
}

func (c cost) exceeds(recorded cost) bool {
	// A collection, or the race detector, empties pools that must then be refilled.
	const refill = 300
	return c.Operations > recorded.Operations+recorded.Operations/20 ||
		c.Allocations > recorded.Allocations+recorded.Allocations/10+refill
}

func measureCosts(t *testing.T) map[string]cost {
	const scale = 0.01
	const tries = 3 // a collection can take away the machine that the last run has warmed
	sources := map[string]string{"jobs": strings.Join(jobs(t), "\n")}
	for _, p := range programs(t) {
		sources[p.Name] = p.Scaled(scale)
	}
	for _, o := range operations(t) {
		sources["everyday "+o.Group] += "rounds = 100\n" + o.Source
	}
	runtime, costs := newRuntime(t), map[string]cost{}
	for name, source := range sources {
		operations, allocations := int64(0), math.Inf(1)
		for range tries {
			allocations = min(allocations, testing.AllocsPerRun(1, func() {
				result, err := runtime.RunSource(t.Context(), source, capy.Options{})
				check(t, err)
				operations = result.Ops
			}))
		}
		costs[name] = cost{operations, int64(allocations)}
	}
	return costs
}

func TestCostsHaveNotGrown(t *testing.T) {
	costs := measureCosts(t)
	if *update {
		text, err := json.MarshalIndent(costs, "", "  ")
		check(t, err)
		check(t, os.WriteFile(costsPath, append(text, '\n'), 0o644))
	}
	text, err := os.ReadFile(costsPath)
	check(t, err)
	var record map[string]cost
	check(t, json.Unmarshal(text, &record))
	for name, got := range costs {
		if got.exceeds(record[name]) {
			t.Errorf("%s costs %+v, up from %+v; if that is meant, run go test ./bench -run Costs -update", name, got, record[name])
		}
	}
}
