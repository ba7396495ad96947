package object

import (
	"math/big"
	"reflect"

	"github.com/tinylib/msgp/msgp"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/meter"
)

type reader struct {
	objects []Value
	// queue has the numbers of the objects whose parts are read, and current is the one whose turn it is.
	queue   []pending
	current int
	// last is the number of the object that was just read.
	last    int
	symbols []*kindEntry
	// unpromised is how many more items first mentions may allocate room for, since each takes a byte.
	unpromised int
	// budget is the most that the run may have been charged.
	budget int64
	later  [stageCount][]task
	// classes are those that were made or changed, each after its bases.
	classes []*Type
	// fixed has each Fixed link to an object that may have such links itself.
	fixed  [][2]int32
	vetted map[Value]bool
	// places are those that have been named among what imports made, and parts what each had at first.
	places []Value
	parts  map[Value]*listing
	ways   map[Value]*way
	// keys are those that a newer package may hash in another way.
	keys []StoredKey
	// copied, unless it is nil, has the links that are left of an object that is being copied.
	copied []part
}

type pending struct {
	number   int32
	isChange bool
}

type task struct {
	number int
	work   func()
}

// where says which object is being restored.
func (r *reader) where() string {
	if r.current < 0 {
		return "its outline"
	}
	return "an object of the kind " + reflect.TypeOf(r.objects[r.current].object()).Elem().String()
}

// admit ends the work unless so many more bytes fit. Objects that are not complete cannot be walked, so it goes by the charges.
func (s *Snapshot) admit(size int) {
	if uint(size) > meter.MaxAlloc || s.T.Charged()+int64(size) > s.r.budget {
		s.Must(s.T.Exceed(capability.Memory))
	}
}

func (s *Snapshot) read(link Link) (v Value) {
	var err error
	s.step(1)
	switch msgp.NextType(s.data) {
	case msgp.IntType, msgp.UintType:
		var n int64
		n, s.data, err = msgp.ReadInt64Bytes(s.data)
		v = Int64(n)
	case msgp.Float64Type:
		var f float64
		f, s.data, err = msgp.ReadFloat64Bytes(s.data)
		v = Float(f)
	case msgp.BoolType:
		var b bool
		b, s.data, err = msgp.ReadBoolBytes(s.data)
		v = Bool(b)
	case msgp.NilType:
		s.data, err = msgp.ReadNilBytes(s.data)
		v = None
	case msgp.StrType:
		return s.readStr()
	case msgp.BinType:
		var content string
		s.Binary(&content)
		s.T.Charge(bytesSize(0))
		return s.number(ref(&Bytes{data: content}))
	default:
		return s.readObject(link)
	}
	s.Require(err == nil)
	return v
}

func (s *Snapshot) readStr() Value {
	content, rest, err := msgp.ReadStringZC(s.data)
	text, length := ViewString(content), len(content)
	if !wtf8.IsASCII(text) {
		s.Require(wtf8.Repair(text) == text)
		length = wtf8.Count(text)
	}
	s.Require(err == nil)
	if s.data = rest; len(text) > longKey {
		s.admit(len(text))
		s.step(len(text) >> 6)
	}
	v := s.T.NewStrOfLen(text, length)
	if isNumbered(v.ExactStr()) {
		s.number(v)
	}
	return v
}

// number gives an object that has just been mentioned the next number.
func (s *Snapshot) number(v Value) Value {
	r := s.r
	s.Require(len(r.objects) < cap(r.objects))
	r.last, r.objects = len(r.objects), append(r.objects, v)
	return v
}

func (s *Snapshot) readUnsigned() int {
	n, rest, err := msgp.ReadInt32Bytes(s.data)
	s.Require(err == nil && n >= 0)
	s.data = rest
	return int(n)
}

func (s *Snapshot) readObject(link Link) (v Value) {
	r := s.r
	form, rest, err := msgp.ReadArrayHeaderBytes(s.data)
	s.Require(err == nil && form <= firstMention)
	switch s.data = rest; form {
	case absentMention:
		s.Require(link&Optional != 0)
		return Nil
	case laterMention:
		r.last = s.readUnsigned()
		s.Require(r.last < len(r.objects))
		v = r.objects[r.last]
	default:
		entry := s.readKind()
		v = s.readFirst(entry, s.readUnsigned())
	}
	if link&Inner == 0 && needsVetting(v) && !r.vetted[v] {
		s.vetLater(v)
	}
	if kind := v.p.kind; link&Fixed != 0 && r.current >= 0 && kind != KindList && kind != KindDict && kind != KindStr {
		r.fixed = append(r.fixed, [2]int32{int32(r.current), int32(r.last)})
	}
	return v
}

