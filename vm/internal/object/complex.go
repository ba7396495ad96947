package object

type complexClass struct{}

func (complexClass) Define(*TypeBuilder) {}
