package interp

import (
	"encoding/binary"
	"hash/crc32"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	function, generator := &Function{}, &Generator{}
	function.InitKind(object.KindFunction)
	generator.InitKind(object.KindGenerator)
	c.Kind("function", function)
	c.Kind("generator", generator)
	c.Kind("globals", &namespace{})
	c.Kind("coroutine wrapper", &coroutineWrapper{})
	c.Kind("asynchronous step", &asyncStep{})
	c.Kind("function code", &functionCode{})
	c.Kind("compiled source", &compiled{})
	c.Kind("cell view", &cellView{})
	c.Kind("pending exit", &exitMethod{})
	c.Kind("zlib.inflater", &inflater{})
	c.Kind("sleeps", &sleeps{})
	c.Constant("missing", missing)
	c.Constant("final_answer", finalAnswer)
	c.Constant("cell view", CellType.Value())
	c.Classes("", FunctionType, GeneratorType, CoroutineType, AsyncGeneratorType, coroutineWrapperType, asyncSendType, asyncThrowType, CodeType, inflaterType)
}

// setting is a machine's part in one saving or restoring.
type setting struct {
	m *Machine
	// pristine has the libraries as their imports left them.
	pristine *Machine
	// isShown has the functions that those show to a script, and shown the shared objects.
	shown   []object.ShownMember
	isShown map[*opcodes.Code]bool
	// isUsed has the top-level modules that they import.
	isUsed  map[string]bool
	scanned int
	// describeHost describes what the host keeps about the steps.
	describeHost func(*object.Snapshot)
	savedCode
}

func newSetting(m, pristine *Machine, describeHost func(*object.Snapshot)) *setting {
	return &setting{m: m, pristine: pristine, describeHost: describeHost, isUsed: map[string]bool{}, savedCode: newSavedCode()}
}

func settingOf(s *object.Snapshot) *setting { return s.Setting.(*setting) }

// Save appends the state that the steps so far have left. The caller has started a step.
func (m *Machine) Save(out []byte, catalog *object.Catalog, describeHost func(*object.Snapshot)) ([]byte, error) {
	twin, ok := m.runtime.twins.Get().(*Machine)
	if !ok {
		twin = m.runtime.NewMachine()
	}
	twin.SetHost(quietHost(m.Host))
	twin.SetLimits(m.Limits())
	twin.Start(m.Context(), time.Now())
	twin.SetDeadline(m.Deadline())
	m.globals.bindStarred(&m.Thread)
	out, err := m.Thread.Save(out, catalog, newSetting(m, twin, describeHost), &twin.Thread, newSetting(twin, twin, nil))
	twin.Reset()
	m.runtime.twins.Put(twin)
	return out, err
}

// Restore gives a new machine a saved state. The caller has started a step, and must drop the machine after an error.
func (m *Machine) Restore(data []byte, catalog *object.Catalog, describeHost func(*object.Snapshot)) ([]object.StoredKey, error) {
	host, st := m.Host, newSetting(m, m, describeHost)
	m.SetHost(quietHost(host))
	keys, err := m.Thread.Restore(data, catalog, st, func() {
		m.SetHost(host)
		st.Shown()
	})
	if err == nil && m.globals.dict != nil {
		for _, name := range m.runtime.staticTools {
			if m.isReplacedByTool(name) {
				m.globals.dict.DeleteStr(name)
			}
		}
	}
	return keys, err
}

// isReplacedByTool reports whether a saved variable gives way, as a live one does to a tool that is newly offered.
func (m *Machine) isReplacedByTool(name *object.Str) bool {
	return m.Config.Policy.IsStaticTool(name.String()) && !m.runtime.options.Tools[name.String()].IsNil()
}

// quietHost returns the host of imports that are only repeated. They print nothing, and change none of the host's files.
func quietHost(host object.Host) object.Host {
	mounts := slices.Clone(host.Mounts)
	for i := range mounts {
		if mounts[i].Mode == capability.WriteThrough {
			mounts[i].Mode = capability.Overlay
		}
	}
	return object.Host{Stdout: io.Discard, Stderr: io.Discard, Mounts: mounts, Kit: host.Kit, ToolCalls: host.ToolCalls}
}

