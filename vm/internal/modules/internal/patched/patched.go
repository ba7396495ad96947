// Package patched finds what a script has put in place of a module's function. Where one
// function of CPython's library calls another by its public name, it calls such a mock too.
package patched

import "github.com/capy/capy/vm/internal/object"

var nameModule = object.Intern("__module__")

// Function returns what has replaced a function of a module, held, or Nil if nothing has.
func Function(t *object.Thread, module string, name *object.Str) (object.Value, error) {
	imported := t.Imported(module)
	if imported == nil {
		return object.Nil, nil
	}
	found, err := t.GetAttr(object.Ref(imported), name)
	if err != nil || isOwn(t, module, name, found) {
		return object.Nil, err
	}
	return t.Hold(found), nil
}

func isOwn(t *object.Thread, module string, name *object.Str, found object.Value) bool {
	if found.Kind() == object.KindFunction { // the module may be written in Python
		home, err := t.FindTrustedAttr(found, nameModule)
		return err == nil && !home.IsNil() && home.AsStr() != nil && home.AsStr().String() == module
	}
	def := t.Config.FindModule(module)
	return def != nil && def.Shared(name) == found
}
