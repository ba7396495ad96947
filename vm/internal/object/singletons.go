package object

// The singletons other than None.
var (
	NotImplemented = NewSingleton(NotImplementedType)
	Ellipsis       = NewSingleton(EllipsisType)
)

type singleton struct {
	Header
	class *Type
}

// NewSingleton returns a shared instance of class that has no state, for a
// package-level variable.
func NewSingleton(class *Type) Value {
	return ref(&singleton{Header: Header{flags: flagShared}, class: class})
}

func (s *singleton) Type() *Type { return s.class }

func defineSingleton(b *TypeBuilder, repr string, instance Value) {
	text := Intern(repr).Value()
	b.Traits(Final)
	b.Repr = func(*Thread, Value) (Value, error) { return text, nil }
	b.New("", func(*Thread, Value, []Value) (Value, error) { return instance, nil })
}

type noneClass struct{}

func (noneClass) Define(b *TypeBuilder) {
	defineSingleton(b, "None", None)
	b.Bool = func(*Thread, Value) (bool, error) { return false, nil }
	b.Hash = func(*Thread, Value) (int64, error) { return noneHash, nil }
}

const noneHash = 0xFCA86420

type notImplementedClass struct{}

func (notImplementedClass) Define(b *TypeBuilder) {
	defineSingleton(b, "NotImplemented", NotImplemented)
	b.Bool = func(t *Thread, _ Value) (bool, error) {
		return false, t.TypeErrorf("NotImplemented should not be used in a boolean context")
	}
}

type ellipsisClass struct{}

func (ellipsisClass) Define(b *TypeBuilder) { defineSingleton(b, "Ellipsis", Ellipsis) }

// Cell holds a variable that closures share.
type Cell struct {
	Header
	Content Value
}

// NewCell returns a cell that holds content, which may be Nil.
func (t *Thread) NewCell(content Value) Value {
	t.Charge(24)
	cell := t.pools.cells.take(&t.pools)
	cell.kind, cell.Content = KindCell, content
	return ref(cell)
}

// Type returns cell.
func (*Cell) Type() *Type { return CellType }
