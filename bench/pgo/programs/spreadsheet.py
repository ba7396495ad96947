"""Recalculate a spreadsheet of formulas incrementally as its input cells are edited."""
import operator
import random
import re
from collections import defaultdict

SCALE = 6000

TOKEN = re.compile(r"[A-Z]\d+(?::[A-Z]\d+)?|[A-Z]+|\d+(?:\.\d+)?|\S")
LEVELS = [{"+": operator.add, "-": operator.sub}, {"*": operator.mul, "/": operator.truediv}]
FUNCTIONS = {"SUM": sum, "MAX": max, "AVG": lambda xs: sum(xs) / len(xs)}
ROWS = 40


def expand(span):
    first, last = span.split(":")
    return [f"{first[0]}{row}" for row in range(int(first[1:]), int(last[1:]) + 1)]


class Sheet:
    def __init__(self):
        self._formulas = {}
        self._cache = {}
        self._readers = defaultdict(dict)
        self.recalculations = 0

    def __setitem__(self, cell, text):
        tokens = TOKEN.findall(text)[::-1]
        self._formulas[cell] = self._parse(tokens)
        self._invalidate(cell)

    def __getitem__(self, cell):
        if cell not in self._cache:
            self.recalculations += 1
            self._cache[cell] = self._compute(self._formulas[cell], cell)
        return self._cache[cell]

    def _invalidate(self, cell):
        self._cache.pop(cell, None)
        for reader in self._readers.pop(cell, ()):
            self._invalidate(reader)

    def _parse(self, tokens, level=0):
        if level < len(LEVELS):
            node = self._parse(tokens, level + 1)
            while tokens and tokens[-1] in LEVELS[level]:
                node = ("op", LEVELS[level][tokens.pop()], node, self._parse(tokens, level + 1))
            return node
        token = tokens.pop()
        if token == "(":
            node = self._parse(tokens)
            tokens.pop()
            return node
        if token in FUNCTIONS:
            _, span, _ = tokens.pop(), tokens.pop(), tokens.pop()
            return ("call", token, [("ref", cell) for cell in expand(span)])
        return ("ref", token) if token[0].isalpha() else float(token)

    def _compute(self, node, owner):
        match node:
            case float():
                return node
            case ("ref", cell):
                self._readers[cell][owner] = True
                return self[cell]
            case ("op", function, left, right):
                return function(self._compute(left, owner), self._compute(right, owner))
            case ("call", name, args):
                return FUNCTIONS[name]([self._compute(arg, owner) for arg in args])
        raise ValueError(f"bad formula in {owner}")


def main():
    rng = random.Random(3)
    sheet = Sheet()
    for r in range(1, ROWS + 1):
        sheet[f"A{r}"] = str(rng.randint(1, 30))
        sheet[f"B{r}"] = f"{rng.uniform(1, 90):.2f}"
        sheet[f"C{r}"] = f"A{r} * B{r} * (1 + 0.2)"
        sheet[f"D{r}"] = f"C{r} + D{r - 1}" if r > 1 else "C1"
        sheet[f"E{r}"] = f"AVG(C{max(1, r - 4)}:C{r}) / A{r}"
    sheet["F1"] = f"MAX(E1:E{ROWS}) + SUM(C1:C{ROWS}) / D{ROWS // 2}"
    total, errors = 0.0, 0
    for _ in range(SCALE):
        r = rng.randint(1, ROWS)
        sheet[f"B{r}"] = f"{rng.uniform(10, 90):.2f} * (100 - {rng.randint(0, 40)}) / 100"
        sheet[f"A{r}"] = str(rng.randint(0, 30))
        try:
            total += sheet["F1"] + sheet[f"D{ROWS}"]
        except ZeroDivisionError:
            errors += 1
            sheet[f"A{r}"] = "1"
    print("recalculations:", sheet.recalculations)
    print("#DIV/0! seen:", errors)
    print("running total:", round(total, 2))


main()
