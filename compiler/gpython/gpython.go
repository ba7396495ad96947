// Package gpython is a second front end to the compiler. It takes a syntax tree
// of github.com/go-python/gpython, whose grammar is Python 3.4's, through the
// same scope analysis, policy checks and code generation as source.
package gpython

import (
	"github.com/go-python/gpython/ast"

	"github.com/capy/capy/compiler"
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

// Compile compiles a tree that gpython parsed from source, which errors and
// tracebacks quote. The tree may have been edited or built by hand: one that no
// source could give is a [*compiler.SyntaxError]. [opcodes.Eval] takes an
// [*ast.Expression]. Options and errors are otherwise those of [compiler.Compile],
// but columns are approximate, since gpython records no ends and only rough starts.
func Compile(tree ast.Ast, source string, options compiler.Options) (*opcodes.Program, error) {
	frontEnd := func(source string, mode syntax.Mode, affordable int) (*syntax.Module, error) {
		return convert(tree, source, mode, affordable, options.Poll)
	}
	return compiler.CompileWith(source, options, frontEnd, nil)
}
