package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"time"
)

// listenDelay is how long a quiet run goes without a handler. Installing one starts
// three threads, which a short run would only wait for.
const listenDelay = 2 * time.Millisecond

// onInterrupt returns a context that the first interrupt ends; a second kills the
// process. listen must come before anything that others can see: until then an
// interrupt kills the process too, as it would have while it was starting.
func onInterrupt() (_ context.Context, listen func()) {
	ctx, cancel := context.WithCancel(context.Background())
	listen = sync.OnceFunc(func() {
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		go func() {
			<-interrupts
			signal.Stop(interrupts)
			cancel()
		}()
	})
	time.AfterFunc(listenDelay, listen)
	return ctx, listen
}
