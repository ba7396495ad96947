// Package capy runs untrusted Python 3.14 inside a Go process.
//
// Start with [New], which makes a [Runtime]: a policy, limits and tools that any number
// of goroutines may share. A runtime runs source, or a [Program] that was compiled once,
// with fresh state each time. An [Executor] keeps state from step to step instead.
//
// A script can reach only what the host gives it: the inputs in [Options], and each [Tool]
// and [Object]. Values cross by copy, and [Result.Value] lists the types in which they come back.
//
// The error of a run is a [*SyntaxError], an [*Exception], a [*Denial], a
// [*LimitError], an [*UnsupportedError], an [*InputError] or an [*InternalError].
package capy
