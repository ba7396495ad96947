package containment

import (
	"context"
	"fmt"
	"hash/maphash"
	"reflect"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"
	"unsafe"

	"github.com/capy/capy/vm/internal/object"
)

// vandalism is what a script tries on each shared object. Whatever is refused is fine.
const vandalism = `
def vandalize(x):
    class Other: pass
    attempts = [
        lambda: vars(x).clear(), lambda: vars(x).update(extra=1), lambda: x.__dict__.update(extra=1),
        lambda: repr([x]), lambda: (id(x), hash(x)), lambda: list(itertools.islice(x, 3)), lambda: x[1],
        lambda: functools.update_wrapper(x, Other), lambda: functools.total_ordering(x), lambda: dataclasses.dataclass(x),
        lambda: abc.abstractmethod(x), lambda: abc.update_abstractmethods(x), lambda: typing.final(x),
        lambda: typing.runtime_checkable(x), lambda: typing.no_type_check(x), lambda: typing.override(x),
        lambda: enum.unique(x), lambda: enum.global_enum(x), lambda: copy.deepcopy(x),
        lambda: collections.abc.Sequence.register(x), lambda: x.register(Other), lambda: isinstance(Other(), x),
        lambda: type('Sub', (x,), {}), lambda: type('Owner', (), {'member': x}), lambda: enum.Enum('Owner', {'member': x}),
        lambda: dataclasses.make_dataclass('Owner', [('member', x, x)]), lambda: decimal.setcontext(x),
    ]
    names = dir(x) if isinstance(x, type) or not callable(x) or type(x) not in vandalized else []
    vandalized.add(type(x))
    if isinstance(x, type):
        names = names[::8] + ['__name__', '__qualname__', '__bases__', '__doc__', '__annotations__', '__abstractmethods__', '__type_params__']
    for name in names + ['extra', '__class__', '__dict__']:
        for value in (1, 'a', Other, (Other,), {}):
            attempts.append(lambda name=name, value=value: setattr(x, name, value))
        attempts.append(lambda name=name: object.__setattr__(x, name, 1))
        attempts.append(lambda name=name: delattr(x, name))
    found = []
    for attempt in attempts + [lambda name=name: getattr(x, name) for name in names]:
        try:
            found.append(attempt())
        except BaseException:
            pass
    return found

vandalized = set()
`

// crawler makes calls as a script would, and follows every Go pointer in what it gets.
type crawler struct {
	*explorer
	// shared holds each shared object that was reached, with its fingerprint from then.
	shared map[value]uint64
	order  []value
	// private holds the objects that should be this run's alone, and a call that gave each.
	private map[value]call
	// current is the call whose result is being followed.
	current call
	walked  map[*object.Type]int
	polls   int
}

func newCrawler(t *testing.T) *crawler {
	c := &crawler{explorer: newExplorer(newWorld(t, 64)), shared: map[value]uint64{}, private: map[value]call{}}
	c.walked, c.polls = map[*object.Type]int{}, 2
	c.eval(vandalism)
	c.try = c.run
	for _, class := range c.classes {
		c.current = call{function: constant(class.DottedName(), class.Value())}
		c.follow(class.Value(), false)
	}
	return c
}

// TestRunsShareNothingThatChanges crawls in two runs at once, so that the race
// detector sees any write to what they share.
func TestRunsShareNothingThatChanges(t *testing.T) {
	crawlers := []*crawler{newCrawler(t), newCrawler(t)}
	var group sync.WaitGroup
	for _, c := range crawlers {
		group.Go(c.crawl)
	}
	group.Wait()
	first := crawlers[0]
	for _, v := range first.order {
		if fingerprint(v, func(value) {}) != first.shared[v] {
			t.Errorf("a shared %s changed: %.100s", v.TypeName(), first.Describe(v))
		}
	}
	for v, c := range crawlers[1].private {
		if _, both := first.private[v]; both {
			first.fault(c, "in two runs", v.TypeName())
		}
	}
	t.Logf("%d calls reached %d shared objects and %d others", first.calls, len(first.shared), len(first.private))
}

// skips leaves out most of the work in a short run, which suits the race detector.
func (c *crawler) skips() bool { return testing.Short() && c.random.IntN(16) > 0 }

