package opcodes

// Mode says what a source is, and where the top-level names of its program live.
type Mode uint8

// The modes of compilation.
const (
	// Module is a program. Its names are globals, and it returns the value of its last statement.
	Module Mode = iota
	// Exec is statements, for exec. The code takes the mapping of its local names, and returns None.
	Exec
	// Eval is one expression, for eval. The code takes the mapping of its local names.
	Eval
	// Single is Exec for one statement, as at a prompt: it prints the value of each expression statement.
	Single
)
