package natsq

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/capy/capy/batch/internal/runner"
)

// maxDrops is how often the server may lose one chunk, or its reply, before the batch stops.
const maxDrops = 3

// mailbox takes the first reply to a chunk.
type mailbox struct {
	reply chan message
	// pieces has what each sender has sent directly so far.
	pieces map[string][]byte
}

func (b *mailbox) put(reply message) {
	select {
	case b.reply <- reply:
	default:
	}
}

// abandoned is the error for a chunk that has no reply and that no worker will be given again.
type abandoned struct {
	// deliveries is the consumer's max_deliver if the chunk has used that up, and zero if it was dropped.
	deliveries uint64
}

func (abandoned) Error() string { return "the server dropped a chunk of jobs or its reply" }

// exchange is the batch's [runner.Transport]. An empty reply has the jobs submitted again.
func (s *submission) exchange(ctx context.Context, data []byte, isSuspect bool) ([]byte, error) {
	// The key stays the same, so that a late reply to an earlier try counts.
	key := s.id + "." + strconv.FormatInt(s.chunks.Add(1), 10)
	box := &mailbox{reply: make(chan message, 1), pieces: map[string][]byte{}}
	s.waiting.Store(key, box)
	defer s.waiting.Delete(key)
	request := message{data: data}
	if isSuspect {
		request.header = nats.Header{headerSuspect: {"true"}}
	}
	for deliveries, drops := uint64(0), 0; ; {
		reply, err := s.try(ctx, key, request, box)
		lost, isLost := errors.AsType[abandoned](err)
		if !isLost {
			return reply, err
		} else if deliveries += lost.deliveries; deliveries >= maxTries(isSuspect) {
			return nil, runner.ErrLost
		} else if lost.deliveries > 0 {
			continue
		} else if drops++; drops == maxDrops {
			return nil, fmt.Errorf("%w %d times: see whether %s or %s has a short max_age or discards old messages, and what the workers report",
				err, drops, s.streamName("jobs"), s.streamName("results"))
		}
		s.warn(fmt.Errorf("%w; sending it again", err))
	}
}

// try queues a chunk once, and waits for a reply.
func (s *submission) try(ctx context.Context, key string, request message, box *mailbox) ([]byte, error) {
	object, err := s.enqueue(ctx, key, request)
	if err != nil {
		return nil, err
	}
	s.queued.Add(1)
	defer s.queued.Add(-1)
	defer s.discard(ctx, object)
	// A worker replies before it acknowledges, so a chunk that was done with a while ago has no reply on its way.
	for wait := 2 * s.ackWait; ; {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case reply := <-box.reply:
			return s.read(ctx, reply)
		case <-time.After(wait):
		}
		if err != nil {
			_ = s.jobs.Purge(ctx, jetstream.WithPurgeSubject(s.subject("jobs", key))) // or else at the end of the batch
			return nil, err
		}
		if err = s.checkOn(ctx, key); err != nil {
			wait = s.ackWait
		}
	}
}

// checkOn returns [abandoned] if the queue is known to be done with a chunk, and to hold no reply to it.
func (s *submission) checkOn(ctx context.Context, key string) error {
	var lost abandoned
	if stored, err := s.jobs.GetLastMsgForSubject(ctx, s.subject("jobs", key)); !errors.Is(err, jetstream.ErrMsgNotFound) {
		// A chunk that has used up max_deliver stays in the stream. The server's advisory about it can be missed.
		workers := s.workersInfo(ctx)
		if err != nil || workers == nil || !isDoneWith(workers, stored.Sequence) {
			return nil
		}
		lost.deliveries = uint64(max(workers.Config.MaxDeliver, 0))
	}
	if _, err := s.results.GetLastMsgForSubject(ctx, s.subject("results", key)); !errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil
	}
	return lost
}

func isDoneWith(consumer *jetstream.ConsumerInfo, sequence uint64) bool {
	return consumer.AckFloor.Stream >= sequence || consumer.Delivered.Stream >= sequence && consumer.NumAckPending == 0
}

// enqueue publishes a chunk. If the store is full, it waits for as long as there are chunks whose end will make room.
func (s *submission) enqueue(ctx context.Context, key string, request message) (object string, err error) {
	s.door.RLock()
	object, err = s.publish(ctx, "jobs", key, request)
	s.door.RUnlock()
	if !isFull(err) {
		return object, err
	}
	s.door.Lock()
	defer s.door.Unlock()
	began, lastBusy := time.Now(), time.Now()
	for pause := time.Millisecond; ; pause = min(2*pause, s.pullWait()) {
		isHopeless := time.Since(lastBusy) > s.beat()
		if object, err = s.publish(ctx, "jobs", key, request); !isFull(err) {
			return object, err
		} else if s.isBusy(ctx) {
			if lastBusy = time.Now(); time.Since(began) > s.ackWait {
				s.warn(fmt.Errorf("%w; waiting for the workers to make room", err))
			}
		} else if isHopeless {
			return "", fmt.Errorf("the NATS server has no room for %d bytes of jobs: %w", len(request.data), err)
		}
		if err := sleep(ctx, pause); err != nil {
			return "", err
		}
	}
}

// isBusy reports whether this batch or another may have chunks in the queue.
func (s *submission) isBusy(ctx context.Context) bool {
	if s.queued.Load() > 0 {
		return true
	}
	workers := s.workersInfo(ctx)
	return workers == nil || workers.NumPending > 0 || workers.NumAckPending > 0
}

func (s *submission) read(ctx context.Context, reply message) ([]byte, error) {
	defer s.discard(ctx, reply.header.Get(headerObject))
	payload, _, err := s.payload(ctx, reply)
	switch reply.header.Get(headerOutcome) {
	case outcomeLost:
		return nil, runner.ErrLost
	case outcomeRefused:
		return nil, fmt.Errorf("a worker refused the batch: %.500s", payload)
	}
	return payload, err
}
