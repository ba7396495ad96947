"""Huffman and run-length coding, there and back."""
import heapq
from collections import Counter
from itertools import groupby

SCALE = 1500


def codes_for(text):
    heap = [[count, [char, ""]] for char, count in Counter(text).items()]
    heapq.heapify(heap)
    while len(heap) > 1:
        low, high = heapq.heappop(heap), heapq.heappop(heap)
        for bit, side in ("0", low), ("1", high):
            for pair in side[1:]:
                pair[1] = bit + pair[1]
        heapq.heappush(heap, [low[0] + high[0]] + low[1:] + high[1:])
    return dict(heap[0][1:])


def decode(bits, codes):
    chars, out, current = {code: char for char, code in codes.items()}, [], ""
    for bit in bits:
        current += bit
        if current in chars:
            out.append(chars[current])
            current = ""
    return "".join(out)


size = runs = 0
for n in range(SCALE):
    text = f"message {n ** 5}: the rain in the hills fills the mills, and the mills feed the town " * 3
    codes = codes_for(text)
    bits = "".join(codes[char] for char in text)
    assert decode(bits, codes) == text
    size += len(bytes(int(bits[i:i + 8], 2) for i in range(0, len(bits), 8)))
    runs += max(len(list(group)) for _, group in groupby(bits[:100]))
print(size, runs)
