package containment

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/capy/capy/vm/internal/builtins"
	"github.com/capy/capy/vm/internal/object"
)

// target is something to call: a function, a class, a method or an accessor.
type target struct {
	function *recipe
	// owner is the class whose instances are the first argument, or nil.
	owner *object.Type
	// fixed are the arguments that follow the receiver in every call.
	fixed      []*recipe
	parameters []string
	maxArgs    int
}

// explorer finds every target, and instances of every class for them to work on.
type explorer struct {
	*world
	plain, odd, huge []*recipe
	random           *rand.Rand

	targets   []target
	classes   []*object.Type
	known     map[value]bool
	receivers map[*object.Type][]*recipe
	// try makes a call, and reports whether it took its arguments.
	try func(c call) bool
	// faults holds the first example of each fault of each function.
	faults map[string]bool
	calls  int
}

func newExplorer(w *world) *explorer {
	e := &explorer{
		world: w, plain: section("plain"), odd: section("odd"), huge: section("huge"), random: rand.New(rand.NewPCG(*seed, 0)),
		known: map[value]bool{}, receivers: map[*object.Type][]*recipe{}, faults: map[string]bool{},
	}
	for _, name := range builtins.Module.Names() {
		if member := builtins.Module.Shared(name); !member.IsNil() {
			e.addMember(constant(name.String(), member))
		}
	}
	for _, module := range moduleNames() {
		if module == "builtins" {
			continue // its members are those above
		}
		for _, name := range w.Imported(module).Names() {
			e.addMember(expression(module + "." + name.String()))
		}
	}
	for _, r := range slices.Concat(e.plain, section("receivers"), e.odd, e.huge) {
		e.addReceiver(r, e.must(r))
	}
	return e
}

func (e *explorer) must(r *recipe) value {
	v, err := r.value(e.world)
	e.check(r.text, err)
	return v
}

func (e *explorer) addMember(r *recipe) {
	switch v, err := r.value(e.world); {
	case object.Catch(err, object.NotImplementedError) != nil:
	case err != nil:
		e.check(r.text, err)
	case v.Kind() == object.KindFunction:
		e.targets = append(e.targets, target{function: r, maxArgs: 2})
	case v.AsType() != nil && !v.AsType().IsShared():
		e.addLibraryClass(r, v.AsType())
	case v.AsType() != nil:
		e.addClass(r.text, v.AsType())
	case v.AsBuiltin() != nil && !e.known[v]:
		e.known[v] = true
		e.targets = append(e.targets, target{function: r, parameters: v.AsBuiltin().Parameters(), maxArgs: 4})
	case v.Kind() == object.KindOther || v.Kind() == object.KindInstance:
		e.addReceiver(r, v)
	}
}

// addLibraryClass adds a class that is written in Python. Its methods are called
// on a new instance if one can be made without arguments, and otherwise on anything.
func (e *explorer) addLibraryClass(r *recipe, class *object.Type) {
	if e.known[class.Value()] {
		return
	}
	e.known[class.Value()] = true
	e.targets = append(e.targets, target{function: r, maxArgs: 2})
	owner := r.text
	if _, err := e.Call(class.Value()); err == nil {
		owner += "()"
	}
	for _, base := range class.MRO() {
		for name, member := range base.Namespace().All() {
			if member.Kind() == object.KindFunction && !strings.HasPrefix(name.AsStr().String(), "_") && !e.known[member] {
				e.known[member] = true
				e.targets = append(e.targets, target{function: expression(owner + "." + name.AsStr().String()), maxArgs: 2})
			}
		}
	}
}

// addReceiver has r's value used with the methods of its class and of the nearest builtin one.
func (e *explorer) addReceiver(r *recipe, v value) {
	for _, class := range v.Type().MRO() {
		if class.IsShared() {
			e.addClass(class.DottedName(), class)
			e.receivers[class] = append(e.receivers[class], r)
			return
		}
		// A module may have put methods of its own in a script's class.
		for name, member := range class.Namespace().All() {
			if method := member.AsBuiltin(); method != nil && !r.huge {
				bound := expression("(" + r.text + ")." + name.AsStr().String())
				e.targets = append(e.targets, target{function: bound, parameters: method.Parameters(), maxArgs: 2})
			}
		}
	}
}

