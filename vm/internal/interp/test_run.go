package interp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

// testRun is test code that runs after a program, with its globals.
//
// The program must not be able to change what the test's words mean. So the test has
// slots of its own, in front of the shared ones, for the builtins that it reads and for the
// functions, classes, modules and loop variables that it binds. The program sees what the
// test binds, but cannot bind it anew for the test.
type testRun struct {
	TestTerms
	unit        *unit
	own         map[string]*global
	loopTargets map[string]bool
	// isNamed tells those of the test's own globals that some of its code reads, whether or not that code runs.
	isNamed map[string]bool
	// cases lists the test functions and classes as they are defined, and isUnread tells those that nothing has used.
	cases    []string
	isUnread map[string]bool
	// hasClasses is set once the test has defined a class with test methods.
	hasClasses bool
}

// TestTerms is what the host says of a test.
type TestTerms struct {
	// EntryPoint is the name that the test is meant to call, or empty if that is unknown.
	EntryPoint string
	// IsImported gives the test the program's __name__, as if the two were one imported module.
	IsImported bool
	// IsInput tells the globals that the host set.
	IsInput func(name string) bool
	// OnFailure is given the names of the test functions or methods that failed, with spaces between them.
	OnFailure func(names string)
}

// RunTest is Run for test code, after the program that it tests, with a Referee set.
// At the end, it runs the test functions and classes that the code has not run.
func (m *Machine) RunTest(p *Program, terms TestTerms) (result object.Value, final bool, err error) {
	if p, err = m.withCheckpoints(p); err != nil {
		return object.Nil, false, err
	}
	defer func() {
		m.test = nil
		m.InvalidateCaches()
	}()
	m.test = &testRun{
		TestTerms: terms, unit: m.link(p, &m.globals), own: map[string]*global{}, loopTargets: map[string]bool{},
		isNamed: map[string]bool{}, isUnread: map[string]bool{},
	}
	m.Stdout = object.Nil // a stream that the program left in place could rewrite what the test prints
	if err := m.undoPatches(); err != nil {
		return object.Nil, false, err
	}
	if err := m.protectNames(p); err != nil {
		return object.Nil, false, err
	}
	return m.run(m.test.unit)
}

// IsTesting reports whether the running code is a test's, or a library that works for the test.
func (m *Machine) IsTesting() bool {
	if m.test == nil {
		return false
	}
	f := m.scriptFrame()
	return f == &m.root || f.unit == m.test.unit
}

func (m *Machine) isInTestCode() bool { return m.test != nil && m.frame.unit == m.test.unit }

// IsJudging reports whether the running frame is checking an answer with a method that is not the
// test's own. Without test code, the program's own assertions are the checks.
func (m *Machine) IsJudging(method object.Value) bool {
	if m.test == nil {
		return m.frame != &m.root && m.isAsserting(m.frame)
	}
	if !m.IsTesting() || method.Kind() != object.KindFunction {
		return m.IsTesting()
	}
	// A test that names mock.ANY means a library's object to equal everything.
	unit := asFunction(method).unit
	return unit != m.test.unit && (unit.namespace.library == nil || !names(m.test.unit.program.public, "ANY"))
}

func (m *Machine) protectNames(p *Program) error {
	uses := usesOf(p.public)
	builtins := make([]value, len(uses))
	var readBuiltins []int
	readsProgram, callsProgram := false, false
	for i, use := range uses {
		name := p.names[i]
		if use.isLoopTarget {
			m.test.loopTargets[name.String()] = true
		}
		if use.isRead && use.isBound {
			m.test.isNamed[name.String()] = true
		}
		if !use.isRead || use.isBound || m.test.IsInput(name.String()) {
			continue
		}
		if real, _ := m.runtime.predefined(name); !real.IsNil() && name.IsDunder() {
			if m.test.IsImported && name.Equal(nameName) {
				real = importedName.Value()
			}
			m.test.own[name.String()] = &global{name: name, value: real}
		} else if builtins[i] = real; !real.IsNil() {
			readBuiltins = append(readBuiltins, i)
		} else if module := m.meantModule(name, &use); !module.IsNil() {
			m.test.own[name.String()] = &global{name: name, value: module}
		} else {
			bound := m.globals.bound(name)
			readsProgram, callsProgram = true, callsProgram || bound.IsNil() || bound.AsType() == nil && bound.Type().Slots().Call != nil
		}
	}
	// A builtin's name is the program's entry point where the test would otherwise test nothing of the program's.
	isSubject := make([]bool, len(uses))
	choose := func(candidates []int) {
		for _, i := range subjectsAmong(p.public, candidates) {
			isSubject[i] = !readsProgram || !isCheckingTool(p.names[i].String())
		}
	}
	isSettled := m.test.EntryPoint != ""
	if !isSettled {
		closedAssertions(p.public, func(i int) bool { return !builtins[i].IsNil() }, choose)
	}
	if !isSettled && !callsProgram {
		slices.SortFunc(readBuiltins, func(a, b int) int { return cmp.Compare(uses[a].lastRead, uses[b].lastRead) })
		choose(readBuiltins)
	}
	for _, i := range readBuiltins {
		name := p.names[i]
		bound, isTool := m.globals.bound(name), isCheckingTool(name.String())
		if isSubject[i] || name.String() == m.test.EntryPoint || isOwnException(bound) || !isTool && isResult(bound, &uses[i]) {
			continue
		}
		m.test.own[name.String()] = &global{name: name, value: builtins[i]}
		if !isSettled && !isTool && bound.Kind() == object.KindFunction {
			m.Referee.Hidden = name.String()
		}
	}
	return m.TickBytes(len(p.public.Source))
}

