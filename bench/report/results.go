package main

import (
	"bytes"
	"cmp"
	"math"
	"strings"

	"golang.org/x/perf/benchfmt"
)

// results is the parsed output of the benchmarks.
type results struct {
	config map[string]string
	names  []string
	// values holds each benchmark's metrics by unit, as they were printed.
	values map[string]map[string]float64
}

func parse(output []byte) *results {
	r := &results{config: map[string]string{}, values: map[string]map[string]float64{}}
	for reader := benchfmt.NewReader(bytes.NewReader(output), "benchmarks"); reader.Scan(); {
		result, ok := reader.Result().(*benchfmt.Result)
		if !ok {
			continue
		}
		for _, c := range result.Config {
			r.config[c.Key] = string(c.Value)
		}
		name := withoutProcessors(result.Name)
		r.names, r.values[name] = append(r.names, name), map[string]float64{}
		for _, v := range result.Values {
			r.values[name][cmp.Or(v.OrigUnit, v.Unit)] = cmp.Or(v.OrigValue, v.Value)
		}
	}
	return r
}

func withoutProcessors(name benchfmt.Name) string {
	if _, parts := name.Parts(); len(parts) > 0 && parts[len(parts)-1][0] == '-' {
		return strings.TrimSuffix(name.String(), string(parts[len(parts)-1]))
	}
	return name.String()
}

// under returns the rest of each name that starts with prefix, in the order they ran.
func (r *results) under(prefix string) (rests []string) {
	for _, name := range r.names {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			rests = append(rests, rest)
		}
	}
	return rests
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}
