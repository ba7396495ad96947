# flags: --scratch-files
import copy, os.path as p
from pathlib import Path, PurePath

def show(f, *args, **options):
    try:
        return repr(f(*args, **options))
    except (ValueError, TypeError, IndexError) as e:
        return f"{type(e).__name__}: {e}"

texts = ["", ".", "/", "//", "///a", "//a/", "a/b/", "a//b.tar.gz", "../a/..", "/../x", ".rc", "a/..b", "a.", "a.b/c", "/a/./b/../c.d"]
for text in texts:
    print(*(show(f, given) for given in (text, text.encode()) for f in (p.split, p.splitext, p.splitroot, p.normpath, p.isabs)))
    q = PurePath(text)
    print(repr(q), q.parts, q.name, q.stem, q.suffix, q.suffixes, q.parent, list(map(str, q.parents)), show(lambda: q.parents[-1]))
    print(show(q.with_name, "n"), show(q.with_suffix, ".s"), show(q.with_suffix, ""), show(q.with_stem, "s"), show(q.with_suffix, "s"))
    for other in "a", "/a", "a/c/", "":
        print(show(p.join, text, other), show(p.commonpath, [text, other]), p.commonprefix([text, other]), q / other, q < PurePath(other),
              show(q.relative_to, other), show(q.relative_to, other, walk_up=True), p.relpath("/" + text, "/" + other))
    print([q.match(x) for x in ("*", "*.gz", "/*", "a/*", "**/b")], [q.full_match(x) for x in ("*", "**/*.d", "a/**", "/a/**", "**")])
print(show(p.join, "a", b"b"), show(p.join, "a", 1), show(p.join, None), show(Path, 1), show(lambda: Path("a") / 1))
print(repr(Path("a", Path("b"))), {Path("a"): 1}[Path("./a")], copy.deepcopy(Path("/a")), Path("/a b").as_uri(), f"{Path('a')}")
import os
os.environ["CAPY_A"] = "1"
print(p.expandvars("$CAPY_A/${CAPY_A}x/$CAPY_B"), os.getenv("CAPY_B", 2), show(os.environ.update, a=1), isinstance(Path(), os.PathLike))
