"""Replay a synthetic memory trace through CPU cache hierarchies with different eviction policies."""
from collections import OrderedDict

SCALE = 95000

LINE_BITS = 6
MASK32 = 0xFFFFFFFF


class Memory:
    def __init__(self):
        self.writes = 0

    def access(self, addr, write=False):
        if write:
            self.writes += 1
        return 120


class Cache:
    """Write-back and set-associative; evicts first in, first out unless overridden."""

    def __init__(self, below, sets, ways, latency):
        self.below = below
        self.ways = ways
        self.latency = latency
        self.sets = [OrderedDict() for _ in range(sets)]
        self.hits = self.misses = 0

    def touch(self, lines, tag):
        pass

    def victim(self, lines):
        return next(iter(lines))

    def access(self, addr, write=False):
        tag = addr >> LINE_BITS
        lines = self.sets[tag & (len(self.sets) - 1)]
        if tag in lines:
            self.hits += 1
            lines[tag] |= write
            self.touch(lines, tag)
            return self.latency
        self.misses += 1
        if len(lines) == self.ways:
            old = self.victim(lines)
            if lines.pop(old):
                self.below.access(old << LINE_BITS, write=True)
        lines[tag] = write
        return self.latency + self.below.access(addr)

    def __str__(self):
        return f"{self.hits}/{self.hits + self.misses}"


class LruCache(Cache):
    def touch(self, lines, tag):
        lines.move_to_end(tag)


class ClockCache(Cache):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.referenced = set()

    def touch(self, lines, tag):
        self.referenced.add(tag)

    def victim(self, lines):
        while (tag := next(iter(lines))) in self.referenced:
            self.referenced.discard(tag)
            lines.move_to_end(tag)
        return tag


def trace(length, state=0x9E3779B9):
    cursor = 0
    for _ in range(length):
        state ^= (state << 13) & MASK32
        state ^= state >> 17
        state ^= (state << 5) & MASK32
        kind, bits = state & 15, state >> 8
        if kind < 7:  # stack
            yield 0x7FFF0000 - (bits & 0x7F8), kind < 3
        elif kind < 12:  # streaming read
            cursor = (cursor + 16) & 0xFFFFF
            yield 0x10000000 + cursor, False
        else:  # hash table
            yield 0x20000000 + (bits & 0x1FFF8), kind == 15


for label, policy in (("fifo", Cache), ("lru", LruCache), ("clock", ClockCache)):
    ram = Memory()
    l2 = policy(ram, sets=256, ways=8, latency=12)
    l1 = policy(l2, sets=32, ways=4, latency=4)
    cycles = sum(l1.access(addr, write) for addr, write in trace(SCALE))
    print(f"{label:<6} L1 {l1}  L2 {l2}  writebacks {ram.writes}  cycles {cycles:,}")
