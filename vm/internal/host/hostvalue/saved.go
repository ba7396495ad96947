package hostvalue

import (
	"weak"

	"github.com/capy/capy/vm/internal/object"
)

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("host.object", &proxy{})
	c.Cache(&proxies{})
	catalogLive(c)
}

// IsLike is false, since only the codec can tell what an object is.
func (*proxy) IsLike(object.Object) bool { return false }

// Describe gives what the host's codec makes of the object.
func (p *proxy) Describe(s *object.Snapshot) {
	t, codec := s.T, s.T.Host.Codec
	if codec == nil {
		s.Refuse("an object of the host's needs a codec")
	}
	var data []byte
	var err error
	if !s.IsRestoring() {
		data, err = codec.Encode(t.Context(), p.original)
	}
	if s.Bytes(&data); s.IsRestoring() {
		p.original, err = codec.Decode(t.Context(), data)
	}
	if err != nil {
		s.RefuseFor(err)
	} else if s.IsRestoring() {
		p.adopt(s)
	}
}

// adopt makes p the run's proxy for the object that the codec gave.
func (p *proxy) adopt(s *object.Snapshot) {
	target := s.T.Host.Kit.Read(p.original).Object
	if target == nil {
		s.Refuse("the codec gave no object")
	}
	made, err := newProxy(s.T, p.original, target)
	s.Must(err)
	header := p.Header
	*p = *proxyOf(made)
	p.Header, proxiesOf(s.T).known[target] = header, weak.Make(p)
}
