package serve

import (
	"encoding/base64"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/capy/capy"
	"github.com/capy/capy/internal/jsontext"
	"github.com/capy/capy/vm/live"
)

// tagKey marks an object that stands for a value which JSON lacks.
const tagKey = "$"

// maxPlainInt is the largest integer that every JSON reader holds exactly.
const maxPlainInt = 1<<53 - 1

const (
	dateLayout  = "2006-01-02"
	clockLayout = "15:04:05.000000"
	zoneLayout  = "-07:00:00"
)

// appendValue appends the wire form of a value that came from a script.
func appendValue(dst []byte, value any) []byte {
	switch v := value.(type) {
	case bool:
		return strconv.AppendBool(dst, v)
	case int64:
		if v < -maxPlainInt || v > maxPlainInt {
			return appendTagged(dst, "int", strconv.FormatInt(v, 16))
		}
		return strconv.AppendInt(dst, v, 10)
	case float64:
		return appendFloat(dst, v)
	case string:
		return jsontext.AppendString(dst, v)
	case []any:
		return appendList(dst, v)
	case capy.Dict:
		return appendDict(dst, v)
	case nil:
		return append(dst, "null"...)
	}
	tag, content := tagOf(value)
	dst = appendTagged(dst, tag, content)
	opaque, _ := value.(capy.Opaque)
	if opaque.HasStr {
		dst = addMember(dst, "str", opaque.Str)
	}
	if opaque.Fields != nil {
		dst = addMember(dst, "fields", *opaque.Fields)
	}
	return dst
}

// addMember adds a member to the object that dst ends with.
func addMember(dst []byte, name string, value any) []byte {
	return append(appendValue(append(dst[:len(dst)-1], `,"`+name+`":`...), value), '}')
}

// tagOf returns the tag and the content of a value that JSON lacks.
func tagOf(value any) (tag string, content any) {
	switch v := value.(type) {
	case *big.Int:
		return "int", v.Text(16)
	case complex128:
		return "complex", []any{real(v), imag(v)}
	case []byte:
		return "bytes", base64.StdEncoding.EncodeToString(v)
	case capy.Tuple:
		return "tuple", []any(v)
	case capy.Set:
		return "set", []any(v)
	case capy.FrozenSet:
		return "frozenset", []any(v)
	case capy.Decimal:
		return "decimal", string(v)
	case capy.Date:
		return "date", v.Format(dateLayout)
	case capy.NaiveTime:
		return "datetime", v.Format(dateLayout + "T" + clockLayout)
	case time.Time:
		return "datetime", v.Format(dateLayout+"T"+clockLayout) + offsetOf(v)
	case capy.TimeOfDay:
		if v.Aware {
			return "time", v.Format(clockLayout) + offsetOf(v.Time)
		}
		return "time", v.Format(clockLayout)
	case time.Duration:
		return "timedelta", v.Microseconds()
	case *capy.Object:
		return "handle", []any{v.Value()}
	case live.Instance:
		if v.Fields != nil {
			return "live", []any{referenceTo(v.Class), v.Ref, nil, v.Fields, listOf(v.Changed)}
		}
		return "live", []any{referenceTo(v.Class), v.Ref, v.Value}
	case *live.Class:
		return "class", referenceTo(v)
	case live.Typed:
		return "typed", append([]any{v.Class}, v.Args...)
	case *live.Lent:
		return "lent", []any{v.ID, v.Class, v.Name, listOf(v.Special), listOf(v.Fields)}
	case *live.Error:
		return "exception", []any{referenceTo(v.Class), v.Message, nil, nil, v.Lent}
	case live.NotImplemented:
		return "not_implemented", nil
	}
	opaque, _ := value.(capy.Opaque)
	return "opaque", []any{opaque.Type, opaque.Repr}
}

func offsetOf(t time.Time) string { return strings.TrimSuffix(t.Format(zoneLayout), ":00") }

func appendTagged(dst []byte, tag string, content any) []byte {
	dst = append(append(append(dst, `{"`+tagKey+`":"`...), tag...), `","v":`...)
	return append(appendValue(dst, content), '}')
}

func appendFloat(dst []byte, f float64) []byte {
	text := strconv.FormatFloat(f, 'g', -1, 64)
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return appendTagged(dst, "float", strings.ToLower(strings.TrimPrefix(text, "+")))
	case !strings.ContainsAny(text, ".e"):
		text += ".0"
	}
	return append(dst, text...)
}

func appendList(dst []byte, items []any) []byte {
	dst = append(dst, '[')
	for i, item := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendValue(dst, item)
	}
	return append(dst, ']')
}

func appendDict(dst []byte, dict capy.Dict) []byte {
	for _, item := range dict {
		if key, ok := item.Key.(string); !ok || key == tagKey {
			return appendTagged(dst, "dict", pairsOf(dict))
		}
	}
	dst = append(dst, '{')
	for i, item := range dict {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendValue(append(appendValue(dst, item.Key), ':'), item.Value)
	}
	return append(dst, '}')
}

func pairsOf(dict capy.Dict) []any {
	pairs := make([]any, len(dict))
	for i, item := range dict {
		pairs[i] = []any{item.Key, item.Value}
	}
	return pairs
}
