package capture

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestBufferKeepsHeadAndTail(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var b Buffer
	for range 2000 {
		limit, all := 1+random.IntN(20), []rune{}
		b.Reset(limit)
		for range random.IntN(30) {
			piece := strings.Repeat([]string{"a", "bé", "世", "😀c"}[random.IntN(4)], random.IntN(5))
			b.Add(piece)
			if all = append(all, []rune(piece)...); b.Size() > 8*limit+1 {
				t.Fatalf("%d bytes are held for %d characters", b.Size(), limit)
			}
		}
		want := string(all)
		if len(all) > limit {
			want = string(all[:limit-limit/2]) + mark(int64(len(all)-limit)) + string(all[len(all)-limit/2:])
		}
		got, cut := b.Text()
		if atOnce, _ := Cut(string(all), limit); got != want || atOnce != want || cut != (len(all) > limit) {
			t.Fatalf("limit %d: got %q and %q, want %q", limit, got, atOnce, want)
		}
	}
}
