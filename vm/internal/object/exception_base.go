package object

import "slices"

var exceptionNameNotes = Intern("__notes__")

type baseExceptionClass struct{}

func (baseExceptionClass) Define(b *TypeBuilder) {
	b.Traits(HasDict)
	b.New(AnyArguments, nil).raw = exceptionNew
	b.RawMethod("__init__", exceptionInit)
	b.Str, b.Repr = exceptionStr, exceptionRepr
	b.Method("add_note", "note, /", func(t *Thread, self Value, a []Value) (Value, error) {
		if _, err := t.StrArg(a[0], "add_note() argument"); err != nil {
			return Nil, err
		}
		return None, t.AddNote(self.AsException(), a[0])
	})
	b.Method("with_traceback", "tb, /", func(t *Thread, self Value, a []Value) (Value, error) {
		return self, exceptionSetTrace(t, self, a[0])
	})
	b.Method("__reduce__", "", exceptionReduce)
	b.Method("__setstate__", "state, /", exceptionSetState)
	b.Property("args", func(_ *Thread, self Value) (Value, error) {
		return self.AsException().Args.Value(), nil
	}, exceptionSetArgs)
	b.Property("__traceback__", func(_ *Thread, self Value) (Value, error) {
		if trace := self.AsException().Trace; trace != nil {
			return ref(trace), nil
		}
		return None, nil
	}, exceptionSetTrace)
	b.Getter("__dict__", func(t *Thread, self Value) (Value, error) { return t.OwnDict(self).Value(), nil })
	exceptionDefineChain(b)
}

func exceptionNew(t *Thread, class Value, args []Value, keywords []*Str) (Value, error) {
	return t.NewException(class.AsType(), args[:len(args)-len(keywords)]...).Value(), nil
}

// IsPlainException reports whether calling class does no more than NewException.
func (class *Type) IsPlainException() bool {
	own := class.Slots()
	if !FastPaths || class.native != BaseException || class.meta != nil {
		return false
	}
	base := BaseException.Slots()
	return own.constructor == base.constructor && own.initializer == base.initializer
}

func exceptionInit(t *Thread, self Value, args []Value, keywords []*Str) (Value, error) {
	if len(keywords) > 0 {
		return Nil, t.TypeErrorf("%s() takes no keyword arguments", self.TypeName())
	}
	self.AsException().setArgs(t, args)
	return None, nil
}

func (e *Exception) setArgs(t *Thread, args []Value) {
	if !slices.Equal(e.Args.Items(), args) {
		e.Args = t.NewTuple(args...).ExactTuple()
	}
}

func exceptionStr(t *Thread, self Value) (Value, error) {
	args := self.AsException().Args
	shown := args.Value()
	switch args.Len() {
	case 0:
		return t.NewStr(""), nil
	case 1:
		if shown = args.At(0); shown.Kind() == KindStr {
			return shown, nil
		}
	}
	s, err := t.ToStr(shown)
	if err != nil {
		return Nil, err
	}
	return s.Value(), nil
}

func exceptionRepr(t *Thread, self Value) (Value, error) {
	e := self.AsException()
	if e.Args.Len() == 1 {
		return t.Sprintf("%s(%r)", e.class.name, e.Args.At(0))
	}
	return t.Sprintf("%s%r", e.class.name, e.Args.Value())
}

// Sprintf returns a str built in metered memory. %s takes a Go string, or a
// Value for its str; %r takes a Value for its repr; %d takes an int.
func (t *Thread) Sprintf(format string, args ...any) (Value, error) {
	for _, arg := range args {
		if v, ok := arg.(Value); ok {
			t.Hold(v)
		}
	}
	b := t.NewBuilder()
	for i := 0; i < len(format); i++ {
		if format[i] != '%' {
			b.AddByte(format[i])
			continue
		}
		i++
		if err := b.addFormatted(format[i], args[0]); err != nil {
			return Nil, err
		}
		args = args[1:]
	}
	return b.Str()
}

func (b *Builder) addFormatted(verb byte, arg any) error {
	switch arg := arg.(type) {
	case string:
		b.Add(arg)
	case int:
		b.AddInt(int64(arg))
	case Value:
		if verb == 'r' {
			return b.AddRepr(arg)
		}
		return b.AddStr(arg)
	}
	return nil
}

// Raisef is Errorf with the verbs of Sprintf, for a message that shows a script's values.
func (t *Thread) Raisef(class *Type, format string, args ...any) error {
	message, err := t.Sprintf(format, args...)
	if err != nil {
		return err
	}
	return t.NewException(class, message)
}

// Notes returns e.__notes__, or Nil.
func (e *Exception) Notes() Value {
	if notes := e.Value().OwnAttr(exceptionNameNotes); !notes.IsNil() {
		return notes
	}
	if notes := e.class.Lookup(exceptionNameNotes); notes.AsList() != nil || notes.AsTuple() != nil {
		return notes
	}
	return Nil
}

