package repl

import (
	"os"

	"golang.org/x/sys/windows"
)

// obeyEscapes asks the console to act on escape sequences, which it does not by default.
func obeyEscapes(screen *os.File) {
	var mode uint32
	if handle := windows.Handle(screen.Fd()); windows.GetConsoleMode(handle, &mode) == nil {
		_ = windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
	}
}
