package urllib

import (
	"github.com/capy/capy/vm/internal/modules/internal/record"
	"github.com/capy/capy/vm/internal/object"
)

// form is one of the ways to take a URL apart, with its two classes of result.
type form int

const (
	defragForm form = iota
	splitForm
	parseForm
)

var forms = [...]struct{ name, fields string }{
	defragForm: {"DefragResult", "url fragment"},
	splitForm:  {"SplitResult", "scheme netloc path query fragment"},
	parseForm:  {"ParseResult", "scheme netloc path params query fragment"},
}

var resultTypes = [...][2]*object.Type{declare(defragForm), declare(splitForm), declare(parseForm)}

func declare(f form) [2]*object.Type {
	name := forms[f].name
	base := record.NewType("urllib.parse._"+name+"Base", forms[f].fields)
	return [2]*object.Type{
		object.NewType("urllib.parse."+name, resultClass{f, false}, base),
		object.NewType("urllib.parse."+name+"Bytes", resultClass{f, true}, base),
	}
}

func (f form) class(isBytes bool) *object.Type { return resultTypes[f][object.Bool(isBytes).Int64()] }

func (f form) result(t *thread, isBytes bool, parts ...string) (_ value, err error) {
	items := make([]value, len(parts))
	for i, s := range parts {
		if items[i], err = textOf(t, s, isBytes); err != nil {
			return object.Nil, err
		}
	}
	return record.New(t, f.class(isBytes), items...), nil
}

type resultClass struct {
	form    form
	isBytes bool
}

func (c resultClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.Generic()
	record.NameItems(b, b.Class().Name(), forms[c.form].fields)
	if c.form == defragForm {
		b.Method("geturl", "def ", c.restoreFragment)
	} else {
		defineNetlocParts(b, c.isBytes)
		b.Method("geturl", "def ", func(t *thread, self value, _ []value) (value, error) {
			return c.form.unsplit(t, object.Nil, []value{self})
		})
	}
	recode := nameEncode
	if c.isBytes {
		recode = nameDecode
	}
	b.Method(recode.String(), "def encoding=, errors=", func(t *thread, self value, a []value) (value, error) {
		items := t.NewList()
		for _, item := range self.AsTuple().Items() {
			recoded, err := t.CallMethod(item, recode, a[0].Or(ascii), a[1].Or(strict))
			if err == nil {
				err = items.Append(t, recoded)
			}
			if err != nil {
				return object.Nil, err
			}
		}
		return t.Call(c.form.class(!c.isBytes).Value(), items.Items...)
	})
}

func (c resultClass) restoreFragment(t *thread, self value, _ []value) (value, error) {
	parts, err := t.Unpack(self.Unwrap(), 2)
	if err != nil {
		return object.Nil, err
	}
	whole, fragment := parts[0], parts[1]
	if given, err := t.Truth(fragment); err != nil || !given {
		return whole, err
	}
	mark, err := textOf(t, "#", c.isBytes)
	if err == nil {
		whole, err = t.Binary(object.OpAdd, whole, mark)
	}
	if err != nil {
		return object.Nil, err
	}
	return t.Binary(object.OpAdd, t.Hold(whole), fragment)
}
