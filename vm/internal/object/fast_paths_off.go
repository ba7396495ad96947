//go:build capy_no_fast_paths

package object

// FastPaths is false in this build, which runs the general code alone.
const FastPaths = false
