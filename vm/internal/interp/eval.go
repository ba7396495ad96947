package interp

import (
	"slices"
	"strings"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

// frameBuiltins holds the builtins that need frames or the compiler. All are
// withheld by default. It is an interface that breaks the initialisation cycle.
var frameBuiltins = object.NewModule("builtins", func(b *object.ModuleBuilder) {
	var definition interface{ define(*object.ModuleBuilder) } = frameBuiltinsDefinition{}
	definition.define(b)
})

type frameBuiltinsDefinition struct{}

func (frameBuiltinsDefinition) define(b *object.ModuleBuilder) {
	b.Function("eval", "source, /, globals=, locals=", func(t *object.Thread, _ value, a []value) (value, error) {
		return machineOf(t).evaluate("eval", a[0], a[1], a[2])
	})
	b.Function("exec", "source, /, globals=, locals=", func(t *object.Thread, _ value, a []value) (value, error) {
		_, err := machineOf(t).evaluate("exec", a[0], a[1], a[2])
		return object.None, err
	})
	b.Function("compile", "source, filename, mode, flags=, dont_inherit=, optimize=", builtinCompile)
	b.Function("globals", "", func(t *object.Thread, _ value, _ []value) (value, error) {
		m := machineOf(t)
		return m.runningNamespace().asDict(m).Value(), nil
	})
	b.Function("locals", "", func(t *object.Thread, _ value, _ []value) (value, error) { return machineOf(t).liveLocals() })
	b.Function("__import__", "name, globals=, locals=, fromlist=, level=", func(t *object.Thread, _ value, a []value) (value, error) {
		name, err := t.StrArg(a[0], "__import__() argument 1")
		if err != nil {
			return object.Nil, err
		}
		if name.Len() == 0 && a[4].Or(object.Int(0)) == object.Int(0) {
			return object.Nil, t.ValueErrorf("Empty module name")
		}
		mode := opcodes.ImportTop
		if wantsLeaf, err := t.Truth(a[3]); err != nil {
			return object.Nil, err
		} else if wantsLeaf {
			mode = opcodes.ImportLeaf
		}
		m := machineOf(t)
		if m.isScript(name.String()) && m.builtinCalledByName() == nameImport.String() {
			return m.Import(name.String())
		}
		return m.importModule(name.String(), mode)
	})
}

func (m *Machine) runningNamespace() *namespace {
	if m.frame == &m.root || m.isCalledBackByLibrary() {
		return &m.globals
	}
	return m.frame.unit.namespace
}

// liveLocals is Locals, except that at the top level it gives the globals themselves.
func (m *Machine) liveLocals() (value, error) {
	if m.atTopLevel() {
		return m.runningNamespace().asDict(m).Value(), nil
	}
	return m.Locals()
}

func (m *Machine) atTopLevel() bool {
	f := m.frame
	return f == &m.root || f.function == &f.unit.main && f.function.code.direct <= 0 && len(m.comprehensionVariables()) == 0
}

// compiled is what compile returns.
type compiled struct {
	object.Header
	program *Program
}

func (*compiled) Type() *object.Type { return CodeType }

func (c *compiled) Walk(w *object.Walker) {
	w.Bytes(c.program.size)
	w.Values(c.program.consts)
}

func builtinCompile(t *object.Thread, _ value, a []value) (value, error) {
	filename, err := t.StrArg(a[1], "compile() argument 'filename'")
	if err != nil {
		return object.Nil, err
	}
	mode, err := t.StrArg(a[2], "compile() argument 'mode'")
	if err != nil {
		return object.Nil, err
	}
	known, ok := modeNamed(mode.String())
	switch {
	case !a[3].IsNil() && a[3] != object.Int(0):
		return object.Nil, t.Unsupported("compile() with flags")
	case !ok:
		return object.Nil, t.ValueErrorf("compile() mode must be 'exec', 'eval' or 'single'")
	}
	program, err := machineOf(t).compile("compile", a[0], filename.String(), known)
	if err != nil {
		return object.Nil, err
	}
	return t.New(&compiled{program: program}), nil
}

func (m *Machine) compile(builtin string, source value, filename string, mode opcodes.Mode) (*Program, error) {
	const opsPerByte, bytesPerByte = 16, 64
	text, isBytes := source.AsBuffer()
	if isBytes {
		text = wtf8.Repair(strings.Clone(text))
	} else if s := source.AsStr(); s != nil {
		text = s.String()
	} else {
		return nil, m.TypeErrorf("%s() arg 1 must be a string, bytes or code object", builtin)
	}
	if m.runtime.options.Compile == nil {
		return nil, m.Unsupported(builtin + "() without a compiler")
	}
	if mode == opcodes.Eval {
		text = strings.TrimLeft(text, " \t")
	}
	m.Spend(200 + opsPerByte*len(text))
	if err := m.Reserve(bytesPerByte * len(text)); err != nil {
		return nil, err
	}
	public, err := m.runtime.options.Compile(&m.Thread, text, filename, mode)
	if err != nil {
		return nil, err
	}
	program, err := m.LoadPrivate(public)
	if err != nil {
		return nil, err
	}
	m.Charge(program.size)
	return program, m.checkDunderUses(program)
}

// mayUseLocals reports whether an expression could bind a local name, or list them.
func mayUseLocals(source string) bool {
	return slices.ContainsFunc([]string{":=", "locals", "vars", "dir", "eval", "exec"},
		func(word string) bool { return strings.Contains(source, word) })
}

var (
	nameBuiltins = object.Intern("__builtins__")
	nameImport   = object.Intern("__import__")
)

// ownBuiltins returns the __builtins__ of the globals given to eval or exec, or
// Nil if they leave it to the policy.
func ownBuiltins(globals *object.Dict) value {
	if builtins := globals.GetStr(nameBuiltins); builtins.Kind() != object.KindModule {
		return builtins
	}
	return object.Nil
}

// checkCanImport refuses an import statement if ns's own builtins lack the real __import__.
func (m *Machine) checkCanImport(ns *namespace) error {
	if ns.builtins.IsNil() {
		return nil
	}
	switch importer, err := m.lookupName(ns.builtins, nameImport); {
	case err != nil:
		return err
	case importer == missing:
		return m.Errorf(object.ImportError, "__import__ not found")
	case importer != frameBuiltins.Shared(nameImport):
		return m.Unsupported("replacing __import__")
	}
	return nil
}

func (m *Machine) evaluate(builtin string, source, globals, locals value) (result value, err error) {
	ns := m.runningNamespace()
	if globals.IsAbsent() && m.frame.isTrusted() && m.builtinCalledByName() == builtin {
		globals = m.frame.unit.namespace.library.shownGlobals().Value()
	}
	switch {
	case !globals.IsAbsent() && globals.AsDict() == nil:
		return object.Nil, m.TypeErrorf("%s() globals must be a dict, not %s", builtin, globals.TypeName())
	case !locals.IsAbsent() && locals.Type().Slots().GetItem == nil:
		return object.Nil, m.TypeErrorf("locals must be a mapping or None, not %s", locals.TypeName())
	case !globals.IsAbsent():
		if ns = (&namespace{dict: globals.AsDict(), builtins: ownBuiltins(globals.AsDict())}); locals.IsAbsent() {
			locals = globals
		}
	case !locals.IsAbsent():
	case builtin == "eval" && m.atTopLevel() && source.AsStr() != nil && !mayUseLocals(source.AsStr().String()):
		locals = m.NewDict().Value() // it binds nothing, so the globals can stay in their slots
	default:
		if locals, err = m.liveLocals(); err != nil {
			return object.Nil, err
		}
	}
	code, ok := source.Object().(*compiled)
	if !ok {
		code = &compiled{}
		mode, _ := modeNamed(builtin)
		if code.program, err = m.compile(builtin, source, "<string>", mode); err != nil {
			return object.Nil, err
		}
	}
	return m.CallFunction(m.link(code.program, ns).main.Value(), locals, nil, nil)
}

// display shows the value of an expression statement, as a prompt does.
func (m *Machine) display(v value) error {
	if v.IsNone() {
		return nil
	}
	line, err := m.Sprintf("%r\n", v)
	if err != nil {
		return err
	}
	return m.Print(m.Hold(line).AsStr().String())
}

// modeNamed returns the mode that compile knows by a name, which is also the name of the builtin that runs it.
func modeNamed(name string) (mode opcodes.Mode, ok bool) {
	switch name {
	case "eval":
		return opcodes.Eval, true
	case "single":
		return opcodes.Single, true
	}
	return opcodes.Exec, name == "exec"
}
