package interp

import "github.com/capy/capy/vm/internal/object"

// repetition is a Python function that Go code calls on one item after another, as map and a sort's
// key do. Its frame starts again at each return, so the dispatch loop is entered only once.
type repetition struct {
	frame   *frame
	source  *object.SequenceIterator
	results *object.List
}

// CallEach appends what a Python function gives for the items of source to results. Both must be held.
// It may stop early, or not start.
func (m *Machine) CallEach(fn value, source *object.SequenceIterator, results *object.List) error {
	function := asFunction(fn)
	if !function.takesDirectly(1) || function.code.projects || m.frame == &m.root || m.Aborted() != nil {
		return nil
	}
	f := m.frame.push(function, exitToGo)
	if f == nil || !f.restart(source) {
		return nil
	}
	outer := m.repetition
	m.repetition = repetition{f, source, results}
	_, err := m.runEntered(f)
	m.repetition = outer
	return err
}

// restart sets f's locals for a call on the next item, and reports whether there is one.
func (f *frame) restart(source *object.SequenceIterator) bool {
	if !f.function.takesDirectly(1) { // the last call may have changed the defaults
		return false
	}
	item := source.Take()
	if item.IsNil() {
		return false
	}
	*f.slots.at(0) = item
	f.function.fillRest(f.slots, 1)
	return true
}

// repeat runs the opReturn of a repetition.
func (m *Machine) repeat(f *frame, in *instr) (*instr, error) {
	each := &m.repetition
	if f != each.frame {
		return m.unlearn(f, in)
	}
	m.Fuel -= int64(in.e) + builtinCallCost
	if list := each.results.Value(); hasRoom(list) {
		push(each.results, *f.operand(in.b))
	} else if err := list.ExactList().Append(&m.Thread, *f.operand(in.b)); err != nil {
		return nil, m.Abort(err)
	}
	if f.restart(each.source) {
		return f.function.code.entry, nil
	}
	m.result = object.None
	return nil, nil
}
