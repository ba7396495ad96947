package object

type strClass struct{}

func (strClass) Define(*TypeBuilder) {}
