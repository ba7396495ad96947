// Package files is a run's file system: a tree in the run's memory, with the host's trees mounted in it.
//
// Every path is resolved here, one name at a time, symbolic links and ".." included. A mount is
// therefore only ever asked for a plain name inside it. What is in memory is part of the run's heap.
// Scripts reach all this through the modules of pylib, which build on [Module].
package files

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/object"
)

const (
	// home is the first working directory.
	home = "/work"
	// These limits are Linux's.
	maxPath, maxName, maxLinks = 4095, 255, 40
	// hostOps is what a call of a mount's method is charged, and nameOps a step along a path.
	hostOps, nameOps = 1000, 32
)

// Tree is the file system of one run or executor.
type Tree struct {
	object.Header
	t    *object.Thread
	root *node
	cwd  string
	// serial is the number of the last node that was made in memory.
	serial int64
	// connected holds the handles that have a file of the host's open, oldest first.
	connected []*handle
	mounts    []*mount
	// input is what inputSize read ahead, so that it counts as memory.
	input object.Value
	watch watch
	// backlogs are oldest first, and searchSteps is the walking that they have cost this step.
	backlogs    []*backlog
	searchSteps int
}

// mount is a capability.Mount as one run has it.
type mount struct {
	capability.Mount
	device int
	// writable is nil unless writes go through.
	writable capability.WritableFS
	// used is how much of the quota is taken.
	used int64
	// accounts says what that was spent on, by name in the mount.
	accounts map[string]*account
}

// CheckMounts says what is wrong with a host's mounts.
func CheckMounts(mounts []capability.Mount) error {
	for i, m := range mounts {
		_, isWritable := m.FS.(capability.WritableFS)
		fault := ""
		switch {
		case !path.IsAbs(m.Path) || m.Path != path.Clean(m.Path) || m.Path == "/" || len(m.Path) > maxName:
			fault = "the path must be short, clean and absolute, such as /data"
		case m.FS == nil:
			fault = "it has no FS"
		case m.Mode != capability.ReadOnly && m.Mode != capability.Overlay && m.Mode != capability.WriteThrough:
			fault = fmt.Sprintf("there is no mode %q", m.Mode)
		case m.Mode == capability.WriteThrough && !isWritable:
			fault = "writing through needs a WritableFS"
		case m.Quota < 0:
			fault = "a quota cannot be negative"
		}
		for _, other := range mounts[:i] {
			if isWithin(m.Path, other.Path) || isWithin(other.Path, m.Path) {
				fault = "it overlaps the mount at " + other.Path
			}
		}
		if fault != "" {
			return fmt.Errorf("mount at %q: %s", m.Path, fault)
		}
	}
	return nil
}

func isWithin(name, dir string) bool { return strings.HasPrefix(name+"/", dir+"/") }

// Of returns the run's tree, which is made on first use.
func Of(t *object.Thread) *Tree {
	return object.State(t, func() *Tree {
		tr := &Tree{t: t, cwd: home}
		tr.root = tr.newNode(fs.ModeDir|0o755, nil)
		tr.fixedDir(home)
		tr.fixedDir("/tmp")
		tr.listMounts()
		tr.attachMounts()
		tr.addDevices()
		return tr
	})
}

func (tr *Tree) listMounts() {
	for i, given := range tr.t.Host.Mounts {
		m := &mount{Mount: given, device: i + 1}
		if m.Quota = cmp.Or(m.Quota, capability.DefaultQuota); m.Mode == capability.WriteThrough {
			m.writable, m.accounts = m.FS.(capability.WritableFS), map[string]*account{}
		}
		tr.mounts = append(tr.mounts, m)
	}
}

func (tr *Tree) attachMounts() {
	for _, m := range tr.mounts {
		top := tr.fixedDir(m.Path)
		top.mount, top.source = m, "."
	}
}

