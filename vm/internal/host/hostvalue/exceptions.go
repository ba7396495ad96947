package hostvalue

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/live"
)

// nameMessage is the attribute that has the host's str of an exception.
var nameMessage = object.Intern("__message__")

func isExceptionClass(v object.Value) bool {
	// A group needs members.
	return !v.IsNil() && v.AsType() != nil && v.AsType().IsSubtype(object.BaseException) && !v.AsType().IsSubtype(object.BaseExceptionGroup)
}

// Raise returns the exception that a host's error becomes, or what kept it from being made.
func Raise(t *object.Thread, failure error) error {
	described, ok := errors.AsType[*live.Error](failure)
	if !ok || described == nil {
		name, message := t.Host.Kit.Classify(failure)
		class, err := exceptionNamed(t, name)
		if err != nil {
			return err
		}
		return t.NewException(class, t.NewStr(wtf8.Repair(message)))
	}
	exception, err := Import(t, described)
	if err != nil {
		return err
	}
	return exception.AsException()
}

// exceptionNamed returns the class that the host has declared or that capy has, or else a new one below Exception.
func exceptionNamed(t *object.Thread, name string) (*object.Type, error) {
	if name == "" {
		return object.RuntimeError, nil
	}
	class := sharedBy(t).Declared[name]
	if named := live.Builtin(name); class.IsNil() {
		class = ownMember(t, named.Module, named.Name)
	}
	if isExceptionClass(class) {
		return class.AsType(), nil
	}
	class, err := t.Construct(object.TypeType, []object.Value{
		t.NewStr(wtf8.Repair(name)), t.NewTuple(object.ExceptionType.Value()), t.NewDict().Value(),
	}, nil)
	return class.AsType(), err
}

func (in importer) exception(described *live.Error) (object.Value, error) {
	t := in.t
	if described.Lent != nil {
		if own := tableOf(t).lent[described.Lent.ID]; !own.IsNil() && own.AsException() != nil {
			return own, nil
		}
	}
	class, err := classFor(t, described.Class)
	if err != nil {
		return object.Nil, err
	} else if !class.IsSubtype(object.BaseException) {
		return object.Nil, t.TypeErrorf("a live.Error cannot be of the class %s", class.Name())
	}
	message := in.str(described.Message)
	args := []object.Value{message}
	if described.Args != nil {
		if args, err = in.items(described.Args); err != nil {
			return object.Nil, err
		}
	}
	s := t.Steps()
	var e object.Value
	if !class.IsSubtype(object.BaseExceptionGroup) {
		e = t.Hold(t.NewException(class, args...).Value()) // no __init__ runs, since the attributes that it would set are given
	} else if e = s.Keep(t.Construct(class, args, nil)); s.Err != nil {
		return object.Nil, s.Err
	}
	for _, name := range slices.Sorted(maps.Keys(described.Attributes)) {
		value := s.Keep(in.value(described.Attributes[name]))
		if s.Err == nil && !strings.HasPrefix(name, "_") {
			_ = object.GenericSetAttr(t, e, object.NewName(name), value) // the class may not take one
		}
	}
	switch {
	case s.Err != nil:
	case hostClassOf(class) != nil:
		s.OK(t.SetOwnAttr(e, nameMessage, message))
	case t.Message(e.AsException()) != described.Message && !class.IsSubtype(object.KeyError):
		e.AsException().Args = t.TupleOf([]object.Value{message}).ExactTuple()
	}
	return e, s.Err
}

// exceptionStr is the __str__ of a host's class. An instance that the script made prints as the base does.
var exceptionStr = object.SharedMethod(object.BaseException, "__str__", "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
	if message := self.OwnAttr(nameMessage); !message.IsNil() {
		return message, nil
	}
	return ownClassOf(self.Type()).Slots().Str(t, self)
})

// lendException describes a script's exception by the nearest class that the host can know.
func lendException(t *object.Thread, e *object.Exception) *live.Error {
	described := &live.Error{Message: t.Message(t.Hold(e.Value()).AsException()), Lent: lend(t, e.Value())}
	for _, class := range e.Type().MRO() {
		if known := hostClassOf(class); known != nil {
			described.Class = known.Class
		} else if class.IsShared() && class.IsSubtype(object.BaseException) {
			described.Class = live.Builtin(class.DottedName())
		} else {
			continue
		}
		break
	}
	return described
}
