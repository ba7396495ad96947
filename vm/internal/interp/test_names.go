package interp

import (
	"slices"
	"strings"

	"github.com/capy/capy/opcodes"
)

// nameUse is what the bytecode of a test shows of one global name.
type nameUse struct {
	isRead, isCalled, isBound, isLoopTarget bool
	// members holds the attribute of each read that takes one at once, and isBare is set by any other read.
	members []string
	isBare  bool
	// lastRead is the offset in the source of the last read.
	lastRead int32
}

// usesOf returns the use of each of a program's names.
func usesOf(p *opcodes.Program) []nameUse {
	uses := make([]nameUse, len(p.Names))
	for _, code := range p.Codes {
		isAtLoopTop := false
		for i, in := range code.Instructions {
			switch op := in.Op(); {
			case op == opcodes.StoreGlobal:
				use := &uses[in.Arg()]
				use.isBound, use.isLoopTarget = true, use.isLoopTarget || isAtLoopTop
				continue
			case op == opcodes.Unpack || op == opcodes.UnpackStar:
				continue
			case readsGlobal(in):
				uses[in.Arg()].addRead(p, &code, i)
			}
			isAtLoopTop = in.Op() == opcodes.ForIter
		}
	}
	return uses
}

func readsGlobal(in opcodes.Instruction) bool {
	return in.Op() == opcodes.LoadGlobal || in.Op() == opcodes.LoadCallee
}

func (use *nameUse) addRead(p *opcodes.Program, code *opcodes.Code, at int) {
	use.isRead, use.isCalled = true, use.isCalled || code.Instructions[at].Op() == opcodes.LoadCallee
	if next := code.Instructions[at+1]; next.Op() == opcodes.LoadAttr || next.Op() == opcodes.LoadMethod {
		use.members = append(use.members, p.Names[next.Arg()])
	} else {
		use.isBare = true
	}
	if len(code.Spans) > 0 {
		use.lastRead = max(use.lastRead, code.Spans[at].Start)
	}
}

// checkingTools are the builtins with which tests inspect an answer.
const checkingTools = " abs all any bool bytes callable dict enumerate float frozenset getattr hasattr int isinstance iter len list " +
	"print range repr round set sorted str tuple type zip "

func isCheckingTool(name string) bool {
	return strings.Contains(checkingTools, " "+name+" ") || strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Exception")
}

// subjectsAmong picks the entry points from the builtins that some test code reads, given in
// source order. They are those that are not checking tools, or else the innermost.
func subjectsAmong(p *opcodes.Program, builtins []int) []int {
	subjects := slices.DeleteFunc(slices.Clone(builtins), func(name int) bool { return isCheckingTool(p.Names[name]) })
	if len(subjects) == 0 && len(builtins) > 0 {
		return builtins[len(builtins)-1:]
	}
	return subjects
}

// closedAssertions calls visit with the builtins of each assertion that reads nothing but builtins and literals.
func closedAssertions(p *opcodes.Program, isBuiltin func(name int) bool, visit func(builtins []int)) {
	for _, code := range p.Codes {
		for end, span := range code.Spans {
			if !failsAssertion(code.Instructions[end]) {
				continue
			}
			start := end
			for start > 0 && code.Spans[start-1].Start >= span.Start && code.Spans[start-1].End <= span.End &&
				code.Instructions[start-1].Op() != opcodes.Raise {
				start--
			}
			if builtins, isClosed := builtinsRead(code.Instructions[start:end], isBuiltin); isClosed {
				visit(builtins)
			}
		}
	}
}

func builtinsRead(instructions []opcodes.Instruction, isBuiltin func(name int) bool) (builtins []int, readsNothingElse bool) {
	for _, in := range instructions {
		switch op := in.Op(); {
		case readsGlobal(in) && isBuiltin(in.Arg()):
			builtins = append(builtins, in.Arg())
		case readsGlobal(in) || op == opcodes.LoadFast || op == opcodes.LoadCell || op == opcodes.MakeFunction:
			return nil, false
		}
	}
	return builtins, true
}
