package settings

import (
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/capy/capy"
)

// openMount opens the directory of a --mount flag, which stays open until the process ends.
func openMount(flag string, quota int64) (mount capy.Mount, err error) {
	rest := strings.TrimSuffix(flag, ":ro")
	for _, mode := range []capy.MountMode{capy.Overlay, capy.WriteThrough} {
		if before, ok := strings.CutSuffix(flag, ":"+string(mode)); ok {
			rest, mount.Mode = before, mode
		}
	}
	if mount.Mode == capy.WriteThrough {
		mount.Quota = quota
	}
	// The last colon is the one, since a directory on Windows has its own.
	colon := strings.LastIndexByte(rest, ':')
	if colon <= 0 || !path.IsAbs(rest[colon+1:]) {
		err = errors.New("write DIRECTORY:/PATH, and after it :overlay or :rw to allow writing")
	} else if root, failure := os.OpenRoot(rest[:colon]); failure != nil {
		err = failure
	} else {
		mount.Source, mount.Path, mount.FS = rest[:colon], path.Clean(rest[colon+1:]), capy.RootFS(root)
	}
	if err != nil {
		err = fmt.Errorf("--mount %s: %w", flag, err)
	}
	return mount, err
}
