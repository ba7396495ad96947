"""A* on the sliding puzzle, as a contest answer would have it."""
from heapq import heappop, heappush

SCALE = 30


class Solution:
    def moves(self, board: tuple[int, ...]) -> int:
        goal = tuple(range(1, 9)) + (0,)

        def estimate(state):
            return sum(abs(i // 3 - (v - 1) // 3) + abs(i % 3 - (v - 1) % 3) for i, v in enumerate(state) if v)

        best, queue = {board: 0}, [(estimate(board), 0, board)]
        while queue:
            _, cost, state = heappop(queue)
            if state == goal:
                return cost
            row, column = divmod(state.index(0), 3)
            for r, c in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
                if 0 <= r < 3 and 0 <= c < 3:
                    after = list(state)
                    after[row * 3 + column], after[r * 3 + c] = after[r * 3 + c], 0
                    after = tuple(after)
                    if cost + 1 < best.get(after, float("inf")):
                        best[after] = cost + 1
                        heappush(queue, (cost + 1 + estimate(after), cost + 1, after))
        return -1


tiles, answers = [8, 6, 7, 2, 5, 4, 3, 1], []
for n in range(SCALE):
    i = n * 5 % 6
    tiles[i:i + 3] = tiles[i + 1:i + 3] + [tiles[i]]
    answers.append(Solution().moves((*tiles, 0)))
print(answers)
