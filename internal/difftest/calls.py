"""Random library calls, drawn from testdata/*.grammar.

A grammar has a rule's name and a colon at the margin, and its alternatives indented below, one
to a line or separated by " ¦ ". In an alternative, $rule or ${rule} is replaced, $(a|b) is one of
the texts, and a part in backquotes is optional. The alternatives of all the rules named "call" are the calls.
In those, $rule is now and then a value of the wrong type, and ${rule} never is.
"""

import random
import re
import struct
from collections.abc import Iterator
from pathlib import Path

DATA = Path(__file__).parent / "testdata"
CALLS_PER_PROGRAM = 250
WRONG_ARGUMENT_RATE = 0.03
PLACEHOLDER = re.compile(r"`([^`]*)`|\$\(([^)]*)\)|\$\{(\w+)\}|\$(\w+)")


def read_rules() -> dict[str, list[str]]:
    rules: dict[str, list[str]] = {}
    alternatives: list[str] = []
    for path in sorted(DATA.glob("*.grammar")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith(" "):
                alternatives += line.strip().split(" ¦ ")
            elif line and not line.startswith("#"):
                alternatives = rules.setdefault(line.removesuffix(":"), [])
    return rules


class Grammar:
    """Expands rules at random."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.rules = read_rules()
        self.has_wrong_argument = False

    def statement(self) -> str:
        self.has_wrong_argument = False
        call = self.rule("call")
        return f"{'misuse' if self.has_wrong_argument else 'show'}({call!a}, lambda: {call})\n"

    def expand(self, text: str, is_call: bool = False) -> str:
        return PLACEHOLDER.sub(lambda match: self.replace(match, is_call), text)

    def replace(self, match: re.Match[str], is_call: bool) -> str:
        optional, choices, braced, bare = match.groups()
        if optional is not None:
            return self.expand(optional, is_call) if self.random.random() < 0.5 else ""
        if choices is not None:
            return self.expand(self.random.choice(choices.split("|")))
        if bare and is_call and self.random.random() < WRONG_ARGUMENT_RATE:
            self.has_wrong_argument = True
            return self.rule("any")
        return self.rule(braced or bare)

    def rule(self, name: str) -> str:
        match name:
            case "digits":
                return str(self.random.randrange(10 ** self.random.randint(1, 9)))
            case "wide":
                return str(self.random.getrandbits(self.random.choice([31, 53, 63, 64, 65, 128, 200, 700, 3000])))
            case "double":
                return f"float('{struct.unpack('d', self.random.randbytes(8))[0]!r}')"
        text = self.random.choice(self.rules[name])
        # A sequence in place of a factor would be repeated a huge number of times.
        return self.expand(text, name == "call" and "${operator}" not in text)


def generate(seed: int, count: int) -> Iterator[str]:
    """Yields programs that make count calls in all, and print a line for each."""
    grammar = Grammar(seed)
    prelude = (DATA / "calls_prelude.py").read_text(encoding="utf-8")
    for start in range(0, count, CALLS_PER_PROGRAM):
        yield prelude + "".join(grammar.statement() for _ in range(min(CALLS_PER_PROGRAM, count - start)))
