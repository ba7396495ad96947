package object

type listClass struct{}

func (listClass) Define(*TypeBuilder) {}
