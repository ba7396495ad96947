"""Write codepages.txt from the answers of the CPython 3.14 that runs this file.

Each line has a codec's names, a tab, and what is known of it: the characters of
the bytes from 0x80 up, or "ascii" if only that it keeps ASCII, or "none".
"""

import encodings
import pkgutil
from encodings.aliases import aliases
from pathlib import Path

ASCII = bytes(range(128))
UNDEFINED = "\ufffe"
BUILT_IN = ("ascii", "latin_1", "iso8859_1", "charmap", "utf_8", "utf_8_sig")


def keeps_ascii(codec: str) -> bool:
    pairs = bytes(byte for first in ASCII for second in ASCII for byte in (first, second))
    try:
        return pairs.decode(codec) == pairs.decode() and pairs.decode().encode(codec) == pairs
    except UnicodeError:
        return False


def describe(codec: str) -> str:
    if codec == "idna" or not keeps_ascii(codec):
        return "none"
    high = bytes(range(128, 256))
    page = "".join(bytes([byte]).decode(codec, "ignore") or UNDEFINED for byte in high)
    defined = page.replace(UNDEFINED, "")
    plane = "".join(map(chr, range(128, 0x10000)))
    is_single_byte = len(plane.encode(codec, "ignore")) == len(defined) == len(set(defined))
    return page if is_single_byte else "ascii"


def is_listed(codec: str) -> bool:
    if codec in BUILT_IN or codec.startswith(("utf_16", "utf_32")) or codec.endswith("_escape"):
        return False
    try:
        "".encode(codec)
    except (LookupError, UnicodeError):
        return False
    return True


def main() -> None:
    lines = []
    for codec in sorted(module.name for module in pkgutil.iter_modules(encodings.__path__)):
        if is_listed(codec):
            names = [codec, *(alias for alias, target in aliases.items() if target == codec)]
            lines.append(f" {' '.join(names)} \t{describe(codec)}\n")
    Path(__file__).with_name("codepages.txt").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
