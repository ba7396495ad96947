package object

type intClass struct{}

func (intClass) Define(*TypeBuilder) {}
