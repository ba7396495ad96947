"""Diff successive revisions of a config file with Myers' algorithm and replay the patches."""
import random
import string

SCALE = 2700


def shortest_edit(old, new):
    furthest = {1: 0}
    trace = []
    for depth in range(len(old) + len(new) + 1):
        trace.append(furthest.copy())
        for k in range(-depth, depth + 1, 2):
            if k == -depth or (k != depth and furthest[k - 1] < furthest[k + 1]):
                x = furthest[k + 1]
            else:
                x = furthest[k - 1] + 1
            y = x - k
            while x < len(old) and y < len(new) and old[x] == new[y]:
                x, y = x + 1, y + 1
            furthest[k] = x
            if x >= len(old) and y >= len(new):
                return trace


def make_patch(old, new):
    x, y = len(old), len(new)
    lines = []
    for depth, furthest in reversed(list(enumerate(shortest_edit(old, new)))):
        k = x - y
        inserted = k == -depth or (k != depth and furthest[k - 1] < furthest[k + 1])
        prev_k = k + 1 if inserted else k - 1
        prev_x = furthest[prev_k]
        prev_y = prev_x - prev_k
        while x > prev_x and y > prev_y:
            x, y = x - 1, y - 1
            lines.append(' ' + old[x])
        if depth > 0:
            lines.append('+' + new[prev_y] if inserted else '-' + old[prev_x])
        x, y = prev_x, prev_y
    return '\n'.join(reversed(lines))


def apply_patch(old, patch):
    source = iter(old)
    result = []
    for line in patch.splitlines():
        if not line.startswith('+') and next(source) != line[1:]:
            raise ValueError('patch does not apply: ' + repr(line))
        if not line.startswith('-'):
            result.append(line[1:])
    return result


def random_line(rng):
    if rng.random() < 0.15:
        return ''
    key = ''.join(rng.choice(string.ascii_lowercase) for _ in range(rng.randint(3, 8)))
    return key.ljust(9) + '= ' + str(rng.randrange(1000))


def revise(lines, rng):
    lines = list(lines)
    for _ in range(rng.randint(2, 12)):
        at, size = rng.randrange(len(lines)), rng.randint(1, 4)
        if rng.random() < 0.3:
            lines[at] = lines[at].swapcase()
        elif len(lines) > 150:
            del lines[at:at + size]
        else:
            lines[at:at] = [random_line(rng) for _ in range(size)]
    return lines


def main():
    rng = random.Random(1986)
    current = [random_line(rng) for _ in range(150)]
    stats = {'added': 0, 'removed': 0, 'bytes': 0}
    for _ in range(SCALE):
        revised = revise(current, rng)
        patch = make_patch(current, revised)
        current = apply_patch(current, patch)
        assert current == revised
        stats['added'] += ('\n' + patch).count('\n+')
        stats['removed'] += ('\n' + patch).count('\n-')
        stats['bytes'] += len(patch)
    for name, amount in stats.items():
        print(name, amount)
    print('final', len(current), 'lines, checksum', sum(map(ord, ''.join(current))))


if __name__ == '__main__':
    main()
