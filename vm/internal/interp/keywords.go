package interp

import (
	"math"
	"slices"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

func (m *Machine) callKeywords(f *frame, in *instr) (*instr, error) {
	callee, operands, err := m.callee(f, in)
	if err != nil {
		return nil, err
	}
	keywords := f.unit.program.keywords[f.unit.operands[in.c-1]]
	function, self, exit := m.pythonCallee(callee)
	if b := callee.AsBuiltin(); b != nil && object.FastPaths && b.IsShared() {
		return m.callBuiltinByName(f, in, b, operands, keywords)
	} else if function == nil {
		return m.callOther(f, in, callee, operands, keywords)
	}
	given := len(operands) - len(keywords)
	if !self.IsNil() {
		given++
	}
	entry := f.unit.sites[in.d]
	if entry == nil {
		entry = m.remember(f, in, nil, object.Plan{})
		entry.planKeywords(function.code, given, keywords)
	}
	if entry.code == function.code && int(entry.Index) == given {
		if entry.isInOrder && function.takesDirectly(given+len(keywords)) {
			return m.enterWith(f, in, function, self, operands, exit)
		} else if m.enterAsPlanned(f, function, self, operands, keywords, &entry.slots, exit) {
			return function.code.entry, nil
		}
	}
	return m.enterSlowly(f, in, function, self, operands, keywords, exit)
}

// callBuiltinByName remembers which parameter of b each keyword names.
func (m *Machine) callBuiltinByName(f *frame, in *instr, b *object.Builtin, operands []int32, keywords []*object.Str) (*instr, error) {
	var self value
	rest := operands
	if b.IsMethod() && len(operands) > len(keywords) {
		self, rest = *f.operand(operands[0]), operands[1:]
	}
	given, entry := len(rest)-len(keywords), f.unit.sites[in.d]
	if entry == nil && f.unit.handlers != nil {
		entry = m.remember(f, in, nil, object.Plan{Index: int32(given)})
		if b.PlaceKeywords(given, keywords, entry.slots[:]) {
			entry.Value = b.Value()
		}
	}
	if entry == nil || entry.Value != b.Value() || int(entry.Index) != given || !b.IsFunction() && (self.IsNil() || !b.Accepts(self)) {
		return m.callOther(f, in, b.Value(), operands, keywords)
	}
	fn, width := b.Laid()
	args := m.gather(f, rest[:given], width)
	for i, operand := range rest[given:] {
		args[entry.slots[i]] = *f.operand(operand)
	}
	m.Fuel -= builtinCallCost
	result, err := fn(&m.Thread, self, args)
	return f.finish(in, result, err)
}

// otherKeyword is the place of a keyword that goes to **kwargs.
const otherKeyword = -1

// planKeywords notes which parameter each keyword names, unless they are a wrong
// call of c after so many positional arguments.
func (entry *cacheEntry) planKeywords(c *code, given int, keywords []*object.Str) {
	public := c.public
	named := public.Positional + public.KeywordOnly
	if len(keywords) > len(entry.slots) || named > math.MaxInt8 {
		return
	}
	isInOrder := true
	for i, keyword := range keywords {
		at := slices.Index(public.Locals[:named], keyword.String())
		if at < public.PositionalOnly {
			at = otherKeyword
		}
		if slices.ContainsFunc(keywords[:i], keyword.Equal) ||
			at == otherKeyword && public.Flags&opcodes.VarKeywords == 0 || at != otherKeyword && at < min(given, public.Positional) {
			return
		}
		entry.slots[i], isInOrder = int8(at), isInOrder && at == given+i
	}
	entry.code, entry.Index, entry.isInOrder = c, int32(given), isInOrder
}

// enterAsPlanned starts a call whose keywords, if any, have these places. It reports
// false for a call that is wrong or unusual, which bind must then see.
func (m *Machine) enterAsPlanned(f *frame, function *Function, self value, operands []int32, keywords []*object.Str, places *[fewValues]int8, exit exit) bool {
	c, public := function.code, function.code.public
	if !object.FastPaths || c.isResumable || !self.IsNil() && public.Positional == 0 {
		return false
	}
	child := f.push(function, exit)
	if child == nil {
		return false
	}
	locals, n := child.slots.view(0, c.localBytes/slotSize), 0
	positional, named := operands[:len(operands)-len(keywords)], operands[len(operands)-len(keywords):]
	if !self.IsNil() {
		locals[0], n = self, 1
	}
	for ; n < public.Positional && len(positional) > 0; n++ {
		locals[n], positional = *f.operand(positional[0]), positional[1:]
	}
	for i := n; i < len(locals); i++ { // clear costs more for so few
		locals[i] = object.Nil
	}
	others := 0
	for i, operand := range named {
		if places[i] == otherKeyword {
			others++
		} else {
			locals[places[i]] = *f.operand(operand)
		}
	}
	takesMore := public.Flags&opcodes.VarArgs != 0
	if len(positional) > fewValues || len(positional) > 0 && !takesMore || function.fillDefaults(locals, n) >= 0 {
		return false
	}
	if takesMore {
		var few [fewValues]value
		locals[public.Positional+public.KeywordOnly] = m.TupleOf(f.fill(few[:], positional))
	}
	if public.Flags&opcodes.VarKeywords != 0 {
		options := m.AllocDict(others)
		for i, operand := range named {
			if places[i] == otherKeyword {
				options.AddNew(keywords[i].Value(), *f.operand(operand))
			}
		}
		locals[public.Parameters()-1] = options.Value()
	}
	m.Spend(len(locals))
	child.made, m.frame = self, child
	return true
}
