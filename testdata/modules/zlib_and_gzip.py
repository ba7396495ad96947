import gzip
import io
import zlib


def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


data = b"".join(b"line %d\n" % (i * i) for i in range(3000))
print(zlib.decompress(bytes.fromhex("789c4b4c4a0600024d0127")), zlib.adler32(data), zlib.adler32(b"b", zlib.adler32(b"a")), zlib.crc32(data))
for level in range(-1, 10):
    print([zlib.decompress(zlib.compress(data, level, w), w) == data for w in (15, 9, -15, 31)], zlib.compress(data, level)[:2])
packed = zlib.compress(data)
for bad in [b"", b"nonsense", packed[:-1], packed[:50], packed[:-1] + b"?", b"x\x9c\xff", "text"]:
    attempt(zlib.decompress, bad)
attempt(zlib.compress, b"", 10)
writer, reader = zlib.compressobj(zdict=b"hello"), zlib.decompressobj(zdict=b"hello")
print(reader.decompress(writer.compress(b"hello hello") + writer.flush(zlib.Z_SYNC_FLUSH)), reader.eof)
print(reader.decompress(writer.compress(b" hello") + writer.flush() + b"rest"), reader.eof, reader.unused_data)
reader, parts, rest = zlib.decompressobj(), [], packed
while rest:
    parts.append(reader.decompress(rest, 5000))
    rest = reader.unconsumed_tail
print([len(part) for part in parts], b"".join(parts) == data, reader.eof)
reader = zlib.decompressobj(47)
member = gzip.compress(data)
print(b"".join(reader.decompress(member[i : i + 999]) for i in range(0, len(member), 999)) == data, reader.eof)
print(member[:10], gzip.decompress(member + gzip.compress(b"") + b"\0" + gzip.compress(b"!")) == data + b"!", gzip.decompress(b""))
for bad in [b"plain", member[:-3], member[:40], member[:-8] + bytes(8), member[:-1] + b"?"]:
    attempt(gzip.decompress, bad)
file = io.BytesIO()
with gzip.GzipFile("dir/name.txt.gz", "w", fileobj=file, mtime=7) as out:
    print(out.write(data), out.tell(), out.mode)
    attempt(out.read)
print(file.getvalue()[:19], out.closed)
file.seek(0)
with gzip.open(file) as source:
    print(source.readline(), source.read(3), source.peek(1)[:2], source.seek(7), next(source), source.mtime, len(source.readlines()))
file = io.BytesIO()
with gzip.open(file, "wt", encoding="utf-8") as text:
    text.write("é\nb\n")
print(list(gzip.open(io.BytesIO(file.getvalue()), "rt", encoding="utf-8")))
attempt(gzip.open, file, "rb", encoding="ascii")
