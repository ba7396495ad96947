package object

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"

	"github.com/tinylib/msgp/msgp"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/algo/wtf8"
)

// Described is an object that can be saved. Its package must also add it to the [Catalog].
type Described interface {
	Object
	// Describe passes each part of the object's state to s, which writes it or fills it in. What it
	// passes, and in what order, is stored data: see docs/state.md.
	//
	// The objects that a part refers to may be empty until every Describe has returned, so whatever
	// looks inside one, or asks for its class, goes in [Snapshot.Then] or [Snapshot.Check]. Exact
	// numbers, strs and bytes are complete at once. Restored parts may be forged.
	Describe(s *Snapshot)
}

// Snapshot is a run's state on its way to bytes or from them. A fault unwinds to
// [Thread.Save] or [Thread.Restore] as a panic, so no description need look for errors.
type Snapshot struct {
	T *Thread
	// Setting is the engine's part in the work.
	Setting Setting
	catalog *Catalog
	// data is what has been written, or what is left to read.
	data []byte
	// Exactly one of these is set. A listing only notes the parts of one object.
	w       *writer
	r       *reader
	listing *listing
	// isChange is set while an object that an import makes is described.
	isChange bool
	// sources has one object for each text that tracebacks and programs refer to.
	sources map[sourceKey]*Source
	steps   int
	packages
}

// Link says how an object refers to another.
type Link uint8

// The properties of a link.
const (
	// Required is a link that is never Nil and can change.
	Required Link = 0
	// Optional may be Nil.
	Optional Link = 1 << iota
	// Fixed was made with the object, and leads to an older one. No cycle has only such links.
	Fixed
	// Inner leads to something that no script can get or call through it, so the policy is not asked.
	Inner
)

// Stage orders the work that is left once every object has its parts.
type Stage uint8

// The stages.
const (
	Loading  Stage = iota // programs are verified and loaded
	Linking               // functions get their code, after which any object can tell its class
	Remaking              // what is derived from other objects is made again
	checking
	stageCount
)

// Unsavable is the error for a value that cannot be saved.
type Unsavable struct {
	// Variable is the global that leads to it, or "" if none does. Path is the whole way.
	Variable, Path, Type, Reason string
	Cause                        error
}

func (e *Unsavable) Error() string { return e.Reason }

// Unrestorable is the error for a state that is damaged, or needs what this runtime lacks.
type Unrestorable struct {
	Reason string
	Cause  error
}

func (e *Unrestorable) Error() string { return e.Reason }

// halt carries an error up from a description.
type halt struct{ err error }

func catchHalt(err *error) {
	if cause := recover(); cause != nil {
		h, ok := cause.(halt)
		if !ok {
			panic(cause)
		}
		*err = h.err
	}
}

// IsRestoring reports whether the parts are being filled in.
func (s *Snapshot) IsRestoring() bool { return s.r != nil }

// IsListing reports whether the parts are only being compared, or searched for a name.
func (s *Snapshot) IsListing() bool { return s.listing != nil }

// IsChange reports whether the object is one that an import makes. It then exists before it is
// restored, and its Fixed links are neither written nor read.
func (s *Snapshot) IsChange() bool { return s.isChange }

// Refuse ends the work, since the object being described cannot be saved or restored.
func (s *Snapshot) Refuse(format string, args ...any) {
	s.refuse(Nil, nil, fmt.Sprintf(format, args...))
}

// RefuseFor is Refuse for an error of the host's.
func (s *Snapshot) RefuseFor(cause error) { s.refuse(Nil, cause, cause.Error()) }

// refuse blames culprit, or the object being described if that is Nil.
func (s *Snapshot) refuse(culprit Value, cause error, reason string) {
	switch {
	case s.T.Aborted() != nil:
		panic(halt{s.T.Aborted()})
	case s.w != nil:
		panic(halt{s.unsavable(culprit, cause, reason)})
	}
	panic(halt{&Unrestorable{reason, cause}})
}

// Must ends the work if there is an error.
func (s *Snapshot) Must(err error) {
	if e, ok := err.(*Exception); ok {
		s.Refuse("%s", plainMessage(e))
	} else if err != nil {
		panic(halt{err})
	}
}

// plainMessage stands in for str(e), which could run a script's code.
func plainMessage(e *Exception) string {
	for _, argument := range e.Args.Items() {
		if text := argument.ExactStr(); text != nil {
			return e.class.name + ": " + text.text
		}
	}
	return e.class.name
}

// Require refuses a state that is being restored, unless something holds that does in any real one.
func (s *Snapshot) Require(holds bool) {
	if !holds && s.r != nil {
		s.damaged()
	}
}

func (s *Snapshot) damaged() { s.Refuse("it is damaged, in %s", s.r.where()) }

