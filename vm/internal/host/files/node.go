package files

import (
	"errors"
	"hash/crc64"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/object"
)

const (
	// nodeSize is about what a node takes, entrySize an entry beside its name, and mapSize the smallest map.
	nodeSize, entrySize, mapSize = 192, 64, 256
	mayRead, mayWrite            = 0o400, 0o200
	// umask is the permissions that a new file or directory never has.
	umask = 0o022
)

// node is a file, a directory or a link. One of the host's is made anew for each lookup,
// until an overlay changes it and so keeps it.
type node struct {
	object.Header
	mode                        fs.FileMode
	accessed, modified, changed int64 // nanoseconds since 1970
	number                      int64
	links                       int
	// data is a file's content or a link's target.
	data []byte
	// entries are those of a directory that are in memory. A nil one hides the host's of that name.
	entries map[string]*node
	// room is the most entries that the map has had, since it never shrinks.
	room int
	// mount is nil outside all mounts.
	mount *mount
	// source is the name in the mount that has the content, or "" if that is all in memory.
	source     string
	sourceSize int64
	// parent is the directory in which a node that is not kept was found.
	parent  *node
	isFixed bool
	device  device
}

func (*node) Type() *object.Type { return object.ObjectType }

func (n *node) Walk(w *object.Walker) {
	w.Bytes(nodeSize + cap(n.data) + len(n.source))
	object.Visit(w, n.parent)
	if n.entries != nil {
		w.Bytes(mapSize + entrySize*n.room)
	}
	for name, entry := range n.entries {
		w.Bytes(len(name))
		object.Visit(w, entry)
	}
}

func (tr *Tree) newNode(mode fs.FileMode, in *mount) *node {
	tr.serial++
	now := tr.t.Now().UnixNano()
	tr.t.Charge(nodeSize)
	return &node{mode: mode, accessed: now, modified: now, changed: now, number: tr.serial, links: 1, mount: in}
}

func (tr *Tree) touch(n *node) {
	n.modified = tr.t.Now().UnixNano()
	n.changed = n.modified
}

func (n *node) isLink() bool { return n.mode&fs.ModeSymlink != 0 }

func (n *node) size() int64 {
	if n.source != "" {
		return n.sourceSize
	}
	return int64(len(n.data))
}

// writable returns the host's tree if changes to n go through to it, and otherwise nil.
func (n *node) writable() capability.WritableFS {
	if n.mount == nil {
		return nil
	}
	return n.mount.writable
}

func (n *node) isReadOnly() bool { return n.mount != nil && n.mount.Mode == capability.ReadOnly }

// check fails unless the owner of n has a permission.
func (n *node) check(permission fs.FileMode) error {
	if permission&mayWrite != 0 && n.isReadOnly() {
		return errReadOnly
	} else if n.mode&permission != permission {
		return errAccess
	}
	return nil
}

// child returns what a directory has under a name, or nil.
func (tr *Tree) child(dir *node, name string) (*node, error) {
	if entry, isKnown := dir.entries[name]; isKnown || dir.source == "" || !utf8.ValidString(name) {
		return entry, nil
	}
	source := path.Join(dir.source, name)
	if err := tr.t.Tick(hostOps + len(source)); err != nil {
		return nil, err
	}
	info, err := fs.Lstat(dir.mount.FS, source)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, hostError(err)
	}
	tr.t.Charge(nodeSize + len(source))
	n := &node{mode: info.Mode(), links: 1, mount: dir.mount, source: source, sourceSize: info.Size(), parent: dir}
	if !info.ModTime().IsZero() {
		n.modified = info.ModTime().UnixNano()
	}
	n.accessed, n.changed = n.modified, n.modified
	// An fs.FS has no file numbers. This one differs from those in memory by its size.
	n.number = int64(crc64.Checksum([]byte(source), crc64.MakeTable(crc64.ISO))>>2 | 1<<62)
	// Many trees report no permissions at all, and an overlay's writes do not depend on the host's.
	switch dir.mount.Mode {
	case capability.ReadOnly:
		n.mode |= mayRead
	case capability.Overlay:
		n.mode |= mayRead | mayWrite
	}
	return n, nil
}

// keep returns n as a node that stays in memory, so that it can be changed.
func (tr *Tree) keep(n *node) *node {
	if n.parent == nil {
		return n
	}
	dir, name := tr.keep(n.parent), path.Base(n.source)
	if dir.entries[name] == nil {
		n.parent = nil
		tr.setEntry(dir, name, n)
	}
	return dir.entries[name]
}

// setEntry changes a directory that is kept. A nil node removes the name.
func (tr *Tree) setEntry(dir *node, name string, n *node) {
	if n == nil && dir.source == "" {
		delete(dir.entries, name)
		if len(dir.entries) == 0 {
			dir.entries, dir.room = nil, 0
		}
		return
	}
	if dir.entries == nil {
		tr.t.Charge(mapSize)
		dir.entries = map[string]*node{}
	}
	dir.entries[strings.Clone(name)] = n
	dir.room = max(dir.room, len(dir.entries))
	tr.t.Charge(entrySize + len(name))
}

// target returns where a link points. One of the host's must stay in its mount.
func (tr *Tree) target(link *node) (string, error) {
	if link.source == "" {
		return string(link.data), nil
	}
	tr.t.Spend(hostOps)
	target, err := fs.ReadLink(link.mount.FS, link.source)
	if err != nil {
		return "", hostError(err)
	} else if path.IsAbs(target) || strings.ContainsAny(target, `\:`) || !fs.ValidPath(path.Join(path.Dir(link.source), target)) {
		return "", errAccess
	}
	return target, nil
}

// list returns the sorted names in a directory.
func (tr *Tree) list(dir *node) ([]string, error) {
	const opsPerName = 200
	if !dir.mode.IsDir() {
		return nil, errNotDir
	}
	names := slices.Collect(maps.Keys(dir.entries))
	if dir.source != "" {
		tr.t.Spend(hostOps)
		found, err := fs.ReadDir(dir.mount.FS, dir.source)
		if err != nil {
			return nil, hostError(err)
		}
		for _, entry := range found {
			if utf8.ValidString(entry.Name()) { // an fs.FS cannot open any other
				names = append(names, entry.Name())
			}
		}
	}
	if err := tr.t.Tick(opsPerName * len(names)); err != nil {
		return nil, err
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		entry, isKnown := dir.entries[name]
		return isKnown && entry == nil
	}), nil
}
