import uuid
from uuid import UUID


def attempt(f, *args, **kwargs):
    try:
        print(ascii(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


u = UUID("{12345678-1234-5678-9234-567812345678}")
for v in (u, uuid.NIL, uuid.MAX, uuid.NAMESPACE_X500, UUID(int=u.int, version=6), UUID(u.urn, version=7), uuid.uuid8(1, -1, 3)):
    print(repr(v), v.hex, int(v), hash(v), v.fields, v.bytes_le, v.time, v.clock_seq, v.node, v.variant, v.version, v.is_safe, v < u)
print(UUID(bytes=u.bytes) == UUID(bytes_le=u.bytes_le) == UUID(fields=u.fields) == u, u == str(u), f"{u}", list(uuid.SafeUUID))
print(uuid.uuid3(uuid.NAMESPACE_DNS, "é"), uuid.uuid5(uuid.NAMESPACE_URL, b"x"), uuid.uuid1(5, 6).fields[3:], uuid.uuid6(5, 6).fields[3:])
for make in (uuid.uuid1, uuid.uuid4, uuid.uuid6, uuid.uuid7, uuid.uuid8):
    made = [make(1) if make in (uuid.uuid1, uuid.uuid6) else make() for _ in range(100)]
    print(len(set(made)), {v.version for v in made}, made[0].version not in (6, 7) or made == sorted(made))
for bad in ("x", "x" * 32, 1, None):
    attempt(UUID, bad)
for options in [{"bytes": b"a"}, {"int": -1}, {"int": "a"}, {"int": 1, "version": 9}, {"fields": (1,)}, {"fields": (0, 0, 0, 256, 0, 0)}]:
    attempt(UUID, **options)
attempt(setattr, u, "int", 1)
attempt(uuid.uuid5, "a", "b")
