package pprint

import (
	"github.com/capy/capy/vm/internal/modules/collections"
	"github.com/capy/capy/vm/internal/modules/dataclasses"
	"github.com/capy/capy/vm/internal/modules/types"
	"github.com/capy/capy/vm/internal/object"
)

var (
	nameCopy       = object.Intern("copy")
	nameData       = object.Intern("data")
	nameFactory    = object.Intern("default_factory")
	nameMaps       = object.Intern("maps")
	nameMaxLen     = object.Intern("maxlen")
	nameMostCommon = object.Intern("most_common")
)

// place is where a value goes.
type place struct {
	column int
	// reserved is the number of characters that will follow on the value's last line.
	reserved int
	level    int
}

// within returns the place between an opening and a closing of these lengths.
func (at place) within(opening, closing int) place {
	return place{at.column + opening, at.reserved + closing, at.level}
}

// member returns the place of one of several members: only a comma follows all but the last.
func (at place) member(isLast bool) place {
	if !isLast {
		at.reserved = 1
	}
	return at
}

// layOut adds v on one line if it fits, or if there is no way to break it.
func (p *printer) layOut(v value, at place) {
	if p.isOpen(v) {
		p.addRecursion(v)
		return
	}
	mark := p.T.Mark()
	line := p.repr(v, at.level)
	var breakUp func(*printer, value, place)
	if line.Len() > p.width-at.column-at.reserved {
		breakUp = breakerOf(v)
	}
	p.T.Release(mark)
	if breakUp == nil {
		p.out.Add(line.String())
		return
	}
	at.level++
	p.inside(v, func() { breakUp(p, v, at) })
}

// breakerOf returns the method that spreads v over lines, or nil.
func breakerOf(v value) func(*printer, value, place) {
	switch {
	case showsAs(v, object.DictType):
		return (*printer).breakDict
	case showsAs(v, object.ListType), showsAs(v, object.TupleType):
		return (*printer).breakSequence
	case showsAs(v, object.StrType):
		return (*printer).breakStr
	case showsAs(v, object.BytesType):
		return (*printer).breakBytes
	case showsAs(v, object.ByteArrayType):
		return (*printer).breakByteArray
	case showsAs(v, object.MappingProxyType):
		return (*printer).breakProxy
	case showsAs(v, types.NamespaceType):
		return (*printer).breakNamespace
	case showsAs(v, collections.ChainMapType):
		return (*printer).breakChainMap
	case showsAs(v, collections.UserDictType), showsAs(v, collections.UserListType), showsAs(v, collections.UserStringType):
		return (*printer).breakWrapper
	case showsAs(v, object.SetType), showsAs(v, object.FrozenSetType):
		return unlessEmpty((*printer).breakSet)
	case showsAs(v, collections.OrderedDictType):
		return unlessEmpty((*printer).breakOrderedDict)
	case showsAs(v, collections.DefaultDictType):
		return unlessEmpty((*printer).breakDefaultDict)
	case showsAs(v, collections.CounterType):
		return unlessEmpty((*printer).breakCounter)
	case showsAs(v, collections.DequeType):
		return unlessEmpty((*printer).breakDeque)
	}
	if _, ok := dataclasses.ShownFields(v.Type()); ok {
		return (*printer).breakDataclass
	}
	return nil
}

func unlessEmpty(breakUp func(*printer, value, place)) func(*printer, value, place) {
	return func(p *printer, v value, at place) {
		if n, err := p.T.Len(v); p.OK(err) && n > 0 {
			breakUp(p, v, at)
		} else {
			p.addRepr(v)
		}
	}
}

func (p *printer) newLine(column int) {
	p.out.AddByte('\n')
	p.out.AddRepeated(" ", column)
}

func (p *printer) nextMember(column int) {
	p.out.AddByte(',')
	p.newLine(column)
}

// openCall adds "name(", and returns the place of what comes before the ")".
func (p *printer) openCall(name string, at place) place {
	p.out.Add(name + "(")
	return at.within(p.T.NewStr(name).AsStr().Len()+1, 1)
}

// openBracket adds a bracket and its padding, and returns the place of the members.
func (p *printer) openBracket(bracket string, at place, closing int) place {
	p.out.Add(bracket)
	p.out.AddRepeated(" ", max(p.indent-1, 0))
	return at.within(p.indent, closing)
}

func (p *printer) addItems(items []value, at place, opening, closing string) {
	at = p.openBracket(opening, at, len(closing))
	// room is what is left of the line for compact items, each with its comma and space.
	full := p.width - at.column + 1
	room, sharesLine := full, false
	for i := 0; i < len(items) && p.Err == nil; i++ {
		isLast := i == len(items)-1
		if isLast {
			full, room = full-at.reserved, room-at.reserved
		}
		line, need := (*object.Str)(nil), 0
		if p.compact {
			line = p.repr(items[i], at.level)
			if need = line.Len() + 2; room < need {
				room, sharesLine = full, false
			}
		}
		if sharesLine {
			p.out.Add(", ")
		} else if i > 0 {
			p.nextMember(at.column)
		}
		if sharesLine = p.compact && room >= need; sharesLine {
			room -= need
			p.out.Add(line.String())
		} else {
			p.layOut(items[i], at.member(isLast))
		}
	}
	p.out.Add(closing)
}

