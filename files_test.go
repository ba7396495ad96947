package capy_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
)

func scratchConfig() capy.Config {
	rules := capy.DefaultRules()
	rules.ScratchFiles = true
	return capy.Config{Policy: capy.NewPolicy(rules)}
}

// failsWith is Python that defines fails(code, function, *args), which asserts an error number.
const failsWith = `import errno, os, pathlib, shutil
def fails(code, function, *args):
    try: function(*args)
    except OSError as e: assert errno.errorcode[e.errno] == code, (args, e)
    else: assert False, args
def read(name): return open(name).read()
`

func runWithFiles(t *testing.T, runtime *capy.Runtime, source string) capy.Result {
	t.Helper()
	result, err := runtime.RunSource(t.Context(), failsWith+source, capy.Options{ReturnFiles: true})
	if e, ok := errors.AsType[*capy.Exception](err); ok {
		t.Fatal(e.Traceback)
	} else if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestFilesNeedAGrant(t *testing.T) {
	all, rules := []string{capability.All}, capy.DefaultRules()
	rules.Imports, rules.AllowBuiltins = all, all
	plain, granted := newRuntime(t, capy.Config{}), newRuntime(t, capy.Config{Policy: capy.NewPolicy(rules)})
	for _, source := range []string{"open('a', 'w')", "import os", "import os.path", "import pathlib", "import _files", "import _fileio"} {
		if _, err := plain.RunSource(t.Context(), source, capy.Options{}); !errors.As(err, new(*capy.Denial)) {
			t.Errorf("%s: %v", source, err)
		}
		if _, err := granted.RunSource(t.Context(), source, capy.Options{}); !errors.As(err, new(*capy.UnsupportedError)) {
			t.Errorf("%s, with every other grant: %v", source, err)
		}
	}
	if _, err := plain.RunSource(t.Context(), "", capy.Options{Files: map[string][]byte{"a": nil}}); !errors.As(err, new(*capy.InputError)) {
		t.Error(err)
	}
}

func TestWhatFilesDoNotGrant(t *testing.T) {
	all, rules := []string{capability.All}, capy.DefaultRules()
	rules.Imports, rules.AllowBuiltins, rules.DenyBuiltins, rules.ScratchFiles = all, all, []string{"open"}, true
	runtime := newRuntime(t, capy.Config{Policy: capy.NewPolicy(rules)})
	for call, want := range map[string]string{
		"os.system('true')": "Forbidden access to function: system", "os.popen('true')": "Forbidden access to function: popen",
		"os.fork()": "Forbidden access to function: fork", "os.execvp('true', [])": "Forbidden access to function: execvp",
		"pathlib.Path('a').write_text('')": "Forbidden function evaluation: 'open'", "os.open('a', 0)": "Forbidden function evaluation: 'open'",
	} {
		_, err := runtime.RunSource(t.Context(), "import os, pathlib\ntry: "+call+"\nexcept BaseException: pass", capy.Options{})
		if !errors.As(err, new(*capy.Denial)) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: %v", call, err)
		}
	}
	for _, source := range []string{"import _files", "import os._status", "import os\nos.getlogin()", "import os\nos.stat('.', dir_fd=3)"} {
		if _, err := runtime.RunSource(t.Context(), source, capy.Options{}); err == nil || errors.As(err, new(*capy.InternalError)) {
			t.Errorf("%s: %v", source, err)
		}
	}
	t.Setenv("CAPY_TEST_VARIABLE", "1")
	t.Setenv("USER", "host")
	for range 2 {
		runWithFiles(t, runtime, "assert not {'A', 'CAPY_TEST_VARIABLE'} & {*os.environ} and os.listdir() == []\n"+
			"assert os.environ['USER'] == 'user'\nos.environ['A'] = '1'\nos.mkdir('d')")
	}
}

func TestFilesCountAsMemory(t *testing.T) {
	config, limits := scratchConfig(), capy.DefaultLimits()
	limits.MaxMemory = 4 << 20
	config.Limits, config.Mounts = &limits, []capy.Mount{{Path: "/m", Mode: capy.Overlay, FS: fstest.MapFS{"big": {Data: make([]byte, 8<<20)}}}}
	runtime := newRuntime(t, config)
	for _, source := range []string{
		"for i in range(99): open(str(i), 'wb').write(bytes(1 << 18))", "open('a', 'wb').truncate(1 << 40)",
		"for i in range(1 << 20): os.mkdir(str(i))", "open('/m/big', 'a')", "open('/m/big').read()",
		"for d in map(str, range(99)):\n os.mkdir(d)\n for i in range(2000): os.mkdir(f'{d}/{i}')\n for i in range(1999): os.rmdir(f'{d}/{i}')",
		"kept = []\nfor i in range(99): f = open('a', 'wb'); os.remove('a'); f.write(bytes(1 << 18)); kept.append(f)",
	} {
		_, err := runtime.RunSource(t.Context(), "import os\n"+source, capy.Options{})
		if limit, ok := errors.AsType[*capy.LimitError](err); !ok || limit.Kind != capability.Memory {
			t.Errorf("%s: %v", source, err)
		}
	}
	runWithFiles(t, runtime, `
for i in range(99): open('a', 'wb').write(bytes(1 << 18)); os.remove('a')
big = open('/m/big', 'rb')
assert sum(map(len, iter(lambda: big.read(1 << 16), b''))) == 8 << 20`)
}

