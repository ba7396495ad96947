package object

import (
	"cmp"
	"math"
	"reflect"
	"slices"

	"github.com/tinylib/msgp/msgp"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/algo/checked"
)

// Setting is the engine's part in one saving or restoring.
type Setting interface {
	// Globals returns the object that has the script's variables.
	Globals() Value
	// Predefined returns the builtin or tool of a name, whatever the policy says, or Nil.
	Predefined(name *Str) Value
	// Shown returns the shared objects that modules written in Python show to a script, as their imports left them.
	Shown() []ShownMember
	// MayImport reports whether a script may have a module. Reaches is also true of those that the imported ones use.
	MayImport(module string) bool
	Reaches(module string) bool
	// Import imports a module again, even a private one. CanImport is false if there is none, or it is out of reach.
	CanImport(module string) bool
	Import(module string) (Value, error)
	// PackageSum returns a checksum of the source of the host's packages that are imported, or "" if none is.
	PackageSum() string
	// VetFunction refuses a function of trusted code that a script could not have got.
	VetFunction(s *Snapshot, function Value)
	// DescribeCode describes the code of the functions that have been described.
	DescribeCode(s *Snapshot)
	// DescribeRun describes the engine's own settings.
	DescribeRun(s *Snapshot)
}

// ShownMember is a member of a module.
type ShownMember struct {
	Module, Name string
	Value        Value
}

// importRecord is a module that a run has imported, and the members that it has made on first use.
type importRecord struct {
	name string
	made []string
}

func (s *Snapshot) describeImports(imports *[]importRecord) {
	Each(s, imports, func(record *importRecord) {
		s.Texts(&record.name)
		Each(s, &record.made, func(name *string) { s.Texts(name) })
	})
}

func (t *Thread) listImports() (imports []importRecord) {
	for _, module := range t.modules {
		record := importRecord{name: module.def.name}
		if module.changes != nil {
			for key := range module.changes.All() {
				if module.madeOnUse(key.ExactStr()) {
					record.made = append(record.made, key.ExactStr().text)
				}
			}
		}
		imports = append(imports, record)
	}
	return imports
}

func (m *Module) madeOnUse(name *Str) bool {
	variable, ok := m.def.members.GetStr(name).Object().(*moduleVariable)
	return ok && variable.kept
}

func (s *Snapshot) importAgain(record importRecord) {
	s.step(256)
	module, err := s.Setting.Import(record.name)
	if e, ok := err.(*Exception); ok {
		s.Refuse("importing %s again, without what the steps have done to files and os.environ, raises %s", record.name, plainMessage(e))
	}
	s.Must(err)
	for _, text := range record.made {
		if name := Intern(text); Self[*Module](module).madeOnUse(name) {
			_, err := moduleGetAttribute(s.T, module, name)
			s.Must(err)
		}
	}
}

// Save appends the run's state to out. It runs none of the script's code. fresh is a
// run that has done nothing, into which the same modules are imported for comparison.
func (t *Thread) Save(out []byte, catalog *Catalog, setting Setting, fresh *Thread, freshSetting Setting) (_ []byte, err error) {
	defer catchHalt(&err)
	w := &writer{current: -1, symbols: map[string]int{}, vetted: map[Value]bool{}}
	w.numbers.pages = map[uintptr]*numberPage{}
	s := &Snapshot{T: t, Setting: setting, catalog: catalog, data: out, w: w, sources: map[sourceKey]*Source{}}
	imports := t.listImports()
	twin := &Snapshot{T: fresh, Setting: freshSetting, catalog: catalog}
	// A failed import can leave modules that nothing could import again, and so can a change of tools.
	imports = slices.DeleteFunc(imports, func(record importRecord) bool {
		isLeftOver := !freshSetting.CanImport(record.name)
		if !isLeftOver {
			twin.importAgain(record)
		}
		return isLeftOver
	})
	s.describeImports(&imports)
	s.describePackages()
	s.pair(twin)

	// The count of objects is not known yet, so it gets the form that is of one size for all counts.
	countAt := len(s.data)
	s.data = msgp.AppendUint32(s.data, math.MaxUint32)
	s.describeAll(s.writeParts)
	s.writeIdentities()
	count := msgp.AppendUint32(nil, w.count|countMark)
	copy(s.data[countAt:], count)
	return s.data, nil
}

