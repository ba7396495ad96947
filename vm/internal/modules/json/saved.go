package json

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("json.Scanner", &scanner{})
	c.Cache(&state{})
	c.Classes("json.", scannerType)
}

func (sc *scanner) Describe(s *object.Snapshot) {
	s.Optional("object_hook", &sc.objectHook)
	s.Optional("parse_float", &sc.parseFloat)
	s.Optional("parse_int", &sc.parseInt)
	s.Optional("parse_constant", &sc.parseConstant)
	s.Optional("object_pairs_hook", &sc.pairsHook)
	s.Flags(&sc.strict)
}
