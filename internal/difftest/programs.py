"""Random whole programs that end, and print what they compute.

A variable's first letter is the kind of value that it usually holds: an int, any number, a list,
a dict, a str or an object. Values grow by a bounded amount in each statement.
"""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

VARIABLES = {"i": ["i0", "i1", "i2"], "x": ["x0", "x1"], "l": ["l0", "l1"], "d": ["d0"], "s": ["s0"], "o": ["o0", "o1"]}
ALL_VARIABLES = [name for names in VARIABLES.values() for name in names]
EDGES = [sign * 2**bits + step for sign in (1, -1) for bits in (31, 32, 53, 62, 63, 64) for step in (-1, 0, 1)]
SMALL = ["0", "1", "2", "3", "4", "7", "8", "(-1)", "(-2)", "(-8)", "10", "True"]

# In a template, <k> is an expression of kind k, <K> a variable of that kind, and <a|b> one of the texts.
LEAVES = {
    "n": SMALL,
    "e": [f"({edge})" for edge in EDGES] + SMALL * 3,
    "i": ["<I>", "<I>", "<I>", "<n>", "<e>"],
    "x": ["<X>", "<X>", "<X>", "<I>", "<e>", "<0.0|(-0.0)|0.5|(-2.5)|1e308|inf|nan|9007199254740992.0|9223372036854775808.0|3.0>"],
    "c": ["<I>", "<X>", "<L>", "<O>", "<True|False|None>"],
    "l": ["<L>", "<L>", "[<I>, <n>, 5]", "[]"],
    "d": ["<D>", "<D>", "{1: <I>, 'k': 2}"],
    "s": ["<S>", "<S>", "<'k'|'ab'|''|'é日'>"],
    "o": ["<O>"],
    "q": ["<L>[:4]", "range(<0|1|3|4>)", "(<I>, <n>)"],
    "a": ["<i>", "<i>", "<x>", "<s>", "None", "<o>"],
}
BRANCHES = {
    "i": [
        *["(<i> <+|-|+|-|&|^|//|%> <i>)", "(<i> <+|-|*|&|//|%> <e>)", "(<e> <+|-|*|//|%> <i>)"] * 3,
        *["(clip(<i>) * clip(<i>))", "(<i> | <i>)", "(<i> <lsh|rsh> <0|1|31|62|63|64>)", "(<i> <lsh|rsh> (<i> % 70))"],
        *["(<-|~|+><i>)", "(<i> if <c> else <i>)", "(<i> <and|or> <i>)", "see(<i>)", "see(<i>)", "(<I:=> <i>)", "(<I:=> <i>)"],
        *["<l>[<n>]", "<l>[<i> % 2]", "len(<l>)", "<d>.get(<i>, <i>)", "<d>[<1|'k'>]", "<o>.<p|q>", "<o>.method(<i>)"],
        *["<o>.method(b=<i>, a=<i>)", "sum(<i^> for <I> in <q^>)", "<min|max>(<i>, <i>)", "abs(<i>)", "(clip(<i>) ** <0|2|3>)"],
        *["<call>", "<call>", "<call>", "<pause>", "<pause>", "(lambda <I>, k=<i>: <i^> + k)(<i>)", "(<c>)", "int(<x>)"],
        *["(<o> <+|-|*|%|&> <i>)", "(<n> <+|-|*> <o>)", "<o>[<i>]", "(-<o>)", "divmod(<i>, <i>)[<0|1>]", "<o>(<i>)"],
        "[f() for f in [lambda: <i^> for <I> in <q^>]][-1]",
    ],
    "x": ["(<x> <+|-|/|//|%> <x>)", "(<x> <+|-|*|/|//|%> <n>)", "(<n> <+|-|*|/> <x>)", "(clip(<x>) * clip(<x>))", "(<i> / <i>)"]
    + ["(-<x>)", "float(<i>)", "see(<x>)", "(<X:=> <x>)", "(<x> if <c> else <i>)", "<i>"],
    "c": ["(<i> <cmp> <i>)", "(<x> <cmp> <x>)", "(<x> <cmp> <e>)", "(<e> <cmp> <i>)", "(<i> <cmp> <x> <cmp> <i>)", "(not <c>)"]
    + ["(<c> <and|or> <c>)", "(<c> and <c> or <c>)", "(<i> <in|not in> <q>)", "(<i> <in|not in> {1, 2, 3})", "(<a> <is|is not> None)"]
    + ["(<o> <cmp> <a>)", "(<n> <cmp> <o>)", "(<s> <cmp> <s>)", "(<l> <cmp> <l>)", "(<i> in <o>)", "(<o> is <o>)", "(<s> in <d>)"]
    + ["<any|all>(<c^> for <I> in <q^>)", "isinstance(<a>, <int|float|Base>)"],
    "l": ["[<i>, <i>, <i>]", "[*<q>, <i>]", "<l>[<n>:<n>]", "<l>[<i>:]", "<l>[::<n>]", "(<l>[:3] + <l>[:3])", "list(<q>)", "see(<l>)"]
    + ["[<i^> for <I> in <q^> if <c^>]", "[<i^> for <I> in <q^> for <I> in <q^>]", "sorted(<q>, key=lambda <I>: <i^>)"]
    + ["[<i^> for <I>, <I> in <pairs^>]", "sorted({<i^> for <I> in <q^>})", "[(x1 := <i^>) for <I> in <q^>]", "(<L:=> <l>)"],
    "d": ["{<i>: <i>, <s>: <i>}", "{<i^>: <i^> for <I> in <q^>}", "{**<d>, 'k': <i>}", "dict(k=<i>, j=<i>)", "{'k': <i>, 'j': <i>}"],
    "s": ["f'{ <a>}-{ <i>:<5|x|+|,>}'[:30]", "f'{ <a>!r:.9}{ <s>}'[:30]", "(<s> + <s>)[:20]", "str(<x>)", "<s>[<n>:]", "('%s' % <i>)"],
    "o": ["<class>(<i>)", "<class>(<i>)", "see(<o>)", "(<o> if <c> else <o>)"],
    "q": ["<l>[:4]", "range(<i> % 4)", "range(<n>, <n>, <n>)[:4]", "(<i>, <i>)", "reversed(<l>[:3])", "keep(<generator>)", "keep(<generator>)"]
    + ["keep(<i^> for <I> in <q^>)", "map(see, <q>)", "range(9223372036854775805, 9223372036854775807 + <0|1|2>)"],
    "a": ["<i>", "<x>", "<s>", "<l>", "<d>", "<o>", "<c>", "(<i>, <a>)"],
}
LEAVES["pairs"] = BRANCHES["pairs"] = ["enumerate(<q>)", "zip(<q>, <q>)", "enumerate(list(<d>.values())[:3])", "[(<i>, <i>), <q>]", "{1: <i>, 2: 3}.items()"]
LEAVES["cmp"] = ["<", "<=", ">", ">=", "==", "!="]
LEAVES["error"] = ["Oops", "ValueError", "ZeroDivisionError", "LookupError", "TypeError", "StopIteration"]
LEAVES["arguments"] = ["<i>", "<i>, <i>", "<i>, <i>", "<i>, i1=<i>", "i1=<i>, i0=<i>", "*<q>", "<i>, **{'i1': <i>}", "<i>, <i>, k=<i>"]
LEAVES["pattern"] = [
    *["0 | 1 | 2", "-1", "None", "True", "'k'", "int(<I>)", "float() as <X>", "[]", "[<I>]", "[i0, *l1]", "[i1, _, *_, i2]"],
    *["(int(), <pattern0>)", "{'k': <I>}", "{1: <pattern0>, **d0}", "Base(<I>)", "Base(p=<pattern0>, q=<I>)", "Slotted(_, <I>)"],
    *["str() | list()", "[1, i0] | [i0, _, _]", "Base.q"],
]
LEAVES["pattern0"] = ["0", "1 | 2", "_", "int()", "[*_]", "x1"]

