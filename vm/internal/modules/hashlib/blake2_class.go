package hashlib

import (
	"encoding/binary"
	"fmt"

	"github.com/capy/capy/vm/internal/object"
)

var (
	blake2bType = object.NewType("_blake2.blake2b", blake2Class{blake2b})
	blake2sType = object.NewType("_blake2.blake2s", blake2Class{blake2s})
)

type blake2Class struct{ variant blake2Variant }

func (c blake2Class) Define(b *object.TypeBuilder) {
	b.Traits(object.Final)
	defineHasher(b)
	b.Const("MAX_DIGEST_SIZE", object.Int(c.variant.maxSize()))
	b.Const("MAX_KEY_SIZE", object.Int(c.variant.maxSize()))
	b.Const("SALT_SIZE", object.Int(c.variant.saltSize()))
	b.Const("PERSON_SIZE", object.Int(c.variant.saltSize()))
	const signature = dataParameters + ", last_node=, digest_size=, key=, salt=, person=, fanout=, depth=, leaf_size=, node_offset=, node_depth=, inner_size="
	b.New(signature, func(t *object.Thread, class object.Value, a []object.Value) (object.Value, error) {
		lastNode, err := t.Truth(a[3])
		p := parameterBlock{Steps: object.Steps{T: t, Err: err}}
		key := p.fill(c.variant, class.AsType().Name(), a[4:])
		if p.Err != nil {
			return object.Nil, p.Err
		}
		return newHasher(t, class.AsType(), class.AsType().Name(), c.variant.start(p.data, key, lastNode), a[0], a[2])
	})
}

// parameterBlock checks arguments and lays them out. Its first error sticks.
type parameterBlock struct {
	object.Steps
	data []byte
}

// fill takes the arguments from digest_size on, and returns the key.
func (p *parameterBlock) fill(v blake2Variant, name string, a []object.Value) (key string) {
	size := v.maxSize()
	p.addByte(a[0], size, 1, size, func(n int) string {
		return fmt.Sprintf("digest_size for B%s must be between 1 and %d bytes, here it is %d", name[1:], size, n)
	})
	key = p.bytes(a[1], "key", size)
	p.data = append(p.data, byte(len(key)))
	p.addByte(a[4], 1, 0, 255, func(int) string { return "fanout must be between 0 and 255" })
	p.addByte(a[5], 1, 1, 255, func(int) string { return "depth must be between 1 and 255" })
	p.addWide(a[6], "leaf_size", 4)
	p.addWide(a[7], "node_offset", 4+int(v)/2)
	p.addByte(a[8], 0, 0, 255, func(int) string { return "node_depth must be between 0 and 255" })
	p.addByte(a[9], 0, 0, size, func(int) string { return fmt.Sprintf("inner_size must be between 0 and is %d", size) })
	p.data = append(p.data, make([]byte, size-len(p.data))...)
	copy(p.data[size/2:], p.bytes(a[2], "salt", v.saltSize()))
	copy(p.data[size/2+v.saltSize():], p.bytes(a[3], "person", v.saltSize()))
	return key
}

func (p *parameterBlock) addByte(v object.Value, fallback, low, high int, complaint func(n int) string) {
	n := 0
	if p.Err == nil {
		n, p.Err = p.T.ToIntOr(v, fallback)
	}
	if p.Err == nil && (n < low || n > high) {
		p.Err = p.T.ValueErrorf("%s", complaint(n))
	}
	p.data = append(p.data, byte(n))
}

func (p *parameterBlock) addWide(v object.Value, name string, size int) {
	if p.Err != nil {
		return
	}
	if v, p.Err = p.T.Index(v.Or(object.Int(0))); p.Err != nil {
		return
	}
	switch n := v.AsBigInt(); {
	case n.Sign() < 0:
		p.Err = p.T.ValueErrorf("Cannot convert negative int")
	case n.BitLen() > 8*size:
		p.Err = p.T.Errorf(object.OverflowError, "%s is too large", name)
	default:
		p.data = binary.LittleEndian.AppendUint64(p.data, n.Uint64())[:len(p.data)+size]
	}
}

func (p *parameterBlock) bytes(v object.Value, name string, limit int) (data string) {
	if p.Err == nil && !v.IsNil() {
		data, p.Err = p.T.ToBuffer(v)
	}
	if len(data) > limit {
		p.Err = p.T.ValueErrorf("maximum %s length is %d bytes", name, limit)
		return ""
	}
	return data
}
