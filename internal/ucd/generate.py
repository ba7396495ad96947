"""Write tables.go and data/ from the answers of the CPython 3.14 that runs this file."""

import ctypes
import struct
import subprocess
import sys
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Generic, TypeVar

T = TypeVar("T")

HERE = Path(__file__).parent
CHARS = [chr(code) for code in range(sys.maxunicode + 1)]
BLOCK = 128
HANGUL = range(0xAC00, 0xD7A4)
# CPython files aliases and named sequences under these private-use code points.
EXTRA_NAMES = range(0xF0000, 0xF1000)


def case_mappings(char: str) -> list[str]:
    return [char.upper(), char.lower(), char.title(), char.casefold()]


def has_long_case(char: str) -> bool:
    return any(len(mapped) > 1 for mapped in case_mappings(char))


def is_case_ignorable(char: str) -> bool:
    """Report whether the final-sigma rule looks through char."""

    def final(before: str) -> bool:
        return (before + "\N{GREEK CAPITAL LETTER SIGMA}").lower().endswith("\u03c2")

    return final("A" + char) and not final(char)


def decomposes(char: str) -> bool:
    return ord(char) not in HANGUL and bool(unicodedata.decomposition(char))


# In the order of the flag constants in ucd.go.
FLAGS: list[Callable[[str], bool]] = [
    lambda char: char != "_" and char.isidentifier(),
    lambda char: ("a" + char).isidentifier(),
    str.isprintable,
    str.isspace,
    str.isalpha,
    str.isdecimal,
    str.isdigit,
    str.isnumeric,
    str.islower,
    str.isupper,
    lambda char: char.istitle() and not char.isupper(),
    is_case_ignorable,
    lambda char: bool(unicodedata.mirrored(char)),
    has_long_case,
    decomposes,
]


class Numbering(Generic[T]):
    """Numbers values in the order of their first appearance."""

    def __init__(self) -> None:
        self.values: dict[T, int] = {}

    def __call__(self, value: T) -> int:
        return self.values.setdefault(value, len(self.values))


def write(name: str, data: bytes) -> None:
    (HERE / "data" / name).write_bytes(data)


def go_strings(name: str, numbering: Numbering[str]) -> str:
    items = ", ".join(f'"{value}"' for value in numbering.values)
    return f"var {name} = [...]string{{{items}}}\n"


def write_properties() -> str:
    """Write the two-stage index and the records, and return their Go declarations."""
    categories, bidis, widths = Numbering[str](), Numbering[str](), Numbering[str]()
    records, blocks = Numbering[bytes](), Numbering[bytes]()

    def record(char: str) -> bytes:
        return struct.pack(
            "<HBBBBbx4i",
            sum(test(char) << bit for bit, test in enumerate(FLAGS)),
            categories(unicodedata.category(char)),
            bidis(unicodedata.bidirectional(char)),
            widths(unicodedata.east_asian_width(char)),
            unicodedata.combining(char),
            unicodedata.digit(char, -1),
            *(ord(mapped[0]) - ord(char) for mapped in case_mappings(char)),
        )

    ids = [records(record(char)) for char in CHARS]
    index = [
        blocks(struct.pack(f"<{BLOCK}H", *ids[start : start + BLOCK]))
        for start in range(0, len(ids), BLOCK)
    ]
    write("index.bin", struct.pack(f"<{len(index)}H", *index))
    write("blocks.bin", b"".join(blocks.values))
    write("records.bin", b"".join(records.values))
    return "\n".join(
        [
            go_strings("categoryNames", categories),
            go_strings("bidiNames", bidis),
            go_strings("widthNames", widths),
        ]
    )


def write_sparse(name: str, table: dict[str, bytes]) -> None:
    """Write a count, then sorted (code point, end offset) pairs, then the values."""
    head, body = struct.pack("<I", len(table)), b""
    for char in sorted(table):
        body += table[char]
        head += struct.pack("<II", ord(char), len(body))
    write(name, head + body)


