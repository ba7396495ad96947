package object

import "reflect"

// Catalog gives stored names to the kinds of object, to the functions that are made during a run, and to the
// shared objects that no module shows. A name is never changed or used again, since old states have it.
type Catalog struct {
	kinds     map[string]*kindEntry
	kindOf    map[uint64]*kindEntry // by the second word of a Value
	recipes   map[string]Recipe
	constants map[string]Value
	nameOf    map[Value]string
}

type kindEntry struct {
	name string
	// goType is that of the struct, and nil for a cache.
	goType reflect.Type
	kind   Kind
}

// Recipe makes a function again, from the name, owner and captured values that it had. Those
// may be forged, and it returns Nil if they do not suit it. See [Remade].
type Recipe func(t *Thread, name string, owner *Type, captured []Value) Value

// NewCatalog returns the catalog of this package's objects, and of all that others add.
func NewCatalog(others ...func(*Catalog)) *Catalog {
	c := &Catalog{
		kinds: map[string]*kindEntry{}, kindOf: map[uint64]*kindEntry{}, recipes: map[string]Recipe{},
		constants: map[string]Value{}, nameOf: map[Value]string{},
	}
	for _, add := range append(others, catalogBuiltinTypes, catalogIterators, catalogExceptions) {
		add(c)
	}
	return c
}

// Kind names a Go type, of which example is an empty object.
func (c *Catalog) Kind(name string, example Described) {
	entry := &kindEntry{name, reflect.TypeOf(example).Elem(), example.header().kind}
	addOnce(c.kinds, name, entry)
	c.kindOf[ref(example).n] = entry
}

// Cache says that a [State] is not saved, since no script can tell when it is empty.
func (c *Catalog) Cache(example Object) { c.kindOf[ref(example).n] = &kindEntry{} }

// Recipe names a way to make functions.
func (c *Catalog) Recipe(name string, recipe Recipe) { addOnce(c.recipes, name, recipe) }

// Constant names a shared object.
func (c *Catalog) Constant(name string, v Value) {
	addOnce(c.constants, name, v)
	c.nameOf[v] = name
}

// Classes makes each class a constant, under its own name with a prefix.
func (c *Catalog) Classes(prefix string, classes ...*Type) {
	for _, class := range classes {
		c.Constant(prefix+class.name, class.Value())
	}
}

func addOnce[T any](table map[string]T, name string, entry T) {
	if _, isTaken := table[name]; isTaken {
		panic("object: the catalog has " + name + " twice")
	}
	table[name] = entry
}

// GoTypes lists the kinds and the caches.
func (c *Catalog) GoTypes() (types []reflect.Type) {
	for methods := range c.kindOf {
		types = append(types, reflect.TypeOf(Value{n: methods}.object()).Elem())
	}
	return types
}

// Remade notes the [Recipe] that makes a new function again, and returns the function.
func Remade(recipe string, function Value) Value {
	function.AsBuiltin().recipe = recipe
	return function
}

// Capturing returns the recipe of a function that is made from one value, of which T is the Go type.
func Capturing[T any](remake func(t *Thread, captured T) Value) Recipe {
	return func(t *Thread, _ string, _ *Type, captured []Value) Value {
		if len(captured) != 1 || captured[0].IsNil() {
			return Nil
		}
		first, ok := any(captured[0]).(T)
		if !ok {
			first, ok = captured[0].Object().(T)
		}
		if !ok {
			return Nil
		}
		return remake(t, first)
	}
}
