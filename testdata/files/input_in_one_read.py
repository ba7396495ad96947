# flags: --scratch-files
import io, os, sys
read = io.BytesIO(os.read(sys.stdin.fileno(), os.fstat(0).st_size)).readline
os.write(1, read() + read().upper())
