package zoneinfo

import (
	"compress/zlib"
	_ "embed" // for the zone data
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/capy/capy/vm/internal/algo/civil"
)

// generate.py says where the data comes from, and what it looks like.
//
//go:generate python3 generate.py
var (
	//go:embed data/index.txt
	index string
	//go:embed data/zones.bin
	packedZones string
)

// zone is the rules of one place.
type zone struct {
	location *time.Location
	// savings is the fields of the zone's line in the index that follow its position.
	savings []string
	size    int
}

// unpack returns the TZif file of a key and its unusual savings, or nil.
func unpack(key string) (file []byte, savings []string) {
	_, line, found := strings.Cut(index, "\n"+key+" ")
	if !found || strings.ContainsAny(key, " \n") {
		return nil, nil
	}
	line, _, _ = strings.Cut(line, "\n")
	fields := strings.Fields(line)
	start, _ := strconv.Atoi(fields[0])
	end, _ := strconv.Atoi(fields[1])
	if reader, err := zlib.NewReader(strings.NewReader(packedZones[start:end])); err == nil {
		file, _ = io.ReadAll(reader)
	}
	return file, fields[2:]
}

func (z *zone) at(unix int64) time.Time { return time.Unix(unix, 0).In(z.location) }

func offsetOf(moment time.Time) int64 {
	_, offset := moment.Zone()
	return int64(offset)
}

// maxSteps bounds the transitions looked at within two days, for a file that a script made.
const maxSteps = 8

// onWall returns a moment at which the rule holds that applies to a time on the
// wall clock. In a gap or a fold, the fold picks the rule before or after.
func (z *zone) onWall(wall int64, fold bool) time.Time {
	moment := z.at(wall - civil.SecondsPerDay)
	for range maxSteps {
		_, next := moment.ZoneBounds()
		if next.IsZero() {
			break
		}
		threshold := max(offsetOf(moment), offsetOf(next))
		if fold {
			threshold = min(offsetOf(moment), offsetOf(next))
		}
		if wall < next.Unix()+threshold {
			break
		}
		moment = next
	}
	return moment
}

// isRepeat reports whether the wall clock has shown the time of moment before.
func (z *zone) isRepeat(moment time.Time) bool {
	start, _ := moment.ZoneBounds()
	return !start.IsZero() && moment.Unix()-start.Unix() < offsetOf(z.at(start.Unix()-1))-offsetOf(moment)
}

func (z *zone) isFixed() bool {
	start, end := z.at(0).ZoneBounds()
	return start.IsZero() && end.IsZero()
}

// saving returns how many seconds summer time is ahead at moment.
func (z *zone) saving(moment time.Time) int64 {
	if !moment.IsDST() {
		return 0
	}
	name, offset := moment.Zone()
	for _, field := range z.savings {
		if text, found := strings.CutPrefix(field, name+"/"+strconv.Itoa(offset)+"="); found {
			seconds, _ := strconv.ParseInt(text, 10, 64)
			return seconds
		}
	}
	return 3600
}
