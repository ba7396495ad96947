//go:build unix

package mcptools

import "syscall"

// ownProcessGroup keeps Ctrl-C, which is for the step, from the servers.
func ownProcessGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
