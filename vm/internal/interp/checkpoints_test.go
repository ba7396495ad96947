package interp

import (
	"testing"

	"github.com/capy/capy/compiler"
)

func TestOnlyProgramsThatCanLeaveSomethingToFinaliseGetCheckpoints(t *testing.T) {
	const guarded = "def g():\n    try: yield\n    finally: print()\n"
	const coroutine = "async def f(lock):\n    async with lock: await f(lock)\n"
	for source, want := range map[string]bool{
		"class A:\n    def __del__(self): pass":           true,
		"class A:\n    def close(self): pass":             false,
		guarded:                                           true,
		"def g():\n    yield\n    with g(): pass":         false,
		"def g(n):\n    yield from g(n - 1)":              false,
		"def g(source):\n    yield from source":           true,
		"@contextmanager\n" + guarded:                     false,
		"@contextmanager\n" + guarded + "s.enter_context": true,
		"@contextmanager\n" + guarded + guarded:           true,
		coroutine:                                         false,
		coroutine + "f(0).send(None)":                     true,
	} {
		public, err := compiler.Compile(source, compiler.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := loadProgram(t, public).hasCheckpoints; got != want {
			t.Errorf("%s\nhas checkpoints: %v", source, got)
		}
	}
}
