package object

type tupleClass struct{}

func (tupleClass) Define(*TypeBuilder) {}
