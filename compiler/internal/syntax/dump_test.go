package syntax

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// dump writes a tree as testdata/oracle.py writes CPython's: fields in order of
// name, without the empty ones.
func dump(v reflect.Value) string {
	if v.IsZero() {
		return ""
	}
	switch v.Kind() {
	case reflect.Interface:
		return dump(v.Elem())
	case reflect.Pointer:
		return dumpNode(v)
	case reflect.Slice:
		if v.Len() == 0 {
			return ""
		}
		items := make([]string, v.Len())
		for i := range items {
			if items[i] = dump(v.Index(i)); items[i] == "" {
				items[i] = "-"
			}
		}
		return "[" + strings.Join(items, " ") + "]"
	case reflect.String:
		return v.String()
	case reflect.Bool:
		return "1"
	case reflect.Int:
		return strconv.FormatInt(v.Int(), 10)
	}
	return strconv.FormatUint(v.Uint(), 10)
}

func dumpNode(v reflect.Value) string {
	node := v.Elem()
	head := strings.ToLower(node.Type().Name())
	switch n := v.Interface().(type) {
	case *WithItem, *Comprehension, *MatchCase: // CPython gives these no position
	case Node:
		head += fmt.Sprintf("@%d:%d", n.Pos().Start, n.Pos().End)
	}
	switch n := v.Interface().(type) {
	case *Constant:
		return "(" + head + " " + dumpConstant(n) + ")"
	case *MatchSingleton:
		return "(" + head + " " + dumpConstant(n.Value) + ")"
	}
	var fields []string
	for i := range node.NumField() {
		if name := node.Type().Field(i).Name; name != "Span" {
			if text := dump(node.Field(i)); text != "" {
				fields = append(fields, " "+strings.ToLower(name)+"="+text)
			}
		}
	}
	slices.Sort(fields)
	return "(" + head + strings.Join(fields, "") + ")"
}

func dumpConstant(c *Constant) string {
	switch c.Kind {
	case EllipsisConst:
		return "Ellipsis"
	case IntConst:
		return strconv.FormatInt(c.Int, 16)
	case BigIntConst:
		return c.Big.Text(16)
	case FloatConst:
		return fmt.Sprintf("f%016x", math.Float64bits(c.Float))
	case ImagConst:
		return fmt.Sprintf("j%016x", math.Float64bits(c.Float))
	case StrConst:
		return fmt.Sprintf("s%x", c.Str)
	case BytesConst:
		return fmt.Sprintf("b%x", c.Str)
	}
	return describeConstant(c)
}
