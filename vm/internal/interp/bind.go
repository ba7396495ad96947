package interp

import (
	"slices"
	"strings"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// bind sets all of a call's locals from its arguments, with self in front unless
// that is Nil. It only charges after the fact, so it never walks the heap.
func (m *Machine) bind(function *Function, locals []value, self value, args []value, keywords []*object.Str) error {
	public := function.code.public
	n := 0
	if !self.IsNil() {
		n = 1
	}
	given := n + len(args) - len(keywords)
	if len(keywords) == 0 && function.takesDirectly(given) {
		if n == 1 {
			locals[0] = self
		}
		for i, arg := range args {
			locals[n+i] = arg
		}
		function.fillRest(locals, given)
		return nil
	}
	m.Spend(len(locals) + len(args))
	for i := range locals { // clear costs more for so few
		locals[i] = object.Nil
	}
	extra := args[:len(args)-len(keywords)]
	if n == 1 && public.Positional > 0 {
		locals[0], self = self, object.Nil
	}
	for ; n < public.Positional && len(extra) > 0; n++ {
		locals[n], extra = extra[0], extra[1:]
	}
	named := public.Positional + public.KeywordOnly
	if public.Flags&opcodes.VarArgs != 0 {
		locals[named] = m.packExtra(self, extra)
	}
	if err := m.bindKeywords(function, locals, args[len(args)-len(keywords):], keywords); err != nil {
		return err
	}
	if given > public.Positional && public.Flags&opcodes.VarArgs == 0 {
		return m.tooManyPositional(function, locals, given)
	}
	return m.bindDefaults(function, locals, given)
}

func (m *Machine) packExtra(self value, extra []value) value {
	if self.IsNil() {
		tuple := m.AllocTuple(len(extra))
		copy(tuple.Items(), extra)
		return tuple.Value()
	}
	tuple := m.AllocTuple(len(extra) + 1)
	tuple.Items()[0] = self
	copy(tuple.Items()[1:], extra)
	return tuple.Value()
}

func (m *Machine) bindKeywords(function *Function, locals, values []value, keywords []*object.Str) error {
	public := function.code.public
	names := public.Locals[:public.Positional+public.KeywordOnly]
	var others *object.Dict
	if public.Flags&opcodes.VarKeywords != 0 {
		others = m.AllocDict(0)
		locals[public.Parameters()-1] = others.Value()
	}
	m.Spend(len(keywords) * len(names) >> 1)
	for i, keyword := range keywords {
		at := indexOfName(names[public.PositionalOnly:], keyword.String())
		switch {
		case at < 0 && others != nil:
			others.SetStr(&m.Thread, keyword, values[i])
		case at < 0:
			return m.unknownKeyword(function, keyword, keywords)
		case !locals[public.PositionalOnly+at].IsNil():
			return m.TypeErrorf("%s() got multiple values for argument '%s'", function.qualifiedName(), keyword.String())
		default:
			locals[public.PositionalOnly+at] = values[i]
		}
	}
	return nil
}

// indexOfName is slices.Index, but tells most names apart without a call.
func indexOfName(names []string, wanted string) int {
	for i, name := range names {
		if len(name) == len(wanted) && (name == "" || name[0] == wanted[0] && (len(name) == 1 || name == wanted)) {
			return i
		}
	}
	return -1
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

func (m *Machine) bindDefaults(function *Function, locals []value, given int) error {
	public := function.code.public
	var absent []string
	for i, firstDefault := given, public.Positional-len(function.defaults); i < public.Positional; i++ {
		if !locals[i].IsNil() {
			continue
		}
		if i >= firstDefault {
			locals[i] = function.defaults[i-firstDefault]
		} else {
			absent = append(absent, public.Locals[i])
		}
	}
	if len(absent) > 0 {
		return m.MissingArguments(function.qualifiedName(), "positional", absent)
	}
	for i := public.Positional; i < public.Positional+public.KeywordOnly; i++ {
		if locals[i].IsNil() && function.details != nil && function.details.keywordDefaults != nil {
			locals[i] = function.details.keywordDefaults.GetText(public.Locals[i])
		}
		if locals[i].IsNil() {
			absent = append(absent, public.Locals[i])
		}
	}
	if len(absent) > 0 {
		return m.MissingArguments(function.qualifiedName(), "keyword-only", absent)
	}
	return nil
}