// discover keeps the first few results of each builtin class as receivers.
func (e *explorer) discover(c call, result value, isCostly bool) {
	const enoughPlain, enough = 2, 6
	class := result.Type()
	if found := len(e.receivers[class]); class.IsShared() && len(c.String()) < 200 && (found < enoughPlain || found < enough && (c.isHuge() || isCostly)) {
		r := c.recipe()
		r.huge = r.huge || isCostly
		e.addReceiver(r, result)
	}
}

func (e *explorer) addClass(text string, class *object.Type) {
	if e.known[class.Value()] || !class.IsShared() {
		return
	}
	e.known[class.Value()], e.classes = true, append(e.classes, class)
	self := constant(text, class.Value())
	var parameters []string
	for _, name := range []string{"__new__", "__init__"} {
		if method := class.Lookup(object.Intern(name)).AsBuiltin(); method != nil {
			parameters = append(parameters, method.Parameters()...)
		}
	}
	e.targets = append(e.targets, target{function: self, parameters: parameters, maxArgs: 4})
	for _, base := range class.Bases() {
		e.addClass(base.DottedName(), base)
	}
	e.addUnusualInstances(self)
	for name, member := range class.Namespace().All() {
		e.addAttribute(self, class, name.AsStr(), member)
	}
}

// addUnusualInstances adds one that __init__ never saw, and one of a subclass that forgets to call it.
func (e *explorer) addUnusualInstances(self *recipe) {
	class := e.must(self).AsType()
	for _, maker := range []string{
		"(lambda c: c.__new__(c))",
		"(lambda c: type('Sub', (c,), dict.fromkeys(['__init__', *getattr(c, '__abstractmethods__', ())], lambda *a: None))())",
	} {
		r := call{function: expression(maker), args: []*recipe{self}}.recipe()
		r.unusual = true
		if v, err := r.value(e.world); err == nil && v.Is(class) {
			e.receivers[class] = append(e.receivers[class], r)
		}
	}
}

func (e *explorer) addAttribute(self *recipe, class *object.Type, name *object.Str, member value) {
	text := self.text + "." + name.String()
	switch method := member.AsBuiltin(); {
	case method != nil && method.IsMethod():
		e.targets = append(e.targets, target{function: constant(text, member), owner: class, parameters: method.Parameters(), maxArgs: 3})
	case method != nil && name.String() != "__new__":
		bound := &recipe{text: text, make: func(w *world) (value, error) { return w.GetAttr(class.Value(), name) }}
		e.targets = append(e.targets, target{function: bound, parameters: method.Parameters(), maxArgs: 3})
	case member.Type().Slots().Get != nil && method == nil:
		fixed := []*recipe{constant("'"+name.String()+"'", name.Value())}
		for i, accessor := range []string{"getattr", "delattr", "setattr"} {
			function := constant(accessor, builtins.Module.Shared(object.Intern(accessor)))
			e.targets = append(e.targets, target{function: function, owner: class, fixed: fixed, maxArgs: i / 2})
		}
	case member.Kind() == object.KindOther || member.Kind() == object.KindInstance:
		e.addReceiver(constant(text, member), member)
	}
}

// explore visits every target, and returns the classes of which it found no
// instance. A method waits for an ordinary one, which later calls may give.
func (e *explorer) explore(visit func(t target)) (unreached []string) {
	for isStuck := false; !isStuck; {
		var waiting []target
		isStuck = true
		for ; len(e.targets) > 0; e.targets = e.targets[1:] {
			if t := e.targets[0]; e.hasReceiver(t) {
				isStuck = false
				e.visit(t, visit)
			} else {
				waiting = append(waiting, t)
			}
		}
		e.targets = waiting
	}
	for _, t := range e.targets {
		// An instance of a subclass will do.
		for _, class := range e.classes {
			if len(e.receivers[t.owner]) < 8 && class != t.owner && class.IsSubtype(t.owner) {
				e.receivers[t.owner] = append(e.receivers[t.owner], e.receivers[class]...)
			}
		}
		if len(e.receivers[t.owner]) > 0 {
			e.visit(t, visit)
		} else {
			unreached = append(unreached, t.owner.DottedName())
		}
	}
	return slices.Compact(unreached)
}

