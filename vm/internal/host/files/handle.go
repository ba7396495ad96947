package files

import (
	"cmp"
	"io/fs"
	"path"

	"github.com/capy/capy/vm/internal/object"
)

// The flags of Linux's open.
const (
	flagAccess, flagWriteOnly, flagReadWrite = 3, 1, 2

	flagCreate    = 0o100
	flagExclusive = 0o200
	flagTruncate  = 0o1000
	flagAppend    = 0o2000
	flagNoFollow  = 0o400000
)

// maxFileSize keeps every sum of a position and a length from overflowing.
const maxFileSize = 1 << 44

// handle is an open file.
type handle struct {
	object.Header
	node                   *node // nil once closed
	position               int64
	reads, writes, appends bool
	// account is nil unless the mount's writes go through.
	account *account
	connection
}

func (*handle) Type() *object.Type { return handleType }

func (h *handle) Walk(w *object.Walker) { w.Fields() }

// access returns the permissions that opening with some flags needs, and the word for them in an audit.
func access(flags int) (fs.FileMode, string) {
	switch {
	case flags&flagAccess == flagWriteOnly:
		return mayWrite, "write"
	case flags&(flagReadWrite|flagCreate|flagTruncate) != 0:
		return mayRead | mayWrite, "update"
	}
	return mayRead, "read"
}

// openAudited is open for a script. The host hears of it first, even if it will fail.
func (tr *Tree) openAudited(name string, flags int, perm fs.FileMode) (*handle, error) {
	p, err := tr.locate(name, flags&(flagExclusive|flagNoFollow) == 0)
	if onOpen := tr.t.Host.OnOpen; onOpen != nil {
		_, word := access(flags)
		onOpen(cmp.Or(p.path, path.Clean(tr.absolute(name[:min(len(name), maxPath)]))), word)
	}
	if err != nil {
		return nil, err
	}
	return tr.open(p, flags, perm)
}

func (tr *Tree) open(p place, flags int, perm fs.FileMode) (h *handle, err error) {
	n := p.node
	needed, _ := access(flags)
	switch {
	case n == nil && flags&flagCreate == 0:
		err = errNoEntry
	case n == nil && p.endsInSlash:
		err = errIsDir
	case n == nil:
		n, err = tr.create(p, perm)
	case flags&flagCreate != 0 && flags&flagExclusive != 0:
		err = errExists
	case n.mode.IsDir():
		err = errIsDir
	case n.isLink():
		err = errLoop
	case !n.mode.IsRegular() && n.device == notDevice: // a device, a pipe or a socket of the host's
		err = errAccess
	default:
		err = n.check(needed)
	}
	if err != nil {
		return nil, err
	}
	if flags&flagTruncate != 0 {
		tr.settle(n, nil)
	}
	h = &handle{node: n, reads: flags&flagAccess != flagWriteOnly, writes: flags&flagAccess != 0, appends: flags&flagAppend != 0}
	tr.t.New(h)
	if needed&mayWrite != 0 && n.writable() == nil {
		h.node = tr.keep(n)
		err = tr.copyUp(h, flags&flagTruncate != 0)
	}
	if err == nil && h.node.source != "" {
		tr.follow(h)
		err = tr.connect(h)
	}
	if err == nil && flags&flagTruncate != 0 && h.writes && n.device == notDevice {
		err = tr.resize(h, 0)
	}
	return h, err
}

// copyUp moves the content of an overlay's file into memory.
func (tr *Tree) copyUp(h *handle, isDiscarded bool) error {
	n := h.node
	if n.source != "" && !isDiscarded {
		reader := &handle{node: n, reads: true}
		defer tr.disconnect(reader)
		data, err := tr.readWhole(reader, 0)
		if err != nil {
			return err
		}
		n.data = data
	}
	n.source = ""
	return nil
}

// readWhole returns a file's content, which must not be larger than a limit that is not zero.
func (tr *Tree) readWhole(h *handle, limit int64) ([]byte, error) {
	size, err := tr.size(h)
	if err != nil {
		return nil, err
	} else if limit > 0 && size > limit || size > maxFileSize {
		return nil, errTooLarge
	} else if err := tr.t.Reserve(int(size)); err != nil {
		return nil, err
	}
	data := make([]byte, size)
	count, err := tr.read(h, data)
	return data[:count], err
}

// size comes before every read and write, so it first takes in what dropped streams have left.
func (tr *Tree) size(h *handle) (int64, error) {
	if h.node.source != "" {
		return tr.hostSize(h)
	}
	tr.settle(h.node, nil)
	return h.node.size(), nil
}

// read fills as much of a buffer as the file has left.
func (tr *Tree) read(h *handle, buffer []byte) (count int, err error) {
	if h.node.source != "" {
		count, err = tr.readHost(h, buffer)
	} else if h.position < h.node.size() {
		count = copy(buffer, h.node.data[h.position:])
		err = tr.t.TickBytes(count)
	}
	h.position += int64(count)
	return count, err
}

func (tr *Tree) write(h *handle, data string) error {
	size, err := tr.size(h)
	if err != nil || data == "" || h.node.device != notDevice {
		return err
	}
	if h.appends {
		h.position = size
	}
	end := h.position + int64(len(data))
	if end > maxFileSize {
		return errTooLarge
	}
	if h.node.source != "" {
		err = tr.writeHost(h, data, max(end-size, 0))
	} else if err = tr.resize(h, max(end, size)); err == nil {
		err = tr.t.TickBytes(copy(h.node.data[h.position:], data))
	}
	if err == nil {
		h.position = end
	}
	return err
}

// resize cuts a file, or pads it with zeros.
func (tr *Tree) resize(h *handle, size int64) error {
	n := h.node
	switch {
	case size < 0 || n.device != notDevice:
		return errInvalid
	case size > maxFileSize:
		return errTooLarge
	case n.source != "":
		return tr.resizeHost(h, size)
	}
	if room := int64(cap(n.data)); size > room || size < room/4 && !tr.isAwaited(n) {
		if err := tr.makeRoom(n, size); err != nil {
			return err
		}
	}
	kept := min(size, n.size())
	n.data = n.data[:size]
	clear(n.data[kept:])
	tr.touch(n)
	return tr.t.TickBytes(int(size - kept))
}

// makeRoom moves up to size bytes of a file to memory that holds so many, with some to spare if the file grows by little.
func (tr *Tree) makeRoom(n *node, size int64) error {
	room := int64(cap(n.data))
	if size < room || size > room+room/4 {
		room = size
	} else {
		room += room / 4
	}
	if err := tr.t.Reserve(int(room)); err != nil {
		return err
	}
	n.data = append(make([]byte, 0, room), n.data[:min(size, n.size())]...)
	tr.t.Spend(int(room / 16))
	return nil
}
