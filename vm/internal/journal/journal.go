// Package journal records all that comes into a step from outside, and gives it back in the same order.
// A run is otherwise deterministic, so a journal takes a step from its start to where it paused.
//
// Code that meets the outside does the real thing unless [Journal.IsReplaying], and then passes the
// outcome to [Journal.Entry], which writes it or fills it in. A nil journal does nothing.
// The kinds of entry and their fields are stored data: see docs/state.md.
package journal

import (
	cryptorand "crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"time"
)

// Kind says what an entry records.
type Kind byte

// The kinds of entry. New ones go at the end.
const (
	Clock Kind = iota + 1
	Entropy
	Input
	File
	Call
	Outcome
	LoopTime
	Arrival
	Pause
	Answer
	// Expiry is a timeout that fired while a call was pending. Parting is a point where the script may give up awaited calls.
	Expiry
	Parting
	// Flush comes before the reading of the clock that stamps a flushed file.
	Flush
)

func (k Kind) String() string {
	names := [...]string{
		"nothing", "a reading of the clock", "random numbers", "input", "the use of a mount", "a call of a tool",
		"the outcome of a call", "a round of the event loop", "the end of an awaited call", "the pause", "a live object's answer",
		"a timeout", "the giving up of a call", "the flushing of a file",
	}
	if int(k) >= len(names) {
		return "damage"
	}
	return names[k]
}

// Journal is that of one step.
type Journal struct {
	// written has every entry, and unread those that a replay has yet to reach.
	written, unread Coder
	isReplaying     bool
	// spoiled says why the step cannot pause. Nothing more is written then.
	spoiled error
	abort   func(error) error
	// printed is the checksum of all the output.
	printed uint32
	// lastReading is the clock's, from which the next is counted.
	lastReading time.Time
	serial      int64
}

// New returns an empty journal. abort ends the step.
func New(terms *Terms, abort func(error) error) *Journal {
	return &Journal{written: Coder{terms: terms}, abort: abort, lastReading: time.Unix(0, 0)}
}

// Replay makes j give back entries, until [Journal.EndReplay]. Later ones are written after a copy of them.
func (j *Journal) Replay(entries []byte) {
	j.written.data = entries[:len(entries):len(entries)]
	j.unread, j.isReplaying = *NewReader(j.written.terms, entries), true
}

// IsReplaying reports whether the step is repeating what it did before it paused.
func (j *Journal) IsReplaying() bool { return j != nil && j.isReplaying }

// IsAtEnd reports whether a replay has read every entry.
func (j *Journal) IsAtEnd() bool { return len(j.unread.data) == 0 && j.unread.err == nil }

// EndReplay lets the step reach the outside again.
func (j *Journal) EndReplay() { j.isReplaying = false }

// Entries returns all that has been recorded, or why that is not enough to repeat the step.
func (j *Journal) Entries() ([]byte, error) { return j.written.data, j.spoiled }

// IsSpoiled reports whether the step can no longer pause.
func (j *Journal) IsSpoiled() bool { return j.spoiled != nil }

// Close lets go of the entries, since objects that outlast the step may still point at j.
func (j *Journal) Close() { *j = Journal{spoiled: errors.New("the step is over")} }

// Spoil notes that the step is about to do something that cannot be recorded. It can go on, but cannot pause.
// A nil reason does nothing.
func (j *Journal) Spoil(reason error) {
	switch {
	case j == nil || reason == nil:
	case j.isReplaying:
		j.Diverge(reason.Error())
	case j.spoiled == nil:
		j.spoiled, j.written.data = reason, nil
	}
}

// Diverge ends a replay. The journal stays in replay, so nothing outside is touched while the step unwinds.
func (j *Journal) Diverge(reason string) {
	j.unread.Fail(j.abort(errors.New(reason)))
}

// IsNext reports whether a replay has come to an entry of this kind.
func (j *Journal) IsNext(kind Kind) bool { return j.IsReplaying() && j.next() == kind }

func (j *Journal) next() Kind {
	if len(j.unread.data) == 0 {
		return 0
	}
	return Kind(j.unread.data[0])
}

