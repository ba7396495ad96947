package interp

import (
	"slices"
	"strings"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// frame is one running call. Frames form a chain that is kept for reuse and
// never reaches past the depth limit, so a call neither allocates nor counts.
type frame struct {
	// pc is the instruction that is running, saved before anything can look.
	pc    *instr
	slots slots
	unit  *unit
	// top is where a callee's slots go, and room the bytes that are free there.
	top   slots
	room  int32
	exit  exit
	depth int32
	// serials tells, for exitToGo, the objects that were made before the Go code called.
	serials uint32

	parent, child *frame
	function      *Function
	// generator is set if function's code is resumable.
	generator *Generator
	// made is the instance being initialised, for exitToConstructor, or the key, for exitToMemo.
	made    value
	handled *object.Exception
	// outerHandling is the next frame in the list that Machine.handling starts.
	outerHandling *frame
}

// exit says who gets what a frame returns or yields.
type exit uint8

const (
	exitToCall        exit = iota // the parent's r[a]
	exitToConstructor             // likewise, but it gets the instance
	exitToMemo                    // likewise, once the memo that the parent called has remembered it
	exitToOperator                // the parent's arithmetic or comparison, which may have more to do
	exitToLoop                    // the parent's opForLoop
	exitToSend                    // the parent's opSend
	exitToGo                      // the Go code that called execute
)

const (
	frameSize       = 112
	firstChunkSlots = 192
	maxChunkSlots   = 1 << 16
	// framesKept is how many frames a run starts with, and how many unused ones survive a walk.
	framesKept = 24
)

// operand returns the slot or constant that an operand names.
func (f *frame) operand(operand int32) *value {
	if operand < 0 {
		return f.unit.consts.at(^operand)
	}
	return f.slots.at(operand)
}

func (f *frame) operands(in *instr) []int32 { return f.unit.operandsOf(in) }

// fewValues is how many values are gathered on the Go stack rather than in held slots.
const fewValues = 8

// fill puts the operands' values at the front of room, and returns them.
func (f *frame) fill(room []value, operands []int32) []value {
	room = room[:len(operands)]
	for i, operand := range operands {
		room[i] = *f.operand(operand)
	}
	return room
}

// stack returns the slots of an instruction that has no fused form.
func (f *frame) stack(in *instr) []value { return f.slots.view(in.a, in.e) }

// finish stores an instruction's result, unless there is an error.
func (f *frame) finish(in *instr, result value, err error) (*instr, error) {
	if err != nil {
		return nil, err
	}
	*f.slots.at(in.a) = result
	return in.next(), nil
}

// chunkRoom leaves the last slot unused, so that top never points past the chunk.
func chunkRoom(chunk []value) int32 { return int32(len(chunk)-1) * slotSize }

// linkFrames gives every run the same chain to start with. Whether a frame exists
// decides between the fast and the slow path, which are not charged alike.
func (m *Machine) linkFrames() {
	frames := m.firstFrames[:min(framesKept, m.Config.Limits.MaxDepth)]
	frames[len(frames)-1].child = nil
	if m.areFramesLinked {
		return
	}
	last := &m.root
	for i := range frames {
		f := &frames[i]
		last.child, f.parent, f.depth = f, last, last.depth+1
		last = f
	}
	m.areFramesLinked = true
}

// childFrame returns the frame for a call from the running one.
func (m *Machine) childFrame() (*frame, error) {
	f := m.frame
	if f.child == nil {
		if err := m.checkDepth(f); err != nil {
			return nil, err
		}
		m.Charge(frameSize)
		f.child = &frame{parent: f, depth: f.depth + 1}
	}
	return f.child, nil
}

// push returns a frame for function to run in after f, with its locals yet to be
// set, or nil if there is none ready. Nothing may walk the heap until it is running.
func (f *frame) push(function *Function, exit exit) *frame {
	child, bytes := f.child, function.code.frameBytes
	if child == nil || bytes > f.room {
		return nil
	}
	child.exit, child.room = exit, f.room-bytes
	child.function, child.unit, child.slots, child.top = function, function.unit, f.top, f.top.skip(bytes)
	return child
}

// prepareFrame is push for the running frame, which makes what is lacking.
func (m *Machine) prepareFrame(function *Function, exit exit) (*frame, error) {
	parent, c := m.frame, function.code
	top, room := parent.top, parent.room
	if c.frameBytes > room {
		chunk := m.nextChunk(parent, c.frameBytes)
		top, room = slotsOf(chunk), chunkRoom(chunk)
	}
	f, err := m.childFrame()
	if err != nil {
		return nil, err
	}
	f.function, f.unit, f.exit = function, function.unit, exit
	f.slots, f.top, f.room = top, top.skip(c.frameBytes), room-c.frameBytes
	return f, nil
}

// nextChunk returns the part of the value stack after the one that parent's top
// is in. The stack grows by chunks, so that frames never move.
func (m *Machine) nextChunk(parent *frame, bytes int32) []value {
	clear(parent.top.view(0, parent.room/slotSize))
	at := m.chunkOf(parent) + 1
	if at == len(m.chunks) || chunkRoom(m.chunks[at]) < bytes {
		size := max(min(4*len(m.chunks[at-1]), maxChunkSlots), int(bytes/slotSize)+1)
		m.Charge(size * object.ValueSize)
		m.Spend(size >> 2)
		clear(m.chunks[at:])
		m.chunks = append(m.chunks[:at], make([]value, size))
	}
	return m.chunks[at]
}

func (m *Machine) chunkOf(f *frame) int {
	m.Spend(len(m.chunks) >> 3)
	return slices.IndexFunc(m.chunks, f.top.isIn)
}

// dropUnusedFrames clears the frames and slots beyond the running frame.
func (m *Machine) dropUnusedFrames() {
	running := m.frame
	_ = m.Handled() // takes them off its list
	dirty := running.room
	if first := running.child; running == &m.root && first != nil && (first.child == nil || first.child.function == nil) {
		dirty = min(dirty, m.largestEntered) // nothing was called, so only Go code has made frames
	}
	clear(running.top.view(0, dirty/slotSize))
	used := m.chunkOf(running) + 1
	clear(m.chunks[used:])
	m.chunks = m.chunks[:used]
	for f := running.child; f != nil && f.function != nil; f = f.child {
		parent, child, depth := f.parent, f.child, f.depth
		*f = frame{} // in place: see [object.Thread.Init]
		if f.parent, f.child, f.depth = parent, child, depth; f.depth >= running.depth+framesKept {
			f.child = nil
		}
	}
}

func (f *frame) walk(w *object.Walker) {
	w.Bytes(frameSize)
	object.Visit(w, f.function)
	object.Visit(w, f.handled)
	if f.exit != exitToConstructor && f.exit != exitToMemo {
		f.made = object.Nil
	}
	w.Value(f.made)
	if !f.function.code.isResumable {
		f.generator = nil
	}
	object.Visit(w, f.generator)
	walkSlots(w, f.function.code, f.slots, f.pc)
}

// walkSlots visits the slots that are in use at in, and clears the rest.
func walkSlots(w *object.Walker, c *code, r slots, in *instr) {
	if locals := r.view(0, c.localBytes/slotSize); !w.IsStrict() {
		w.Backward(locals)
	} else {
		for i, name := range c.public.Locals {
			if !strings.HasPrefix(name, ".") { // a hidden local can outlive its comprehension or pattern
				w.Values(locals[i : i+1])
			}
		}
	}
	stack := r.view(c.localBytes, (c.frameBytes-c.localBytes)/slotSize)
	for i := range stack {
		if !in.isLive(i) {
			stack[i] = object.Nil
		}
	}
	w.Values(stack)
}

// runFrame runs f, a child of the running frame, for Go code. If thrown is not
// nil, it is raised at f.pc first.
func (m *Machine) runFrame(f *frame, thrown error) (result value, err error) {
	outer := m.mark
	m.mark, m.frame, f.serials = m.Mark(), f, m.Serials()
	in := f.pc
	if thrown != nil {
		in, err = m.unwind(thrown)
	}
	if in != nil {
		result, err = m.execute(in)
	}
	m.mark, m.frame = outer, f.parent
	return result, err
}

// trace returns f's place, in front of inner. A library's frames are left out.
func (f *frame) trace(t *object.Thread, inner *object.Trace) *object.Trace {
	if f.isTrusted() {
		return inner
	}
	c := f.function.code
	trace := object.Make[object.Trace](t)
	trace.Next, trace.Program, trace.Code, trace.Owner = inner, f.unit.program.public, c.public, object.Ref(f.unit)
	if len(c.public.Spans) > 0 {
		trace.Span = c.public.Spans[c.publicIndex(f.pc)]
	}
	return trace
}

// ImplicitSuper returns the class and receiver of the running method.
func (m *Machine) ImplicitSuper() (class, self value, err error) {
	f := m.frame
	if f.function == nil || f.function.code.public.Positional == 0 || f.function.code.public.Flags&opcodes.ClassBody != 0 {
		return class, self, m.Errorf(object.RuntimeError, "super(): no arguments")
	}
	public := f.function.code.public
	if self = contentOf(*f.slots.at(0)); self.IsNil() {
		return class, self, m.Errorf(object.RuntimeError, "super(): arg[0] deleted")
	}
	self.Share()
	at := slices.Index(public.Locals[len(public.Locals)-public.FreeCount:], "__class__")
	if at < 0 {
		return class, self, m.Errorf(object.RuntimeError, "super(): __class__ cell not found")
	}
	if class = contentOf(f.function.closure[at]); class.IsNil() {
		return class, self, m.Errorf(object.RuntimeError, "super(): empty __class__ cell")
	}
	return class, self, nil
}

// contentOf returns the variable that a local holds, directly or in a cell.
func contentOf(local value) value {
	if cell := local.AsCell(); cell != nil {
		return cell.Content
	}
	return local
}
