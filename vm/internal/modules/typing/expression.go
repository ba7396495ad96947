package typing

import (
	"strconv"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

// evaluate returns the value of an annotation that is a string. It is no eval,
// which a policy may withhold: it knows names, attributes, subscripts, unions,
// lists, tuples and simple literals, which is all that types are written with.
func (s *scope) evaluate(text string) (object.Value, error) {
	if err := s.t.Tick(len(text)); err != nil {
		return object.Nil, err
	}
	r := reader{scope: s, whole: text, rest: text}
	items, isTuple, err := r.items("")
	switch {
	case err != nil:
		return object.Nil, err
	case len(items) != 1 || isTuple:
		return object.Nil, r.fault()
	}
	return items[0], nil
}

// reader evaluates a type expression as it reads it. All results are held.
type reader struct {
	*scope
	whole, rest string
}

func (r *reader) fault() error {
	return r.t.Unsupported("evaluating the string annotation " + r.t.Describe(r.t.NewStr(r.whole)))
}

// accept skips token if it is next. The empty token is the end of the text.
func (r *reader) accept(token string) (found bool) {
	r.rest = strings.TrimLeft(r.rest, " \t\n")
	if token == "" {
		return r.rest == ""
	}
	r.rest, found = strings.CutPrefix(r.rest, token)
	return found
}

// items reads: (item ",")* item? closing
func (r *reader) items(closing string) (_ []object.Value, isTuple bool, err error) {
	if err := r.t.Enter(); err != nil {
		return nil, false, err
	}
	defer r.t.Leave()
	items := r.t.NewList()
	for !r.accept(closing) {
		if len(items.Items) > 0 && !isTuple {
			return nil, false, r.fault()
		}
		isStarred := r.accept("*")
		item, err := r.union()
		if err == nil && isStarred {
			err = items.Extend(r.t, item)
		} else if err == nil {
			err = items.Append(r.t, item)
		}
		if err != nil {
			return nil, false, err
		}
		isTuple = r.accept(",")
	}
	return items.Items, isTuple || len(items.Items) != 1, nil
}

// group reads items as one value, which is a tuple unless there is just one.
func (r *reader) group(closing string) (object.Value, error) {
	items, isTuple, err := r.items(closing)
	if isTuple || err != nil {
		return r.t.NewTuple(items...), err
	}
	return items[0], nil
}

// union reads: primary ("|" primary)*
func (r *reader) union() (object.Value, error) {
	value, err := r.primary()
	for err == nil && r.accept("|") {
		var right object.Value
		if right, err = r.primary(); err == nil {
			value, err = r.t.Binary(object.OpOr, value, right)
			r.t.Hold(value)
		}
	}
	return value, err
}

// primary reads: atom ("." name | "[" items "]")*
func (r *reader) primary() (object.Value, error) {
	value, err := r.atom()
	for err == nil {
		switch r.t.Hold(value); {
		case r.accept("."):
			value, err = r.t.GetAttr(value, r.t.NewStr(r.word("")).ExactStr())
		case r.accept("["):
			var item object.Value
			if item, err = r.group("]"); err == nil {
				value, err = r.t.GetItem(value, item)
			}
		default:
			return value, nil
		}
	}
	return object.Nil, err
}

// word reads the characters of a name, and any of extra.
func (r *reader) word(extra string) string {
	word := r.rest
	r.rest = strings.TrimLeftFunc(r.rest, func(c rune) bool {
		return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' || strings.ContainsRune(extra, c)
	})
	return word[:len(word)-len(r.rest)]
}

func (r *reader) atom() (object.Value, error) {
	switch {
	case r.accept(""):
		return object.Nil, r.fault()
	case r.accept("..."):
		return object.Ellipsis, nil
	case r.accept("("):
		return r.group(")")
	case r.accept("["):
		items, _, err := r.items("]")
		return r.t.NewList(items...).Value(), err
	case r.rest[0] == '"' || r.rest[0] == '\'':
		text, rest, isClosed := strings.Cut(r.rest[1:], r.rest[:1])
		if r.rest = rest; !isClosed || strings.Contains(text, `\`) {
			return object.Nil, r.fault()
		}
		return r.t.NewStr(text), nil
	case r.rest[0] == '-' || '0' <= r.rest[0] && r.rest[0] <= '9':
		return r.number(r.word("-."))
	}
	switch name := r.word(""); name {
	case "":
		return object.Nil, r.fault()
	case "None":
		return object.None, nil
	case "True", "False":
		return object.Bool(name == "True"), nil
	default:
		return r.lookup(r.t.NewStr(name).ExactStr())
	}
}

func (r *reader) number(text string) (object.Value, error) {
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return object.Int64(n), nil
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil && strings.Contains(text, ".") {
		return object.Float(f), nil
	}
	return object.Nil, r.fault()
}
