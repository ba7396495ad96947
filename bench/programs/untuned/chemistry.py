"""Parse chemical formulas, balance combustion reactions and total their products."""
import random
import re
from collections import Counter
from math import gcd, lcm

SCALE = 4800

MASS = {"H": 1.008, "C": 12.011, "N": 14.007, "O": 15.999, "S": 32.06, "P": 30.974}
OXIDE = {"C": "CO2", "H": "H2O", "N": "N2", "S": "SO2", "P": "P4O10"}
TOKEN = re.compile(r"([A-Z][a-z]?|[()])(\d*)")
GROUPS = ["CH2", "CH(OH)", "CO", "NH", "C6H4", "C(CH3)2", "S", "CH(NH2)", "PH"]


def parse(formula):
    """Return the number of atoms of each element in *formula*."""
    stack = [Counter()]
    for match in TOKEN.finditer(formula):
        symbol, digits = match.groups()
        count = int(digits or 1)
        if symbol == "(":
            stack.append(Counter())
        elif symbol == ")":
            for element, n in stack.pop().items():
                stack[-1][element] += n * count
        elif symbol in MASS:
            stack[-1][symbol] += count
        else:
            raise ValueError(f"unknown element {symbol!r}")
    return stack[0]


def balance(reactants, products):
    """Find the smallest whole coefficients by fraction-free elimination."""
    species = [parse(formula) for formula in reactants + products]
    signs = [1] * len(reactants) + [-1] * len(products)
    elements = sorted(set().union(*species))
    rows = [[sign * atoms[e] for sign, atoms in zip(signs, species)] for e in elements]
    for col in range(len(species) - 1):
        pivot = next(r for r in range(col, len(rows)) if rows[r][col])
        rows[col], rows[pivot] = rows[pivot], rows[col]
        for r, row in enumerate(rows):
            if r != col and row[col]:
                rows[r] = [a * rows[col][col] - b * row[col] for a, b in zip(row, rows[col])]
    last = lcm(*(row[i] for i, row in enumerate(rows)))
    answer = [-row[-1] * last // row[i] for i, row in enumerate(rows)] + [last]
    common = gcd(*answer)
    return [n // common for n in answer]


def show(coefficients, formulas):
    return " + ".join(f if n == 1 else f"{n} {f}" for n, f in zip(coefficients, formulas))


def invent_fuel(rng):
    parts = ["CH3"]
    for group in rng.sample(GROUPS, rng.randint(1, 4)):
        repeat = rng.randint(1, 5)
        parts.append(group if repeat == 1 else f"({group}){repeat}")
    parts.append(rng.choices(["CH3", "COOH", "OH", "Xe"], weights=[10, 5, 5, 1])[0])
    return "".join(parts)


def main():
    rng = random.Random(1789)
    grams = Counter()
    longest, skipped = "", 0
    for _ in range(SCALE):
        fuel = invent_fuel(rng)
        try:
            products = [OXIDE[e] for e in parse(fuel) if e != "O"]
        except ValueError:
            skipped += 1
            continue
        numbers = balance([fuel, "O2"], products)
        for n, product in zip(numbers[2:], products):
            grams[product] += n / numbers[0] * sum(MASS[e] * k for e, k in parse(product).items())
        equation = show(numbers, [fuel, "O2"]) + " -> " + show(numbers[2:], products)
        longest = max(longest, equation, key=len)
    print(longest)
    print(", ".join(f"{name} {mass / 1000:.3f} kg" for name, mass in grams.most_common()))
    print("skipped", skipped)


if __name__ == "__main__":
    main()
