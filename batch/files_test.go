package batch_test

import (
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/capy/capy/batch"
	"github.com/capy/capy/internal/input"
)

func zipped(text string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func inUTF16(order binary.AppendByteOrder, text string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		out = order.AppendUint16(out, unit)
	}
	return string(out)
}

func rowOptions(t *testing.T) batch.Options {
	t.Helper()
	program, err := newRuntime().Compile(t.Context(), "rows.py", "[a, b]")
	if err != nil {
		t.Fatal(err)
	}
	return batch.Options{Program: program}
}

func TestFilesAsTheyCome(t *testing.T) {
	const first, second = `{"a": "1", "b": "é😀"}`, `{"a": "x,\"]};", "b": ""}`
	options := rowOptions(t)
	want, summary, _ := output(t, first+"\n"+second+"\n", options)
	if summary.OK != 2 || !strings.Contains(want, `["1","é😀"]`) {
		t.Fatal(want)
	}
	for _, clean := range []string{
		first + "\n\n \n" + second + "\n",
		"[" + first + "," + second + "]\n",
		"\n[\n  " + first + ",\n  " + second + "\n]\n[]\n",
		"{\n  " + first[1:] + "\n{\n  " + second[1:] + "\n",
		"a,b\n1,é😀\n\n,\n\"x,\"\"]};\",\n",
		"a, b\n1, é😀\n\"x,\"\"]};\", \"\"\n",
		"a; b;\n1;é😀;\n\"x,\"\"]};\";;\n",
		"\ta\tb\n0\t1\té😀\n1\t\"x,\"\"]};\"\t\n",
		"sep=:\na:b\n1:é😀\n\"x,\"\"]};\":\n",
	} {
		crlf := strings.ReplaceAll(clean, "\n", "\r\n")
		for _, file := range []string{
			clean, crlf, strings.ReplaceAll(clean, "\n", "\r"), strings.TrimSuffix(clean, "\n"), "\uFEFF" + clean,
			zipped(clean[:9]) + zipped(clean[9:]), inUTF16(binary.BigEndian, clean), zipped(inUTF16(binary.LittleEndian, "\uFEFF"+crlf)),
		} {
			for _, reader := range []io.Reader{strings.NewReader(file), iotest.OneByteReader(strings.NewReader(file))} {
				var out strings.Builder
				_, err := batch.Run(t.Context(), newRuntime(), reader, &out, options)
				if got := durations.ReplaceAllString(out.String(), ""); got != want || err != nil {
					t.Errorf("%q gives\n%s%v", file, got, err)
				}
			}
			if count, err := input.Count(t.Context(), strings.NewReader(file), input.Format{JSON: true, CSV: true}); count != 2 || err != nil {
				t.Errorf("%q counts %d, %v", file, count, err)
			}
		}
	}
}

func TestFaultsInFilesAreNamed(t *testing.T) {
	const row = `{"a": 1, "b": 2}`
	for file, want := range map[string]string{
		zipped(row)[:25]:              "gzip data is damaged",
		"PK\x03\x04":                  "zip archive",
		"[" + row + ",\n" + row:       "line 2: the input ends before the array's ']'",
		"[" + row + "\n" + row + "]":  "line 2: found '{' where the array needs a comma",
		"[" + row + `, {"a": "]`:      "ends inside the JSON value",
		"[" + row + "]\n" + row:       "line 2: found '{' after the end",
		"[" + row + ", 1]":            "line 1: a row must be a JSON object",
		"[1]\n" + row:                 "line 1: a row must be a JSON object",
		"a,b\n1,2\n1,2,3":             "line 3: the row has 3 cells, and the header has 2",
		"a,b\n1":                      "line 2: the row has 1 cells",
		"a,b\n\"1,2\n3,4":             "line 2: a quoted cell is not closed",
		"a,b\n\xE9,2":                 "line 2: the text is not UTF-8",
		"a,a\n1,2":                    `two columns named "a"`,
		"a,b;c\n1,2;3":                "say which is the delimiter",
		"Sales in May\na,b\n1,2":      "must start with a header",
		"a,b\n1,2\na,b\n3,4":          "line 3: the row repeats the header",
		"a,b\n\"" + longText() + "\"": "longer than 64 MiB",
	} {
		if got, _, err := output(t, file, rowOptions(t)); !strings.Contains(fmt.Sprint(got, err), want) {
			t.Errorf("%.50q: want %s, got %s%v", file, want, got, err)
		}
	}
}

func longText() string { return strings.Repeat("x", 65<<20) }
