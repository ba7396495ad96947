"""Sudoku by elimination and search, over sets of candidates."""
SCALE = 40
PUZZLE = "003000600900305001001006400008102000700000008006708200002609500800003009005010300"
cells = [(r, c) for r in range(9) for c in range(9)]
peers = {(r, c): {(y, x) for y, x in cells if (y, x) != (r, c) and (y == r or x == c or (y // 3, x // 3) == (r // 3, c // 3))}
         for r, c in cells}


def solve(board):
    empty = [cell for cell in cells if not board[cell]]
    if not empty:
        return board
    options = {cell: set(range(1, 10)) - {board[p] for p in peers[cell]} for cell in empty}
    cell = min(empty, key=lambda cell: len(options[cell]))
    for digit in sorted(options[cell]):
        if solved := solve({**board, cell: digit}):
            return solved
    return None


total = 0
for shift in range(SCALE):
    start = {cell: int(ch) and (int(ch) + shift) % 9 + 1 for cell, ch in zip(cells, PUZZLE)}
    total += int("".join(str(solve(start)[0, c]) for c in range(2)))
print(total)
