package interp

import (
	"slices"
	"strings"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// arguments is what a Python function is called with. A receiver is passed
// beside it: as a field, it would make Go move the slices to the heap.
type arguments struct {
	positional, named []value
	names             []*object.Str
}

// bind sets all of a call's locals from its arguments, with self in front unless
// that is Nil. It only charges after the fact, so it never walks the heap.
func (m *Machine) bind(function *Function, r slots, self value, args *arguments) error {
	c, to, given := function.code, r, len(args.positional)
	if !self.IsNil() {
		given++
	}
	if len(args.names) > 0 || !function.takesDirectly(given) {
		return m.bindByName(function, r.view(0, c.localBytes/slotSize), self, args, given)
	}
	if !self.IsNil() {
		*to.at(0), to = self, to.skip(slotSize)
	}
	for i, arg := range args.positional {
		*to.at(int32(i) * slotSize) = arg
	}
	function.fillRest(r, int32(given))
	return nil
}

func (m *Machine) bindByName(function *Function, locals []value, self value, args *arguments, given int) error {
	public, extra, n := function.code.public, args.positional, 0
	m.Spend(len(locals) + given + len(args.names))
	if !self.IsNil() && public.Positional > 0 {
		locals[0], self, n = self, object.Nil, 1
	}
	for ; n < public.Positional && len(extra) > 0; n++ {
		locals[n], extra = extra[0], extra[1:]
	}
	for ; n < len(locals); n++ { // clear costs more for so few
		locals[n] = object.Nil
	}
	if public.Flags&opcodes.VarArgs != 0 {
		locals[public.Positional+public.KeywordOnly] = m.packExtra(self, extra)
	}
	if len(args.names) > 0 {
		if err := m.bindKeywords(function, locals, args); err != nil {
			return err
		}
	}
	if public.Flags&opcodes.VarKeywords != 0 && locals[public.Parameters()-1].IsNil() {
		locals[public.Parameters()-1] = m.AllocDict(0).Value()
	}
	if given > public.Positional && public.Flags&opcodes.VarArgs == 0 {
		return m.tooManyPositional(function, locals, given)
	}
	switch absent := function.fillDefaults(locals, min(given, public.Positional)); {
	case absent >= public.Positional:
		return m.missingArguments(function, "keyword-only", locals[:public.Positional+public.KeywordOnly], absent)
	case absent >= 0:
		return m.missingArguments(function, "positional", locals[:public.Positional], absent)
	}
	return nil
}

func (m *Machine) packExtra(self value, extra []value) value {
	if self.IsNil() {
		return m.TupleOf(extra)
	}
	tuple := m.AllocTuple(len(extra) + 1)
	tuple.Items()[0] = self
	copy(tuple.Items()[1:], extra)
	return tuple.Value()
}

func (m *Machine) bindKeywords(function *Function, locals []value, args *arguments) error {
	public, hashes := function.code.public, function.parameterHashes()
	m.Spend(len(args.names) * len(hashes) >> 2)
	for i, keyword := range args.names {
		at, hash := public.PositionalOnly, int32(keyword.Hash())
		for at < len(hashes) && (hashes[at] != hash || public.Locals[at] != keyword.String()) {
			at++
		}
		switch {
		case at < len(hashes) && locals[at].IsNil():
			locals[at] = args.named[i]
		case at < len(hashes):
			return m.TypeErrorf("%s() got multiple values for argument '%s'", function.qualifiedName(), keyword.String())
		case public.Flags&opcodes.VarKeywords == 0:
			return m.unknownKeyword(function, keyword, args.names)
		default:
			others := &locals[public.Parameters()-1]
			if others.IsNil() {
				*others = m.AllocDict(len(args.names) - i).Value()
			}
			asDict(*others).SetStr(&m.Thread, keyword, args.named[i])
		}
	}
	return nil
}

// parameterHashes returns the hash of each parameter's name, but for *args and **kwargs.
func (function *Function) parameterHashes() []int32 {
	c := function.code
	return function.unit.operands[c.hashesAt:][:c.public.Positional+c.public.KeywordOnly]
}

func (m *Machine) unknownKeyword(function *Function, keyword *object.Str, all []*object.Str) error {
	public := function.code.public
	var misused []string
	m.Spend(public.PositionalOnly * len(all))
	for _, name := range public.Locals[:public.PositionalOnly] {
		if slices.ContainsFunc(all, func(given *object.Str) bool { return given.String() == name }) {
			misused = append(misused, name)
		}
	}
	if len(misused) > 0 {
		return m.TypeErrorf("%s() got some positional-only arguments passed as keyword arguments: '%s'",
			function.qualifiedName(), strings.Join(misused, ", "))
	}
	return m.UnexpectedKeyword(function.qualifiedName(), keyword.String(),
		public.Locals[public.PositionalOnly:public.Positional+public.KeywordOnly])
}

func (m *Machine) tooManyPositional(function *Function, locals []value, given int) error {
	public, keywordOnly := function.code.public, 0
	for _, local := range locals[public.Positional:][:public.KeywordOnly] {
		if !local.IsNil() {
			keywordOnly++
		}
	}
	return m.TooManyPositional(function.qualifiedName(), public.Positional-len(function.defaults), public.Positional, given, keywordOnly)
}

// fillDefaults gives the unbound parameters from a position on their defaults. It
// returns the first that has none, or -1.
func (function *Function) fillDefaults(locals []value, from int) (absent int) {
	public := function.code.public
	firstDefault := public.Positional - len(function.defaults)
	absent = -1
	for i := public.Positional + public.KeywordOnly - 1; i >= from; i-- {
		switch local := &locals[i]; {
		case !local.IsNil():
		case i < firstDefault:
			absent = i
		case i < public.Positional:
			*local = function.defaults[i-firstDefault]
		default:
			if *local = function.keywordDefault(i); local.IsNil() {
				absent = i
			}
		}
	}
	return absent
}

func (m *Machine) missingArguments(function *Function, kind string, locals []value, first int) error {
	var absent []string
	for i := first; i < len(locals); i++ {
		if locals[i].IsNil() {
			absent = append(absent, function.code.public.Locals[i])
		}
	}
	return m.MissingArguments(function.qualifiedName(), kind, absent)
}