// countMark is added to the count of objects, to keep it at its full size.
const countMark = 1 << 31

// Restore gives a run that has done nothing a saved state. After an error the run must not be used.
// imported is called once the modules are imported, before any object is read. The keys are for [Thread.CheckKeys].
func (t *Thread) Restore(data []byte, catalog *Catalog, setting Setting, imported func()) (keys []StoredKey, err error) {
	defer catchHalt(&err)
	limit := t.MemoryLimit()
	r := &reader{current: -1, unpromised: len(data), budget: limit, vetted: map[Value]bool{}, places: []Value{Nil}}
	s := &Snapshot{T: t, Setting: setting, catalog: catalog, data: data, r: r}
	var imports []importRecord
	s.describeImports(&imports)
	r.budget = math.MaxInt64 // an import is metered as in any run
	for _, record := range imports {
		if !setting.CanImport(record.name) && t.HasModule(record.name) {
			s.Forbid(Nil, capability.ImportModule, record.name)
		}
		s.importAgain(record)
	}
	imported()
	r.parts, r.ways = map[Value]*listing{Nil: s.roots()}, map[Value]*way{}
	if sum := s.describePackages(); s.hasPackages {
		s.isUpgraded = sum != setting.PackageSum()
	}

	// The charges are a little more than a walk would find, so they may pass the margin until that walk.
	r.budget = t.Charged() - t.LiveBytes() + limit + limit/2 + min(limit/4, math.MaxInt32)
	t.isRestoring, t.leaves = true, leafBlocks{stopped: true}
	var count uint32
	scalar(s, &count, nil, msgp.ReadUint32Bytes)
	count -= countMark
	s.Require(int64(count) <= int64(len(s.data)))
	s.admit(checked.Size(int(count), ValueSize))
	r.objects, r.queue = make([]Value, 0, count), make([]pending, 0, count)
	s.describeAll(s.readParts)
	s.readIdentities()
	s.complete()

	t.Release(Mark{})
	t.Engine.InvalidateCaches()
	t.classChanges++
	if t.isRestoring, t.leaves.stopped = false, t.Charged() > t.largestBlockBudget()/2; t.Charged() > limit/2 {
		t.RecountSoon()
	}
	// A step can leave more than the limit, within the meter's margin. As after that step, the next may only free memory.
	err = t.Poll()
	if e, ok := err.(*capability.LimitError); ok && e.Kind == capability.Memory {
		if t.Pardon(); t.LiveBytes() <= limit+limit/2 {
			return r.keys, t.Aborted()
		}
		return nil, t.Abort(err)
	}
	return r.keys, err
}

// describeAll describes the roots, and has parts describe all that has been mentioned since it last did.
func (s *Snapshot) describeAll(parts func(from int) int) {
	t := s.T
	// The variables come first, so that an error names one if it can.
	globals := s.Setting.Globals()
	s.Link("", &globals, Inner)
	done := parts(0)

	var changed []Value
	if s.w != nil {
		for _, tw := range s.w.order {
			if tw.isChanged {
				changed = append(changed, tw.own)
			}
		}
	}
	s.Values("", &changed, Inner)
	s.describeStates()
	for _, stream := range []*Value{&t.Stdout, &t.Stderr, &t.Stdin} {
		s.Optional("", stream)
	}
	s.describeTracked()
	numbers := t.numberState()
	s.Counts(&numbers.maxDigits)
	Numbers(s, &numbers.nans)
	done = parts(done)

	s.Setting.DescribeCode(s)
	s.Setting.DescribeRun(s)
	parts(done)
}

func (s *Snapshot) describeStates() {
	t := s.T
	var states []Value
	for _, state := range t.states {
		if entry := s.catalog.kindOf[ref(state).n]; entry == nil || entry.goType != nil {
			states = append(states, ref(state))
		}
	}
	if s.Values("", &states, Inner); s.r == nil {
		return
	}
	for _, state := range states {
		s.Require(state.Kind() == KindOther && !state.p.IsShared())
		t.states = slices.DeleteFunc(t.states, func(other Object) bool { return reflect.TypeOf(other) == reflect.TypeOf(state.object()) })
		t.states = append(t.states, state.object())
	}
}

