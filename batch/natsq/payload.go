package natsq

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// The headers of a message.
const (
	// headerObject names the object that holds a payload too large for a message.
	headerObject = "Capy-Object"
	// headerSuspect marks a request that must run alone.
	headerSuspect = "Capy-Suspect"
	// headerOutcome is on a reply that has no results.
	headerOutcome  = "Capy-Outcome"
	outcomeLost    = "lost"
	outcomeRefused = "refused" // the payload says why
)

const (
	// headerRoom is for the headers, which count towards the server's limit.
	headerRoom     = 512
	maxObjectPiece = 128 << 10
	// leastRate is in bytes a second. A slower transfer is taken for stalled.
	leastRate = 256 << 10
)

// transfer bounds the time for moving a payload.
func (l *link) transfer(ctx context.Context, size int) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, min(l.ackWait, 5*time.Second)+time.Duration(size/leastRate)*time.Second)
}

// publish stores a message, and returns the name of its object if it needed one.
// Its id is the same for every try, so that the server drops a repeat.
func (l *link) publish(ctx context.Context, subject string, header nats.Header, payload []byte) (object string, err error) {
	id := rand.Text()
	err = l.retry(ctx, "publishing", func() error {
		ctx, cancel := l.transfer(ctx, len(payload))
		defer cancel()
		message := &nats.Msg{Subject: subject, Header: header, Data: payload}
		if room := int(l.Conn.MaxPayload()) - headerRoom; len(payload) > room && object == "" {
			meta := jetstream.ObjectMeta{Name: id, Opts: &jetstream.ObjectMetaOptions{ChunkSize: uint32(max(min(room, maxObjectPiece), 1))}}
			if _, err := l.store.Put(ctx, meta, bytes.NewReader(payload)); err != nil {
				return err
			}
			object = id
		}
		if object != "" {
			message.Data = nil
			header.Set(headerObject, object)
		}
		_, err := l.js.PublishMsg(ctx, message, jetstream.WithMsgID(id))
		return err
	})
	return object, err
}

// payload returns a message's payload. It is not found if its object has expired or was deleted.
func (l *link) payload(ctx context.Context, message jetstream.Msg) (payload []byte, isFound bool, err error) {
	object := message.Headers().Get(headerObject)
	if object == "" {
		return message.Data(), true, nil
	}
	err = l.retry(ctx, "fetching a large payload", func() error {
		info, err := l.store.GetInfo(ctx, object)
		if isFound = !errors.Is(err, jetstream.ErrObjectNotFound); !isFound {
			return nil
		} else if err != nil {
			return err
		}
		ctx, cancel := l.transfer(ctx, int(info.Size))
		defer cancel()
		payload, err = l.store.GetBytes(ctx, object)
		return err
	})
	return payload, isFound, err
}

// discard deletes an object, if there is one. What it fails to delete expires.
func (l *link) discard(ctx context.Context, object string) {
	if object != "" && l.Conn.IsConnected() {
		_ = l.store.Delete(context.WithoutCancel(ctx), object)
	}
}
