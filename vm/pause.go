package vm

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/host/files"
	"github.com/capy/capy/vm/internal/host/statefile"
	"github.com/capy/capy/vm/internal/journal"
)

// pausing is what an executor has once it allows pauses.
type pausing struct {
	codec bridge.Codec
	// image, if set, is that of the executor as it is now.
	image []byte
	// step is the paused one, or nil. While there is one, the executor's session is nil or has its image.
	step *pausedStep
}

// AllowPauses lets the later steps pause.
func (e *Executor) AllowPauses(codec bridge.Codec) error {
	if !e.busy.TryLock() {
		return bridge.ErrBusy
	}
	defer e.busy.Unlock()
	if e.paused() != nil {
		return bridge.ErrPaused
	}
	e.pausing = &pausing{codec: codec}
	return nil
}

func (e *Executor) paused() *pausedStep {
	if e.pausing == nil {
		return nil
	}
	return e.pausing.step
}

// keepImage spares the next step its own saving, if the host has used the same codec.
func (e *Executor) keepImage(image []byte, codec bridge.Codec) {
	if p := e.pausing; p != nil && (codec == nil || reflect.ValueOf(codec).Comparable() && codec == p.codec) {
		p.image = slices.Clone(image)
	}
}

// takeImage returns the image that was kept, or nil. Whatever may change the executor calls it.
func (e *Executor) takeImage() (image []byte) {
	if e.pausing != nil {
		image, e.pausing.image = e.pausing.image, nil
	}
	return image
}

// Pending returns the calls at which the executor is paused.
func (e *Executor) Pending() ([]bridge.PendingCall, error) {
	if !e.busy.TryLock() {
		return nil, bridge.ErrBusy
	}
	defer e.busy.Unlock()
	if step := e.paused(); step != nil {
		return step.left.Pending(), nil
	}
	return nil, nil
}

// runPausably takes an image and runs a step with a journal. The inputs go in the image, so the journal need not have them.
func (e *Executor) runPausably(ctx context.Context, options *Options, load func(*session) (*Program, error)) (Result, error) {
	var r *recording
	image, began := e.takeImage(), time.Now()
	result, err := e.stepHeld(ctx, options, func(s *session) error {
		program, err := load(s)
		if err != nil {
			return err
		}
		if o := &s.options; len(o.Inputs)+len(o.InputsJSON)+len(o.Files) > 0 {
			if err := s.setGiven(); err != nil {
				return err
			}
			image, o.Inputs, o.InputsJSON, o.Files = nil, nil, nil, nil
		}
		var unfit error
		if o := options; program.code.Source == "" || o.Then != nil || o.IsImported || o.IsSample {
			unfit = errors.New("it has no source, or is being graded")
		} else if image == nil {
			image, unfit = s.imageBeforeStep(ctx, began, e.pausing.codec)
		}
		step := &pausedStep{image: image, key: rand.Text(), filename: program.code.Filename, source: program.code.Source, codec: journal.DecodingOnce(e.pausing.codec)}
		if options.Seed != nil {
			step.seed = new(*options.Seed)
		}
		r = s.record(ctx, step)
		r.Journal.Spoil(unfit)
		return s.runStep(program)
	})
	if r == nil {
		return result, err
	}
	return result, e.conclude(r, err)
}

// imageBeforeStep saves the session outside the step's budget. The step goes on whether or not that works.
func (s *session) imageBeforeStep(ctx context.Context, stepBegan time.Time, codec bridge.Codec) ([]byte, error) {
	m, began := s.machine, time.Now()
	if len(s.runtime.mounts) > 0 {
		files.Of(&m.Thread) // making the tree reads the clock
	}
	image, err := s.saveImage(nil, codec)
	if m.Start(ctx, stepBegan.Add(time.Since(began))); err != nil {
		return nil, fmt.Errorf("in the state from before this step, %w", s.explain(err))
	}
	return image, nil
}

