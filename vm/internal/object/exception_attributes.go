package object

import "slices"

// exceptionDefineInit adds an __init__ that takes no keywords, stores args and calls parse.
func exceptionDefineInit(b *TypeBuilder, parse func(t *Thread, e *Exception) error) {
	b.RawMethod("__init__", func(t *Thread, self Value, args []Value, keywords []*Str) (Value, error) {
		if _, err := exceptionInit(t, self, args, keywords); err != nil {
			return Nil, err
		}
		return None, parse(t, self.AsException())
	})
}

// exceptionDefineKeywords adds an __init__ that stores args and hands set the
// value of each of names, Nil where it was left out.
func exceptionDefineKeywords(b *TypeBuilder, names []string, set func(t *Thread, e *Exception, values [3]Value)) {
	class := b.class.name
	b.RawMethod("__init__", func(t *Thread, self Value, args []Value, keywords []*Str) (Value, error) {
		given := len(args) - len(keywords)
		var values [3]Value
		for i, keyword := range keywords {
			at := slices.Index(names, keyword.text)
			if at < 0 {
				return Nil, t.UnexpectedKeyword(class, keyword.text, names)
			}
			values[at] = args[given+i]
		}
		self.AsException().setArgs(t, args[:given])
		set(t, self.AsException(), values)
		return None, nil
	})
}

func exceptionDefineSlot(b *TypeBuilder, name string, slot func(e *Exception) *Value) {
	b.Property(name, func(_ *Thread, self Value) (Value, error) {
		return slot(self.AsException()).Or(None), nil
	}, func(_ *Thread, self, value Value) error {
		*slot(self.AsException()) = value
		return nil
	})
}

func exceptionName(e *Exception) *Value { return &e.Name }

type stopIterationClass struct{}

func (stopIterationClass) Define(b *TypeBuilder) {
	exceptionDefineInit(b, func(t *Thread, e *Exception) error {
		e.SetField(t, 0, e.arg(0).Or(None))
		return nil
	})
	b.ExceptionField("value", 0, (*Exception).StopValue)
}

type systemExitClass struct{}

func (systemExitClass) Define(b *TypeBuilder) {
	exceptionDefineInit(b, func(t *Thread, e *Exception) error {
		e.SetField(t, 0, Nil)
		e.SetField(t, 0, e.ExitCode())
		return nil
	})
	b.ExceptionField("code", 0, (*Exception).ExitCode)
}

// ExitCode returns the code of a SystemExit.
func (e *Exception) ExitCode() Value {
	if e.Args.Len() > 1 {
		return e.Field(0).Or(e.Args.Value())
	}
	return e.Field(0).Or(e.arg(0)).Or(None)
}

type keyErrorClass struct{}

func (keyErrorClass) Define(b *TypeBuilder) {
	b.Str = func(t *Thread, self Value) (Value, error) {
		if args := self.AsException().Args; args.Len() == 1 {
			return t.Sprintf("%r", args.At(0))
		}
		return exceptionStr(t, self)
	}
}

type nameErrorClass struct{}

func (nameErrorClass) Define(b *TypeBuilder) {
	exceptionDefineKeywords(b, []string{"name"}, func(_ *Thread, e *Exception, values [3]Value) { e.Name = values[0] })
	exceptionDefineSlot(b, "name", exceptionName)
}

type attributeErrorClass struct{}

func (attributeErrorClass) Define(b *TypeBuilder) {
	exceptionDefineKeywords(b, []string{"name", "obj"}, func(_ *Thread, e *Exception, values [3]Value) {
		e.Name, e.Subject = values[0], values[1]
	})
	exceptionDefineSlot(b, "name", exceptionName)
	exceptionDefineSlot(b, "obj", func(e *Exception) *Value { return &e.Subject })
}

// The Fields of an ImportError.
const (
	importErrorMessage = iota
	importErrorPath
	// ImportErrorNameFrom is the name that "from module import name" did not find.
	ImportErrorNameFrom
)

type importErrorClass struct{}

func (importErrorClass) Define(b *TypeBuilder) {
	message := func(e *Exception) Value {
		if e.Args.Len() == 1 {
			return e.Args.At(0)
		}
		return None
	}
	exceptionDefineKeywords(b, []string{"name", "path", "name_from"}, func(t *Thread, e *Exception, values [3]Value) {
		e.Name = values[0]
		e.SetField(t, importErrorMessage, message(e))
		e.SetField(t, importErrorPath, values[1])
		e.SetField(t, ImportErrorNameFrom, values[2])
	})
	exceptionDefineSlot(b, "name", exceptionName)
	b.ExceptionField("msg", importErrorMessage, message)
	b.ExceptionField("path", importErrorPath, nil)
	b.ExceptionField("name_from", ImportErrorNameFrom, nil)
	b.Str = func(t *Thread, self Value) (Value, error) {
		if message := self.AsException().Field(importErrorMessage); message.ExactStr() != nil {
			return message, nil
		}
		return exceptionStr(t, self)
	}
}
