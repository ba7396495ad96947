package natsq

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/capy/capy/batch"
	"github.com/capy/capy/batch/internal/runner"
	"github.com/capy/capy/vm"
)

// submission is one batch's use of the queue.
type submission struct {
	*link
	id      string
	chunks  atomic.Int64
	waiting sync.Map // from a chunk's key to the channel for its reply
}

// Run is [batch.Run] on the queue's workers, and waits for them if there are none.
// rt gives the policy and limits, which each worker lowers to its own; the tools
// are the worker's. options.Workers is how many chunks of jobs may be in flight,
// by default 128, and should be twice the number of jobs that the workers run at once.
func (q Queue) Run(ctx context.Context, rt *vm.Runtime, jobs io.Reader, results io.Writer, options batch.Options) (batch.Summary, error) {
	l, err := q.open(ctx)
	if err != nil {
		return batch.Summary{}, err
	}
	s := &submission{link: l, id: rand.Text()}
	ctx, stop := context.WithCancelCause(ctx)
	var group sync.WaitGroup
	group.Go(func() { stop(s.receive(ctx)) })
	group.Go(func() { s.warnIfAlone(ctx) })
	summary, err := runner.Run(ctx, rt, jobs, results, runner.Options(options), s.exchange)
	stop(nil)
	group.Wait()
	s.cleanUp(context.WithoutCancel(ctx))
	return batch.Summary(summary), err
}

// receive hands each reply to the chunk that waits for it, and drops repeats.
func (s *submission) receive(ctx context.Context) error {
	const repliesPerPull = 64
	var replies jetstream.Consumer
	pull := func() (err error) {
		if replies == nil {
			replies, err = s.js.CreateOrUpdateConsumer(ctx, s.streamName("results"), jetstream.ConsumerConfig{
				Name: s.id, FilterSubject: s.subject("results", s.id+".*"), AckWait: s.ackWait, InactiveThreshold: 2 * patience,
			})
			if err != nil {
				return err
			}
		}
		messages, err := replies.Fetch(repliesPerPull, s.pullWait())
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
		case message, ok := <-messages.Messages():
			if !ok {
				return messages.Error()
			}
			if reply, isAwaited := s.waiting.LoadAndDelete(s.keyOf("results", message)); isAwaited {
				reply.(chan jetstream.Msg) <- message
			}
			_ = message.Ack() // if that is lost, a repeat comes
		}
	}
}

// exchange is the batch's [runner.Transport]. An empty reply has the jobs submitted again.
func (s *submission) exchange(ctx context.Context, request []byte, isSuspect bool) ([]byte, error) {
	key := s.id + "." + strconv.FormatInt(s.chunks.Add(1), 10)
	replies := make(chan jetstream.Msg, 1)
	s.waiting.Store(key, replies)
	defer s.waiting.Delete(key)
	header := nats.Header{}
	if isSuspect {
		header.Set(headerSuspect, "true")
	}
	object, err := s.publish(ctx, s.subject("jobs", key), header, request)
	defer s.discard(ctx, object)
	if err != nil {
		return nil, err
	}
	// A worker replies before it acknowledges, so a chunk that left the queue long ago with no reply was lost by the server.
	for isGone := false; ; {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case reply := <-replies:
			return s.read(ctx, reply)
		case <-time.After(2 * s.ackWait):
		}
		if isGone {
			return nil, nil
		}
		_, err := s.jobs.GetLastMsgForSubject(ctx, s.subject("jobs", key))
		isGone = errors.Is(err, jetstream.ErrMsgNotFound)
	}
}

func (s *submission) read(ctx context.Context, reply jetstream.Msg) ([]byte, error) {
	defer s.discard(ctx, reply.Headers().Get(headerObject))
	payload, _, err := s.payload(ctx, reply)
	switch reply.Headers().Get(headerOutcome) {
	case outcomeLost:
		return nil, runner.ErrLost
	case outcomeRefused:
		return nil, fmt.Errorf("a worker refused the batch: %.500s", payload)
	}
	return payload, err
}

func (s *submission) warnIfAlone(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(s.beat()):
		if consumer, err := s.jobs.Consumer(ctx, workersConsumer); err == nil {
			if info := consumer.CachedInfo(); info.NumPending > 0 && info.NumAckPending == 0 && info.NumWaiting == 0 {
				s.warn(fmt.Errorf("no worker serves the queue %q; waiting for one", s.Name))
			}
		}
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
	if results, err := s.js.Stream(ctx, s.streamName("results")); err == nil {
		_ = results.DeleteConsumer(ctx, s.id)
		_ = results.Purge(ctx, jetstream.WithPurgeSubject(s.subject("results", s.id+".*")))
	}
}
