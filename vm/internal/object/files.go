package object

// FromFiles adds the member of this name in pylib's _fileio. A run without files gets a function that is unsupported.
func (b *ModuleBuilder) FromFiles(name string) {
	what := b.def.name + "." + name
	absent := SharedFunction(name, AnyArguments, func(t *Thread, _ Value, _ []Value) (Value, error) { return Nil, t.Unsupported(what) })
	b.Const(name, ref(&moduleVariable{absent: absent.Value(), get: func(t *Thread) (Value, error) {
		if !t.Config.Policy.HasFiles() {
			return absent.Value(), nil
		}
		return t.libraryMember("_fileio", name)
	}}))
}

// NoFiles returns the error for using a file in a run that has none.
func (t *Thread) NoFiles() error {
	return t.Lacking("files", t.Errorf(OSError, "capy has no files: keep text in a variable, or use a tool"))
}

// OpenFile is the builtin open.
func OpenFile(t *Thread, _ Value, args []Value, keywords []*Str) (Value, error) {
	if !t.Config.Policy.HasFiles() {
		return Nil, t.NoFiles()
	}
	open, err := t.libraryMember("_fileio", "open")
	if err != nil {
		return Nil, err
	}
	return t.Invoke(open, args, keywords)
}
