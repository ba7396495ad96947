package suite

import (
	"strings"

	"github.com/capy/capy/opcodes"
)

// Statement is about the least Python that runs an opcode. The loader fuses an
// instruction with its neighbours, so one alone has no cost that could be measured.
type Statement struct {
	Op    opcodes.Op
	Text  string
	Scope Scope
}

// Scope is the kind of code that a statement runs in.
type Scope uint8

// The scopes.
const (
	InFunction Scope = iota
	InCoroutine
	InClass
	InModule
)

// Statements returns one statement for each opcode.
func Statements() []Statement {
	const (
		caught    = "try: raise ValueError\nexcept: pass"
		asyncLoop = "async for x in finished: pass"
	)
	return []Statement{
		{opcodes.Pop, "a", InFunction},
		{opcodes.Copy, "x = y = a", InFunction},
		{opcodes.Swap, "x = a < b < b", InFunction},
		{opcodes.LoadConst, "x = 1", InFunction},
		{opcodes.LoadFast, "x = a", InFunction},
		{opcodes.StoreFast, "x = a", InFunction},
		{opcodes.DeleteFast, "x = y = a; del x", InFunction},
		{opcodes.MakeCell, "capture(a)", InFunction},
		{opcodes.NewCell, "x = [lambda: i for i in ()]", InFunction},
		{opcodes.LoadCell, "x = cell", InFunction},
		{opcodes.StoreCell, "cell = a", InFunction},
		{opcodes.DeleteCell, "cell = a; del cell", InFunction},
		{opcodes.LoadGlobal, "x = shared", InFunction},
		{opcodes.LoadCallee, "len(items)", InFunction},
		{opcodes.StoreGlobal, "shared = a", InFunction},
		{opcodes.DeleteGlobal, "shared = a; del shared", InFunction},
		{opcodes.LookupName, "a", InClass},
		{opcodes.StoreName, "x = 1", InClass},
		{opcodes.DeleteName, "x = 1; del x", InClass},
		{opcodes.LoadAttr, "x = point.x", InFunction},
		{opcodes.LoadMethod, "point.method()", InFunction},
		{opcodes.LoadSuperMethod, "point.call_super()", InFunction},
		{opcodes.LoadTypeName, "x = type(a).__name__", InFunction},
		{opcodes.StoreAttr, "point.x = a", InFunction},
		{opcodes.DeleteAttr, "point.y = a; del point.y", InFunction},
		{opcodes.LoadItem, "x = items[a]", InFunction},
		{opcodes.StoreItem, "items[a] = b", InFunction},
		{opcodes.DeleteItem, "table[a] = b; del table[a]", InFunction},
		{opcodes.Unary, "x = -a", InFunction},
		{opcodes.Binary, "x = a + b", InFunction},
		{opcodes.Compare, "x = a < b", InFunction},
		{opcodes.Jump, "x = a if a else b", InFunction},
		{opcodes.JumpIfTrue, "if not a: x = b", InFunction},
		{opcodes.JumpIfFalse, "if zero: x = b", InFunction},
		{opcodes.JumpIfTrueOrPop, "x = a or b", InFunction},
		{opcodes.JumpIfFalseOrPop, "x = zero and b", InFunction},
		{opcodes.JumpIfFound, "a", InClass},
		{opcodes.GetIter, "for x in (): pass", InFunction},
		{opcodes.ForIter, "for x in items: pass", InFunction},
		{opcodes.EndFor, "for x in items: break", InFunction},
		{opcodes.BuildTuple, "x = (a, b)", InFunction},
		{opcodes.BuildList, "x = [a, b]", InFunction},
		{opcodes.BuildSet, "x = {a, b}", InFunction},
		{opcodes.BuildDict, "x = {'a': a, 'b': b}", InFunction},
		{opcodes.BuildSlice, "x = items[a:b]", InFunction},
		{opcodes.BuildString, "x = f'<{text}>'", InFunction},
		{opcodes.FormatValue, "x = f'{a}'", InFunction},
		{opcodes.ListAppend, "x = [i for i in items]", InFunction},
		{opcodes.ListExtend, "x = [*items]", InFunction},
		{opcodes.SetAdd, "x = {i for i in items}", InFunction},
		{opcodes.SetUpdate, "x = {*items}", InFunction},
		{opcodes.DictSet, "x = {i: a for i in items}", InFunction},
		{opcodes.DictUpdate, "x = {**table}", InFunction},
		{opcodes.DictMerge, "identity(**table, **empty)", InFunction},
		{opcodes.Unpack, "x, y = items", InFunction},
		{opcodes.UnpackStar, "x, *y = items", InFunction},
		{opcodes.MakeFunction, "x = lambda: 1", InFunction},
		{opcodes.BuildClass, "class x: pass", InFunction},
		{opcodes.Call, "identity(a)", InFunction},
		{opcodes.CallKeywords, "identity(key=a)", InFunction},
		{opcodes.CallUnpacked, "identity(*single)", InFunction},
		{opcodes.Return, "identity(a)", InFunction},
		{opcodes.Yield, "next(endless)", InFunction},
		{opcodes.YieldFrom, "for x in delegate(()): pass", InFunction},
		{opcodes.Await, "await ready()", InCoroutine},
		{opcodes.GetAIter, asyncLoop, InCoroutine},
		{opcodes.GetANext, asyncLoop, InCoroutine},
		{opcodes.EndAsyncFor, asyncLoop, InCoroutine},
		{opcodes.Raise, "try: raise ValueError\nexcept ValueError: pass", InFunction},
		{opcodes.Reraise, "try:\n try: raise ValueError\n except KeyError: pass\nexcept: pass", InFunction},
		{opcodes.PushHandled, caught, InFunction},
		{opcodes.PopHandled, caught, InFunction},
		{opcodes.MatchError, "try: raise ValueError\nexcept ValueError: pass", InFunction},
		{opcodes.IsCatchable, caught, InFunction},
		{opcodes.WithEnter, "with point: pass", InFunction},
		{opcodes.WithExit, "with point: pass", InFunction},
		{opcodes.MatchSequence, "match a:\n case []: pass", InFunction},
		{opcodes.MatchMapping, "match table:\n case {}: pass", InFunction},
		{opcodes.MatchKeys, "match table:\n case {'key': x}: pass", InFunction},
		{opcodes.MatchClass, "match point:\n case Point(x=x): pass", InFunction},
		{opcodes.GetLen, "match items:\n case []: pass", InFunction},
		{opcodes.Import, "import math", InFunction},
		{opcodes.ImportFrom, "from math import pi", InFunction},
		{opcodes.ImportStar, "from bisect import *", InModule},
		{opcodes.Intrinsic, "x = (*items,)", InFunction},
	}
}

