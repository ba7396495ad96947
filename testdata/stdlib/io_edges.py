import io
from io import BytesIO, StringIO


def closed(stream):
    stream.close()
    return stream


cases = [
    lambda: StringIO(1),
    lambda: StringIO(newline=1),
    lambda: StringIO(newline='x'),
    lambda: StringIO().write(1),
    lambda: StringIO().read('a'),
    lambda: StringIO().readline('a'),
    lambda: StringIO().readlines('a'),
    lambda: StringIO().seek(-1),
    lambda: StringIO().seek(1, 1),
    lambda: StringIO().seek(0, 3),
    lambda: StringIO().seek('a'),
    lambda: StringIO().truncate(-1),
    lambda: closed(StringIO()).read(),
    lambda: closed(StringIO()).getvalue(),
    lambda: closed(StringIO()).flush(),
    lambda: closed(StringIO()).isatty(),
    lambda: closed(StringIO()).readable(),
    lambda: iter(closed(StringIO())),
    lambda: closed(StringIO()).writelines([]),
    lambda: closed(StringIO()).readlines(),
    lambda: closed(StringIO()).newlines,
    lambda: StringIO().fileno(),
    lambda: StringIO().detach(),
    lambda: StringIO().encoding,
    lambda: StringIO('a\r\nb\rc\n', None).getvalue(),
    lambda: StringIO('a\r\nb\rc\n', None).newlines,
    lambda: StringIO('a\r\nb\rc\n', '').newlines,
    lambda: list(StringIO('a\r\nb\rc\n', '\r\n')),
    lambda: list(StringIO('a\r\nb\rc\n', '\r')),
    lambda: StringIO('a\nb\nc\n').readlines(2),
    lambda: BytesIO(b'a\nb\nc\n').readlines(2),
    lambda: BytesIO('a'),
    lambda: BytesIO().write('a'),
    lambda: BytesIO().seek(-1),
    lambda: BytesIO().seek(-1, 1),
    lambda: BytesIO().seek(0, 3),
    lambda: BytesIO().truncate(-1),
    lambda: closed(BytesIO()).read(),
    lambda: closed(BytesIO()).flush(),
    lambda: closed(BytesIO()).isatty(),
    lambda: BytesIO().readinto(b''),
    lambda: BytesIO().read(1, 2),
    lambda: io.IOBase().seek(0),
    lambda: io.IOBase().tell(),
    lambda: io.IOBase().truncate(),
    lambda: io.TextIOBase().read(),
    lambda: io.TextIOBase().write(''),
    lambda: io.TextIOBase().readline(),
    lambda: io.RawIOBase().read(),
    lambda: io.RawIOBase().write(b''),
    lambda: io.BufferedIOBase().read1(),
    lambda: closed(io.IOBase()).flush(),
    lambda: io.TextIOWrapper(BytesIO(), 'utf8'),
    lambda: io.TextIOWrapper(BytesIO()).write(1),
]
for number, case in enumerate(cases):
    try:
        print(number, ascii(case()))
    except Exception as e:
        print(number, type(e).__name__, e)
