//go:build !(linux || darwin || freebsd || netbsd || openbsd)

package main

import "os"

// tryLock has no lock to take on this system.
func tryLock(*os.File) bool { return true }

func unlock(*os.File) {}
