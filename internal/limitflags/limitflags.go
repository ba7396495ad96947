// Package limitflags reads limits as the command's flags, policy files and jobs all write them.
//
// The syntax of durations, counts and sizes such as 64MiB is defined here alone, so that the three
// cannot disagree.
package limitflags

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/capy/capy/capability"
	"github.com/spf13/pflag"
)

// Flag is one field of capability.Limits.
type Flag struct {
	Name  string
	Value pflag.Value
	Usage string
}

// Of returns the flags that set the fields of l.
func Of(l *capability.Limits) []Flag {
	return []Flag{
		{"timeout", (*duration)(&l.Timeout), "wall-clock time of a run; 0 lifts it"},
		{"max-ops", amount[int64]{n: &l.MaxOps}, "operations of a run; 0 lifts it"},
		{"max-memory", amount[int64]{n: &l.MaxMemory, isSize: true}, "live memory of a run; 0 lifts it"},
		{"max-depth", amount[int]{n: &l.MaxDepth, least: 1}, "call depth, whatever sys.setrecursionlimit asks for"},
		{"max-output", amount[int]{n: &l.MaxOutput, isSize: true}, "characters of captured output to keep; 0 lifts it"},
		{"max-result", amount[int64]{n: &l.MaxResult, isSize: true}, "size of a run's value; 0 lifts it"},
		{"max-source", amount[int]{n: &l.MaxSource, isSize: true}, "size of the source; 0 lifts it"},
	}
}

// Size returns a flag's value that sets n to a number of bytes, which must be at least 1.
func Size(n *int64) pflag.Value { return amount[int64]{n: n, least: 1, isSize: true} }

// Set takes the flags' names, with underscores, and their values as strings or numbers.
func Set(limits *capability.Limits, values map[string]json.RawMessage) error {
	known := Of(limits)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		i := slices.IndexFunc(known, func(l Flag) bool { return strings.ReplaceAll(l.Name, "-", "_") == name })
		if i < 0 {
			return fmt.Errorf("unknown limit %q", name)
		}
		if err := known[i].Value.Set(strings.Trim(string(values[name]), `"`)); err != nil {
			return fmt.Errorf("limit %s: %w", name, err)
		}
	}
	return nil
}

// duration is written as Go writes one, or as a number of seconds.
type duration time.Duration

func (d *duration) Type() string { return "duration" }

func (d *duration) String() string { return time.Duration(*d).String() }

func (d *duration) Set(text string) error {
	parsed, err := time.ParseDuration(text)
	if err != nil && strings.Trim(text, "0123456789.") == "" {
		parsed, err = time.ParseDuration(text + "s")
	}
	if err != nil || parsed < 0 {
		return errors.New("want a duration such as 30s, 500ms or 2m")
	}
	*d = duration(parsed)
	return nil
}

// amount is a count, or a size that may have a unit.
type amount[T int | int64] struct {
	n      *T
	least  T
	isSize bool
}

func (a amount[T]) Type() string {
	if a.isSize {
		return "size"
	}
	return "count"
}

func (a amount[T]) String() string {
	n := int64(*a.n)
	if a.isSize && n > 0 && n%(1<<20) == 0 {
		return strconv.FormatInt(n>>20, 10) + "MiB"
	}
	return strconv.FormatInt(n, 10)
}

func (a amount[T]) Set(text string) error {
	unit, want := int64(1), "want a whole number, at least "+strconv.Itoa(int(a.least))
	if a.isSize {
		number := strings.TrimRight(text, "kmgtibKMGTIB")
		text, unit, want = strings.TrimSpace(number), unitSize(text[len(number):]), "want a size such as 4096, 64KiB, 256MiB or 1GB"
	}
	n, ok := scaled(text, unit)
	if !ok || unit == 0 || n < int64(a.least) || int64(T(n)) != n {
		return errors.New(want)
	}
	*a.n = T(n)
	return nil
}

// scaled returns a number such as 12, 1.5 or 1e9 times unit, if that is whole or has a unit.
func scaled(text string, unit int64) (int64, bool) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && unit == 1 {
		return n, true
	}
	f, err := strconv.ParseFloat(text, 64)
	f *= float64(unit)
	return int64(math.Ceil(f)), err == nil && f >= 0 && f < math.MaxInt64 && (unit > 1 || f == math.Trunc(f))
}

// unitSize returns the bytes in a unit, or zero if there is no such unit.
func unitSize(unit string) int64 {
	unit = strings.ToLower(unit)
	if unit == "" || unit == "b" {
		return 1
	}
	power := strings.IndexByte("kmgt", unit[0]) + 1
	switch rest := unit[1:]; {
	case power == 0:
	case rest == "" || rest == "i" || rest == "ib":
		return 1 << (10 * power)
	case rest == "b":
		return int64(math.Pow10(3 * power))
	}
	return 0
}
