//go:build !unix

package capy

// Only on Unix can a directory hold a pipe.
const openWithoutWaiting = 0