// inOrder has files that can only be read from start to end, as those of an archive.
type inOrder struct{ fstest.MapFS }

func (f inOrder) Open(name string) (fs.File, error) {
	file, err := f.MapFS.Open(name)
	return struct{ fs.File }{file}, err
}

func TestAnOverlayIsTheRunsOwn(t *testing.T) {
	tree := inOrder{fstest.MapFS{"d/a": {Data: []byte("abc")}, "d/e/b": {Data: []byte("b")}, "c": {}}}
	runtime := newRuntime(t, capy.Config{Mounts: []capy.Mount{{Path: "/m", FS: tree, Mode: capy.Overlay}, {Path: "/work/r", FS: tree}}})
	for range 2 {
		result := runWithFiles(t, runtime, `
f = open('r/d/a', 'rb', 0)
assert (f.seek(2), f.read(), f.seek(1), f.read(1)) == (2, b'c', 1, b'b')
for call in (open, 'r/c', 'w'), (os.remove, 'r/c'), (os.mkdir, 'r/n'), (os.rename, 'r/c', 'r/n'), (os.chmod, 'r/c', 0), (os.utime, 'r/c'):
    fails('EROFS', *call)
os.chdir('/m')
open('d/a', 'a').write('d')
fails('ENOTEMPTY', os.rmdir, 'd/e')
os.rename('d/e/b', 'd/e/b2'), os.rename('d', 'moved'), os.remove('c'), os.mkdir('d')
assert (os.listdir(), os.listdir('d'), os.listdir('moved/e'), read('moved/e/b2')) == (['d', 'moved'], [], ['b2'], 'b')
shutil.move('moved/e', '/tmp')`)
		if diff := cmp.Diff(map[string][]byte{"/m/moved/a": []byte("abcd"), "/tmp/e/b2": []byte("b")}, result.Files); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAnExecutorKeepsFilesAndOpensAreAudited(t *testing.T) {
	var opens []string
	config := scratchConfig()
	config.Audit = func(_ context.Context, e capy.Event) {
		if e.Kind == capy.Opened {
			opens = append(opens, e.Mode+" "+e.Name)
		}
	}
	executor := newRuntime(t, config).NewExecutor()
	if err := executor.WriteFile(t.Context(), "in/a", []byte("one")); err != nil {
		t.Fatal(err)
	}
	for _, step := range []string{"import os\nos.symlink('in/a', 'l')\nf = open('/tmp/../work/b', 'w')", "f.write(open('l').read())"} {
		if _, err := executor.RunSource(t.Context(), step, capy.Options{}); err != nil {
			t.Fatal(err)
		}
	}
	_, failure := executor.RunSource(t.Context(), "open('no/such', 'r+')", capy.Options{})
	data, err := executor.ReadFile(t.Context(), "b")
	names, _ := executor.FileNames(t.Context())
	if failure == nil || err != nil || string(data) != "one" || strings.Join(names, " ") != "/work/b /work/in/a" {
		t.Errorf("%v, %v, %q, %q", failure, err, data, names)
	}
	if diff := cmp.Diff([]string{"write /work/b", "read /work/in/a", "update /work/no/such"}, opens); diff != "" {
		t.Error(diff)
	}
	if err := executor.Reset(); err != nil {
		t.Fatal(err)
	}
	if _, err := executor.ReadFile(t.Context(), "b"); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
}

func TestWrongMountsAreRefused(t *testing.T) {
	tree := fstest.MapFS{}
	for _, mounts := range [][]capy.Mount{
		{{Path: "/", FS: tree}}, {{Path: "a", FS: tree}}, {{Path: "/a/..", FS: tree}}, {{Path: "/a"}}, {{Path: "/a", FS: tree, Mode: "w"}},
		{{Path: "/a", FS: tree, Mode: capy.WriteThrough}}, {{Path: "/a/b", FS: tree}, {Path: "/a", FS: tree}},
	} {
		if _, err := capy.New(capy.Config{Mounts: mounts}); err == nil {
			t.Errorf("%v", mounts)
		}
	}
}

func TestDevices(t *testing.T) {
	result, err := newRuntime(t, scratchConfig()).RunSource(t.Context(), failsWith+`
with open(os.devnull, 'w') as null: print('lost', file=null)
with open(os.devnull, 'a+b') as null: assert (null.write(b'xy'), null.seek(5), null.read()) == (2, 0, b'')
assert read(os.devnull) == '' and os.path.exists('/dev/stdin') and not os.path.isfile(os.devnull)
with open('/dev/stdout', 'w') as out: out.write(read('/dev/stdin'))
os.write(os.open('/dev/../dev/stderr', os.O_WRONLY), b'oh')
fails('EBUSY', os.remove, os.devnull), fails('ENOENT', read, '/dev/zero')
print('end')`, capy.Options{Stdin: strings.NewReader("in\n"), ReturnFiles: true})
	if err != nil || result.Stdout != "in\nend\n" || result.Stderr != "oh" || len(result.Files) != 0 {
		t.Errorf("%+v, %v", result, err)
	}
}

func TestAskingForFilesWithoutAGrantNamesOne(t *testing.T) {
	_, err := newRuntime(t, capy.Config{}).RunSource(t.Context(), "1", capy.Options{ReturnFiles: true})
	if err == nil || !strings.Contains(err.Error(), `"files": {}`) {
		t.Error(err)
	}
}

func TestASmallWriteGoesStraightToTheFile(t *testing.T) {
	const source = `
f = open("log", "w")
for _ in range(100_000): f.write("x\n")
seen = []
f.buffer.raw.write = lambda data: seen.append(data) or len(data)
f.write("y")
f.buffer.raw.close()
try: f.write("z")
except ValueError: seen.append("closed")
assert seen == [b"y", "closed"] and len(read("log")) == 200_000
`
	if ops := runWithFiles(t, newRuntime(t, scratchConfig()), source).Ops; ops > 100_000*40 {
		t.Errorf("100,000 writes took %d operations", ops)
	}
}

func TestWhatIsNotFlushedIsWrittenWhenAStepEnds(t *testing.T) {
	config, limits := scratchConfig(), capy.DefaultLimits()
	limits.MaxOps, config.Limits = 1e6, &limits
	executor := newRuntime(t, config).NewExecutor()
	for _, ending := range []string{"pass", "1 / 0", "import socket", "while True: pass"} {
		result, _ := executor.RunSource(t.Context(), "f = open('a', 'w')\nf.write('late')\nprint(len(open('a').read()))\n"+ending, capy.Options{})
		if data, err := executor.ReadFile(t.Context(), "a"); result.Stdout != "0\n" || string(data) != "late" {
			t.Errorf("%s: %q, %q, %v", ending, result.Stdout, data, err)
		}
	}
	if got := runWithFiles(t, newRuntime(t, config), "f = open('a', 'w')\nf.write('late')").Files["/work/a"]; string(got) != "late" {
		t.Errorf("%q", got)
	}
}

func TestLookingForDroppedFilesIsRationed(t *testing.T) {
	const source = `
heap = [[i] for i in range(200_000)]
for i in range(200):
    open("a", "w").write(str(i))
    assert read("a") == str(i)
`
	if ops := runWithFiles(t, newRuntime(t, scratchConfig()), source).Ops; ops > 8e6 {
		t.Errorf("it took %d operations", ops)
	}
}

func TestAProgramThatIsNotFoundIsAGap(t *testing.T) {
	result := runWithFiles(t, newRuntime(t, scratchConfig()), "assert shutil.which('a', path='.') is shutil.which('ls') is None")
	if diff := cmp.Diff([]string{"finding the program ls"}, result.Unsupported); diff != "" {
		t.Error(diff)
	}
}

// The host's files are closed between steps, and their old names may have gone to others.
func TestOpenFileOfAMountIsNeverTakenForAnother(t *testing.T) {
	const start = "import os\nos.chdir('/data')\nos.mkdir('d')\nf = open('d/a', 'w+')\nf.write('old')\ndef put(name): open(name, 'w').write('NEW')"
	const end = `
try: f.write('+'); f.seek(0); print(f.read())
except OSError as e: print(e.strerror)
print(open('d/a').read())`
	for change, want := range map[string]string{
		"os.rename('d/a', 'b'); put('d/a')":                        "old+\nNEW\n",
		"f.tell(); os.rename('d', 'e'); os.mkdir('d'); put('d/a')": "old+\nNEW\n",
		"os.rename('d/a', 'b'); os.rename('b', 'd/a')":             "old+\nold+\n",
		"put('b'); os.replace('b', 'd/a')":                         "Stale file handle\nNEW\n",
		"os.remove('d/a'); put('d/a')":                             "Stale file handle\nNEW\n",
	} {
		for _, forks := range []bool{false, true} {
			root := must(os.OpenRoot(t.TempDir()))
			defer func() { _ = root.Close() }()
			mounts := []capy.Mount{{Path: "/data", FS: capy.RootFS(root), Mode: capy.WriteThrough}}
			executor, got := openRuntime(t, capy.Config{Mounts: mounts}).NewExecutor(), ""
			for _, step := range []string{start, change, end} {
				if got = printed(t, executor, step); forks {
					executor = must(executor.Fork(t.Context()))
				}
			}
			if got != want {
				t.Errorf("%s, with forks %v: %q", change, forks, got)
			}
		}
	}
}
