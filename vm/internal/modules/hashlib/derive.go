package hashlib

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"math"
	"math/bits"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/object"
)

// pbkdf2 fills out with the key of RFC 8018.
func pbkdf2(t *object.Thread, start func() hash.Hash, password, salt string, iterations int, out []byte) error {
	key := start()
	if len(password) > key.BlockSize() {
		// HMAC would hash a long key in one unmetered step.
		if err := feed(t, key, password); err != nil {
			return err
		}
		password = string(key.Sum(nil))
	}
	mac := hmac.New(start, []byte(password))
	var u []byte
	for block := uint32(1); len(out) > 0; block++ {
		mac.Reset()
		if err := feed(t, mac, salt); err != nil {
			return err
		}
		u = binary.BigEndian.AppendUint32(u[:0], block)
		part := out[:min(len(out), mac.Size())]
		clear(part)
		for range iterations {
			mac.Write(u)
			u = mac.Sum(u[:0])
			mac.Reset()
			for i := range part {
				part[i] ^= u[i]
			}
			if err := t.Tick(2 * finishCost); err != nil {
				return err
			}
		}
		out = out[len(part):]
	}
	return nil
}

func pbkdf2HMAC(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	name, err1 := t.StrArg(a[0], "pbkdf2_hmac() argument 'hash_name'")
	password, err2 := t.ToBuffer(a[1])
	salt, err3 := t.ToBuffer(a[2])
	iterations, err4 := t.ToInt(a[3])
	if err := cmp.Or(err1, err2, err3, err4); err != nil {
		return object.Nil, err
	}
	found, ok := findAlgorithm(name.String())
	if !ok || found.class == shakeType {
		return object.Nil, unknownAlgorithm(t, name)
	}
	if iterations < 1 {
		return object.Nil, t.ValueErrorf("iteration value must be greater than 0.")
	}
	length := found.start().Size()
	if !a[4].IsAbsent() {
		if length, err1 = t.ToInt(a[4]); err1 != nil {
			return object.Nil, err1
		}
	}
	if length < 1 {
		return object.Nil, t.ValueErrorf("key length must be greater than 0.")
	}
	key, out, err := t.ReserveBytes(length)
	if err != nil {
		return object.Nil, err
	}
	return key, pbkdf2(t, found.start, password, salt, iterations, out)
}

const defaultScryptMemory = 32 << 20

func scrypt(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	password, err1 := t.ToBuffer(a[0])
	salt, err2 := t.ToBuffer(a[1])
	n, err3 := t.ToInt(a[2])
	r, err4 := t.ToInt(a[3])
	p, err5 := t.ToInt(a[4])
	memory, err6 := t.ToIntOr(a[5], 0)
	length, err7 := t.ToIntOr(a[6], 64)
	switch err := cmp.Or(err1, err2, err3, err4, err5, err6, err7); {
	case err != nil:
		return object.Nil, err
	case n < 2 || n&(n-1) != 0:
		return object.Nil, t.ValueErrorf("n must be a power of 2.")
	case memory < 0 || memory > math.MaxInt32:
		return object.Nil, t.ValueErrorf("maxmem must be positive and smaller than %d", math.MaxInt32)
	case length < 1 || length > math.MaxInt32:
		return object.Nil, t.ValueErrorf("dklen must be greater than 0 and smaller than %d", math.MaxInt32)
	case r < 1 || p < 1:
		return object.Nil, t.ValueErrorf("Invalid parameter combination for n, r, p, maxmem.")
	}
	blockSize := checked.Size(r, 128)
	needed := checked.Size(min(n, math.MaxInt/4)+2+min(p, math.MaxInt/4), blockSize)
	if needed > cmp.Or(memory, defaultScryptMemory) || r == 1 && n >= 1<<16 {
		return object.Nil, t.ValueErrorf("[digital envelope routines] memory limit exceeded")
	}
	key, out, err := t.ReserveBytes(length)
	if err = cmp.Or(err, t.Scratch(needed)); err != nil {
		return object.Nil, err
	}
	blocks, table := make([]byte, p*blockSize), make([]uint32, (n+2)*blockSize/4)
	err = pbkdf2(t, sha256.New, password, salt, 1, blocks)
	for i := 0; i < p && err == nil; i++ {
		err = roMix(t, blocks[i*blockSize:][:blockSize], table, n)
	}
	if err != nil {
		return object.Nil, err
	}
	return key, pbkdf2(t, sha256.New, password, object.ViewString(blocks), 1, out)
}

// roMix is scryptROMix of RFC 7914. The table has room for n+2 blocks.
func roMix(t *object.Thread, block []byte, table []uint32, n int) error {
	words := len(block) / 4
	entry := func(i int) []uint32 { return table[i*words:][:words] }
	for i := range words {
		table[i] = binary.LittleEndian.Uint32(block[4*i:])
	}
	for i := range n {
		if err := blockMix(t, entry(i+1), entry(i)); err != nil {
			return err
		}
	}
	x, mixed := entry(n), entry(n+1)
	for range n {
		for i, word := range entry(int(x[words-16]) & (n - 1)) {
			mixed[i] = x[i] ^ word
		}
		if err := blockMix(t, x, mixed); err != nil {
			return err
		}
	}
	for i, word := range x {
		binary.LittleEndian.PutUint32(block[4*i:], word)
	}
	return nil
}

func blockMix(t *object.Thread, out, in []uint32) error {
	x := [16]uint32(in[len(in)-16:])
	for i := range len(in) / 16 {
		for j := range x {
			x[j] ^= in[16*i+j]
		}
		salsa8(&x)
		copy(out[i/2*16+i%2*len(in)/2:], x[:])
		if err := t.Tick(finishCost); err != nil {
			return err
		}
	}
	return nil
}

func salsa8(block *[16]uint32) {
	x := *block
	quarter := func(a, b, c, d int) {
		x[b] ^= bits.RotateLeft32(x[a]+x[d], 7)
		x[c] ^= bits.RotateLeft32(x[b]+x[a], 9)
		x[d] ^= bits.RotateLeft32(x[c]+x[b], 13)
		x[a] ^= bits.RotateLeft32(x[d]+x[c], 18)
	}
	for range 4 {
		quarter(0, 4, 8, 12)
		quarter(5, 9, 13, 1)
		quarter(10, 14, 2, 6)
		quarter(15, 3, 7, 11)
		quarter(0, 1, 2, 3)
		quarter(5, 6, 7, 4)
		quarter(10, 11, 8, 9)
		quarter(15, 12, 13, 14)
	}
	for i := range block {
		block[i] += x[i]
	}
}
