package live

// Operation is one use of an object. Its Kind is the name of one of Python's special
// methods, such as "__getitem__", or one of the constants below. Args has the object
// first, and then the method's arguments, as copies or as [Lent] objects.
// An operator may give [NotImplemented].
type Operation struct {
	Kind string
	// Name is the attribute, for [GetAttr], [SetAttr], [DelAttr], [Bind] and the [Call] of a method.
	Name string
	Args []any
	// Keywords names the last of Args.
	Keywords []string
	// Decimal is the script's decimal context, or nil while that has the default settings.
	Decimal *DecimalContext

	// Script does an operation on a Lent object, in the run, which may ask the host for more meanwhile.
	// It works until Do returns. An error is an [*Error], unless the run is leaving this operation.
	Script func(op *Operation) (any, error)

	// The host may set the fields below, also in an operation that it gives to Script.

	// Printed is added to the run's output.
	Printed string
	// Changed lists the containers in Args that the host has changed, so that the script's own change too.
	Changed []Change
	// Returned lists the ID of each Lent object that the host no longer needs.
	Returned []int64
}

// DecimalContext has the settings of a decimal.Context. Rounding is a name such as "ROUND_HALF_UP", and Traps has the names of signals.
type DecimalContext struct {
	Precision, Emin, Emax, Capitals, Clamp int64
	Rounding                               string
	Traps                                  []string
}

// The kinds of operation that are not just a special method's.
const (
	// GetAttr may give [Method], after which the run calls the method of any such object without reading it.
	// A run also remembers each class, module and callable that it has read from a module.
	GetAttr = "__getattr__"
	SetAttr = "__setattr__"
	DelAttr = "__delattr__"
	// Call calls the object, or its method if there is a Name.
	Call = "__call__"
	// Bind is GetAttr for a method that is needed as an object.
	Bind = "bind"
	// Iter gives an iterator, or a list. It may have a second argument, the number of items
	// to skip. The run asks that when the object may have changed since the run read ahead.
	Iter = "__iter__"
	// Next has a count as its second argument. The host gives a list of at most so many items, which is empty only at the end.
	Next = "__next__"
	// Import gives the module Name. If Args has a module, it gives that one's member Name, or for "*" a dict of all of them.
	Import = "import"
	// IsSubclass has two arguments, each a *Class of the host's or the dotted name of one of capy's. It gives a bool.
	IsSubclass = "issubclass"
	// Copy gives the object as data: a record again, with its fields as they are now, or a list or dict of its items. Otherwise nil.
	Copy = "copy"
	// Signature is only for Script. It gives the inspect.Signature of a function.
	Signature = "signature"
)

// Method is the outcome of a [GetAttr] that finds a method of the object's class.
type Method struct{}

// NotImplemented is Python's value of that name.
type NotImplemented struct{}

// Lent is an object that stays in the script, such as a function. The run keeps it until the host returns it.
type Lent struct {
	ID int64
	// Class is the dotted name of its class.
	Class string
	// Name is that of a function or a class. It is dotted for one of capy's own, such as "builtins.str.lower".
	Name string
	// Special lists those of its special methods that [Operation].Script does.
	Special []string
	// Fields names those of a dataclass's instance.
	Fields []string
}

// Argument stands for a container of the script's, by the indexes and keys that lead to it from [Operation].Args.
// It may also be among the Args that the host gives to Script.
type Argument []any

// Change gives the new items of a container.
type Change struct {
	Container Argument
	Items     any
}
