// Package json is Python's json module, with json.decoder and json.encoder.
package json

import (
	"github.com/capy/capy/vm/internal/modules/internal/patched"
	"github.com/capy/capy/vm/internal/object"
)

// The modules.
var (
	Module        = object.NewModule("json", define)
	DecoderModule = object.NewModule("json.decoder", defineDecoderModule)
	EncoderModule = object.NewModule("json.encoder", defineEncoderModule)
)

var (
	nameLoads = object.Intern("loads")
	nameCls   = object.Intern("cls")
	nameRead  = object.Intern("read")
	nameWrite = object.Intern("write")
)

func define(b *object.ModuleBuilder) {
	b.Types(errorType, decoderType, encoderType)
	b.Submodule("decoder")
	b.Submodule("encoder")
	b.Function("dumps", "def obj, *, cls=, "+encoderParameters+", **kw", dumps)
	b.Function("dump", "def obj, fp, *, cls=, "+encoderParameters+", **kw", dump)
	b.Function("loads", "def s, *, cls=, "+decoderParameters+", **kw", loads)
	b.Function("load", "def fp, *, cls=, "+decoderParameters+", **kw", load)
	b.Function("detect_encoding", "def b", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		data, err := t.ToBuffer(a[0])
		return t.NewStr(detectEncoding(data)), err
	})
}

// load takes the file, and then what loads does.
func load(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	content, err := t.CallMethod(a[0], nameRead)
	if err != nil {
		return object.Nil, err
	}
	given := append([]object.Value{t.Hold(content)}, a[1:]...)
	mock, err := patched.Function(t, "json", nameLoads)
	if err != nil {
		return object.Nil, err
	} else if mock.IsNil() {
		return loads(t, object.Nil, given)
	}
	keywords := t.NewDict()
	for i, name := range append([]*object.Str{nameCls}, decoderOptions()...) {
		keywords.SetStr(t, name, a[1+i].Or(object.None))
	}
	if extra := a[2+hookCount]; !extra.IsNil() {
		if err := keywords.Merge(t, extra.AsDict()); err != nil {
			return object.Nil, err
		}
	}
	return t.CallKeywords(mock, given[:1], keywords)
}

// construct calls cls, or else standard, with named options and then extra ones.
// An option that is Nil is left out.
func construct(t *object.Thread, cls object.Value, standard *object.Type, names []*object.Str, options []object.Value, extra object.Value) (object.Value, error) {
	if cls.IsAbsent() {
		cls = standard.Value()
	}
	keywords := t.NewDict()
	for i, name := range names {
		if !options[i].IsNil() {
			keywords.SetStr(t, name, options[i])
		}
	}
	if !extra.IsNil() {
		if err := keywords.Merge(t, extra.AsDict()); err != nil {
			return object.Nil, err
		}
	}
	made, err := t.CallKeywords(cls, nil, keywords)
	return t.Hold(made), err
}

func intern(names ...string) []*object.Str {
	interned := make([]*object.Str, len(names))
	for i, name := range names {
		interned[i] = object.Intern(name)
	}
	return interned
}

func setAttrs(t *object.Thread, self object.Value, names []*object.Str, values []object.Value) error {
	for i, name := range names {
		if err := t.SetAttr(self, name, values[i]); err != nil {
			return err
		}
	}
	return nil
}

const notAString = "first argument must be a string, not %s"
