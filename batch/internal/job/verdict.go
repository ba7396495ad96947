package job

import (
	"strconv"

	"github.com/capy/capy/internal/jsontext"
	"github.com/capy/capy/internal/report"
)

// Verdict says whether a program is right, is wrong, or could not be judged.
type Verdict struct {
	Passed bool
	// Withheld is the cause if there is no verdict, and otherwise empty.
	Withheld string
}

// The causes of a withheld verdict that are not statuses.
const (
	// afterUnsupported is a failure that may follow from a gap which the program caught.
	afterUnsupported = "caught_unsupported"
	// doubtful is an outcome that an honest program and a dishonest one could both have.
	doubtful = "doubtful"
)

// IsFailure reports whether the program is known to be wrong.
func (v Verdict) IsFailure() bool { return !v.Passed && v.Withheld == "" }

// notPassed returns the verdict on a run that did not pass, from how it ended and the gaps that it met.
func notPassed(status report.Status, gaps []string) Verdict {
	switch {
	case status != report.OK && status != report.Error && status != report.Limit:
		return Verdict{Withheld: string(status)}
	case len(gaps) > 0:
		return Verdict{Withheld: afterUnsupported}
	}
	return Verdict{}
}

// appendPassed appends the member "passed".
func (v Verdict) appendPassed(dst []byte) []byte {
	if dst = append(dst, `"passed":`...); v.Withheld != "" {
		return append(dst, "null"...)
	}
	return strconv.AppendBool(dst, v.Passed)
}

// appendMembers appends "passed", and the cause if that is null.
func (v Verdict) appendMembers(dst []byte) []byte {
	if dst = v.appendPassed(dst); v.Withheld != "" {
		dst = jsontext.AppendString(append(dst, `,"no_verdict":`...), v.Withheld)
	}
	return dst
}
