package files

import (
	"io/fs"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/object"
)

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("files.tree", &Tree{})
	c.Kind("files.node", &node{})
	c.Kind("files.handle", &handle{})
	c.Classes("files.", handleType)
}

// IsLike is false, since a state has the whole of its files.
func (*Tree) IsLike(object.Object) bool { return false }

func (*node) IsLike(object.Object) bool { return false }

func (*handle) IsLike(object.Object) bool { return false }

func requireFiles(s *object.Snapshot) {
	if !s.T.Config.Policy.HasFiles() {
		s.Refuse("it has files, and the policy grants none")
	}
}

// Describe gives what is in memory, and how much of each quota is used. The mounts are those of the runtime that restores it.
func (tr *Tree) Describe(s *object.Snapshot) {
	if requireFiles(s); s.IsRestoring() {
		tr.t = s.T
		tr.listMounts()
	}
	object.Pointer(s, "/", &tr.root, object.Required)
	s.Texts(&tr.cwd)
	s.Require(path.IsAbs(tr.cwd) && len(tr.cwd) <= maxPath)
	object.Numbers(s, &tr.serial)
	object.Numbers(s, &tr.watch.uses, &tr.watch.until)
	mounts := tr.mounts
	object.Each(s, &mounts, func(p **mount) {
		if s.IsRestoring() {
			*p = tr.mountAt(s, s.Text(""), capability.MountMode(s.Text("")))
		} else {
			s.Texts(&(*p).Path, (*string)(&(*p).Mode))
		}
		(*p).describeQuota(s)
	})
	s.Then(object.Remaking, func() {
		s.Require(tr.root.mode.IsDir())
		tr.attachMounts()
	})
}

func (tr *Tree) mountAt(s *object.Snapshot, at string, mode capability.MountMode) *mount {
	index := slices.IndexFunc(tr.mounts, func(m *mount) bool { return m.Path == at && m.Mode == mode })
	if index < 0 {
		s.Refuse("it needs a mount at %s in the mode %s, which this runtime lacks", at, mode)
	}
	return tr.mounts[index]
}

func (m *mount) describeQuota(s *object.Snapshot) {
	object.Within(s, &m.used, 0, math.MaxInt64/2)
	names := slices.Sorted(maps.Keys(m.accounts))
	object.Each(s, &names, func(name *string) {
		if s.Binary(name); s.IsRestoring() {
			s.Require(m.accounts != nil)
			s.Reserve(entrySize)
			m.accounts[*name] = &account{name: *name}
		}
		object.Within(s, &m.accounts[*name].spent, 0, m.used)
	})
}

func (n *node) Describe(s *object.Snapshot) {
	object.Numbers(s, &n.mode)
	object.Numbers(s, &n.accessed, &n.modified, &n.changed, &n.number)
	object.Numbers(s, &n.links)
	s.Bytes(&n.data)
	s.Flags(&n.isFixed)
	object.OneOf(s, &n.device, notDevice, nullDevice, inputDevice, outputDevice, errorDevice)
	names := slices.Sorted(maps.Keys(n.entries))
	object.Each(s, &names, func(name *string) {
		s.Binary(name)
		entry := n.entries[*name]
		if object.Pointer(s, *name, &entry, object.Optional|object.Fixed); s.IsRestoring() {
			s.Require(len(*name) <= maxName && *name != "" && *name != "." && *name != ".." && !strings.Contains(*name, "/"))
			if s.Reserve(entrySize); n.entries == nil {
				n.entries, n.room = map[string]*node{}, len(names)
			}
			n.entries[*name] = entry
		}
	})
	if s.Flag(n.mount != nil) {
		n.describeSource(s)
	}
}

func (n *node) describeSource(s *object.Snapshot) {
	var saved capability.Mount
	if n.mount != nil {
		saved = n.mount.Mount
	}
	s.Texts(&saved.Path, (*string)(&saved.Mode), &n.source)
	object.Within(s, &n.sourceSize, 0, math.MaxInt64)
	object.Pointer(s, "..", &n.parent, object.Optional|object.Fixed)
	s.Then(object.Linking, func() {
		n.mount = Of(s.T).mountAt(s, saved.Path, saved.Mode)
		s.Require(n.source == "" && n.parent == nil && n.writable() == nil || fs.ValidPath(n.source) && len(n.source) <= maxPath)
		// The tree follows each link itself, to keep it inside the mount. So no source may lead through one.
		name := n.source
		if n.isLink() {
			name = path.Dir(name)
		}
		for ; n.source != "" && name != "."; name = path.Dir(name) {
			s.Must(s.T.Tick(hostOps))
			if info, err := fs.Lstat(n.mount.FS, name); err == nil && info.Mode()&fs.ModeSymlink != 0 {
				s.Refuse("it has a file under %s, which is now a link", path.Join(saved.Path, name))
			}
		}
	})
}

func (h *handle) Describe(s *object.Snapshot) {
	requireFiles(s)
	h.updateName()
	object.Pointer(s, "", &h.node, object.Optional)
	s.Then(object.Remaking, func() { Of(s.T).follow(h) })
	object.Within(s, &h.position, 0, maxFileSize)
	s.Flags(&h.reads, &h.writes, &h.appends)
	s.Check(func() bool {
		return h.node == nil || (h.reads || h.writes) && (!h.writes || h.node.source == "" || h.node.writable() != nil)
	})
}
