package syntax

// Sizes of arena chunks, in elements.
const (
	firstChunk = 8
	maxChunk   = 1024
)

// arena hands out nodes from a chunk that the next parse uses again.
type arena[T any] struct{ chunk []T }

func (a *arena[T]) put(node T) *T {
	n := len(a.chunk)
	if n == cap(a.chunk) {
		a.chunk, n = make([]T, 0, min(2*n+firstChunk, maxChunk)), 0
	}
	a.chunk = a.chunk[:n+1]
	a.chunk[n] = node
	return &a.chunk[n]
}

func (a *arena[T]) reset() { a.chunk = a.chunk[:0] }

// lists builds child slices. The elements of unfinished ones wait on a stack.
type lists[T any] struct{ stack, chunk []T }

func (l *lists[T]) mark() int { return len(l.stack) }

func (l *lists[T]) push(element T) { l.stack = append(l.stack, element) }

// finish pops the elements pushed since mark into a slice of their own.
func (l *lists[T]) finish(mark int) []T {
	elements := l.stack[mark:]
	if len(elements) == 0 {
		return nil
	}
	l.stack = l.stack[:mark]
	if len(elements) > cap(l.chunk)-len(l.chunk) {
		l.chunk = make([]T, 0, max(len(elements), min(2*cap(l.chunk)+firstChunk, maxChunk)))
	}
	start := len(l.chunk)
	end := start + len(elements)
	l.chunk = l.chunk[:end]
	list := l.chunk[start:end:end]
	if len(list) == 1 { // the usual case, and cheaper than a typed copy
		list[0] = elements[0]
	} else {
		copy(list, elements)
	}
	return list
}

func (l *lists[T]) reset() { l.stack, l.chunk = l.stack[:0], l.chunk[:0] }

// nodeArenas has an arena for each common node. The rest come from the heap.
type nodeArenas struct {
	names           arena[Name]
	constants       arena[Constant]
	attributes      arena[Attribute]
	subscripts      arena[Subscript]
	slices          arena[Slice]
	calls           arena[Call]
	keywords        arena[Keyword]
	binOps          arena[BinOp]
	unaryOps        arena[UnaryOp]
	boolOps         arena[BoolOp]
	compares        arena[Compare]
	tuples          arena[Tuple]
	lists           arena[List]
	dicts           arena[Dict]
	comprehensions  arena[Comprehension]
	joinedStrs      arena[JoinedStr]
	formattedValues arena[FormattedValue]
	exprStmts       arena[ExprStmt]
	assigns         arena[Assign]
	augAssigns      arena[AugAssign]
	returns         arena[Return]
	ifs             arena[If]
	fors            arena[For]
	functionDefs    arena[FunctionDef]
	arguments       arena[Arguments]
	args            arena[Arg]
}

func (a *nodeArenas) reset() {
	a.names.reset()
	a.constants.reset()
	a.attributes.reset()
	a.subscripts.reset()
	a.slices.reset()
	a.calls.reset()
	a.keywords.reset()
	a.binOps.reset()
	a.unaryOps.reset()
	a.boolOps.reset()
	a.compares.reset()
	a.tuples.reset()
	a.lists.reset()
	a.dicts.reset()
	a.comprehensions.reset()
	a.joinedStrs.reset()
	a.formattedValues.reset()
	a.exprStmts.reset()
	a.assigns.reset()
	a.augAssigns.reset()
	a.returns.reset()
	a.ifs.reset()
	a.fors.reset()
	a.functionDefs.reset()
	a.arguments.reset()
	a.args.reset()
}
