package capability

import "strings"

// Stage tells whether a fault was found before anything ran.
type Stage string

// The stages of a run.
const (
	StageCompile Stage = "compile"
	StageRun     Stage = "run"
)

// DenialKind names the rule that a program broke.
type DenialKind string

// The rules of a policy.
const (
	DunderAttribute DenialKind = "DunderAttribute"
	DunderCall      DenialKind = "DunderCall"
	Builtin         DenialKind = "Builtin"
	Import          DenialKind = "Import"
	Module          DenialKind = "Module"
	ToolAssignment  DenialKind = "ToolAssignment"
	// Process is a call of a function that would start or signal a process. Nothing grants it.
	Process DenialKind = "Process"
	// HostRefusal is the use of a function or an attribute that the host refuses of its own objects.
	HostRefusal DenialKind = "HostRefusal"
	// AbsentModule is an import that the policy allows, of a module that capy lacks.
	// Only a check gives it: a run that reaches such an import is unsupported.
	AbsentModule DenialKind = "AbsentModule"
	// ToolRefused is a call of a tool that the host did not approve, and ToolQuota one more than its quota allows.
	ToolRefused DenialKind = "ToolRefused"
	ToolQuota   DenialKind = "ToolQuota"
	// ToolArguments is a call that does not fit its tool's signature.
	// Only a check gives it: a run that reaches such a call raises an exception.
	ToolArguments DenialKind = "ToolArguments"
)

// Denial reports that the policy refused something. It ends the run.
type Denial struct {
	Kind DenialKind
	// Name is the attribute, function, module or tool that was refused.
	Name    string
	Message string
	// Hint says what to write instead, or which grant is needed.
	Hint string
	// Line and Column are 1-based.
	Line, Column int
	Traceback    string
	Stage        Stage
	// Others holds the further violations that the compiler found, in order.
	Others []*Denial
	// Cause is the error with which the host refused a call of a tool.
	Cause error
}

func (d *Denial) Error() string { return d.Message }

// Unwrap lets errors.Is find the host's reason for a refusal.
func (d *Denial) Unwrap() error { return d.Cause }

// Act is something that a program does with a name, and that a policy can refuse.
type Act uint8

// The acts that have a wording of their own.
const (
	UseDunderAttribute Act = iota // reading, writing or deleting it
	CallDunder
	CallBuiltin      // a withheld builtin, by its name
	ReadBuiltin      // reading a withheld builtin's name
	CallBuiltinValue // a withheld builtin that arrived as a value
	ImportModule     // import name
	ImportFromModule // from name import ...
	ImportAbsent     // either form, for an authorised module that capy lacks
	ReachModule      // as an attribute of another module
	RebindTool       // binding or deleting a static tool's name
	ControlProcess   // calling os.system or its kin

	// What the host refuses of its own objects.
	ReachHostModule
	ReachHostFunction
	ReachHostAttribute
)

// maxName is the most bytes of a name that a denial repeats. A script can compute a name of any size.
const maxName = 1000

// Refuse words the denial of an act. Its hint suggests only what would work under p.
func (p *Policy) Refuse(act Act, name string) *Denial {
	if len(name) > maxName {
		name = strings.ToValidUTF8(name[:maxName], "") + "..."
	}
	d := &Denial{Name: name, Stage: StageRun}
	switch act {
	case UseDunderAttribute:
		d.Kind, d.Message, d.Hint = DunderAttribute, "Forbidden access to dunder attribute: "+name, p.attributeHint(name)
	case CallDunder:
		d.Kind, d.Message, d.Hint = DunderCall, "Forbidden call to dunder function: "+name, p.callHint(name)
	case CallBuiltin:
		d.Kind, d.Hint = Builtin, p.builtinHint(name)
		d.Message = "Forbidden function evaluation: '" + name + "' is not among the explicitly allowed tools or defined/imported in the preceding code"
	case ReadBuiltin:
		d.Kind, d.Message, d.Hint = Builtin, "Forbidden access to function: "+name, p.builtinHint(name)
	case CallBuiltinValue:
		d.Kind, d.Hint = Builtin, p.builtinHint(name)
		d.Message = "Invoking a builtin function that has not been explicitly added as a tool is not allowed (" + name + ")."
	case ImportModule:
		d.Kind, d.Message, d.Hint = Import, "Import of "+name+p.notAuthorised(), moduleHint(name)
	case ImportFromModule:
		d.Kind, d.Message, d.Hint = Import, "Import from "+name+p.notAuthorised(), moduleHint(name)
	case ImportAbsent:
		d.Kind, d.Message, d.Hint = AbsentModule, "No module named '"+name+"'", moduleHint(name)
	case ReachModule:
		d.Kind, d.Message, d.Hint = Module, "Forbidden access to module: "+name, moduleHint(name)
	case ControlProcess:
		d.Kind, d.Message = Process, "Forbidden access to function: "+name
		d.Hint = "There are no other processes, and no grant can add them. Do the work in Python."
	case ReachHostModule:
		d.Kind, d.Message, d.Hint = Module, "Forbidden access to module: "+name, "The host has not granted this module. Do without it."
	case ReachHostFunction:
		d.Kind, d.Message, d.Hint = HostRefusal, "Forbidden access to function: "+name, "The host refuses this function. Do the work in another way."
	case ReachHostAttribute:
		d.Kind, d.Message, d.Hint = HostRefusal, "Forbidden access to attribute: "+name, "Use only the public attributes of the host's objects."
	case RebindTool:
		d.Kind, d.Hint = ToolAssignment, "Choose another name, such as "+name+"_value."
		d.Message = "Cannot assign to name '" + name + "': doing this would erase the existing tool!"
	}
	return d
}

func (p *Policy) notAuthorised() string {
	list := "[]"
	if imports := p.Imports(); len(imports) > 0 {
		list = "['" + strings.Join(imports, "', '") + "']"
	}
	return " is not allowed. Authorized imports are: " + list
}