// fixedDir makes a directory, and those above it, that a script can neither move nor remove.
func (tr *Tree) fixedDir(name string) *node {
	dir := tr.root
	for part := range strings.SplitSeq(name[1:], "/") {
		if dir.entries[part] == nil {
			tr.setEntry(dir, part, tr.newNode(fs.ModeDir|0o755, nil))
		}
		dir = dir.entries[part]
		dir.isFixed = true
	}
	return dir
}

// Type returns object, since no script sees a tree.
func (*Tree) Type() *object.Type { return object.ObjectType }

// Walk visits all that is in memory.
func (tr *Tree) Walk(w *object.Walker) {
	w.Bytes(len(tr.cwd))
	w.Value(tr.input)
	object.Visit(w, tr.root)
	for _, m := range tr.mounts {
		for name := range m.accounts {
			w.Bytes(entrySize + len(name))
		}
	}
	for _, h := range tr.connected {
		if !w.IsSearch() { // so that a pause can tell which of them the script has dropped
			object.Visit(w, h)
		}
	}
	for _, b := range tr.backlogs {
		b.walk(w)
	}
}

// place is where a path leads.
type place struct {
	// dir holds name. It is nil if the path is the root's, or ends in "." or "..".
	dir  *node
	name string
	// node is nil if dir has nothing of that name.
	node *node
	// path is absolute, and has no links or dots.
	path string
	// endsInSlash is set if only a directory may be made here.
	endsInSlash bool
}

func (tr *Tree) absolute(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return tr.cwd + "/" + name
}

// locate resolves a path, whose last name need not exist. A link in that position is followed if follow is set.
func (tr *Tree) locate(name string, follow bool) (place, error) {
	if name == "" {
		return place{}, errNoEntry
	} else if len(name) > maxPath {
		return place{}, errNameTooLong
	}
	trail, reached, links := []*node{tr.root}, []byte{}, 0
	for rest := tr.absolute(name); ; {
		part, after, hasSlash := strings.Cut(strings.TrimLeft(rest, "/"), "/")
		dir, isLast := trail[len(trail)-1], strings.TrimLeft(after, "/") == ""
		if err := tr.t.Tick(nameOps + (len(rest)-len(strings.TrimLeft(after, "/")))/4); err != nil {
			return place{}, err
		}
		switch rest = after; {
		case part == "":
			return place{node: dir, path: cmp.Or(string(reached), "/")}, nil
		case part == ".." && len(trail) > 1:
			trail, reached = trail[:len(trail)-1], withoutLastName(reached)
			continue
		case part == "." || part == "..":
			continue
		case len(part) > maxName || len(reached)+len(part) >= maxPath:
			return place{}, errNameTooLong
		}
		child, err := tr.child(dir, part)
		switch {
		case err != nil:
			return place{}, err
		case child == nil && !isLast:
			return place{}, errNoEntry
		case child != nil && child.isLink() && (follow || hasSlash):
			if links++; links > maxLinks {
				return place{}, errLoop
			}
			if rest, err = tr.target(child); err != nil {
				return place{}, err
			}
			if path.IsAbs(rest) {
				trail, reached = trail[:1], reached[:0]
			}
			if hasSlash {
				rest += "/" + after
			}
			tr.t.Spend(len(rest) / 8)
			continue
		case child != nil && !child.mode.IsDir() && hasSlash:
			return place{}, errNotDir
		}
		if trail, reached = append(trail, child), append(append(reached, '/'), part...); isLast {
			return place{dir, part, child, string(reached), hasSlash}, nil
		}
	}
}

func withoutLastName(name []byte) []byte { return name[:bytes.LastIndexByte(name, '/')] }

// find is locate for what must exist.
func (tr *Tree) find(name string, follow bool) (place, error) {
	p, err := tr.locate(name, follow)
	if err == nil && p.node == nil {
		err = errNoEntry
	}
	return p, err
}

func (tr *Tree) changeDir(name string) error {
	p, err := tr.find(name, true)
	if err != nil {
		return err
	} else if !p.node.mode.IsDir() {
		return errNotDir
	}
	tr.cwd = p.path
	return nil
}