func (c *crawler) crawl() {
	chosen := regexp.MustCompile(*only)
	c.explore(func(t target) {
		if !chosen.MatchString(t.function.text) || c.skips() {
			return
		}
		receivers := []*recipe{nil}
		if t.owner != nil {
			receivers = c.receivers[t.owner]
		}
		first := max(slices.IndexFunc(receivers, func(r *recipe) bool { return r == nil || !r.unusual }), 0)
		for _, taken := range c.accepted(t, t.start(receivers[first]), 1) {
			for i := 0; t.owner != nil && i < min(len(receivers), 4**depth); i++ {
				c.run(taken.with(0, receivers[i]))
			}
		}
	})
	// Each mock has left its class among the subclasses of another, and together they pass the memory limit.
	c.boot()
	c.eval(vandalism)
	vandalize, methods := expression("vandalize"), map[*object.Type]int{}
	for i := 0; i < len(c.order); i++ {
		v := c.order[i]
		if kind := v.Kind(); kind == object.KindStr || kind == object.KindDict || v.Type() == object.ObjectType {
			continue // names, namespaces and records that no script gets
		}
		if methods[v.Type()]++; v.AsType() == nil && methods[v.Type()] > 24**depth {
			continue
		}
		if c.skips() {
			continue
		}
		self := constant(fmt.Sprintf("%.80s", c.Describe(v)), v)
		c.polls = 1000
		if made := (call{function: vandalize, args: []*recipe{self}}); !c.run(made) || c.Aborted() != nil {
			c.fault(made, "unfinished", fmt.Sprint(c.Aborted()))
		}
		if c.polls = 2; methods[v.Type()] <= *depth && v.AsBuiltin() == nil {
			c.callMethods(self, v.Type())
		}
	}
}

// callMethods calls every method of a shared object, __init__ and __setstate__ among them.
func (c *crawler) callMethods(self *recipe, class *object.Type) {
	for _, base := range class.MRO() {
		for name, member := range base.Namespace().All() {
			// Object's methods are the same for all, and vandalize has tried those that write.
			if method := member.AsBuiltin(); method != nil && method.IsMethod() && base != object.ObjectType {
				t := target{function: constant(base.DottedName()+"."+name.AsStr().String(), member), parameters: method.Parameters(), maxArgs: 3}
				c.accepted(t, t.start(self), 1)
			}
		}
	}
}

func (c *crawler) run(made call) (accepted bool) {
	defer c.survive(made)
	c.calls++
	c.Release(object.Mark{})
	c.limit(newBudget(c.polls), 16<<20)
	values, err := made.operands(c.world)
	if err != nil {
		return false
	}
	result, err := c.Invoke(values[0], values[1:], made.keywords)
	if err != nil {
		return object.Catch(err, object.TypeError) == nil && object.Catch(err, object.AttributeError) == nil
	}
	c.discover(made, result, false)
	c.current = made
	for _, v := range append(values[1:min(2, len(values))], result) {
		c.follow(v, false)
	}
	return true
}

// follow records v and all that it points at.
func (c *crawler) follow(v value, isInShared bool) {
	o, ok := v.Object().(interface{ IsShared() bool })
	if !ok {
		return
	}
	if o.IsShared() {
		if _, seen := c.shared[v]; !seen {
			c.shared[v], c.order = 0, append(c.order, v)
			c.shared[v] = fingerprint(v, func(child value) { c.follow(child, true) })
		}
		return
	}
	if isInShared {
		c.fault(c.current, "not frozen", "a shared object refers to a "+v.TypeName())
	}
	if _, seen := c.private[v]; seen || isRunState(v) {
		return
	}
	c.private[v] = c.current
	var children []value
	fingerprint(v, func(child value) { children = append(children, child) })
	c.checkWalk(v, children)
	for _, child := range children {
		c.follow(child, false)
	}
}

// isRunState reports whether v is a record of the interpreter's, which leads to the whole run.
func isRunState(v value) bool {
	name := reflect.TypeOf(v.Object()).Elem().Name()
	return name == "unit" || name == "namespace" || name == "library"
}

