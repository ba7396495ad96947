package object

import (
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"

	"github.com/tinylib/msgp/msgp"

	"github.com/capy/capy/capability"
)

// A host's package may change between saving and restoring. What a state finds by name then simply
// becomes the new version's. But it also finds things by position, and replaces some objects whole.
// For each of those it stores a checksum of what the import had made. They are compared only if the
// packages' source has changed, since one import may differ from the next, as when it reads the clock.

// packages is what a snapshot knows of the host's packages.
type packages struct {
	// hasPackages is set if the state has checksums, and isUpgraded if they are to be compared.
	hasPackages, isUpgraded bool
	// sketches has the checksum of the parts of each object that has been sketched to a depth.
	sketches map[sketchKey]uint32
}

type sketchKey struct {
	v     Value
	depth int
}

// describePackages gives the checksum of the imported packages' source. A state that has none leaves it out.
func (s *Snapshot) describePackages() (saved string) {
	if s.r == nil {
		saved = s.Setting.PackageSum()
		s.hasPackages = saved != ""
	} else {
		s.hasPackages = msgp.NextType(s.data) == msgp.BinType
	}
	if s.hasPackages {
		s.sketches = map[sketchKey]uint32{}
		s.Binary(&saved)
	}
	return saved
}

// Assume describes a checksum of the text that write gives, and reports whether a newer package gives the same.
func (s *Snapshot) Assume(write func(io.Writer)) (holds bool) {
	if !s.hasPackages {
		return true
	}
	sum := crc32.NewIEEE()
	if s.r == nil || s.isUpgraded {
		write(meteredWriter{s, sum})
	}
	saved := sum.Sum32()
	Numbers(s, &saved)
	return !s.isUpgraded || saved == sum.Sum32()
}

// meteredWriter counts the work of a checksum, of which a forged state can ask for many.
type meteredWriter struct {
	s   *Snapshot
	out io.Writer
}

func (w meteredWriter) Write(text []byte) (int, error) {
	w.s.step(16 + len(text)>>4)
	return w.out.Write(text)
}

// RefuseUpgrade ends the restoring of a state that relies on what a newer package has changed.
func (s *Snapshot) RefuseUpgrade(format string, args ...any) {
	s.Refuse("%s, which is different in this version of the package", fmt.Sprintf(format, args...))
}

// asImported lists an object as the import made it. For saving, v is the fresh one of a pair.
func (s *Snapshot) asImported(v Value) *listing {
	if s.r != nil && s.r.parts[v] != nil {
		return s.r.parts[v]
	}
	lister := s
	if s.w != nil {
		lister = s.w.fresh
	}
	parts, _ := lister.list(v) // the parts before a fault are the same each time
	s.Must(lister.T.Aborted())
	s.step(len(parts.parts))
	return parts
}

// sketch writes enough of an object that an import made to tell it from its neighbours.
func (s *Snapshot) sketch(out io.Writer, v Value, depth int) {
	switch o := v.Object().(type) {
	case nil:
		_, _ = fmt.Fprintln(out, v.Kind(), v.n)
	case *Str:
		_, _ = fmt.Fprintln(out, o.text)
	case *Bytes:
		_, _ = fmt.Fprintln(out, o.data)
	case *Type:
		_, _ = fmt.Fprintln(out, o.qualifiedName)
	case Identified:
		o.WriteIdentity(out, s.Setting)
	case *List:
		if _, _ = fmt.Fprintln(out, "list"); !o.IsPacked() {
			s.sketchParts(out, v, depth)
		}
	case *Module:
		_, _ = fmt.Fprintln(out, o.def.name)
	case Described:
		if _, _ = fmt.Fprintln(out, v.Type().name); !v.p.IsShared() || v.Kind() == KindTuple {
			s.sketchParts(out, v, depth)
		}
	}
}

func (s *Snapshot) sketchParts(out io.Writer, v Value, depth int) {
	key := sketchKey{v, depth}
	if _, isKnown := s.sketches[key]; !isKnown && depth > 0 {
		parts, sum := s.asImported(v), crc32.NewIEEE()
		if v.Kind() == KindOther { // a container's scalars have hashes, which may follow from ids
			_, _ = sum.Write(parts.scalars)
		}
		for _, p := range parts.parts {
			_, _ = fmt.Fprintln(sum, p.name)
			s.sketch(sum, p.value, depth-1)
		}
		s.sketches[key] = sum.Sum32()
	}
	_, _ = fmt.Fprintln(out, s.sketches[key])
}

// Identified is an object that the engine can tell from others like it, as it can a function by its code.
type Identified interface {
	WriteIdentity(out io.Writer, setting Setting)
}

// assumeStep is for an object that was found at the end of a way.
func (s *Snapshot) assumeStep(parent, found Value, at *way) {
	const depth = 3
	if at.label.isPosition(parent) && !s.Assume(func(out io.Writer) { s.sketch(out, found, depth) }) {
		s.RefuseUpgrade("it refers to %s", at)
	}
	if class := found.AsType(); class != nil && !s.Assume(func(out io.Writer) { s.writeLayout(out, class) }) {
		s.RefuseUpgrade("it relies on the order of the fields of %s", at)
	}
}

// isPosition reports whether the label tells a part of parent from the others only by their order.
func (l label) isPosition(parent Value) bool {
	switch parent.Kind() {
	case KindList, KindTuple, KindDict, KindSet:
		return l.ordinal != named
	}
	return l.name == "__closure__" || l.name == "__defaults__" || strings.HasPrefix(l.name, "<") && l.ordinal != named
}

