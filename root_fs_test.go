//go:build unix

package capy_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/capy/capy"
)

// hostFolder makes a directory to mount, with a file beside it that no script may reach.
func hostFolder(t *testing.T) (inside string, tree capy.WritableFS) {
	top := t.TempDir()
	inside, beside := filepath.Join(top, "inside"), filepath.Join(top, "beside")
	in := func(name string) string { return filepath.Join(inside, name) }
	err := errors.Join(
		os.MkdirAll(in("sub"), 0o755), os.WriteFile(in("a"), []byte("inside"), 0o644), os.WriteFile(beside, []byte("beside"), 0o644),
		os.Symlink(beside, in("absolute")), os.Symlink("../beside", in("relative")), os.Symlink("..", in("up")),
		os.Symlink("../new", in("dangling")), os.Symlink("../a", in("sub/fine")), os.Symlink("..", in("sub/top")),
		os.Symlink("sub/top/../beside", in("winding")), syscall.Mkfifo(in("pipe"), 0o644),
	)
	root, failure := os.OpenRoot(inside)
	if err = errors.Join(err, failure); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		entries, _ := os.ReadDir(top)
		data, _ := os.ReadFile(beside)
		if err := root.Close(); err != nil || len(entries) != 2 || string(data) != "beside" {
			t.Errorf("outside the mount: %v, %q, %v", entries, data, err)
		}
	})
	return inside, capy.RootFS(root)
}

func TestNoPathLeavesAMount(t *testing.T) {
	for _, mode := range []capy.MountMode{capy.ReadOnly, capy.Overlay, capy.WriteThrough} {
		inside, tree := hostFolder(t)
		runtime := newRuntime(t, capy.Config{Mounts: []capy.Mount{{Path: "/m", FS: tree, Mode: mode}}})
		runWithFiles(t, runtime, "HOST, MODE = '"+filepath.Dir(inside)+"', '"+string(mode)+`'
assert read('/m/sub/fine') == read('/m/sub/top/a') == read('/m/../m/a') == 'inside'
assert os.listdir('/m/../..') == ['dev', 'm', 'tmp', 'work']
os.symlink(HOST + '/beside', 'mine'), os.symlink('/m/..', 'above')
for name in '/m/../beside', '/m/sub/../../beside', HOST + '/beside', 'mine', 'above/beside', '/m/winding':
    fails('ENOENT', read, name)
for name in '/m/absolute', '/m/relative', '/m/up/beside', '/m/dangling':
    for call in read, os.stat, os.readlink, os.utime, lambda n: open(n, 'w'), lambda n: os.chmod(n, 0), lambda n: os.link(n, '/m/n'):
        fails('EACCES', call, name)
for call in (os.listdir, '/m/up'), (os.mkdir, '/m/up/new'), (os.remove, '/m/up/beside'), (os.rename, '/m/a', '/m/up/new'), (os.rename, '/m/up/beside', '/m/n'):
    fails('EACCES', *call)
fails('EXDEV' if MODE else 'EROFS', os.rename, '/m/a', '/m/../new')
fails('EXDEV', os.link, '/m/a', '/m/../new')
fails('EBUSY', os.rename, '/m', '/n')
for mode in 'r', 'w', 'a':
    fails('EACCES', open, '/m/pipe', mode)
assert pathlib.Path('/m/pipe').is_fifo()
if MODE == 'rw':
    for call in (os.symlink, '../beside', '/m/n'), (os.link, '/m/a', '/m/n'), (os.rename, '/m/sub/fine', '/m/n'):
        fails('EPERM', *call)
elif MODE == 'overlay':
    os.symlink('../beside', '/m/n'), os.rename('/m/sub/fine', '/m/o')
    fails('ENOENT', read, '/m/n'), fails('ENOENT', read, '/m/o')
    open('/m/a', 'w').write('changed')`)
		if data, err := os.ReadFile(filepath.Join(inside, "a")); string(data) != "inside" {
			t.Errorf("%q: %q, %v", mode, data, err)
		}
	}
}