def write_sparse_tables() -> None:
    write_sparse(
        "case.bin",
        {c: "\0".join(case_mappings(c)).encode() for c in CHARS if has_long_case(c)},
    )
    write_sparse(
        "numeric.bin",
        {c: struct.pack("<d", unicodedata.numeric(c)) for c in CHARS if c.isnumeric()},
    )
    decompositions: dict[str, bytes] = {}
    compositions: dict[str, bytes] = {}
    for char in filter(decomposes, CHARS):
        mapping = unicodedata.decomposition(char)
        nfd, nfkd = unicodedata.normalize("NFD", char), unicodedata.normalize("NFKD", char)
        decompositions[char] = f"{mapping}\0{nfd}\0{nfkd}".encode()
        if not mapping.startswith("<") and unicodedata.normalize("NFC", char) == char:
            first, second = (chr(int(code, 16)) for code in mapping.split())
            compositions[first] = compositions.get(first, b"") + (second + char).encode()
    write_sparse("decomposition.bin", decompositions)
    write_sparse("composition.bin", compositions)


def extra_names() -> Iterator[str]:
    """Yield the aliases and sequence names, which only the C interface lists."""
    get_pointer = ctypes.pythonapi.PyCapsule_GetPointer
    get_pointer.restype = ctypes.POINTER(ctypes.c_void_p)
    get_pointer.argtypes = [ctypes.py_object, ctypes.c_char_p]
    api = get_pointer(vars(unicodedata)["_ucnhash_CAPI"], b"unicodedata._ucnhash_CAPI")
    signature = ctypes.PYFUNCTYPE(
        ctypes.c_int, ctypes.c_uint32, ctypes.c_char_p, ctypes.c_int, ctypes.c_int
    )
    get_name, buffer = signature(api[0]), ctypes.create_string_buffer(256)
    for code in EXTRA_NAMES:
        if get_name(code, buffer, len(buffer) - 1, 1):
            yield buffer.value.decode()


def write_names() -> str:
    """Write the listed names, and return the Go declaration of the numbered ranges."""
    lines = [f"{name};+{unicodedata.lookup(name)}" for name in extra_names()]
    ranges: list[tuple[int, int, str]] = []
    for code, char in enumerate(CHARS):
        name = unicodedata.name(char, "")
        prefix = name.removesuffix(f"{code:04X}")
        if prefix != name and prefix.endswith("-"):
            joins = ranges and ranges[-1][1:] == (code - 1, prefix)
            ranges.append((ranges.pop()[0] if joins else code, code, prefix))
        elif name and code not in HANGUL:
            lines.append(f"{name};={char}")
    lines.sort(key=lambda line: line.partition(";")[0])
    write("names.zlib", zlib.compress(b"\xff".join(map(str.encode, lines)), 9))
    rows = "".join(f'{{{low:#x}, {high:#x}, "{prefix}"}},\n' for low, high, prefix in ranges)
    return f"var numberedNames = [...]numberedRange{{\n{rows}}}\n"


def old_properties(database: Any, char: str) -> list[str]:
    """Return what old.go's fields hold, in their order."""
    numbers = [database.decimal(char, ""), database.digit(char, ""), database.numeric(char, ""), database.mirrored(char)]
    texts = [database.category(char), database.bidirectional(char), database.east_asian_width(char), database.decomposition(char)]
    return [*map(str, numbers), str(database.combining(char)), *texts, database.normalize("NFD", char)]


def write_old_tables() -> None:
    """Write where Unicode 3.2 starts and stops having characters, and the properties that do not follow from that."""
    old = unicodedata.ucd_3_2_0
    is_assigned = [False] + [old.category(char) != "Cn" for char in CHARS]
    edges = [code for code in range(len(CHARS)) if is_assigned[code] != is_assigned[code + 1]]
    write("old_edges.bin", struct.pack(f"<{len(edges)}I", *edges))
    absent = old_properties(old, "\u0221")[:-1]
    changes = {}
    for char in CHARS:
        expected = old_properties(unicodedata, char)
        if not is_assigned[ord(char) + 1] and unicodedata.category(char) != "Cn":
            expected = [*absent, char]
        if (found := old_properties(old, char)) != expected:
            changes[char] = "\0".join(found).encode()
    write_sparse("old_changes.bin", changes)
    print(absent, len(changes), len(edges))


def main() -> None:
    write_sparse_tables()
    write_old_tables()
    source = [
        "// Code generated by generate.py. DO NOT EDIT.\n",
        "package ucd\n",
        "// Version is the version of the Unicode Character Database in the tables.",
        f'const Version = "{unicodedata.unidata_version}"\n',
        write_properties(),
        write_names(),
    ]
    (HERE / "tables.go").write_text("\n".join(source))
    subprocess.run(["gofmt", "-w", HERE / "tables.go"], check=True)


if __name__ == "__main__":
    main()
