package repl

import (
	"os"
	"strings"
)

const maxHistory = 1000

// history is the lines typed, oldest first. The prompt works without its file, so errors are ignored.
type history struct {
	path  string
	lines []string
}

func loadHistory(path string) *history {
	data, _ := os.ReadFile(path)
	lines := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	h := &history{path: path, lines: lines[max(len(lines)-maxHistory, 0):]}
	if len(lines) > 2*maxHistory {
		_ = os.WriteFile(path, []byte(strings.Join(h.lines, "\n")+"\n"), 0o600)
	}
	return h
}

// Add does nothing, since term calls it for an interrupted line too.
func (h *history) Add(string) {}

func (h *history) Len() int { return len(h.lines) }

func (h *history) At(age int) string { return h.lines[len(h.lines)-1-age] }

func (h *history) keep(line string) {
	if strings.TrimSpace(line) == "" || h.Len() > 0 && h.At(0) == line {
		return
	}
	h.lines = append(h.lines, line)
	if file, err := os.OpenFile(h.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		_, _ = file.WriteString(line + "\n")
		_ = file.Close()
	}
}
