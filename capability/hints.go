package capability

import (
	"slices"
	"strings"
)

// A hint must work if it is followed. So it names no builtin or module that the policy
// refuses, and no grant for something that capy lacks.

func (p *Policy) attributeHint(name string) string {
	grant := "the grant --allow-dunder-attr " + name + "."
	switch name {
	case "__class__":
		return p.advise("Use type(x) or isinstance(x, T); for the name of the class, type(x).__name__.", grant)
	case "__name__", "__qualname__":
		return p.advise("For the name of a value's class write exactly type(x).__name__. Other uses need "+grant, grant)
	case "__dict__":
		return p.advise("Use vars(x) for an instance, or dir(x) with getattr(x, name).", grant)
	case "__bases__", "__base__", "__mro__":
		return p.advise("Use issubclass(C, Base) or isinstance(x, Base).", grant)
	case "__traceback__":
		if p.AllowsImport("sys") {
			return "Inside the except block, use sys.exc_info()[2]. Otherwise it needs " + grant
		}
		return p.advise("Use str(e) or repr(e); an uncaught exception is reported with its traceback.", grant)
	case "__members__":
		return "Iterate over the enum, or look a member up with Color[name]."
	case "__globals__", "__builtins__", "__file__", "__spec__", "__loader__", "__package__", "__path__",
		"__firstlineno__", "__static_attributes__":
		return "capy has no " + name + ", and no grant can add it. Pass the values that are needed as arguments."
	}
	if spelling := callSpelling(name); isStatement(spelling) {
		return "Use " + spelling + ". The method itself has no other spelling: it needs " + grant
	} else if spelling != "" {
		return p.advise("Use "+spelling+", inside a lambda if a function is needed.", grant)
	}
	return noOtherSpelling + grant
}

// isStatement reports whether a spelling is one that a lambda cannot hold.
func isStatement(spelling string) bool {
	isAssignment := strings.HasSuffix(spelling, "= value") ||
		strings.HasSuffix(spelling, "= y") && !slices.Contains([]string{"x == y", "x != y", "x <= y", "x >= y"}, spelling)
	return isAssignment || strings.HasSuffix(spelling, " statement") || strings.HasPrefix(spelling, "del ") || strings.HasPrefix(spelling, "await ")
}

const noOtherSpelling = "There is no other spelling: it needs "

func (p *Policy) callHint(name string) string {
	grant := "the grant --allow-dunder " + name + "."
	switch name {
	case "__setattr__", "__getattribute__", "__delattr__", "__setitem__", "__delitem__":
		return p.advise("Use "+callSpelling(name)+". Through super() or a base class it needs "+grant, grant)
	}
	if spelling := callSpelling(name); spelling != "" {
		return p.advise("Use "+spelling+" instead of calling "+name+".", grant)
	}
	return noOtherSpelling + grant
}

// advise returns advice if p allows every function that it calls, and otherwise points to the grant.
func (p *Policy) advise(advice, grant string) string {
	for word := range strings.FieldsSeq(advice) {
		function, _, isCall := strings.Cut(word, "(")
		module, _, isInModule := strings.Cut(function, ".")
		if isCall && (isInModule && !p.AllowsImport(module) || !isInModule && function != "x" && !p.AllowsBuiltin(function)) {
			return noOtherSpelling + grant
		}
	}
	return advice
}

// callSpelling returns the syntax or builtin that reaches a dunder method.
func callSpelling(name string) string {
	bare := strings.TrimSuffix(strings.TrimPrefix(name, "__"), "__")
	switch bare {
	case "len", "iter", "next", "hash", "bool", "int", "float", "complex", "bytes", "abs", "round",
		"reversed", "dir", "str", "repr", "aiter", "anext":
		return bare + "(x)"
	case "getitem":
		return "x[0] or x[key]"
	case "setitem":
		return "x[key] = value"
	case "delitem":
		return "del x[key]"
	case "contains":
		return "item in x"
	case "call":
		return "x(...)"
	case "format":
		return "format(x, spec)"
	case "getattr", "getattribute":
		return "getattr(x, name)"
	case "setattr":
		return "setattr(x, name, value)"
	case "delattr":
		return "delattr(x, name)"
	case "enter", "exit":
		return "a with statement"
	case "aenter", "aexit":
		return "an async with statement"
	case "await":
		return "await x"
	case "neg":
		return "-x"
	case "pos":
		return "+x"
	case "invert":
		return "~x"
	case "divmod":
		return "divmod(x, y)"
	case "floor", "ceil", "trunc":
		return "math." + bare + "(x)"
	case "index":
		return "operator.index(x)"
	case "copy", "deepcopy":
		return "copy." + bare + "(x)"
	}
	if symbol := operatorSymbol(bare); symbol != "" {
		return "x " + symbol + " y"
	}
	if rest, ok := strings.CutPrefix(bare, "r"); ok && operatorSymbol(rest) != "" {
		return "y " + operatorSymbol(rest) + " x"
	}
	if rest, ok := strings.CutPrefix(bare, "i"); ok && operatorSymbol(rest) != "" {
		return "x " + operatorSymbol(rest) + "= y"
	}
	return ""
}

func operatorSymbol(bare string) string {
	const table = " add + sub - mul * matmul @ truediv / floordiv // mod % pow ** lshift << rshift >>" +
		" and & or | xor ^ eq == ne != lt < le <= gt > ge >="
	fields := strings.Fields(table)
	for i := 0; i < len(fields); i += 2 {
		if fields[i] == bare {
			return fields[i+1]
		}
	}
	return ""
}

func (p *Policy) builtinHint(name string) string {
	grant := "the grant --allow-builtin " + name + "."
	if has(p.rules.DenyBuiltins, name) {
		grant = "a policy that does not list it under --deny-builtin." // that list wins over a grant
	}
	switch name {
	case "open":
		if p.HasFiles() {
			break
		} else if p.AllowsImport("io") && p.AllowsImport("sys") {
			return "There are no files. Keep text in a variable or an io.StringIO, and read the input from sys.stdin."
		}
		return "There are no files. Keep text in a variable, and read the input with input()."
	case "eval", "exec", "compile":
		parsers := "int() or float()"
		if p.AllowsImport("json") {
			parsers = "int(), float() or json.loads()"
		}
		return p.advise("Write the code directly, and parse data with "+parsers+". Otherwise it needs "+grant, grant)
	case "globals", "locals":
		return "Keep the values in a dict of your own. Otherwise it needs " + grant
	case "__import__":
		return "Use an import statement."
	}
	return "Do without " + name + ", or ask for " + grant
}

func moduleHint(name string) string {
	const instead = "Use an authorized module or plain Python. "
	if strings.HasPrefix(name, ".") {
		return "A program is not part of a package, so it cannot make a relative import."
	} else if isFileModule(name) {
		return instead + "This module comes with files, which can be granted with --scratch-files or --mount."
	} else if strings.Contains(builtinModules, " "+name+".") || strings.Contains(builtinModules, "\t"+name+".") {
		return instead + "This module and those below it can be granted with --allow-import '" + name + ".*'."
	} else if !HasModule(name) {
		return instead + "capy has no module " + name + ". If it is pure Python, the host can supply it with --python-path."
	}
	return instead + "This module can be granted with --allow-import " + name + "."
}
