package object

var (
	nameAnnotateFunc = Intern("__annotate_func__")
	nameAnnotations  = Intern("__annotations__")
)

// Annotation is one annotated name of a class body.
type Annotation struct {
	Name *Str
	// Thunk evaluates the annotation when called without arguments. It raises
	// NameError for a forward reference that is not defined yet.
	Thunk Value
	// Source is the annotation as it was written, if that is known.
	Source string
}

// annotationList is what a class body keeps in its namespace until the class is made.
type annotationList struct {
	Header
	entries []Annotation
	places  *Dict
}

var annotationListType = NewOpaqueType("annotations")

func (*annotationList) Type() *Type { return annotationListType }

func (l *annotationList) Walk(w *Walker) {
	w.Bytes(48 * len(l.entries))
	Visit(w, l.places)
	for _, entry := range l.entries {
		w.Value(entry.Thunk)
	}
}

// Annotate records an annotation in the namespace of a class body.
func (t *Thread) Annotate(namespace Value, annotation Annotation) error {
	d := namespace.AsDict()
	if d == nil {
		return t.Unsupported("an annotation in a class namespace that is not a dict")
	}
	l, ok := d.GetStr(nameAnnotateFunc).Object().(*annotationList)
	if !ok {
		l = &annotationList{places: t.AllocDict(0)}
		d.SetStr(t, nameAnnotateFunc, t.New(l))
	}
	if place := l.places.GetStr(annotation.Name); place.IsInt() {
		l.entries[place.Int64()] = annotation
		return nil
	}
	l.places.SetStr(t, annotation.Name, Int(len(l.entries)))
	l.entries = append(l.entries, annotation)
	return t.Reserve(48)
}

// NamespaceAnnotations returns the annotations of a class that is yet to be made.
func (t *Thread) NamespaceAnnotations(namespace *Dict) []Annotation {
	if explicit := namespace.GetStr(nameAnnotations).AsDict(); explicit != nil {
		return t.annotationsOf(explicit)
	}
	if l, ok := namespace.GetStr(nameAnnotateFunc).Object().(*annotationList); ok {
		return l.entries[:len(l.entries):len(l.entries)]
	}
	return nil
}

func (t *Thread) annotationsOf(evaluated *Dict) (annotations []Annotation) {
	for key, value := range evaluated.All() {
		if name := key.AsStr(); name != nil {
			annotations = append(annotations, Annotation{Name: name, Thunk: t.constantThunk(value)})
			t.Spend(32)
		}
	}
	return annotations
}

// Annotations returns the annotations of the class's own body, in order.
func (class *Type) Annotations() []Annotation {
	if class.heap == nil {
		return nil
	}
	return class.heap.annotations
}

// SetAnnotations gives a script's class the annotations of another, which it replaces.
func (class *Type) SetAnnotations(annotations []Annotation) {
	class.heap.annotations, class.heap.evaluated = annotations, nil
}

func typeAnnotations(t *Thread, self Value) (Value, error) {
	heap := self.AsType().heap
	if heap == nil {
		return Nil, nil
	}
	if heap.evaluated == nil {
		evaluated := t.NewDict()
		for _, annotation := range heap.annotations {
			value, err := t.InvokeTrusted(annotation.Thunk, Nil, nil, nil)
			if err != nil {
				return Nil, err
			}
			evaluated.SetStr(t, annotation.Name, value)
		}
		heap.evaluated = evaluated
	}
	return heap.evaluated.Value(), nil
}

func typeSetAnnotations(t *Thread, self, value Value) error {
	heap := self.AsType().heap
	heap.annotations, heap.evaluated = nil, value.AsDict()
	if heap.evaluated != nil {
		heap.annotations = t.annotationsOf(heap.evaluated)
	}
	return nil
}

const knownAnnotation = "known annotation"

func (t *Thread) constantThunk(value Value) Value {
	return Remade(knownAnnotation, t.NewFunction("annotation", "", func(*Thread, Value, []Value) (Value, error) { return value, nil }, value))
}
