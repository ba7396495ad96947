// Package natsq spreads a batch over machines, through a work queue in NATS
// JetStream. [Queue.Run] submits jobs, and any number of [Queue.Serve] run them.
//
// The queue, acknowledgements and redelivery are JetStream's. A job may run more
// than once, but has exactly one result. To ride out a restart of the server,
// connect with nats.MaxReconnects(-1).
package natsq

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	defaultName     = "default"
	workersConsumer = "workers"
	defaultAckWait  = 30 * time.Second
	// retention is how long the server keeps the results and large payloads of a submitter that died.
	retention = 24 * time.Hour
	// patience is how long a step may keep failing before it is given up.
	patience = 5 * time.Minute
)

// Queue is a work queue on a server. It is created on first use. Streams and
// consumers that exist are used as they are, so an operator may tune them.
type Queue struct {
	// Conn is required, and stays the caller's to close.
	Conn *nats.Conn
	// Name keeps pools of workers apart. It has up to 32 ASCII letters, digits and hyphens. The default is "default".
	Name string
	// Warn, if set, is told of trouble that is being waited out. It may be called from many goroutines.
	Warn func(error)
}

// undated hides a context's deadline. The client would wait that long, and not its usual
// few seconds, for the answer to a request that a restarting server has lost.
type undated struct{ context.Context }

func (undated) Deadline() (time.Time, bool) { return time.Time{}, false }

// link is a queue that is known to exist.
type link struct {
	Queue
	js      jetstream.JetStream
	jobs    jetstream.Stream
	workers jetstream.Consumer
	store   jetstream.ObjectStore
	// results is the stream of replies, and objects the one behind store.
	results, objects jetstream.Stream
	// limits is read again after each failure, since an operator may have changed them.
	limits atomic.Pointer[limits]
	// ackWait is how long the server waits to hear from a worker. The other times follow from it.
	ackWait time.Duration
}

func (q Queue) open(ctx context.Context) (*link, error) {
	if q.Name == "" {
		q.Name = defaultName
	}
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-"
	if len(q.Name) > 32 || strings.Trim(q.Name, allowed) != "" {
		return nil, fmt.Errorf("a queue's name has up to 32 letters, digits and hyphens, unlike %.40q", q.Name)
	} else if q.Conn == nil {
		return nil, errors.New("the queue has no connection")
	}
	js, err := jetstream.New(q.Conn)
	l := &link{Queue: q, js: js}
	if err == nil {
		err = l.create(ctx)
	}
	if err == nil {
		err = l.readSettings()
	}
	if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) {
		return nil, errors.New("the NATS server has no JetStream: start it with --jetstream")
	} else if err != nil {
		return nil, fmt.Errorf("setting up the queue: %w", err)
	}
	l.ackWait = l.workers.CachedInfo().Config.AckWait
	return l, nil
}

func (l *link) streamName(kind string) string { return "capy_" + l.Name + "_" + kind }

// subject returns that of a chunk, whose key is BATCH.NUMBER. No part of it comes from a job.
func (l *link) subject(kind, key string) string { return "capy." + l.Name + "." + kind + "." + key }

func (l *link) keyOf(kind, subject string) string {
	return strings.TrimPrefix(subject, l.subject(kind, ""))
}

// beat is the interval of a worker's signs of life.
func (l *link) beat() time.Duration { return l.ackWait / 4 }

// pullWait is short, because a pull is lost unnoticed when the server restarts.
func (l *link) pullWait() time.Duration { return min(l.beat(), time.Second) }

// sleep returns early, with an error, if ctx ends.
func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}

func (l *link) warn(err error) {
	if l.Warn != nil {
		l.Warn(err)
	}
}

// retry repeats a step until it succeeds, making the queue again in case the server lost it.
// What to do about a full store is left to the caller.
func (l *link) retry(ctx context.Context, what string, step func() error) error {
	began := time.Now()
	for pause, tries := 20*time.Millisecond, 1; ; pause, tries = min(2*pause, 2*time.Second), tries+1 {
		err := step()
		if err == nil || ctx.Err() != nil {
			return err
		}
		if err = fmt.Errorf("%s: %w", what, err); isFull(err) || isRefused(err) && tries > 1 {
			return err
		} else if l.Conn.IsClosed() || time.Since(began) > patience {
			return errors.Join(err, l.Conn.LastError())
		} else if tries == 3 {
			l.warn(fmt.Errorf("%w; trying again", err))
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
		if l.Conn.IsConnected() {
			if fresh, err := l.open(ctx); err == nil { // otherwise the step will tell
				l.limits.Store(fresh.limits.Load())
			}
		}
	}
}
