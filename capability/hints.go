package capability

import "strings"

func attributeHint(name string) string {
	switch name {
	case "__class__":
		return "Use type(x) or isinstance(x, T); for the name of the class, type(x).__name__."
	case "__name__", "__qualname__":
		return "For the name of a value's class write exactly type(x).__name__. Other uses need the grant --allow-dunder-attr " + name + "."
	case "__dict__":
		return "Use vars(x) for an instance, or dir(x) with getattr(x, name)."
	case "__bases__", "__base__", "__mro__":
		return "Use issubclass(C, Base) or isinstance(x, Base)."
	case "__traceback__":
		return "Use str(e) or repr(e); an uncaught exception is reported with its traceback."
	case "__members__":
		return "Iterate over the enum, or look a member up with Color[name]."
	}
	if spelling := callSpelling(name); spelling != "" {
		return "Use " + spelling + ", inside a lambda if a function is needed."
	}
	return "There is no other spelling: it needs the grant --allow-dunder-attr " + name + "."
}

func callHint(name string) string {
	grant := "the grant --allow-dunder " + name + "."
	switch name {
	case "__setattr__", "__getattribute__", "__delattr__", "__setitem__", "__delitem__":
		return "Use " + callSpelling(name) + ". Through super() or a base class it needs " + grant
	}
	if spelling := callSpelling(name); spelling != "" {
		return "Use " + spelling + " instead of calling " + name + "."
	}
	return "There is no other spelling: it needs " + grant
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

func builtinHint(name string) string {
	grant := "the grant --allow-builtin " + name + "."
	switch name {
	case "open":
		return "There are no files. Keep text in a variable or an io.StringIO."
	case "eval", "exec", "compile":
		return "Write the code directly, and parse data with int(), float() or json.loads(). Otherwise it needs " + grant
	case "globals", "locals":
		return "Keep the values in a dict of your own. Otherwise it needs " + grant
	case "__import__":
		return "Use an import statement."
	}
	return "Do without " + name + ", or ask for " + grant
}

func moduleHint(name string) string {
	return "Use an authorized module or plain Python. A module that capy has can be granted with --allow-import " + name + "."
}
