package object

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
)

// What an import makes belongs to the release, so a state only says where to find it, and how it has changed.
// To tell that, saving imports the same modules into a twin of the run, and pairs the objects that the same
// labels lead to in both. Restoring imports them again, follows the labels, and applies the changes in place.
// It does no harm to pair an object with one that it has replaced: the one takes the other's content.

// Pairable is an object that can only stand for some others of its Go type.
type Pairable interface {
	// IsLike reports whether the two differ in nothing that Describe cannot change. It is false
	// even of the object itself, if that must never be found by its place.
	IsLike(other Object) bool
}

// label tells one part of an object from the others.
type label struct {
	name string
	// ordinal counts the earlier parts of that name, or is named.
	ordinal int
}

// named is the ordinal of a name in a namespace, or of a key in a dict.
const named = -1

type part struct {
	label
	value   Value
	isFixed bool
}

// listing is the description of one object.
type listing struct {
	parts   []part
	scalars []byte
	counts  map[string]int
	index   map[label]int
}

func (l *listing) add(name string, v Value, link Link) {
	l.parts = append(l.parts, part{label{name, l.counts[name]}, v, link&Fixed != 0})
	l.counts[name]++
}

func (l *listing) addEntry(name string, v Value) {
	l.parts = append(l.parts, part{label: label{name, named}, value: v})
}

func (l *listing) find(wanted label) Value {
	if l.index == nil {
		l.index = make(map[label]int, len(l.parts))
		for i, p := range l.parts {
			l.index[p.label] = i
		}
	}
	if at, ok := l.index[wanted]; ok {
		return l.parts[at].value
	}
	return Nil
}

// counterpart returns what has the label of another listing's i-th part, which is mostly in the same place.
func (l *listing) counterpart(i int, wanted label) Value {
	if i < len(l.parts) && l.parts[i].label == wanted {
		return l.parts[i].value
	}
	return l.find(wanted)
}

// list describes v without following its links. On an error it has the parts so far.
func (s *Snapshot) list(v Value) (l *listing, err error) {
	defer catchHalt(&err)
	l = &listing{counts: map[string]int{}}
	lister := Snapshot{T: s.T, Setting: s.Setting, catalog: s.catalog, listing: l}
	s.step(64)
	v.object().(Described).Describe(&lister)
	l.scalars, l.counts = lister.data, nil
	return l, nil
}

// roots lists the places from which all that imports make can be found.
func (s *Snapshot) roots() *listing {
	l := &listing{counts: map[string]int{}}
	for _, module := range s.T.modules {
		l.addEntry(module.def.name, ref(module))
	}
	for _, state := range s.T.states {
		if entry := s.catalog.kindOf[ref(state).n]; entry != nil && entry.goType != nil {
			l.add(entry.name, ref(state), Required)
		}
	}
	l.add(MainModuleName.text, s.Setting.Globals(), Required)
	return l
}

// way is the labels that lead from the roots to an object. That of the roots has no parent.
type way struct {
	parent *way
	label  label
}

// String spells the way as a script would, or only its end if it is long.
func (w *way) String() (text string) {
	const maxShown = 24
	for shown := 0; w.parent != nil && w.parent.parent != nil; w, shown = w.parent, shown+1 {
		switch l := w.label; {
		case shown == maxShown:
			return "…" + text
		case l.name == "" && l.ordinal > 0:
			text = "[" + strconv.Itoa(l.ordinal) + "]" + text
		case l.name != "" && l.name != attrsLabel:
			text = "." + l.name + text
		}
	}
	return w.label.name + text
}

// twin is an object of the run, and the one that the same labels lead to after fresh imports.
type twin struct {
	own, fresh           Value
	ownParts, freshParts *listing
	parent               *twin
	way                  way
	// place is the twin's number among those that the state has named, or zero.
	place     int
	isChanged bool
}

type pairing struct {
	// twins goes by the run's object, and order has the root first.
	twins  map[Value]*twin
	order  []*twin
	places int
	// fresh is the snapshot of the run that has only imported.
	fresh *Snapshot
}

func canPair(own, fresh Value) bool {
	if _, ok := own.Object().(Described); !ok || own.n != fresh.n || fresh.Object() == nil || (own.p.flags|fresh.p.flags)&(flagShared|flagPacked) != 0 {
		return false
	}
	picky, ok := own.object().(Pairable)
	return !ok || picky.IsLike(fresh.object())
}

