package interp

import (
	"fmt"
	"slices"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// FunctionType is the class of functions written in Python.
var FunctionType = object.NewType("function", functionClass{})

// Function is a function written in Python.
type Function struct {
	object.Header
	code *code
	unit *unit
	// defaults belongs to the last positional parameters, and is never longer than those.
	defaults []value
	closure  []value
	details  *functionDetails
	object.Attrs
}

// functionDetails is what most functions do without. A Nil field has its default.
type functionDetails struct {
	keywordDefaults *object.Dict
	// keywordValues has the default of each keyword-only parameter, until a script gets hold of the dict.
	keywordValues                                []value
	annotator, annotations                       value
	name, qualifiedName, doc, module, typeParams value
	// annotate is __annotate__, which calls annotator if there is one. described is __code__.
	annotate, described value
	// actsAsCoroutine is the mark of types.coroutine.
	actsAsCoroutine bool
}

const detailsSize = 192

// Type returns function.
func (*Function) Type() *object.Type { return FunctionType }

// Walk visits all that the function keeps.
func (function *Function) Walk(w *object.Walker) {
	w.Bytes(object.ValueSize * (len(function.defaults) + len(function.closure)))
	object.Visit(w, function.unit)
	w.Values(function.defaults)
	w.Values(function.closure)
	function.WalkAttrs(w)
	if d := function.details; d != nil {
		w.Bytes(detailsSize + object.ValueSize*len(d.keywordValues))
		w.Values(d.keywordValues)
		object.Visit(w, d.keywordDefaults)
		w.Values([]value{d.annotator, d.annotations, d.name, d.qualifiedName, d.doc, d.module, d.typeParams, d.annotate, d.described})
	}
}

// ReportsAll makes it an [object.Accountable].
func (*Function) ReportsAll() bool { return true }

// Value returns function as a Value.
func (function *Function) Value() value { return object.Ref(function) }

// CallName returns the name that the function was defined with, which the policy judges.
func (function *Function) CallName() string { return function.code.public.Name }

// Code returns the function's bytecode, which describes its parameters.
func (function *Function) Code() *opcodes.Code { return function.code.public }

func (function *Function) qualifiedName() string {
	if d := function.details; d != nil && !d.qualifiedName.IsNil() {
		return d.qualifiedName.AsStr().String()
	}
	return function.code.public.QualifiedName
}

func (function *Function) detailed(t *object.Thread) *functionDetails {
	if function.details == nil {
		t.Charge(detailsSize)
		function.details = &functionDetails{}
	}
	return function.details
}

// smallClosure is a function with its cells in the same allocation.
type smallClosure struct {
	Function
	cells [2]value
}

func (m *Machine) allocFunction(cells []value) *Function {
	switch len(cells) {
	case 0:
		return object.Make[Function](&m.Thread)
	case 1, 2:
		block := object.Make[smallClosure](&m.Thread)
		block.closure = block.cells[:len(cells)]
		object.CopyFew(block.closure, cells)
		return &block.Function
	}
	return &Function{closure: slices.Clone(cells)}
}

func (m *Machine) makeFunction(f *frame, in *instr) (*instr, error) {
	c, stack := &f.unit.program.codes[in.c], f.stack(in)
	flags := c.public.Flags
	cells := stack[len(stack)-c.public.FreeCount:]
	if in.flag { // a generator expression: see consume.go
		if spare := m.spareFunctions.pop(); spare != nil && len(cells) <= cap(spare.closure) {
			clear(spare.closure)
			spare.code, spare.unit, spare.closure = c, f.unit, spare.closure[:len(cells)]
			object.CopyFew(spare.closure, cells)
			return f.finish(in, spare.Value(), nil)
		}
	}
	function := m.allocFunction(cells)
	function.code, function.unit = c, f.unit
	function.InitKind(object.KindFunction)
	if flags&opcodes.InClassBody == 0 && f.unit.namespace.library == nil {
		function.GuardName(c.public.Name)
	}
	m.Charge(96 + len(stack)*object.ValueSize)
	if flags&opcodes.HasDefaults != 0 {
		if err := function.setDefaults(&m.Thread, stack[0]); err != nil {
			return nil, err
		}
		stack = stack[1:]
	}
	if flags&opcodes.HasKeywordDefaults != 0 {
		function.setKeywordDefaults(&m.Thread, stack[0].AsDict())
		stack = stack[1:]
	}
	if flags&opcodes.HasAnnotator != 0 {
		function.detailed(&m.Thread).annotator = stack[0]
	}
	return f.finish(in, function.Value(), nil)
}

// keywordDefault returns the default of a keyword-only parameter, or Nil.
func (function *Function) keywordDefault(local int) value {
	d, public := function.details, function.code.public
	if d == nil || d.keywordDefaults == nil {
		return object.Nil
	}
	if d.keywordValues != nil {
		return d.keywordValues[local-public.Positional]
	}
	return d.keywordDefaults.GetHashedText(public.Locals[local], uint32(function.parameterHashes()[local]))
}

func (function *Function) setKeywordDefaults(t *object.Thread, defaults *object.Dict) {
	public := function.code.public
	function.detailed(t).keywordDefaults = defaults
	t.Charge(public.KeywordOnly * object.ValueSize)
	t.Spend(4 * public.KeywordOnly)
	values := make([]value, public.KeywordOnly)
	for i := range values {
		values[i] = function.keywordDefault(public.Positional + i)
	}
	function.details.keywordValues = values
}

func (function *Function) setDefaults(t *object.Thread, defaults value) error {
	function.defaults = nil
	if defaults.IsAbsent() {
		return nil
	}
	if defaults.AsTuple() == nil {
		return t.TypeErrorf("__defaults__ must be set to a tuple object")
	}
	items := defaults.AsTuple().Items()
	// The function does not keep the tuple, whose memory may be used again unless it is shared.
	if function.defaults = items[max(len(items)-function.code.public.Positional, 0):]; !defaults.AsTuple().IsShared() {
		function.defaults = slices.Clone(function.defaults)
	}
	return nil
}

type functionClass struct{}

func (functionClass) Define(b *object.TypeBuilder) {
	b.Traits(object.Final)
	b.New(object.AnyArguments, func(t *object.Thread, _ value, _ []value) (value, error) {
		return object.Nil, t.Unsupported("making a function from a code object")
	})
	b.Traits(object.HasDict)
	b.Call = func(t *object.Thread, self value, args []value, keywords []*object.Str) (value, error) {
		return t.Invoke(self, args, keywords)
	}
	b.Get = func(t *object.Thread, self, instance value, _ *object.Type) (value, error) {
		if instance.IsNil() {
			return self, nil
		}
		return t.Bind(self, instance), nil
	}
	b.Repr = func(t *object.Thread, self value) (value, error) {
		return t.NewStr(fmt.Sprintf("<function %s at %#x>", object.Self[*Function](self).qualifiedName(), t.ID(self))), nil
	}
	defineFunctionNames(b)
	defineFunctionDefaults(b)
	defineDetail(b, "__type_params__", object.TupleType, func(d *functionDetails) *value { return &d.typeParams },
		func(*object.Thread, *Function) (value, error) { return object.EmptyTuple, nil })
	defineFunctionAnnotations(b)
	b.Getter("__closure__", functionClosure)
	b.Property("__code__", func(t *object.Thread, self value) (value, error) {
		return object.Self[*Function](self).describe(t), nil
	}, func(t *object.Thread, _, _ value) error { return t.Unsupported("assigning to __code__") })
	for _, name := range []string{"__globals__", "__builtins__"} {
		b.Getter(name, func(t *object.Thread, _ value) (value, error) {
			return object.Nil, t.Lacking("function."+name, t.Errorf(object.AttributeError, "a function's %s is not supported by capy", name))
		})
	}
}

// defineDetail adds a writable attribute of a given class, whose value until then is initial's.
func defineDetail(b *object.TypeBuilder, name string, class *object.Type, field func(*functionDetails) *value,
	initial func(*object.Thread, *Function) (value, error),
) {
	b.Property(name, func(t *object.Thread, self value) (value, error) {
		function := object.Self[*Function](self)
		if function.details != nil && !field(function.details).IsNil() {
			return *field(function.details), nil
		}
		v, err := initial(t, function)
		if err == nil && v.Kind() == object.KindStr && name != nameModule.String() { // each read gives the same object
			*field(function.detailed(t)) = v
		}
		return v, err
	}, func(t *object.Thread, self, v value) error {
		if v = v.Or(object.None); !v.Is(class) {
			noun := class.Name()
			if class == object.StrType {
				noun = "string"
			}
			return t.TypeErrorf("%s must be set to a %s object", name, noun)
		}
		*field(object.Self[*Function](self).detailed(t)) = v
		return nil
	})
}

func defineFunctionNames(b *object.TypeBuilder) {
	defineDetail(b, "__name__", object.StrType, func(d *functionDetails) *value { return &d.name },
		func(t *object.Thread, function *Function) (value, error) { return t.NewStr(function.CallName()), nil })
	defineDetail(b, "__qualname__", object.StrType, func(d *functionDetails) *value { return &d.qualifiedName },
		func(t *object.Thread, function *Function) (value, error) {
			return t.NewStr(function.qualifiedName()), nil
		})
	defineDetail(b, "__module__", object.ObjectType, func(d *functionDetails) *value { return &d.module },
		func(_ *object.Thread, function *Function) (value, error) {
			return function.unit.namespace.moduleName(), nil
		})
	defineDetail(b, "__doc__", object.ObjectType, func(d *functionDetails) *value { return &d.doc },
		func(t *object.Thread, function *Function) (value, error) {
			if public := function.code.public; public.Flags&opcodes.HasDoc != 0 {
				return t.NewStr(public.Doc), nil
			}
			return object.None, nil
		})
}

func defineFunctionDefaults(b *object.TypeBuilder) {
	b.Property("__defaults__", func(t *object.Thread, self value) (value, error) {
		if defaults := object.Self[*Function](self).defaults; len(defaults) > 0 {
			return t.NewTuple(defaults...), nil
		}
		return object.None, nil
	}, func(t *object.Thread, self, v value) error { return object.Self[*Function](self).setDefaults(t, v) })
	b.Property("__kwdefaults__", func(_ *object.Thread, self value) (value, error) {
		if d := object.Self[*Function](self).details; d != nil && d.keywordDefaults != nil {
			d.keywordValues = nil
			return d.keywordDefaults.Value(), nil
		}
		return object.None, nil
	}, func(t *object.Thread, self, v value) error {
		if !v.IsAbsent() && v.AsDict() == nil {
			return t.TypeErrorf("__kwdefaults__ must be set to a dict object")
		}
		d := object.Self[*Function](self).detailed(t)
		d.keywordDefaults, d.keywordValues = v.AsDict(), nil
		return nil
	})
}

func defineFunctionAnnotations(b *object.TypeBuilder) {
	b.Property("__annotations__", evaluateAnnotations, func(t *object.Thread, self, v value) error {
		if !v.IsAbsent() && v.AsDict() == nil {
			return t.TypeErrorf("__annotations__ must be set to a dict object")
		}
		d := object.Self[*Function](self).detailed(t)
		if d.annotations, d.annotator, d.annotate = v, object.Nil, object.Nil; v.IsNone() {
			d.annotations = object.Nil
		}
		return nil
	})
	b.Property("__annotate__", func(t *object.Thread, self value) (value, error) {
		return object.Self[*Function](self).annotate(t).Or(object.None), nil
	}, func(t *object.Thread, self, v value) error {
		if v.IsNil() {
			return t.TypeErrorf("__annotate__ cannot be deleted")
		} else if err := t.CheckAnnotate(v); err != nil {
			return err
		}
		d := object.Self[*Function](self).detailed(t)
		if d.annotator, d.annotate = object.Nil, v; !v.IsNone() {
			d.annotations = object.Nil
		}
		return nil
	})
}

func (function *Function) annotate(t *object.Thread) value {
	d := function.detailed(t)
	if d.annotate.IsNil() && !d.annotator.IsNil() {
		d.annotate = t.NewAnnotate(function.code.public.QualifiedName, d.annotator)
	}
	return d.annotate
}

func evaluateAnnotations(t *object.Thread, self value) (annotations value, err error) {
	switch d := object.Self[*Function](self).detailed(t); {
	case !d.annotations.IsNil():
		return d.annotations, nil
	case d.annotator.IsNil():
		annotations, err = t.CallAnnotate(d.annotate)
	default:
		annotations, err = t.Call(d.annotator)
	}
	if err == nil {
		object.Self[*Function](self).details.annotations = annotations
	}
	return annotations, err
}

// CopyLazyAnnotations gives to the annotations of from without evaluating them,
// as functools.wraps does. It reports false unless both are Python functions.
func CopyLazyAnnotations(t *object.Thread, to, from value) bool {
	if to.Kind() != object.KindFunction || from.Kind() != object.KindFunction {
		return false
	}
	source, target := asFunction(from).detailed(t), asFunction(to).detailed(t)
	target.annotator, target.annotations, target.annotate = source.annotator, source.annotations, asFunction(from).annotate(t)
	return true
}

// duplicate returns a held function that is like this one, and can be changed apart from it.
func (function *Function) duplicate(t *object.Thread) *Function {
	twin := &Function{code: function.code, unit: function.unit, defaults: function.defaults, closure: slices.Clone(function.closure)}
	twin.InitKind(object.KindFunction)
	t.Charge(len(twin.closure) * object.ValueSize)
	if t.New(twin); function.details != nil {
		*twin.detailed(t) = *function.details
		twin.details.described = object.Nil
	}
	return twin
}

// AnnotationsSoFar returns the annotations of a Python function, in which each
// name that is not defined yet has the value that standIn gives for it.
func AnnotationsSoFar(t *object.Thread, fn value, standIn func(name value) value) (value, error) {
	m, function := machineOf(t), asFunction(fn)
	annotations, err := t.FindTrustedAttr(fn, object.Intern("__annotations__"))
	missing := object.Catch(err, object.NameError)
	if missing == nil || function.details.annotator.IsNil() || function.details.annotator.Kind() != object.KindFunction {
		return annotations, err
	}
	annotator := asFunction(function.details.annotator).duplicate(t)
	if annotator.unit.namespace.library != nil {
		return object.Nil, err
	}
	own, _ := annotator.unit.namespace.snapshot(m)
	globals, err := own.AsDict().Copy(t)
	if err != nil {
		return object.Nil, err
	}
	annotator.unit = m.link(annotator.unit.program, &namespace{dict: globals, builtins: annotator.unit.namespace.builtins})
	for e := missing; e != nil && e.Name.AsStr() != nil && globals.GetStr(e.Name.AsStr()).IsNil(); e = object.Catch(err, object.NameError) {
		globals.SetStr(t, e.Name.AsStr(), standIn(e.Name))
		if annotations, err = t.Call(annotator.Value()); object.Catch(err, object.ExceptionType) == nil {
			return annotations, err
		}
	}
	return object.Nil, missing
}
