package object

import "github.com/capy/capy/vm/internal/algo/text"

// The repr of a container is written into one builder, however deep its lists, tuples and dicts
// are nested. Only an item of another type makes a str of its own, which is then copied in.

// Repr returns repr(v).
func (t *Thread) Repr(v Value) (*Str, error) {
	if !isPlainContainer(v) {
		return t.text(v, v.Type().Slots().Repr, "__repr__")
	}
	b := t.NewBuilder()
	result, err := b.strUnless(b.addContainer(v))
	return result.ExactStr(), err
}

// QuickRepr is the QuickFunc of repr.
func QuickRepr(t *Thread, x, y, _ Value) Value {
	switch {
	case !y.IsNil():
	case x.IsInt():
		return t.IntText(x.Int64())
	case x.IsBool():
		return boolNames[x.n&1].Value()
	case x.p.kind == KindStr:
		return t.quoteShort((*Str)(x.Pointer()))
	}
	return Nil
}

// quoteShort returns the repr of a short ASCII str that needs only the commonest escapes, or Nil.
func (t *Thread) quoteShort(s *Str) Value {
	if !text.IsOwnRepr(s.text) {
		return t.quoteEscaped(s)
	}
	t.Spend(4 + s.length>>2)
	quoted, buffer := t.AllocStr(s.length+2, s.length+2)
	buffer[0], buffer[1+copy(buffer[1:], s.text)] = '\'', '\''
	return quoted.Value()
}

func (t *Thread) quoteEscaped(s *Str) Value {
	if !FastPaths || len(s.text) > maxQuickText {
		return Nil
	}
	t.Spend(4 + len(s.text))
	var room [2*maxQuickText + 2]byte
	quoted := append(room[:0], '\'')
	for _, c := range []byte(s.text) {
		switch {
		case c == '\n':
			quoted = append(quoted, `\n`...)
		case c == '\t':
			quoted = append(quoted, `\t`...)
		case c == '\\':
			quoted = append(quoted, `\\`...)
		case c < ' ' || c > '~' || c == '\'':
			return Nil
		default:
			quoted = append(quoted, c)
		}
	}
	return t.NewStrOfLen(ViewString(append(quoted, '\'')), len(quoted)+1)
}

func strRepr(t *Thread, self Value) (Value, error) {
	s := self.AsStr()
	if quoted := t.quoteShort(s); !quoted.IsNil() {
		return quoted, nil
	}
	return t.AdoptStr(s.TextKind().Quote(&t.Meter, "", s.text, ""))
}

func tupleRepr(t *Thread, self Value) (Value, error) {
	b := t.NewBuilder()
	return b.strUnless(b.addTuple(self))
}

// ReprItems returns the reprs of items between open and closing, or cycle if
// self is inside itself.
func (t *Thread) ReprItems(self Value, items *[]Value, open, closing, cycle string) (Value, error) {
	b := t.NewBuilder()
	return b.strUnless(b.addItems(self, items, open, closing, cycle))
}

// ReprDict is ReprItems for the entries of d.
func (t *Thread) ReprDict(self Value, d *Dict, open, closing, cycle string) (Value, error) {
	b := t.NewBuilder()
	return b.strUnless(b.addEntries(self, d, open, closing, cycle))
}

func (b *Builder) strUnless(err error) (Value, error) {
	if err != nil {
		b.Close()
		return Nil, err
	}
	return b.Str()
}

// AddRepr appends repr(v).
func (b *Builder) AddRepr(v Value) error {
	switch s := v.ExactStr(); {
	case v.IsInt():
		b.AddInt(v.Int64())
		return b.t.Tick(4)
	case FastPaths && s != nil && text.IsOwnRepr(s.text):
		if b.Grow(len(s.text) + 2) {
			b.buffer = append(append(append(b.buffer, '\''), s.text...), '\'')
		}
		return b.t.Tick(4 + s.length>>2)
	case isPlainContainer(v):
		return b.addContainer(v)
	}
	return b.addResult(b.t.Repr(v))
}

// isPlainContainer reports whether v is exactly a tuple, a dict or a list that is not packed.
func isPlainContainer(v Value) bool {
	return FastPaths && v.p.kind-KindTuple <= KindDict-KindTuple && v.p.flags&flagPacked == 0
}

func (b *Builder) addContainer(v Value) error {
	t := b.t
	err := t.descend()
	if err != nil {
		return err
	}
	held := len(t.held)
	switch t.Hold(v); v.p.kind {
	case KindList:
		err = b.addItems(v, &v.ExactList().Items, "[", "]", "[...]")
	case KindTuple:
		err = b.addTuple(v)
	default:
		err = b.addEntries(v, v.ExactDict(), "{", "}", "{...}")
	}
	t.held = t.held[:held] // not Release, since the builder's scratch memory is still in use
	t.Leave()
	return err
}

func (b *Builder) addTuple(self Value) error {
	items, closing := self.AsTuple().Items(), ")"
	if len(items) == 1 {
		closing = ",)"
	}
	return b.addItems(self, &items, "(", closing, "(...)")
}

func (b *Builder) addItems(self Value, items *[]Value, open, closing, cycle string) (err error) {
	if !b.t.EnterRepr(self) {
		b.Add(cycle)
		return nil
	}
	b.addBracket(open)
	for i := 0; i < len(*items) && err == nil; i++ {
		if i > 0 {
			b.addSeparator(',')
		}
		err = b.AddRepr((*items)[i])
	}
	b.addBracket(closing)
	b.t.LeaveRepr(self)
	return err
}

func (b *Builder) addEntries(self Value, d *Dict, open, closing, cycle string) (err error) {
	if !b.t.EnterRepr(self) {
		b.Add(cycle)
		return nil
	}
	b.t.Spend(len(d.entries) >> 2)
	b.addBracket(open)
	for at, isFirst := d.NextAt(0), true; at >= 0 && err == nil; at, isFirst = d.NextAt(at+1), false {
		if !isFirst {
			b.addSeparator(',')
		}
		key, value := d.EntryAt(at)
		if err = b.AddRepr(key); err == nil {
			b.addSeparator(':')
			err = b.AddRepr(value)
		}
	}
	b.addBracket(closing)
	b.t.LeaveRepr(self)
	return err
}

// addBracket is Add for text that is usually one byte.
func (b *Builder) addBracket(bracket string) {
	if len(bracket) == 1 && len(b.buffer) < cap(b.buffer) {
		b.buffer = append(b.buffer, bracket[0])
	} else {
		b.Add(bracket)
	}
}

func (b *Builder) addSeparator(mark byte) {
	if b.Grow(2) {
		b.buffer = append(b.buffer, mark, ' ')
	}
}
