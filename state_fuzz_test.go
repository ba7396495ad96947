package capy_test

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/tinylib/msgp/msgp"

	"github.com/capy/capy"
)

// useEverything does to each variable, and to what it holds, the things that most objects allow.
const useEverything = `
def use_(x, depth, acts=(repr, hash, len, next, lambda x: x(), lambda x: x(1), lambda x: x == x, lambda x: x * x, lambda x: x[0], lambda x: x.send(None))):
    if type(x) in (int, str, module_) or x is use_: return
    for act in acts:
        try: act(x)
        except BaseException: pass
    try:
        is_plain = type(x) in (list, tuple, dict)
        parts = list(x.values() if type(x) is dict else x) if is_plain else [getattr(x, name, 0) for name in dir(x) if name[0] != "_"]
    except BaseException: return
    for part in parts[:60] if depth else ():
        use_(part, depth - 1 if is_plain else 0)
module_ = type(__import__("math"))
for value_ in list(globals().values()): use_(value_, 2)
`

// valuesOf splits an image into its MessagePack values.
func valuesOf(f *testing.F, image []byte) (values [][]byte) {
	for len(image) > 0 {
		rest, err := msgp.Skip(image)
		if err != nil {
			f.Fatal(err)
		}
		values, image = append(values, image[:len(image)-len(rest)]), rest
	}
	return values
}

// FuzzRestore restores forged states, whose checksum and length are right, and then uses what they hold. Each is a real
// one in which any bytes replace two of the values. A change that ignored where values start would seldom get far.
func FuzzRestore(f *testing.F) {
	const headerSize, lengthSize, checksumSize = 17, 8, 4
	limits := capy.DefaultLimits()
	limits.MaxMemory, limits.MaxOps, limits.Timeout = 16<<20, 2_000_000, 2*time.Second
	runtime := openRuntime(f, capy.Config{Limits: &limits})
	names := slices.Sorted(maps.Keys(stateCases))
	var header []byte
	var images [][][]byte
	for i, name := range names {
		state := savedAfter(f, openRuntime(f, capy.Config{}), stateCases[name][0])
		header, images = slices.Clip(state[:headerSize-lengthSize]), append(images, valuesOf(f, state[headerSize:len(state)-checksumSize]))
		for j, forged := range []string{"", "\x00", "\x7f", "\xff", "\xc0", "\xc2", "\xc3", "\x90", "\x91\x05", "\x92\x01\x00", "\xd3\x7f\xff\xff\xff\xff\xff\xff\xff"} {
			f.Add(uint8(i), uint16(len(images[i])*j/11), []byte(forged), uint16(0), []byte{})
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, firstAt uint16, first []byte, secondAt uint16, second []byte) {
		check := func(err error) {
			if e, ok := errors.AsType[*capy.InternalError](err); ok {
				t.Fatalf("%v\n%s", e, e.Stack)
			}
		}
		chosen := int(which) % len(names)
		values := slices.Clone(images[chosen])
		forge := func(at uint16, forged []byte) {
			if len(forged) > 0 {
				values[int(at)%len(values)] = forged
			}
		}
		forge(firstAt, first)
		forge(secondAt, second)
		image := slices.Concat(values...)
		state := slices.Concat(binary.BigEndian.AppendUint64(header, uint64(len(image))), image, make([]byte, checksumSize))
		executor, err := runtime.Restore(t.Context(), resealed(state), nil)
		if check(err); err != nil {
			return
		}
		_, err = executor.Save(t.Context(), nil)
		check(err)
		for _, source := range []string{stateCases[names[chosen]][1], useEverything} {
			_, err = executor.RunSource(t.Context(), source, capy.Options{Value: capy.NoValue})
			check(err)
		}
	})
}
