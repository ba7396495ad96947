package files

import "io/fs"

// device says which of the files in /dev a node is. None of them is the host's own device.
type device uint8

// The streams are in the order of their descriptors.
const (
	notDevice device = iota
	nullDevice
	inputDevice
	outputDevice
	errorDevice
)

// addDevices fills /dev, except where the host has mounted something.
func (tr *Tree) addDevices() {
	dir := tr.fixedDir("/dev")
	for i, name := range []string{"null", "stdin", "stdout", "stderr"} {
		if dir.mount == nil && dir.entries[name] == nil {
			n := tr.newNode(fs.ModeDevice|fs.ModeCharDevice|0o666, nil)
			n.device, n.isFixed = nullDevice+device(i), true
			tr.setEntry(dir, name, n)
		}
	}
}
