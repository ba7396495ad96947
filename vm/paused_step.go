package vm

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/host/statefile"
	"github.com/capy/capy/vm/internal/host/tool"
	"github.com/capy/capy/vm/internal/journal"
)

// pausedStep is all that it takes to bring a step back to where it paused.
type pausedStep struct {
	// image is the executor before the step.
	image                 []byte
	key, filename, source string
	seed                  *int64
	// spent is how much of its time limit the step has used.
	spent time.Duration
	usage tool.Usage
	// entries are the journal's, and calls is left as bytes.
	entries, calls []byte
	left           tool.Left
	codec          bridge.Codec
	// unread was taken from stdin, and the step has not read it. Neither is in a state.
	stdin  io.Reader
	unread []byte
	// input is all that the step has not read of a stdin that is in memory. A state has it.
	input []byte
}

// stdinOr returns the reader that the step goes on with, given the host's.
func (p *pausedStep) stdinOr(given io.Reader) io.Reader {
	if given != nil {
		return given
	}
	return bytes.NewReader(p.input)
}

// restOf returns what a reader has left, without taking it, if that is in memory.
func restOf(reader io.Reader) (rest []byte, isKnown bool) {
	switch r := reader.(type) {
	case *bytes.Buffer:
		return r.Bytes(), true
	case *bytes.Reader:
		reader = new(*r)
	case *strings.Reader:
		reader = new(*r)
	default:
		return nil, false
	}
	rest, err := io.ReadAll(reader)
	return rest, err == nil
}

// describe gives the journal section of a state.
func (p *pausedStep) describe(c *journal.Coder) {
	c.Texts(&p.key, &p.filename, &p.source)
	if c.Flag(p.seed != nil) {
		p.seed = cmp.Or(p.seed, new(int64))
		c.Ints(p.seed)
	}
	p.spent = time.Duration(c.Count(int64(p.spent), math.MaxInt64))
	p.usage.Record(c)
	if c.Bytes(&p.entries, &p.calls); len(p.input) > 0 || c.IsReading() && len(c.Data()) > 0 {
		c.Bytes(&p.input)
	}
}

// encode returns a state. It cannot fail, since all that the host gave is bytes already.
func (p *pausedStep) encode() []byte {
	const slack = 1 << 10
	state := slices.Grow(statefile.Begin(), len(p.image)+len(p.source)+len(p.entries)+len(p.calls)+len(p.input)+slack)
	state, _ = statefile.Append(state, statefile.Image, func(out []byte) ([]byte, error) { return append(out, p.image...), nil })
	state, _ = statefile.Append(state, statefile.Journal, func(out []byte) ([]byte, error) {
		c := journal.NewWriter(&journal.Terms{MaxSize: math.MaxInt64}, out)
		p.describe(c)
		return c.Data(), nil
	})
	return statefile.Seal(state)
}

// readPausedStep keeps the two sections of a state that it is given.
func (r *Engine) readPausedStep(ctx context.Context, image, section []byte, codec bridge.Codec) (*pausedStep, error) {
	p := &pausedStep{image: image, codec: journal.DecodingOnce(codec)}
	terms := r.termsOf(ctx, p.codec)
	c := journal.NewReader(terms, section)
	p.describe(c)
	c.Require(len(c.Data()) == 0)
	calls := journal.NewReader(terms, p.calls)
	p.left.Describe(calls, r.kit, p.key)
	calls.Require(len(calls.Data()) == 0 && len(p.left.Pending()) > 0)
	return p, cmp.Or(c.Err(), calls.Err())
}

func (r *Engine) termsOf(ctx context.Context, codec bridge.Codec) *journal.Terms {
	return &journal.Terms{Kit: r.kit, Codec: codec, Context: ctx, MaxSize: min(cmp.Or(r.limits.MaxMemory, math.MaxInt32), math.MaxInt32)}
}

func (p *pausedStep) checkAnswers(answers map[string]bridge.Answer) error {
	isPending := map[string]bool{}
	for _, call := range p.left.Pending() {
		isPending[call.ID] = true
	}
	for id := range answers {
		if !isPending[id] {
			return fmt.Errorf("%w %.100q", bridge.ErrNotPending, id)
		}
	}
	return nil
}

// whyNotResumed explains a replay that ended with err, which may be nil, in an executor that has these tools.
func (p *pausedStep) whyNotResumed(err error, tools *tool.Set) string {
	needed := p.left.Tools
	if needed == nil { // a state of the first version names only the tools that it waits for
		for _, call := range p.left.Pending() {
			if call.Arguments.Receiver == nil {
				needed = append(needed, call.Name)
			}
		}
	}
	if i := slices.IndexFunc(needed, func(name string) bool { return tools.Signature(name) == nil }); i >= 0 {
		return fmt.Sprintf("its step needs the tool %.100s, which this executor lacks", needed[i])
	} else if err == nil {
		return "its step ended before it came to the pause"
	}
	return fmt.Sprintf("its step did not come to the pause again: %v", err)
}