// vetLater is a function of its own because its closure would move the value of every mention to the heap.
func (s *Snapshot) vetLater(v Value) {
	s.r.vetted[v] = true
	s.Then(checking, func() { s.vet(v) })
}

func (s *Snapshot) readKind() *kindEntry {
	r := s.r
	if msgp.NextType(s.data) != msgp.StrType {
		symbol := s.readUnsigned()
		s.Require(symbol < len(r.symbols))
		return r.symbols[symbol]
	}
	name, rest, err := msgp.ReadStringBytes(s.data)
	s.Require(err == nil)
	entry := s.catalog.kinds[name]
	if entry == nil {
		entry = &kindEntry{name: name}
	}
	s.Reserve(64 + len(name))
	s.data, r.symbols = rest, append(r.symbols, entry)
	return entry
}

func (s *Snapshot) readFirst(entry *kindEntry, size int) (v Value) {
	r, t := s.r, s.T
	r.unpromised -= size
	if s.Require(r.unpromised >= 0); size > maxInlineItems {
		s.admit(checked.Size(size, wordSize))
	}
	isChange := false
	switch entry.name {
	case listKind:
		v = s.emptyList(size).Value()
	case tupleKind:
		s.admit(checked.Size(size, ValueSize))
		v = t.AllocTuple(size).Value()
	case dictKind:
		s.admit(checked.Size(size, dictEntrySize))
		v = t.AllocDict(size).Value()
	case instanceKind:
		s.Reserve(instanceSize + checked.Size(size, ValueSize))
		v = t.pools.allocInstance(int32(size)).Value()
	case classKind:
		v = s.readClass().Value()
	case bigIntKind:
		n := new(big.Int)
		s.Big(n)
		s.Require(!n.IsInt64())
		t.Charge(48)
		return s.number(ref(&BigInt{Header: Header{kind: KindBigInt}, value: *n}))
	case numbersKind:
		return s.number(s.readPacked(size))
	case importedKind:
		if v, isChange = s.readImported(size); !isChange {
			return s.number(v)
		}
	default:
		if entry.goType == nil {
			return s.number(s.readShared(entry.name))
		}
		t.Charge(int(entry.goType.Size()))
		v = ref(reflect.New(entry.goType).Interface().(Object))
		v.p.kind = entry.kind
	}
	s.number(v)
	r.queue = append(r.queue, pending{int32(r.last), isChange})
	return v
}

// readParts is the counterpart of writeParts.
func (s *Snapshot) readParts(from int) (next int) {
	r := s.r
	for ; from < len(r.queue); from++ {
		r.current, s.isChange = int(r.queue[from].number), r.queue[from].isChange
		r.objects[r.current].object().(Described).Describe(s)
	}
	r.current, s.isChange = -1, false
	return from
}

// complete does what was put off until every object had its parts.
func (s *Snapshot) complete() {
	r := s.r
	s.Require(len(s.data) == 0 && !r.hasFixedCycle())
	for stage := range stageCount {
		if stage == checking {
			s.refreshClasses()
		}
		for i := 0; i < len(r.later[stage]); i++ {
			task := r.later[stage][i]
			r.current = task.number
			s.step(16)
			task.work()
		}
	}
}

// hasFixedCycle takes away the objects that no Fixed link leads to, and reports whether any links are left.
func (r *reader) hasFixedCycle() bool {
	if len(r.fixed) == 0 {
		return false
	}
	// An object's links were read together, and start at one less than firstLink.
	incoming, firstLink := make([]int32, len(r.objects)), make([]int32, len(r.objects))
	for i, link := range r.fixed {
		if incoming[link[1]]++; firstLink[link[0]] == 0 {
			firstLink[link[0]] = int32(i + 1)
		}
	}
	var free []int32
	for number, first := range firstLink {
		if first != 0 && incoming[number] == 0 {
			free = append(free, int32(number))
		}
	}
	left := len(r.fixed)
	for len(free) > 0 {
		number := free[len(free)-1]
		free = free[:len(free)-1]
		for i := int(firstLink[number]) - 1; i >= 0 && i < len(r.fixed) && r.fixed[i][0] == number; i++ {
			to := r.fixed[i][1]
			left--
			if incoming[to]--; incoming[to] == 0 {
				free = append(free, to)
			}
		}
	}
	return left > 0
}

// startsObject reports whether the next mention could have others inside it.
func (s *Snapshot) startsObject() bool { return msgp.NextType(s.data) == msgp.ArrayType }
