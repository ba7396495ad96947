package interp

import (
	"cmp"

	"github.com/capy/capy/vm/internal/algo/deflate"
	"github.com/capy/capy/vm/internal/object"
)

// inflater is the state of a stream that zlib is decompressing.
type inflater struct {
	object.Header
	stream *deflate.Inflater
}

var inflaterType = object.NewType("_capy.Inflater", inflaterClass{})

func (*inflater) Type() *object.Type { return inflaterType }

func (*inflater) Walk(w *object.Walker) { w.Bytes(deflate.InflaterSize) }

func newInflater(t *object.Thread, create func() *deflate.Inflater) (value, error) {
	if err := cmp.Or(t.Reserve(deflate.InflaterSize), t.Tick(deflate.InflaterSize/64)); err != nil {
		return object.Nil, err
	}
	made := &inflater{stream: create()}
	t.New(made)
	return object.Ref(made), nil
}

func startInflating(t *object.Thread, _ value, a []value) (value, error) {
	dictionary, err := t.ToBuffer(a[0])
	if err != nil {
		return object.Nil, err
	}
	return newInflater(t, func() *deflate.Inflater { return deflate.NewInflater(dictionary) })
}

type inflaterClass struct{}

func (inflaterClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Method("inflate", "data, limit, /", inflate)
	b.Method("copy", "", func(t *object.Thread, self value, _ []value) (value, error) {
		return newInflater(t, func() *deflate.Inflater { return new(*object.Self[*inflater](self).stream) })
	})
}

// inflate returns the output, how far it read, and why it stopped.
func inflate(t *object.Thread, self value, a []value) (value, error) {
	limit, limitErr := t.ToInt(a[1])
	data, dataErr := t.ToBuffer(a[0])
	if err := cmp.Or(limitErr, dataErr); err != nil {
		return object.Nil, err
	}
	out := t.NewBuilder()
	used, ending, err := object.Self[*inflater](self).stream.Expand(&t.Meter, out.AddBytes, data, limit)
	if err != nil {
		return object.Nil, err
	}
	output, err := out.Bytes()
	if err != nil {
		return object.Nil, err
	}
	return t.NewTuple(output, object.Int(used), t.NewStr(string(ending))), nil
}

func (z *inflater) Describe(s *object.Snapshot) {
	var p deflate.Progress
	if z.stream != nil {
		p = z.stream.Progress()
	}
	for _, content := range []*[]byte{&p.Window, &p.Literals, &p.Distances, &p.Lengths} {
		s.Bytes(content)
	}
	object.Numbers(s, &p.Bits)
	object.Numbers(s, &p.Literal)
	s.Counts(&p.BitCount, &p.Phase, &p.Owed, &p.Distance, &p.StoredLeft, &p.LiteralCount, &p.DistanceCount, &p.ListedCount, &p.Filled)
	s.Flags(&p.IsLast)
	if s.Texts(&p.Ending); s.IsRestoring() {
		s.Reserve(deflate.InflaterSize)
		z.stream = deflate.Resume(&p)
		s.Require(z.stream != nil)
	}
}
