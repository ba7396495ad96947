# Short jobs, of the kind that a model writes. A blank line starts the next one.
def initials(name):
    return "".join(part[0].upper() + "." for part in name.split())
print(repr(initials("grace brewster hopper")))

def dedupe(items):
    seen = []
    for item in items:
        if item not in seen:
            seen.append(item)
    return seen
print(dedupe([3, 1, 3, -2, 1, 8]))

def invert(table):
    result = {}
    for key, value in table.items():
        result.setdefault(value, []).append(key)
    return result
print(invert({"a": 1, "b": 2, "c": 1}))

def shorten(text, width):
    if len(text) <= width:
        return text
    cut = text.rfind(" ", 0, width)
    return text[:cut if cut != -1 else width] + "..."
print(repr(shorten("several words in a row", 12)))

def rotate(values, k):
    while k > 0:
        values.insert(0, values.pop())
        k -= 1
    return values
print(rotate([1, 2, 3, 4, 5], 2))

prices = {"tea": 2.5, "cake": 4.25, "soup": 6.0}
order = [("tea", 2), ("soup", 1)]
total = sum(prices[name] * count for name, count in order)
print(f"{len(order)} lines, {total:.2f} in all")

def is_code(text):
    head, dash, tail = text.partition("-")
    return head.isupper() and dash == "-" and tail.isdigit()
print(is_code("AB-1234"), is_code("ab1234"))

def ranked(scores):
    pairs = sorted(scores.items(), key=lambda pair: (-pair[1], pair[0]))
    return [name for name, _ in pairs[:2]]
print(ranked({"x": 4, "y": 9, "z": 4}))

def swap_case(text):
    chars = list(text)
    for i, ch in enumerate(chars):
        if ch.islower():
            chars[i] = ch.upper()
        elif ch.isalpha():
            chars[i] = ch.lower()
    return "".join(chars)
print(repr(swap_case("Mixed Case 42")))

def to_int(text, default=None):
    try:
        return int(text.strip())
    except ValueError:
        return default
print([to_int(t, default=0) for t in " 7,x,-12".split(",")])

class Stack:
    def __init__(self):
        self.items = []
    def push(self, item):
        self.items.append(item)
        return self
print(Stack().push(1).push("two").items)

import math
def hypotenuse(a, b):
    return round(math.sqrt(a ** 2 + b ** 2), 3)
hypotenuse(5, 7)

def merge(first, second):
    merged = first.copy()
    merged.update(second)
    for key in list(merged):
        if merged[key] is None:
            del merged[key]
    return merged, len(merged)
print(merge({1: "a", 2: None}, {3: (True, 0.5)}))

def pad(text, width, fill):
    text = text.lstrip(fill).replace("_", " ")
    if text.startswith("#") or text.endswith("!"):
        return text.center(width, fill)
    return "{}|{}".format(text.ljust(width), text.zfill(width))
print(repr(pad("**a_b", 6, "*")))

def spread(numbers):
    numbers.extend(reversed(numbers[:2]))
    numbers.sort(reverse=True)
    numbers.remove(min(numbers))
    return max(numbers) - numbers[-1], numbers.count(4), numbers.index(4)
print(spread([4, 9, 1, 6]))

import json
record = json.loads('{"id": 7, "tags": ["a", "b"]}')
record["count"] = len(record["tags"])
print(json.dumps(record))

def common(a, b):
    shared = set(a) & set(b)
    return dict(zip(sorted(shared), range(len(shared))))
print(common("parrot", "carrot"))

def run_lengths(text):
    out = ""
    start = 0
    for i in range(1, len(text) + 1):
        if i == len(text) or text[i] != text[start]:
            out += text[start] + str(i - start)
            start = i
    return out
assert run_lengths("aabccc") == "a2b1c3"
