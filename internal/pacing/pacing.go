// Package pacing lets the command hold its runs still while Go collects. A
// library must not do that to its host, so a run does it only if its context asks.
//
// With one core, a collection that runs beside the program is slow, and all that the program makes
// meanwhile survives it. So the meter asks the context's [Pacer] as a run allocates, and waits if
// a collection is due. This package is only the link between the two: the command decides when to
// collect.
package pacing

import "context"

// Pacer returns nil, or a channel that is closed when the collection that is due has ended. Runs call it concurrently.
type Pacer func() <-chan struct{}

type pacerKey struct{}

// With returns a context whose runs ask pacer now and then as they allocate.
func With(ctx context.Context, pacer Pacer) context.Context {
	return context.WithValue(ctx, pacerKey{}, pacer)
}

// Due returns what the context's pacer does, or nil if it has none.
func Due(ctx context.Context) <-chan struct{} {
	if pacer, ok := ctx.Value(pacerKey{}).(Pacer); ok {
		return pacer()
	}
	return nil
}
