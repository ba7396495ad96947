package dataclasses

import (
	"cmp"
	"strings"

	"github.com/capy/capy/vm/internal/modules/typing"
	"github.com/capy/capy/vm/internal/object"
)

// docstring is the __doc__ of a dataclass that has none: its signature. It is a
// descriptor, so that the text is made only if it is read.
type docstring struct {
	object.Header
	init *initializer
}

var docstringType = object.NewType("dataclasses._Docstring", docstringClass{})

func (*docstring) Type() *object.Type { return docstringType }

func (d *docstring) Walk(w *object.Walker) {
	w.Bytes(80 + 16*len(d.init.all))
	object.Visit(w, d.init.layout)
	object.Visit(w, d.init.class)
}

// ReportsAll makes it an [object.Accountable].
func (*docstring) ReportsAll() bool { return true }

type docstringClass struct{}

func (docstringClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Get = func(t *object.Thread, self, _ object.Value, _ *object.Type) (object.Value, error) {
		init, text := object.Self[*docstring](self).init, t.NewBuilder()
		text.Add(init.class.Name() + "(")
		for i, c := range init.parameters {
			if i > 0 {
				text.Add(", ")
			}
			if i == init.positional {
				text.Add("*, ")
			}
			if err := addParameter(t, &text, c); err != nil {
				return object.Nil, err
			}
		}
		text.AddByte(')')
		return text.Str()
	}
}

func addParameter(t *object.Thread, text *object.Builder, c *column) error {
	hint := t.NewBuilder()
	defer hint.Close()
	if err := hint.AddTypeRepr(c.field.hint); err != nil {
		return err
	}
	shown := hint.View()
	if c.field.hint.AsStr() == nil {
		shown = cmp.Or(typing.Text(c.field.hint), strings.ReplaceAll(shown, "typing.", ""))
	}
	text.Add(c.name.String() + ": " + shown)
	switch {
	case !c.factory.IsNil():
		text.Add(" = <factory>")
	case !c.fallback.IsNil():
		text.Add(" = ")
		return text.AddRepr(c.fallback)
	}
	return t.Tick(4)
}
