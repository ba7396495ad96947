package html

import (
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

// ParserModule is the html.parser module.
var ParserModule = object.NewModule("html.parser", func(b *object.ModuleBuilder) {
	b.Const("HTMLParser", parserType.Value())
})

var parserType = object.NewType("html.parser.HTMLParser", parserClass{})

var (
	nameConvert    = object.Intern("convert_charrefs")
	nameScripting  = object.Intern("scripting")
	nameLastTag    = object.Intern("lasttag")
	nameRawText    = object.Intern("CDATA_CONTENT_ELEMENTS")
	nameEscapable  = object.Intern("RCDATA_CONTENT_ELEMENTS")
	nameReset      = object.Intern("reset")
	nameLower      = object.Intern("lower")
	onStartTag     = object.Intern("handle_starttag")
	onStartEndTag  = object.Intern("handle_startendtag")
	onEndTag       = object.Intern("handle_endtag")
	onData         = object.Intern("handle_data")
	onComment      = object.Intern("handle_comment")
	onDeclaration  = object.Intern("handle_decl")
	onUnknown      = object.Intern("unknown_decl")
	onInstruction  = object.Intern("handle_pi")
	onEntity       = object.Intern("handle_entityref")
	onCharacterRef = object.Intern("handle_charref")
)

type parser struct {
	object.Header
	object.Attrs
	// unread is parsed again once it has retryAt bytes, so that small feeds stay linear.
	unread       []byte
	retryAt      int
	line, column int
	startTag     value
	// rawElement is the element, such as script, whose content is not markup.
	rawElement  string
	isEscapable bool
}

func (*parser) Type() *object.Type { return parserType }

func (p *parser) Walk(w *object.Walker) {
	w.Bytes(cap(p.unread) + len(p.rawElement))
	w.Fields()
}

type parserClass struct{}

func (parserClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.New(object.AnyArguments, func(t *thread, _ value, _ []value) (value, error) { return t.New(&parser{}), nil })
	b.Init("def *, convert_charrefs=, scripting=", initParser)
	b.Const(nameRawText.String(), constantNames("script style xmp iframe noembed noframes"))
	b.Const(nameEscapable.String(), constantNames("textarea title"))
	b.Method("reset", "def ", func(t *thread, self value, _ []value) (value, error) {
		p := object.Self[*parser](self)
		*p = parser{Header: p.Header, Attrs: p.Attrs, line: 1}
		return object.None, t.SetAttr(self, nameLastTag, t.NewStr("???"))
	})
	b.Method("feed", "def data", feed)
	b.Method("close", "def ", func(t *thread, self value, _ []value) (value, error) { return object.None, parse(t, self, true) })
	b.Method("getpos", "def ", func(t *thread, self value, _ []value) (value, error) {
		p := object.Self[*parser](self)
		return t.NewTuple(object.Int(p.line), object.Int(p.column)), nil
	})
	b.Method("get_starttag_text", "def ", func(_ *thread, self value, _ []value) (value, error) {
		return object.Self[*parser](self).startTag.Or(object.None), nil
	})
	b.Property("rawdata", func(t *thread, self value) (value, error) {
		out := t.NewBuilder()
		out.AddBytes(object.Self[*parser](self).unread)
		return out.Str()
	}, func(t *thread, self, data value) error {
		if data.IsNil() {
			return t.Unsupported("deleting rawdata")
		}
		p := object.Self[*parser](self)
		p.unread, p.retryAt = nil, 0
		return p.add(t, data)
	})
	defineHandlers(b)
}

func constantNames(list string) value {
	var names []value
	for name := range strings.FieldsSeq(list) {
		names = append(names, object.Intern(name).Value())
	}
	return object.InternTuple(names...)
}

func defineHandlers(b *object.TypeBuilder) {
	ignore := func(*thread, value, []value) (value, error) { return object.None, nil }
	for _, name := range []*object.Str{onData, onComment, onUnknown, onInstruction} {
		b.Method(name.String(), "def data", ignore)
	}
	b.Method(onStartTag.String(), "def tag, attrs", ignore)
	b.Method(onEndTag.String(), "def tag", ignore)
	b.Method(onDeclaration.String(), "def decl", ignore)
	b.Method(onEntity.String(), "def name", ignore)
	b.Method(onCharacterRef.String(), "def name", ignore)
	b.Method(onStartEndTag.String(), "def tag, attrs", func(t *thread, self value, a []value) (value, error) {
		_, err := t.CallMethod(self, onStartTag, a[0], a[1])
		if err == nil {
			_, err = t.CallMethod(self, onEndTag, a[0])
		}
		return object.None, err
	})
}

func initParser(t *thread, self value, a []value) error {
	err := t.SetAttr(self, nameConvert, a[0].Or(object.True))
	if err == nil {
		err = t.SetAttr(self, nameScripting, a[1].Or(object.False))
	}
	if err == nil {
		_, err = t.CallMethod(self, nameReset)
	}
	return err
}

func (p *parser) add(t *thread, data value) error {
	if data.AsStr() == nil {
		return t.TypeErrorf(`can only concatenate str (not "%s") to str`, data.TypeName())
	}
	more := data.AsStr().String()
	t.Spend(len(more) / 8)
	err := t.Reserve(2 * len(more))
	if err == nil {
		p.unread = append(p.unread, more...)
	}
	return err
}

func feed(t *thread, self value, a []value) (value, error) {
	p := object.Self[*parser](self)
	if err := p.add(t, a[0]); err != nil || len(p.unread) < p.retryAt {
		return object.None, err
	}
	return object.None, parse(t, self, false)
}
