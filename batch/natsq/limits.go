package natsq

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// limits is what an operator's settings allow. Each is zero or less where there is none.
type limits struct {
	// messageSize is for each kind of stream, and pieceSize for the object store.
	messageSize map[string]int64
	pieceSize   int64
	// pullWait bounds a worker's request for jobs, and consumerIdle the life of a dead submitter's consumer.
	pullWait, consumerIdle time.Duration
}

// within lowers wanted to limit, if there is one.
func within[T ~int | ~int64](wanted, limit T) T {
	if limit > 0 {
		return min(wanted, limit)
	}
	return wanted
}

// readSettings notes the limits of the streams and the consumer, and refuses the settings with which no queue can work.
func (l *link) readSettings() error {
	jobs, results, objects := l.jobs.CachedInfo().Config, l.results.CachedInfo().Config, l.objects.CachedInfo().Config
	workers := l.workers.CachedInfo().Config
	l.limits.Store(&limits{
		messageSize: map[string]int64{"jobs": largestMessage(jobs), "results": largestMessage(results)},
		pieceSize:   int64(objects.MaxMsgSize),
		pullWait:    workers.MaxRequestExpires, consumerIdle: results.ConsumerLimits.InactiveThreshold,
	})
	for _, stream := range []jetstream.StreamConfig{jobs, results, objects} {
		if stream.NoAck {
			return fmt.Errorf("the stream %s has no_ack, so it would never confirm a message", stream.Name)
		}
	}
	var fault string
	switch filters := append(slices.Clone(workers.FilterSubjects), workers.FilterSubject); {
	case workers.AckPolicy != jetstream.AckExplicitPolicy:
		fault = "an ack_policy other than explicit"
	case workers.HeadersOnly:
		fault = "headers_only"
	case workers.PriorityPolicy != jetstream.PriorityPolicyNone:
		fault = "a priority_policy"
	case strings.Join(filters, "") != "" && !slices.ContainsFunc(filters, l.coversJobs):
		fault = "a filter that leaves out some of " + l.subject("jobs", ">")
	default:
		return nil
	}
	return fmt.Errorf("the consumer %s of %s has %s, so workers cannot use it", workersConsumer, jobs.Name, fault)
}

// coversJobs reports whether a filter matches the subject of every chunk.
func (l *link) coversJobs(filter string) bool {
	wanted, tokens := strings.Split(l.subject("jobs", "*.*"), "."), strings.Split(filter, ".")
	for i, token := range tokens[:min(len(tokens), len(wanted))] {
		if token == ">" {
			return true
		} else if token != "*" && token != wanted[i] {
			return false
		}
	}
	return len(tokens) == len(wanted)
}

// largestMessage keeps a message to half of a small stream, which could otherwise never hold it.
func largestMessage(stream jetstream.StreamConfig) int64 {
	if stream.MaxBytes > 0 {
		return within(stream.MaxBytes/2, int64(stream.MaxMsgSize))
	}
	return int64(stream.MaxMsgSize)
}

// The server's codes for the errors that its client does not name.
const (
	codeAccountFull      jetstream.ErrorCode = 10002
	codeServerFull       jetstream.ErrorCode = 10023
	codeNoStorage        jetstream.ErrorCode = 10047
	codeStreamFull       jetstream.ErrorCode = 10077
	codeSealed           jetstream.ErrorCode = 10109
	codeMaxBytesRequired jetstream.ErrorCode = 10113
)

func hasCode(err error, codes ...jetstream.ErrorCode) bool {
	failure, ok := errors.AsType[*jetstream.APIError](err)
	return ok && slices.Contains(codes, failure.ErrorCode)
}

// isFull reports whether a message was refused for lack of room.
func isFull(err error) bool { return hasCode(err, codeStreamFull, codeAccountFull, codeServerFull) }

// isRefused reports whether a message was refused for a reason that waiting does not cure.
func isRefused(err error) bool {
	return hasCode(err, jetstream.JSErrCodeStreamMessageExceedsMaximum, codeSealed) || errors.Is(err, nats.ErrMaxPayload)
}

// isCrowded reports whether a pull failed because max_waiting others are waiting. The client gives only the server's text.
func isCrowded(err error) bool {
	return err != nil && strings.Contains(err.Error(), "Exceeded MaxWaiting")
}
