package object

type dictClass struct{}

func (dictClass) Define(*TypeBuilder) {}
