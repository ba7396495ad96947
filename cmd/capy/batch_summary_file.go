package main

import (
	"encoding/json"
	"maps"
	"os"

	"github.com/capy/capy/batch"
)

// summaryFile is the format of --summary.
type summaryFile struct {
	Jobs     int64            `json:"jobs"`
	Resumed  int64            `json:"resumed"`
	Statuses map[string]int64 `json:"statuses"`
	Errors   map[string]int64 `json:"errors"`
	Denials  map[string]int64 `json:"denials"`
	Gaps     map[string]int64 `json:"gaps"`
	Invalid  map[string]int64 `json:"invalid"`

	Passed     int64            `json:"passed"`
	Failed     int64            `json:"failed"`
	Unjudged   int64            `json:"unjudged"`
	NoVerdict  map[string]int64 `json:"no_verdict"`
	Tasks      int              `json:"tasks"`
	Problems   int              `json:"problems,omitempty"`
	PassAt     map[int]*float64 `json:"pass_at"`
	PassAtMost map[int]*float64 `json:"pass_at_most"`

	ElapsedMicros int64 `json:"elapsed_us"`
	P50Micros     int64 `json:"p50_us"`
	P99Micros     int64 `json:"p99_us"`
}

func writeSummary(s *batch.Summary, f *batchFlags) error {
	orEmpty := func(counts map[string]int64) map[string]int64 { return maps.Collect(maps.All(counts)) }
	file := summaryFile{
		Jobs: jobCount(s), Resumed: s.Resumed,
		Statuses: map[string]int64{
			"ok": s.OK, "error": s.Error, "denied": s.Denied, "limit": s.Limit, "unsupported": s.Unsupported, "invalid": s.Invalid, "internal": s.Internal,
		},
		Errors: orEmpty(s.Errors), Denials: orEmpty(s.Denials), Gaps: orEmpty(s.Gaps), Invalid: orEmpty(s.Faults),
		Passed: s.Passed, Failed: s.Failed, NoVerdict: orEmpty(s.NoVerdict), Tasks: s.Tasks,
		PassAt: map[int]*float64{}, PassAtMost: map[int]*float64{},
		ElapsedMicros: s.Elapsed.Microseconds(), P50Micros: s.P50.Microseconds(), P99Micros: s.P99.Microseconds(),
	}
	for _, count := range s.NoVerdict {
		file.Unjudged += count
	}
	if f.options.Problems != nil {
		file.Problems = f.options.Problems.Len()
	}
	for _, k := range chooseK(s, f.passAt) {
		if file.PassAt[k], file.PassAtMost[k] = nil, nil; k <= len(s.PassAt) {
			file.PassAt[k], file.PassAtMost[k] = &s.PassAt[k-1], &s.PassAtMost[k-1]
		}
	}
	text, err := json.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(f.summary, append(text, '\n'), 0o666)
}
