//go:build !capy_no_fast_paths

package object

// FastPaths is false only in the twin, the test build with the tag capy_no_fast_paths.
//
// A fast path is code that does for some values what more general code does for
// all. Each one tests this constant, or is reached only through one that does,
// so the twin runs the general code alone. CI expects the same results of both.
const FastPaths = true
