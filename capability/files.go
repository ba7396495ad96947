package capability

import (
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"
)

// fileModules exist for a script only under a policy that has files, and are then authorised.
const fileModules = "errno glob os os.path pathlib shutil tempfile"

// FileModules returns the names of the modules that come with files.
func FileModules() []string { return strings.Fields(fileModules) }

func isFileModule(name string) bool {
	return !strings.Contains(name, " ") && strings.Contains(" "+fileModules+" ", " "+name+" ")
}

// HasFiles reports whether runs have a file system.
func (p *Policy) HasFiles() bool { return p.rules.ScratchFiles }

// HasModule reports whether capy has a module of this dotted name for runs under p, authorised or not.
func (p *Policy) HasModule(name string) bool {
	return HasModule(name) || p.HasFiles() && isFileModule(name)
}

// Imports returns the sorted entries of [Rules.Imports], and the modules that come with files if p has those.
func (p *Policy) Imports() []string {
	imports := slices.Clone(p.rules.Imports)
	if p.HasFiles() {
		imports = append(imports, FileModules()...)
		slices.Sort(imports)
	}
	return slices.Compact(imports)
}

// Mount shows a tree of the host's to scripts.
type Mount struct {
	// Path is where scripts find the tree, such as "/data". It cannot be "/" or lie in another mount.
	Path string
	// FS is the tree. All runs use it at once. For [WriteThrough] it must be a [WritableFS].
	FS fs.FS `json:"-"`
	// Mode says what becomes of writes.
	Mode MountMode
	// Quota is the number of bytes that one run or executor may add under [WriteThrough]. Zero means [DefaultQuota].
	Quota int64
	// Source names the tree in the digests of a batch, which do not cover its contents. Scripts never see it.
	Source string
}

// DefaultQuota is the quota of a mount that sets none.
const DefaultQuota = 64 << 20

// MountMode says what becomes of the writes to a [Mount].
type MountMode string

// The modes of a mount.
const (
	ReadOnly     MountMode = ""        // they fail
	Overlay      MountMode = "overlay" // each run or executor keeps its own in memory
	WriteThrough MountMode = "rw"      // they change the host's tree
)

// WritableFS is a tree that scripts may change. Names are those of [fs.FS], and the methods
// that os.Root also has mean what they do there.
type WritableFS interface {
	fs.ReadLinkFS
	// OpenWriter opens a file that exists.
	OpenWriter(name string) (WritableFile, error)
	// CreateEmpty makes a file, and fails if the name is taken.
	CreateEmpty(name string, perm fs.FileMode) error
	Mkdir(name string, perm fs.FileMode) error
	Remove(name string) error
	Rename(oldName, newName string) error
	Chmod(name string, mode fs.FileMode) error
	Chtimes(name string, accessed, modified time.Time) error
}

// WritableFile is an open file of a [WritableFS].
type WritableFile interface {
	io.WriterAt
	io.Closer
	Stat() (fs.FileInfo, error)
	Truncate(size int64) error
}