func (st *setting) Globals() value { return object.Ref(&st.m.globals) }

func (st *setting) Predefined(name *object.Str) value {
	rt := st.m.runtime
	return rt.options.Tools[name.String()].Or(rt.builtin(name))
}

func (st *setting) MayImport(module string) bool {
	return st.m.Config.Policy.AllowsImport(module) && !st.m.isPrivate(module)
}

func (st *setting) Reaches(module string) bool {
	m := st.m
	for libraries := st.pristine.libraries; st.scanned < len(libraries); st.scanned++ {
		st.noteImports(libraries[st.scanned])
	}
	top, _, _ := strings.Cut(module, ".")
	return st.MayImport(module) || st.isUsed[top] ||
		module == "_fileio" && m.Config.Policy.HasFiles() ||
		module == "_old_urls" && st.MayImport("urllib.parse") ||
		module == "inspect" && st.MayImport("asyncio") ||
		module == object.MainModuleName.String() && st.isUsed["_modules"] ||
		module == "math" && m.runtime.mathNames
}

func (st *setting) noteImports(l *library) {
	note := func(module string) {
		top, _, _ := strings.Cut(module, ".")
		st.isUsed[top] = true
	}
	note(l.source.Name)
	public := l.source.compiled.Load().public
	for i := range public.Codes {
		for _, in := range public.Codes[i].Instructions {
			if in.Op() == opcodes.Import {
				note(public.Names[in.Arg()>>2])
			}
		}
	}
}

func (st *setting) CanImport(name string) bool {
	m := st.m
	return m.Imported(name) != nil || m.privateDef(name) != nil || m.Config.FindModule(name) != nil ||
		name == "builtins" || name == object.MainModuleName.String() || m.findSource(name) != nil && st.Reaches(name)
}

func (st *setting) Import(name string) (value, error) {
	m := st.m
	if module := m.Imported(name); module != nil {
		return object.Ref(module), nil
	} else if def := m.privateDef(name); def != nil {
		return m.ImportDef(def), nil
	}
	return m.Import(name)
}

// Shown also fills isShown. Restoring calls it before any library is changed.
func (st *setting) Shown() []object.ShownMember {
	if st.isShown != nil {
		return st.shown
	}
	st.isShown = map[*opcodes.Code]bool{}
	for _, l := range st.pristine.libraries {
		if !st.MayImport(l.source.Name) && l.source.Name != "_fileio" && l.source.Name != "_old_urls" {
			continue
		}
		for _, e := range l.globals.entries() {
			switch shared, ok := e.Value.Object().(interface{ IsShared() bool }); {
			case !ok || !l.shows(e.Name, e.Value):
			case e.Value.Kind() == object.KindFunction:
				st.isShown[asFunction(e.Value).code.public] = true
			case shared.IsShared():
				st.shown = append(st.shown, object.ShownMember{Module: l.source.Name, Name: e.Name.String(), Value: e.Value})
			}
		}
	}
	return st.shown
}

func (st *setting) PackageSum() string {
	var sum []byte
	for _, l := range st.pristine.libraries {
		if !l.source.IsEmbedded {
			sum = binary.BigEndian.AppendUint32(nil, crc32.Update(crc32.ChecksumIEEE(sum), crc32.IEEETable, []byte(l.source.Text)))
		}
	}
	return string(sum)
}

func (st *setting) VetFunction(s *object.Snapshot, fn value) {
	l, public := asFunction(fn).unit.namespace.library, asFunction(fn).code.public
	switch {
	case l == nil || strings.Contains(public.QualifiedName, "<"): // a closure or a lambda, which is made to be handed out
	case public.Flags&opcodes.InClassBody != 0:
		s.VetAttribute(fn, public.Name)
	case l.source.IsEmbedded && !capability.IsDunder(public.Name): // not the thunk of an annotation
		if st.Shown(); !st.isShown[public] && !l.functionsUse(public.Name, opcodes.LoadGlobal) { // nor passed around by its library
			s.Forbid(fn, capability.ImportModule, l.source.Name+"."+public.Name)
		}
	}
}

