package object

// FileMember returns open or FileIO, which are written in Python. It fails if the run has no files.
func (t *Thread) FileMember(name string) (Value, error) {
	if !t.Config.Policy.HasFiles() {
		return Nil, t.NoFiles()
	}
	module, err := t.Import("_fileio")
	if err != nil {
		return Nil, err
	}
	return t.GetAttr(module, Intern(name))
}

// NoFiles returns the error for using a file in a run that has none.
func (t *Thread) NoFiles() error {
	return t.Lacking("files", t.Errorf(OSError, "capy has no files: keep text in a variable, or use a tool"))
}

// OpenFile is the builtin open.
func OpenFile(t *Thread, _ Value, args []Value, keywords []*Str) (Value, error) {
	open, err := t.FileMember("open")
	if err != nil {
		return Nil, err
	}
	return t.Invoke(open, args, keywords)
}
