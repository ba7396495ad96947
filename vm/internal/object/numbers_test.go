package object

import (
	"context"
	"math"
	"math/big"
	"testing"
	"time"

	"github.com/capy/capy/capability"
)

func arithmeticThread() *Thread {
	t := &Thread{}
	t.Init(&Config{Limits: capability.Limits{}}, nil)
	t.Start(context.Background(), time.Now())
	return t
}

func TestMachineArithmeticAllocatesNothing(t *testing.T) {
	thread := arithmeticThread()
	for op := range OpDivMod {
		for _, a := range []Value{Int(-1234), Float(2.5), True} {
			if op == OpMatMul || a.IsFloat() && op >= OpLShift {
				continue
			}
			if n := testing.AllocsPerRun(10, func() {
				if _, err := thread.Binary(op, a, Int(3)); err != nil {
					t.Fatal(err)
				}
			}); n != 0 {
				t.Errorf("%s %v int allocates %v times", a.TypeName(), op, n)
			}
		}
	}
}

func TestMachineArithmeticNoticesOverflow(t *testing.T) {
	edges := []int64{0, 1, -1, 2, -3, 1 << 31, 1 << 32, -1 << 32, 3037000500, math.MaxInt64, math.MinInt64}
	exact := map[BinaryOp]func(z, x, y *big.Int) *big.Int{OpAdd: (*big.Int).Add, OpSub: (*big.Int).Sub, OpMul: (*big.Int).Mul}
	thread := arithmeticThread()
	for op, reference := range exact {
		for _, x := range edges {
			for _, y := range edges {
				want := reference(new(big.Int), big.NewInt(x), big.NewInt(y))
				got, err := thread.Binary(op, Int64(x), Int64(y))
				if err != nil || got.AsBigInt().Cmp(want) != 0 || got.IsInt() != want.IsInt64() {
					t.Errorf("%d %v %d = %v (error %v), want %v", x, op, y, got.AsBigInt(), err, want)
				}
			}
		}
	}
}
