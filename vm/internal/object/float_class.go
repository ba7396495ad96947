package object

type floatClass struct{}

func (floatClass) Define(*TypeBuilder) {}
