package job

import (
	"strconv"
	"strings"

	"github.com/capy/capy/internal/clip"
	"github.com/capy/capy/internal/jsontext"
	"github.com/capy/capy/internal/report"
)

// Outcome is what a summary needs of a result.
type Outcome struct {
	Status report.Status
	// Cause is the type of an error or a limit, or the start of the message of a denial, a gap or an invalid job.
	Cause string
	// Task is the same text for all the jobs of a task, and empty for a job with none.
	Task     string
	Micros   int64
	IsGraded bool
	Verdict
}

func (o *Outcome) setCause(errorType, message string) {
	const maxCause = 120
	if o.Cause = errorType; o.Status == report.Denied || o.Status == report.Unsupported {
		o.Cause, _, _ = strings.Cut(message, ". ")
	} else if o.Status == report.Invalid {
		if _, rest, hasLine := strings.Cut(message, ": "); hasLine && strings.HasPrefix(message, "line ") {
			message = rest
		}
		o.Cause = message
	}
	if len(o.Cause) > maxCause {
		o.Cause = strings.Clone(clip.Head(o.Cause, maxCause))
	}
}

// Stamp ties a result to its job.
type Stamp struct {
	Index  int
	Digest string
}

// ReadResult reads back a result's line. The stamp is zero if it has none.
func ReadResult(s *jsontext.Scanner, line []byte) (o Outcome, stamp Stamp, err error) {
	var failure []byte
	err = parseObject(s, line, "result", func(key []byte) (err error) {
		switch string(key) {
		case "status":
			o.Status = report.Status(s.Text())
		case "error":
			failure = s.Skip(maxLevels)
		case "task":
			o.Task = canonical(s.Skip(maxLevels))
		case "passed":
			o.IsGraded = true
			o.Passed, _, err = readBool(s, "passed")
		case "no_verdict":
			o.Withheld = string(s.Text())
		case "duration_us":
			o.Micros, err = strconv.ParseInt(string(s.Skip(0)), 10, 64)
		case "index":
			stamp.Index, err = strconv.Atoi(string(s.Skip(0)))
		case "digest":
			stamp.Digest = string(s.Text())
		default:
			s.Skip(2 * maxLevels)
		}
		return err
	})
	if o.IsGraded && o.IsFailure() { // format 1 at first wrote false for every status
		o.Verdict = notPassed(o.Status, nil)
	}
	if err == nil && o.Status == "" {
		err = mustBe("status", "given")
	} else if err == nil && failure != nil {
		err = o.readCause(s, failure)
	}
	return o, stamp, err
}

func (o *Outcome) readCause(s *jsontext.Scanner, failure []byte) error {
	var errorType, message string
	err := parseObject(s, failure, "result's error", func(key []byte) error {
		switch string(key) {
		case "type":
			errorType = string(s.Text())
		case "message":
			message = string(s.Text())
		default:
			s.Skip(maxLevels)
		}
		return nil
	})
	o.setCause(errorType, message)
	return err
}
