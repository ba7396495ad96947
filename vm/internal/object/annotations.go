package object

var (
	nameAnnotateFunc = Intern("__annotate_func__")
	nameAnnotations  = Intern("__annotations__")
	nameAnnotate     = Intern("__annotate__")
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

// annotationList is an __annotate__ function. A class body keeps one in its namespace until the class is made.
type annotationList struct {
	Header
	entries []Annotation
	places  *Dict
	// whole, for a function, takes the place of entries: it returns them all in a dict.
	whole Value
	// owner is the qualified name of a function or a class, or the unit of top-level code.
	owner Value
}

var annotationListType = NewType("function", annotateClass{})

func (*annotationList) Type() *Type { return annotationListType }

func (l *annotationList) Walk(w *Walker) {
	w.Bytes(48 * len(l.entries))
	w.Fields()
	for _, entry := range l.entries {
		Visit(w, entry.Name)
		w.Value(entry.Thunk)
	}
}

// ReportsAll makes it an [Accountable].
func (*annotationList) ReportsAll() bool { return true }

// Annotate records an annotation in the namespace of a class body, or of the top-level code of a unit that is not Nil.
func (t *Thread) Annotate(namespace, unit Value, annotation Annotation) error {
	d, key := namespace.AsDict(), nameAnnotateFunc
	if !unit.IsNil() {
		key = nameAnnotate
	}
	if d == nil && !unit.IsNil() {
		t.NoteGap("annotations in locals that are not a dict")
		return nil
	}
	if d == nil {
		return t.Unsupported("an annotation in a class namespace that is not a dict")
	}
	l, ok := d.GetStr(key).Object().(*annotationList)
	if !ok || l.owner != unit {
		l = &annotationList{places: t.AllocDict(0), owner: unit}
		d.SetStr(t, key, t.New(l))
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
	class := self.AsType()
	if class.heap == nil {
		return Nil, nil
	}
	if own := class.Own(nameAnnotations); !own.IsNil() {
		return t.BindAttr(own, Nil, class)
	}
	if class.heap.evaluated == nil {
		annotate := class.Own(nameAnnotate)
		if annotate.IsNil() {
			annotate = t.New(&annotationList{entries: class.heap.annotations})
		}
		evaluated, err := t.CallAnnotate(annotate)
		if err != nil {
			return Nil, err
		}
		class.heap.evaluated = evaluated.AsDict()
	}
	return class.heap.evaluated.Value(), nil
}

func typeSetAnnotations(t *Thread, self, value Value) error {
	class := self.AsType()
	if value.IsNil() && class.heap.evaluated == nil && class.Own(nameAnnotations).IsNil() {
		return t.Errorf(AttributeError, "__annotations__")
	}
	class.SetAnnotations(nil)
	if class.heap.evaluated = value.AsDict(); class.heap.evaluated != nil {
		class.heap.annotations = t.annotationsOf(class.heap.evaluated)
	} else if !value.IsNil() {
		return t.SetClassAttr(class, nameAnnotations, value)
	}
	Attach(class, &annotationList{}) // so that __annotate__ is None
	for _, name := range [...]*Str{nameAnnotations, nameAnnotate} {
		if !class.Own(name).IsNil() {
			if err := t.SetClassAttr(class, name, Nil); err != nil {
				return err
			}
		}
	}
	return nil
}

const knownAnnotation = "known annotation"

func (t *Thread) constantThunk(value Value) Value {
	return Remade(knownAnnotation, Accounted(t.NewFunction("annotation", "", func(*Thread, Value, []Value) (Value, error) { return value, nil }, value)))
}
