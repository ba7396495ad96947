package capy

import (
	"context"

	"github.com/capy/capy/capability"
)

// The host's trees, for [Config.Mounts].
type (
	// Mount shows a tree of the host's to scripts. [capability.Mount] documents the fields.
	Mount = capability.Mount
	// MountMode says what becomes of the writes to a Mount.
	MountMode = capability.MountMode
	// WritableFS is a tree that scripts may change. [RootFS] makes one of a directory.
	WritableFS = capability.WritableFS
	// WritableFile is an open file of a WritableFS.
	WritableFile = capability.WritableFile
)

// The modes of a mount.
const (
	ReadOnly     = capability.ReadOnly     // writes fail
	Overlay      = capability.Overlay      // each run or executor keeps its writes in memory
	WriteThrough = capability.WriteThrough // writes change the host's tree, up to a quota
)

// Mounts returns a copy of [Config.Mounts].
func (r *Runtime) Mounts() []Mount { return r.engine.Mounts() }

// WriteFile makes or replaces a file, as [Options.Files] does.
func (e *Executor) WriteFile(ctx context.Context, name string, data []byte) error {
	return e.steps.WriteFile(ctx, name, data)
}

// ReadFile returns a copy of any file that the steps can see. A relative name starts from their working
// directory. The error is an *fs.PathError if there is no such file, and a [*LimitError] if it passes MaxResult.
func (e *Executor) ReadFile(ctx context.Context, name string) ([]byte, error) {
	return e.steps.ReadFile(ctx, name)
}

// FileNames returns the sorted, absolute paths of the files that are in memory: those
// that the host or the steps have written, other than through to a mount.
func (e *Executor) FileNames(ctx context.Context) ([]string, error) { return e.steps.FileNames(ctx) }
