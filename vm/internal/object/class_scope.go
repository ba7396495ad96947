package object

// ClassScopeName is the name under which a class body's namespace carries its [ClassScope].
var ClassScopeName = Intern("__classdictcell__")

// ClassScope is where the annotations and type aliases of a class body look names up. They are
// evaluated lazily, so they must see the class as it is then, not the namespace that it was made from.
type ClassScope struct {
	Header
	cell  *Cell
	class *Type
}

// NewClassScope returns a scope that takes the namespace's place in cell once the class is made.
func (t *Thread) NewClassScope(cell *Cell) Value { return t.New(&ClassScope{cell: cell}) }

// Type returns object.
func (*ClassScope) Type() *Type { return ObjectType }

// Own returns one of the class's own attributes, or Nil.
func (s *ClassScope) Own(name *Str) Value {
	if s.class == nil {
		return Nil
	}
	return s.class.Own(name)
}

func (class *Type) adoptScope() {
	if s, ok := class.dict.DeleteStr(ClassScopeName).Object().(*ClassScope); ok {
		s.class, s.cell.Content = class, ref(s)
	}
}
