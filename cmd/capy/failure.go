package main

import (
	"io"

	"github.com/capy/capy/internal/report"
)

// exitFor returns the exit status of a failure, or nil for none.
func exitFor(failure *report.Failure) error {
	switch report.StatusOf(failure) {
	case report.OK:
		return nil
	case report.Error:
		return exitException
	case report.Denied:
		return exitDenied
	case report.Unsupported:
		return exitUnsupported
	case report.Limit:
		return exitLimit
	case report.Paused:
		return exitPaused
	case report.Invalid:
		return exitUsage
	}
	return exitInternal
}

// fail reports a run's error, which may be nil, and returns its exit status.
func (a *app) fail(err error) error {
	failure := report.Describe(err)
	if failure == nil {
		return nil
	}
	a.complain(failure.Text())
	return exitFor(failure)
}

func (a *app) complain(text string) {
	_, _ = io.WriteString(a.stderr, report.Printable(text)) // there is nowhere else to report
}
