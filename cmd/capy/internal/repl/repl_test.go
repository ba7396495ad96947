package repl

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/capy/capy"
)

// script is a terminal on which keys have been typed. It keeps only what is written outside the editor.
type script struct {
	io.Reader
	screen    strings.Builder
	isEditing bool
}

func (s *script) Write(p []byte) (int, error) {
	if s.isEditing {
		return len(p), nil
	}
	return s.screen.Write(p)
}

func (s *script) MakeRaw() (func(), error) {
	s.isEditing = true
	return func() { s.isEditing = false }, nil
}

func (*script) Size() (int, int, error) { return 80, 24, nil }

func play(t *testing.T, config Config, keys string) string {
	t.Helper()
	interrupts := make(chan os.Signal, 1)
	runtime, err := capy.New(capy.Config{Tools: []capy.Tool{{Name: "interrupt", Func: func() { interrupts <- os.Interrupt }}}})
	if err != nil {
		t.Fatal(err)
	}
	terminal := &script{Reader: iotest.OneByteReader(strings.NewReader(keys))}
	config.Terminal, config.Interrupts = terminal, interrupts
	if err := Run(t.Context(), runtime, config); err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(terminal.screen.String())
}

func TestSessions(t *testing.T) {
	for keys, want := range map[string]string{
		"x = 20\rx + 1\rNone\ry = 1; y\r'a;b'\r":                                         "21\n1\n'a;b'",
		"def f():\r\treturn (1,\r\r2)\r\rf()\r":                                          "(1, 2)",
		"import asyncio\rx = await asyncio.sleep(0, 1)\rawait asyncio.sleep(0, x + 1)\r": "2",
		"async def f(): yield 3\r\rasync for x in f():\r\tprint(x)\r\r":                  "3",
		"if 0: print(1)\relse: print(2)\r\r":                                             "2",
		"try:\r\t1 / 0\rexcept Exception:\r\tprint(3)\r\r":                               "3",
		"@staticmethod\rdef f(): return 4\r\rf()\r":                                      "4",
		"match 1:\r\tcase 1: print(5)\r\tcase _: 0\r\rmatch = 6\rmatch\r":                "5\n6",
		"'''a\r\rb'''\r1 + \\\r2\r":                                                      "'a\\n\\nb'\n3",
		"\x1b[200~def f():\r  a = 7\r\r  return a\rf()\x1b[201~\r\r":                     "7",
		"if 1:\r\tprint(0)\x038\r":                                                       "KeyboardInterrupt\n8",
		"apple = 'a'\rapp\t.upp\t()\rimport statis\t\r":                                  "'A'",
		"input()\rtyped\n":        "'typed'",
		"9\r\x1b[A\rexit()\r10\r": "9\n9",
	} {
		if got := play(t, Config{}, keys); got != want {
			t.Errorf("%q gave %q, want %q", keys, got, want)
		}
	}
}

func TestInterruptKeepsTheState(t *testing.T) {
	got := play(t, Config{}, "x = 5\rif 1:\r\tinterrupt()\r\twhile True: pass\r\rx\r")
	if !strings.HasSuffix(got, "\nKeyboardInterrupt\n5") {
		t.Error(got)
	}
}

func TestColour(t *testing.T) {
	for _, colour := range []bool{false, true} {
		got := play(t, Config{Colour: colour}, "raise ValueError('\\x1b[2J')\r")
		if strings.Contains(got, "\x1b") != colour || !strings.Contains(got, `: \x1b[2J`) {
			t.Errorf("colour %v: %q", colour, got)
		}
	}
}

func TestHistoryOutlastsTheSession(t *testing.T) {
	config := Config{HistoryFile: filepath.Join(t.TempDir(), "history")}
	play(t, config, "6 * 7\rdropped\x03")
	if got := play(t, config, "\x1b[A\r"); got != "42" {
		t.Error(got)
	}
}
