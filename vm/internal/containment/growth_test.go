package containment

import (
	"fmt"
	"testing"

	"github.com/capy/capy"
)

// TestLibraryWorkIsLinear runs each program at two sizes, and compares the operations charged.
func TestLibraryWorkIsLinear(t *testing.T) {
	const (
		text    = "f = io.StringIO('é' * 3 * n)\nfor i in range(n): "
		lines   = "f = io.StringIO('éé\\n' * n)\n"
		wrapped = "f = io.TextIOWrapper(io.BytesIO(('é' * 20 + '\\n').encode() * n), 'utf-8')\n"
		sniff   = "try: csv.Sniffer().sniff(%s)\nexcept csv.Error: pass"
	)
	for name, program := range map[string]string{
		"overwriting with narrower characters": text + "f.seek(i); f.write('a')",
		"overwriting with wider characters":    text + "f.seek(i * 7919 % n); f.write('😀')",
		"reading here and there":               text + "f.seek(i * 7919 % n); f.read(1)",
		"seeking to the middle and the end":    text + "f.seek(n); f.seek(0, 2); f.tell()",
		"truncating":                           text + "f.seek(0); f.truncate(3 * n - i)",
		"readline with a large limit":          lines + "while f.readline(n): pass",
		"BytesIO":                              "f = io.BytesIO(b'a\\n' * n)\nfor i in range(n): f.seek(i); f.write(b'b'); f.readline(n); f.truncate(2 * n - i // 2)",
		"a wrapper's tell":                     wrapped + "while f.readline(): f.tell()",
		"a wrapper's readline with a limit":    wrapped + "while f.readline(n): pass",
		"a wrapper's seek":                     wrapped + "for i in range(n // 10): f.seek(41 * i); f.readline()",
		"a buffer's tell":                      "f = io.BufferedReader(io.BytesIO(b'abcd\\n' * n))\nwhile f.readline(): f.tell()",
		"sniffing one quoted column":           fmt.Sprintf(sniff, `'"some text"\n' * n, ';,'`),
		"sniffing quotes that never close":     fmt.Sprintf(sniff, `',"a' * n`),
		"sniffing empty fields":                fmt.Sprintf(sniff, `',""a' * n`),
		"sniffing a run of quotes":             fmt.Sprintf(sniff, `',"a",' + '"' * n`),
		"sniffing a run of spaces":             fmt.Sprintf(sniff, `' "a" ' + ' ' * n`),
		"sniffing a run of delimiters":         fmt.Sprintf(sniff, `',"a",' + ', ' * n`),
	} {
		t.Run(name, func(t *testing.T) {
			limits := capy.DefaultLimits()
			limits.Timeout, limits.MaxOps = 0, 200_000_000
			operations := func(n int) int64 {
				source := fmt.Sprintf("import csv, io\nn = %d\n%s", n, program)
				result, err := newRuntime(t, capy.Config{Limits: &limits}).RunSource(t.Context(), source, capy.Options{Value: capy.NoValue})
				if err != nil {
					t.Fatal(err)
				}
				return result.Ops
			}
			if small, large := operations(2000), operations(16000); large > 12*small {
				t.Errorf("eight times the size took %d operations in place of %d", large, small)
			}
		})
	}
}
