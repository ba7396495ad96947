package natsq

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/capy/capy"
	"github.com/capy/capy/batch"
	"github.com/capy/capy/batch/internal/runner"
)

// submission is one batch's use of the queue.
type submission struct {
	*link
	id      string
	chunks  atomic.Int64
	waiting sync.Map // from a chunk's key to its *mailbox
	// queued counts the chunks that take room on the server.
	queued atomic.Int64
	// door is held by a chunk that waits for room, so that the others wait behind it.
	door sync.RWMutex
}

// Run is [batch.Run] on the queue's workers, and waits for them if there are none.
// rt gives the policy and limits, which each worker lowers to its own; the tools
// are the worker's. options.Workers is how many chunks of jobs may be in flight,
// by default 128, and should be twice the number of jobs that the workers run at once.
func (q Queue) Run(ctx context.Context, rt *capy.Runtime, jobs io.Reader, results io.Writer, options batch.Options) (batch.Summary, error) {
	ctx = undated{ctx}
	l, err := q.open(ctx)
	if err != nil {
		return batch.Summary{}, err
	}
	s := &submission{link: l, id: rand.Text()}
	defer s.cleanUp(context.WithoutCancel(ctx))
	replies, err := s.newConsumer(ctx)
	if err != nil {
		return batch.Summary{}, fmt.Errorf("making a consumer of %s: %w", s.streamName("results"), err)
	}
	direct, err := s.Conn.Subscribe(s.subject("direct", s.id+".*"), s.receiveDirectly)
	if err != nil {
		return batch.Summary{}, err
	}
	defer func() { _ = direct.Unsubscribe() }() // it fails only if the connection has ended
	ctx, stop := context.WithCancelCause(ctx)
	var group sync.WaitGroup
	group.Go(func() { stop(s.receive(ctx, replies)) })
	group.Go(func() { s.warnIfAlone(ctx) })
	summary, err := runner.Run(ctx, rt, jobs, results, runner.Options(options), s.exchange)
	stop(nil)
	group.Wait()
	return batch.Summary(summary), err
}

// newConsumer makes the consumer of this batch's replies.
func (s *submission) newConsumer(ctx context.Context) (jetstream.Consumer, error) {
	return s.js.CreateOrUpdateConsumer(ctx, s.streamName("results"), jetstream.ConsumerConfig{
		Name: s.id, FilterSubject: s.subject("results", s.id+".*"), AckWait: s.ackWait,
		InactiveThreshold: within(2*patience, s.limits.Load().consumerIdle),
	})
}

// receive hands each stored reply to the chunk that waits for it, and drops repeats.
func (s *submission) receive(ctx context.Context, replies jetstream.Consumer) error {
	const repliesPerPull = 64
	pull := func() (err error) {
		if replies == nil {
			if replies, err = s.newConsumer(ctx); err != nil {
				return err
			}
		}
		count := within(repliesPerPull, replies.CachedInfo().Config.MaxRequestBatch)
		messages, err := replies.Fetch(count, jetstream.FetchMaxWait(s.pullWait()))
		if err == nil {
			err = s.route(ctx, messages)
		}
		if err != nil {
			replies = nil
		}
		return err
	}
	for ctx.Err() == nil {
		if err := s.retry(ctx, "receiving results", pull); err != nil {
			return err
		}
	}
	return nil
}

func (s *submission) route(ctx context.Context, messages jetstream.MessageBatch) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case reply, ok := <-messages.Messages():
			if !ok {
				return messages.Error()
			}
			if box, isAwaited := s.waiting.Load(s.keyOf("results", reply.Subject())); isAwaited {
				box.(*mailbox).put(contentOf(reply))
			} else {
				s.discard(ctx, reply.Headers().Get(headerObject))
			}
			_ = reply.Ack() // if that is lost, a repeat comes
		}
	}
}

// workersInfo returns the state of the workers' consumer, or nil if the server does not give it.
func (s *submission) workersInfo(ctx context.Context) *jetstream.ConsumerInfo {
	consumer, err := s.jobs.Consumer(ctx, workersConsumer)
	if err != nil {
		return nil
	}
	return consumer.CachedInfo()
}

// warnIfAlone says why nothing happens, if no worker has taken the first chunks.
func (s *submission) warnIfAlone(ctx context.Context) {
	if sleep(ctx, s.beat()) != nil {
		return
	}
	switch info := s.workersInfo(ctx); {
	case info == nil:
	case info.Paused:
		s.warn(fmt.Errorf("the consumer %s of %s is paused; waiting for it", workersConsumer, s.streamName("jobs")))
	case info.NumPending > 0 && info.NumAckPending == 0 && info.NumWaiting == 0:
		s.warn(fmt.Errorf("no worker serves the queue %q; waiting for one", s.Name))
	}
}

// cleanUp takes back what the batch has left on the server. If it cannot, the workers drain the jobs and the rest expires.
func (s *submission) cleanUp(ctx context.Context) {
	if !s.Conn.IsConnected() {
		return
	}
	ctx, cancel := s.transfer(ctx, 0)
	defer cancel()
	_ = s.jobs.Purge(ctx, jetstream.WithPurgeSubject(s.subject("jobs", s.id+".*")))
	_ = s.results.DeleteConsumer(ctx, s.id)
	_ = s.results.Purge(ctx, jetstream.WithPurgeSubject(s.subject("results", s.id+".*")))
}
