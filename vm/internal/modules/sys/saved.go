package sys

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("sys.state", &state{})
	c.Kind("sys.stream", &stream{})
	c.Classes("sys.", textStreamType, readerType, writerType)
}

func (st *state) Describe(s *object.Snapshot) {
	if s.Flag(st.interned != nil) {
		object.Own(s, &st.interned)
	}
	s.Optional("excepthook", &st.exceptHook)
	for layer := range st.streams {
		for d := range st.streams[layer] {
			object.Pointer(s, "<stream>", &st.streams[layer][d], object.Optional)
		}
	}
}

func (f *stream) Describe(s *object.Snapshot) {
	object.OneOf(s, &f.descriptor, Stdin, Stdout, Stderr)
	s.Flags(&f.binary, &f.closed)
}
