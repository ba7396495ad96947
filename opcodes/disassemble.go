package opcodes

import (
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/capy/capy/internal/clip"
)

// maxShown is about the most bytes shown of one name, constant or signature.
const maxShown = 120

// Disassemble writes a listing of p for people to read. Its layout may change.
// A program that does not verify is an error.
func Disassemble(w io.Writer, p *Program) error {
	if err := Verify(p); err != nil {
		return err
	}
	var lineEnds []int32
	for i := range len(p.Source) {
		if p.Source[i] == '\n' {
			lineEnds = append(lineEnds, int32(i))
		}
	}
	for i := range p.Codes {
		if _, err := w.Write(p.listing(i, lineEnds)); err != nil {
			return err
		}
	}
	return nil
}

func (p *Program) listing(index int, lineEnds []int32) (out []byte) {
	c := &p.Codes[index]
	if index > 0 {
		out = append(out, '\n')
	}
	out = fmt.Appendf(out, "code %d: %s%s\n", index, c.QualifiedName, c.Flags.describe())
	if len(c.Locals) > 0 {
		out = fmt.Appendf(out, "  locals: %s (parameters %d, free %d)\n", strings.Join(c.Locals, ", "), c.Parameters(), c.FreeCount)
	}
	marks := make([]string, len(c.Instructions))
	for _, in := range c.Instructions {
		if in.Op().Jumps() {
			marks[in.Arg()] = ">"
		}
	}
	for _, h := range c.Handlers {
		marks[h.Target] = "!"
	}
	previous := -1
	for pc, in := range c.Instructions {
		line := ""
		if len(c.Spans) > 0 && c.Spans[pc] != (Span{}) {
			if n, _ := slices.BinarySearch(lineEnds, c.Spans[pc].Start); n != previous {
				previous, line = n, strconv.Itoa(n+1)
			}
		}
		row := fmt.Sprintf("%5s %1s%5d  %-21s%s", line, marks[pc], pc, in.Op(), p.describeOperand(c, in))
		out = append(append(out, strings.TrimRight(row, " ")...), '\n')
	}
	for _, h := range c.Handlers {
		out = fmt.Appendf(out, "  handler: %d to %d -> %d, depth %d\n", h.Start, h.End, h.Target, h.Depth)
	}
	return out
}

func (f Flags) describe() string {
	var set []string
	for i, name := range [...]string{
		"*args", "**kwargs", "generator", "coroutine", "method", "class body", "doc", "defaults", "keyword defaults", "annotator",
	} {
		if f&(1<<i) != 0 {
			set = append(set, name)
		}
	}
	if set == nil {
		return ""
	}
	return " [" + strings.Join(set, ", ") + "]"
}

func (p *Program) describeOperand(c *Code, in Instruction) string {
	if table[in.Op()].operand == noOperand {
		return ""
	}
	if meaning := p.meaning(c, in); meaning != "" {
		return fmt.Sprintf("%d (%s)", in.Arg(), shortened(meaning))
	}
	return strconv.Itoa(in.Arg())
}

func (p *Program) meaning(c *Code, in Instruction) string {
	arg := in.Arg()
	switch table[in.Op()].operand {
	case constIndex:
		return string(p.appendConst(nil, arg))
	case localIndex:
		return c.Locals[arg]
	case nameIndex:
		return p.Names[arg]
	case codeIndex:
		return p.Codes[arg].QualifiedName
	case signatureIndex:
		return p.describeSignature(arg)
	case unaryOperand:
		return UnaryOp(arg).String()
	case binaryOperand:
		return BinaryOp(arg).String()
	case compareOperand:
		return CompareOp(arg).String()
	case formatOperand:
		return [...]string{"", "!s", "!r", "!a"}[arg%FormatWithSpec] + when(arg&FormatWithSpec, ":spec")
	case starOperand:
		before, after := StarTargets(arg)
		return fmt.Sprintf("%d before, %d after", before, after)
	case callOperand:
		return fmt.Sprintf("%d positional%s", arg>>1, when(arg&CallMethod, ", method"))
	case keywordCallOperand:
		return p.describeSignature(arg>>1) + when(arg&CallMethod, ", method")
	case unpackedCallOperand:
		return "*args" + when(arg&CallWithKeywords, ", **kwargs") + when(arg&CallMethod, ", method")
	case awaitOperand:
		return [...]string{"", "enter", "exit", "next"}[arg]
	case flagOperand:
		return when(arg, "async")
	case importOperand:
		return [...]string{"top of ", "", "from "}[arg&3] + p.Names[arg>>2]
	case intrinsicOperand:
		return IntrinsicOp(arg).String()
	}
	return ""
}

func when(flag int, text string) string {
	if flag == 0 {
		return ""
	}
	return text
}

func shortened(text string) string { return clip.Excerpt(text, maxShown) }

func (p *Program) describeSignature(index int) string {
	signature := &p.Signatures[index]
	text := strconv.Itoa(signature.Positional) + " positional"
	for _, name := range signature.Keywords {
		if len(text) > maxShown {
			break
		}
		text += ", " + shortened(p.Names[name]) + "="
	}
	return text
}

// appendConst stops once it has more than is shown, since constants that share items can be vast.
func (p *Program) appendConst(out []byte, index int) []byte {
	switch c := &p.Consts[index]; c.Kind {
	case ConstEllipsis:
		return append(out, "Ellipsis"...)
	case ConstBool:
		return append(out, [...]string{"False", "True"}[c.Int&1]...)
	case ConstInt:
		return strconv.AppendInt(out, c.Int, 10)
	case ConstBigInt:
		if len(c.Text) > maxShown {
			return fmt.Appendf(out, "an integer of %d bytes", len(c.Text))
		}
		n := new(big.Int).SetBytes([]byte(c.Text))
		return n.Mul(n, big.NewInt(c.Int)).Append(out, 10)
	case ConstFloat:
		text := strconv.FormatFloat(math.Float64frombits(uint64(c.Int)), 'g', -1, 64)
		if !strings.ContainsAny(text, ".eIN") {
			text += ".0"
		}
		return append(out, text...)
	case ConstImaginary:
		return fmt.Appendf(out, "%gj", math.Float64frombits(uint64(c.Int)))
	case ConstStr:
		return strconv.AppendQuote(out, shortened(c.Text))
	case ConstBytes:
		return strconv.AppendQuoteToASCII(append(out, 'b'), shortened(c.Text))
	case ConstTuple:
		if out = p.appendItems(append(out, '('), c.Items); len(c.Items) == 1 {
			out = append(out, ',')
		}
		return append(out, ')')
	case ConstFrozenSet:
		return append(p.appendItems(append(out, "frozenset({"...), c.Items), "})"...)
	}
	return append(out, "None"...)
}

func (p *Program) appendItems(out []byte, items []int32) []byte {
	for i := 0; i < len(items) && len(out) <= maxShown; i++ {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = p.appendConst(out, int(items[i]))
	}
	return out
}
