package re

import (
	"cmp"
	"strings"

	"github.com/capy/capy/vm/internal/algo/regex"
	"github.com/capy/capy/vm/internal/object"
)

// template is a parsed replacement.
type template struct {
	object.Header
	source  string
	isBytes bool
	pieces  []regex.Piece
}

func (*template) Type() *object.Type { return object.ObjectType }

func (r *template) Walk(w *object.Walker) { w.Bytes(r.size()) }

func (r *template) size() int { return 64 + 2*len(r.source) + cap(r.pieces)*regex.PieceSize }

// parseTemplate returns a held template, which the pattern keeps for the next call.
func (p *pattern) parseTemplate(t *object.Thread, repl object.Value) (*template, error) {
	source, isBytes, err := textOf(t, repl)
	if err != nil {
		return nil, err
	}
	if r := p.template; r == nil || r.isBytes != isBytes || r.source != source {
		if err := t.Reserve(2 * len(source)); err != nil {
			return nil, err
		}
		r = &template{source: strings.Clone(source), isBytes: isBytes}
		if !strings.Contains(source, `\`) {
			r.pieces = []regex.Piece{{Text: r.source, Group: -1}}
		} else if r.pieces, err = p.prog.ParseTemplate(&t.Meter, source, isBytes); err != nil {
			return nil, raise(t, err, repl)
		}
		p.template = r
		t.Charge(r.size() - 2*len(source))
	}
	t.Hold(object.Ref(p.template))
	return p.template, t.TickBytes(len(source))
}

func (r *template) write(t *object.Thread, b *object.Builder, s subject, spans []int) error {
	for _, piece := range r.pieces {
		start := b.Len()
		b.Add(piece.Text)
		if piece.Group >= 0 {
			b.Add(s.view(spans[2*piece.Group], spans[2*piece.Group+1]))
		}
		if err := cmp.Or(b.Err(), t.TickBytes(32+b.Len()-start)); err != nil {
			return err
		}
	}
	return nil
}

func expand(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	m := object.Self[*match](self)
	r, err := m.pattern.parseTemplate(t, a[0])
	if err != nil {
		return object.Nil, err
	}
	if r.isBytes != m.pattern.prog.IsBytes() && len(r.pieces) > 1 {
		return object.Nil, wrongPiece(t, 0, a[0], !r.isBytes)
	}
	b := t.NewBuilder()
	if err := r.write(t, &b, m.subject, m.spans); err != nil {
		return object.Nil, err
	}
	return b.StrOrBytes(r.isBytes)
}

// wrongPiece is the error that CPython meets in joining the pieces of a result.
func wrongPiece(t *object.Thread, index int, piece object.Value, wantBytes bool) error {
	if wantBytes {
		return t.TypeErrorf("sequence item %d: expected a bytes-like object, %s found", index, piece.TypeName())
	}
	return t.TypeErrorf("sequence item %d: expected str instance, %s found", index, piece.TypeName())
}

const maxPresize = 1 << 20

// substitution is one call of sub.
type substitution struct {
	cursor
	repl     object.Value
	template *template // nil if repl is a function
	out      object.Builder
	copied   int // the offset up to which the subject is dealt with
	pieces   int
}

func (p *pattern) substitute(t *object.Thread, repl, value, countArg object.Value, withCount bool) (object.Value, error) {
	limit, err := toLimit(t, countArg)
	if err != nil {
		return object.Nil, err
	}
	s := substitution{repl: repl}
	if !repl.IsCallable() {
		if s.template, err = p.parseTemplate(t, repl); err != nil {
			return object.Nil, err
		}
	}
	if err := s.open(t, p, value, object.Nil, object.Nil); err != nil {
		return object.Nil, err
	}
	result, count, err := s.run(t, limit)
	if err != nil || !withCount {
		return result, err
	}
	return t.NewTuple(result, object.Int(count)), nil
}

func (s *substitution) run(t *object.Thread, limit int) (result object.Value, count int, err error) {
	s.out = t.NewBuilder()
	defer s.out.Close()
	for ; count < limit; count++ {
		spans, err := s.next(t, regex.Search)
		if spans == nil && err == nil {
			break
		}
		if err == nil {
			err = s.replace(t, spans)
		}
		if err != nil {
			return object.Nil, 0, err
		}
	}
	if count == 0 {
		return s.slice(t, 0, s.end), 0, nil
	}
	s.out.Add(s.view(s.copied, s.end))
	result, err = s.out.StrOrBytes(s.str == nil)
	return result, count, err
}

func (s *substitution) replace(t *object.Thread, spans []int) error {
	if s.out.Len() == 0 {
		s.out.Grow(min(s.end, maxPresize)) // most results are about as long as their subject
	}
	if spans[0] > s.copied {
		s.out.Add(s.view(s.copied, spans[0]))
		s.pieces++
	}
	s.copied = spans[1]
	isBytes := s.str == nil
	if s.template != nil {
		if s.template.isBytes != isBytes {
			return wrongPiece(t, s.pieces, s.repl, isBytes)
		}
		return s.template.write(t, &s.out, s.subject, spans)
	}
	piece, err := t.Call(s.repl, s.newMatch(t, spans))
	if err != nil || piece.IsNone() {
		return err
	}
	var content string
	if str := piece.AsStr(); str != nil && !isBytes {
		content = str.String()
	} else if data, ok := piece.AsBuffer(); ok && isBytes {
		content = data
	} else {
		return wrongPiece(t, s.pieces, piece, isBytes)
	}
	s.out.Add(content)
	s.pieces++
	return cmp.Or(s.out.Err(), t.TickBytes(len(content)))
}
