# flags: --allow-dunder-attr __notes__ --allow-dunder *
# The library's generators do no work, and raise nothing, until an item is asked for.
import calendar
import difflib
import heapq
import io
import itertools
import json
from collections.abc import Generator, Mapping, Sequence


def drain(label, items):
    print(label, isinstance(items, Generator))
    try:
        for item in items:
            print("  got", repr(item))
    except Exception as e:
        print("  raised", type(e).__name__, e, getattr(e, "__notes__", ""))
    print("  then", list(items))


def noisy(items):
    for item in items:
        print("  drawing", repr(item))
        yield item


def junk(char):
    if char in "XY":
        print("  asked about", char)
    return False


print(next(difflib.restore(itertools.repeat("  a"), 1)))
drain("restore", difflib.restore(noisy(["  a", "+ b", "- c", b"  d", 5, "  e"]), 1))
drain("restore choice", difflib.restore([], 3))
drain("diff_bytes", difflib.diff_bytes(lambda *a: noisy(["x", "y", "é"]), [b"a"], [b"b"]))
print(next(difflib.diff_bytes(lambda *a: itertools.repeat("z"), [], [])))
drain("diff_bytes of str", difflib.diff_bytes(difflib.unified_diff, ["a"], [b"b"]))
for differ in difflib.unified_diff, difflib.context_diff, difflib.ndiff, difflib.Differ().compare:
    drain("a number among the lines", differ(["a", "b", 3], ["a", "b"]))
    drain("no sequence", differ(iter("ab"), ["a"]))
    old, new = ["a", "b", "c"], ["a", "c", "d"]
    lines = differ(old, new)
    print(next(lines))
    new[2] = "changed meanwhile"
    drain("a change", lines)
for line in difflib.ndiff(["same", "first line a", "same too", "other text a"], ["same", "first line X", "same too", "other text Y"], charjunk=junk):
    print(line)
drain("groups", difflib.SequenceMatcher(None, "abcdefghijkl", "aXcdefghijYl").get_grouped_opcodes(1))
for other in "abcdefXhijklm", "abcdefghijklm":
    matcher = difflib.SequenceMatcher(None, "abcdefghijklm", other)
    print(list(matcher.get_grouped_opcodes(1)), matcher.get_opcodes())
drain("StopIteration", difflib.ndiff(["a"], ["b"], linejunk=lambda line: next(iter(()))))

month = calendar.Calendar()
days = month.iterweekdays()
month.firstweekday = 3
print(list(days))
drain("no such month", month.itermonthdays(2024, 13))
last = month.itermonthdates(9999, 12)
print(next(last))
try:
    list(last)
except ValueError as e:
    print(e)

drain("merge", heapq.merge(noisy([1, 3]), noisy([2])))
drain("merge of a number", heapq.merge([1], 2))


class Letters(Sequence):
    def __len__(self):
        print("  measured")
        return 2

    def __getitem__(self, index):
        return "ab"[index]


class Table(Mapping):
    def __len__(self):
        return 1

    def __iter__(self):
        print("  opened")
        return iter("k")

    def __getitem__(self, key):
        return 1


drain("reversed", reversed(Letters()))
for view in Table().keys(), Table().values(), Table().items():
    drain("view", iter(view))


def convert(value):
    print("  converting", value)
    return [value.real] if value.imag else {"set": {1}} if value else value.missing


for options in {}, {"indent": 1, "sort_keys": True}:
    drain("iterencode", json.JSONEncoder(default=convert, **options).iterencode({"b": [1, [], {}, 2 + 1j, (None, "x")], "a": {1.5: True}}))
drain("empty subclass", json.JSONEncoder().iterencode(type("Empty", (dict,), {})()))
drain("bad key", json.JSONEncoder().iterencode([{"a": 1, (): 2}]))
drain("skipped key", json.JSONEncoder(skipkeys=True).iterencode([{(): 2, "a": 1}]))
drain("bad value", json.JSONEncoder(default=lambda v: {"in": v.real} if v == 1j else [][0]).iterencode([0, {"a": [1j, 2j]}]))
loop = [1]
loop.append(loop)
drain("loop", json.JSONEncoder().iterencode(loop))
print(list(itertools.islice(json.JSONEncoder(check_circular=False).iterencode(loop), 5)))
growing = [1]
for chunk in json.JSONEncoder().iterencode(growing):
    print(chunk)
    if len(growing) < 3:
        growing.append(2)
partial = io.StringIO()
try:
    json.dump({"a": 1, "b": 1j}, partial)
except TypeError:
    print(partial.getvalue())

for make in (
    lambda: difflib.ndiff("ab", "cd"),
    lambda: difflib.unified_diff(["a"], ["b"]),
    lambda: heapq.merge([1, 2], [3]),
    lambda: month.itermonthdays(2024, 2),
    lambda: json.JSONEncoder().iterencode([1, 2]),
    lambda: iter(Letters()),
):
    items = make()
    try:
        items.send(1)
    except TypeError as e:
        print(e)
    print(items.gi_suspended, repr(items.send(None)), items.gi_suspended, items.close(), list(items))
    items = make()
    next(items)
    try:
        items.throw(KeyError("thrown"))
    except KeyError as e:
        print(e, list(items))

selfish = difflib.restore((next(selfish) for _ in "a"), 1)
drain("running already", selfish)
