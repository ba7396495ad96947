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
	if function == nil {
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
	var child *frame
	if entry.code == function.code && int(entry.Index) == given {
		child = f.push(function, exit)
	}
	if child == nil {
		return m.enterSlowly(f, in, function, self, operands, keywords, exit)
	}
	locals, n := child.slots.view(0, function.code.localBytes/slotSize), 0
	if !self.IsNil() {
		locals[0], child.made, n = self, self, 1
	}
	for ; n < given; n++ {
		locals[n], operands = *f.operand(operands[0]), operands[1:]
	}
	for ; n < len(locals); n++ {
		locals[n] = object.Nil
	}
	for i, operand := range operands {
		locals[entry.slots[i]] = *f.operand(operand)
	}
	m.Spend(len(locals))
	if err := m.bindDefaults(function, locals, given); err != nil {
		return nil, err
	}
	m.frame = child
	return function.code.entry, nil
}

// planKeywords notes which parameter each keyword names, if a call of c with so
// many positional arguments has no more to it than that and its defaults.
func (entry *cacheEntry) planKeywords(c *code, given int, keywords []*object.Str) {
	public := c.public
	named := public.Positional + public.KeywordOnly
	if c.isResumable || public.Flags&(opcodes.VarArgs|opcodes.VarKeywords) != 0 ||
		given > public.Positional || len(keywords) > len(entry.slots) || named > math.MaxInt8 {
		return
	}
	for i, keyword := range keywords {
		at := slices.Index(public.Locals[:named], keyword.String())
		if at < max(given, public.PositionalOnly) || slices.Contains(entry.slots[:i], int8(at)) {
			return
		}
		entry.slots[i] = int8(at)
	}
	entry.code, entry.Index = c, int32(given)
}
