package object

type sliceClass struct{}

func (sliceClass) Define(*TypeBuilder) {}
