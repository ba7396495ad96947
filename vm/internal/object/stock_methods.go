package object

// WithoutArguments makes a method of fn.
func WithoutArguments(fn UnaryFunc) Func {
	return func(t *Thread, self Value, _ []Value) (Value, error) { return fn(t, self) }
}

// Returning is a method with a fixed result.
func Returning(result Value) Func {
	return func(*Thread, Value, []Value) (Value, error) { return result, nil }
}

// CopiesAsItself makes the copy module hand back the very instance.
func (b *TypeBuilder) CopiesAsItself() { b.CopiesAsItselfWith("def ", "def memo") }

// CopiesAsItselfWith is CopiesAsItself with the signatures of __copy__ and __deepcopy__.
func (b *TypeBuilder) CopiesAsItselfWith(shallow, deep string) {
	same := func(_ *Thread, self Value, _ []Value) (Value, error) { return self, nil }
	b.Method("__copy__", shallow, same)
	b.Method("__deepcopy__", deep, same)
}

// Awaitable defines a class that no script makes, and whose instances await resumes.
type Awaitable struct{}

// Define implements [Definition].
func (Awaitable) Define(b *TypeBuilder) {
	b.NoConstructor()
	b.Resumable()
}