// conclude ends the recording of a step. If that has paused, the executor keeps the record in place of its session.
func (e *Executor) conclude(r *recording, err error) error {
	if r.Encoded == nil {
		r.explainTimeout(err)
		r.stop()
		return err
	}
	step := r.pausedStep(&e.usage)
	r.stop()
	e.dropSession()
	e.pausing.step = step
	return &bridge.Paused{Calls: step.left.Pending(), State: step.encode(), Unread: slices.Clone(step.unread)}
}

// Resume repeats the paused step from its image and its journal, and goes on with it.
func (e *Executor) Resume(ctx context.Context, answers map[string]bridge.Answer, options *Options) (Result, error) {
	if !e.busy.TryLock() {
		return Result{}, bridge.ErrBusy
	}
	defer e.busy.Unlock()
	step := e.paused()
	if step == nil {
		return Result{}, bridge.ErrNotPaused
	} else if len(options.Inputs)+len(options.InputsJSON)+len(options.Files) > 0 {
		return Result{}, e.runtime.kit.Error(&bridge.Fault{Kind: bridge.InputError, Message: "a paused step takes no more inputs or files"})
	} else if err := step.checkAnswers(answers); err != nil {
		return Result{}, err
	} else if err := e.restorePausedImage(ctx); err != nil {
		return Result{}, err
	}
	own := Options{
		Filename: step.filename, Seed: step.seed, Stdin: step.stdinOr(options.Stdin), Stdout: options.Stdout, Stderr: options.Stderr, Now: options.Now,
		Value: options.Value, Repr: options.Repr, PrintFinal: options.PrintFinal, ReturnFiles: options.ReturnFiles, Profile: options.Profile,
	}
	var r *recording
	var result Result
	err := e.session.step(ctx, &own, &result, func(s *session) error {
		if r = s.record(ctx, step); isSameReader(step.stdin, own.Stdin) {
			r.stdin.Ahead = step.unread
		}
		r.replay(answers, func() { e.pausing.step = nil })
		program, err := s.compileStep(step.source)
		if err != nil {
			return err
		}
		return s.runStep(program)
	})
	if e.pausing.step == nil {
		return result, e.conclude(r, err)
	}
	if r != nil {
		r.stop()
	}
	e.dropSession()
	if _, isLimit := err.(*capability.LimitError); isLimit {
		return Result{Duration: result.Duration}, err
	}
	reason := step.whyNotResumed(err, e.runtime.tools)
	return Result{Duration: result.Duration}, e.runtime.kit.Error(&bridge.Fault{Kind: bridge.StateError, Message: reason, Cause: err})
}

func (e *Executor) restorePausedImage(ctx context.Context) error {
	if e.session != nil {
		return nil
	}
	return e.restoreSession(ctx, e.pausing.step.image, e.pausing.step.codec)
}

// Abandon drops the paused step.
func (e *Executor) Abandon(ctx context.Context) error {
	if !e.busy.TryLock() {
		return bridge.ErrBusy
	}
	defer e.busy.Unlock()
	if e.paused() == nil {
		return bridge.ErrNotPaused
	} else if err := e.restorePausedImage(ctx); err != nil {
		return err
	}
	e.dropPaused(ctx)
	return nil
}

// dropPaused forgets the paused step, if there is one.
func (e *Executor) dropPaused(ctx context.Context) {
	step, audit := e.paused(), e.runtime.audit
	if step == nil {
		return
	} else if e.pausing.step = nil; audit != nil {
		step.left.ReportDropped(func(event bridge.Event) { audit(ctx, event) })
	}
}

// restorePaused is Restore for a state that has a journal.
func (e *Executor) restorePaused(ctx context.Context, sections map[statefile.Section][]byte, codec bridge.Codec) error {
	if e.pausing != nil {
		codec = e.pausing.codec
	}
	step, err := e.runtime.readPausedStep(ctx, slices.Clone(sections[statefile.Image]), slices.Clone(sections[statefile.Journal]), codec)
	if err != nil {
		return e.runtime.kit.Error(&bridge.Fault{Kind: bridge.StateError, Message: err.Error(), Cause: err})
	} else if err := e.restoreSession(ctx, step.image, step.codec); err != nil {
		return err
	}
	e.usage.Include(&step.usage)
	e.pausing = &pausing{codec: codec, step: step}
	return nil
}
