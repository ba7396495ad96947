// Package civil is the proleptic Gregorian calendar, and the text formats of
// strftime and strptime in the C locale. It knows nothing of Python objects.
package civil

import "fmt"

// The bounds of Python's dates, and the ordinal of 1970-01-01.
const (
	MinYear       = 1
	MaxYear       = 9999
	MaxOrdinal    = 3652059
	EpochOrdinal  = 719163
	SecondsPerDay = 86400
)

// Error stands for a ValueError. Any other error from this package comes from
// the meter or from a callback.
type Error string

func (e Error) Error() string { return string(e) }

func errorf(format string, args ...any) error { return Error(fmt.Sprintf(format, args...)) }

// MonthName returns the English name of a month from 1 to 12.
func MonthName(month int) string {
	return [...]string{
		"January", "February", "March", "April", "May", "June",
		"July", "August", "September", "October", "November", "December",
	}[month-1]
}

// DayName returns the English name of a weekday, where Monday is 0.
func DayName(weekday int) string {
	return [...]string{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"}[weekday]
}

// DivMod returns a / b rounded down and the remainder, for a positive b.
func DivMod[T int | int64](a, b T) (quotient, remainder T) {
	if quotient, remainder = a/b, a%b; remainder < 0 {
		return quotient - 1, remainder + b
	}
	return quotient, remainder
}

// Mod returns the remainder of DivMod.
func Mod(a, b int) int {
	_, remainder := DivMod(a, b)
	return remainder
}

// IsLeap reports whether a year has 366 days.
func IsLeap(year int) bool { return year%4 == 0 && (year%100 != 0 || year%400 == 0) }

// DaysInMonth returns the length of a month from 1 to 12.
func DaysInMonth(year, month int) int {
	if month == 2 && IsLeap(year) {
		return 29
	}
	return int([...]uint8{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month-1])
}

// Date is a day of any year.
type Date struct{ Year, Month, Day int }

// Check returns an error unless d is a date that Python can hold.
func (d Date) Check() error {
	switch {
	case d.Year < MinYear || d.Year > MaxYear:
		return errorf("year must be in 1..9999, not %d", d.Year)
	case d.Month < 1 || d.Month > 12:
		return errorf("month must be in 1..12, not %d", d.Month)
	case d.Day < 1 || d.Day > DaysInMonth(d.Year, d.Month):
		return errorf("day %d must be in range 1..%d for month %d in year %d", d.Day, DaysInMonth(d.Year, d.Month), d.Month, d.Year)
	}
	return nil
}

// The arithmetic counts years from March, so that a leap day comes last.
const (
	daysPerEra   = 146097 // 400 years
	marchOrdinal = -305   // 0000-03-01
)

// Ordinal counts days so that 0001-01-01 is 1. The day may lie outside its month.
func (d Date) Ordinal() int {
	year, month := DivMod(d.Year*12+d.Month-3, 12)
	era, year := DivMod(year, 400)
	return marchOrdinal + era*daysPerEra + year*365 + year/4 - year/100 + (153*month+2)/5 + d.Day - 1
}

// FromOrdinal undoes Ordinal.
func FromOrdinal(ordinal int) Date {
	era, day := DivMod(ordinal-marchOrdinal, daysPerEra)
	year := (day - day/1460 + day/36524 - day/(daysPerEra-1)) / 365
	day -= year*365 + year/4 - year/100
	month := (5*day + 2) / 153
	return Date{era*400 + year + (month+2)/12, (month+2)%12 + 1, day - (153*month+2)/5 + 1}
}

// Weekday returns the day of the week, where Monday is 0.
func (d Date) Weekday() int { return Mod(d.Ordinal()-1, 7) }

// YearDay returns the day of the year, from 1.
func (d Date) YearDay() int { return d.Ordinal() - Date{d.Year, 1, 0}.Ordinal() }

// ISOWeek returns the ISO year and week of a day of the year that falls on a weekday.
func ISOWeek(year, yearDay, weekday int) (isoYear, week int) {
	thursday := yearDay - weekday + 3
	if length := (Date{year, 12, 31}).YearDay(); thursday > length {
		return year + 1, 1
	}
	if thursday < 1 {
		year--
		thursday += Date{year, 12, 31}.YearDay()
	}
	return year, (thursday + 6) / 7
}

// FromISOWeek returns the date of an ISO year, week and weekday from 1 to 7.
func FromISOWeek(year, week, weekday int) (Date, error) {
	fourth := Date{year, 1, 4}
	if err := fourth.Check(); err != nil {
		return Date{}, err
	}
	monday := fourth.Ordinal() - fourth.Weekday() + (week-1)*7
	if FromOrdinal(monday+3).Year != year {
		return Date{}, errorf("Invalid week: %d", week)
	}
	if weekday < 1 || weekday > 7 {
		return Date{}, errorf("Invalid weekday: %d (range is [1, 7])", weekday)
	}
	return FromOrdinal(monday + weekday - 1), nil
}

// Time is a broken-down time, like C's struct tm. Its fields need not agree.
type Time struct {
	Date
	Hour, Minute, Second int
	DayOfWeek            int // Monday is 0
	DayOfYear            int // from 1
	DST                  int // negative if unknown
	Zone                 string
	Offset               int // seconds east of UTC
}

// FromUnix breaks down a count of seconds since 1970.
func FromUnix(seconds int64) Time {
	days, rest := DivMod(seconds, SecondsPerDay)
	d, second := FromOrdinal(int(days)+EpochOrdinal), int(rest)
	return Time{Date: d, Hour: second / 3600, Minute: second / 60 % 60, Second: second % 60, DayOfWeek: d.Weekday(), DayOfYear: d.YearDay()}
}

// Unix undoes FromUnix. Fields out of their range carry over.
func (tm *Time) Unix() int64 {
	return int64(tm.Ordinal()-EpochOrdinal)*SecondsPerDay + int64(tm.Hour)*3600 + int64(tm.Minute)*60 + int64(tm.Second)
}

// Ctime returns the time as C's asctime writes it, but for the year, which the caller adds.
func (tm *Time) Ctime() string {
	return fmt.Sprintf("%.3s %.3s %2d %02d:%02d:%02d ", DayName(tm.DayOfWeek), MonthName(tm.Month), tm.Day, tm.Hour, tm.Minute, tm.Second)
}
