import gzip
import random
import zlib

rng = random.Random(1)
words = [rng.randbytes(rng.randrange(1, 9)) for _ in range(500)]
skewed = bytes(min(int(rng.expovariate(0.3)), 255) for _ in range(30_000))
samples = [b"", b"a", bytes(100_000), b"".join(rng.choices(words, k=20_000)), rng.randbytes(70_000), skewed]
for data in samples:
    for level, wbits, size in (0, 15, 999), (1, -15, 7), (6, 31, 50), (9, 15, 1 << 20):
        packed, stream = zlib.compress(data, level, wbits) + b"after", zlib.decompressobj(wbits)
        got = b"".join(stream.decompress(packed[i : i + size]) for i in range(0, len(packed), size))
        print(got == data, stream.eof, stream.unused_data, end=" ")
    print(gzip.decompress(gzip.compress(data) + bytes(20_000) + gzip.compress(data)) == data * 2)

packed, stream = zlib.compress(samples[3][:3000]), zlib.decompressobj()
print([len(stream.decompress(packed[i : i + 1])) for i in range(90)])
start = stream.decompress(packed[90:], 100)
twin = stream.copy()
print(len(start), len(stream.unconsumed_tail), stream.flush() == twin.decompress(twin.unconsumed_tail), twin.eof)

packed = zlib.compress(skewed[:400] + b"abc" * 9, 9, -15)
for at in range(0, len(packed), 3):
    try:
        print(at, zlib.crc32(zlib.decompress(packed[:at] + bytes([packed[at] ^ 0x5A]) + packed[at + 1 :], -15)))
    except zlib.error as e:
        print(at, e)

stream = zlib.decompressobj(-15)
print(stream.decompress(zlib.compress(b"stored", 0, -15), 2), stream.unconsumed_tail)
