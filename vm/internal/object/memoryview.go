package object

type memoryViewClass struct{}

func (memoryViewClass) Define(*TypeBuilder) {}