// The tree must hold by itself, for a link or a pipe that appears after the VM has looked.
func TestRootFSStaysInside(t *testing.T) {
	_, tree := hostFolder(t)
	for _, name := range []string{"absolute", "relative", "up/beside", "winding", "../beside", "pipe"} {
		_, readErr := tree.Open(name)
		if _, writeErr := tree.OpenWriter(name); readErr == nil || writeErr == nil {
			t.Errorf("%s: %v, %v", name, readErr, writeErr)
		}
	}
}

func TestDevicesAreRefused(t *testing.T) {
	tree := fstest.MapFS{"disk": {Mode: fs.ModeDevice}, "terminal": {Mode: fs.ModeDevice | fs.ModeCharDevice}, "socket": {Mode: fs.ModeSocket}}
	runtime := newRuntime(t, capy.Config{Mounts: []capy.Mount{{Path: "/m", FS: tree, Mode: capy.Overlay}}})
	runWithFiles(t, runtime, "for name in 'disk', 'terminal', 'socket':\n for mode in 'ra': fails('EACCES', open, '/m/' + name, mode)")
}

// countingFS counts the files that are open for reading.
type countingFS struct {
	capy.WritableFS
	open, most int
}

type countedFile struct {
	fs.File
	owner *countingFS
}

func (c *countingFS) Open(name string) (fs.File, error) {
	file, err := c.WritableFS.Open(name)
	if err != nil {
		return nil, err
	}
	c.open++
	c.most = max(c.most, c.open)
	return countedFile{file, c}, nil
}

func (f countedFile) Close() error {
	f.owner.open--
	return f.File.Close()
}

func TestWritesGoThroughUnderAQuota(t *testing.T) {
	inside, tree := hostFolder(t)
	counted := &countingFS{WritableFS: tree}
	runtime := newRuntime(t, capy.Config{Mounts: []capy.Mount{{Path: "/m", FS: counted, Mode: capy.WriteThrough, Quota: 20_000}}})
	result := runWithFiles(t, runtime, `
os.chdir('/m'), os.mkdir('new')
for _ in range(9): open('new/b', 'w').write('x' * 10_000)
f = open('new/b', 'a')
fails('EDQUOT', f.write, 'x' * 2000), fails('EDQUOT', f.truncate, 1 << 30), fails('EDQUOT', os.mkdir, 'more')
os.rename('new/b', 'new/c'), os.remove('relative'), f.write('!')
handles = [open('a') for _ in range(200)]
assert all(h.read() == 'inside' for h in handles)`)
	data, err := os.ReadFile(filepath.Join(inside, "new/c"))
	if len(data) != 10_001 || len(result.Files) != 0 || len(result.Unsupported) != 1 || counted.open != 0 || counted.most > 33 {
		t.Errorf("%d bytes, %v, %v, %q, %+v", len(data), err, result.Files, result.Unsupported, counted)
	}
}

func TestRemovingGivesBackWhatWasSpent(t *testing.T) {
	_, tree := hostFolder(t)
	runWithFiles(t, newRuntime(t, capy.Config{Mounts: []capy.Mount{{Path: "/m", FS: tree, Mode: capy.WriteThrough, Quota: 40_000}}}), `
os.chdir('/m')
def write(name, size): pathlib.Path(name).write_bytes(bytes(size))
for _ in range(20):
    os.mkdir('d'), write('d/x', 10_000), write('d/y', 10_000), os.replace('d/x', 'd/y'), os.rename('d', 'e'), shutil.rmtree('e')
write('held', 30_000)
held = open('held')
os.remove('held'), fails('EDQUOT', write, 'next', 30_000), held.close(), write('next', 40_000 - 4096)
os.remove('a')
with open('next', 'a') as f: fails('EDQUOT', f.write, '!')`)
}
