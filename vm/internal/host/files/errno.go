package files

import (
	"errors"
	"io/fs"
)

// errno is an error number of Linux's, whatever the host is.
type errno int

const (
	errNotPermitted errno = 1
	errNoEntry      errno = 2
	errIO           errno = 5
	errBadHandle    errno = 9
	errAccess       errno = 13
	errBusy         errno = 16
	errExists       errno = 17
	errCrossDevice  errno = 18
	errNotDir       errno = 20
	errIsDir        errno = 21
	errInvalid      errno = 22
	errTooLarge     errno = 27
	errReadOnly     errno = 30
	errNameTooLong  errno = 36
	errNotEmpty     errno = 39
	errLoop         errno = 40
	errStale        errno = 116
	errQuota        errno = 122
)

// Error returns "" for a number that capy never uses.
func (e errno) Error() string {
	return map[errno]string{
		errNotPermitted: "Operation not permitted", errNoEntry: "No such file or directory", errIO: "Input/output error",
		errBadHandle: "Bad file descriptor", errAccess: "Permission denied", errBusy: "Device or resource busy",
		errExists: "File exists", errCrossDevice: "Invalid cross-device link", errNotDir: "Not a directory",
		errIsDir: "Is a directory", errInvalid: "Invalid argument", errTooLarge: "File too large",
		errReadOnly: "Read-only file system", errNameTooLong: "File name too long", errNotEmpty: "Directory not empty",
		errLoop: "Too many levels of symbolic links", errStale: "Stale file handle", errQuota: "Disk quota exceeded",
	}[e]
}

// Is lets a host test for the errors of package fs.
func (e errno) Is(target error) bool { return hostError(target) == e && e != errIO }

// hostError keeps only the kind of a mount's error, since its text may name the host's paths.
func hostError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return errNoEntry
	case errors.Is(err, fs.ErrExist):
		return errExists
	case errors.Is(err, fs.ErrPermission):
		return errAccess
	case errors.Is(err, fs.ErrInvalid):
		return errInvalid
	}
	return errIO
}