const definitions = `
class Base:
 def method(self): pass
class Point(Base):
 def __init__(self): self.x = 1
 def call_super(self): super().method()
 def __enter__(self): pass
 def __exit__(self, kind, error, trace): pass
def capture(value):
 if not value: return lambda: value
def count():
 while True: yield 1
def delegate(source): yield from source
async def ready(): pass
async def nothing():
 return
 yield
shared = 1
`

const variables = `
a, b, zero, text, items, single, table, empty = 1, 2, 0, 'text', [1, 2], (1,), {'key': 1}, {}
point, endless, finished = Point(), count(), nothing()
def identity(key): return key
cell = 1
def read(): return cell
`

// Loop returns a program that runs the statement copies times in each of n turns, where n is an input.
func (s Statement) Loop(copies int) string {
	body := variables + "for _ in range(n):\n" + indent(strings.Repeat(s.Text+"\n", copies)+"pass")
	switch s.Scope {
	case InFunction:
		body = "def main():\n global shared\n" + indent(body) + "main()"
	case InCoroutine:
		body = "async def main():\n" + indent(body) + "try: main().send(None)\nexcept StopIteration: pass"
	case InClass:
		body = "class Main:\n" + indent(body)
	case InModule:
	}
	return definitions + body
}

func indent(text string) string { return " " + strings.ReplaceAll(text, "\n", "\n ") + "\n" }
