package object

import (
	"context"
	"math"
	"math/big"
	"math/rand/v2"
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

// edgyInt returns an int whose words are mostly the ones at which carries and borrows go wrong.
func edgyInt(random *rand.Rand) *big.Int {
	words := make([]big.Word, []int{0, 1, 1, 2, 2, 3, 5, 9, 20, 70}[random.IntN(10)])
	for i := range words {
		words[i] = big.Word([]uint{0, 1, math.MaxUint, math.MaxInt, math.MaxInt + 1, random.Uint()}[random.IntN(6)])
	}
	n := new(big.Int).SetBits(words)
	if random.IntN(4) == 0 {
		n.Neg(n)
	}
	return n
}

func TestWordArithmeticAgreesWithMathBig(t *testing.T) {
	floorDivide := func(z, x, y *big.Int) *big.Int {
		if _, rest := z.QuoRem(x, y, new(big.Int)); rest.Sign() == -y.Sign() {
			z.Sub(z, big.NewInt(1))
		}
		return z
	}
	references := []struct {
		op    BinaryOp
		apply func(z, x, y *big.Int) *big.Int
	}{
		{OpAdd, (*big.Int).Add}, {OpSub, (*big.Int).Sub}, {OpMul, (*big.Int).Mul},
		{OpAnd, (*big.Int).And}, {OpOr, (*big.Int).Or}, {OpXor, (*big.Int).Xor}, {OpFloorDiv, floorDivide},
		{OpMod, func(z, x, y *big.Int) *big.Int { return z.Sub(x, z.Mul(floorDivide(z, x, y), y)) }},
		{OpLShift, func(z, x, y *big.Int) *big.Int { return z.Lsh(x, uint(y.Uint64())) }},
		{OpRShift, func(z, x, y *big.Int) *big.Int { return z.Rsh(x, uint(y.Uint64())) }},
	}
	thread, random := arithmeticThread(), rand.New(rand.NewPCG(1, 2))
	for i := range 200_000 {
		reference, x, y := references[i%len(references)], edgyInt(random), edgyInt(random)
		if reference.op == OpLShift || reference.op == OpRShift {
			y.SetInt64(random.Int64N(260))
		} else if isDivision(reference.op) && y.Sign() == 0 {
			continue
		}
		want := reference.apply(new(big.Int), x, y)
		got, err := thread.IntBinary(reference.op, thread.NewBigInt(x), thread.NewBigInt(y))
		if err != nil || got.AsBigInt().Cmp(want) != 0 || got.IsInt() != want.IsInt64() {
			t.Fatalf("%#x %v %#x = %#x (error %v), want %#x", x, reference.op, y, got.AsBigInt(), err, want)
		}
	}
}