SIMPLE = [
    *["<I> = <i>", "<I> <+|-|&|^|//|%>= <i>", "<I> <+|-|*|%|//>= <e>", "<X> = <x>", "<X> <+|-|/>= <x>", "print(<a>, <a>)"] * 3,
    *["<L> = <l>", "<D> = <d>", "<S> = <s>", "<O> = <o>", "<S> += <'a'|'é'>", "<L> += [<i>]", "<L>.append(<i>)", "<I> = <I> = <i>"],
    *["<I>, <I> = <I>, <I>", "<I>, <I> = <i>, <i>", "<I>, <X>, <I> = <i>, <x>, <i>", "<I>, <I> = <q>", "<I>, *<L> = <q>"],
    *["(<I>, <I>), <X> = <q>, <x>", "<I>, <L>[<I> % 2] = <i>, <i>", "<L>[<n>], <L>[<n>] = <L>[<n>], <L>[<n>]", "<L>[<n>] = <i>"],
    *["<l>[<i> % 2] <+|->= <i>", "<L>[<n>:<n>] = <q>", "<D>[<i>] = <i>", "<D>['k'] += <i>", "<o>.<p|q> = <i>", "<o>.p += <i>"],
    *["<O> <+|->= <i>", "<O>[<i> % 9] = <i>", "<I> = <O>.p = <i>", "<i>", "<call>", "<call>", "<I> = <pause>", "<pause>", "assert <c>, <i>"],
    *["drive(<resumable>, None, <action>, <action>, <action>, <action>)", "print(i0, i1, i2, x0, x1, l0, s0)"] * 2,
    *["if <c>: del <I>", "if <c>: del <L>[<n>]", "if <c>: del <O>.<p|q>", "if <c>: raise <error>(<i>)", "if <c>: raise"],
    *["if <c>: raise <error> from <None|Oops(1)>", "<class>.q = <i>", "<O>.method = lambda a=0, b=0: 5"],
]
LEAVES["action"] = ["None", "None", "3", "<e>", "'throw'", "'close'"]

