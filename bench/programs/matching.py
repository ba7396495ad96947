"""The match statement: class, sequence, mapping and literal patterns, with guards."""
SCALE = 4000

class Add:
    __match_args__ = ("left", "right")

    def __init__(self, left, right):
        self.left = left
        self.right = right

class Scale:
    __match_args__ = ("factor", "operand")

    def __init__(self, factor, operand):
        self.factor = factor
        self.operand = operand

def build(n, depth):
    match n % 5 if depth else 4:
        case 0 | 1:
            return Add(build(n // 3 + 1, depth - 1), build(n // 7 + 2, depth - 1))
        case 2:
            return Scale(n % 4, build(n // 2, depth - 1))
        case 3:
            return ("max", build(n // 5, depth - 1), build(n // 11, depth - 1), n % 9)
        case _:
            return "x" if n % 2 else n % 10

def evaluate(node, x):
    match node:
        case int(n):
            return n
        case "x":
            return x
        case Add(left, right):
            return evaluate(left, x) + evaluate(right, x)
        case Scale(factor=0):
            return 0
        case Scale(factor, operand):
            return factor * evaluate(operand, x)
        case ("max", *operands):
            return max([evaluate(operand, x) for operand in operands])

def handle(event):
    match event:
        case {"type": "click", "at": (x, y)} if x > y:
            return x - y
        case {"type": "click", "at": (_, y)}:
            return y
        case {"type": "key", "key": "q" | "x"}:
            return -1
        case {"type": "key", **rest}:
            return len(rest)
        case [first, *_, last]:
            return first + last
    return 0

def main():
    seed = 33
    values = handled = 0
    for _ in range(SCALE):
        tree = Add(build(seed, 6), build(seed // 13, 6))
        for x in range(6):
            seed = seed * 48271 % 2147483647
            values += evaluate(tree, x)
            click = {"type": "click", "at": (seed % 80, seed % 25)}
            for event in (click, {"type": "key", "key": "aqzx"[seed % 4]}, [x, 2, 3, 4], None):
                handled += handle(event)
    print(values, handled)

main()
