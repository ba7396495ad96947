package civil

import (
	"context"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/meter"
)

func TestCalendarAgreesWithGo(t *testing.T) {
	for ordinal := -1000; ordinal <= MaxOrdinal; ordinal += 37 {
		want := time.Unix(int64(ordinal-EpochOrdinal)*SecondsPerDay, 0).UTC()
		got := FromUnix(want.Unix())
		if got.Date != (Date{want.Year(), int(want.Month()), want.Day()}) || got.Ordinal() != ordinal ||
			got.DayOfYear != want.YearDay() || (got.DayOfWeek+1)%7 != int(want.Weekday()) {
			t.Fatalf("ordinal %d is %+v, want %v", ordinal, got, want)
		}
		wantYear, wantWeek := want.ISOWeek()
		if year, week := ISOWeek(got.Year, got.DayOfYear, got.DayOfWeek); year != wantYear || week != wantWeek {
			t.Fatalf("%v is in week %d of %d, want %d of %d", want, week, year, wantWeek, wantYear)
		}
	}
}

// FuzzStrptime checks that whatever parses is a real time that survives a round trip.
func FuzzStrptime(f *testing.F) {
	f.Add("2024-03-05T07:08:09.123+01:00", "%Y-%m-%dT%H:%M:%S.%f%z")
	f.Add("Tue Mar  5 07:08:09 2024", "%c")
	f.Add("2020 53 7 12 pm", "%G %V %u %I %p")
	f.Add("٢٠٢٠111%", "%Y%m%d%%")
	f.Add("2021 0 Monday utc", "%Y %U %A %Z")
	f.Fuzz(func(t *testing.T, s, format string) {
		if !utf8.ValidString(s) || !utf8.ValidString(format) {
			t.Skip()
		}
		m := meter.New(context.Background(), capability.DefaultLimits())
		parsed, err := Strptime(m, s, format)
		if err != nil || parsed.Date == (Date{1900, 2, 29}) {
			return
		}
		const canonical = "%4Y-%m-%d %T"
		text, err := Strftime(m, canonical, &parsed.Time, nil)
		if err != nil {
			t.Fatal(err)
		}
		again, err := Strptime(m, text, "%Y-%m-%d %T")
		if err != nil || again.Date != parsed.Date || again.Unix() != parsed.Unix() {
			t.Fatalf("%q by %q gave %+v, which came back as %+v, %v", s, format, parsed, again, err)
		}
	})
}
