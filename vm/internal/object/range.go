package object

type rangeClass struct{}

func (rangeClass) Define(*TypeBuilder) {}
