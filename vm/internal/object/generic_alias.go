package object

type genericAliasClass struct{}

func (genericAliasClass) Define(*TypeBuilder) {}

// NewGenericAlias returns origin[item].
func (t *Thread) NewGenericAlias(origin, item Value) (Value, error) {
	return Nil, t.Unsupported("types.GenericAlias")
}