// Then has work done at a later stage of restoring.
func (s *Snapshot) Then(stage Stage, work func()) {
	if r := s.r; r != nil {
		r.later[stage] = append(r.later[stage], task{r.current, work})
	}
}

// Check is Require for what can only be told once all objects are complete.
func (s *Snapshot) Check(holds func() bool) {
	if s.r != nil {
		s.Then(checking, func() { s.Require(holds()) })
	}
}

// Expect checks that a restored value is Nil or an instance of one of the classes.
func (s *Snapshot) Expect(v Value, classes ...*Type) {
	if s.r != nil && !v.IsNil() {
		classes := slices.Clone(classes)
		s.Check(func() bool { return slices.ContainsFunc(classes, v.Is) })
	}
}

// Reserve comes before a restored object allocates so many bytes.
func (s *Snapshot) Reserve(size int) {
	if s.r != nil {
		s.admit(size)
		s.T.Charge(size)
	}
}

// step counts work, and looks at the limits now and then.
func (s *Snapshot) step(n int) {
	if s.steps += n; s.steps > walkPiece {
		s.pause()
	}
}

func (s *Snapshot) pause() {
	steps := s.steps
	s.steps = 0
	s.Must(s.T.CheckClock())
	if s.r != nil {
		s.Must(s.T.Tick(steps))
		s.admit(0)
	} else if room := walkPiece * 16; cap(s.data)-len(s.data) < room {
		s.data = slices.Grow(s.data, len(s.data)+room) // append grows a large slice by only a quarter
	}
}

// scalar writes or reads one MessagePack value.
func scalar[T any](s *Snapshot, p *T, write func([]byte, T) []byte, read func([]byte) (T, []byte, error)) {
	if s.r == nil {
		s.data = write(s.data, *p)
		return
	}
	got, rest, err := read(s.data)
	s.Require(err == nil)
	*p, s.data = got, rest
}

// Flags describes bools.
func (s *Snapshot) Flags(flags ...*bool) {
	for _, flag := range flags {
		scalar(s, flag, msgp.AppendBool, msgp.ReadBoolBytes)
	}
}

// Flag describes a bool that is worked out for saving, and returns it.
func (s *Snapshot) Flag(holds bool) bool {
	s.Flags(&holds)
	return holds
}

// Floats describes floats.
func (s *Snapshot) Floats(floats ...*float64) {
	for _, f := range floats {
		scalar(s, f, msgp.AppendFloat64, msgp.ReadFloat64Bytes)
	}
}

