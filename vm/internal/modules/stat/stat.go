// Package stat is Python's stat module, with the constants of Linux.
package stat

import (
	"math"

	"github.com/capy/capy/vm/internal/object"
)

// Module is the stat module.
var Module = object.NewModule("stat", define)

const (
	kindMask       = 0o170000
	permissionMask = 0o7777
)

func define(b *object.ModuleBuilder) {
	for _, constant := range constants {
		b.Const(constant.name, object.Int64(constant.number))
	}
	function := func(name string, fn func(t *object.Thread, mode int64) object.Value) {
		b.Function(name, "object, /", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
			mode, err := toMode(t, a[0])
			return fn(t, mode), err
		})
	}
	function("S_IFMT", func(_ *object.Thread, mode int64) object.Value { return object.Int64(mode & kindMask) })
	function("S_IMODE", func(_ *object.Thread, mode int64) object.Value { return object.Int64(mode & permissionMask) })
	function("filemode", fileMode)
	for _, kind := range kinds {
		function(kind.test, func(_ *object.Thread, mode int64) object.Value { return object.Bool(mode&kindMask == kind.bits) })
	}
}

func toMode(t *object.Thread, v object.Value) (int64, error) {
	index, err := t.Index(v)
	if err != nil {
		return 0, err
	}
	switch n := index.AsBigInt(); {
	case n.Sign() < 0:
		return 0, t.Errorf(object.OverflowError, "can't convert negative value to unsigned int")
	case !n.IsUint64():
		return 0, t.Errorf(object.OverflowError, "Python int too large to convert to C unsigned long")
	case n.Uint64() > math.MaxUint32:
		return 0, t.Errorf(object.OverflowError, "mode out of range")
	}
	return index.Int64(), nil
}

func fileMode(t *object.Thread, mode int64) object.Value {
	letters := []byte("?rwxrwxrwx")
	for _, kind := range kinds {
		if mode&kindMask == kind.bits {
			letters[0] = kind.letter
		}
	}
	for i := range 9 {
		if mode&(0o400>>i) == 0 {
			letters[1+i] = '-'
		}
	}
	// The set-user, set-group and sticky bits share a column with an execute bit.
	for i := range 3 {
		if column := &letters[3+3*i]; mode&(0o4000>>i) != 0 && *column == 'x' {
			*column = "sst"[i]
		} else if mode&(0o4000>>i) != 0 {
			*column = "SST"[i]
		}
	}
	return t.NewStr(string(letters))
}

// kinds are the kinds of file. Those that Linux lacks match no mode.
var kinds = [...]struct {
	test   string
	bits   int64
	letter byte
}{
	{"S_ISDIR", 0o040000, 'd'}, {"S_ISCHR", 0o020000, 'c'}, {"S_ISBLK", 0o060000, 'b'}, {"S_ISREG", 0o100000, '-'},
	{"S_ISFIFO", 0o010000, 'p'}, {"S_ISLNK", 0o120000, 'l'}, {"S_ISSOCK", 0o140000, 's'},
	{"S_ISDOOR", -1, 'D'}, {"S_ISPORT", -1, 'P'}, {"S_ISWHT", -1, 'w'},
}

var constants = [...]struct {
	name   string
	number int64
}{
	{"FILE_ATTRIBUTE_ARCHIVE", 0x20},
	{"FILE_ATTRIBUTE_COMPRESSED", 0x800},
	{"FILE_ATTRIBUTE_DEVICE", 0x40},
	{"FILE_ATTRIBUTE_DIRECTORY", 0x10},
	{"FILE_ATTRIBUTE_ENCRYPTED", 0x4000},
	{"FILE_ATTRIBUTE_HIDDEN", 0x2},
	{"FILE_ATTRIBUTE_INTEGRITY_STREAM", 0x8000},
	{"FILE_ATTRIBUTE_NORMAL", 0x80},
	{"FILE_ATTRIBUTE_NOT_CONTENT_INDEXED", 0x2000},
	{"FILE_ATTRIBUTE_NO_SCRUB_DATA", 0x20000},
	{"FILE_ATTRIBUTE_OFFLINE", 0x1000},
	{"FILE_ATTRIBUTE_READONLY", 0x1},
	{"FILE_ATTRIBUTE_REPARSE_POINT", 0x400},
	{"FILE_ATTRIBUTE_SPARSE_FILE", 0x200},
	{"FILE_ATTRIBUTE_SYSTEM", 0x4},
	{"FILE_ATTRIBUTE_TEMPORARY", 0x100},
	{"FILE_ATTRIBUTE_VIRTUAL", 0x10000},
	{"SF_APPEND", 0x40000},
	{"SF_ARCHIVED", 0x10000},
	{"SF_DATALESS", 0x40000000},
	{"SF_FIRMLINK", 0x800000},
	{"SF_IMMUTABLE", 0x20000},
	{"SF_NOUNLINK", 0x100000},
	{"SF_RESTRICTED", 0x80000},
	{"SF_SETTABLE", 0xffff0000},
	{"SF_SNAPSHOT", 0x200000},
	{"ST_ATIME", 7},
	{"ST_CTIME", 9},
	{"ST_DEV", 2},
	{"ST_GID", 5},
	{"ST_INO", 1},
	{"ST_MODE", 0},
	{"ST_MTIME", 8},
	{"ST_NLINK", 3},
	{"ST_SIZE", 6},
	{"ST_UID", 4},
	{"S_ENFMT", 0o2000},
	{"S_IEXEC", 0o100},
	{"S_IFBLK", 0o60000},
	{"S_IFCHR", 0o20000},
	{"S_IFDIR", 0o40000},
	{"S_IFDOOR", 0o0},
	{"S_IFIFO", 0o10000},
	{"S_IFLNK", 0o120000},
	{"S_IFPORT", 0o0},
	{"S_IFREG", 0o100000},
	{"S_IFSOCK", 0o140000},
	{"S_IFWHT", 0o0},
	{"S_IREAD", 0o400},
	{"S_IRGRP", 0o40},
	{"S_IROTH", 0o4},
	{"S_IRUSR", 0o400},
	{"S_IRWXG", 0o70},
	{"S_IRWXO", 0o7},
	{"S_IRWXU", 0o700},
	{"S_ISGID", 0o2000},
	{"S_ISUID", 0o4000},
	{"S_ISVTX", 0o1000},
	{"S_IWGRP", 0o20},
	{"S_IWOTH", 0o2},
	{"S_IWRITE", 0o200},
	{"S_IWUSR", 0o200},
	{"S_IXGRP", 0o10},
	{"S_IXOTH", 0o1},
	{"S_IXUSR", 0o100},
	{"UF_APPEND", 0x4},
	{"UF_COMPRESSED", 0x20},
	{"UF_DATAVAULT", 0x80},
	{"UF_HIDDEN", 0x8000},
	{"UF_IMMUTABLE", 0x2},
	{"UF_NODUMP", 0x1},
	{"UF_NOUNLINK", 0x10},
	{"UF_OPAQUE", 0x8},
	{"UF_SETTABLE", 0xffff},
	{"UF_TRACKED", 0x40},
}
