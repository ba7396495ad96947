package natsq

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// The range of the size that a stream reserves, in an account that demands one.
const (
	maxReservation = 240 << 20
	minReservation = 64 << 10
)

// create makes whatever is missing. JetStream lets several clients create the same thing at once.
func (l *link) create(ctx context.Context) (err error) {
	if l.jobs, err = l.workQueue(ctx, "jobs", 0); err != nil {
		return err
	}
	if l.results, err = l.workQueue(ctx, "results", retention); err != nil {
		return err
	}
	if l.workers, err = l.jobs.Consumer(ctx, workersConsumer); errors.Is(err, jetstream.ErrConsumerNotFound) {
		// No MaxDeliver: a worker that sees the count of deliveries reports a lost chunk sooner than its submitter can.
		l.workers, err = l.jobs.CreateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: workersConsumer, AckWait: defaultAckWait, MaxAckPending: -1, MaxWaiting: 1 << 16,
		})
	}
	if err != nil {
		return err
	}
	bucket := l.streamName("large")
	l.objects, err = l.stream(ctx, "OBJ_"+bucket, func(maxBytes int64) error {
		_, err := l.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: bucket, TTL: retention, MaxBytes: maxBytes})
		return err
	})
	if err == nil {
		l.store, err = l.js.ObjectStore(ctx, bucket)
	}
	return err
}

func (l *link) workQueue(ctx context.Context, kind string, maxAge time.Duration) (jetstream.Stream, error) {
	return l.stream(ctx, l.streamName(kind), func(maxBytes int64) error {
		_, err := l.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: l.streamName(kind), Subjects: []string{l.subject(kind, ">")},
			Retention: jetstream.WorkQueuePolicy, Discard: jetstream.DiscardNew, MaxAge: maxAge, MaxBytes: maxBytes,
		})
		return err
	})
}

// stream returns the stream of this name. If there is none, create makes it, with no size unless the account demands one.
func (l *link) stream(ctx context.Context, name string, create func(maxBytes int64) error) (jetstream.Stream, error) {
	stream, err := l.js.Stream(ctx, name)
	if !errors.Is(err, jetstream.ErrStreamNotFound) {
		return stream, err
	}
	if err = create(0); hasCode(err, codeMaxBytesRequired) {
		err = l.reserve(ctx, name, create)
	}
	// Another client may have made it first, with another size.
	if stream, lookUpErr := l.js.Stream(ctx, name); lookUpErr == nil || err == nil {
		return stream, lookUpErr
	}
	return nil, err
}

// reserve creates a stream with a quarter of what the account has left, so that there is room for the other two.
func (l *link) reserve(ctx context.Context, name string, create func(maxBytes int64) error) error {
	account, err := l.js.AccountInfo(ctx)
	if err != nil {
		return err
	}
	tier, isTiered := account.Tiers["R1"]
	if !isTiered {
		tier = account.Tier
	}
	size := int64(maxReservation)
	if total := tier.Limits.MaxStore; total >= 0 {
		size = max(min(size, (total-int64(tier.ReservedStore))/4), minReservation)
	}
	size = within(size, tier.Limits.StoreMaxStreamBytes)
	if err = create(size); !hasCode(err, codeNoStorage) {
		return err
	}
	// The server has a limit too, which it does not tell. The first size that fits may be all that it has, so half goes back.
	for hasCode(err, codeNoStorage) && size/4 >= minReservation {
		size /= 2
		err = create(size)
	}
	if err != nil {
		return err
	}
	stream, err := l.js.Stream(ctx, name)
	if err == nil {
		config := stream.CachedInfo().Config
		config.MaxBytes = size / 2
		_, err = l.js.UpdateStream(ctx, config)
	}
	return err
}
