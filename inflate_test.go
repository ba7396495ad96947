package capy_test

import (
	"fmt"
	"testing"

	"github.com/capy/capy"
)

func TestDecompressingInPiecesIsLinear(t *testing.T) {
	for _, reading := range []string{
		"z, d = zlib.compress(data), zlib.decompressobj()\nassert b''.join(d.decompress(z[i:i+16]) for i in range(0, len(z), 16)) == data",
		"f = gzip.open(io.BytesIO(gzip.compress(data[:50]) * (len(data) // 50)))\nwhile f.read(100): pass",
	} {
		ops := func(size int) int64 {
			source := fmt.Sprintf("import gzip, io, random, zlib\ndata = random.Random(1).randbytes(%d).hex().encode()\n%s", size, reading)
			result, err := newRuntime(t, capy.Config{}).RunSource(t.Context(), source, capy.Options{Value: capy.NoValue})
			if err != nil {
				t.Fatal(err)
			}
			return result.Ops
		}
		if small, large := ops(10_000), ops(80_000); large > 10*small {
			t.Errorf("%s\n%d operations, and %d for 8 times as much", reading, small, large)
		}
	}
}
