package object

import (
	"strings"

	"github.com/capy/capy/capability"
)

// sharedName is how a state refers to an object that all runs share.
type sharedName struct {
	kind, module, name string
	owner              *Type
}

// writeShared mentions a shared object by name, and reports whether it has one.
func (s *Snapshot) writeShared(v Value) bool {
	n, ok := s.nameOfShared(v)
	if ok {
		s.writeKind(n.kind, 0)
		n.describe(s)
	}
	return ok
}

func (n *sharedName) describe(s *Snapshot) {
	switch n.kind {
	case memberKind, memberClassKind:
		s.Texts(&n.module)
	case attributeKind:
		s.nested(func() { Pointer(s, "", &n.owner, Inner) })
	}
	s.Texts(&n.name)
}

// nested describes something inside a first mention, which a forged state could nest without end.
func (s *Snapshot) nested(describe func()) {
	s.Must(s.T.Enter())
	describe()
	s.T.Leave()
}

func (s *Snapshot) readShared(kind string) (v Value) {
	n := sharedName{kind: kind}
	switch n.describe(s); kind {
	case constantKind:
		v = s.catalog.constants[n.name]
	case predefinedKind:
		if v = s.Setting.Predefined(Intern(n.name)); v.IsNil() {
			s.Refuse("it refers to the tool %s, which this executor lacks", n.name)
		}
	case memberKind:
		v, n.name = s.memberOf(n.module, n.name), n.module+"."+n.name
	case memberClassKind:
		if v, n.name = s.memberOf(n.module, n.name), n.module+"."+n.name; !v.IsNil() {
			v = v.Type().Value()
		}
	case attributeKind:
		s.Require(n.owner.IsShared())
		v, n.name = n.owner.Own(Intern(n.name)), n.owner.name+"."+n.name
	default:
		n.name = "the kind " + kind
	}
	if v.Object() == nil {
		s.Refuse("it refers to %s, which this release of capy lacks", n.name)
	}
	return v
}

// memberOf returns a shared member of a module, or Nil. It refuses a function of one that the policy does not authorise.
func (s *Snapshot) memberOf(module, name string) Value {
	if def := s.T.Config.FindModule(module); def != nil {
		v := sharedMember(def.build().members.GetStr(Intern(name)))
		if v.Kind() == KindBuiltin && !s.Setting.Reaches(module) {
			s.Forbid(v, capability.ImportModule, module)
		}
		return v
	}
	shown := s.Setting.Shown()
	if s.step(len(shown)); !s.Setting.MayImport(module) && module != "_fileio" {
		s.Forbid(Nil, capability.ImportModule, module)
	}
	for _, member := range shown {
		if member.Module == module && member.Name == name {
			return member.Value
		}
	}
	return Nil
}

func (s *Snapshot) nameOfShared(v Value) (n sharedName, ok bool) {
	if name, ok := s.catalog.nameOf[v]; ok {
		return sharedName{kind: constantKind, name: name}, true
	}
	name, owner := ownName(v)
	switch {
	case owner != nil && owner.Own(Intern(name)) == v:
		return sharedName{kind: attributeKind, name: name, owner: owner}, true
	case name != "" && s.Setting.Predefined(Intern(name)) == v:
		return sharedName{kind: predefinedKind, name: name}, true
	case v.Kind() == KindSet || v.Type() == ComplexType: // a constant of some program
		return n, false
	}
	modules := []string{v.Type().ModuleName()}
	if class := v.AsType(); class != nil {
		modules[0] = class.ModuleName()
	} else if b := v.AsBuiltin(); b != nil {
		modules[0] = b.module
	}
	for _, module := range s.T.modules {
		modules = append(modules, module.def.name)
	}
	classes := []*Type{v.Type()}
	var instance sharedName
	for _, module := range modules {
		def := s.T.Config.FindModule(module)
		if def == nil {
			continue
		}
		for key, member := range def.build().members.All() {
			if sharedMember(member) == v && (v.Kind() != KindBuiltin || s.Setting.Reaches(module)) {
				return sharedName{kind: memberKind, module: module, name: key.ExactStr().text}, true
			} else if member.Type().Value() == v {
				instance = sharedName{kind: memberClassKind, module: module, name: key.ExactStr().text}
			}
			if class := member.AsType(); class != nil {
				classes = append(classes, class)
			}
		}
	}
	for _, member := range s.Setting.Shown() {
		if member.Value == v {
			return sharedName{kind: memberKind, module: member.Module, name: member.Name}, true
		}
	}
	for _, class := range classes {
		for key, attribute := range class.Namespace().All() {
			if attribute == v {
				return sharedName{kind: attributeKind, name: key.ExactStr().text, owner: class}, true
			}
		}
	}
	return instance, instance.kind != ""
}