// AddNote appends a str to e.__notes__.
func (t *Thread) AddNote(e *Exception, note Value) error {
	notes := e.Notes()
	if notes.IsNil() {
		return t.SetOwnAttr(e.Value(), exceptionNameNotes, t.NewList(note).Value())
	}
	if notes.AsList() == nil {
		return t.TypeErrorf("Cannot add note: __notes__ is not a list")
	}
	return notes.AsList().Append(t, note)
}

func exceptionReduce(t *Thread, self Value, _ []Value) (Value, error) {
	e := self.AsException()
	args := e.Args.Value()
	if filename := e.Field(osErrorFilename); self.Is(OSError) && !filename.IsAbsent() && e.Args.Len() == 2 {
		args = t.NewTuple(e.Args.At(0), e.Args.At(1), filename)
	}
	if e.dict == nil || e.dict.Len() == 0 {
		return t.NewTuple(e.class.Value(), args), nil
	}
	return t.NewTuple(e.class.Value(), args, e.dict.Value()), nil
}

func exceptionSetState(t *Thread, self Value, a []Value) (Value, error) {
	if a[0].IsNone() {
		return None, nil
	}
	if a[0].AsDict() == nil {
		return Nil, t.TypeErrorf("state is not a dictionary")
	}
	for key, value := range a[0].AsDict().All() {
		name, err := t.AttrName(key)
		switch {
		case err != nil:
		case name.Equal(exceptionNameNotes):
			err = t.SetOwnAttr(self, name, value)
		default:
			err = t.SetAttr(self, name, value)
		}
		if err != nil {
			return Nil, err
		}
	}
	return None, nil
}

func exceptionSetArgs(t *Thread, self, value Value) error {
	if value.IsNil() {
		return t.TypeErrorf("args may not be deleted")
	}
	items, err := t.Collect(value)
	if err == nil {
		self.AsException().setArgs(t, items.Items)
	}
	return err
}

func exceptionSetTrace(t *Thread, self, value Value) error {
	trace, ok := value.Object().(*Trace)
	switch {
	case value.IsNil():
		return t.TypeErrorf("__traceback__ may not be deleted")
	case !ok && !value.IsNone():
		return t.TypeErrorf("__traceback__ must be a traceback or None")
	}
	self.AsException().Trace = trace
	return nil
}

func exceptionDefineChain(b *TypeBuilder) {
	link := func(word string, get func(e *Exception) *Exception, set func(e, other *Exception)) {
		b.Property("__"+word+"__", func(_ *Thread, self Value) (Value, error) {
			return get(self.AsException()).orNone(), nil
		}, func(t *Thread, self, value Value) error {
			switch {
			case value.IsNil():
				return t.TypeErrorf("__%s__ may not be deleted", word)
			case !value.IsNone() && value.AsException() == nil:
				return t.TypeErrorf("exception %s must be None or derive from BaseException", word)
			}
			set(self.AsException(), value.AsException())
			return nil
		})
	}
	link("cause", func(e *Exception) *Exception { return e.Cause }, func(e, other *Exception) { _ = e.From(other) })
	link("context", func(e *Exception) *Exception { return e.Context }, func(e, other *Exception) { e.Context = other })
	b.Property("__suppress_context__", func(_ *Thread, self Value) (Value, error) {
		return Bool(self.AsException().SuppressContext), nil
	}, func(t *Thread, self, value Value) error {
		switch {
		case value.IsNil():
			return t.TypeErrorf("can't delete numeric/char attribute")
		case !value.IsBool():
			return t.TypeErrorf("attribute value type must be bool")
		}
		self.AsException().SuppressContext = value == True
		return nil
	})
}

func (e *Exception) orNone() Value {
	if e == nil {
		return None
	}
	return e.Value()
}

// Field returns Fields[index], or Nil. A class with several builtin bases
// shares its fields among them, so the value may be of any type.
func (e *Exception) Field(index int) Value {
	if index < len(e.Fields) {
		return e.Fields[index]
	}
	return Nil
}

// SetField sets Fields[index], making room for it.
func (e *Exception) SetField(t *Thread, index int, value Value) {
	for len(e.Fields) <= index {
		t.Charge(ValueSize)
		e.Fields = append(e.Fields, Nil)
	}
	e.Fields[index] = value
}

// ExceptionField adds a writable attribute that is kept in an exception's
// Fields. Until it is set it is what fallback gives, or None if that is nil.
func (b *TypeBuilder) ExceptionField(name string, index int, fallback func(e *Exception) Value) {
	b.Property(name, func(_ *Thread, self Value) (Value, error) {
		e := self.AsException()
		if value := e.Field(index); !value.IsNil() || fallback == nil {
			return value.Or(None), nil
		}
		return fallback(e).Or(None), nil
	}, func(t *Thread, self, value Value) error {
		self.AsException().SetField(t, index, value.Or(None))
		return nil
	})
}

// arg returns args[index], or Nil.
func (e *Exception) arg(index int) Value {
	if index < e.Args.Len() {
		return e.Args.At(index)
	}
	return Nil
}
