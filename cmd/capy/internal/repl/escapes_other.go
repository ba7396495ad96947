//go:build !windows

package repl

import "os"

// obeyEscapes has nothing to do, since terminals here always do.
func obeyEscapes(*os.File) {}