type integer interface {
	~int | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Numbers describes integers that may have any value.
func Numbers[T integer](s *Snapshot, numbers ...*T) {
	for _, p := range numbers {
		n := int64(*p)
		if scalar(s, &n, msgp.AppendInt64, msgp.ReadInt64Bytes); s.r != nil {
			*p = T(n)
			s.Require(int64(*p) == n)
		}
	}
}

// Within describes an integer from low to high.
func Within[T integer](s *Snapshot, p *T, low, high T) {
	Numbers(s, p)
	s.Require(low <= *p && *p <= high)
}

// Counts describes integers that are never negative.
func (s *Snapshot) Counts(counts ...*int) {
	for _, count := range counts {
		Within(s, count, 0, math.MaxInt)
	}
}

// Length describes how many things follow, each of which takes at least a byte, and returns that.
func (s *Snapshot) Length(n int) int {
	Within(s, &n, 0, len(s.data))
	return n
}

// OneOf describes one of a fixed list of things. The list may only grow, at its end.
func OneOf[T comparable](s *Snapshot, p *T, options ...T) {
	at := slices.Index(options, *p)
	if Within(s, &at, 0, len(options)-1); s.r != nil {
		*p = options[at]
	}
}

// view describes bytes. What it reads is part of the state, and must be copied.
func (s *Snapshot) view(p *string) {
	s.step(1 + len(*p)>>6)
	if s.r == nil {
		s.data = append(msgp.AppendBytesHeader(s.data, s.size(len(*p))), *p...)
		return
	}
	content, rest, err := msgp.ReadBytesZC(s.data)
	s.Require(err == nil)
	s.Reserve(len(content))
	*p, s.data = ViewString(content), rest
}

func (s *Snapshot) size(n int) uint32 {
	if n > math.MaxInt32 {
		s.Refuse("it is too long")
	}
	return uint32(n)
}

// Binary describes strings of any bytes.
func (s *Snapshot) Binary(contents ...*string) {
	for _, p := range contents {
		if s.view(p); s.r != nil {
			*p = strings.Clone(*p)
		}
	}
}

// Texts describes strings that can become strs.
func (s *Snapshot) Texts(texts ...*string) {
	for _, p := range texts {
		if s.Binary(p); s.r != nil {
			*p = wtf8.Repair(*p)
		}
	}
}

// Text describes a string that is worked out for saving, and returns it.
func (s *Snapshot) Text(text string) string {
	s.Texts(&text)
	return text
}

// Bytes describes a slice of bytes.
func (s *Snapshot) Bytes(p *[]byte) {
	content := ViewString(*p)
	if s.view(&content); s.r != nil {
		*p = []byte(content)
	}
}

// Big describes an integer of any size.
func (s *Snapshot) Big(n *big.Int) {
	isNegative, magnitude := n.Sign() < 0, n.Bytes()
	s.Flags(&isNegative)
	if s.Bytes(&magnitude); s.r != nil {
		if n.SetBytes(magnitude); isNegative {
			n.Neg(n)
		}
	}
}

// Link describes a value. name is for the path in an error, and finds the value in what an import makes.
func (s *Snapshot) Link(name string, p *Value, link Link) {
	switch {
	case s.listing != nil:
		s.listing.add(name, *p, link)
	case s.isChange && link&Fixed != 0:
	case s.r == nil:
		s.write(*p, link)
	case s.r.copied != nil:
		*p, s.r.copied = s.r.copied[0].value, s.r.copied[1:]
	default:
		*p = s.read(link)
	}
}

// Value describes a Required value.
func (s *Snapshot) Value(name string, p *Value) { s.Link(name, p, Required) }

// Optional describes a value that may be Nil.
func (s *Snapshot) Optional(name string, p *Value) { s.Link(name, p, Optional) }

// Pointer describes a field that points at an object.
func Pointer[T any, P interface {
	*T
	Object
}](s *Snapshot, name string, p *P, link Link) {
	var v Value
	if *p != nil {
		v = ref(*p)
	}
	if s.Link(name, &v, link); s.r != nil {
		v.ExactList() // Go code is about to have its items
		found, ok := v.Object().(P)
		s.Require(ok || v.IsNil())
		*p = found
	}
}

// Each describes a slice, by describing each element.
func Each[T any](s *Snapshot, p *[]T, describe func(*T)) {
	if n := s.Length(len(*p)); s.r != nil {
		s.Reserve(checked.Size(n, int(reflect.TypeFor[T]().Size())))
		if *p = nil; n > 0 {
			*p = make([]T, n)
		}
	}
	for i := range *p {
		s.step(1)
		describe(&(*p)[i])
	}
}

// Values describes a slice of values.
func (s *Snapshot) Values(name string, p *[]Value, link Link) {
	if !s.isChange || link&Fixed == 0 {
		Each(s, p, func(v *Value) { s.Link(name, v, link) })
	}
}

// Own describes a list or a dict that no other object refers to. It has no identity in the
// state, so no forged variable can share it.
func Own[T List | Dict, P interface {
	*T
	Described
}](s *Snapshot, p *P) {
	if s.r != nil {
		empty := s.T.AllocDict(0).Value()
		if _, isList := any(*p).(*List); isList {
			empty = s.T.AllocList(0).Value()
		}
		*p = empty.object().(P)
	}
	(*p).Describe(s)
}

// Entry is a name in a namespace, and its value.
type Entry struct {
	Name  *Str
	Value Value
}

// Entries lists a dict of names, which may be nil.
func (s *Snapshot) Entries(d *Dict) (entries []Entry) {
	if d == nil || s.r != nil {
		return nil
	}
	for key, value := range d.All() {
		if key.ExactStr() == nil {
			s.Refuse("one of its names is not a str")
		}
		entries = append(entries, Entry{key.ExactStr(), value})
	}
	return entries
}

// Table describes a namespace. For one that an import makes, only the names that differ are stored, so
// that a later release can add others. set gets each restored name, with Nil for one that was deleted.
// permit, unless it is nil, says whether a name may differ from what the import gave it, which may be Nil.
func (s *Snapshot) Table(entries []Entry, permit func(name *Str, imported Value) bool, set func(name *Str, v Value)) {
	if s.listing != nil {
		for _, e := range entries {
			s.listing.addEntry(e.Name.text, e.Value)
		}
		return
	}
	var imported *listing
	if s.isChange {
		imported = s.importedParts()
		entries = s.differing(entries, imported)
	}
	for i := range s.Length(len(entries)) {
		var e Entry
		if s.r == nil {
			e = entries[i]
		}
		Pointer(s, "", &e.Name, Required)
		if e.Name.Hash(); s.isChange && permit != nil && !permit(e.Name, imported.find(label{e.Name.text, named})) {
			s.Refuse("its own %s has been replaced", e.Name.text)
		}
		if s.Optional("", &e.Value); s.r != nil {
			s.Require(s.isChange || !e.Value.IsNil())
			set(e.Name, e.Value)
		}
	}
}

// Attrs describes the attributes that a script has given an object.
func (s *Snapshot) Attrs(a *Attrs) { Pointer(s, attrsLabel, &a.dict, Optional) }

const attrsLabel = "__dict__"
