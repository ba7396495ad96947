// Package sys is the sys module. It is virtual: it describes the language that
// capy runs and the streams that the host supplied, and nothing of the process.
package sys

import (
	"cmp"
	"math"
	"strings"

	"github.com/capy/capy/vm/internal/modules/internal/record"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/internal/traceback"
)

type (
	thread = object.Thread
	value  = object.Value
)

// Module is sys.
var Module = object.NewModule("sys", func(b *object.ModuleBuilder) {
	defineFacts(b)
	defineStreams(b)
	defineLimits(b)
	defineExceptions(b)
	b.PerRun("argv", func(t *thread) (value, error) { return t.NewList(text("")).Value(), nil })
	b.PerRun("path", func(t *thread) (value, error) { return t.NewList().Value(), nil })
	b.Function("intern", "string, /", intern)
	b.Function("getsizeof", "object, default=", sizeOf)
	b.Function("getrefcount", "object, /", func(t *thread, _ value, a []value) (value, error) {
		t.NoteGap("CPython's exact reference counts")
		return object.Int64(t.CountReferences(a[0])), t.Aborted()
	})
	for _, name := range []string{"getdefaultencoding", "getfilesystemencoding"} {
		b.Function(name, "", func(*thread, value, []value) (value, error) { return encoding, nil })
	}
	b.Function("is_finalizing", "", func(*thread, value, []value) (value, error) { return object.False, nil })
})

var encoding = text("utf-8")

func text(s string) value { return object.Intern(s).Value() }

// factsClass defines the class of a record such as version_info.
type factsClass string

func (fields factsClass) Define(b *object.TypeBuilder) {
	record.NameItems(b, "sys."+b.Class().Name(), string(fields))
}

func defineFacts(b *object.ModuleBuilder) {
	facts := func(name, fields string, items ...value) {
		class := object.NewType("sys."+name, factsClass(fields), object.TupleType)
		class.Slots()
		b.Const(name, object.SharedInstance(class, object.InternTuple(items...)))
	}
	n := object.Int64
	facts("version_info", "major minor micro releaselevel serial", n(3), n(14), n(0), text("final"), n(0))
	facts("float_info", "max max_exp max_10_exp min min_exp min_10_exp dig mant_dig epsilon radix rounds",
		object.Float(math.MaxFloat64), n(1024), n(308), object.Float(0x1p-1022), n(-1021), n(-307), n(15), n(53), object.Float(0x1p-52), n(2), n(1))
	facts("int_info", "bits_per_digit sizeof_digit default_max_str_digits str_digits_check_threshold", n(30), n(4), n(4300), n(leastMaxDigits))
	facts("hash_info", "width modulus inf nan imag algorithm hash_bits seed_bits cutoff",
		n(64), n(1<<61-1), n(314159), n(0), n(1000003), text("capy"), n(32), n(0), n(0))
	// As under "python -I -S -B -X utf8", with PYTHONHASHSEED=0.
	off, on := n(0), n(1)
	facts("flags", "debug inspect interactive optimize dont_write_bytecode no_user_site no_site ignore_environment verbose "+
		"bytes_warning quiet hash_randomization isolated dev_mode utf8_mode warn_default_encoding safe_path int_max_str_digits",
		off, off, off, off, on, on, on, on, off, off, off, off, on, object.False, on, off, object.True, n(4300))
	b.Const("version", text("3.14.0 (capy)"))
	b.Const("hexversion", n(0x030E00F0))
	b.Const("platform", text("capy"))
	b.Const("byteorder", text("little"))
	b.Const("float_repr_style", text("short"))
	b.Const("maxsize", n(math.MaxInt64))
	b.Const("maxunicode", n(0x10FFFF))
}

const leastMaxDigits = 640

func defineLimits(b *object.ModuleBuilder) {
	b.Function("getrecursionlimit", "", func(t *thread, _ value, _ []value) (value, error) {
		return object.Int(t.Engine.RecursionLimit()), nil
	})
	b.Function("setrecursionlimit", "limit, /", func(t *thread, _ value, a []value) (value, error) {
		limit, err := t.ToInt(a[0])
		switch {
		case err != nil:
			return object.Nil, err
		case limit < 1:
			return object.Nil, t.ValueErrorf("recursion limit must be greater or equal than 1")
		}
		return object.None, t.Engine.SetRecursionLimit(limit)
	})
	b.Function("get_int_max_str_digits", "", func(t *thread, _ value, _ []value) (value, error) {
		return object.Int(t.IntMaxDigits()), nil
	})
	b.Function("set_int_max_str_digits", "maxdigits", func(t *thread, _ value, a []value) (value, error) {
		limit, err := t.ToInt(a[0])
		switch {
		case err != nil:
			return object.Nil, err
		case limit != 0 && limit < leastMaxDigits:
			return object.Nil, t.ValueErrorf("maxdigits must be >= %d or 0 for unlimited", leastMaxDigits)
		}
		t.SetIntMaxDigits(limit)
		return object.None, nil
	})
}

