package object

// The names that the object model itself looks up.
var (
	nameAbstractMethods = Intern("__abstractmethods__")
	nameAwait           = Intern("__await__")
	nameCall            = Intern("__call__")
	nameClass           = Intern("__class__")
	nameClassGetItem    = Intern("__class_getitem__")
	nameContains        = Intern("__contains__")
	nameDoc             = Intern("__doc__")
	nameLengthHint      = Intern("__length_hint__")
	nameGetItem         = Intern("__getitem__")
	nameHash            = Intern("__hash__")
	nameInit            = Intern("__init__")
	nameInstanceCheck   = Intern("__instancecheck__")
	nameModule          = Intern("__module__")
	nameIter            = Intern("__iter__")
	nameNew             = Intern("__new__")
	nameSubclassCheck   = Intern("__subclasscheck__")
	nameClose           = Intern("close")
	nameKeys            = Intern("keys")
	nameSend            = Intern("send")
	nameThrow           = Intern("throw")
	nameWrite           = Intern("write")

	compareNames = [...]*Str{
		OpLt: Intern("__lt__"), OpLe: Intern("__le__"), OpEq: Intern("__eq__"),
		OpNe: Intern("__ne__"), OpGt: Intern("__gt__"), OpGe: Intern("__ge__"),
	}
)
