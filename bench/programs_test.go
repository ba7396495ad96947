package bench

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/capy/capy"
)

func BenchmarkProgram(b *testing.B) {
	paths, _ := filepath.Glob("programs/*.py")
	runtime, _ := capy.New(capy.Config{})
	for _, path := range paths {
		b.Run(strings.TrimSuffix(filepath.Base(path), ".py"), func(b *testing.B) {
			source, _ := os.ReadFile(path)
			for b.Loop() {
				if _, err := runtime.RunSource(b.Context(), string(source), capy.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
