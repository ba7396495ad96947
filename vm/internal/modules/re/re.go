// Package re is Python's re module, on top of package regex.
package re

import (
	"strings"

	"github.com/capy/capy/vm/internal/algo/regex"
	"github.com/capy/capy/vm/internal/object"
)

// Module is re.
var Module = object.NewModule("re", define)

func define(b *object.ModuleBuilder) {
	b.Types(patternType, matchType, flagType, errorType, lexerType)
	b.Const("error", errorType.Value())
	flagType.Slots()
	addFlags(b.Const)

	b.Function("compile", "def pattern, flags=", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		p, err := compile(t, a[0], a[1])
		if err != nil {
			return object.Nil, err
		}
		return object.Ref(p), nil
	})
	for _, op := range scanOperations() {
		b.Function(op.name, "def pattern, string, flags=", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
			p, err := compile(t, a[0], a[2])
			if err != nil {
				return object.Nil, err
			}
			return op.apply(t, p, a[1], object.Nil, object.Nil)
		})
	}
	b.Function("split", "def pattern, string, maxsplit=, flags=", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		p, err := compile(t, a[0], a[3])
		if err != nil {
			return object.Nil, err
		}
		return p.split(t, a[1], a[2])
	})
	for _, name := range []string{"sub", "subn"} {
		b.Function(name, "def pattern, repl, string, count=, flags=", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
			p, err := compile(t, a[0], a[4])
			if err != nil {
				return object.Nil, err
			}
			return p.substitute(t, a[1], a[2], a[3], name == "subn")
		})
	}
	b.Function("escape", "def pattern", escape)
	b.Function("purge", "def ", func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		stateOf(t).purge()
		return object.None, nil
	})
}

const (
	maxCachedPatterns = 512
	maxCachedBytes    = 4 << 20
)

// state is a run's pattern cache, and the matcher that all its patterns use.
type state struct {
	object.Header
	matcher regex.Matcher
	cache   map[cacheKey]*pattern
	cached  []*pattern
	bytes   int
}

type cacheKey struct {
	source  string
	flags   regex.Flags
	isBytes bool
}

func stateOf(t *object.Thread) *state { return object.State(t, func() *state { return &state{} }) }

func (*state) Type() *object.Type { return object.ObjectType }

func (s *state) Walk(w *object.Walker) {
	w.Bytes(4096 + 64*len(s.cached))
	for _, p := range s.cached {
		object.Visit(w, p)
	}
}

// ReportsAll makes it an [object.Accountable].
func (*state) ReportsAll() bool { return true }

func (s *state) purge() { s.cache, s.cached, s.bytes = nil, nil, 0 }

func (s *state) remember(key cacheKey, p *pattern) {
	if len(s.cached) >= maxCachedPatterns || s.bytes > maxCachedBytes {
		s.purge()
	}
	if s.cache == nil {
		s.cache = map[cacheKey]*pattern{}
	}
	s.cache[key], s.cached, s.bytes = p, append(s.cached, p), s.bytes+p.prog.Size()
}

func compile(t *object.Thread, source, flagsArg object.Value) (*pattern, error) {
	flags, err := toFlags(t, flagsArg)
	if err != nil {
		return nil, err
	}
	key := cacheKey{flags: flags}
	if s := source.AsStr(); s != nil {
		key.source = s.String()
	} else if p, ok := object.As[*pattern](source); ok && flags == 0 {
		return p, nil
	} else if ok {
		return nil, t.ValueErrorf("cannot process flags argument with a compiled pattern")
	} else if data, ok := object.As[*object.Bytes](source); ok {
		key.source, key.isBytes = data.Data(), true
	} else {
		return nil, badSource(t, source)
	}
	if err := t.TickBytes(64 + len(key.source)); err != nil {
		return nil, err
	}
	s := stateOf(t)
	if p := s.cache[key]; p != nil {
		t.Hold(object.Ref(p)) // a callback may empty the cache
		return p, nil
	}
	prog, err := regex.Compile(&t.Meter, key.source, key.isBytes, flags)
	if err != nil {
		return nil, raise(t, err, source)
	}
	p := &pattern{source: source, prog: prog, matcher: &s.matcher}
	t.New(p)
	t.Charge(prog.Size())
	s.remember(key, p)
	return p, nil
}

func badSource(t *object.Thread, source object.Value) error {
	if _, err := t.HashKey(t.NewTuple(source), "dict key"); err != nil {
		return err
	}
	return t.TypeErrorf("first argument must be string or compiled pattern")
}

func toFlags(t *object.Thread, v object.Value) (regex.Flags, error) {
	if v.IsNil() {
		return 0, nil
	}
	if !v.IsInteger() {
		return 0, t.TypeErrorf("unsupported operand type(s) for &: '%s' and 'int'", v.TypeName())
	}
	n, ok := v.AsInt64()
	if !ok || n != int64(int32(n)) {
		return 0, t.Errorf(object.OverflowError, "Python int too large to convert to C int")
	}
	return regex.Flags(n), nil
}

// textOf returns the content of a pattern or template that may be str or bytes-like.
func textOf(t *object.Thread, v object.Value) (content string, isBytes bool, err error) {
	if s := v.AsStr(); s != nil {
		return s.String(), false, nil
	}
	if data, ok := v.AsBuffer(); ok {
		return data, true, nil
	}
	return "", false, t.TypeErrorf("decoding to str: need a bytes-like object, %s found", v.TypeName())
}

func escape(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	content, isBytes, err := textOf(t, a[0])
	if err != nil {
		return object.Nil, err
	}
	b := t.NewBuilder()
	for i := range len(content) {
		if err := t.Tick(2); err != nil {
			return object.Nil, err
		}
		if strings.IndexByte("\t\n\v\f\r #$&()*+-.?[\\]^{|}~", content[i]) >= 0 {
			b.AddByte('\\')
		}
		b.AddByte(content[i])
	}
	return b.StrOrBytes(isBytes)
}
