package object

type mappingProxyClass struct{}

func (mappingProxyClass) Define(*TypeBuilder) {}

// NewMappingProxy returns a read-only view of mapping.
func (t *Thread) NewMappingProxy(mapping Value) Value { return None }
