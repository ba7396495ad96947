"""map and a sort's key call a function on one item after another, whatever it does meanwhile."""


def shrinking(item):
    source.pop()
    return item


def growing(item):
    if item < 3:
        source.append(item + 10)
    return item


for function in shrinking, growing:
    source = [1, 2, 3, 4]
    print(list(map(function, source)), source)


def fresh(item, step=1):
    try:
        earlier
    except UnboundLocalError:
        earlier = item
    step += earlier
    return step, lambda: item


print([(total, get()) for total, get in list(map(fresh, (1, 2, 3)))])


def stops(item):
    if item == 3:
        raise StopIteration
    return item


rest = map(stops, [1, 2, 3, 4])
print(list(rest), list(rest))
try:
    sorted([1, 3], key=stops)
except StopIteration:
    print("a sort passes it on")

target = [0]
target.extend(map(lambda item: (len(target), target.append("x"))[0], [1, 2, 3]))
print(target)


def nested(depth):
    return list(map(nested, [depth - 1] * depth)) if depth else sorted("cab", key=lambda c: -ord(c))


print(nested(2))
shared = iter([1, 2, 3, 4, 5])
print(list(map(lambda item: (item, next(shared, None)), shared)))
print(list(map(lambda a, b: a - b, [5, 6, 7], (1, 2))), list(map(lambda *a: a, "ab", "cd", "ef")))
print(sum(list(map(lambda item: [item] * 3, list(range(30_000))))[-1]))
try:
    list(map(lambda item: 1 / item, [1, 0]))
except ZeroDivisionError as error:
    print(error)
