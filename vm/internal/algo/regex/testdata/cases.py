"""Print random patterns with what CPython's re makes of them: cases.py SEED COUNT."""

import json
import random
import re
import sys
import warnings
from typing import Any

LETTERS = "aaabbbcAB1 _\n-.kKsi"
WIDE = "éÉßſıİ\u212aσςΣ٣\u2003😀\ud800"
ATOMS = [".", r"\d", r"\D", r"\w", r"\W", r"\s", r"\S", "[ab]", "[^a]", "[a-c1]", r"[^\W\d]", "[A-Z]", "[à-ÿ]", r"\x61", r"\141"]
ANCHORS = ["^", "$", r"\b", r"\B", r"\A", r"\Z"]
COUNTS = ["*", "*", "+", "+", "?", "?", "{2}", "{0,2}", "{1,3}", "{2,}", "{,1}", "{0}"]
OPENERS = ["(", "(", "(", "(?:", "(?:", "(?>", "(?=", "(?!", "(?<=", "(?<!", "(?i:", "(?-i:", "(?s:", "(?m:", "(?x:"]
JUNK = list("()[]{}|*+?\\^$-,:#<>=!P0189axuUNLgi é'") + ["(?", "(?P<n>", "(?P=n)", "(?(", "(?<=", r"\N{DIGIT ONE}"]


def char(rng: random.Random, wide: bool) -> str:
    return rng.choice(WIDE if wide and rng.random() < 0.3 else LETTERS)


def item(rng: random.Random, depth: int, wide: bool) -> str:
    roll = rng.random()
    if roll < 0.08:
        return rng.choice(ANCHORS)
    if roll < 0.11:
        atom = rng.choice([r"\1", r"\1", r"\2"])
    elif roll < 0.13 and depth:
        atom = f"(?(1){sequence(rng, depth - 1, wide)}|{sequence(rng, depth - 1, wide)})"
    elif roll < 0.45 and depth:
        atom = rng.choice(OPENERS) + pattern(rng, depth - 1, wide) + ")"
    elif roll < 0.7:
        atom = rng.choice(ATOMS)
    else:
        atom = re.escape(char(rng, wide))
    if rng.random() < 0.45:
        atom += rng.choice(COUNTS) + rng.choice(["", "", "", "?", "+"])
    return atom


def sequence(rng: random.Random, depth: int, wide: bool) -> str:
    return "".join(item(rng, depth, wide) for _ in range(rng.choice([0, 1, 1, 1, 2, 2, 3])))


def pattern(rng: random.Random, depth: int, wide: bool) -> str:
    return "|".join(sequence(rng, depth, wide) for _ in range(rng.choice([1, 1, 1, 2, 3])))


def describe(match: re.Match[Any] | None) -> str:
    if match is None:
        return "-"
    spans = " ".join(str(at) for group in range(match.re.groups + 1) for at in match.span(group))
    return f"[{spans}]{match.lastindex or 0}"


def outcome(source: str | bytes, flags: int, subject: str | bytes, pos: int) -> str:
    try:
        compiled: re.Pattern[Any] = re.compile(source, flags)
    except re.error as error:
        return error.msg if error.pos is None else f"{error.msg} at position {error.pos}"
    except (ValueError, OverflowError) as error:
        return str(error)
    matches = [compiled.match(subject, pos), compiled.fullmatch(subject, pos), *compiled.finditer(subject, pos)]
    return " ".join(map(describe, matches))


def case(rng: random.Random) -> dict[str, object]:
    wide, is_bytes = rng.random() < 0.3, rng.random() < 0.15
    source = pattern(rng, 3, wide)
    if rng.random() < 0.15:
        source = "".join(rng.choices(JUNK, k=rng.randint(1, 7)))
    subject = "".join(char(rng, wide) for _ in range(rng.randint(0, 10)))
    flags = sum(flag for flag in (re.IGNORECASE, re.MULTILINE, re.DOTALL, re.ASCII) if rng.random() < 0.15)
    pos = rng.randint(0, len(subject)) if rng.random() < 0.2 else 0
    raw = [text.encode("utf-8", "surrogatepass") for text in (source, subject)]
    want = outcome(raw[0], flags, raw[1], pos) if is_bytes else outcome(source, flags, subject, pos)
    return {"pattern": raw[0].hex(), "subject": raw[1].hex(), "bytes": is_bytes, "flags": flags, "pos": pos, "want": want}


def main() -> None:
    warnings.simplefilter("ignore")
    rng = random.Random(int(sys.argv[1]))
    for _ in range(int(sys.argv[2])):
        try:
            print(json.dumps(case(rng)))
        except SystemError:  # re itself can lose track of a group's span
            continue


main()
