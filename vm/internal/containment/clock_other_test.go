//go:build !linux

package containment

import "time"

func threadTime() time.Duration { return time.Duration(time.Now().UnixNano()) }
