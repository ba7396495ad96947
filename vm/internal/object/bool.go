package object

type boolClass struct{}

func (boolClass) Define(*TypeBuilder) {}