// addEntries adds keys and values that come in turn, between braces.
func (p *printer) addEntries(entries []value, at place) {
	at = p.openBracket("{", at, 1)
	for i := 0; i < len(entries) && p.Err == nil; i += 2 {
		if i > 0 {
			p.nextMember(at.column)
		}
		key := p.repr(entries[i], at.level)
		p.out.Add(key.String())
		p.out.Add(": ")
		p.layOut(entries[i+1], at.member(i+2 == len(entries)).within(key.Len()+2, 0))
	}
	p.out.AddByte('}')
}

// addFields adds a call whose keywords and values come in turn.
func (p *printer) addFields(name string, fields []value, at place) {
	at = p.openCall(name, at).within(0, -1)
	for i := 0; i < len(fields) && p.Err == nil; i += 2 {
		key, err := p.T.StrArg(fields[i], "write() argument")
		if !p.OK(err) {
			return
		}
		if i > 0 {
			p.nextMember(at.column)
		}
		p.out.Add(key.String())
		p.out.AddByte('=')
		if p.isOpen(fields[i+1]) {
			p.out.Add("...")
		} else {
			p.layOut(fields[i+1], at.member(i+2 == len(fields)).within(key.Len()+1, 0))
		}
	}
	p.out.AddByte(')')
}

func (p *printer) breakDict(v value, at place) { p.addEntries(p.entries(v), at) }

func (p *printer) breakSequence(v value, at place) {
	if v.AsTuple() != nil {
		p.addItems(p.items(v), at, "(", tupleEnd(v))
	} else {
		p.addItems(p.items(v), at, "[", "]")
	}
}

func (p *printer) breakSet(v value, at place) {
	items := p.sorted(p.items(v), false)
	if v.Type() == object.SetType {
		p.addItems(items, at, "{", "}")
		return
	}
	p.addItems(items, p.openCall(v.Type().Name(), at), "{", "}")
	p.out.AddByte(')')
}

func (p *printer) breakProxy(v value, at place) {
	p.layOut(p.CallMethod(v, nameCopy), p.openCall("mappingproxy", at))
	p.out.AddByte(')')
}

func (p *printer) breakOrderedDict(v value, at place) {
	pairs := p.T.NewList()
	p.OK(pairs.AppendAll(p.T, p.items(p.CallMethod(v, nameItems))))
	p.layOut(pairs.Value(), p.openCall(v.Type().Name(), at))
	p.out.AddByte(')')
}

func (p *printer) breakDefaultDict(v value, at place) {
	at = p.openCall(v.Type().Name(), at)
	p.addLine(p.GetAttr(v, nameFactory), at.level)
	p.nextMember(at.column)
	p.breakDict(v, at)
	p.out.AddByte(')')
}

func (p *printer) breakCounter(v value, at place) {
	p.addEntries(p.flatten(p.CallMethod(v, nameMostCommon), false), p.openCall(v.Type().Name(), at))
	p.out.AddByte(')')
}

func (p *printer) breakChainMap(v value, at place) {
	maps := p.items(p.GetAttr(v, nameMaps))
	at = p.openCall(v.Type().Name(), at)
	for i := 0; i < len(maps) && p.Err == nil; i++ {
		if i > 0 {
			p.nextMember(at.column)
		}
		p.layOut(maps[i], at.member(i == len(maps)-1))
	}
	p.out.AddByte(')')
}

func (p *printer) breakDeque(v value, at place) {
	maxLen := p.GetAttr(v, nameMaxLen)
	at = p.openCall(v.Type().Name(), at)
	p.addItems(p.items(v), at.member(maxLen.IsNone()), "[", "]")
	if !maxLen.IsNone() {
		p.nextMember(at.column)
		p.out.Add("maxlen=")
		p.addLine(maxLen, at.level)
	}
	p.out.AddByte(')')
}

func (p *printer) breakWrapper(v value, at place) {
	at.level--
	p.layOut(p.GetAttr(v, nameData), at)
}

func (p *printer) breakNamespace(v value, at place) {
	name := v.Type().Name()
	if v.Type() == types.NamespaceType {
		name = "namespace"
	}
	if attributes, err := p.T.CopyOwnAttrs(v); p.OK(err) {
		p.addFields(name, p.flatten(p.CallMethod(attributes.Value(), nameItems), false), at)
	}
}

func (p *printer) breakDataclass(v value, at place) {
	names, _ := dataclasses.ShownFields(v.Type())
	fields := p.T.NewList()
	for _, name := range names {
		p.OK(fields.AppendAll(p.T, []value{name.Value(), p.GetAttr(v, name)}))
	}
	p.addFields(v.Type().Name(), fields.Items, at)
}
