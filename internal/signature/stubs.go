package signature

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const indent = "    "

// Stubs returns the text of a .pyi file that declares the functions and their records. A module is a class in it.
func Stubs(functions []*Function) string {
	functions = slices.DeleteFunc(slices.Clone(functions), func(f *Function) bool { return !IsName(f.Name) })
	slices.SortStableFunc(functions, func(a, b *Function) int { return strings.Compare(a.Module, b.Module) })
	w := newWriter()
	for _, f := range functions {
		w.taken[f.Name], w.taken[f.Module] = true, true
	}
	var blocks []string
	for i, f := range functions {
		if f.Module == "" {
			blocks = append(blocks, w.function(f, ""))
			continue
		}
		if i == 0 || functions[i-1].Module != f.Module {
			blocks = append(blocks, "class "+f.Module+":\n"+docstring("A module: import "+f.Module+", or from "+f.Module+" import a function.", indent))
		}
		blocks = append(blocks, indent+"@"+w.external("staticmethod")+"\n"+w.function(f, indent))
	}
	var classes []string
	for i := 0; i < len(w.records); i++ { // a class may add records
		classes = append(classes, w.class(w.records[i]))
	}
	return strings.Join(slices.Concat(w.importBlock(), classes, blocks), "\n")
}

// Header returns f's name, parameters and result on one line.
func (f *Function) Header() string { return Qualify(f.Module, newWriter().header(f)) }

// String returns t as an annotation.
func (t *Type) String() string { return newWriter().annotation(t) }

// writer names what a stub refers to. A tool may be called list or date, so any name may need an alias.
type writer struct {
	taken Names
	// names holds the name of each imported class and of each record's identity.
	names   map[any]string
	imports map[string][]string
	records []*Record
}

func newWriter() *writer {
	return &writer{taken: Names{}, names: map[any]string{}, imports: map[string][]string{}}
}

type externalName string

// moduleOf returns the module that has a class.
func moduleOf(name string) string {
	switch name {
	case Any, Never, Literal, TypedDict, "NotRequired":
		return "typing"
	case "datetime", "date", "time", "timedelta":
		return "datetime"
	case "Decimal":
		return "decimal"
	}
	return "builtins"
}

func (w *writer) external(name string) string {
	alias, isKnown := w.names[externalName(name)]
	if isKnown {
		return alias
	}
	alias = w.taken.Claim(name)
	w.names[externalName(name)] = alias
	if module := moduleOf(name); alias != name {
		w.imports[module] = append(w.imports[module], name+" as "+alias)
	} else if module != "builtins" {
		w.imports[module] = append(w.imports[module], name)
	}
	return alias
}

func (w *writer) importBlock() []string {
	text := ""
	for _, module := range slices.Sorted(maps.Keys(w.imports)) {
		text += "from " + module + " import " + strings.Join(slices.Sorted(slices.Values(w.imports[module])), ", ") + "\n"
	}
	if text == "" {
		return nil
	}
	return []string{text}
}

func (w *writer) recordName(r *Record) string {
	if name, isKnown := w.names[r.Identity]; isKnown {
		return name
	}
	base := ""
	for word := range strings.SplitSeq(NearestName(r.Name), "_") {
		if word != "" {
			base += strings.ToUpper(word[:1]) + word[1:]
		}
	}
	if !IsName(base) {
		base = "Record" + base
	}
	name := base
	for n := 2; w.taken[name]; n++ {
		name = base + strconv.Itoa(n)
	}
	w.taken[name], w.names[r.Identity], w.records = true, name, append(w.records, r)
	return name
}

func (w *writer) annotation(t *Type) string {
	var parts []string
	for _, part := range t.Of {
		parts = append(parts, w.annotation(part))
	}
	for _, value := range t.Values {
		parts = append(parts, value.Text)
	}
	switch {
	case t.Name == None, t.Name == Ellipsis:
		return t.Name
	case t.Name == Union:
		return strings.Join(parts, " | ")
	case t.Record != nil:
		return w.recordName(t.Record)
	case len(parts) > 0:
		return w.external(t.Name) + "[" + strings.Join(parts, ", ") + "]"
	}
	return w.external(t.Name)
}

