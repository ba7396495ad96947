package natsq

import (
	"context"
	"crypto/rand"

	"github.com/nats-io/nats.go"
)

// A reply that the server will not store goes straight to its submitter, in
// pieces, each of which is confirmed before the next is sent.
const (
	// headerSender tells apart the pieces of two workers that ran the same chunk.
	headerSender = "Capy-Sender"
	headerLast   = "Capy-Last"
)

func (l *link) sendDirectly(ctx context.Context, key string, reply message) error {
	ctx, cancel := context.WithTimeout(ctx, l.ackWait+transferTime(len(reply.data)))
	defer cancel()
	sender, maxPayload := rand.Text(), int(l.Conn.MaxPayload())
	for rest := reply.data; ; {
		size := min(len(rest), max(maxPayload-headerRoom, maxPayload/2))
		piece := message{reply.header, rest[:size]}.to(l.subject("direct", key))
		piece.Header.Set(headerSender, sender)
		if rest = rest[size:]; len(rest) == 0 {
			piece.Header.Set(headerLast, "true")
		}
		if _, err := l.Conn.RequestMsgWithContext(ctx, piece); err != nil || len(rest) == 0 {
			return err
		}
	}
}

// receiveDirectly is called with one piece at a time.
func (s *submission) receiveDirectly(piece *nats.Msg) {
	if found, isAwaited := s.waiting.Load(s.keyOf("direct", piece.Subject)); isAwaited {
		box, sender := found.(*mailbox), piece.Header.Get(headerSender)
		box.pieces[sender] = append(box.pieces[sender], piece.Data...)
		if piece.Header.Get(headerLast) != "" {
			box.put(message{piece.Header, box.pieces[sender]})
		}
	}
	_ = piece.Respond(nil) // if that is lost before the last piece, the chunk is sent again
}
