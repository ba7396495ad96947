package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/capy/capy"
)

// CallText shows a call to the person who is to approve it, an argument a line. Nothing is left out,
// and each character that is invisible or that moves text is escaped, so no argument can pose as another.
func CallText(call capy.ToolCall) string {
	var b strings.Builder
	b.WriteString(call.Name + "(")
	for _, value := range call.Arguments.Positional {
		writeValue(&b, "\n    ", value)
	}
	for _, item := range call.Arguments.Keywords {
		writeValue(&b, "\n    "+escaped(item.Key)+"=", item.Value)
	}
	if len(call.Arguments.Positional)+len(call.Arguments.Keywords) > 0 {
		b.WriteByte('\n')
	}
	return b.String() + ")"
}

func escaped(value any) string {
	quoted := strconv.Quote(fmt.Sprint(value))
	return quoted[1 : len(quoted)-1]
}

// writeValue writes JSON's kinds of value as JSON does.
func writeValue(b *strings.Builder, before string, value any) {
	separator := ""
	switch b.WriteString(before); v := value.(type) {
	case nil:
		b.WriteString("null")
	case string:
		b.WriteString(strconv.Quote(v))
	case capy.Tuple:
		writeValue(b, "", []any(v))
	case []any:
		b.WriteByte('[')
		for _, item := range v {
			writeValue(b, separator, item)
			separator = ", "
		}
		b.WriteByte(']')
	case capy.Dict:
		b.WriteByte('{')
		for _, item := range v {
			writeValue(b, separator, item.Key)
			writeValue(b, ": ", item.Value)
			separator = ", "
		}
		b.WriteByte('}')
	default:
		b.WriteString(escaped(v))
	}
}
