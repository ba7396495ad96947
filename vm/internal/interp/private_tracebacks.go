package interp

import (
	"math"

	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/internal/traceback"
)

// definePrivateTracebacks lets libraries use the printer that reports a run's error.
func definePrivateTracebacks(b *object.ModuleBuilder) {
	b.Function("format_exception", "error, trace, limit, chain, /", func(t *object.Thread, _ value, a []value) (value, error) {
		e, err := exceptionArg(t, a[0])
		if err != nil {
			return object.Nil, err
		}
		trace, limit, err := traceArgs(t, a[1], a[2])
		if err != nil {
			return object.Nil, err
		}
		chains, err := t.Truth(a[3])
		if err != nil {
			return object.Nil, err
		}
		return listOfPieces(t, traceback.Pieces(t, e, traceback.Request{Trace: trace, Limit: limit, OmitsChain: !chains}))
	})
	b.Function("format_summary", "error, /", func(t *object.Thread, _ value, a []value) (value, error) {
		e, err := exceptionArg(t, a[0])
		if err != nil {
			return object.Nil, err
		}
		return listOfPieces(t, traceback.SummaryPieces(t, e))
	})
	b.Function("traceback_entries", "trace, limit, /", tracebackEntries)
}

func exceptionArg(t *object.Thread, v value) (*object.Exception, error) {
	if e := v.AsException(); e != nil {
		return e, nil
	}
	return nil, t.TypeErrorf("Exception expected for value, %s found", v.TypeName())
}

func traceArgs(t *object.Thread, traceValue, limitValue value) (trace *object.Trace, limit int, err error) {
	trace, isTrace := traceValue.Object().(*object.Trace)
	switch count, isInt := limitValue.AsInt64(); {
	case !isTrace && !traceValue.IsNone():
		return nil, 0, t.TypeErrorf("expected a traceback or None, not %s", traceValue.TypeName())
	case limitValue.IsNone():
		return trace, math.MaxInt, nil
	case isInt:
		return trace, int(count), nil
	}
	return nil, 0, t.TypeErrorf("limit must be an integer or None, not %s", limitValue.TypeName())
}

func listOfPieces(t *object.Thread, pieces []string) (value, error) {
	list := t.NewList()
	for _, piece := range pieces {
		t.Spend(len(piece))
		if err := list.Append(t, t.NewStr(piece)); err != nil {
			return object.Nil, err
		}
	}
	return list.Value(), t.Tick(1)
}

func tracebackEntries(t *object.Thread, _ value, a []value) (value, error) {
	trace, limit, err := traceArgs(t, a[0], a[1])
	if err != nil {
		return object.Nil, err
	}
	entries := t.NewList()
	for frame := traceback.Limited(t, trace, limit); frame != nil; frame = frame.Next {
		e := traceback.Describe(frame)
		t.Spend(len(e.Excerpt))
		if err := t.TickBytes(2 * len(frame.Program.Source)); err != nil {
			return object.Nil, err
		}
		row := t.NewTuple(t.NewStr(frame.Program.Filename), t.NewStr(frame.Code.Name), t.NewStr(e.Text), t.NewStr(e.Excerpt),
			object.Int(e.Line), object.Int(e.Column), object.Int(e.EndLine), object.Int(e.EndColumn))
		if err := entries.Append(t, row); err != nil {
			return object.Nil, err
		}
	}
	return entries.Value(), nil
}
