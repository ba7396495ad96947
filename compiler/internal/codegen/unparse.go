package codegen

import (
	"strconv"
	"strings"

	"github.com/capy/capy/compiler/internal/syntax"
)

// unparse returns an expression as text. The forms that types are written in
// get CPython's spacing and quotes, and any other part stays as it is written.
func (g *Generator) unparse(e syntax.Expr) string {
	if name, ok := e.(*syntax.Name); ok {
		return name.ID
	}
	w := unparser{Generator: g}
	w.write(e, anyOperand)
	return w.text.String()
}

// position says what may stand somewhere without parentheses.
type position uint8

const (
	anyOperand position = iota
	unionOperand
	atomOperand
)

type unparser struct {
	*Generator
	text strings.Builder
}

func (w *unparser) write(e syntax.Expr, at position) {
	switch e := e.(type) {
	case *syntax.Name:
		w.text.WriteString(e.ID)
	case *syntax.Constant:
		w.text.WriteString(w.literalText(e))
	case *syntax.Attribute:
		w.write(e.Value, atomOperand)
		w.text.WriteString("." + e.Attr)
	case *syntax.Starred:
		w.text.WriteString("*")
		w.write(e.Value, unionOperand)
	case *syntax.List:
		w.items("[", e.Elts, "]")
	case *syntax.Tuple:
		w.tuple("(", e, ")")
	case *syntax.Subscript:
		w.write(e.Value, atomOperand)
		if tuple, ok := e.Slice.(*syntax.Tuple); ok && len(tuple.Elts) > 0 {
			w.tuple("[", tuple, "]")
		} else {
			w.items("[", []syntax.Expr{e.Slice}, "]")
		}
	case *syntax.Call:
		w.call(e)
	default:
		w.operation(e, at)
	}
}

func (w *unparser) operation(e syntax.Expr, at position) {
	union, isUnion := e.(*syntax.BinOp)
	isUnion = isUnion && union.Op == syntax.BitOr
	if at == atomOperand || at == unionOperand && !isUnion {
		w.text.WriteString("(")
		defer w.text.WriteString(")")
	}
	if !isUnion {
		w.text.WriteString(w.job.Text(e.Pos()))
		return
	}
	w.write(union.Left, unionOperand)
	w.text.WriteString(" | ")
	w.write(union.Right, atomOperand)
}

func (w *unparser) items(open string, items []syntax.Expr, end string) {
	w.text.WriteString(open)
	for i, e := range items {
		if i > 0 {
			w.text.WriteString(", ")
		}
		w.write(e, anyOperand)
	}
	w.text.WriteString(end)
}

func (w *unparser) tuple(open string, e *syntax.Tuple, end string) {
	if len(e.Elts) == 1 {
		end = "," + end
	}
	w.items(open, e.Elts, end)
}

func (w *unparser) call(e *syntax.Call) {
	w.write(e.Func, atomOperand)
	w.items("(", e.Args, "")
	for i, k := range e.Keywords {
		if i+len(e.Args) > 0 {
			w.text.WriteString(", ")
		}
		if k.Arg == "" {
			w.text.WriteString("**")
		} else {
			w.text.WriteString(k.Arg + "=")
		}
		w.write(k.Value, anyOperand)
	}
	w.text.WriteString(")")
}

// literalText shows an integer or a string without escapes as repr does, and any other literal as it is written.
func (g *Generator) literalText(e *syntax.Constant) string {
	if e.Kind == syntax.IntConst {
		return strconv.FormatInt(e.Int, 10)
	}
	if e.Kind == syntax.StrConst {
		if quoted := strconv.Quote(e.Str); len(quoted) == len(e.Str)+2 && strings.Contains(e.Str, "'") {
			return quoted
		} else if len(quoted) == len(e.Str)+2+strings.Count(e.Str, `"`) && !strings.Contains(e.Str, "'") {
			return "'" + e.Str + "'"
		}
	}
	return g.job.Text(e.Span)
}
