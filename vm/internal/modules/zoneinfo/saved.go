package zoneinfo

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("zoneinfo.ZoneInfo", &zoneInfo{})
	c.Kind("zoneinfo.cache", &cache{})
}

// Describe gives a zone of capy's own by its key, so that it has the rules of the release that restores it.
func (z *zoneInfo) Describe(s *object.Snapshot) {
	s.Value("key", &z.key)
	s.Texts(&z.origin)
	s.Bytes(&z.file)
	s.Then(object.Remaking, func() {
		file := z.file
		if key := z.key.AsStr(); len(file) == 0 && key != nil {
			if file, z.savings = unpack(key.String()); file == nil {
				s.Refuse("it has the time zone %s, which this release of capy lacks", key)
			}
		}
		_, err := parse(s.T, zoneInfoType.Value(), file, z)
		s.Must(err)
	})
}

func (c *cache) Describe(s *object.Snapshot) {
	object.Own(s, &c.byClass)
	for _, entry := range c.byClass.All() {
		s.Check(func() bool {
			pair := entry.ExactTuple()
			return pair != nil && pair.Len() == 2 && pair.At(1).ExactDict() != nil
		})
	}
}