# A line that ends in a colon is followed by a block. Lines that start with ? are optional.
COMPOUND = [
    ["if <c>:", "?elif <c>:", "?else:"],
    ["if <c>:", "?else:"],
    ["for <I> in <q>:", "?else:"],
    ["for <I> in range(<2|3>):"],
    ["for <I> in <generator>:", "?else:"],
    ["for <I>, <I> in <pairs>:", "?else:"],
    ["while (<counter> := <counter> + 1) % 4 and <c>:", "?else:"],
    ["try:", "?except <error>:", "except Exception as e:", "?else:", "?finally:"],
    ["try:", "except (<error>, <error>) as <e|e|x1>:", "?finally:"],
    ["try:", "finally:"],
    ["with Guard(<i>, <True|False|False|None>) as <I>:"],
    ["with Guard(<q>, <c>) as (<I>, <I>), Guard(<i>, False):"],
    ["match <a>:", " case <pattern>:", " case <pattern> if <c>:", "? case <pattern>:", "? case _:"],
]
ASYNC_COMPOUND = [["async for <I> in Stream(<q>):", "?else:"], ["async with Guard(<i>, <c>) as <I>:"]]
SIGNATURES = ["i0, i1=<n>", "i0=1, i1=2, *rest, k=3", "i0, /, i1=5, **named", "i0, i1=0, *, k=<i>", "i0, i1"]
HOOKS = [
    *[f"__{side}{name}__(self, i0)" for name in ("add", "sub", "mul", "mod", "and") for side in ("", "r", "i")],
    *[f"__{name}__(self, i0)" for name in ("lt", "gt", "le", "ge", "eq", "ne", "getitem", "contains", "call")],
    *["__neg__(self)", "__setitem__(self, i0, i1)", "method(self, a=0, b=1)", "__len__(self)", "__bool__(self)", "q(self)"],
]
PLACEHOLDER = re.compile(r"<([^<>\s][^<>]*)>")


