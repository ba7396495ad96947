package files

import (
	"io/fs"
	"strings"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

// Module is _files, which only embedded libraries can import. pylib/lib/_files.pyi has its types.
// It trusts them for nothing: every rule of the file system is kept here.
var Module = object.NewModule("_files", define)

var nameFSPath = object.Intern("__fspath__")

// fsPath is os.fspath.
func fsPath(t *thread, v value) (value, error) {
	isText := func(v value) bool {
		_, isBytes := object.As[*object.Bytes](v)
		return isBytes || v.AsStr() != nil
	}
	if isText(v) {
		return v, nil
	} else if t.SpecialOf(v, nameFSPath).IsAbsent() {
		return object.Nil, t.TypeErrorf("expected str, bytes or os.PathLike object, not %s", v.TypeName())
	}
	name, err := t.CallSpecial(v, nameFSPath)
	if err == nil && !isText(name) {
		return object.Nil, t.TypeErrorf("expected %s.__fspath__() to return str or bytes, not %s", v.TypeName(), name.TypeName())
	}
	return name, err
}

// pathText returns a path that fsPath gave, cut to just over the limit.
func pathText(t *thread, v value) (text string, err error) {
	if v.AsStr() == nil {
		if v, err = t.Decode(v, "utf-8", "surrogateescape"); err != nil {
			return "", err
		}
	}
	text = v.AsStr().String()
	if text = strings.Clone(text[:min(len(text), maxPath+1)]); strings.ContainsRune(text, 0) {
		return "", t.ValueErrorf("embedded null byte")
	}
	return text, nil
}

// raise turns an errno into an OSError that names up to two files.
func raise(t *thread, err error, names ...value) error {
	number, ok := err.(errno)
	if !ok {
		return err
	}
	args := []value{object.Int(int(number)), t.NewStr(number.Error())}
	if args = append(args, names...); len(names) == 2 {
		args = append(args[:3], object.None, names[1])
	}
	e, err := t.Instantiate(object.OSError.Value(), args...)
	if err != nil {
		return err
	}
	return e
}

// request is the arguments of a function that takes paths and then integers.
type request struct {
	paths   []string
	numbers []int
}

func (r request) perm(i int) fs.FileMode { return fs.FileMode(r.numbers[i]).Perm() }

// defineQuery adds a function whose first parameters, as many as paths, are paths.
func defineQuery(b *object.ModuleBuilder, name, signature string, paths int, query func(*Tree, request) (value, error)) {
	b.Function(name, signature, func(t *thread, _ value, a []value) (value, error) {
		if !t.Config.Policy.HasFiles() {
			return object.Nil, t.NoFiles()
		}
		r, names, err := request{make([]string, paths), make([]int, len(a)-paths)}, make([]value, paths), error(nil)
		for i := 0; i < len(a) && err == nil; i++ {
			if i >= paths {
				r.numbers[i-paths], err = t.ToInt(a[i])
			} else if names[i], err = fsPath(t, a[i]); err == nil {
				r.paths[i], err = pathText(t, t.Hold(names[i]))
			}
		}
		tr := Of(t)
		if err == nil && paths > 0 {
			err = tr.watch.beforeUse(t)
		}
		if err != nil {
			return object.Nil, err
		}
		result, err := query(tr, r)
		return result, raise(t, err, names...)
	})
}

func define(b *object.ModuleBuilder) {
	change := func(name, signature string, paths int, do func(*Tree, request) error) {
		defineQuery(b, name, signature, paths, func(tr *Tree, r request) (value, error) { return object.None, do(tr, r) })
	}
	change("chdir", "path", 1, func(tr *Tree, r request) error { return tr.changeDir(r.paths[0]) })
	change("mkdir", "path, mode", 1, func(tr *Tree, r request) error { return tr.makeDir(r.paths[0], r.perm(0)) })
	change("remove", "path", 1, func(tr *Tree, r request) error { return tr.remove(r.paths[0], false) })
	change("rmdir", "path", 1, func(tr *Tree, r request) error { return tr.remove(r.paths[0], true) })
	change("rename", "src, dst", 2, func(tr *Tree, r request) error { return tr.rename(r.paths[0], r.paths[1]) })
	change("link", "src, dst", 2, func(tr *Tree, r request) error { return tr.link(r.paths[0], r.paths[1]) })
	change("symlink", "src, dst", 2, func(tr *Tree, r request) error { return tr.symlink(r.paths[0], r.paths[1]) })
	change("chmod", "path, mode", 1, func(tr *Tree, r request) error { return tr.setMode(r.paths[0], r.perm(0)) })
	change("set_times", "path, accessed, modified", 1, func(tr *Tree, r request) error {
		return tr.setTimes(r.paths[0], int64(r.numbers[0]), int64(r.numbers[1]))
	})
	defineQuery(b, "getcwd", "", 0, func(tr *Tree, _ request) (value, error) { return tr.t.NewStr(tr.cwd), nil })
	defineQuery(b, "open", "path, flags, mode", 1, openFile)
	defineQuery(b, "names", "path", 1, listNames)
	defineQuery(b, "readlink", "path", 1, readLink)
	defineQuery(b, "status", "path, follow", 1, func(tr *Tree, r request) (value, error) {
		p, err := tr.find(r.paths[0], r.numbers[0] != 0)
		if err != nil {
			return object.Nil, err
		}
		tr.settle(p.node, nil)
		return tr.status(p.node), nil
	})
	defineQuery(b, "allows", "path, mode", 1, func(tr *Tree, r request) (value, error) {
		p, err := tr.find(r.paths[0], true)
		return object.Bool(err == nil && p.node.check(r.perm(0)&7<<6) == nil), tr.t.Aborted()
	})
	b.Function("fspath", "path", func(t *thread, _ value, a []value) (value, error) { return fsPath(t, a[0]) })
	b.Function("strerror", "code, /", func(t *thread, _ value, a []value) (value, error) {
		number, err := t.ToInt(a[0])
		return t.NewStr(errno(number).Error()), err
	})
	b.Function("deny", "name, /", func(t *thread, _ value, a []value) (value, error) {
		name, err := t.StrArg(a[0], "deny() argument")
		if err != nil {
			return object.Nil, err
		}
		return object.Nil, t.Deny(capability.ControlProcess, name.String())
	})
	defineStreams(b)
	defineWatch(b)
}

// openFile refuses every way to open a file if the policy withholds the builtin.
// For one of the host's streams it returns the descriptor.
func openFile(tr *Tree, r request) (value, error) {
	if !tr.t.Config.Policy.AllowsBuiltin("open") {
		return object.Nil, tr.t.Deny(capability.CallBuiltin, "open")
	}
	h, err := tr.openAudited(r.paths[0], r.numbers[0], r.perm(1))
	if err != nil {
		return object.Nil, err
	} else if h.node.device >= inputDevice {
		return object.Int(int(h.node.device - inputDevice)), nil
	}
	return object.Ref(h), nil
}

func listNames(tr *Tree, r request) (value, error) {
	p, err := tr.find(r.paths[0], true)
	if err == nil {
		err = p.node.check(mayRead)
	}
	if err != nil {
		return object.Nil, err
	}
	names, err := tr.list(p.node)
	list := tr.t.NewList()
	for i := 0; i < len(names) && err == nil; i++ {
		err = list.Append(tr.t, tr.t.NewStr(names[i]))
	}
	return list.Value(), err
}

func readLink(tr *Tree, r request) (value, error) {
	p, err := tr.find(r.paths[0], false)
	if err != nil {
		return object.Nil, err
	} else if !p.node.isLink() {
		return object.Nil, errInvalid
	}
	target, err := tr.target(p.node)
	return tr.t.NewStr(target), err
}

// directorySize is what Linux's usual file system gives for a small directory.
const directorySize = 4096

// status returns a node's mode, number, device, count of links, size and three times.
func (tr *Tree) status(n *node) value {
	kind, device, size := 0o060000, 0, n.size()
	switch mode := n.mode; {
	case mode.IsRegular():
		kind = 0o100000
	case mode.IsDir():
		kind, size = 0o040000, max(size, directorySize)
	case n.isLink():
		kind = 0o120000
	case mode&fs.ModeNamedPipe != 0:
		kind = 0o010000
	case mode&fs.ModeSocket != 0:
		kind = 0o140000
	case mode&fs.ModeCharDevice != 0:
		kind = 0o020000
	}
	if n.mount != nil {
		device = n.mount.device
	}
	return tr.t.NewTuple(object.Int(kind|int(n.mode.Perm())), object.Int64(n.number), object.Int(device), object.Int(n.links),
		object.Int64(size), object.Int64(n.accessed), object.Int64(n.modified), object.Int64(n.changed))
}
