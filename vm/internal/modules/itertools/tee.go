package itertools

import "github.com/capy/capy/vm/internal/object"

var teeType = object.NewType("itertools._tee", teeClass{})

// teeBlock is a stretch of what a source gave. Blocks point only forwards, so
// those that every branch has passed are garbage.
type teeBlock struct {
	object.Header
	source  object.Value
	items   [teeBlockLength]object.Value
	next    *teeBlock
	reading bool
}

const (
	teeBlockLength = 29
	teeBlockSize   = 512
)

func (*teeBlock) Type() *object.Type { return object.ObjectType }

type teeBranch struct {
	object.Header
	block *teeBlock
	at    int
}

func (*teeBranch) Type() *object.Type { return teeType }

func (b *teeBranch) fork(t *object.Thread) object.Value {
	t.Charge(24)
	return object.Ref(&teeBranch{block: b.block, at: b.at})
}

func (b *teeBranch) Next(t *object.Thread) (object.Value, error) {
	if b.at == teeBlockLength {
		if b.block.next == nil {
			t.Charge(teeBlockSize)
			b.block.next = &teeBlock{source: b.block.source}
		}
		b.block, b.at = b.block.next, 0
	}
	block, at := b.block, b.at
	if block.items[at].IsNil() {
		if block.reading {
			return object.Nil, t.Errorf(object.RuntimeError, "cannot re-enter the tee iterator")
		}
		block.reading = true
		item, err := t.Next(block.source)
		if block.reading = false; item.IsNil() {
			return object.Nil, err
		}
		block.items[at] = item
	}
	b.at++
	return block.items[at], nil
}

type teeClass struct{}

func (teeClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Iterator()
	b.Method("__copy__", "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return object.Self[*teeBranch](self).fork(t), nil
	})
}

func tee(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	n, err := t.ToIntOr(a[1], 2)
	if err != nil || n == 0 {
		return object.EmptyTuple, err
	}
	if n < 0 {
		return object.Nil, t.ValueErrorf("n must be >= 0")
	}
	source, err := t.Iter(a[0])
	if err != nil {
		return object.Nil, err
	}
	trunk, isBranch := object.As[*teeBranch](source)
	if !isBranch {
		t.Charge(teeBlockSize)
		trunk = &teeBranch{block: &teeBlock{source: source}}
	}
	branches, err := t.ReserveTuple(n)
	for i := 0; i < n && err == nil; i++ {
		branches.Items()[i] = trunk.fork(t)
		err = t.Tick(4)
	}
	if err != nil {
		return object.Nil, err
	}
	return branches.Value(), nil
}
