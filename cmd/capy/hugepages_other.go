//go:build !linux

package main

import "context"

// withHugePages has none to ask for on this system.
func withHugePages(ctx context.Context) context.Context { return ctx }
