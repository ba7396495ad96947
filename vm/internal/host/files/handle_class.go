package files

import (
	"io"

	"github.com/capy/capy/vm/internal/object"
)

var handleType = object.NewType("_files.Handle", handleClass{})

type handleClass struct{}

func (handleClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	// An argument is converted before the handle is looked at, since converting can run code that closes it.
	method := func(name, signature string, run func(tr *Tree, h *handle, numbers []int) (value, error)) {
		b.Method(name, signature, func(t *thread, self value, a []value) (result value, err error) {
			numbers := make([]int, len(a))
			for i := range a {
				if numbers[i], err = t.ToInt(a[i]); err != nil {
					return object.Nil, err
				}
			}
			h := object.Self[*handle](self)
			if h.node == nil {
				return object.Nil, raise(t, errBadHandle)
			}
			result, err = run(Of(t), h, numbers)
			return result, raise(t, err)
		})
	}
	method("read", "size, /", readSome)
	method("seek", "offset, whence, /", seek)
	method("truncate", "size, /", func(tr *Tree, h *handle, numbers []int) (value, error) {
		if !h.writes {
			return object.Nil, errInvalid
		}
		tr.flush(h)
		tr.settle(h.node, nil)
		return object.None, tr.resize(h, int64(numbers[0]))
	})
	method("status", "", func(tr *Tree, h *handle, _ []int) (value, error) {
		_, err := tr.size(h)
		return tr.status(h.node), err
	})
	method("close", "", func(tr *Tree, h *handle, _ []int) (value, error) {
		tr.flush(h)
		tr.close(h)
		return object.None, nil
	})
	b.Method("flush", "", func(t *thread, self value, _ []value) (value, error) {
		object.Self[*handle](self).Flush(t)
		return object.None, nil
	})
	b.Method("write", "data, /", func(t *thread, self value, a []value) (value, error) {
		data, err := t.ToBuffer(a[0])
		if err != nil {
			return object.Nil, err
		}
		return object.Int(len(data)), object.Self[*handle](self).Buffer(t, self, data, 0, 0)
	})
}

// IsWritable, Buffer and Flush make a handle a DirectFile of package io.
func (h *handle) IsWritable() bool { return h.node != nil && h.writes }

func (h *handle) Buffer(t *thread, writer value, data string, chunk, size int) error {
	if !h.IsWritable() {
		return raise(t, errBadHandle)
	}
	return raise(t, Of(t).buffer(h, writer, data, chunk, size))
}

func (h *handle) Flush(t *thread) { Of(t).flush(h) }

// readSome reads all that is left if the size is negative.
func readSome(tr *Tree, h *handle, numbers []int) (value, error) {
	if !h.reads {
		return object.Nil, errBadHandle
	}
	tr.flush(h)
	size, err := tr.size(h)
	if err != nil {
		return object.Nil, err
	}
	if size = max(size-h.position, 0); numbers[0] >= 0 {
		size = min(size, int64(numbers[0]))
	}
	result, buffer, err := tr.t.ReserveBytes(int(size))
	if err != nil {
		return object.Nil, err
	}
	count, err := tr.read(h, buffer)
	if count < len(buffer) {
		result = tr.t.NewBytes(string(buffer[:count]))
	}
	return result, err
}

func seek(tr *Tree, h *handle, numbers []int) (_ value, err error) {
	offset, base := int64(numbers[0]), int64(0)
	if offset == 0 && numbers[1] == io.SeekCurrent { // this is tell, which does not flush
		return object.Int64(h.position + int64(tr.waiting(h))), nil
	}
	switch tr.flush(h); numbers[1] {
	case io.SeekStart:
	case io.SeekCurrent:
		base = h.position
	case io.SeekEnd:
		base, err = tr.size(h)
	default:
		err = errInvalid
	}
	if err == nil && (offset < -base || offset > maxFileSize-base) {
		err = errInvalid
	} else if err == nil && h.node.device == notDevice {
		h.position = base + offset
	}
	return object.Int64(h.position), err
}
