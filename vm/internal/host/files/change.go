package files

import (
	"cmp"
	"io/fs"
	"path"
	"time"
)

// hostName is the name in its mount of a place whose directory is the host's.
func (p place) hostName() string { return path.Join(p.dir.source, p.name) }

// checkFree fails unless something can be made at p.
func (p place) checkFree(isDir bool) error {
	if p.node != nil {
		return errExists
	} else if p.endsInSlash && !isDir {
		return errNoEntry
	}
	return p.dir.check(mayWrite)
}

// put gives a place in memory a node, or none for nil.
func (tr *Tree) put(p place, n *node) {
	dir := tr.keep(p.dir)
	tr.setEntry(dir, p.name, n)
	tr.touch(dir)
	if p.node != nil {
		p.node.links--
	}
}

// create makes an empty file or directory.
func (tr *Tree) create(p place, mode fs.FileMode) (*node, error) {
	if err := p.checkFree(mode.IsDir()); err != nil {
		return nil, err
	}
	host := p.dir.writable()
	if mode &^= umask; host == nil {
		n := tr.newNode(mode, p.dir.mount)
		tr.put(p, n)
		return n, nil
	}
	create := host.CreateEmpty
	if mode.IsDir() {
		create = host.Mkdir
	}
	if !fs.ValidPath(p.hostName()) {
		return nil, errInvalid
	}
	account := tr.openAccount(p.dir.mount, p.hostName())
	defer p.dir.mount.closeAccount(account)
	if err := cmp.Or(tr.t.Tick(hostOps), tr.grow(p.dir.mount, account, entryQuota)); err != nil {
		return nil, err
	} else if err := create(p.hostName(), mode.Perm()); err != nil {
		_ = tr.grow(p.dir.mount, account, -entryQuota) // giving back cannot fail
		return nil, hostError(err)
	}
	n, err := tr.child(p.dir, p.name)
	if n == nil && err == nil {
		err = errNoEntry
	}
	return n, err
}

func (tr *Tree) makeDir(name string, perm fs.FileMode) error {
	p, err := tr.locate(name, false)
	if err == nil {
		_, err = tr.create(p, fs.ModeDir|perm)
	}
	return err
}

// freeForLink returns the place for a new link. None is made on the host, whose own programs would follow it.
func (tr *Tree) freeForLink(name string) (place, error) {
	p, err := tr.locate(name, false)
	if err == nil {
		err = p.checkFree(false)
	}
	if err == nil && p.dir.writable() != nil {
		err = errNotPermitted
	}
	return p, err
}

func (tr *Tree) symlink(target, name string) error {
	p, err := tr.freeForLink(name)
	switch {
	case err != nil:
		return err
	case target == "":
		return errNoEntry
	case len(target) > maxPath:
		return errNameTooLong
	}
	link := tr.newNode(fs.ModeSymlink|0o777, p.dir.mount)
	link.data = []byte(target)
	tr.put(p, link)
	tr.t.Charge(len(target))
	return nil
}

func (tr *Tree) link(existing, name string) error {
	from, err := tr.find(existing, true)
	if err != nil {
		return err
	}
	to, err := tr.freeForLink(name)
	switch {
	case err != nil:
		return err
	case from.node.mount != to.dir.mount:
		return errCrossDevice
	case !from.node.mode.IsRegular():
		return errNotPermitted
	}
	n := tr.keep(from.node)
	n.links++
	tr.put(to, n)
	return nil
}

// checkMovable fails unless the node at p may leave its directory.
func (p place) checkMovable() error {
	if p.dir == nil {
		return errInvalid
	} else if p.node.isFixed {
		return errBusy
	}
	return p.dir.check(mayWrite)
}

// checkRemovable fails unless p has a file, or if isDir is set an empty directory, that may go.
func (tr *Tree) checkRemovable(p place, isDir bool) error {
	if !isDir && p.node.mode.IsDir() {
		return errIsDir
	} else if err := p.checkMovable(); err != nil || !isDir {
		return err
	}
	if dir := p.node; dir.source == "" && len(dir.entries) > 0 {
		return errNotEmpty
	}
	names, err := tr.list(p.node)
	if len(names) > 0 {
		return errNotEmpty
	}
	return err
}

func (tr *Tree) remove(name string, isDir bool) error {
	p, err := tr.find(name, false)
	if err == nil {
		err = tr.checkRemovable(p, isDir)
	}
	if err != nil {
		return err
	} else if host := p.dir.writable(); host != nil {
		tr.t.Spend(hostOps)
		if err = host.Remove(p.hostName()); err == nil {
			tr.refund(p.dir.mount, p.hostName())
		}
		return hostError(err)
	}
	tr.put(p, nil)
	return nil
}

func (tr *Tree) rename(oldName, newName string) error {
	from, err := tr.find(oldName, false)
	if err != nil {
		return err
	}
	to, err := tr.locate(newName, false)
	if err = cmp.Or(err, from.checkMovable()); err != nil {
		return err
	}
	switch isDir := from.node.mode.IsDir(); {
	case to.dir == nil:
		return errBusy
	case from.dir.mount != to.dir.mount:
		return errCrossDevice
	case from.path == to.path || from.node == to.node:
		return nil
	case isWithin(to.path, from.path):
		return errInvalid
	case to.node != nil:
		err = tr.checkRemovable(to, isDir)
	default:
		err = to.checkFree(isDir)
	}
	if err != nil {
		return err
	} else if from.dir.writable() != nil {
		return tr.renameOnHost(from, to)
	}
	from.node, to.dir = tr.keep(from.node), tr.keep(to.dir)
	from.node.links++
	tr.put(from, nil)
	tr.put(to, from.node)
	return nil
}

func (tr *Tree) renameOnHost(from, to place) error {
	if from.node.isLink() { // from elsewhere it could point out of the mount
		return errNotPermitted
	} else if !fs.ValidPath(to.hostName()) {
		return errInvalid
	}
	tr.t.Spend(hostOps)
	err := from.dir.writable().Rename(from.hostName(), to.hostName())
	if err == nil {
		tr.moveAccounts(from.dir.mount, from.hostName(), to.hostName(), from.node.mode.IsDir())
	}
	return hostError(err)
}

// changeable returns a node whose mode or times are to be set. It is kept, unless the change goes through to the host.
func (tr *Tree) changeable(name string) (*node, error) {
	p, err := tr.find(name, true)
	switch {
	case err != nil:
		return nil, err
	case p.node.isReadOnly():
		return nil, errReadOnly
	case p.node.writable() == nil:
		return tr.keep(p.node), nil
	case p.node.isFixed || !p.node.mode.IsDir() && !p.node.mode.IsRegular():
		return nil, errNotPermitted
	}
	return p.node, tr.t.Tick(hostOps)
}

func (tr *Tree) setMode(name string, perm fs.FileMode) error {
	n, err := tr.changeable(name)
	if err != nil {
		return err
	} else if host := n.writable(); host != nil {
		// The host's other users get no right to write that they did not have.
		return hostError(host.Chmod(n.source, perm&^(umask&^n.mode)))
	}
	n.mode = n.mode.Type() | perm
	return nil
}

func (tr *Tree) setTimes(name string, accessed, modified int64) error {
	n, err := tr.changeable(name)
	if err != nil {
		return err
	} else if host := n.writable(); host != nil {
		return hostError(host.Chtimes(n.source, time.Unix(0, accessed), time.Unix(0, modified)))
	}
	n.accessed, n.modified = accessed, modified
	return nil
}