// ownName returns the name that a shared object was defined with, and the class that it was defined in.
func ownName(v Value) (name string, owner *Type) {
	switch o := v.object().(type) {
	case *Builtin:
		return o.name, o.owner
	case *GetSet:
		return o.name, o.owner
	case *Member:
		return o.name.text, o.owner
	case *Type:
		return o.name, nil
	}
	return "", nil
}

func needsVetting(v Value) bool {
	kind := v.p.kind
	return kind == KindModule || kind == KindBuiltin || kind == KindFunction || kind == KindOther && v.p.flags&flagShared != 0
}

// vet refuses what a script could not have got under the policy.
func (s *Snapshot) vet(v Value) {
	policy := s.T.Config.Policy
	name, owner := ownName(v)
	switch {
	case v.Kind() == KindFunction:
		s.Setting.VetFunction(s, v)
	case v.Kind() == KindModule:
		// Only a library can hand a script its own module, as unittest.main does.
		if module := Self[*Module](v).Name(); !s.Setting.MayImport(module) && (module != MainModuleName.text || !s.Setting.Reaches(module)) {
			s.Forbid(v, capability.ImportModule, module)
		}
	case v.p.flags&flagShared == 0:
	case v.p.flags&flagBuiltin != 0 && !policy.AllowsBuiltin(name):
		s.Forbid(v, capability.ReadBuiltin, name)
	case owner != nil:
		s.VetAttribute(v, name)
	}
}

// VetAttribute refuses an attribute of a class that is not a script's, if its name is a dunder that the policy refuses.
// Modules copy some into a script's classes. Those show nothing, and a call of one still passes the gate.
func (s *Snapshot) VetAttribute(v Value, name string) {
	const copied = " __new__ __init__ __subclasshook__ "
	if !s.T.Config.Policy.AllowsAttribute(name) && !isOperator(name) && !strings.Contains(copied, " "+name+" ") {
		s.Forbid(v, capability.UseDunderAttribute, name)
	}
}

// isOperator reports whether a dunder does only what an operator, a statement or a harmless builtin does for any script.
func isOperator(name string) bool {
	const others = " call next enter exit aenter aexit reversed bytes complex round trunc floor ceil copy deepcopy dir fspath class_getitem "
	word := " " + strings.Trim(name, "_") + " "
	return specialMethods().byName[name] != nil && !strings.Contains(name, "attr") && !strings.Contains(" get set delete ", word) ||
		strings.Contains(others, word)
}

// Forbid ends the work, since the policy refuses an act that having v amounts to.
func (s *Snapshot) Forbid(v Value, act capability.Act, name string) {
	denial := s.T.Config.Policy.Refuse(act, name)
	if s.r != nil {
		s.Must(denial)
	}
	s.refuse(v, nil, "the policy would not let it be restored. "+denial.Message)
}

// sharedMember returns the shared object that a member of a module's definition stands for, or Nil.
func sharedMember(member Value) Value {
	if variable, ok := member.Object().(*moduleVariable); ok {
		return variable.absent
	}
	return member
}
