package natsq

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/capy/capy"
	"github.com/capy/capy/batch"
)

const (
	jobStream    = "capy_default_jobs"
	resultStream = "capy_default_results"
	objectStream = "OBJ_capy_default_large"
)

type (
	streamConfig   = jetstream.StreamConfig
	consumerConfig = jetstream.ConsumerConfig
)

// operator is what an operator has set.
type operator struct {
	server  string
	streams map[string]func(*streamConfig)
	workers func(*consumerConfig)
}

func account(limits string) string {
	return "accounts: {A: {users: [{user: u, password: p}], jetstream: {" + limits + "}}}\nno_auth_user: u\n"
}

func streams(edit func(*streamConfig), names ...string) map[string]func(*streamConfig) {
	edits := map[string]func(*streamConfig){}
	for _, name := range names {
		edits[name] = edit
	}
	return edits
}

func (o operator) setUp(t *testing.T) *cluster {
	t.Parallel()
	c := newServer(t, o.server)
	c.open()
	for name, edit := range o.streams {
		config := must(c.link.js.Stream(t.Context(), name)).CachedInfo().Config
		edit(&config)
		must(c.link.js.UpdateStream(t.Context(), config))
	}
	if o.workers != nil {
		c.editWorkers(o.workers)
	}
	return c
}

// sized returns jobs whose text and whose result have about these sizes.
func sized(count, job, result int) string {
	return numbered(count, fmt.Sprintf("print('x' * %d) # %s", result, strings.Repeat("x", job)))
}

func TestWorksWithinAnOperatorsLimits(t *testing.T) {
	t.Parallel()
	all := []string{jobStream, resultStream, objectStream}
	for name, o := range map[string]operator{
		"max_request_batch":        {server: "jetstream: {limits: {max_request_batch: 2}}"},
		"max_ack_pending":          {server: account("max_ack_pending: 1")},
		"max_consumers":            {server: account("max_consumers: 2")},
		"max_bytes_required":       {server: account("max_bytes_required: true")},
		"and a small account":      {server: account("max_bytes_required: true, max_file: 2MB")},
		"and small streams":        {server: account("max_bytes_required: true, disk_max_stream_bytes: 300KB")},
		"and a small server":       {server: account("max_bytes_required: true") + "jetstream: {max_file_store: 16MB}"},
		"jobs fill the account":    {server: account("max_file: 200KB")},
		"jobs fill the server":     {server: "jetstream: {max_file_store: 200KB}"},
		"max_msg_size":             {streams: streams(func(s *streamConfig) { s.MaxMsgSize = 4000 }, all...)},
		"max_msgs":                 {streams: streams(func(s *streamConfig) { s.MaxMsgs = 1 }, jobStream, resultStream)},
		"max_bytes":                {streams: streams(func(s *streamConfig) { s.MaxBytes = 10_000 }, jobStream, resultStream)},
		"no room for any reply":    {streams: streams(func(s *streamConfig) { s.MaxBytes = 10 }, resultStream)},
		"no reply is small enough": {streams: streams(func(s *streamConfig) { s.MaxMsgSize = 10 }, resultStream)},
		"a small object store":     {streams: streams(func(s *streamConfig) { s.MaxBytes = 100_000 }, objectStream)},
		"inactive_threshold":       {streams: streams(func(s *streamConfig) { s.ConsumerLimits.InactiveThreshold = time.Minute }, resultStream)},
		"max_expires":              {workers: func(c *consumerConfig) { c.MaxRequestExpires = 20 * time.Millisecond }},
		"a filter for all jobs":    {workers: func(c *consumerConfig) { c.FilterSubject = "capy.*.jobs.>" }},
	} {
		t.Run(name, func(t *testing.T) {
			c := o.setUp(t)
			c.serve(nil)
			c.expectLocalResults(sized(3, 70_000, 10)+sized(2, 10, 250_000)+sized(8, 20_000, 20_000)+sized(20, 10, 10), batch.Options{})
		})
	}
}

