package suite

import (
	"os"
	"strings"
)

// Operation is one everyday line of Python.
type Operation struct {
	Group, Text string
	// Source repeats the line in a function, as many times as the input "rounds" says.
	Source string
}

// Operations returns those of a file whose first block sets their variables, and whose others are the groups.
func Operations(path string) (operations []Operation, err error) {
	text, err := os.ReadFile(path)
	blocks := strings.Split(strings.TrimSpace(string(text)), "\n\n")
	unfold := strings.NewReplacer(`\nexcept`, "\nexcept", `\nfinally`, "\nfinally")
	for _, block := range blocks[1:] {
		lines := strings.Split(block, "\n")
		for _, line := range lines[1:] {
			loop := "for round_ in range(rounds):\n " + strings.ReplaceAll(unfold.Replace(line), "\n", "\n ")
			source := "def main():\n " + strings.ReplaceAll(blocks[0]+"\n"+loop, "\n", "\n ") + "\nmain()\n"
			operations = append(operations, Operation{strings.TrimPrefix(lines[0], "# "), line, source})
		}
	}
	return operations, err
}
