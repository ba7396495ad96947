//go:build unix

package capy

import "syscall"

const openWithoutWaiting = syscall.O_NONBLOCK