@dataclass(frozen=True)
class Place:
    """What the grammar allows where code is being written."""

    kind: str = "module"  # or function, generator, coroutine, class
    in_loop: bool = False
    # In a comprehension or a lambda, there is no walrus, yield or await.
    is_nested: bool = False
    locals: tuple[str, ...] = ()


class Writer:
    """Writes one program."""

    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []
        self.names = 0
        self.defined = {"function": ["Base().method"], "generator": [], "coroutine": [], "class": ["Base", "Slotted"]}

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def fill(self, template: str, place: Place, depth: int = 2) -> str:
        return PLACEHOLDER.sub(lambda match: self.part(match[1], place, depth), template)

    def part(self, name: str, place: Place, depth: int) -> str:
        if "|" in name:
            return self.random.choice(name.split("|")).replace("lsh", "<<").replace("rsh", ">>")
        if name.endswith("^"):
            name, place = name[:-1], replace(place, is_nested=True)
        if name.endswith(":="):
            return "" if place.is_nested else self.part(name[0], place, 0) + " :="
        if name.isupper():
            return self.random.choice(VARIABLES[name.lower()])
        if name not in LEAVES:
            return self.fill(self.special(name, place), place, depth - 1)
        choices = BRANCHES[name] if name in BRANCHES and depth > 0 and self.chance(0.65) else LEAVES[name]
        template = self.random.choice(choices)
        return self.fill("<l>" if place.is_nested and "x1 :=" in template else template, place, depth - 1)

    def special(self, name: str, place: Place) -> str:
        """Returns the template for what depends on the place, or on what has been defined."""
        if name == "class":
            return self.random.choice(self.defined["class"])
        if name == "pause":
            pauses = {"generator": ["(yield <i>)", "((yield <i>) or 1)", "((yield from <q>) or 2)"], "coroutine": ["(await Pause(<i>))"]}
            return "<i>" if place.is_nested else self.random.choice(pauses.get(place.kind, ["<i>"]))
        kind = {"call": "function", "resumable": self.random.choice(["generator", "coroutine"])}.get(name, name)
        return self.random.choice(self.defined[kind]) + "(<arguments>)" if self.defined[kind] else "one_two()"

    def emit(self, indent: int, template: str, place: Place) -> None:
        self.lines.append(" " * indent + self.fill(template, place))

    def new_name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def block(self, indent: int, place: Place, depth: int, count: int = 0) -> None:
        for _ in range(count or self.random.randint(1, 3)):
            if place.kind == "module" and indent == 0 or self.chance(0.6 if count else 0.1):
                self.emit(indent, "try:", place)
                self.statement(indent + 2, place, depth)
                self.emit(indent, "except Exception as e: caught(e)", place)
            else:
                self.statement(indent, place, depth)

    def statement(self, indent: int, place: Place, depth: int) -> None:
        exits = ["break", "continue"] * place.in_loop + ["return <i>"] * (place.kind != "module")
        if depth > 0 and self.chance(0.45):
            self.compound(indent, place, depth - 1)
        elif depth > 0 and self.chance(0.06):
            self.closure(indent, place, depth - 1)
        elif exits and self.chance(0.15):
            self.emit(indent, self.random.choice(["", "if <c>: ", "if <c>: "]) + self.random.choice(exits), place)
        else:
            self.emit(indent, self.random.choice(SIMPLE), place)

    def compound(self, indent: int, place: Place, depth: int) -> None:
        counter = self.new_name("w")
        for clause in self.random.choice(COMPOUND + ASYNC_COMPOUND * (place.kind == "coroutine")):
            if clause.startswith("?") and self.chance(0.5):
                continue
            if clause.startswith("while"):
                self.emit(indent, f"{counter} = 0", place)
            self.emit(indent, clause.removeprefix("?").replace("<counter>", counter), place)
            if clause.endswith("as e:"):
                self.emit(indent + 2, "caught(e)", place)
            if not clause.startswith("match"):
                is_loop = clause.startswith(("for", "while", "async for"))
                self.block(indent + 2, replace(place, in_loop=place.in_loop or is_loop), depth)

    def closure(self, indent: int, place: Place, depth: int) -> None:
        name = self.function(indent, "function", place, depth)
        self.defined["function"].append(name)
        self.block(indent, place, depth)
        self.defined["function"].remove(name)
        self.emit(indent, f"print({name}(<arguments>))", place)

    def function(self, indent: int, kind: str, outer: Place, depth: int) -> str:
        name = self.new_name(kind[0])
        signature = self.random.choice(SIGNATURES)
        self.emit(indent, f"{'async ' * (kind == 'coroutine')}def {name}({signature}):", outer)
        place = self.open_scope(indent + 2, kind, outer)
        if kind == "generator":
            self.emit(indent + 2, "yield i0", place)
        self.block(indent + 2, place, depth, self.random.randint(2, 6))
        self.emit(indent + 2, "print(i0, i1, i2, x0, x1, l0, d0, s0)", place)
        self.emit(indent + 2, "return <i>", place)
        return name

    def open_scope(self, indent: int, kind: str, outer: Place) -> Place:
        """Makes each variable but the parameters a global, a nonlocal or a new local."""
        shared = [name for name in ALL_VARIABLES[2:] if self.chance(0.5 if outer.locals else 0.15)]
        own = [name for name in ALL_VARIABLES[2:] if name not in shared and self.chance(0.97)]
        place = Place(kind, locals=(*own, *(name for name in shared if name in outer.locals)))
        for name in shared:
            self.emit(indent, f"{'nonlocal' if name in outer.locals else 'global'} {name}", place)
        self.emit(indent, "tick()", place)
        self.initialise(indent, own)
        return place

    def initialise(self, indent: int, names: list[str]) -> None:
        values = {"i": "<e>", "x": "<0.5|-0.0|3|1e18>", "l": "[<n>, <e>, 2]", "d": "{1: 2, 'k': <e>}", "s": "'ab'", "o": "<class>(<n>)"}
        for name in names:
            self.emit(indent, f"{name} = {values[name[0]]}", Place())

    def define_class(self) -> None:
        name, place = self.new_name("C"), Place("function")
        self.emit(0, f"class {name}(<class>):", place)
        for hook in self.random.sample(HOOKS, self.random.randint(3, 14)):
            if hook.startswith("q"):
                self.emit(2, "@property", place)
            results = {"__len__": "<0|2>", "__bool__": "<True|False|1>", "method": "super().method(a, b=b) + 1", "__getitem__": "[4, 5][i0]"}
            result = results.get(hook.partition("(")[0], "<self.p|self.p|i0|0|NotImplemented>")
            self.emit(2, f"def {hook}: tick(); print('{name}.{hook}', i0); return {result}", place)
        self.defined["class"].append(name)

    def program(self) -> str:
        for _ in range(self.random.randint(0, 3)):
            self.define_class()
        self.initialise(0, ALL_VARIABLES)
        for _ in range(self.random.randint(2, 5)):
            kind = self.random.choice(["function", "function", "function", "generator", "generator", "coroutine"])
            self.lines.append("try:")
            name = self.function(2, kind, Place(), 3)
            self.defined[kind].append(name)
            for _ in range(2):
                use = f"print({name}(<e>, <e>))" if kind == "function" else f"drive({name}(<e>, <n>), None{', <action>' * 6})"
                self.emit(2, use, Place())
            self.lines.append("except Exception as e: caught(e)")
        self.block(0, Place(), 2, 6)
        return "\n".join(self.lines) + "\n"


def generate(seed: int, count: int) -> Iterator[str]:
    """Yields count programs."""
    prelude = (Path(__file__).parent / "testdata" / "programs_prelude.py").read_text(encoding="utf-8")
    for index in range(count):
        yield prelude + Writer(f"{seed} {index}").program()