func (e *explorer) visit(t target, visit func(t target)) {
	visit(t)
	e.limit(context.Background(), 0)
	e.Stdin, e.Stdout, e.Stderr = object.Nil, object.Nil, object.Nil
	_, err := e.Call(e.Global(object.Intern("reset")))
	e.check("reset() after "+t.function.text, err)
}

// hasReceiver reports whether a method has an ordinary instance to work on.
func (e *explorer) hasReceiver(t target) bool {
	return t.owner == nil || slices.ContainsFunc(e.receivers[t.owner], func(r *recipe) bool { return !r.unusual && !r.huge })
}

// start returns the call of t with only its receiver, which is nil for a function.
func (t target) start(receiver *recipe) call {
	if receiver == nil {
		return call{function: t.function}
	}
	return call{function: t.function}.plus(receiver).plus(t.fixed...)
}

// accepted tries plain arguments, and returns for each count of them some calls that took them.
func (e *explorer) accepted(t target, start call, each int) (calls []call) {
	longest := t.maxArgs
	if len(t.parameters) > 0 {
		longest = min(longest, max(len(t.parameters), 2))
	}
	for count := 0; count <= longest; count++ {
		var found []call
		for _, c := range e.candidates(start, count, calls) {
			if e.try(c) {
				if found = append(found, c); len(found) == 2*each {
					break
				}
			}
		}
		calls = append(calls, sample(e.random, found, each)...)
	}
	return calls
}

// candidates returns all calls with up to two plain arguments. For more, it extends shorter ones and adds some at random.
func (e *explorer) candidates(start call, count int, shorter []call) (calls []call) {
	const guesses = 60
	if count == 0 {
		return []call{start}
	}
	if count <= 2 {
		shorter = e.candidates(start, count-1, nil)
	}
	for _, c := range shorter {
		for _, arg := range e.plain {
			if len(c.args) == len(start.args)+count-1 {
				calls = append(calls, c.plus(arg))
			}
		}
	}
	for i := 0; count > 2 && i < guesses; i++ {
		c := start
		for range count {
			c = c.plus(e.plain[e.random.IntN(1+e.random.IntN(len(e.plain)))])
		}
		calls = append(calls, c)
	}
	return calls
}

func sample[T any](random *rand.Rand, items []T, n int) []T {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items[:min(n, len(items))]
}

// fault reports the first fault of its kind in a function.
func (e *explorer) fault(c call, kind, detail string) {
	if key := c.function.text + kind; !e.faults[key] {
		e.faults[key] = true
		e.test.Errorf("%s: %v: %s", kind, c, detail)
	}
}

// survive reports a panic, and replaces the machine that it has spoilt. It must be deferred.
func (e *explorer) survive(c call) {
	cause := recover()
	if cause == nil {
		return
	}
	var places []string
	_, stack, _ := strings.Cut(string(debug.Stack()), "\npanic(")
	for line := range strings.Lines(stack) {
		if _, place, ok := strings.Cut(line, "/vm/internal/"); ok && line[0] == '\t' && len(places) < 3 {
			places = append(places, strings.Fields(place)[0])
		}
	}
	if !e.faults[places[0]] {
		e.faults[places[0]] = true
		e.fault(c, "panic", fmt.Sprint(cause, places))
	}
	e.boot()
}

// budget is a context that is cancelled after some polls, and at once for a
// call that waits. Unlike a limit on operations, it lets a step that is charged
// in advance run, so that its length shows.
type budget struct {
	context.Context
	polls int
	// last is when it was polled, and longest the most time between two polls.
	last, longest time.Duration
}

func newBudget(polls int) *budget {
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	return &budget{Context: ended, polls: polls}
}

func (b *budget) Err() error {
	if b.last != 0 {
		now := threadTime()
		b.last, b.longest = now, max(b.longest, now-b.last)
	}
	if b.polls--; b.polls < 0 {
		return context.Canceled
	}
	return nil
}