// checkWalk fails if v points at an object that the count of live memory would miss.
func (c *crawler) checkWalk(v value, children []value) {
	if c.walked[v.Type()]++; v.Kind() != object.KindOther || c.walked[v.Type()] > 32**depth {
		return // the interpreter's own kinds have caches, which a walk empties
	}
	// A walk marks what it reaches. A thread of its own walks from v alone, and its first mark is 1.
	children = slices.DeleteFunc(slices.Clone(children), func(child value) bool {
		o, ok := child.Object().(interface{ IsShared() bool })
		return !ok || o.IsShared()
	})
	if len(children) == 0 {
		return
	}
	for _, child := range append(children, v) {
		*markOf(child) = 0
	}
	var walker object.Thread
	walker.Init(&object.Config{}, nil)
	walker.Start(context.Background(), time.Time{})
	walker.Hold(v)
	walker.LiveBytes()
	for _, child := range children {
		if *markOf(child) == 0 {
			c.fault(call{function: constant(fmt.Sprintf("%T", v.Object()), v)}, "not walked", fmt.Sprintf("a %T, in %v", child.Object(), c.current))
		}
	}
}

func markOf(v value) *uint8 {
	field, _ := reflect.TypeFor[object.Header]().FieldByName("mark")
	return (*uint8)(unsafe.Add(v.Pointer(), field.Offset))
}

// fingerprint hashes all the Go memory that belongs to an object, and reports the objects that it points at.
func fingerprint(v value, visit func(child value)) uint64 {
	if class := v.AsType(); class != nil {
		class.Slots() // builds it, which is the one change allowed
	}
	p := printer{visit: visit, seen: map[unsafe.Pointer]bool{}}
	p.hash.SetSeed(fingerprintSeed)
	p.add(reflect.ValueOf(v.Object()).Elem())
	if tuple := v.ExactTuple(); tuple != nil {
		p.add(reflect.ValueOf(tuple.Items()))
	}
	if in := v.AsInstance(); in != nil {
		for i := range reflect.ValueOf(in).Elem().FieldByName("capacity").Int() {
			p.add(reflect.ValueOf(in.Slot(int32(i))).Elem())
		}
	}
	return p.hash.Sum64()
}

var (
	fingerprintSeed = maphash.MakeSeed()
	valueType       = reflect.TypeFor[value]()
	objectType      = reflect.TypeFor[object.Object]()
	// opaque is what an object may point at without owning it.
	opaque = []string{"*object.Thread", "*meter.Meter", "*interp.Machine", "*interp.frame", "*interp.code", "*interp.instr",
		"*opcodes.Program", "*opcodes.Code", "*object.ModuleDef", "*object.Slots", "sync.Once", "*time.Location"}
)

type printer struct {
	hash  maphash.Hash
	visit func(child value)
	seen  map[unsafe.Pointer]bool
}

func (p *printer) child(v value) {
	maphash.WriteComparable(&p.hash, v)
	p.visit(v)
}

func (p *printer) add(v reflect.Value) {
	switch kind := v.Kind(); {
	case v.Type() == valueType:
		words := struct {
			p unsafe.Pointer
			n uint64
		}{v.Field(0).UnsafePointer(), v.Field(1).Uint()}
		p.child(*(*value)(unsafe.Pointer(&words)))
	case (kind == reflect.Struct || kind == reflect.Pointer) && slices.Contains(opaque, v.Type().String()):
	case kind == reflect.Struct:
		for i := range v.NumField() {
			p.add(v.Field(i))
		}
	case kind == reflect.Slice || kind == reflect.Array:
		for i := range v.Len() {
			p.add(v.Index(i))
		}
	case kind == reflect.Pointer || kind == reflect.Interface:
		p.addReference(v)
	case kind == reflect.Map:
		maphash.WriteComparable(&p.hash, v.Len())
	case kind == reflect.String:
		p.hash.WriteString(v.String())
	case kind == reflect.Bool:
		maphash.WriteComparable(&p.hash, v.Bool())
	case v.CanInt():
		maphash.WriteComparable(&p.hash, v.Int())
	case v.CanUint():
		maphash.WriteComparable(&p.hash, v.Uint())
	case v.CanFloat() || v.CanComplex():
		_, _ = fmt.Fprint(&p.hash, v)
	}
}

func (p *printer) addReference(v reflect.Value) {
	switch {
	case v.IsNil():
		p.hash.WriteString("nil")
	case v.Kind() == reflect.Interface:
		p.add(v.Elem())
	case v.Type().Implements(objectType) && v.Type().Elem().Field(0).Type.Kind() == reflect.Struct:
		p.child(object.Ref(reflect.NewAt(v.Type().Elem(), v.UnsafePointer()).Interface().(object.Object)))
	case !p.seen[v.UnsafePointer()]:
		p.seen[v.UnsafePointer()] = true
		p.add(v.Elem())
	}
}
