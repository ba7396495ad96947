package object

type unionClass struct{}

func (unionClass) Define(*TypeBuilder) {}
