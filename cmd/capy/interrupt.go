package main

import (
	"context"
	"os"
	"os/signal"
)

// onInterrupt returns a context that the first interrupt ends. A second kills the process.
func onInterrupt() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop)
	return ctx
}
