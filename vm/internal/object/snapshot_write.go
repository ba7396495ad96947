package object

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tinylib/msgp/msgp"
)

// An object's first mention gives its kind and what is needed to allocate it, and so gives it the next
// number. Its parts follow later, in the order of those mentions. So neither writing nor reading recurses.
//
// A mention is a MessagePack scalar or an array, whose length says what it is.
const (
	absentMention = iota // []
	laterMention         // [number]
	firstMention         // [kind, size]
)

// The kinds that are more than an empty struct at their first mention.
const (
	listKind, tupleKind, dictKind, instanceKind, classKind = "list", "tuple", "dict", "instance", "class"
	bigIntKind, numbersKind                                = "int", "numbers"
	constantKind, memberKind, attributeKind                = "constant", "member", "attribute"
	memberClassKind                                        = "class of member"
	predefinedKind, importedKind                           = "predefined", "imported"
)

type writer struct {
	numbers numberTable
	count   uint32
	// queue has each object whose parts are written, and current is the one whose turn it is.
	queue   []queued
	current int
	symbols map[string]int
	// coreSymbols has one more than the symbol of each of the commonest kinds.
	coreSymbols [kindCount]int
	// identified has the objects whose header has an id.
	identified []Value
	vetted     map[Value]bool
	pairing
}

type queued struct {
	v Value
	// parent is where the first object that referred to it is in the queue.
	parent   int32
	isChange bool
}

// numberTable maps addresses to numbers. Objects that were made together are mostly met together,
// so it stays in the processor's cache where a hash table would not.
type numberTable struct {
	pages  map[uintptr]*numberPage
	recent [256]struct {
		key  uintptr
		page *numberPage
	}
}

type numberPage [512]uint32

// isPaired stands for the number of an object that an import makes, until it is mentioned.
const isPaired = math.MaxUint32

// at returns where one more than h's number is kept. Go does not move what is on its heap.
func (table *numberTable) at(h *Header) *uint32 {
	word := uintptr(Value{p: h}.Pointer()) / wordSize
	key := word / uintptr(len(numberPage{}))
	recent := &table.recent[key%uintptr(len(table.recent))]
	if recent.key != key {
		if recent.key, recent.page = key, table.pages[key]; recent.page == nil {
			recent.page = new(numberPage)
			table.pages[key] = recent.page
		}
	}
	return &recent.page[word%uintptr(len(numberPage{}))]
}

// isNumbered leaves out the strs of which there is only ever one.
func isNumbered(s *Str) bool { return len(s.text) > 1 }

func (s *Snapshot) write(v Value, link Link) {
	s.step(1)
	switch v.Kind() {
	case KindNil:
		if link&Optional == 0 {
			s.Refuse("it is incomplete")
		}
		s.data = msgp.AppendArrayHeader(s.data, absentMention)
	case KindInt:
		s.data = msgp.AppendInt64(s.data, v.Int64())
	case KindFloat:
		s.data = msgp.AppendFloat64(s.data, v.Float())
	case KindBool:
		s.data = msgp.AppendBool(s.data, v == True)
	case KindNone:
		s.data = msgp.AppendNil(s.data)
	default:
		s.writeObject(v, link)
	}
}

func (s *Snapshot) writeObject(v Value, link Link) {
	w := s.w
	if text := v.ExactStr(); text != nil && !isNumbered(text) {
		s.data = msgp.AppendString(s.data, text.text)
		return
	}
	if link&Inner == 0 && needsVetting(v) && !w.vetted[v] {
		w.vetted[v] = true
		s.vet(v)
	}
	number := w.numbers.at(v.p)
	switch *number {
	case 0:
		s.introduce(v)
	case isPaired:
		s.writeImported(v)
	default:
		s.writeNumber(*number - 1)
		return
	}
	w.count++
	*number = w.count
}

func (s *Snapshot) writeNumber(number uint32) {
	s.data = msgp.AppendUint32(msgp.AppendArrayHeader(s.data, laterMention), number)
}

// writeKind starts a first mention. A kind's name is written once, and its place among those names after that.
func (s *Snapshot) writeKind(name string, size int) {
	s.data = msgp.AppendArrayHeader(s.data, firstMention)
	if symbol, isKnown := s.w.symbols[name]; isKnown {
		s.data = msgp.AppendInt(s.data, symbol)
	} else {
		s.w.symbols[name] = len(s.w.symbols)
		s.data = msgp.AppendString(s.data, name)
	}
	s.data = msgp.AppendUint32(s.data, s.size(size))
}

// writeContainer is writeKind for one of the commonest kinds, whose parts come later.
func (s *Snapshot) writeContainer(v Value, name string, size int) {
	if symbol := &s.w.coreSymbols[v.p.kind]; *symbol == 0 {
		s.writeKind(name, size)
		*symbol = s.w.symbols[name] + 1
	} else {
		s.data = msgp.AppendUint32(msgp.AppendInt(msgp.AppendArrayHeader(s.data, firstMention), *symbol-1), s.size(size))
	}
	s.enqueue(v, false)
}

