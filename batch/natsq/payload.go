package natsq

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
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
	leastRate       = 256 << 10
	maxResponseTime = 5 * time.Second
)

// message is a request or a reply, whichever way it travels.
type message struct {
	header nats.Header
	data   []byte
}

func contentOf(stored jetstream.Msg) message { return message{stored.Headers(), stored.Data()} }

// to addresses a copy of the message, to whose header the caller may add.
func (m message) to(subject string) *nats.Msg {
	addressed := nats.NewMsg(subject)
	maps.Copy(addressed.Header, m.header)
	addressed.Data = m.data
	return addressed
}

// transfer bounds the time for moving a payload.
func (l *link) transfer(ctx context.Context, size int) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, min(l.ackWait, maxResponseTime)+transferTime(size))
}

func transferTime(size int) time.Duration { return time.Duration(size/leastRate) * time.Second }

// publish stores a message in the stream of this kind, and returns the name of its object if it needed one.
// Its id is the same for every try, so that the server drops a repeat.
func (l *link) publish(ctx context.Context, kind, key string, m message) (object string, err error) {
	id := rand.Text()
	isStored := false
	err = l.retry(ctx, "publishing to "+l.streamName(kind), func() error {
		room := max(within(l.Conn.MaxPayload(), l.limits.Load().messageSize[kind])-headerRoom, 0)
		if int64(len(m.data)) > room && !isStored {
			object = id
			if err := l.put(ctx, object, m.data); err != nil {
				return err
			}
			isStored = true
		}
		sent := m.to(l.subject(kind, key))
		if isStored {
			sent.Data = nil
			sent.Header.Set(headerObject, object)
		}
		ctx, cancel := l.transfer(ctx, len(sent.Data))
		defer cancel()
		_, err := l.js.PublishMsg(ctx, sent, jetstream.WithMsgID(id))
		return err
	})
	if err != nil {
		l.discard(ctx, object)
		return "", err
	}
	return object, nil
}

// put stores an object. It always gets the longest wait, since one that runs out of time leaves its pieces in the store.
func (l *link) put(ctx context.Context, object string, data []byte) error {
	ctx, cancel := context.WithTimeout(ctx, maxResponseTime+transferTime(len(data)))
	defer cancel()
	piece := within(min(l.Conn.MaxPayload(), maxObjectPiece), l.limits.Load().pieceSize)
	meta := jetstream.ObjectMeta{Name: object, Opts: &jetstream.ObjectMetaOptions{ChunkSize: uint32(piece)}}
	if _, err := l.store.Put(ctx, meta, bytes.NewReader(data)); err != nil {
		return fmt.Errorf("putting %d bytes in the object store %s: %w", len(data), l.streamName("large"), err)
	}
	return nil
}

// payload returns a message's payload. It is not found if its object has expired or was deleted.
func (l *link) payload(ctx context.Context, m message) (payload []byte, isFound bool, err error) {
	object := m.header.Get(headerObject)
	if object == "" {
		return m.data, true, nil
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
// The store's own Delete begins by writing a marker, which stays, and for which a full store has no room.
func (l *link) discard(ctx context.Context, object string) {
	if object == "" || !l.Conn.IsConnected() {
		return
	}
	ctx, prefix := context.WithoutCancel(ctx), "$O."+l.streamName("large")
	if info, err := l.store.GetInfo(ctx, object); err == nil {
		_ = l.objects.Purge(ctx, jetstream.WithPurgeSubject(prefix+".M."+base64.URLEncoding.EncodeToString([]byte(object))))
		_ = l.objects.Purge(ctx, jetstream.WithPurgeSubject(prefix+".C."+info.NUID))
	}
}
