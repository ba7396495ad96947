// Package report presents the outcome of a run: its status, and the result
// object that the command and the batch runner write.
//
// The fields of a result are a public format, which docs/command.md describes. A script controls
// much of their text, so each must be bounded in size.
package report

import (
	"errors"
	"strconv"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/clip"
	"github.com/capy/capy/internal/jsontext"
)

// Status is how a job ended.
type Status string

// The statuses.
const (
	OK          Status = "ok"
	Error       Status = "error"
	Denied      Status = "denied"
	Limit       Status = "limit"
	Unsupported Status = "unsupported"
	Invalid     Status = "invalid"
	Internal    Status = "internal"
	Paused      Status = "paused"
)

// maxMessage bounds a message that quotes the input, or a value that a panic carried.
const maxMessage = 10_000

// Failure is any error of a run, in one shape.
type Failure struct {
	Status          Status
	Type, Message   string
	Stage           capability.Stage
	Line, Column    int
	Hint, Traceback string
	// Others holds the further violations that the compiler found.
	Others []*capability.Denial
}

// InvalidJob returns the failure of a job that could not be run, at a line of the input.
func InvalidJob(line int, cause error) *Failure {
	return &Failure{Status: Invalid, Type: "InvalidJob", Message: "line " + strconv.Itoa(line) + ": " + clip.Excerpt(cause.Error(), maxMessage), Line: line}
}

// Describe returns the failure for a run's error, or nil for none.
func Describe(err error) *Failure {
	// Only the outermost error counts: an exception may wrap a tool's error of any type.
	switch e := err.(type) {
	case nil:
		return nil
	case *capy.Exception:
		return &Failure{Error, e.Type, e.Message, capability.StageRun, e.Line, e.Column, e.Hint, e.Traceback, nil}
	case *capy.UnsupportedError:
		failure := Describe(e.Exception)
		failure.Status = Unsupported
		return failure
	case *capy.SyntaxError:
		return &Failure{Error, e.Type, e.Message, capability.StageCompile, e.Line, e.Column, "", e.Traceback, nil}
	case *capability.Denial:
		return &Failure{Denied, string(e.Kind), e.Message, e.Stage, e.Line, e.Column, e.Hint, e.Traceback, e.Others}
	case *capability.LimitError:
		return &Failure{Limit, string(e.Kind), e.Message, e.Stage, e.Line, e.Column, e.Hint, e.Traceback, nil}
	case *capy.Paused:
		return &Failure{Status: Paused, Type: "Paused", Message: clip.Excerpt(e.Error(), maxMessage)}
	case *capy.PauseError:
		return &Failure{Status: Unsupported, Type: "PauseError", Message: clip.Excerpt(e.Error(), maxMessage)}
	case *capy.StateError:
		return &Failure{Status: Invalid, Type: "StateError", Message: clip.Excerpt(e.Error(), maxMessage)}
	case *capy.InputError:
		return &Failure{Status: Invalid, Type: "InvalidJob", Message: clip.Excerpt(e.Error(), maxMessage)}
	}
	failure := &Failure{Status: Internal, Type: "InternalError", Message: clip.Excerpt(err.Error(), maxMessage)}
	if e, ok := errors.AsType[*capy.InternalError](err); ok {
		failure.Traceback = failure.Message + "\n" + e.Stack
	}
	return failure
}

// StatusOf returns the status of a failure, which may be nil.
func StatusOf(failure *Failure) Status {
	if failure == nil {
		return OK
	}
	return failure.Status
}

// AppendMembers appends the members of a result object, without its braces.
func AppendMembers(dst []byte, result *capy.Result, failure *Failure) []byte {
	dst = append(append(append(dst, `"status":"`...), StatusOf(failure)...), '"')
	if result.JSON != nil {
		dst = append(append(dst, `,"value":`...), result.JSON...)
	}
	dst = appendText(dst, `,"repr":`, result.Repr)
	if result.ValueOmitted {
		dst = append(dst, `,"value_omitted":true`...)
	}
	if result.Final {
		dst = append(dst, `,"final":true`...)
	}
	dst = jsontext.AppendString(append(dst, `,"stdout":`...), result.Stdout)
	dst = appendText(dst, `,"stderr":`, result.Stderr)
	if result.Truncated {
		dst = append(dst, `,"truncated":true`...)
	}
	dst = appendFiles(dst, result.Files)
	if len(result.Unsupported) > 0 {
		dst = append(dst, `,"unsupported":[`...)
		for _, gap := range result.Unsupported {
			dst = append(jsontext.AppendString(dst, gap), ',')
		}
		dst[len(dst)-1] = ']'
	}
	if failure != nil {
		dst = appendFailure(append(dst, `,"error":`...), failure)
	}
	dst = strconv.AppendInt(append(dst, `,"ops":`...), result.Ops, 10)
	return strconv.AppendInt(append(dst, `,"duration_us":`...), result.Duration.Microseconds(), 10)
}

// AppendCheck appends the object that reports a check. failure is what kept it from finishing, or nil.
func AppendCheck(dst []byte, findings []*capability.Denial, failure *Failure) []byte {
	dst = append(append(append(dst, `{"status":"`...), CheckStatus(findings, failure)...), `","findings":[`...)
	for i, finding := range findings {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendFailure(dst, Describe(finding))
		dst = append(appendText(dst[:len(dst)-1], `,"name":`, finding.Name), '}')
	}
	if dst = append(dst, ']'); failure != nil {
		dst = appendFailure(append(dst, `,"error":`...), failure)
	}
	return append(dst, '}')
}

// CheckStatus returns the status of a run that reached the gravest of a check's findings.
func CheckStatus(findings []*capability.Denial, failure *Failure) Status {
	status := StatusOf(failure)
	for _, finding := range findings {
		switch {
		case finding.Kind == capability.ToolArguments:
			status = Error
		case finding.Kind != capability.AbsentModule:
			return Denied
		case status == OK:
			status = Unsupported
		}
	}
	return status
}

// MaxOthers is how many further violations are listed.
const MaxOthers = 100

func appendFailure(dst []byte, f *Failure) []byte {
	dst = jsontext.AppendString(append(dst, `{"type":`...), f.Type)
	dst = jsontext.AppendString(append(dst, `,"message":`...), f.Message)
	dst = appendText(dst, `,"stage":`, string(f.Stage))
	dst = appendNumber(dst, `,"line":`, f.Line)
	dst = appendNumber(dst, `,"column":`, f.Column)
	dst = appendText(dst, `,"hint":`, f.Hint)
	dst = appendText(dst, `,"traceback":`, f.Traceback)
	if len(f.Others) > 0 {
		dst = append(dst, `,"others":[`...)
		for _, other := range f.Others[:min(len(f.Others), MaxOthers)] {
			dst = append(appendFailure(dst, Describe(other)), ',')
		}
		dst[len(dst)-1] = ']'
	}
	return append(dst, '}')
}

// appendText appends a member, unless its text is empty.
func appendText(dst []byte, key, text string) []byte {
	if text == "" {
		return dst
	}
	return jsontext.AppendString(append(dst, key...), text)
}

// appendNumber appends a member, unless it is zero.
func appendNumber(dst []byte, key string, n int) []byte {
	if n == 0 {
		return dst
	}
	return strconv.AppendInt(append(dst, key...), int64(n), 10)
}
