package interp

import "github.com/capy/capy/vm/internal/object"

// takesDirectly reports whether count arguments and the defaults fill the parameters in order.
func (function *Function) takesDirectly(count int) bool {
	return object.FastPaths && uint(int(function.code.direct)-count) <= uint(len(function.defaults))
}

// fillRest gives defaults to the parameters from n on, and unbinds the other locals.
func (function *Function) fillRest(r slots, n int32) {
	c := function.code
	for ; n < c.direct; n++ {
		*r.at(n * slotSize) = function.defaults[len(function.defaults)-int(c.direct-n)]
	}
	for offset := n * slotSize; offset < c.localBytes; offset += slotSize {
		*r.at(offset) = object.Nil
	}
}

// enterWith starts a call of function, with self in front of the operands unless it is Nil.
func (m *Machine) enterWith(f *frame, in *instr, function *Function, self value, operands []int32, exit exit) (*instr, error) {
	count := len(operands)
	if !self.IsNil() {
		count++
	}
	var callee *frame
	if function.takesDirectly(count) {
		callee = f.push(function, exit)
	} else if m.enterAsPlanned(f, function, self, operands, nil, nil, exit) {
		return function.code.entry, nil
	}
	if callee == nil {
		return m.enterSlowly(f, in, function, self, operands, nil, exit)
	}
	to := callee.slots
	if !self.IsNil() {
		*to.at(0), callee.made = self, self
		to = to.skip(slotSize)
	}
	for i, operand := range operands {
		*to.at(int32(i) * slotSize) = *f.operand(operand)
	}
	function.fillRest(callee.slots, int32(count))
	m.frame = callee
	return function.code.entry, nil
}

func (m *Machine) enterSlowly(f *frame, in *instr, function *Function, self value, operands []int32, keywords []*object.Str, exit exit) (*instr, error) {
	var few [fewValues]value
	var args []value
	if len(operands) <= len(few) {
		args = f.fill(few[:], operands)
	} else {
		args = m.gather(f, operands, len(operands))
	}
	given := len(args) - len(keywords)
	return m.enter(f, in, function, self, &arguments{args[:given], args[given:], keywords}, exit)
}

// enter starts a call of function for in, or gives in the generator that calling it makes.
func (m *Machine) enter(f *frame, in *instr, function *Function, self value, args *arguments, exit exit) (*instr, error) {
	if function.code.isResumable {
		g, err := m.newGenerator(function, self, args)
		if err != nil {
			return nil, err
		}
		g.isOwned = (in.op == opCall || in.op == opCallKeywords) && in.sub&subLoopSource != 0
		m.trackGenerator(g)
		return f.finish(in, g.Value(), nil)
	}
	callee, err := m.boundFrame(function, self, args, exit)
	if err != nil {
		return nil, err
	}
	callee.made, m.frame = self, callee
	return function.code.entry, nil
}

func (m *Machine) boundFrame(function *Function, self value, args *arguments, exit exit) (f *frame, err error) {
	if f = m.frame.push(function, exit); f == nil {
		if f, err = m.prepareFrame(function, exit); err != nil {
			return nil, err
		}
	}
	return f, m.bind(function, f.slots, self, args)
}

// CallFunction runs a Python function for Go code.
func (m *Machine) CallFunction(fn, self value, args []value, keywords []*object.Str) (value, error) {
	function, given := asFunction(fn), len(args)-len(keywords)
	all := arguments{args[:given], args[given:], keywords}
	if function.code.isResumable {
		g, err := m.newGenerator(function, self, &all)
		if err != nil {
			return object.Nil, err
		}
		m.trackGenerator(g)
		return g.Value(), nil
	}
	if err := m.Aborted(); err != nil {
		return object.Nil, err
	}
	m.largestEntered = max(m.largestEntered, function.code.frameBytes)
	f, err := m.boundFrame(function, self, &all, exitToGo)
	if err != nil {
		return object.Nil, err
	}
	return m.runEntered(f)
}

// CallWithFew is CallFunction for up to three arguments, of which those left out are Nil.
func (m *Machine) CallWithFew(fn, first, second, third value) (value, error) {
	function, count := asFunction(fn), 3
	if second.IsNil() {
		count = 1
	} else if third.IsNil() {
		count = 2
	}
	if function.code.projects && count == 1 && m.frame.child != nil && m.Fuel >= 0 {
		if item := m.project(function.code, first); !item.IsNil() {
			return item, nil
		}
	}
	var f *frame
	if function.takesDirectly(count) && m.frame != &m.root && m.Aborted() == nil {
		f = m.frame.push(function, exitToGo)
	}
	if f == nil {
		return m.CallFunction(fn, first, []value{second, third}[:count-1], nil)
	}
	if *f.slots.at(0) = first; count > 1 {
		if *f.slots.at(slotSize) = second; count > 2 {
			*f.slots.at(2 * slotSize) = third
		}
	}
	function.fillRest(f.slots, int32(count))
	return m.runEntered(f)
}

// runEntered runs f, whose locals are set, for Go code.
func (m *Machine) runEntered(f *frame) (value, error) {
	if m.needsFreshStack() {
		return m.runOnFreshStack(f)
	}
	if err := m.Enter(); err != nil {
		return object.Nil, err
	}
	outer := m.mark
	m.mark, m.frame, f.serials = m.Mark(), f, m.Serials()
	result, err := m.execute(f.function.code.entry)
	m.mark, m.frame = outer, f.parent
	m.Leave()
	if err == nil && m.Fuel < 0 {
		mark := m.Mark()
		m.Hold(result)
		err = m.Poll()
		m.Release(mark)
	}
	return result, err
}
