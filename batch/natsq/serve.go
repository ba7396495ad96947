package natsq

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/capy/capy"
	"github.com/capy/capy/batch/internal/runner"
)

// How many deliveries may end with no reply before a chunk is split into its
// jobs, and before one of those is given up.
const (
	maxChunkTries = 2
	maxJobTries   = 3
)

func maxTries(isSuspect bool) uint64 {
	if isSuspect {
		return maxJobTries
	}
	return maxChunkTries
}

// Serve runs the queue's jobs, this many at once, or with zero one for each
// processor. rt's policy and limits are a ceiling that no submitter can raise.
// When ctx ends, it hands back its unfinished jobs and returns nil.
func (q Queue) Serve(ctx context.Context, rt *capy.Runtime, workers int) error {
	if workers < 0 {
		return fmt.Errorf("there cannot be %d workers", workers)
	} else if workers == 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	ctx = undated{ctx}
	l, err := q.open(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	for places := make(chan struct{}, workers); err == nil && ctx.Err() == nil; {
		places <- struct{}{}
		var message jetstream.Msg
		if message, err = l.take(ctx); message == nil {
			<-places
			continue
		}
		release := l.keepAlive(message)
		work := func() {
			l.answer(ctx, rt, message)
			release()
			<-places
		}
		if deliveries(message) == 1 && !isSuspect(message) {
			running.Go(work)
			continue
		}
		// It may have killed a worker. Alone, it takes no other job with it, and is blamed for none.
		running.Wait()
		work()
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// take returns the next chunk, or nil if none came for a while. Chunks are never
// fetched ahead, so that none waits behind a slow job while another worker is free.
func (l *link) take(ctx context.Context) (message jetstream.Msg, err error) {
	err = l.retry(ctx, "asking for jobs", func() error {
		wait := within(l.pullWait(), l.limits.Load().pullWait)
		messages, err := l.workers.Fetch(1, jetstream.FetchMaxWait(wait))
		if err != nil {
			return err
		}
		if message = <-messages.Messages(); message != nil {
			return nil
		} else if isCrowded(messages.Error()) {
			return sleep(ctx, wait)
		}
		return messages.Error()
	})
	return message, err
}

func deliveries(message jetstream.Msg) uint64 {
	metadata, err := message.Metadata()
	if err != nil {
		return 1
	}
	return metadata.NumDelivered
}

func isSuspect(message jetstream.Msg) bool { return message.Headers().Get(headerSuspect) != "" }

// keepAlive holds off the redelivery of a message, until release is called.
func (l *link) keepAlive(message jetstream.Msg) (release func()) {
	released := make(chan struct{})
	go func() {
		for {
			select {
			case <-released:
				return
			case <-time.After(l.beat()):
				_ = message.InProgress() // at worst, the chunk runs twice
			}
		}
	}()
	return func() { close(released) }
}

// answer acknowledges a chunk only once the server has stored its reply, or has refused to.
func (l *link) answer(ctx context.Context, rt *capy.Runtime, chunk jetstream.Msg) {
	key, reply := l.keyOf("jobs", chunk.Subject()), l.reply(ctx, rt, chunk)
	// A worker that is stopping still sends what it has, for a little while.
	sending, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(l.beat(), cancel) })()
	_, err := l.publish(sending, "results", key, reply)
	if isFull(err) || isRefused(err) {
		// The chunk may be what fills the store, so it goes either way. A submitter that misses the reply sends it again.
		if directErr := l.sendDirectly(sending, key, reply); directErr != nil {
			l.warn(fmt.Errorf("%w; the submitter did not take the reply either: %w", err, directErr))
		}
		err = nil
	}
	if err == nil {
		err = chunk.Ack()
	}
	if err == nil && ctx.Err() != nil {
		err = l.Conn.FlushTimeout(l.beat())
	}
	if err != nil {
		l.warn(fmt.Errorf("%w; the chunk is left for redelivery", err))
	}
}

func (l *link) reply(ctx context.Context, rt *capy.Runtime, chunk jetstream.Msg) message {
	if deliveries(chunk) > maxTries(isSuspect(chunk)) {
		return message{header: nats.Header{headerOutcome: {outcomeLost}}}
	}
	var results []byte
	request, isFound, err := l.payload(ctx, contentOf(chunk))
	if err == nil && isFound {
		results, err = runner.Answer(ctx, rt, request)
	}
	if err != nil && ctx.Err() == nil {
		return message{nats.Header{headerOutcome: {outcomeRefused}}, []byte(err.Error())}
	}
	return message{data: results}
}