func TestStopsWithTheCause(t *testing.T) {
	t.Parallel()
	for cause, o := range map[string]operator{
		"no room for":                    {server: account("max_file: 50KB")},
		"object store":                   {streams: streams(func(s *streamConfig) { s.MaxBytes = 1000 }, objectStream)},
		"message size exceeds maximum":   {streams: streams(func(s *streamConfig) { s.MaxMsgSize = 10 }, jobStream)},
		"sealed":                         {streams: streams(func(s *streamConfig) { s.Sealed = true }, jobStream)},
		"no_ack":                         {streams: streams(func(s *streamConfig) { s.NoAck = true }, resultStream)},
		"max_age":                        {streams: streams(func(s *streamConfig) { s.MaxAge, s.Duplicates = 100*time.Millisecond, 0 }, jobStream)},
		"headers_only":                   {workers: func(c *consumerConfig) { c.HeadersOnly = true }},
		"a filter that leaves out some ": {workers: func(c *consumerConfig) { c.FilterSubject = "capy.default.jobs.*" }},
		"priority_policy": {workers: func(c *consumerConfig) {
			c.PriorityPolicy, c.PriorityGroups = jetstream.PriorityPolicyOverflow, []string{"a"}
		}},
	} {
		t.Run(cause, func(t *testing.T) { o.setUp(t).expectStop(cause) })
	}
	t.Run("max_consumers", func(t *testing.T) {
		c := operator{server: account("max_consumers: 1")}.setUp(t)
		must(c.link.js.CreateConsumer(t.Context(), resultStream, consumerConfig{FilterSubject: "capy.default.results.other.*"}))
		c.expectStop("maximum consumers")
	})
}

func (c *cluster) expectStop(cause string) {
	ctx, cancel := context.WithTimeout(c.Context(), hang)
	defer cancel()
	_, err := c.queue().Run(ctx, must(capy.New(capy.Config{})), strings.NewReader(sized(1, 70_000, 1)), io.Discard, batch.Options{})
	if !strings.Contains(fmt.Sprint(err), cause) {
		c.Errorf("got %v", err)
	}
}

var deliverOnce = operator{workers: func(c *consumerConfig) { c.MaxDeliver = 1 }}

func TestMaxDeliverAndAKilledWorker(t *testing.T) {
	c := deliverOnce.setUp(t)
	var hasDied atomic.Bool
	c.serve(func(n int) bool { return n == 5 && !hasDied.Swap(true) })
	c.expectLocalResults(numbered(20, "hook(n); n"), batch.Options{})
}

func TestMaxDeliverAndAJobThatKillsWorkers(t *testing.T) {
	deliverOnce.setUp(t).expectOnlyTheKillerGivenUp()
}

// As under a short max_age, the job's message goes while it runs. Only the first run ends.
func TestLateReplyCounts(t *testing.T) {
	c := newCluster(t)
	var runs atomic.Int32
	isRunningAgain := make(chan struct{})
	c.serve(func(int) bool {
		switch runs.Add(1) {
		case 1:
			if err := c.link.jobs.Purge(t.Context()); err != nil {
				t.Error(err)
			}
			<-isRunningAgain
			return false
		case 2:
			close(isRunningAgain)
		}
		<-t.Context().Done()
		return false
	})
	c.expectLocalResults(numbered(1, "hook(n)"), batch.Options{})
}

func TestMoreWorkersThanMayWait(t *testing.T) {
	c := operator{workers: func(c *consumerConfig) { c.MaxWaiting = 1 }}.setUp(t)
	l := must(c.queue().open(t.Context()))
	must(l.workers.Fetch(1, jetstream.FetchMaxWait(hang)))
	l.Warn = func(err error) { t.Fatal(err) }
	if chunk, err := l.take(t.Context()); chunk != nil || err != nil {
		t.Errorf("got %v, %v", chunk, err)
	}
}

func TestLimitChangesUnderARunningWorker(t *testing.T) {
	c := newCluster(t)
	c.serve(func(int) bool {
		config := must(c.link.js.Stream(t.Context(), resultStream)).CachedInfo().Config
		config.MaxMsgSize = 1000
		must(c.link.js.UpdateStream(t.Context(), config))
		return false
	})
	c.expectLocalResults(numbered(1, "hook(n); 'x' * 5000"), batch.Options{})
}