func canTrack(v Value) bool {
	_, isException := v.Object().(*Exception)
	_, isDropped := v.Object().(Dropper)
	return (isException || isDropped || v.Kind() == KindInstance || v.Kind() == KindGenerator) && !v.p.IsShared()
}

// describeTracked describes the objects that have yet to be finalised.
func (s *Snapshot) describeTracked() {
	l := &s.T.Lifetimes
	tracked := slices.DeleteFunc(slices.Clone(l.tracked), isFinished)
	if s.Values("", &tracked, Required); s.r == nil {
		return
	}
	for _, v := range l.tracked {
		v.p.flags &^= flagTracked
	}
	for _, v := range tracked {
		s.Require(canTrack(v) && v.p.flags&flagTracked == 0)
		s.Reserve(trackedSize)
		v.p.flags |= flagTracked
	}
	l.tracked = tracked
}

// ownSerial returns the id that an object keeps in its header, or zero.
func ownSerial(v Value) uint32 {
	if v.p.flags&flagShared != 0 || usesAux(v.p.kind) {
		return 0
	}
	return v.p.aux
}

// identity is the id of an object that has been asked for one, as every tracked object has.
type identity struct {
	// Either the object or its number is known.
	v         Value
	number    uint32
	serial    uint32
	isTracked bool
}

func (s *Snapshot) writeIdentities() {
	t, w := s.T, s.w
	for _, tw := range w.order[1:] {
		if w.twins[tw.own] == tw && ownSerial(tw.own) != ownSerial(tw.fresh) {
			w.identified = append(w.identified, tw.own)
		}
	}
	var all []identity
	for h, serial := range t.serialOf {
		if number := *w.numbers.at(h); number != 0 && number != isPaired {
			all = append(all, identity{number: number - 1, serial: serial})
		} else if v := s.unmentioned(h); !v.IsNil() {
			all = append(all, identity{v: v, serial: serial})
		}
	}
	slices.SortFunc(all, func(a, b identity) int { return cmp.Compare(a.serial, b.serial) })
	for _, v := range w.identified {
		all = append(all, identity{v: v, serial: v.p.aux, isTracked: v.p.flags&flagTracked != 0 && canTrack(v)})
	}
	Numbers(s, &t.serials)
	Each(s, &all, func(id *identity) {
		if id.v.IsNil() {
			s.writeNumber(id.number)
		} else {
			s.write(id.v, Inner)
		}
		Numbers(s, &id.serial)
		s.Flags(&id.isTracked)
	})
}

// unmentioned returns the shared object that starts with h, if a later step can get it and a state can name it.
func (s *Snapshot) unmentioned(h *Header) (v Value) {
	if !h.IsShared() {
		return Nil
	}
	switch at := (Value{p: h}); h.kind {
	case KindStr:
		if !isNumbered(at.ExactStr()) {
			return at.ExactStr().Value()
		}
		return Nil
	case KindType:
		v = at.AsType().Value()
	case KindBuiltin:
		v = at.AsBuiltin().Value()
	default:
		return Nil
	}
	if n, ok := s.nameOfShared(v); !ok || n.kind == predefinedKind && h.flags&flagBuiltin == 0 { // the next runtime may lack a tool
		return Nil
	}
	return v
}

func (s *Snapshot) readIdentities() {
	t := s.T
	imported := t.serials
	t.serialOf = map[*Header]uint32{}
	if Numbers(s, &t.serials); s.isUpgraded {
		t.serials = max(t.serials, imported)
	}
	queued := len(s.r.queue)
	for range s.Length(0) {
		id := identity{v: s.read(Inner)}
		Numbers(s, &id.serial)
		s.Require(!id.v.IsImmediate() && len(s.r.queue) == queued)
		if given := ownSerial(id.v); s.isUpgraded && given != 0 && given != id.serial && s.r.ways[id.v] != nil {
			s.RefuseUpgrade("it relies on the hash of %s", s.r.ways[id.v])
		}
		if h := id.v.p; h.IsShared() || usesAux(h.kind) {
			s.Reserve(serialEntrySize)
			t.serialOf[h] = id.serial
		} else if h.aux = id.serial; h.kind == KindDict && id.serial == reordered {
			id.v.ExactDict().markReordered()
		}
		if s.Flag(false) {
			s.Require(canTrack(id.v))
			id.v.p.flags |= flagTracked
		}
	}
}
