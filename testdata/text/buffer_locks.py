# flags: --allow-import * --allow-dunder * --allow-dunder-attr * --allow-builtin *
import array
import base64
import io
import operator

def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


# A buffer keeps its size while a view of it is alive.
changes = [
    lambda b: b.append(1), lambda b: b.extend(b[:1]), lambda b: b.pop(), lambda b: b.insert(0, 1), lambda b: b.remove(2),
    lambda b: b.clear(), lambda b: operator.imul(b, 2), lambda b: operator.delitem(b, slice(None, None, 2)),
    lambda b: operator.setitem(b, slice(0, 2), b[:1]), lambda b: operator.setitem(b, slice(0, 2), b[2:]), lambda b: b.reverse(),
]
for make in (bytearray, lambda items: array.array("h", items)):
    buffer = make([1, 2, 3, 4])
    part = memoryview(buffer)[1:]
    for change in changes:
        attempt(change, buffer)
    part.release()
    buffer.append(5)
    with memoryview(buffer):
        attempt(buffer.pop)
    holder = {"view": memoryview(buffer)}
    attempt(buffer.pop)
    holder.clear()
    attempt(buffer.pop)
    print(bytes(memoryview(buffer)[:1]), buffer.pop(), list(buffer))

stream = io.BytesIO(b"abc")
window = stream.getbuffer()
for action in (lambda: stream.write(b"x"), stream.truncate, stream.close, stream.read):
    attempt(action)
del window
attempt(stream.write, b"d")

data = bytearray(b"%s-")


class Clearing:
    def __bytes__(self):
        data.clear()

    def __index__(self):
        data.clear()


attempt(operator.mod, data, Clearing())
attempt(data.find, Clearing())
attempt(data.join, (data.clear() for _ in "a"))
attempt(data.clear)

# Views of several dimensions, and of none.
cells = bytearray(range(24))
grid = memoryview(cells).cast("B", [2, 3, 4])
print(grid.ndim, grid.shape, grid.strides, len(grid), grid.c_contiguous, grid.f_contiguous, grid[1, -1, 2], grid.tolist())
grid[0, 1, 1] = 99
print(cells[5], grid[::-1].tolist(), grid[::-1].strides, grid[::-1].tobytes(), grid.tobytes("F"), grid[1:].cast("B").tolist())
print(grid == grid[:], grid == cells, grid[:1] == grid[1:], base64.b64encode(grid), memoryview(cells).cast("i", (3, 2)).tolist())
one = memoryview(cells)[:4].cast("I", [])
one[()] = 7
print(one.ndim, one.shape, one.strides, one[()], one.tolist(), one.nbytes)
for key in (0, (0, 1), (0, 3, 0), (0, 0, 0, 0), (0, "a", 0), (slice(1), slice(1))):
    attempt(operator.getitem, grid, key)
for shape in ([5, 5], [0, 24], [2.0, 12], 24, [1] * 65):
    attempt(memoryview(cells).cast, "B", shape)
for action in (lambda: list(grid), lambda: len(one), lambda: one[0], lambda: grid.cast("B", [4, 6]), lambda: base64.encodebytes(grid)):
    attempt(action)
halves = memoryview(bytearray(4)).cast("e")
halves[0], halves[1] = 1.5, 0.1
print(halves.tolist(), halves.tobytes())
attempt(operator.setitem, halves, 0, 1e9)
attempt(base64.encodebytes, halves)