// writeLayout writes the names of what an instance keeps by position.
func (s *Snapshot) writeLayout(out io.Writer, class *Type) {
	var slots []string
	for _, base := range class.mro {
		s.step(base.Namespace().Len())
		for _, v := range base.Namespace().All() {
			if m, ok := v.Object().(*Member); ok {
				slots = append(slots, fmt.Sprint(m.index, m.name.text))
			}
		}
	}
	slices.Sort(slots)
	_, _ = fmt.Fprintln(out, class.reserved, slots)
	if fields := class.Lookup(Intern("_fields")).ExactTuple(); fields != nil {
		for _, field := range fields.Items() {
			if name := field.ExactStr(); name != nil {
				_, _ = fmt.Fprintln(out, name.text)
			}
		}
	}
}

// assumeChange is for an object that the import made and the steps have changed, as the import has it.
// own is the changed one, or Nil when restoring.
func (s *Snapshot) assumeChange(own, imported Value, at *way) {
	if !s.Assume(func(out io.Writer) { _, _ = io.WriteString(out, imported.Type().name) }) {
		s.RefuseUpgrade("it has changed %s", at)
	}
	switch imported.Kind() {
	case KindInstance, KindList, KindSet, KindFunction:
	case KindDict:
		if d := imported.ExactDict(); s.hasPackages && s.Flag(s.w != nil && startsWithKeys(own.ExactDict(), d)) {
			s.mergeNewEntries(d, s.Length(d.Len()), at)
			return
		}
	default: // a namespace is saved name by name, and the state of a module that is written in Go is not the package's
		return
	}
	if !s.Assume(func(out io.Writer) { s.writeOutline(out, imported) }) {
		s.RefuseUpgrade("it has changed %s", at)
	}
}

// writeOutline writes what would be lost if a changed object took the place of v: its names, its keys or its items.
func (s *Snapshot) writeOutline(out io.Writer, v Value) {
	var lines []string
	for _, p := range s.asImported(v).parts {
		line := &strings.Builder{}
		if line.WriteString(p.name); p.ordinal != named && (p.name != "" || v.Kind() == KindList) {
			s.sketch(line, p.value, 0)
		}
		lines = append(lines, line.String())
	}
	if v.Kind() == KindSet {
		slices.Sort(lines)
	}
	_, _ = fmt.Fprintln(out, lines)
}

// plainKey returns a str or an int as Go has it, and nil for any other key.
func plainKey(key Value) any {
	if text := key.ExactStr(); text != nil {
		return text.text
	} else if key.Kind() == KindInt {
		return key.Int64()
	}
	return nil
}

// startsWithKeys reports whether the steps have only added keys to the plain ones that the import gave a dict.
func startsWithKeys(own, imported *Dict) bool {
	at := own.NextAt(0)
	for key := range imported.All() {
		if at < 0 || plainKey(key) == nil || plainKey(key) != plainKey(own.entries[at].key) {
			return false
		}
		at = own.NextAt(at + 1)
	}
	return true
}

// mergeNewEntries gives a restored dict the keys that a newer package has added to the first so many.
// Where a step has added the same key, the package may hold on to an object that the step's would displace, as it does to a logger.
func (s *Snapshot) mergeNewEntries(d *Dict, earlier int, at *way) {
	if !s.isUpgraded {
		return
	}
	s.Reserve(len(d.entries) * dictEntrySize)
	imported := slices.DeleteFunc(slices.Clone(d.entries), func(e dictEntry) bool { return e.key.IsNil() })
	s.Then(Remaking, func() {
		s.step(len(d.entries) + len(imported))
		places := map[any]int{}
		for i, e := range d.entries {
			places[plainKey(e.key)] = i
		}
		for _, e := range imported {
			place, isSaved := places[plainKey(e.key)]
			switch {
			case plainKey(e.key) == nil, isSaved && place >= earlier && canPair(e.value, e.value) && e.value != d.entries[place].value:
				s.RefuseUpgrade("it has changed %s", at)
			case !isSaved:
				s.Must(d.store(s.T, -1, e.key, e.hash, e.value))
			}
		}
	})
}

// StoredKey is a key of a restored dict or set, and the hash under which it is kept there.
type StoredKey struct {
	key  Value
	hash int64
}

func (s *Snapshot) noteKey(key Value, hash int64) {
	if s.isUpgraded && key.refers() {
		s.Reserve(ValueSize + wordSize)
		s.r.keys = append(s.r.keys, StoredKey{key, hash})
	}
}

// CheckKeys refuses a state that has a key which can no longer be found. It runs any __hash__,
// even a forged one, so the caller must first cut the run off from the host.
func (t *Thread) CheckKeys(keys []StoredKey) error {
	defer t.Release(t.Mark())
	for _, stored := range keys {
		t.Hold(stored.key) // a __hash__ may empty a container
	}
	for _, stored := range keys {
		hash, err := t.Hash(stored.key)
		if err == nil && hash == stored.hash {
			err = t.Tick(1)
		} else if _, isLimit := err.(*capability.LimitError); !isLimit {
			return &Unrestorable{Reason: fmt.Sprintf("it relies on the hash of %.100s, which may be different in this version of the package", t.Describe(stored.key))}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
