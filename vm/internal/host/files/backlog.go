package files

import (
	"slices"

	"github.com/capy/capy/vm/internal/journal"
	"github.com/capy/capy/vm/internal/object"
)

// What a script writes to a buffered stream stays out of the file until it is flushed, as in CPython.
//
// CPython also flushes a stream as soon as it is dropped, and programs rely on that. Nothing tells a
// run of that moment, but only another use of the same file can show whether it has passed. So such
// a use, and nothing else, walks the heap to find out. Where that would cost too much the data is
// written, since a program that needs it hidden is much rarer than one that needs it seen.
const (
	// maxBacklogs bounds the dropped streams that are kept in memory, and the walks for one use of a file.
	maxBacklogs = 32
	// maxSearchSteps is how much walking a step gets free. After that, its writes go straight through.
	maxSearchSteps = 2 << 20
)

// backlog is what waits to be written through one handle. None outlasts a step, so a state has none.
type backlog struct {
	handle *handle
	// writer is the stream that the script last wrote to.
	writer value
	data   []byte
	// fresh is how much of the end of data CPython would still have in the text layer, above the buffer.
	fresh int
}

func (b *backlog) walk(w *object.Walker) {
	w.Bytes(entrySize + cap(b.data))
	if object.Visit(w, b.handle); !w.IsSearch() {
		w.Value(b.writer)
	}
}

// backlogOf returns nil if nothing waits for h.
func (tr *Tree) backlogOf(h *handle) *backlog {
	for _, b := range tr.backlogs {
		if b.handle == h {
			return b
		}
	}
	return nil
}

// waiting returns how many bytes wait for h.
func (tr *Tree) waiting(h *handle) int {
	if b := tr.backlogOf(h); b != nil {
		return len(b.data)
	}
	return 0
}

// buffer takes what writer has been given. That gathers chunk bytes before it passes them to a buffer of size bytes.
// A file of the host's is written at once, so that the script hears of a failure.
func (tr *Tree) buffer(h *handle, writer value, data string, chunk, size int) error {
	b, fresh := tr.backlogOf(h), len(data)
	if b != nil {
		fresh += b.fresh
	}
	n := h.node
	if data == "" {
		return nil
	} else if fresh >= max(chunk, size) || n.source != "" || n.device != notDevice || tr.searchSteps > maxSearchSteps {
		tr.flush(h)
		return tr.write(h, data)
	}
	if b == nil {
		if len(tr.backlogs) == maxBacklogs {
			tr.spill(tr.backlogs[0], len(tr.backlogs[0].data))
		}
		tr.t.Charge(entrySize)
		b = &backlog{handle: h}
		tr.backlogs = append(tr.backlogs, b)
	}
	b.writer = writer
	if err := tr.hold(b, data); err != nil {
		return err
	}
	if b.fresh = fresh; fresh >= chunk {
		if b.fresh = 0; len(b.data) > size {
			tr.settle(n, h)
			tr.spill(b, len(b.data)-fresh)
		}
	}
	return nil
}

// hold adds to a backlog. It pays for the room in the file too, so that writing the data later cannot fail.
func (tr *Tree) hold(b *backlog, data string) error {
	h, length := b.handle, len(b.data)+len(data)
	if end := h.start() + int64(length); end > maxFileSize {
		return errTooLarge
	} else if end > int64(cap(h.node.data)) {
		if err := tr.makeRoom(h.node, end); err != nil {
			return err
		}
	}
	if length > cap(b.data) {
		room := max(length, 2*cap(b.data))
		if err := tr.t.Reserve(room); err != nil {
			return err
		}
		b.data = append(make([]byte, 0, room), b.data...)
	}
	b.data = append(b.data, data...)
	tr.touch(h.node) // the nearest that is known to when the stream is dropped
	return tr.t.TickBytes(len(data))
}

// start returns where the next write to a file in memory goes.
func (h *handle) start() int64 {
	if h.appends {
		return h.node.size()
	}
	return h.position
}

// spill writes the first bytes of a backlog, and forgets one that is then empty.
func (tr *Tree) spill(b *backlog, count int) {
	h, n := b.handle, b.handle.node
	start, room := h.start(), cap(n.data)
	if h.position = start + int64(count); count > 0 && h.position > n.size() {
		growth := int(h.position - n.size())
		n.data = append(n.data, make([]byte, growth)...)
		tr.t.Charge(cap(n.data) - room) // another handle may have used the room for appending
		tr.t.Spend(growth / 16)
	}
	if count > 0 {
		copy(n.data[start:], b.data[:count])
	}
	if b.data = slices.Delete(b.data, 0, count); len(b.data) == 0 {
		tr.backlogs = slices.DeleteFunc(tr.backlogs, func(other *backlog) bool { return other == b })
	}
}

// flush writes what waits for h, after what dropped streams have left for the same file.
func (tr *Tree) flush(h *handle) {
	if b := tr.backlogOf(h); b != nil {
		tr.settle(h.node, h)
		if tr.spill(b, len(b.data)); tr.t.Host.Journal.Marks(journal.Flush) {
			tr.touch(h.node)
		}
	}
}

// settle writes what dropped streams have left for a file. The stream of inUse, which may be nil, is known to be alive.
func (tr *Tree) settle(n *node, inUse *handle) {
	for i := 0; i < len(tr.backlogs); i++ {
		if b := tr.backlogs[i]; b.handle.node == n && b.handle != inUse && !tr.isKnownAlive(b.writer) {
			tr.spill(b, len(b.data))
			i--
		}
	}
}

func (tr *Tree) isKnownAlive(writer value) bool {
	if tr.searchSteps > maxSearchSteps {
		return false
	}
	isAlive, steps := tr.t.IsSurelyAlive(writer)
	tr.searchSteps += steps
	tr.t.Spend(max(tr.searchSteps-maxSearchSteps, 0) / 2)
	return isAlive
}

// isAwaited reports whether anything waits to be written to a file.
func (tr *Tree) isAwaited(n *node) bool {
	return slices.ContainsFunc(tr.backlogs, func(b *backlog) bool { return b.handle.node == n })
}

func (tr *Tree) flushAll() {
	for len(tr.backlogs) > 0 {
		tr.spill(tr.backlogs[0], len(tr.backlogs[0].data))
	}
}

// EndStep writes all that waits, however the step has ended, so that a file which is never closed loses nothing.
func (tr *Tree) EndStep(*thread) {
	tr.flushAll()
	tr.searchSteps = 0
}
