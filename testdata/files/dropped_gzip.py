# flags: --scratch-files
import gzip
import os
import tempfile

with tempfile.TemporaryDirectory() as directory:
    path = os.path.join(directory, "data.gz")
    gzip.open(path, "wb").write(b"abc")
    print(gzip.open(path).read())

    def write_lines():
        out = gzip.open(path, "wt")
        for i in range(20):
            print(i, os.path.exists(path), file=out)

    write_lines()
    with gzip.open(path, "rt") as lines:
        print(len(lines.readlines()))

    gzip.open(path, "wb")
    print(gzip.open(path).read())
