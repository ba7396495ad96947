package journal

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tinylib/msgp/msgp"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/live"
)

// Terms are what the coders of one step share.
type Terms struct {
	Kit bridge.Kit
	// Codec may be nil. Context is for its methods.
	Codec   bridge.Codec
	Context context.Context
	// MaxSize bounds what each coder writes.
	MaxSize int64
	// classes has those that have been read, by their bytes.
	classes map[string]*live.Class
}

// Coder writes fields as MessagePack, or fills them in from it, so that one description serves both ways.
// Its first error sticks. What it reads may be forged.
type Coder struct {
	terms *Terms
	// data is what has been written, or what is left to read.
	data      []byte
	isReading bool
	// isDigest is set if the data is only compared. Any value can then be written.
	isDigest bool
	// objects has the host's that a digest has met.
	objects []any
	depth   int
	err     error
}

// NewWriter returns a coder that appends to data.
func NewWriter(terms *Terms, data []byte) *Coder { return &Coder{terms: terms, data: data} }

// NewReader returns a coder that reads data. The slices of bytes that it gives are parts of that.
func NewReader(terms *Terms, data []byte) *Coder {
	return &Coder{terms: terms, data: data, isReading: true}
}

// IsReading reports whether the fields are being filled in.
func (c *Coder) IsReading() bool { return c.isReading }

// MaxSize returns how many bytes may be written.
func (c *Coder) MaxSize() int64 { return c.terms.MaxSize }

// Data returns what has been written, or what is left to read.
func (c *Coder) Data() []byte { return c.data }

// Err returns the first error.
func (c *Coder) Err() error {
	if c.err == nil && !c.isReading && int64(len(c.data)) > c.terms.MaxSize {
		c.Fail(fmt.Errorf("what it has been given from outside is more than %d bytes", c.terms.MaxSize))
	}
	return c.err
}

// Fail ends the work, unless err is nil.
func (c *Coder) Fail(err error) {
	if c.err == nil && err != nil {
		c.err, c.data = err, nil
	}
}

var errDamaged = errors.New("its journal is damaged")

// Require refuses what is being read, unless something holds that does in any real journal.
func (c *Coder) Require(holds bool) {
	if !holds && c.isReading {
		c.Fail(errDamaged)
	}
}

func scalars[T any](c *Coder, fields []*T, write func([]byte, T) []byte, read func([]byte) (T, []byte, error)) {
	for _, p := range fields {
		if !c.isReading {
			c.data = write(c.data, *p)
		} else if got, rest, err := read(c.data); err == nil {
			*p, c.data = got, rest
		} else {
			c.Fail(errDamaged)
		}
	}
}

// Ints describes integers.
func (c *Coder) Ints(fields ...*int64) { scalars(c, fields, msgp.AppendInt64, msgp.ReadInt64Bytes) }

// Floats describes floats.
func (c *Coder) Floats(fields ...*float64) {
	scalars(c, fields, msgp.AppendFloat64, msgp.ReadFloat64Bytes)
}

// Flags describes bools.
func (c *Coder) Flags(fields ...*bool) { scalars(c, fields, msgp.AppendBool, msgp.ReadBoolBytes) }

// Flag describes a bool that is worked out for writing, and returns it.
func (c *Coder) Flag(holds bool) bool {
	c.Flags(&holds)
	return holds && c.err == nil
}

// Texts describes strings of any bytes.
func (c *Coder) Texts(fields ...*string) { scalars(c, fields, msgp.AppendString, msgp.ReadStringBytes) }

// Bytes describes slices of bytes.
func (c *Coder) Bytes(fields ...*[]byte) { scalars(c, fields, msgp.AppendBytes, msgp.ReadBytesZC) }

// Count describes an integer from zero to most, and returns it.
func (c *Coder) Count(n, most int64) int64 {
	c.Ints(&n)
	if c.Require(0 <= n && n <= most); c.isReading && c.err != nil {
		return 0
	}
	return n
}

// Each describes a slice, by describing each element.
func Each[T any](c *Coder, p *[]T, describe func(*T)) {
	count := int(c.Count(int64(len(*p)), int64(len(c.data))))
	for i := 0; i < count && c.Err() == nil; i++ {
		if c.isReading { // a forged count allocates nothing
			*p = append(*p, *new(T))
		}
		describe(&(*p)[i])
	}
}

// Sentinel describes nil, or an error that is one of known. Any other is read as the last of them.
func (c *Coder) Sentinel(p *error, known ...error) {
	if !c.Flag(*p != nil) {
		return
	}
	i := slices.IndexFunc(known, func(err error) bool { return errors.Is(*p, err) })
	if i < 0 {
		i = len(known) - 1
	}
	if i := c.Count(int64(i), int64(len(known)-1)); c.isReading {
		*p = known[i]
	}
}
