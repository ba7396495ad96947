package hashlib

import (
	"cmp"
	"crypto/sha3"
	"encoding/hex"
	"fmt"
	"hash"

	"github.com/capy/capy/vm/internal/object"
)

var (
	hashType  = object.NewType("_hashlib.HASH", hashClass{})
	shakeType = object.NewType("_hashlib.HASHXOF", shakeClass{}, hashType)
)

const (
	hasherSize = 400
	// chunk is how many bytes are hashed between looks at the meter.
	chunk = 1 << 13
)

// hasher is a hash object of any algorithm.
type hasher struct {
	object.Header
	class *object.Type
	name  string
	state hash.Hash
}

func (h *hasher) Type() *object.Type { return h.class }

func (*hasher) Walk(w *object.Walker) { w.Bytes(hasherSize) }

// ReportsAll makes it an [object.Accountable].
func (*hasher) ReportsAll() bool { return true }

// newHasher starts with data, or with the same under its older name.
func newHasher(t *object.Thread, class *object.Type, name string, state hash.Hash, data, older object.Value) (object.Value, error) {
	if !data.IsNil() && !older.IsNil() {
		return object.Nil, t.TypeErrorf("'data' and 'string' are mutually exclusive and support for 'string' keyword parameter is slated for removal in a future version.")
	}
	t.Charge(hasherSize)
	h := t.New(&hasher{class: class, name: name, state: state})
	if data = data.Or(older); data.IsNil() {
		return h, nil
	}
	return h, update(t, state, data)
}

func update(t *object.Thread, state hash.Hash, v object.Value) error {
	data, ok := v.AsBuffer()
	if v.AsStr() != nil {
		return t.TypeErrorf("Strings must be encoded before hashing")
	} else if !ok {
		return t.TypeErrorf("object supporting the buffer API required")
	}
	return feed(t, state, data)
}

func feed(t *object.Thread, state hash.Hash, data string) error {
	part := make([]byte, min(len(data), chunk))
	for data != "" {
		n := copy(part, data)
		state.Write(part[:n])
		data = data[n:]
		if err := t.Tick(n / 2); err != nil {
			return err
		}
	}
	return nil
}

// finishCost is the operations charged for the last block of a hash.
const finishCost = 64

func defineHasher(b *object.TypeBuilder) {
	b.Method("update", "data, /", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		return object.None, update(t, object.Self[*hasher](self).state, a[0])
	})
	b.Method("digest", "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return t.NewBytes(string(object.Self[*hasher](self).state.Sum(nil))), t.Tick(finishCost)
	})
	b.Method("hexdigest", "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		var room [128]byte
		digits := hex.AppendEncode(room[:0], object.Self[*hasher](self).state.Sum(nil))
		return t.NewStrOfLen(object.ViewString(digits), len(digits)), t.Tick(finishCost)
	})
	b.Method("copy", "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		h := object.Self[*hasher](self)
		cloner, ok := h.state.(hash.Cloner)
		if !ok {
			return object.Nil, t.Unsupported("copying " + h.name)
		}
		state, err := cloner.Clone()
		if err != nil {
			return object.Nil, t.ValueErrorf("%v", err)
		}
		return newHasher(t, h.class, h.name, state, object.Nil, object.Nil)
	})
	b.Getter("name", func(t *object.Thread, self object.Value) (object.Value, error) {
		return t.NewStr(object.Self[*hasher](self).name), nil
	})
	b.Getter("digest_size", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Int(object.Self[*hasher](self).state.Size()), nil
	})
	b.Getter("block_size", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Int(object.Self[*hasher](self).state.BlockSize()), nil
	})
}

type hashClass struct{}

func (hashClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	defineHasher(b)
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return t.NewStr(fmt.Sprintf("<%s %s object @ %#x>", object.Self[*hasher](self).name, self.TypeName(), t.ID(self))), nil
	}
}

// shake gives a SHAKE the methods of a hash whose digest has no fixed size.
type shake struct {
	*sha3.SHAKE
	start func() *sha3.SHAKE
}

func (shake) Sum(out []byte) []byte { return out }

func (shake) Size() int { return 0 }

func (s shake) Clone() (hash.Cloner, error) { return s.clone() }

func (s shake) clone() (shake, error) {
	twin := shake{s.start(), s.start}
	saved, err := s.MarshalBinary()
	return twin, cmp.Or(err, twin.UnmarshalBinary(saved))
}

type shakeClass struct{}

func (shakeClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Method("digest", "length", squeeze)
	b.Method("hexdigest", "length", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		digest, err := squeeze(t, self, a)
		if err != nil {
			return object.Nil, err
		}
		return t.CallMethod(digest, object.Intern("hex"))
	})
}

func squeeze(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	length, err := t.ToInt(a[0])
	if err != nil {
		return object.Nil, err
	}
	if length < 0 {
		return object.Nil, t.ValueErrorf("negative digest length")
	}
	state, err := object.Self[*hasher](self).state.(shake).clone()
	if err != nil {
		return object.Nil, t.ValueErrorf("%v", err)
	}
	digest, out, err := t.ReserveBytes(length)
	for len(out) > 0 && err == nil {
		n, _ := state.Read(out[:min(chunk, len(out))]) // a SHAKE always reads in full
		out, err = out[n:], t.Tick(finishCost+n/2)
	}
	return digest, err
}
