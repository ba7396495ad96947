package interp

import (
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// Source returns the text of the def or lambda that made fn, or "" if its program has none.
func (fn *Function) Source(t *object.Thread) string {
	public := fn.unit.program.public
	for i := range public.Codes {
		outer := &public.Codes[i]
		t.Spend(len(outer.Spans))
		for pc, span := range outer.Spans {
			in := outer.Instructions[pc]
			if in.Op() == opcodes.MakeFunction && &public.Codes[in.Arg()] == fn.code.public && span.Start <= span.End && int(span.End) <= len(public.Source) {
				return public.Source[max(span.Start, 0):max(span.End, 0)]
			}
		}
	}
	return ""
}
