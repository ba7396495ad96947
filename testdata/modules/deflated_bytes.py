import random
import zlib

random.seed(1)
words = ["".join(random.choices("abcdefghij ", k=random.randint(1, 9))) for _ in range(400)]
samples = [b"", b"a", b"abc" * 9, bytes(70000), random.randbytes(40000), bytes(random.choices(range(24), [1.7**i for i in range(24)], k=60000))]
samples += [" ".join(random.choices(words, k=count)).encode() for count in (3, 20, 300, 30000)]
print(zlib.compress(b"hello hello"), zlib.compress(b"hello", 0))
for data in samples:
    packed = [zlib.compress(data, level) for level in range(1, 10)]
    print(len(data), all(zlib.decompress(p) == data for p in packed), [(len(p), zlib.crc32(p)) for p in packed])
print(zlib.crc32(zlib.compress(samples[-1], 6, 10)))