// isResult reports whether what a builtin's name, such as max, is bound to is data that the test looks at.
func isResult(bound value, use *nameUse) bool {
	return !bound.IsNil() && bound.Type().Slots().Call == nil && !use.isCalled
}

// isOwnException reports whether bound is an exception class of the program's, which can catch no failed assertion.
func isOwnException(bound value) bool { return isExceptionClass(bound) && !bound.AsType().IsShared() }

// meantModule returns the module that a test means by a name which it leaves the program to import, or Nil.
func (m *Machine) meantModule(name *object.Str, use *nameUse) value {
	def, bound := m.Config.FindModule(name.String()), m.globals.bound(name)
	if use.isBare || bound.IsNil() || !m.Config.Policy.AllowsImport(name.String()) {
		return object.Nil
	}
	if def == nil {
		return m.meantLibrary(name, use)
	}
	if bound == def.Shared(name) || !def.HasAll(use.members) { // as in "from datetime import datetime"
		return object.Nil
	}
	module, _ := m.Import(name.String())
	return module
}

// meantLibrary is meantModule for a module that is written in Python.
func (m *Machine) meantLibrary(name *object.Str, use *nameUse) value {
	if !m.HasModuleBody(name.String()) {
		return object.Nil
	}
	module, err := m.Import(name.String())
	if l := libraryOf(module); err != nil || l == nil || l.shown(name) == m.globals.bound(name) ||
		slices.ContainsFunc(use.members, func(member string) bool { return l.shown(object.NewName(member)).IsNil() }) {
		return object.Nil
	}
	return module
}

// bind records what the test stores in a global, or Nil. It returns the slot that its instruction should remember.
func (test *testRun) bind(name *object.Str, v value, shared *global) *global {
	text, kind := name.String(), v.Kind()
	isDefinition := kind == object.KindFunction || kind == object.KindType || kind == object.KindModule || kind == object.KindBuiltin
	own := test.own[text]
	if !isDefinition && !test.loopTargets[text] {
		if own != nil {
			own.value = object.Nil
		}
		return shared
	}
	if own == nil {
		own = &global{name: name}
		test.own[text] = own
	}
	own.value = v
	if kind == object.KindType && isClassOfTests(text, v.AsType()) {
		test.guard(v.AsType())
	} else if kind != object.KindFunction || asFunction(v).unit != test.unit || !strings.HasPrefix(text, "test_") {
		return own
	}
	if _, isListed := test.isUnread[text]; !isListed {
		test.cases = append(test.cases, text)
	}
	test.isUnread[text] = true
	return nil // so that the first read comes to lookUp
}

// lookUp returns the test's own slot for a name, if that has a value.
func (test *testRun) lookUp(name *object.Str) *global {
	own := test.own[name.String()]
	if own == nil || own.value.IsNil() {
		return nil
	}
	if test.isUnread[name.String()] {
		test.isUnread[name.String()] = false
	}
	return own
}

func (test *testRun) walk(w *object.Walker) {
	object.Visit(w, test.unit)
	for _, name := range test.unit.program.names { // in an order that repeats
		if own := test.own[name.String()]; own != nil {
			w.Value(own.value)
		}
	}
}

// callUnreadTests runs the test functions and classes that nothing has used. A function that other
// code names may be a helper, so it waits until that code has had its turn to use it.
func (m *Machine) callUnreadTests() error {
	if err := m.callUnreadFunctions(false); err != nil {
		return err
	}
	if err := m.judgeClasses(); err != nil {
		return err
	}
	return m.callUnreadFunctions(true)
}

func (m *Machine) callUnreadFunctions(areNamed bool) error {
	for _, name := range m.test.cases {
		if !m.test.isUnread[name] || m.test.isNamed[name] != areNamed {
			continue
		}
		if err := m.callTest(name, m.test.own[name].value); err != nil {
			m.test.OnFailure(name)
			return err
		}
	}
	return nil
}

func (m *Machine) callTest(name string, test value) error {
	if test.Kind() != object.KindFunction {
		return nil
	}
	function := asFunction(test)
	if code := function.code; code.isResumable {
		return m.Unsupported("running the generator or coroutine " + name + " as a test")
	} else if code.public.Positional > len(function.defaults) {
		return m.Unsupported("supplying the parameters of " + name)
	}
	_, err := m.Call(test)
	return err
}
