package vm

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/host/files"
	"github.com/capy/capy/vm/internal/host/tool"
	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/journal"
)

// recording puts a journal between a running step and the outside.
type recording struct {
	tool.Pausing
	session *session
	machine *interp.Machine
	step    *pausedStep
	stdin   *journal.Stdin
	// unmount is nil if there are no mounts.
	unmount func()
}

func (s *session) record(ctx context.Context, step *pausedStep) *recording {
	m, r := s.machine, &recording{session: s, machine: s.machine, step: step}
	r.Key, r.Terms = step.key, s.runtime.termsOf(ctx, step.codec)
	j := journal.New(r.Terms, func(reason error) error {
		if err := m.CheckClock(); err != nil { // a codec that gave up with the run has not diverged
			return err
		}
		return m.Abort(reason)
	})
	if len(s.runtime.mounts) > 0 {
		tree := files.Of(&m.Thread)
		r.unmount, r.Obstacle = tree.Record(j), tree.CheckReopenable
	}
	host, clock := m.Host, time.Now
	if host.Now != nil {
		clock = host.Now
	}
	host.Journal, host.Now = j, func() time.Time { return j.Now(clock) }
	r.stdin = unreadInput(m)
	host.Stdin, r.stdin.Journal = r.stdin, j
	host.Stdout, host.Stderr = journal.Output{Journal: j, Stream: host.Stdout}, journal.Output{Journal: j, Stream: host.Stderr}
	m.SetHost(host)
	r.Journal, s.calls.Pausing = j, &r.Pausing
	return r
}

// unreadInput returns the host's input, with what has been taken from it that no script has read.
func unreadInput(m *interp.Machine) *journal.Stdin {
	input := journal.Stdin{Source: cmp.Or(m.Host.Stdin, io.MultiReader())}
	if recorded, ok := input.Source.(*journal.Stdin); ok {
		input = *recorded
	}
	buffered, _ := m.HostStdin().Peek(m.HostStdin().Buffered()) // it is buffered, so this cannot fail
	input.Ahead = slices.Concat(buffered, input.Ahead)
	return &input
}

// replay has the step repeat itself, within a time limit of its own. It then gets the time that it had left.
func (r *recording) replay(answers map[string]bridge.Answer, onResumed func()) {
	r.Journal.Replay(r.step.entries)
	r.Left, r.Answers = r.step.left, answers
	r.OnResumed = func() {
		if timeout := r.machine.Limits().Timeout; timeout > 0 {
			r.machine.SetDeadline(time.Now().Add(timeout - r.step.spent))
		}
		onResumed()
	}
}

// pausedStep returns the record of a step that has just paused.
func (r *recording) pausedStep(usage *tool.Usage) *pausedStep {
	step := *r.step
	step.entries, _ = r.Journal.Entries() // a journal that is spoiled does not pause
	step.calls, step.left, step.usage = r.Encoded, r.Left, tool.Usage{}
	if timeout := r.machine.Limits().Timeout; timeout > 0 {
		step.spent = max(timeout-time.Until(r.machine.Deadline()), 0)
	}
	step.usage.Include(usage)
	if step.stdin, step.unread = r.session.stdin, nil; r.machine.Host.Stdin == io.Reader(r.stdin) { // or else the step has taken it all
		step.unread = unreadInput(r.machine).Ahead
	}
	if rest, isKnown := restOf(step.stdin); isKnown {
		step.input = slices.Concat(step.unread, rest)
	} else {
		step.input = nil
	}
	return &step
}

// explainTimeout adds to the error of a step that ran out of time while a call was pending.
func (r *recording) explainTimeout(err error) {
	limit, ok := err.(*capability.LimitError)
	if !ok || limit.Kind != capability.Timeout {
		return
	}
	if name := r.Unoffered(); name != "" {
		message := limit.Message + " before the step could pause, so its pending call of " + name + " was dropped"
		limit.Message, limit.Traceback = message, strings.Replace(limit.Traceback, limit.Message, message, 1)
		limit.Hint = "A pause waits for the tools that are running. Put asyncio.wait_for around a slow call, or do not overlap it with this one."
	}
}

// stop must come before the session is closed.
func (r *recording) stop() {
	if r.session.calls.Pausing = nil; r.unmount != nil {
		r.unmount()
	}
	r.Journal.Close()
}
