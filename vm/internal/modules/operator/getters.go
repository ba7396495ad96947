package operator

import (
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

var (
	attrGetterType   = object.NewType("operator.attrgetter", attrGetterClass{})
	itemGetterType   = object.NewType("operator.itemgetter", itemGetterClass{})
	methodCallerType = object.NewType("operator.methodcaller", methodCallerClass{})
)

// getter is an instance of any of the three classes.
type getter struct {
	object.Header
	class *object.Type
	// args and keywords are what it was made with.
	args     []value
	keywords []*object.Str
	// paths holds, for each of an attrgetter's args, the list of its dotted parts.
	paths *object.List
}

func (g *getter) Type() *object.Type { return g.class }

func (g *getter) Walk(w *object.Walker) {
	w.Bytes(len(g.args) * object.ValueSize)
	w.Values(g.args)
	object.Visit(w, g.paths)
	for _, keyword := range g.keywords {
		object.Visit(w, keyword)
	}
}

// ReportsAll makes it an [object.Accountable].
func (*getter) ReportsAll() bool { return true }

func newGetter(t *thread, class *object.Type, args []value, keywords []*object.Str) (*getter, error) {
	if len(args) == 0 {
		return nil, t.TypeErrorf("%s expected 1 argument, got 0", class.Name())
	}
	if err := t.Reserve(len(args) * object.ValueSize); err != nil {
		return nil, err
	}
	g := &getter{class: class, args: slices.Clone(args), keywords: keywords}
	t.New(g)
	return g, nil
}

func wrongCall(t *thread, self value, args []value, keywords []*object.Str) error {
	if len(keywords) > 0 {
		return t.TypeErrorf("%s() takes no keyword arguments", self.Type().Name())
	}
	return t.TypeErrorf("%s expected 1 argument, got %d", self.Type().Name(), len(args))
}

// defineGetter makes a class whose instances apply get to their one argument.
func defineGetter(b *object.TypeBuilder, get func(t *thread, g *getter, subject value) (value, error)) {
	b.Traits(object.Final)
	b.Call = func(t *thread, self value, args []value, keywords []*object.Str) (value, error) {
		if len(args) != 1 || len(keywords) > 0 {
			return object.Nil, wrongCall(t, self, args, keywords)
		}
		return get(t, self.Object().(*getter), args[0])
	}
	b.Repr = getterRepr
	same := func(_ *thread, self value, _ []value) (value, error) { return self, nil }
	b.Method("__copy__", "", same)
	b.Method("__deepcopy__", "memo, /", same)
}

func getterRepr(t *thread, self value) (value, error) {
	g, out := object.Self[*getter](self), t.NewBuilder()
	out.Add(self.TypeName() + "(")
	if !t.EnterRepr(self) {
		out.Add("...)")
		return out.Str()
	}
	defer t.LeaveRepr(self)
	for i, arg := range g.args {
		if i > 0 {
			out.Add(", ")
		}
		if named := i - len(g.args) + len(g.keywords); named >= 0 {
			out.Add(g.keywords[named].String())
			out.AddByte('=')
		}
		if err := out.AddRepr(arg); err != nil {
			return object.Nil, err
		}
	}
	out.AddByte(')')
	return out.Str()
}

type itemGetterClass struct{}

func (itemGetterClass) Define(b *object.TypeBuilder) {
	b.New("*items", func(t *thread, class value, a []value) (value, error) {
		g, err := newGetter(t, class.AsType(), a, nil)
		if err != nil {
			return object.Nil, err
		}
		return object.Ref(g), nil
	})
	defineGetter(b, func(t *thread, g *getter, subject value) (value, error) { return t.GetEach(subject, g.args, getItem) })
}

// CallQuickly serves an itemgetter of one key.
func (g *getter) CallQuickly(subject value) value {
	if g.class != itemGetterType || len(g.args) != 1 {
		return object.Nil
	}
	return peekItem(subject, g.args[0])
}

func getItem(t *thread, subject, key value) (value, error) {
	if item := peekItem(subject, key); !item.IsNil() {
		return item, nil
	}
	return t.GetItem(subject, key)
}

// peekItem returns subject[key] where that needs no thread, or Nil.
func peekItem(subject, key value) value {
	if d := subject.ExactDict(); d != nil {
		if place, sure := d.Peek(key); sure && place != nil {
			return *place
		}
	} else if items, ok := subject.UnpackedItems(); ok && key.IsInt() && uint64(key.Int64()) < uint64(len(items)) {
		return items[key.Int64()]
	}
	return object.Nil
}

type attrGetterClass struct{}

func (attrGetterClass) Define(b *object.TypeBuilder) {
	b.New("*attrs", newAttrGetter)
	defineGetter(b, func(t *thread, g *getter, subject value) (value, error) {
		return t.GetEach(subject, g.paths.Items, followPath)
	})
}

func newAttrGetter(t *thread, class value, a []value) (value, error) {
	g, err := newGetter(t, class.AsType(), a, nil)
	if err != nil {
		return object.Nil, err
	}
	g.paths = t.NewList()
	for _, dotted := range g.args {
		if dotted.AsStr() == nil {
			return object.Nil, t.TypeErrorf("attribute name must be a string")
		}
		path := t.NewList()
		for part := range strings.SplitSeq(dotted.AsStr().String(), ".") {
			name, err := t.CopyStr(part)
			if err == nil {
				err = path.Append(t, name)
			}
			if err != nil {
				return object.Nil, err
			}
		}
		if err := g.paths.Append(t, path.Value()); err != nil {
			return object.Nil, err
		}
	}
	return object.Ref(g), nil
}

func followPath(t *thread, subject, path value) (_ value, err error) {
	for _, name := range path.ExactList().Items {
		if subject, err = t.GetAttr(subject, name.ExactStr()); err != nil {
			return object.Nil, err
		}
	}
	return subject, nil
}

type methodCallerClass struct{}

func (methodCallerClass) Define(b *object.TypeBuilder) {
	b.New("*args, **kwargs", func(t *thread, class value, a []value) (value, error) {
		switch {
		case len(a) == 1:
			return object.Nil, t.TypeErrorf("methodcaller needs at least one argument, the method name")
		case a[1].AsStr() == nil:
			return object.Nil, t.TypeErrorf("method name must be a string")
		}
		args, keywords, err := t.Spread(a[1:], a[0].AsDict())
		if err != nil {
			return object.Nil, err
		}
		g, err := newGetter(t, class.AsType(), args, keywords)
		if err != nil {
			return object.Nil, err
		}
		return object.Ref(g), nil
	})
	defineGetter(b, func(t *thread, g *getter, subject value) (value, error) {
		method, self, err := t.GetMethod(subject, g.args[0].AsStr())
		if err != nil {
			return object.Nil, err
		}
		return t.InvokeOn(method, self, g.args[1:], g.keywords)
	})
}
