package object

type byteArrayClass struct{}

func (byteArrayClass) Define(*TypeBuilder) {}
