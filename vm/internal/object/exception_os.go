package object

// The Fields of an OSError.
const (
	osErrorNumber = iota
	osErrorText
	osErrorFilename
	osErrorFilename2
	osErrorWritten
)

type osErrorClass struct{}

func (osErrorClass) Define(b *TypeBuilder) {
	b.PlainNew(AnyArguments, nil).raw = osErrorNew
	b.RawMethod("__init__", func(t *Thread, self Value, args []Value, keywords []*Str) (Value, error) {
		if !osErrorWaitsForInit(self.Type()) {
			return None, nil
		}
		return None, osErrorParse(t, self.AsException(), args, keywords)
	})
	b.Str = osErrorStr
	for index, name := range []string{"errno", "strerror", "filename", "filename2"} {
		b.ExceptionField(name, index, nil)
	}
	b.Property("characters_written", func(t *Thread, self Value) (Value, error) {
		if written := self.AsException().Field(osErrorWritten); !written.IsNil() {
			return written, nil
		}
		return Nil, t.Errorf(AttributeError, "characters_written")
	}, func(t *Thread, self, value Value) (err error) {
		if !value.IsNil() {
			value, err = t.Index(value)
		} else if self.AsException().Field(osErrorWritten).IsNil() {
			err = t.Errorf(AttributeError, "characters_written")
		}
		if err == nil {
			self.AsException().SetField(t, osErrorWritten, value)
		}
		return err
	})
}

// osErrorWaitsForInit reports whether class replaces __init__ but not __new__,
// so that the arguments of __new__ need not be OSError's.
func osErrorWaitsForInit(class *Type) bool {
	own, base := class.Slots(), OSError.Slots()
	return own.initializer != base.initializer && own.constructor == base.constructor ||
		own.constructor == BaseException.Slots().constructor
}

func osErrorNew(t *Thread, class Value, args []Value, keywords []*Str) (Value, error) {
	e := t.NewException(class.AsType())
	if osErrorWaitsForInit(e.class) {
		return e.Value(), nil
	}
	if len(args) >= 2 && len(args) <= 5 && e.class == OSError {
		e.class = osErrorClassOf(args[0])
	}
	return e.Value(), osErrorParse(t, e, args, keywords)
}

func osErrorParse(t *Thread, e *Exception, args []Value, keywords []*Str) error {
	if _, err := exceptionInit(t, e.Value(), args, keywords); err != nil || len(args) < 2 || len(args) > 5 {
		return err
	}
	e.SetField(t, osErrorNumber, args[0])
	e.SetField(t, osErrorText, args[1])
	switch filename := e.arg(2); {
	case filename.IsAbsent():
	case e.class == BlockingIOError && filename.IsInteger():
		e.SetField(t, osErrorWritten, filename)
	default:
		e.SetField(t, osErrorFilename, filename)
		if second := e.arg(4); !second.IsAbsent() {
			e.SetField(t, osErrorFilename2, second)
		}
		e.setArgs(t, args[:2])
	}
	return nil
}

// osErrorClassOf maps Linux's error numbers, whatever the host is.
func osErrorClassOf(errno Value) *Type {
	number, _ := errno.AsInt64()
	switch number {
	case 1, 13:
		return PermissionError
	case 2:
		return FileNotFoundError
	case 3:
		return ProcessLookupError
	case 4:
		return InterruptedError
	case 10:
		return ChildProcessError
	case 11, 114, 115:
		return BlockingIOError
	case 17:
		return FileExistsError
	case 20:
		return NotADirectoryError
	case 21:
		return IsADirectoryError
	case 32, 108:
		return BrokenPipeError
	case 103:
		return ConnectionAbortedError
	case 104:
		return ConnectionResetError
	case 110:
		return TimeoutError
	case 111:
		return ConnectionRefusedError
	}
	return OSError
}

func osErrorStr(t *Thread, self Value) (Value, error) {
	e := self.AsException()
	number, text := e.Field(osErrorNumber), e.Field(osErrorText)
	first, second := e.Field(osErrorFilename), e.Field(osErrorFilename2)
	switch {
	case !first.IsNil() && !second.IsNil():
		return t.Sprintf("[Errno %s] %s: %r -> %r", number.Or(None), text.Or(None), first, second)
	case !first.IsNil():
		return t.Sprintf("[Errno %s] %s: %r", number.Or(None), text.Or(None), first)
	case !number.IsNil() && !text.IsNil():
		return t.Sprintf("[Errno %s] %s", number, text)
	}
	return exceptionStr(t, self)
}
