package object

type setClass struct{}

func (setClass) Define(*TypeBuilder) {}

type frozenSetClass struct{}

func (frozenSetClass) Define(*TypeBuilder) {}