func (st *setting) DescribeRun(s *object.Snapshot) {
	m := st.m
	limit, isExpected := m.recursionLimit, m.finalizer.isExpected
	object.Within(s, &limit, 1, math.MaxInt)
	s.Flags(&isExpected)
	st.describeHost(s)
	s.Then(object.Remaking, func() {
		if m.finalizer.isExpected = isExpected; limit != m.recursionLimit {
			s.Must(m.SetRecursionLimit(limit))
		}
	})
}

func (ns *namespace) entries() (entries []object.Entry) {
	for _, g := range ns.slots {
		if g.isBound {
			entries = append(entries, object.Entry{Name: g.name, Value: g.value})
		}
	}
	if ns.dict != nil && ns.library != nil {
		for key, v := range ns.dict.All() {
			if name := key.ExactStr(); name != nil {
				entries = append(entries, object.Entry{Name: name, Value: v})
			}
		}
	}
	return entries
}

func (ns *namespace) IsLike(other object.Object) bool {
	return (ns.library == nil) == (other.(*namespace).library == nil)
}

func (ns *namespace) Describe(s *object.Snapshot) {
	m := settingOf(s).m
	if l := ns.library; l != nil {
		if !s.IsChange() && !s.IsListing() {
			s.Refuse("it comes from %s, which cannot be imported again", l.source.Name)
		}
		s.Table(ns.entries(), l.mayDiffer, func(name *object.Str, v value) {
			if l.shows(name, ns.bound(name)) {
				s.Must(l.Assign(name, v))
			} else {
				l.bind(name, v)
			}
		})
		return
	}
	object.Pointer(s, "__dict__", &ns.dict, object.Optional)
	s.Optional("__builtins__", &ns.builtins)
	s.Table(ns.entries(), nil, func(name *object.Str, v value) {
		if s.Require(ns.dict == nil); !m.isReplacedByTool(name) {
			_, err := m.storeShared(ns, name, v)
			s.Must(err)
		}
	})
}

// mayDiffer reports whether a state may change a global. A hidden helper or a builtin is replaced only
// where the library's own code does that, since its stand-in would be handed what trust has fetched.
func (l *library) mayDiffer(name *object.Str, imported value) bool {
	isData := !imported.IsNil() && !imported.IsCallable() && imported.Kind() != object.KindModule
	if isData || imported.IsNil() && l.m.runtime.builtin(name).IsNil() || l.shows(name, imported) {
		return true
	}
	return l.functionsUse(name.String(), opcodes.StoreGlobal, opcodes.DeleteGlobal)
}

// functionsUse reports whether any of the library's functions does one of some operations on a global.
func (l *library) functionsUse(name string, ops ...opcodes.Op) bool {
	public := l.source.compiled.Load().public
	return slices.ContainsFunc(public.Codes[1:], func(c opcodes.Code) bool {
		return slices.ContainsFunc(c.Instructions, func(in opcodes.Instruction) bool {
			return slices.Contains(ops, in.Op()) && public.Names[in.Arg()] == name
		})
	})
}

func (l *library) Describe(s *object.Snapshot) {
	globals := &l.globals
	object.Pointer(s, "", &globals, object.Fixed|object.Inner)
	s.Table(s.Entries(l.overlay), nil, func(name *object.Str, v value) {
		s.Require(!v.IsNil())
		l.prepare(l.m)
		l.overlay.SetStr(s.T, name, v)
	})
}

func (b *builtinsModule) Describe(s *object.Snapshot) {
	s.Table(s.Entries(b.overlay), nil, func(name *object.Str, v value) { s.Must(b.Assign(name, v)) })
}

func (*mainModule) Describe(*object.Snapshot) {}

func (z *sleeps) Describe(s *object.Snapshot) { object.Numbers(s, &z.total) }