func defineExceptions(b *object.ModuleBuilder) {
	b.Function("exception", "", func(t *thread, _ value, _ []value) (value, error) {
		if handled := t.Engine.Handled(); handled != nil {
			return handled.Value(), nil
		}
		return object.None, nil
	})
	b.Function("exc_info", "", func(t *thread, _ value, _ []value) (value, error) {
		return t.NewTuple(ExceptionInfo(t.Engine.Handled())...), nil
	})
	hook := b.Function("excepthook", "exctype, value, traceback, /", printException).Value()
	b.Const("__excepthook__", hook)
	b.Variable("excepthook", func(t *thread) (value, error) { return stateOf(t).exceptHook.Or(hook), nil }, func(t *thread, v value) error {
		if stateOf(t).exceptHook = v; v != hook {
			t.NoteGap("calling sys.excepthook for an uncaught exception")
		}
		return nil
	})
	b.Function("exit", "status=, /", func(t *thread, _ value, a []value) (value, error) {
		var args []value
		if tuple := a[0].AsTuple(); tuple != nil {
			args = tuple.Items()
		} else if !a[0].IsAbsent() {
			args = a
		}
		exit, err := t.Instantiate(object.SystemExit.Value(), args...)
		if err != nil {
			return object.Nil, err
		}
		return object.Nil, exit
	})
}

func printException(t *thread, _ value, a []value) (value, error) {
	e := a[1].AsException()
	if e == nil {
		return object.None, t.PrintError("TypeError: print_exception(): Exception expected for value, " + a[1].TypeName() + " found\n")
	}
	given, _ := a[2].Object().(*object.Trace)
	text := strings.Join(traceback.Pieces(t, e, traceback.Request{Trace: cmp.Or(e.Trace, given), Limit: math.MaxInt}), "")
	return object.None, cmp.Or(t.Aborted(), t.PrintError(text))
}

// ExceptionInfo returns the class, the exception and its traceback, or three Nones for nil.
func ExceptionInfo(e *object.Exception) []value {
	info := []value{object.None, object.None, object.None}
	if e != nil {
		if info[0], info[1] = e.Type().Value(), e.Value(); e.Trace != nil {
			info[2] = object.Ref(e.Trace)
		}
	}
	return info
}

// state is what sys keeps for one run.
type state struct {
	object.Header
	interned   *object.Dict
	exceptHook value
	// streams holds the text layer of each of the host's streams, then the binary one.
	streams [2][3]*stream
}

func stateOf(t *thread) *state { return object.State(t, func() *state { return &state{} }) }

func (*state) Type() *object.Type { return object.ObjectType }

func (s *state) Walk(w *object.Walker) {
	w.Bytes(192)
	object.Visit(w, s.interned)
	w.Value(s.exceptHook)
}

func intern(t *thread, _ value, a []value) (value, error) {
	switch {
	case a[0].AsStr() == nil:
		return object.Nil, t.TypeErrorf("intern() argument must be str, not %s", a[0].TypeName())
	case a[0].ExactStr() == nil:
		return object.Nil, t.TypeErrorf("can't intern subclass of string")
	}
	s := stateOf(t)
	if s.interned == nil {
		s.interned = t.AllocDict(0)
	}
	place, err := s.interned.Place(t, a[0], a[0])
	if err != nil {
		return object.Nil, err
	}
	return *place, nil
}

func sizeOf(t *thread, _ value, a []value) (value, error) {
	size, err := t.CallSpecial(a[0], object.Intern("__sizeof__"))
	if err == nil && !size.IsInteger() {
		err = t.TypeErrorf("an integer is required")
	}
	if object.Catch(err, object.TypeError) != nil && !a[1].IsNil() {
		return a[1], nil
	}
	return size, err
}

func isUTF8(name string) bool {
	return strings.EqualFold(strings.NewReplacer("-", "", "_", "").Replace(name), "utf8")
}
