package capy_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tinylib/msgp/msgp"

	"github.com/capy/capy"
	"github.com/capy/capy/vm/live"
)

// openRuntime grants all that a policy can.
func openRuntime(t testing.TB, config capy.Config) *capy.Runtime {
	rules := capy.DefaultRules()
	all := []string{"*"}
	rules.Imports, rules.DunderMethods, rules.DunderAttributes, rules.AllowBuiltins, rules.ScratchFiles = all, all, all, all, true
	config.Policy = capy.NewPolicy(rules)
	return newRuntime(t, config)
}

func printed(t testing.TB, executor *capy.Executor, source string) string {
	t.Helper()
	seed := int64(7)
	result, err := executor.RunSource(t.Context(), source, capy.Options{Value: capy.NoValue, Seed: &seed})
	if err != nil {
		t.Fatalf("%v, in\n%s", err, source)
	}
	return result.Stdout
}

func savedAfter(t testing.TB, runtime *capy.Runtime, steps ...string) []byte {
	t.Helper()
	executor := runtime.NewExecutor()
	for _, source := range steps {
		printed(t, executor, source)
	}
	state, err := executor.Save(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func restoredFrom(t testing.TB, runtime *capy.Runtime, state []byte) *capy.Executor {
	t.Helper()
	executor, err := runtime.Restore(t.Context(), state, nil)
	if err != nil {
		t.Fatal(err)
	}
	return executor
}

// resealed gives a changed state the checksum that a forger would.
func resealed(state []byte) []byte {
	body := bytes.Clone(state[:max(len(state)-crc32.Size, 0)])
	return binary.BigEndian.AppendUint32(body, crc32.ChecksumIEEE(body))
}

// stateCases are pairs of steps. The second must print the same whether or not the state is saved and restored between them.
var stateCases = map[string][2]string{
	"aliases and cycles": {`
a = [1]; b = {"a": a, "again": a}; a.append(b)
t = ([],); t[0].append(t)
class Key:
    def __init__(self, name): self.name = name; self.among = frozenset([self]); self.table = {self: name}
    def __hash__(self): return hash(self.name)
    def __eq__(self, other): return self.name == other.name
k = Key("k")
def constant(): return ("a", 1)
c = constant()`,
		`print(b["a"] is b["again"] is a, a[1] is b, t[0][0] is t, Key("k") in k.among, k.table[Key("k")], constant() is c)`},
	"order and identity": {`
class Thing: pass
things = {Thing() for _ in range(20)}
numbers = set(range(0, 300, 7)); numbers -= set(range(0, 300, 21)); numbers.pop()
text, pair = "some " * 2, (1, [])
ids = [id(text), id(pair), id(len), id(int), id(Thing)]
d = dict.fromkeys("abcdefg"); del d["b"]; walk = iter(d); next(walk)`, `
numbers |= {21, 42, 1000}
print(things, numbers, numbers.pop(), ids, [id(text), id(pair), id(len), id(int), id(Thing)], id(Thing()))
del d["c"]; d["z"] = 1
print(list(walk))`},
	"generators": {`
import contextlib
def steps(n):
    total = ""
    with contextlib.suppress(KeyError):
        for i, x in enumerate((n, n + 1, n + 2)):
            try: raise ValueError(i)
            except ValueError: total += str([x, 5, max(1, (yield x))]); print(total)
    return (y for y in (yield))
def outer():
    print(list((yield from steps(3))))
g = outer(); next(g); g.send(7)
fresh = steps(1)
async def add(x): return x + 1
coroutine = add(1)`, `
print(g.send(8), g.send(9), next(fresh))
try: g.send("ab")
except StopIteration: pass
import asyncio
print(asyncio.run(coroutine))`},
	"iterators": {`
from itertools import *
import collections, re, heapq, difflib, array, csv, calendar
od = collections.OrderedDict.fromkeys("abcdefghijk"); od.move_to_end("a")
its = [iter("héllo"), iter(b"abc"), iter(range(5)), iter(range(2**70, 2**70 + 3)), reversed([1, 2, 3]), reversed("abc"), iter({1, 2, 3}),
    iter(od.items()), reversed({1: 2, 3: 4}), zip("abc", "def"), map(abs, [-1, -2]), filter(None, [1, 0, 2]), iter(memoryview(b"abc")),
    chain("ab", "cd"), islice(count(3), 4), islice(cycle("ab"), 5), repeat(1, 3), accumulate([1, 2, 3]), batched("abcde", 2), pairwise("abcd"),
    product("ab", "cd"), permutations("abc"), combinations("abcd", 2), combinations_with_replacement("ab", 2), zip_longest("a", "bcd"),
    compress("abc", [1, 0, 1]), dropwhile(bool, [1, 0, 1]), takewhile(bool, [1, 1, 0]), starmap(pow, [(2, 3), (3, 2)]), *tee("abc"),
    next(groupby("aaab"))[1], iter(collections.deque("abc")), collections.Counter("aab").elements(), re.finditer("é.", "éaébéc"),
    iter(array.array("i", [1, 2, 3])), csv.reader(["a,b", "c,d"]), heapq.merge([1, 3], [2]), calendar.Calendar().itermonthdays(2020, 2)]
for it in its: next(it)
its += [heapq.merge([1, 3], [2]), difflib.ndiff(["a"], ["b"])]`, `print([list(it) for it in its])`},
	"classes": {`
import abc, dataclasses, enum, functools, typing, collections
class Meta(type): pass
class Base(metaclass=Meta):
    __slots__ = ("x",)
    @property
    def twice(self): return 2 * self.x
    @classmethod
    def make(cls): return cls()
class B(Base):
    def __init__(self): super().__init__(); self.x = self.y = 2
class A(Base): pass
@dataclasses.dataclass(frozen=True, order=True)
class Point:
    x: int
    tags: tuple[str, ...] = dataclasses.field(default_factory=tuple)
class Color(enum.Flag):
    RED = enum.auto(); BLUE = enum.auto()
class Pair(typing.NamedTuple):
    a: int
    b: "int" = 2
class Shape(abc.ABC): pass
Shape.register(Point)
class Stack[T](list): pass
@functools.lru_cache(2)
def square(n): print("computed"); return n * n
@functools.singledispatch
def show(x): return "any"
show.register(int, lambda x: "int")
square(1), square(2), square(1)
b, points, both, stack = B.make(), {Point(1): 1}, Color.RED | Color.BLUE, Stack[int]([1])`, `
print(b.twice, vars(b), type(B), Base.__subclasses__(), points[Point(1)], Point(1) < Point(2), dataclasses.replace(Point(1), x=3), Point.__doc__)
print(both is Color(3), Pair(1)._replace(b=5), isinstance(Point(1), Shape), stack, square(3), square(1), square.cache_info(), show(1), show(""))`},
	"modules": {`
import random, decimal, sys, io, csv, math, hashlib, re, uuid, datetime, zoneinfo, zlib
random.random(); own = random.Random(1); own.gauss(0, 1); uuid.uuid4()
decimal.getcontext().prec = 5
sys.setrecursionlimit(1234); sys.set_int_max_str_digits(700); math.pi = 3; del math.e
csv.register_dialect("pipes", delimiter="|")
hashes = [hashlib.sha256(b"a"), hashlib.blake2b(b"a", key=b"k"), hashlib.sha3_256(b"a")]
match = re.search("(?P<b>b+)", "ébbc", re.I | re.M)
when = datetime.datetime(2020, 6, 1, tzinfo=zoneinfo.ZoneInfo("Europe/Paris"))
packed = zlib.compress(bytes(n * n % 61 for n in range(3000))); inflating = zlib.decompressobj(); start = inflating.decompress(packed[:50])
sys.stdout = caught = io.StringIO(); print("first")`, `
print("second"); sys.stdout = sys.__stdout__
print(caught.getvalue(), random.random(), own.gauss(0, 1), uuid.uuid4(), decimal.Decimal(1) / 3, sys.getrecursionlimit(), sys.get_int_max_str_digits())
print(math.pi, hasattr(math, "e"), csv.list_dialects(), [h.hexdigest() for h in hashes], match, match["b"], match.re, when.isoformat())
print(when.tzinfo is zoneinfo.ZoneInfo("Europe/Paris"), zlib.crc32(start + inflating.decompress(packed[50:])))`},
	"modules in Python": {`
import logging, sys, warnings, unittest.mock as mock, threading
logging.basicConfig(stream=sys.stdout, format="%(name)s %(levelname)s %(message)s")
logging.getLogger("app.db").setLevel(logging.DEBUG); logging.addLevelName(5, "TRACE")
root = logging.getLogger()
warnings.simplefilter("error", UserWarning)
m = mock.MagicMock(return_value=3); m(1, x=2)
patcher = mock.patch("os.getcwd", return_value="/elsewhere"); patcher.start()
threading.Thread(target=print).name`, `
import os
logging.getLogger("app.db").debug("seen"); logging.getLogger("app").debug("unseen")
try: warnings.warn("w")
except UserWarning: print("raised")
print(root is logging.root, logging.getLevelName(5), m(), m.call_args_list, len(m), os.getcwd(), patcher.stop(), os.getcwd(), threading.Thread().name)`},
	"exceptions": {`
def fail(): return {}["key"]
try:
    try: fail()
    except KeyError as e: raise ExceptionGroup("many", [e, OSError(2, "gone", "a.txt")]) from e
except Exception as e: kept = e; kept.add_note("a note")`, `
import traceback
print("".join(traceback.format_exception(kept)), kept.exceptions[1].filename, kept.__cause__ is kept.exceptions[0])`},
	"files": {`
import os
os.makedirs("a/b"); os.chdir("a"); os.symlink("b", "link")
out = open("b/f.txt", "w"); out.write("one\ntwo\n"); out.flush()
reading = open("link/f.txt"); reading.readline()`, `
out.write("three\n"); out.close()
print(os.getcwd(), reading.read(), sorted(os.listdir()))`},
	"finalisers": {`
class Noisy:
    def __init__(self, name): self.name = name
    def __del__(self):
        global revived
        print("del", self.name); revived = self
def cleans():
    try: yield
    finally: print("closed")
alive = Noisy("alive"); Noisy("once"); g = cleans(); next(g)`, `
del revived
print("between")
del alive, g
print("end")`},
	"typing, decimal and the rest": {`
import typing as T, decimal, fractions, struct, operator, functools, contextlib, difflib, html.parser, json, queue, io, string, statistics, datetime
A = T.TypeVar("A", bound="int"); P = T.ParamSpec("P")
class Row(T.TypedDict, total=False): a: T.Annotated[int, "m"]
class Sized(T.Protocol):
    def size(self): ...
type Table[K] = dict[K, int] | None
@contextlib.contextmanager
def tag(n): yield n
@functools.total_ordering
class Rank:
    def __lt__(self, other): return True
stack = contextlib.ExitStack(); stack.callback(print, "unwound")
parser = html.parser.HTMLParser(); parser.feed("<a")
text = io.TextIOWrapper(io.BufferedReader(io.BytesIO("é\nb\n".encode()))); text.readline(); text.tell()
kept = [T.Callable[P, A], T.Optional[A], P.args, T.NewType("N", int), decimal.Decimal("-1.50"), decimal.localcontext(prec=3).__enter__(),
    fractions.Fraction(1, 3), struct.Struct("<2h"), operator.attrgetter("a.b"), operator.methodcaller("f", 1, k=2), functools.partial(max, 1),
    statistics.NormalDist(1, 2), datetime.timedelta(-1, 5), datetime.time(1, tzinfo=datetime.timezone(datetime.timedelta(hours=1), "X")),
    t"a{1!r}b", slice(1, 2), 2**70, 1j, bytearray(b"x"), {1: 2}.items(), super(Rank, Rank())]
matcher, decoder, line = difflib.SequenceMatcher(None, "abcd", "bcde"), json.JSONDecoder(parse_int=float), queue.Queue(); line.put(1)`, `
parser.feed(" b>")
with stack, tag(1) as n: print(kept, Row.__optional_keys__, Table[str].__value__, n, Rank() >= Rank(), parser.get_starttag_text(), text.read())
print(matcher.get_opcodes(), decoder.decode("[1]"), line.get())`},
	"exec and await": {`
import asyncio
space = {}; exec("def f(): return n\nn = 4", space)
code = compile("n * 2", "<given>", "eval")
queue = asyncio.Queue(); await queue.put(1)
task = asyncio.create_task(asyncio.sleep(0, 5)); await task
from math import *
globals()["made"] = 1`, `print(space["f"](), eval(code, space), await queue.get(), await task, task.get_name(), made, floor(pi))`},
}

func TestRestoredExecutorIsTheSame(t *testing.T) {
	runtime := openRuntime(t, capy.Config{})
	for name, steps := range stateCases {
		t.Run(name, func(t *testing.T) {
			unsaved := runtime.NewExecutor()
			printed(t, unsaved, steps[0])
			want := printed(t, unsaved, steps[1])

			original := runtime.NewExecutor()
			printed(t, original, steps[0])
			fork, err := original.Fork(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			again, err := fork.Fork(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			for i, executor := range []*capy.Executor{fork, again, original} {
				if got := printed(t, executor, steps[1]); got != want || got == "" {
					t.Errorf("executor %d printed\n%s\nwant\n%s", i, got, want)
				}
			}
		})
	}
}

func TestSavingRunsNoScriptCode(t *testing.T) {
	runtime := openRuntime(t, capy.Config{})
	state := savedAfter(t, runtime, `
calls = []
def noting(name, result=None):
    def method(*args, **kwargs): calls.append(name); return result
    return method
class Meta(type): __init__ = noting("meta")
class Base(metaclass=Meta):
    __init_subclass__ = classmethod(noting("subclass"))
    __hash__, __eq__ = noting("hash", 1), noting("eq", False)
    __init__, __setattr__, __reduce_ex__, __getstate__, __set_name__, __del__ = map(noting, "abcdef")
class Derived(Base): member = Base()
kept = {Derived(): {Derived(), Derived()}, (Derived(),): 1}
calls.clear()`)
	if got := printed(t, restoredFrom(t, runtime, state), "print(calls)"); got != "[]\n" {
		t.Errorf("called %s", got)
	}
}

func TestDeepStateNeedsNoRecursion(t *testing.T) {
	runtime := newRuntime(t, capy.Config{})
	state := savedAfter(t, runtime, `
class Node: pass
head = None
for i in range(500_000):
    node = Node(); node.next = (head,); head = node
packed = list(range(100_000)); packed = [x * 1.5 for x in packed]`)
	const count = "n = 0\nwhile head: head, = head.next; n += 1\nprint(n, sum(packed))"
	if got := printed(t, restoredFrom(t, runtime, state), count); got != "500000 7499925000.0\n" {
		t.Error(got)
	}
}

func TestStateFollowsWhatIsKept(t *testing.T) {
	runtime := newRuntime(t, capy.Config{})
	const threeLines = "import json\ndef double(n): return 2 * n\nrows = [double(n) for n in range(10)]"
	small := savedAfter(t, runtime, threeLines)
	t.Logf("three lines take %d bytes", len(small))
	if len(small) >= 2000 {
		t.Errorf("three lines take %d bytes", len(small))
	}
	steps := []string{threeLines}
	for i := range 200 {
		steps = append(steps, fmt.Sprintf("def gone(): return %d\nx = [gone()] * 1000\ndel gone, x", i))
	}
	if long := savedAfter(t, runtime, steps...); !bytes.Equal(long, small) {
		t.Errorf("after 200 steps that leave nothing, the state has %d bytes in place of %d", len(long), len(small))
	}
}

func TestUnsavableIsNamed(t *testing.T) {
	executor := newRuntime(t, capy.Config{}).NewExecutor()
	printed(t, executor, `
import difflib
class Job: pass
job = Job(); job.rows = difflib.ndiff("a", "b"); next(job.rows)
plan = {"jobs": [0, job]}
del job`)
	_, err := executor.Save(t.Context(), nil)
	e, ok := errors.AsType[*capy.UnsavableError](err)
	if !ok || e.Variable != "plan" || e.Path != "plan['jobs'][1].rows" || e.Type != "generator" {
		t.Fatalf("got %#v", err)
	}
	if got := printed(t, executor, `print(list(plan["jobs"][1].rows))`); got != "['+ b']\n" {
		t.Error(got)
	}
	if _, err := executor.Save(t.Context(), nil); err != nil {
		t.Errorf("once the generator has ended: %v", err)
	}
}

type accountCodec struct{ failure error }

func newAccount(name string) (*capy.Object, error) {
	return capy.NewObject(capy.ObjectConfig{Class: "Account", Value: name, Fields: map[string]any{"name": name}})
}

func (c accountCodec) Encode(_ context.Context, o *capy.Object) ([]byte, error) {
	return []byte(o.Value().(string)), c.failure
}

func (c accountCodec) Decode(_ context.Context, data []byte) (*capy.Object, error) {
	if c.failure != nil {
		return nil, c.failure
	}
	return newAccount(string(data))
}

func TestHostObjectsGoThroughTheCodec(t *testing.T) {
	ctx, runtime := t.Context(), newRuntime(t, capy.Config{})
	executor := runtime.NewExecutor()
	account, _ := newAccount("ada")
	if err := executor.Set(ctx, "account", account); err != nil {
		t.Fatal(err)
	}
	printed(t, executor, "balances = {account: 3}")
	state, err := executor.Save(ctx, accountCodec{})
	if err != nil {
		t.Fatal(err)
	}
	restored, err := runtime.Restore(ctx, state, accountCodec{})
	if err != nil {
		t.Fatal(err)
	}
	if got := printed(t, restored, "print(account.name, balances[account], account is next(iter(balances)))"); got != "ada 3 True\n" {
		t.Error(got)
	}
	if fork, err := executor.Fork(ctx); err != nil {
		t.Error(err)
	} else if got, _ := fork.Get(ctx, "account"); got != account {
		t.Errorf("the fork has %v", got)
	}

	broken := accountCodec{errors.New("no such account")}
	for _, codec := range []capy.Codec{nil, broken} {
		_, err := executor.Save(ctx, codec)
		if e, ok := errors.AsType[*capy.UnsavableError](err); !ok || e.Variable != "account" || errors.Is(err, broken.failure) != (codec != nil) {
			t.Errorf("saving with %v: %v", codec, err)
		}
		_, err = runtime.Restore(ctx, state, codec)
		if _, ok := errors.AsType[*capy.StateError](err); !ok || errors.Is(err, broken.failure) != (codec != nil) {
			t.Errorf("restoring with %v: %v", codec, err)
		}
	}
}

func TestToolsComeFromTheRestoringRuntime(t *testing.T) {
	offering := func(answer int) *capy.Runtime {
		rules, get := capy.DefaultRules(), func() int { return answer }
		rules.ToolQuotas = map[string]int{"price": 3}
		return newRuntime(t, capy.Config{Policy: capy.NewPolicy(rules), Tools: []capy.Tool{{Name: "price", Func: get}, {Module: "shop", Name: "stock", Func: get}}})
	}
	state := savedAfter(t, offering(1), "from shop import stock\nalias = price\nprice(), price()")
	restored := restoredFrom(t, offering(2), state)
	if got := printed(t, restored, "print(alias(), stock())"); got != "2 2\n" {
		t.Error(got)
	}
	if _, err := restored.RunSource(t.Context(), "price()", capy.Options{}); !errors.As(err, new(*capy.Denial)) {
		t.Errorf("a restart renewed the quota: %v", err)
	}
	_, err := newRuntime(t, capy.Config{}).Restore(t.Context(), savedAfter(t, offering(1), "alias = price"), nil)
	if !errors.As(err, new(*capy.StateError)) || !strings.Contains(err.Error(), "the tool price") {
		t.Errorf("without the tool: %v", err)
	}
}

func TestOverlaysAreSaved(t *testing.T) {
	mounting := func(mode capy.MountMode) *capy.Runtime {
		tree := fstest.MapFS{"a.txt": {Data: []byte("one\ntwo\n")}, "b.txt": {}, "d/c.txt": {Data: []byte("c")}}
		return newRuntime(t, capy.Config{Mounts: []capy.Mount{{Path: "/data", FS: tree, Mode: mode}}})
	}
	runtime := mounting(capy.Overlay)
	state := savedAfter(t, runtime, `
import os
os.chdir("/data"); os.remove("b.txt")
open("d/c.txt", "a").write("d")
f = open("a.txt", "rb", buffering=0); f.read(4)`)
	if got := printed(t, restoredFrom(t, runtime, state), `print(os.listdir(), open("d/c.txt").read(), f.read())`); got != "['a.txt', 'd'] cd b'two\\n'\n" {
		t.Error(got)
	}
	if _, err := mounting(capy.ReadOnly).Restore(t.Context(), state, nil); !errors.As(err, new(*capy.StateError)) {
		t.Errorf("in another mode: %v", err)
	}
}

func TestRestoringAppliesThePolicy(t *testing.T) {
	rules := capy.DefaultRules()
	rules.Imports = []string{"math"}
	open, strict := openRuntime(t, capy.Config{}), newRuntime(t, capy.Config{Policy: capy.NewPolicy(rules)})
	for _, source := range []string{
		"run = eval", "import json", "from json import dumps", "from shutil import rmtree", "def f(g=globals): pass",
		"get = object.__getattribute__", "below = object.__subclasses__", "space = vars(type(lambda: 0))['__closure__']",
	} {
		if _, err := strict.Restore(t.Context(), savedAfter(t, open, source), nil); !errors.As(err, new(*capy.Denial)) {
			t.Errorf("%s: got %v", source, err)
		}
	}
	// Code is judged when it runs.
	for _, body := range []string{"return f.__closure__", "import json", "return eval('1')"} {
		restored := restoredFrom(t, strict, savedAfter(t, open, "def f(): "+body))
		if _, err := restored.RunSource(t.Context(), "f()", capy.Options{}); !errors.As(err, new(*capy.Denial)) {
			t.Errorf("%s: got %v", body, err)
		}
	}
}

// renamed returns a state in which a name has been forged.
func renamed(t *testing.T, state []byte, real, forged string) []byte {
	const lengthAt = 9
	changed := state
	for _, form := range []func(string) []byte{
		func(name string) []byte { return msgp.AppendString(nil, name) },
		func(name string) []byte { return msgp.AppendBytes(nil, []byte(name)) },
	} {
		changed = bytes.ReplaceAll(changed, form(real), form(forged))
	}
	if bytes.Equal(changed, state) {
		t.Fatalf("the state does not name %s", real)
	}
	binary.BigEndian.PutUint64(changed[lengthAt:], binary.BigEndian.Uint64(state[lengthAt:])+uint64(len(changed)-len(state)))
	return resealed(changed)
}

func TestForgedNamesAreRefused(t *testing.T) {
	runtime := newRuntime(t, capy.Config{})
	for _, c := range []struct{ source, real, forged, want string }{
		{"f = repr", "repr", "eval", "eval"},
		{"f = type.mro", "mro", "__subclasses__", "__subclasses__"},
		{"import math", "math", "_capy", "_capy is not allowed"},
		{"from math import sqrt", "math", "_capy", "_capy is not allowed"},
		{"import graphlib", "graphlib", "shutil", "shutil is not allowed"},
		{"from traceback import format_exc as f", "format_exc", "_write", "traceback._write is not allowed"},
		{"import traceback\ntraceback.format_exc = print", "format_exc", "_write", "_write has been replaced"},
		{"import traceback\ntraceback.format_exc = print", "format_exc", "getattr", "getattr has been replaced"},
	} {
		_, err := runtime.Restore(t.Context(), renamed(t, savedAfter(t, runtime, c.source), c.real, c.forged), nil)
		if !errors.As(err, new(*capy.StateError)) && !errors.As(err, new(*capy.Denial)) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", c.forged, err)
		}
	}
}

func TestRestoringAppliesTheLimits(t *testing.T) {
	roomy, limits := newRuntime(t, capy.Config{}), capy.DefaultLimits()
	limits.MaxMemory, limits.MaxOps = 4<<20, 100_000
	tight := newRuntime(t, capy.Config{Limits: &limits})
	for source, fits := range map[string]bool{
		"x = bytes(3 << 20)": true, "x = bytes(13 << 19)": false, "x = [[n] for n in range(30_000)]": true, "x = [[n] for n in range(300_000)]": false,
		"x = set(range(300_000)); x.difference_update(range(290_000)); x = [x] + [set(x) for _ in range(9)]": false,
	} {
		_, err := tight.Restore(t.Context(), savedAfter(t, roomy, source), nil)
		if fits && err != nil || !fits && !errors.As(err, new(*capy.LimitError)) {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func TestDamagedStateLeavesTheExecutor(t *testing.T) {
	runtime := newRuntime(t, capy.Config{})
	state, executor := savedAfter(t, runtime, "x = [1, 2]"), runtime.NewExecutor()
	printed(t, executor, "x = 'kept'")
	flipped, later := bytes.Clone(state), bytes.Clone(state)
	flipped[len(state)/2] ^= 1
	later[len("\x89capy\r\n")]++
	for want, damaged := range map[string][]byte{"not a state": []byte("{}"), "cut short": state[:len(state)-1], "damaged": flipped, "version 2": resealed(later)} {
		if err := executor.Restore(t.Context(), damaged, nil); !errors.As(err, new(*capy.StateError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if got := printed(t, executor, "print(x)"); got != "kept\n" {
		t.Error(got)
	}
}

// stackCodec stores a stack by its length, and knows the other objects of a stackHost by name.
type stackCodec struct {
	accountCodec
	host *stackHost
}

func (c stackCodec) EncodeLive(_ context.Context, instance live.Instance) ([]byte, error) {
	if s, ok := instance.Ref.(*stack); ok {
		return make([]byte, len(s.items)), nil
	}
	return fmt.Append(nil, instance.Class.Name, " ", instance.Ref), nil
}

func (c stackCodec) DecodeLive(_ context.Context, data []byte) (live.Instance, error) {
	switch string(data) {
	case "module stacks":
		return live.Instance{Class: c.host.module, Ref: "stacks"}, nil
	case "module <nil>":
		return live.Instance{Class: c.host.module}, nil
	case "Stack <nil>":
		return live.Instance{Class: c.host.class}, nil
	}
	c.host.kept++
	return live.Instance{Class: c.host.class, Ref: &stack{make([]any, len(data))}}, nil
}

func TestLiveObjectsGoThroughTheCodec(t *testing.T) {
	point := &live.Class{Module: "shapes", Name: "Point", Kind: live.Dataclass, Fields: []string{"x", "y"}}
	start := func() (*capy.Executor, stackCodec) {
		host := newStackHost()
		return newRuntime(t, capy.Config{
			Sharing: live.Sharing{Modules: map[string]live.Host{"stacks": host}, Exceptions: []*live.Class{{Name: "Refused"}}},
			Tools:   []capy.Tool{{Name: "origin", Func: func() any { return live.Instance{Class: point, Fields: []any{1, 2}} }}},
		}).NewExecutor(), stackCodec{host: host}
	}
	ctx := t.Context()
	first, firstCodec := start()
	printed(t, first, "p, e = origin(), Refused('no')")
	if _, err := first.Save(ctx, nil); err != nil {
		t.Errorf("data needs no codec: %v", err)
	}
	printed(t, first, "import stacks\ns = stacks.Stack(1, 2, 3); pour = s.pour")
	_, err := first.Fork(ctx)
	if e, ok := errors.AsType[*capy.UnsavableError](err); !ok || e.Path != "stacks" {
		t.Errorf("forking: %v", err)
	}
	state, err := first.Save(ctx, firstCodec)
	second, codec := start()
	if err = cmp.Or(err, second.Restore(ctx, state, codec)); err != nil {
		t.Fatal(err)
	}
	if got := printed(t, second, "print(p, type(e) is Refused, len(s), pour([]), type(stacks.Stack()) is type(s))"); got != "Point(x=1, y=2) True 3 [None, None, None] True\n" {
		t.Error(got)
	}
	if printed(t, second, "del s, pour"); codec.host.kept != 0 {
		t.Errorf("the host still keeps %d objects", codec.host.kept)
	}
}

func TestFailedImportLeavesNothingToSave(t *testing.T) {
	runtime := newRuntime(t, capy.Config{PythonPath: []fs.FS{fstest.MapFS{"broken.py": {Data: []byte("import shutil, absent")}}}})
	state := savedAfter(t, runtime, "try: import broken\nexcept ImportError: fallback = 1")
	if got := printed(t, restoredFrom(t, runtime, state), "print(fallback)"); got != "1\n" {
		t.Error(got)
	}
}

func TestAHeldToolFollowsItsName(t *testing.T) {
	runtime := openRuntime(t, capy.Config{})
	executor := runtime.NewExecutor()
	offer := func(params string, f any) {
		t.Helper()
		if err := executor.AddTools(capy.Tool{Name: "pay", Params: strings.Fields(params), Func: f}); err != nil {
			t.Fatal(err)
		}
	}
	offer("n", func(n int) int { return n })
	printed(t, executor, "held = {'pay': pay}")
	if err := executor.RemoveTools("pay"); err != nil {
		t.Fatal(err)
	}
	offer("n", func(n int) int { return -n })
	fork, err := executor.Fork(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, each := range []*capy.Executor{executor, fork} {
		if got := printed(t, each, "print(held['pay'](1), held['pay'] is pay)"); got != "-1 True\n" {
			t.Error(got)
		}
	}
	offer("a b", func(a, b int) int { return a + b })
	if _, err := executor.Save(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "changes its parameters") {
		t.Error(err)
	}
}
