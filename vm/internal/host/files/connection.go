package files

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/capy/capy/capability"
)

const (
	// maxConnected bounds the host's files that a run has open. A script may have any number of handles.
	maxConnected = 32
	// piece is how much crosses to or from the host between two looks at the clock.
	piece = 1 << 20
)

// connection is what a handle has open on the host. It can be closed at any time, and is opened again when needed.
type connection struct {
	reader fs.File
	writer capability.WritableFile
	// offset is the position of a reader that has no ReadAt.
	offset int64
}

// Disconnect closes the host's files, so that none is open between steps.
func (tr *Tree) Disconnect() {
	for len(tr.connected) > 0 {
		tr.disconnect(tr.connected[0])
	}
}

// disconnect ignores a failure to close, since no write to the host is ever left waiting.
func (tr *Tree) disconnect(h *handle) {
	if h.reader != nil {
		_ = h.reader.Close()
	}
	if h.writer != nil {
		_ = h.writer.Close()
	}
	h.connection = connection{}
	if at := slices.Index(tr.connected, h); at >= 0 {
		if tr.connected = slices.Delete(tr.connected, at, at+1); h.account != nil {
			h.node.mount.closeAccount(h.account)
		}
	}
}

// close ends all use of a handle.
func (tr *Tree) close(h *handle) {
	if tr.disconnect(h); h.account != nil {
		h.account.handles--
		h.node.mount.dropIfUnused(h.account)
	}
	h.node, h.account = nil, nil
}

// follow has a handle keep track of its file, if the run can rename or remove that on the host.
func (tr *Tree) follow(h *handle) {
	switch n := h.node; {
	case n == nil || n.writable() == nil:
	case n.links == 0:
		h.account = &account{handles: 1}
	default:
		h.account = tr.accountOf(n.mount, n.source)
		h.account.handles++
	}
}

// updateName gives a handle's node the name that its file has now, or no links if it has none.
func (h *handle) updateName() {
	if h.account != nil && h.account.name == "" {
		h.node.links = 0
	} else if h.account != nil {
		h.node.source = h.account.name
	}
}

func (tr *Tree) connect(h *handle) error {
	if h.reader != nil || h.writer != nil {
		return nil
	}
	if h.updateName(); h.account != nil && h.node.links == 0 { // its old name may be another file's by now
		tr.t.NoteGap("keeping a removed or replaced file of " + h.node.mount.Path + " open from one step to the next, or beside many others")
		return errStale
	}
	if len(tr.connected) == maxConnected {
		tr.disconnect(tr.connected[0])
	}
	tr.connected = append(tr.connected, h)
	tr.t.Spend(3 * hostOps)
	if h.account != nil {
		h.account.users++
	}
	err := h.dial()
	if err != nil {
		tr.disconnect(h)
	}
	return err
}

// dial looks at the file again, since it may have been replaced since it was found.
func (h *handle) dial() error {
	n := h.node
	if info, err := fs.Lstat(n.mount.FS, n.source); err != nil {
		return hostError(err)
	} else if !info.Mode().IsRegular() {
		return errAccess
	}
	if h.reads {
		reader, err := n.mount.FS.Open(n.source)
		if err != nil {
			return hostError(err)
		}
		h.reader = reader
	}
	if h.writes {
		writer, err := n.writable().OpenWriter(n.source)
		if err != nil {
			return hostError(err)
		}
		h.writer = writer
	}
	return nil
}

func (tr *Tree) hostSize(h *handle) (int64, error) {
	if err := cmp.Or(tr.connect(h), tr.t.Tick(hostOps)); err != nil {
		return 0, err
	}
	var file interface{ Stat() (fs.FileInfo, error) } = h.reader
	if h.writer != nil {
		file = h.writer
	}
	info, err := file.Stat()
	if err != nil {
		return 0, hostError(err)
	}
	h.node.sourceSize = max(info.Size(), 0)
	return h.node.sourceSize, nil
}

func (tr *Tree) readHost(h *handle, buffer []byte) (count int, err error) {
	for count < len(buffer) && err == nil {
		part, got := buffer[count:min(len(buffer), count+piece)], 0
		got, err = tr.readAt(h, part, h.position+int64(count))
		if count += got; got < len(part) {
			break
		}
	}
	return count, err
}

// readAt is short only at the end of the file. One that can only be read in order is opened again to go back.
func (tr *Tree) readAt(h *handle, buffer []byte, position int64) (count int, err error) {
	if position < h.offset {
		tr.disconnect(h)
	}
	if err := cmp.Or(tr.connect(h), tr.t.Tick(hostOps+len(buffer)/4)); err != nil {
		return 0, err
	}
	if reader, ok := h.reader.(io.ReaderAt); ok {
		count, err = reader.ReadAt(buffer, position)
	} else {
		for h.offset < position && err == nil {
			var skipped int64
			skipped, err = io.CopyN(io.Discard, h.reader, min(position-h.offset, piece))
			h.offset += skipped
			if stop := tr.t.Tick(hostOps + int(skipped)); stop != nil {
				return 0, stop
			}
		}
		if err == nil {
			count, err = io.ReadFull(h.reader, buffer)
			h.offset += int64(count)
		}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return count, nil
	}
	return count, hostError(err)
}

// writeHost writes through a handle that is connected. The file will grow by growth.
func (tr *Tree) writeHost(h *handle, data string, growth int64) error {
	if err := tr.grow(h.node.mount, h.account, growth); err != nil {
		return err
	}
	for start := 0; start < len(data); start += piece {
		part := data[start:min(len(data), start+piece)]
		if err := tr.t.Tick(hostOps + len(part)/4); err != nil {
			return err
		}
		if _, err := h.writer.WriteAt([]byte(part), h.position+int64(start)); err != nil {
			return hostError(err)
		}
	}
	return nil
}

func (tr *Tree) resizeHost(h *handle, size int64) error {
	old, err := tr.hostSize(h)
	if err == nil {
		err = tr.grow(h.node.mount, h.account, max(size-old, 0))
	}
	if err == nil {
		err = hostError(h.writer.Truncate(size))
	}
	if err == nil {
		err = tr.grow(h.node.mount, h.account, min(size-old, 0))
	}
	return err
}
