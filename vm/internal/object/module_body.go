package object

import "slices"

// ModuleBody keeps the members of a module that has no [ModuleDef] to share, such as one written in Python.
type ModuleBody interface {
	Object
	// Member returns a member as the running code may see it, or Nil.
	Member(name *Str) (Value, error)
	// Assign sets a member, or deletes it for Nil.
	Assign(name *Str, value Value) error
	// Names returns the names that a script sees, in any order and perhaps repeated.
	Names() []*Str
}

// noMembers stands in for the definition of a module that has a body.
func noMembers(name string) *ModuleDef {
	return NewModule(name, func(*ModuleBuilder) {}).build()
}

// AddModule makes a module that imports of name give from now on.
func (t *Thread) AddModule(name string, body ModuleBody) *Module {
	t.Charge(512)
	module := &Module{Header: Header{kind: KindModule}, def: noMembers(name), body: body, shape: Shape{class: ModuleType, usesDict: true}}
	t.modules = append(t.modules, module)
	return module
}

// RemoveModule forgets a module whose import failed.
func (t *Thread) RemoveModule(module *Module) {
	t.modules = slices.DeleteFunc(t.modules, func(other *Module) bool { return other == module })
}

// Imported returns the module of a name if the run has imported it, and otherwise nil.
func (t *Thread) Imported(name string) *Module {
	for _, module := range t.modules {
		if module.def.name == name {
			return module
		}
	}
	return nil
}

// HasModule reports whether there is a module of a dotted name, authorised or not.
func (t *Thread) HasModule(name string) bool {
	return t.Config.FindModule(name) != nil || t.Engine.HasModuleBody(name)
}

// Body returns nil for a module that is written in Go.
func (m *Module) Body() ModuleBody { return m.body }

// Unguard returns a bound method that any code may call whatever its name, and any other value as it is.
func (t *Thread) Unguard(v Value) Value {
	if v.Kind() != KindMethod || v.p.flags&flagDunder == 0 {
		return v
	}
	copied := t.Bind(v.AsMethod().Func, v.AsMethod().Self)
	copied.p.flags &^= flagDunder
	return copied
}

// Libraries is what the object model asks about modules that are written in Python.
type Libraries interface {
	// HasModuleBody reports whether ImportModuleBody has a module of this name.
	HasModuleBody(name string) bool
	// ImportModuleBody adds a module and runs its body. It returns Nil if there is none.
	ImportModuleBody(name string) (Value, error)
	// Vouches reports whether the running instruction is trusted code's own use of an attribute of this name.
	Vouches(name *Str) bool
	// VouchesForCall reports whether it is trusted code's own call of fn by its name.
	VouchesForCall(fn Value) bool
	// ModuleName returns the __name__ of the running code.
	ModuleName() Value
	// IsDefiningLibrary reports whether trusted code is running for an import.
	IsDefiningLibrary() bool
	// SeesRealMembers reports whether the running code must not see what the program has put in modules.
	SeesRealMembers() bool
	// PatchingClass is told before an attribute changes in a class that a library defined.
	PatchingClass(class *Type, name *Str) error
}

// IsFromLibrary reports whether the import of a module that is written in Python made the class.
func (class *Type) IsFromLibrary() bool { return class.heap != nil && class.heap.isLibrary }

// Guard has the engine told of each change to a script's class, as it is for a library's.
func (class *Type) Guard() {
	if class.heap != nil {
		class.heap.isGuarded = true
	}
}

// IsGuarded reports whether Guard was called.
func (class *Type) IsGuarded() bool { return class.heap != nil && class.heap.isGuarded }