func (w *writer) class(r *Record) string {
	name, doc := w.recordName(r), strings.TrimSpace(r.Doc)
	var lines, entries []string
	isPlain := true
	for _, field := range r.Fields {
		annotation := w.annotation(field.Type)
		if field.IsOptional {
			annotation = w.external("NotRequired") + "[" + annotation + "]"
		}
		lines, entries = append(lines, indent+field.Key+": "+annotation+"\n"), append(entries, strconv.Quote(field.Key)+": "+strconv.Quote(annotation))
		isPlain = isPlain && IsName(field.Key) && !strings.HasPrefix(field.Key, "__")
		doc += describe(field.Key, &field, false)
	}
	if !isPlain || len(lines) == 0 {
		return name + " = " + w.external(TypedDict) + "(" + strconv.Quote(name) + ", {" + strings.Join(entries, ", ") + "})\n" + docstring(doc, "")
	}
	return "class " + name + "(" + w.external(TypedDict) + "):\n" + docstring(doc, indent) + strings.Join(lines, "")
}

// describe returns the line of a docstring about a parameter, if there is anything to say.
func describe(name string, p *Parameter, showsDefault bool) string {
	text := strings.TrimSpace(p.Doc)
	if !showsDefault && p.IsOptional && p.Default.Kind != "" && p.Default.Kind != None {
		text = strings.TrimSpace(text + " (default: " + p.Default.String() + ")")
	}
	if text == "" {
		return ""
	}
	return "\n" + name + ": " + text
}

// showsDefault reports whether p has a default that a type checker would accept.
func (p *Parameter) showsDefault() bool {
	return p.Default.Kind == None || p.Default.Kind != "" && (&matcher{isStrict: true}).mismatch(p.Type, p.Default) == ""
}

func (w *writer) parameter(p *Parameter) string {
	switch {
	case !p.IsOptional:
		return p.Name + ": " + w.annotation(p.Type)
	case !p.showsDefault():
		return p.Name + ": " + w.annotation(p.Type) + " = ..."
	case p.Default.Kind == None:
		return p.Name + ": " + w.annotation(UnionOf(p.Type, Named(None))) + " = None"
	}
	return p.Name + ": " + w.annotation(p.Type) + " = " + p.Default.String()
}

func (w *writer) header(f *Function) string {
	var declared []string
	taken := Names{}
	for i, p := range f.Parameters {
		if i > 0 && !p.IsOptional && f.Parameters[i-1].IsOptional && !slices.Contains(declared, "*") {
			declared = append(declared, "*") // only so can Python require a parameter after an optional one
		}
		declared, taken[p.Name] = append(declared, w.parameter(&p)), true
	}
	if f.IsPositionalOnly && len(declared) > 0 {
		declared = append(declared, "/")
	}
	if f.Rest != nil {
		declared = append(declared, "*"+taken.Claim("args")+": "+w.annotation(f.Rest))
	}
	if f.Extras == ExtrasInvited || len(f.Patterns) > 0 {
		declared = append(declared, "**"+taken.Claim("kwargs")+": "+w.external(Any))
	}
	return f.Name + "(" + strings.Join(declared, ", ") + ") -> " + w.annotation(f.Result)
}

func (w *writer) function(f *Function, margin string) string {
	doc := strings.TrimSpace(f.Doc)
	for _, p := range f.Parameters {
		doc += describe(p.Name, &p, p.showsDefault())
	}
	for _, pattern := range f.Patterns {
		doc += "\nkwargs: names that match " + cmp.Or(pattern.String(), "the server's pattern")
	}
	keyword := "def "
	if f.IsAsync {
		keyword = "async def "
	}
	if doc = docstring(doc, margin+indent); doc == "" {
		return margin + keyword + w.header(f) + ": ...\n"
	}
	return margin + keyword + w.header(f) + ":\n" + doc
}

// docstring returns text, if there is any, as a string literal on lines of its own.
func docstring(text, margin string) string {
	if text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")); text == "" {
		return ""
	}
	var b strings.Builder
	b.WriteString(margin + `"""`)
	for i, r := range text {
		switch rest := text[i:]; {
		case r == '\n' && !strings.HasPrefix(rest, "\n\n"):
			b.WriteString("\n" + margin)
		case r == '\\', rest == `"`, strings.HasPrefix(rest, `""`):
			b.WriteString(`\` + string(r))
		case r == '\n', r == utf8.RuneError, unicode.IsPrint(r):
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String() + "\"\"\"\n"
}
