import io
import json
from json.decoder import JSONDecodeError

data = {"name": "café 😀", "n": [1, -2.5, 1e100, 10**30, True, None], "empty": [{}, []], 3: ("a\n\"", "\x7f")}
print(json.dumps(data))
print(json.dumps(data, indent=2, ensure_ascii=False))
print(json.dumps({"b": 1, "a": {"d": 2, "c": 3}}, sort_keys=True, separators=(",", ":")))
print(json.dumps({n: n for n in range(40, 0, -1)}, sort_keys=True)[:40], json.dumps([float("nan"), -float("inf")]))
print(json.loads(json.dumps(data)), json.loads(b' {"a": 1, "a": 2} '), json.loads('"é"'.encode("utf-16")))
print(json.loads("[0.1, -0, -0.0, 1E3, 123456789.123456789, 9223372036854775808, Infinity]"), ascii(json.loads('"\\ud800x"')))
print(json.loads('{"a": [1.50, 2, NaN]}', parse_float=str, parse_int=float, parse_constant=len, object_pairs_hook=tuple))
print(json.loads('[{"inner": "[1, {}]"}, 2]', object_hook=lambda d: json.loads(d["inner"])))
print(json.loads('"a\tb"', strict=False), json.JSONDecoder().raw_decode('é [1, "é"] rest', 2))


class Sets(json.JSONEncoder):
    def __init__(self, *args, tag="set", **kwargs):
        super().__init__(*args, **kwargs)
        self.tag = tag

    def default(self, o):
        return {self.tag: sorted(o)} if isinstance(o, set) else super().default(o)


class Wrapped(json.JSONEncoder):
    def iterencode(self, o, _one_shot=False):
        return super().iterencode({"value": o}, _one_shot)


class Points(json.JSONDecoder):
    def __init__(self, **kwargs):
        super().__init__(object_hook=self.point, **kwargs)

    def point(self, d):
        return complex(d["x"], d["y"])


class Level(int):
    def __repr__(self):
        return "Level"


class Upper(dict):
    def items(self):
        return [(k.upper(), v) for k, v in super().items()]


print(json.dumps([{2, 1}], cls=Sets, tag="s"), json.dumps(1, cls=Wrapped), json.loads('[{"x": 1, "y": 2}]', cls=Points))
print(json.dumps([Level(3), Upper(a=1)]), json.dumps({"z": 1j}, default=str))

stream = io.StringIO()
json.dump(data["n"], stream, indent="\t")
stream.seek(0)
print(repr(stream.getvalue()), json.load(stream))
stream = io.StringIO()
try:
    json.dump({"ok": 1, "bad": [b""]}, stream, cls=Sets)
except TypeError as e:
    print(e, stream.getvalue())

loop = []
loop.append(loop)
for options in ({}, {"check_circular": False}):
    try:
        json.dumps(loop, **options)
    except (ValueError, RecursionError) as e:
        print(type(e).__name__)
try:
    json.loads('{\n  "é": [1, 2,, 3]\n}')
except JSONDecodeError as e:
    print(isinstance(e, ValueError), e, e.msg, e.pos, e.lineno, e.colno)
