package object

type bytesClass struct{}

func (bytesClass) Define(*TypeBuilder) {}
