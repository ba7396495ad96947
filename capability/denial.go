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
}

func (d *Denial) Error() string { return d.Message }

func deny(kind DenialKind, name, message, hint string) *Denial {
	return &Denial{Kind: kind, Name: name, Message: message, Hint: hint, Stage: StageRun}
}

// DenyDunderAttribute refuses reading, writing or deleting a dunder attribute.
func DenyDunderAttribute(name string) *Denial {
	return deny(DunderAttribute, name, "Forbidden access to dunder attribute: "+name, attributeHint(name))
}

// DenyDunderCall refuses calling a dunder method or function.
func DenyDunderCall(name string) *Denial {
	return deny(DunderCall, name, "Forbidden call to dunder function: "+name, callHint(name))
}

// DenyBuiltinCall refuses calling a withheld builtin by its name.
func DenyBuiltinCall(name string) *Denial {
	return deny(Builtin, name, "Forbidden function evaluation: '"+name+
		"' is not among the explicitly allowed tools or defined/imported in the preceding code", builtinHint(name))
}

// DenyBuiltinRead refuses reading a withheld builtin's name.
func DenyBuiltinRead(name string) *Denial {
	return deny(Builtin, name, "Forbidden access to function: "+name, builtinHint(name))
}

// DenyBuiltinValue refuses calling a withheld builtin that arrived as a value.
func DenyBuiltinValue(name string) *Denial {
	return deny(Builtin, name, "Invoking a builtin function that has not been explicitly added as a tool is not allowed ("+
		name+").", builtinHint(name))
}

// DenyImport refuses "import name".
func (p *Policy) DenyImport(name string) *Denial { return p.denyImport("of", name) }

// DenyImportFrom refuses "from name import ...".
func (p *Policy) DenyImportFrom(name string) *Denial { return p.denyImport("from", name) }

func (p *Policy) denyImport(preposition, name string) *Denial {
	list := "[]"
	if len(p.rules.Imports) > 0 {
		list = "['" + strings.Join(p.rules.Imports, "', '") + "']"
	}
	return deny(Import, name, "Import "+preposition+" "+name+" is not allowed. Authorized imports are: "+list, moduleHint(name))
}

// DenyModule refuses a module that was reached without an import.
func DenyModule(name string) *Denial {
	return deny(Module, name, "Forbidden access to module: "+name, moduleHint(name))
}

// DenyToolAssignment refuses binding or deleting a static tool's name.
func DenyToolAssignment(name string) *Denial {
	return deny(ToolAssignment, name, "Cannot assign to name '"+name+"': doing this would erase the existing tool!",
		"Choose another name, such as "+name+"_value.")
}
