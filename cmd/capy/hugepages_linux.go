package main

import (
	"context"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/capy/capy/internal/bigarray"
)

// withHugePages has runs put their big tables in huge pages, which take fewer
// faults to fill and fewer TLB misses to index. Go's own switch for them wins.
func withHugePages(ctx context.Context) context.Context {
	if slices.Contains(strings.Split(os.Getenv("GODEBUG"), ","), "disablethp=1") {
		return ctx
	}
	return bigarray.WithListener(ctx, adviseHugePages)
}

// adviseHugePages covers only whole huge pages, so that it splits few mappings. The kernel may decline.
func adviseHugePages(address, size uintptr) {
	const hugePage = 2 << 20
	start, end := (address+hugePage-1)&^(hugePage-1), (address+size)&^(hugePage-1)
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_HUGEPAGE)
}
