package capy_test

import (
	"errors"
	"testing"

	"github.com/capy/capy"
)

const testingPrelude = `
import doctest, functools, inspect, unittest
from unittest import mock
class C:
    def __init__(self): pass
    def __len__(self): return 0
def f(): pass
def example(source): doctest.run_docstring_examples(">>> " + source, {"f": f, "C": C})
`

func TestTestingModulesKeepToThePolicy(t *testing.T) {
	runtime := runtimeWith(t, capy.DefaultRules())
	for source, name := range map[string]string{
		`mock.patch.object(C, "__len__").start()`:                              "__len__",
		`mock.patch("__main__.f.__code__").start()`:                            "__code__",
		`mock.patch("__main__.C.__base__.x", create=True).start()`:             "__base__",
		`mock.patch.multiple(f, __defaults__=()).start()`:                      "__defaults__",
		`mock.patch.dict("__main__.f.__dict__").start()`:                       "__dict__",
		`mock.patch("builtins.eval").start()`:                                  "eval",
		`mock.patch("subprocess.run").start()`:                                 "subprocess",
		`mock.Mock(**{"__class__.x": 1})`:                                      "__class__",
		`mock.MagicMock().configure_mock(__len__=f)`:                           "__len__",
		`getattr(mock.Mock(wraps=f), "__code__")`:                              "__code__",
		`mock.create_autospec(C)._mock.make_attribute("__base__")`:             "__base__",
		`mock.Mock(side_effect=getattr)(f, "__code__")`:                        "__code__",
		`mock.Mock(wraps=vars)(C)`:                                             "__dict__",
		"def __hidden__(): pass\nmock.Mock(side_effect=__hidden__)()":          "__hidden__",
		`inspect.getmembers(C)`:                                                "__class__",
		`inspect.getmembers(C, lambda member: False)`:                          "__class__",
		`inspect.getmembers(C, inspect.isfunction)`:                            "__init__",
		`inspect.getmembers_static(C())`:                                       "__class__",
		`inspect.getattr_static(C, "__len__")`:                                 "__len__",
		`inspect.unwrap(functools.wraps(f)(lambda: 0))`:                        "__wrapped__",
		"def g(a: 'f.__code__'): pass\ninspect.signature(g, eval_str=True)":    "__code__",
		`example("f.__code__")`:                                                "__code__",
		`example("C().__len__()")`:                                             "__len__",
		`example("for _ in [1]: getattr(f, '__code__')")`:                      "__code__",
		`example("eval('1')")`:                                                 "eval",
		`unittest.TestCase("__init_subclass__")`:                               "__init_subclass__",
		`unittest.TestCase().assertRaises(KeyError, getattr, f, "__code__")`:   "__code__",
		`unittest.TestLoader().loadTestsFromName("__main__.C.__subclasses__")`: "__subclasses__",
	} {
		_, err := runtime.RunSource(t.Context(), testingPrelude+source, capy.Options{})
		if denial, ok := errors.AsType[*capy.Denial](err); !ok || denial.Name != name {
			t.Errorf("%s: got %v, want a denial of %s", source, err, name)
		}
	}
}

func TestTestingModulesNameWhatTheyLack(t *testing.T) {
	runtime := runtimeWith(t, capy.DefaultRules())
	for _, source := range []string{
		`unittest.TestLoader().discover(".")`, `unittest.main(argv=["", "--locals"])`, `unittest.installHandler()`,
		`mock.ThreadingMock()`, `doctest.testfile("a.txt")`, `inspect.signature(len)`, `inspect.getsource(f)`,
		"import traceback\ntraceback.print_stack()",
	} {
		_, err := runtime.RunSource(t.Context(), testingPrelude+source, capy.Options{})
		if _, ok := errors.AsType[*capy.UnsupportedError](err); !ok {
			t.Errorf("%s: got %v", source, err)
		}
	}
}