func (s *Snapshot) enqueue(v Value, isChange bool) {
	w := s.w
	if len(w.queue) == cap(w.queue) {
		w.queue = slices.Grow(w.queue, len(w.queue))
	}
	w.queue = append(w.queue, queued{v, int32(w.current), isChange})
}

func (s *Snapshot) introduce(v Value) {
	if ownSerial(v) != 0 {
		s.w.identified = append(s.w.identified, v)
	}
	switch o := v.object().(type) {
	case *Str:
		s.step(int(s.size(len(o.text)) >> 6))
		s.data = msgp.AppendString(s.data, o.text)
	case *Tuple:
		s.writeContainer(v, tupleKind, o.Len())
	case *Dict:
		s.writeContainer(v, dictKind, o.Len())
	case *List:
		if o.IsPacked() {
			s.writePacked(o.Packed())
		} else {
			s.writeContainer(v, listKind, len(o.Items))
		}
	case *Bytes:
		s.view(&o.data)
	case *BigInt:
		s.writeKind(bigIntKind, 0)
		s.Big(&o.value)
	default:
		if v.p.flags&flagShared == 0 || !s.writeShared(v) {
			s.introduceOther(v)
		}
	}
}

func (s *Snapshot) introduceOther(v Value) {
	if in := v.AsInstance(); in != nil {
		s.writeContainer(v, instanceKind, int(max(in.shape.size, in.shape.class.reserved+1)))
		return
	}
	if class := v.AsType(); class != nil && class.heap != nil {
		s.writeKind(classKind, 0)
		class.describeLayout(s)
	} else if entry := s.catalog.kindOf[v.n]; entry != nil && entry.goType != nil {
		s.writeKind(entry.name, 0)
	} else {
		s.refuse(v, nil, "such an object has no saved form")
	}
	s.enqueue(v, false)
}

// writeParts describes the objects that have been mentioned, and those that they mention.
func (s *Snapshot) writeParts(from int) (next int) {
	w := s.w
	for w.current = from; w.current < len(w.queue); w.current++ {
		q := w.queue[w.current]
		s.isChange = q.isChange
		q.v.object().(Described).Describe(s)
	}
	w.current, s.isChange = -1, false
	return len(w.queue)
}

// unsavable finds the way to a culprit, which the current object refers to, or else to that object.
func (s *Snapshot) unsavable(culprit Value, cause error, reason string) *Unsavable {
	const shownSteps = 12
	var trail []Value
	if !culprit.IsNil() {
		trail = append(trail, culprit)
	}
	for at := s.w.current; at >= 0; at = int(s.w.queue[at].parent) {
		trail = append(trail, s.w.queue[at].v)
	}
	if len(trail) == 0 {
		return &Unsavable{Path: "the executor", Type: "module", Reason: reason, Cause: cause}
	}
	// What no script sees is blamed on the object that has it, and so is a class on its instance.
	for len(trail) > 1 && (trail[0].Kind() == KindOther && trail[0].Type() == ObjectType || trail[1].Type().Value() == trail[0]) {
		trail = trail[1:]
	}
	slices.Reverse(trail)
	e := &Unsavable{Type: trail[len(trail)-1].Type().DottedName(), Reason: reason, Cause: cause}
	if e.Path = "<" + trail[0].Type().DottedName() + ">"; s.w.twins[trail[0]] != nil {
		e.Path = s.w.twins[trail[0]].way.String()
	}
	for i := 1; i < len(trail); i++ {
		if i == shownSteps && len(trail) > 2*shownSteps {
			e.Path, i = e.Path+"…", len(trail)-shownSteps
		}
		step := s.stepTo(trail[i-1], trail[i], i > 1 && trail[i-1].Kind() == KindDict && s.stepTo(trail[i-2], trail[i-1], false) == "")
		if trail[0] == s.Setting.Globals() && e.Variable == "" {
			e.Variable = strings.TrimPrefix(step, ".")
			e.Path = e.Variable
		} else {
			e.Path += step
		}
	}
	return e
}

// stepTo spells how parent refers to child. The step to a dict of attributes is empty.
func (s *Snapshot) stepTo(parent, child Value, areAttrs bool) string {
	if d := parent.ExactDict(); d != nil {
		for key, value := range d.All() {
			switch name := key.ExactStr(); {
			case value != child:
			case name != nil && areAttrs:
				return "." + name.text
			case name != nil || key.IsImmediate():
				return "[" + s.T.Describe(key) + "]"
			default:
				return "[<" + key.Type().name + ">]"
			}
		}
		return ".<key>"
	}
	if isSequence(parent) {
		return "[" + strconv.Itoa(slices.Index(sequenceItems(parent), child)) + "]"
	}
	parts, _ := s.list(parent)
	for _, p := range parts.parts {
		if p.value == child && p.name != attrsLabel && p.name != "" {
			return "." + p.name
		}
	}
	return ""
}
