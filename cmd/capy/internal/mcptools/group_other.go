//go:build !unix && !windows

package mcptools

import "syscall"

func ownProcessGroup() *syscall.SysProcAttr { return nil }