// pair finds the twins, given the snapshot of a run that has only imported the same modules.
func (s *Snapshot) pair(fresh *Snapshot) {
	p := &s.w.pairing
	p.fresh, p.twins, p.order = fresh, map[Value]*twin{}, []*twin{{ownParts: s.roots(), freshParts: fresh.roots()}}
	isTaken := map[Value]bool{}
	for at := 0; at < len(p.order); at++ {
		parent := p.order[at]
		for i, part := range parent.freshParts.parts {
			own := parent.ownParts.counterpart(i, part.label)
			if !canPair(own, part.value) || isTaken[part.value] || p.twins[own] != nil {
				continue
			}
			ownParts, ownFault := s.list(own)
			freshParts, freshFault := fresh.list(part.value)
			if s.Must(s.T.Aborted()); ownFault == nil && freshFault == nil {
				tw := &twin{own: own, fresh: part.value, ownParts: ownParts, freshParts: freshParts, parent: parent, way: way{&parent.way, part.label}}
				isTaken[part.value], p.twins[own], p.order = true, tw, append(p.order, tw)
			}
		}
	}
	// An object whose Fixed links differ is another object, and so in turn is one that is fixed to it.
	for count := 0; count != len(p.twins); {
		count = len(p.twins)
		for _, tw := range slices.Backward(p.order[1:]) {
			if s.step(len(tw.ownParts.parts)); p.differ(tw, true) {
				delete(p.twins, tw.own)
			}
		}
	}
	for own, tw := range p.twins {
		*s.w.numbers.at(own.p) = isPaired
		tw.isChanged = p.differ(tw, false) || len(tw.ownParts.parts) != len(tw.freshParts.parts) || !bytes.Equal(tw.ownParts.scalars, tw.freshParts.scalars)
	}
}

// differ compares the twins' Fixed links, or their others.
func (p *pairing) differ(tw *twin, areFixed bool) bool {
	unmatched := 0
	for i, part := range tw.ownParts.parts {
		if part.isFixed == areFixed {
			if unmatched++; !p.same(part.value, tw.freshParts.counterpart(i, part.label)) {
				return true
			}
		}
	}
	for _, part := range tw.freshParts.parts {
		if part.isFixed == areFixed {
			unmatched--
		}
	}
	return unmatched != 0
}

func (p *pairing) same(own, fresh Value) bool {
	if own == fresh || own.Object() == nil || fresh.Object() == nil || own.n != fresh.n {
		return own == fresh
	}
	switch o := own.object().(type) {
	case *Str:
		return o.text == fresh.ExactStr().text
	case *Bytes:
		return o.data == Self[*Bytes](fresh).data
	case *BigInt:
		return o.value.Cmp(&fresh.exactBigInt().value) == 0
	}
	return p.twins[own] != nil && p.twins[own].fresh == fresh
}

// importedParts returns what the current object has after a fresh import.
func (s *Snapshot) importedParts() *listing {
	if r := s.r; r != nil {
		return r.parts[r.objects[r.current]]
	}
	return s.w.twins[s.w.queue[s.w.current].v].freshParts
}

// differing returns the entries that the import does not give, and with Nil those that only it does.
func (s *Snapshot) differing(entries []Entry, imported *listing) (differing []Entry) {
	if s.r != nil {
		return nil
	}
	for _, e := range entries {
		if !s.w.same(e.Value, imported.find(label{e.Name.text, named})) {
			differing = append(differing, e)
		}
	}
	own := s.w.twins[s.w.queue[s.w.current].v].ownParts
	for _, part := range imported.parts {
		if part.ordinal == named && own.find(part.label).IsNil() {
			differing = append(differing, Entry{Name: s.T.Hold(NewName(part.name).Value()).ExactStr()})
		}
	}
	return differing
}

// writeImported mentions an object by the labels that lead to it from a place that has been named.
func (s *Snapshot) writeImported(v Value) {
	p := &s.w.pairing
	target := p.twins[v]
	var steps []*twin
	start := target
	for ; start.parent != nil && start.place == 0; start = start.parent {
		steps = append(steps, start)
	}
	s.writeKind(importedKind, len(steps))
	s.Counts(&start.place)
	for _, tw := range slices.Backward(steps) {
		p.places++
		tw.place = p.places
		tw.way.label.describe(s)
		s.assumeStep(tw.parent.fresh, tw.fresh, &tw.way)
	}
	if s.Flag(target.isChanged) {
		s.assumeChange(v, target.fresh, &target.way)
		s.enqueue(v, true)
	}
}

func (l *label) describe(s *Snapshot) {
	s.Texts(&l.name)
	Numbers(s, &l.ordinal)
}

func (s *Snapshot) readImported(steps int) (v Value, isChanged bool) {
	const placeSize = 96
	r, start := s.r, 0
	Within(s, &start, 0, len(r.places)-1)
	v = r.places[start]
	for range steps {
		parent, next := v, &way{parent: cmp.Or(r.ways[v], &way{})}
		next.label.describe(s)
		if v = s.partsAtFirst(parent).find(next.label); !canPair(v, v) {
			s.Refuse("it refers to %s, which this runtime's module lacks", next)
		}
		s.Reserve(placeSize)
		r.places, r.ways[v] = append(r.places, v), next
		s.assumeStep(parent, v, next)
	}
	s.Require(!v.IsNil())
	if s.Flags(&isChanged); isChanged {
		s.partsAtFirst(v)
		s.assumeChange(Nil, v, r.ways[v])
	}
	return v, isChanged
}

// partsAtFirst lists an object as the import made it. It must be called before the object is changed.
func (s *Snapshot) partsAtFirst(v Value) *listing {
	if s.r.parts[v] == nil {
		parts, err := s.list(v)
		s.Must(err)
		s.r.parts[v] = parts
	}
	return s.r.parts[v]
}
