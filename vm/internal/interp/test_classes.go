package interp

import (
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

// The classes of tests that a test's code defines are run by pylib/lib/_judge.py, which
// no script can import. This file hands them over, and keeps the program from changing them.

const judgeModuleName = "_judge"

var nameJudge = object.Intern("judge")

// isClassOfTests reports whether a script's class is a TestCase, or has the name Test* and a method named test*.
func isClassOfTests(name string, class *object.Type) bool {
	if class.IsShared() || class.IsFromLibrary() {
		return false
	}
	return isTestCase(class) || strings.HasPrefix(name, "Test") && hasTestMethods(class)
}

func isTestCase(class *object.Type) bool {
	return slices.ContainsFunc(class.MRO(), func(base *object.Type) bool { return base.IsFromLibrary() && base.Name() == "TestCase" })
}

func hasTestMethods(class *object.Type) bool {
	for _, base := range class.MRO() {
		if base.IsShared() || base.IsFromLibrary() {
			continue
		}
		for member := range base.Namespace().All() {
			if name := member.AsStr(); name != nil && strings.HasPrefix(name.String(), "test") {
				return true
			}
		}
	}
	return false
}

// guard keeps the program from changing a class of tests, or those of its bases that the test defined.
func (test *testRun) guard(class *object.Type) {
	test.hasClasses = true
	for _, base := range class.MRO() {
		if own := test.own[base.Name()]; !base.IsShared() && (base == class || own != nil && own.value == base.Value()) {
			base.Guard()
		}
	}
}

// decidesTests reports whether a change to class could turn a failing test into a pass.
func decidesTests(class *object.Type) bool {
	module := class.ModuleName()
	return class.IsGuarded() || class.IsFromLibrary() && strings.HasPrefix(module, "unittest") && !strings.HasPrefix(module, "unittest.mock")
}

// marksTests reports whether a new attribute of class would have its tests skipped or expected to fail.
func marksTests(class *object.Type, name *object.Str) bool {
	return (strings.HasPrefix(name.String(), "_unittest_") || name.Equal(nameGetAttr)) && decidesTests(class)
}

// mayPatch reports whether the running code is the test's own change to class. A builtin or a library
// that the test calls may be the program's choice, so what decides tests takes only a plain assignment.
func (m *Machine) mayPatch(class *object.Type) bool {
	if m.test != nil && decidesTests(class) {
		return m.isInTestCode() && m.frame.pc.op == opStoreAttr
	}
	return m.IsTesting()
}

// hidesFromLoader reports whether a global of the program's is one that unittest would take for a part of the test.
func (test *testRun) hidesFromLoader(name string, v value) bool {
	if !test.hasClasses {
		return false
	}
	class := v.AsType()
	return name == "setUpModule" || name == "tearDownModule" || name == "load_tests" ||
		class != nil && isTestCase(class)
}

// judgeClasses runs the test methods that have not run, and raises the error of the first that failed, whoever ran it.
func (m *Machine) judgeClasses() error {
	if !m.test.hasClasses && m.Imported(judgeModuleName) == nil {
		return nil
	}
	var classes []value
	for _, name := range m.test.cases {
		if v := m.test.own[name].value; !v.IsNil() && v.AsType() != nil {
			classes = append(classes, v)
		}
	}
	module, err := m.Import(judgeModuleName)
	if err != nil {
		return err
	}
	judge := libraryOf(module).globals.bound(nameJudge)
	_, err = m.Call(judge, m.Hold(m.NewTuple(classes...)))
	return err
}

func defineTestSupport(b *object.ModuleBuilder) {
	b.Function("is_testing", "", func(t *object.Thread, _ value, _ []value) (value, error) {
		return object.Bool(machineOf(t).IsTesting()), nil
	})
	b.Function("test_mentions", "name, /", func(t *object.Thread, _ value, a []value) (value, error) {
		test := machineOf(t).test
		return object.Bool(test != nil && a[0].AsStr() != nil && names(test.unit.program.public, a[0].AsStr().String())), nil
	})
	b.Function("is_unused", "cls, /", func(t *object.Thread, _ value, a []value) (value, error) {
		test := machineOf(t).test
		return object.Bool(test != nil && slices.ContainsFunc(test.cases, func(name string) bool {
			t.Spend(1)
			return test.isUnread[name] && test.own[name].value == a[0]
		})), nil
	})
	b.Function("is_from_test", "error, /", func(t *object.Thread, _ value, a []value) (value, error) {
		test, exception := machineOf(t).test, a[0].AsException()
		if test == nil || exception == nil {
			return object.False, nil
		}
		for trace := exception.Trace; trace != nil; trace = trace.Next {
			if t.Spend(1); trace.Program != test.unit.program.public {
				return object.False, nil
			}
		}
		return object.True, nil
	})
	b.Function("name_failures", "names, /", func(t *object.Thread, _ value, a []value) (value, error) {
		if test := machineOf(t).test; test != nil && a[0].AsStr() != nil {
			test.OnFailure(a[0].AsStr().String())
		}
		return object.None, nil
	})
}