// Entry writes the fields that describe passes to its coder. In a replay it reads them instead, or ends the step.
func (j *Journal) Entry(kind Kind, describe func(*Coder)) {
	switch {
	case j == nil || j.spoiled != nil:
	case !j.isReplaying:
		j.written.data = append(j.written.data, byte(kind))
		if describe(&j.written); j.written.Err() != nil {
			j.Spoil(j.written.Err())
		}
	case j.next() != kind:
		j.Diverge(fmt.Sprintf("it came to %v where it had come to %v", kind, j.next()))
	default:
		j.unread.data = j.unread.data[1:]
		if describe(&j.unread); j.unread.err != nil {
			j.Diverge(j.unread.err.Error())
		}
	}
}

// Marks records an entry without fields. It is false in the replay of a journal of the first version, which lacks it.
func (j *Journal) Marks(kind Kind) bool {
	if j.IsReplaying() && j.next() != kind {
		return false
	}
	j.Entry(kind, func(*Coder) {})
	return true
}

// Serial numbers things in the order in which the step makes them.
func (j *Journal) Serial() int64 {
	j.serial++
	return j.serial
}

// Now reads a clock. The reading has no monotonic part, which a replay could not give back.
func (j *Journal) Now(clock func() time.Time) time.Time {
	var seconds, nanos int64
	if !j.isReplaying {
		now := clock()
		seconds, nanos = now.Unix()-j.lastReading.Unix(), int64(now.Nanosecond()-j.lastReading.Nanosecond())
	}
	j.Entry(Clock, func(c *Coder) { c.Ints(&seconds, &nanos) })
	j.lastReading = time.Unix(j.lastReading.Unix()+seconds, int64(j.lastReading.Nanosecond())+nanos)
	return j.lastReading
}

// Random fills data from the system's entropy. A journal keeps only a key, from which it draws the bytes.
func (j *Journal) Random(data []byte) {
	// None of these reads can fail.
	if j == nil {
		_, _ = cryptorand.Read(data)
		return
	}
	var key [32]byte
	_, _ = cryptorand.Read(key[:])
	text := string(key[:])
	j.Entry(Entropy, func(c *Coder) { c.Texts(&text) })
	copy(key[:], text)
	_, _ = rand.NewChaCha8(key).Read(data)
}

// Read records an entry for what read puts in buffer. An error comes back as one of known, or else as the last of them.
func (j *Journal) Read(kind Kind, buffer []byte, read func() (int, error), known ...error) (count int, err error) {
	if !j.IsReplaying() {
		count, err = read()
	}
	j.Entry(kind, func(c *Coder) {
		data := buffer[:count]
		c.Bytes(&data)
		c.Require(len(data) <= len(buffer))
		count = copy(buffer, data)
		c.Sentinel(&err, known...)
	})
	if j.IsReplaying() && j.unread.err != nil {
		return 0, j.unread.err
	}
	return count, err
}

// Stdin is a step's input, of which each read is recorded.
type Stdin struct {
	Journal *Journal
	// Ahead has been taken from Source already, and comes first.
	Ahead  []byte
	Source io.Reader
}

func (s *Stdin) Read(p []byte) (int, error) {
	return s.Journal.Read(Input, p, func() (int, error) {
		if len(s.Ahead) == 0 {
			return s.Source.Read(p)
		}
		count := copy(p, s.Ahead)
		s.Ahead = s.Ahead[count:]
		return count, nil
	}, io.EOF, errors.New("the input could not be read"))
}

// Output is a stream of a step's. A replay has printed it all before, and only checks that it is the same.
type Output struct {
	Journal *Journal
	Stream  io.Writer
}

func (o Output) Write(p []byte) (int, error) {
	if o.Journal.printed = crc32.Update(o.Journal.printed, crc32.IEEETable, p); o.Journal.isReplaying {
		return len(p), nil
	}
	return o.Stream.Write(p)
}

// MarkPause records that the step pauses here.
func (j *Journal) MarkPause() {
	printed := int64(j.printed)
	if j.Entry(Pause, func(c *Coder) { c.Ints(&printed) }); printed != int64(j.printed) {
		j.Diverge("it printed something else")
	}
}
