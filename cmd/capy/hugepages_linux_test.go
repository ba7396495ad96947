package main

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/capy/capy"
	"github.com/capy/capy/internal/bigarray"
)

func runSource(ctx context.Context, t *testing.T, source string) {
	runtime, err := capy.New(capy.Config{})
	if err == nil {
		_, err = runtime.RunSource(ctx, source, capy.Options{Value: capy.NoValue})
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyBigTablesAreAnnounced(t *testing.T) {
	for source, want := range map[string][]uintptr{
		"t = [0.5] * 1_000_000":                 {8_000_000},
		"t = [0] * 3_000_000; t[7] = 300":       {6_000_000},
		"t = [0] * 1_000_000":                   nil,
		"t = [i / 2 for i in range(1_000_000)]": nil,
	} {
		var sizes []uintptr
		runSource(bigarray.WithListener(t.Context(), func(_, size uintptr) { sizes = append(sizes, size) }), t, source)
		if !slices.Equal(sizes, want) {
			t.Errorf("%s: got %v, want %v", source, sizes, want)
		}
	}
}

func TestBigTablesAskForHugePages(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("the kernel has no huge pages")
	}
	t.Setenv("GODEBUG", "gctrace=0,disablethp=1")
	if withHugePages(t.Context()) != t.Context() {
		t.Error("disablethp=1 was ignored")
	}
	t.Setenv("GODEBUG", "")
	runSource(withHugePages(t.Context()), t, "t = [0.5] * 1_000_000")
	mappings, err := os.ReadFile("/proc/self/smaps")
	if err != nil || !slices.Contains(strings.Fields(string(mappings)), "hg") {
		t.Errorf("no mapping is advised to have them: %v", err)
	}
}
