"""Write entities.txt from the oracle's tables. Run it with CPython 3.14.

A line has a name and its code points in hexadecimal. The names of HTML 4 come
first, then an empty line, then those of HTML 5.
"""

from html.entities import entitydefs, html5
from pathlib import Path


def lines(table: dict[str, str]) -> str:
    """Return a table's lines, in its own order."""
    return "".join(" ".join([name, *(f"{ord(c):x}" for c in text)]) + "\n" for name, text in table.items())


if __name__ == "__main__":
    target = Path(__file__).with_name("entities.txt")
    target.write_text(lines(entitydefs) + "\n" + lines(html5), encoding="ascii")
