# flags: --allow-import sys
import sys

print([sys.stdin.read(1), input(), sys.stdin.readline(1), sys.stdin.readline(), next(sys.stdin), sys.stdin.readlines(), sys.stdin.read()])
print(sys.stdin.buffer.read(), sys.stdin.buffer, sys.stdin.readable())
for f, argument in (sys.stdin.write, ""), (sys.stdout.read, 1), (sys.stdout.write, 1), (sys.setrecursionlimit, 0), (sys.exit, 3):
    try:
        f(argument)
    except BaseException as e:
        print(type(e).__name__, e)
