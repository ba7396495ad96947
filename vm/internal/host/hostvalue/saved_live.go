package hostvalue

import (
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/capy/capy/vm/internal/journal"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/live"
)

func catalogLive(c *object.Catalog) {
	c.Kind("host.table", &table{})
	c.Kind("host.class", &hostClass{})
	c.Kind("host.reference", &reference{})
	c.Kind("host.read-ahead", &readAhead{})
	c.Kind("host.method", &boundMethod{})
	c.Constant("host.exception str", exceptionStr)
	c.Constant("host.method mark", isMethod)
	c.Classes("host.", standInType, standInMeta, boundMethodType)
	for _, name := range specialMethods() {
		c.Constant("host."+name, specialsType.Own(object.Intern(name)))
	}
}

// IsLike is false, since no import makes a table that is worth keeping.
func (*table) IsLike(object.Object) bool { return false }

// Describe gives what has been lent. The classes and references that something still refers to add themselves.
func (tb *table) Describe(s *object.Snapshot) {
	if s.IsRestoring() {
		*tb = *newTable()
	}
	object.Within(s, &tb.lastID, 0, math.MaxInt64/2)
	object.Numbers(s, &tb.uses, &tb.changes, &tb.calls)
	ids := slices.Sorted(maps.Keys(tb.lent))
	object.Each(s, &ids, func(id *int64) {
		object.Within(s, id, 1, tb.lastID)
		lent := tb.lent[*id]
		s.Value("<lent>", &lent)
		s.Reserve(2 * entrySize)
		tb.lent[*id], tb.lentIDs[lent] = lent, *id
	})
}

// describeThroughCodec gives what the host's codec makes of a class, or of an instance that has a Ref.
func describeThroughCodec(s *object.Snapshot, instance live.Instance, adopt func(live.Instance)) {
	codec, ok := s.T.Host.Codec.(live.Codec)
	if !ok {
		s.Refuse("a live object of the host's needs a codec that is a live.Codec")
	}
	var data []byte
	if !s.IsRestoring() {
		var err error
		if data, err = codec.EncodeLive(s.T.Context(), instance); err != nil {
			s.RefuseFor(err)
		}
	}
	s.Bytes(&data)
	s.Then(object.Linking, func() {
		decoded, err := codec.DecodeLive(s.T.Context(), data)
		if err != nil {
			s.RefuseFor(err)
		} else if decoded.Class == nil || decoded.Ref != nil && !reflect.TypeOf(decoded.Ref).Comparable() {
			s.Refuse("the codec gave no class, or a Ref that is not comparable")
		}
		adopt(decoded)
	})
}

// IsLike is false, since only the codec can tell what a class is.
func (*hostClass) IsLike(object.Object) bool { return false }

// Describe gives a class that is only data in full, and any other through the codec.
func (c *hostClass) Describe(s *object.Snapshot) {
	object.Pointer(s, "", &c.own, object.Required)
	object.Own(s, &c.methods)
	object.Own(s, &c.bases)
	object.Each(s, &c.fields, func(name **object.Str) { object.Pointer(s, "", name, object.Required) })
	if s.Flag(c.Class != nil && c.Host != nil) {
		describeThroughCodec(s, live.Instance{Class: c.Class}, func(decoded live.Instance) {
			if c.Class = decoded.Class; len(c.Fields) != len(c.fields) {
				s.Refuse("the host's class %s has other fields now", c.Name)
			}
			tableOf(s.T).addClass(c.Class, c.own)
		})
		return
	}
	var described live.Class // a copy, since other runs may be reading the host's
	if c.Class != nil {
		described = *c.Class
	}
	s.Texts(&described.Module, &described.Name)
	describeKindAndBases(s, &described)
	if s.Flags(&described.Frozen); s.IsRestoring() {
		for _, name := range c.fields {
			described.Fields = append(described.Fields, name.String())
		}
		c.Class = &described
		s.Then(object.Linking, func() { tableOf(s.T).addClass(c.Class, c.own) })
	}
}

func describeKindAndBases(s *object.Snapshot, class *live.Class) {
	const hasBases live.Kind = "has bases" // they follow, and then the real kind
	kinds := []live.Kind{live.Object, live.Record, live.Dataclass, live.NamedTuple, live.Exception, live.Bool, live.Int, live.Float, hasBases}
	kind := class.Kind
	if len(class.Bases) > 0 {
		kind = hasBases
	}
	if object.OneOf(s, &kind, kinds...); kind != hasBases {
		class.Kind = kind
		return
	}
	DescribeAsJournal(s, func(c *journal.Coder) { journal.Each(c, &class.Bases, c.Class) })
	object.OneOf(s, &class.Kind, kinds[:len(kinds)-1]...)
}

// IsLike is false, since only the codec can tell what an object is.
func (*reference) IsLike(object.Object) bool { return false }

func (r *reference) Describe(s *object.Snapshot) {
	s.Value("", &r.self)
	s.Optional("", &r.value)
	s.Values("", &r.sent, object.Required)
	s.Flags(&r.isStale)
	object.Numbers(s, &r.calls)
	object.Pointer(s, "", &r.ahead, object.Optional)
	if s.Flag(r.members != nil) {
		object.Own(s, &r.members)
	}
	if s.Flag(r.ref != nil) {
		describeThroughCodec(s, live.Instance{Class: r.class, Ref: r.ref}, func(decoded live.Instance) {
			if r.referenceKey = (referenceKey{decoded.Class, decoded.Ref}); r.ref == nil {
				return
			}
			tb := tableOf(s.T)
			if tb.references[r.referenceKey] == nil {
				tb.references[r.referenceKey] = r
			}
			tb.references[r.referenceKey].times++
		})
	}
	s.Check(func() bool {
		class := hostClassOf(r.self.Type())
		if class != nil && r.class == nil {
			r.class = class.Class
		}
		return class != nil
	})
}

func (a *readAhead) Describe(s *object.Snapshot) {
	if s.Flag(a.items != nil) {
		object.Own(s, &a.items)
		object.Within(s, &a.next, 0, a.items.Len())
	}
	object.Within(s, &a.count, 0, maxChunk)
	object.Numbers(s, &a.taken, &a.uses, &a.changes)
	s.Optional("", &a.source)
	s.Optional("", &a.fresh)
}

func (m *boundMethod) Describe(s *object.Snapshot) {
	s.Link("__self__", &m.self, object.Fixed)
	if object.Pointer(s, "__name__", &m.name, object.Fixed); s.IsRestoring() {
		s.Must(s.T.Gate(m.name))
	}
}
