package difflib

import (
	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

// A diff is put together from parts, each of which does its work only when a line is asked of it.
type part = coro.Next

// concat gives the lines of each part that more returns, until that is nil.
func concat(more func(t *thread) (part, error)) part {
	var current part
	return func(t *thread) (line value, err error) {
		for {
			if current == nil {
				if current, err = more(t); current == nil || err != nil {
					return object.Nil, err
				}
			}
			if line, err = current(t); !line.IsNil() || err != nil {
				return line, err
			}
			current = nil
			if err := t.Tick(8); err != nil {
				return object.Nil, err
			}
		}
	}
}

// forEach gives the lines of each item in turn.
func forEach[T any](items []T, linesOf func(item T) part) part {
	return concat(func(*thread) (part, error) {
		if len(items) == 0 {
			return nil, nil
		}
		item := items[0]
		items = items[1:]
		return linesOf(item), nil
	})
}

func inOrder(parts ...part) part { return forEach(parts, func(p part) part { return p }) }

// later puts off making a part until its first line is wanted.
func later(begin func(t *thread) (part, error)) part {
	var begun part
	return func(t *thread) (_ value, err error) {
		if begun == nil {
			if begun, err = begin(t); err != nil {
				return object.Nil, err
			}
		}
		return begun(t)
	}
}

// oneLine gives a str, with the verbs of Thread.Sprintf.
func oneLine(format string, args ...any) part {
	given := false
	return func(t *thread) (value, error) {
		if given {
			return object.Nil, nil
		}
		given = true
		return t.Sprintf(format, args...)
	}
}

// editsFor returns the edits that turn a into b, which g keeps.
func editsFor(t *thread, g *coro.Generator, a, b, isJunk value) ([]edit, error) {
	for _, lines := range []value{a, b} {
		if _, err := t.Len(lines); err != nil {
			return nil, err
		}
	}
	x, err := newIndex(t, b, isJunk, true)
	if err != nil {
		return nil, err
	}
	edits, err := x.editsFrom(t, a)
	keep(g, edits)
	return edits, err
}

// keep counts edits, and a hunk that may be a copy of them all, as memory of g.
func keep(g *coro.Generator, edits []edit) { g.Bytes = 2 * editSize * cap(edits) }
