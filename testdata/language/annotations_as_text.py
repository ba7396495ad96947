# flags: --allow-dunder * --allow-dunder-attr *
from __future__ import annotations

def f(a: undefined, *b: list[int | None], c: "quoted" = 1) -> a.b[c, ...]:
    return a
class C:
    x: dict[str,int]
    y: Missing = 2
    z: tuple[
        int,  # first
        "C",
    ]
    def m(self, v: (C)) -> None: pass
print(f(1), f.__annotations__, C.__annotations__, C.m.__annotations__)
