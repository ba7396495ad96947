import struct

for order in "@=<>!":
    packed = struct.pack(order + "bH2xi?q3s4pc", -1, 513, -70000, [0], -(2**63), b"abcd", b"abcd", b"z")
    print(packed.hex(), struct.unpack(order + "bH2xi?q3s4pc", packed), struct.calcsize(order + "cl"))
for x in [0.0, -0.0, 1.0, 1 / 3, 65504.0, 6e-8, 2.9e-8, float("inf"), float("nan")]:
    packed = struct.pack(">efd", x, x, x)
    print(packed.hex(), struct.unpack(">efd", packed))
print(struct.unpack("<Q", b"\xff" * 8), struct.unpack(b"<FD", struct.pack("< F D", 1 + 2j, 0.1)))

header = struct.Struct("<2H")
buffer = bytearray(8)
header.pack_into(buffer, 0, 1, 2)
struct.pack_into(">H", buffer, -2, 3)
print(header, header.size, header.format, buffer, header.unpack_from(buffer, offset=4), list(header.iter_unpack(buffer)))
