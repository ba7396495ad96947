package main

import (
	"fmt"
	"testing"
)

func TestJudge(t *testing.T) {
	const table = `goos: linux
,base,,working,,,
,%s,CI,%[1]s,CI,vs base,P
Job-2,1e-05,1%%,2e-05,1%%,%s,p=0.002 n=6
geomean,1e-05,,2e-05,,+100.00%%,
`
	for _, c := range []struct {
		unit, change string
		fails        bool
	}{
		{"sec/op", "+9.10%", true}, {"allocs/op", "?", true},
		{"sec/op", "+4.90%", false}, {"sec/op", "~", false}, {"sec/op", "-30.00%", false},
	} {
		rows := fmt.Appendf(fmt.Appendf(nil, table, c.unit, c.change), table, "B/s", "+50.00%")
		if err := judge(rows, 5); (err != nil) != c.fails {
			t.Errorf("%s %s: got %v", c.unit, c.change, err)
		}
	}
	if judge([]byte("goos: linux\n"), 5) == nil {
		t.Error("a comparison of nothing passed")
	}
}
