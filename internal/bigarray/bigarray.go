// Package bigarray lets the command hear of each big table of numbers that a run
// makes. The VM makes no system call, and as a library it leaves its host's memory alone.
package bigarray

import (
	"context"
	"reflect"
)

// minSize is in bytes. An array of that size has a whole huge page in it, wherever it starts.
const minSize = 4 << 20

// Listener is given where a new array starts and its size in bytes. Runs call it concurrently.
type Listener func(address, size uintptr)

type listenerKey struct{}

// WithListener returns a context whose runs announce their big arrays to listen.
func WithListener(ctx context.Context, listen Listener) context.Context {
	return context.WithValue(ctx, listenerKey{}, listen)
}

// Announce is for an array that has just been made, before it is filled.
func Announce(ctx context.Context, words []uint64) {
	if size := 8 * uintptr(len(words)); size >= minSize {
		if listen, ok := ctx.Value(listenerKey{}).(Listener); ok {
			listen(reflect.ValueOf(words).Pointer(), size)
		}
	}
}
