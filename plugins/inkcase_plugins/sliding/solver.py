"""Whether a position can be solved, and how: optimally up to 4×4, and line by line beyond."""

from collections import deque
from collections.abc import Sequence
from math import isqrt

from inkcase_plugins.sliding.optimal import TIME_LIMIT, shortest
from inkcase_plugins.sliding.patterns import neighbours

LARGEST_OPTIMAL = 4


def parity(tiles: Sequence[int]) -> tuple[int, int]:
    """The pairs of tiles out of order, and the rows below the gap if they matter (they do on an even side).

    No move changes whether their sum is even, and at the goal it is 0.
    """
    side, order = isqrt(len(tiles)), [tile for tile in tiles if tile]
    inversions = sum(later < tile for index, tile in enumerate(order) for later in order[index:])
    rows_below = side - 1 - tiles.index(0) // side
    return inversions, rows_below if side % 2 == 0 else 0


class _Board:
    def __init__(self, tiles: Sequence[int]) -> None:
        self.tiles, self.side = list(tiles), isqrt(len(tiles))
        self.moves: list[int] = []
        self._around = neighbours(self.side).tolist()

    def slide(self, places: Sequence[int]) -> None:
        """Move the gap through these places."""
        for place in places:
            tile = self.tiles[place]
            self.tiles[self.tiles.index(0)], self.tiles[place] = tile, 0
            if self.moves[-1:] == [tile]:
                self.moves.pop()
            else:
                self.moves.append(tile)

    def bring(self, goals: dict[int, set[int]], within: set[int]) -> None:
        """Get each tile (0 is the gap) to one of its goal places, by the fewest moves inside `within`."""
        followed = [0, *(tile for tile in goals if tile)]
        start = tuple(self.tiles.index(tile) for tile in followed)
        came_from: dict[tuple[int, ...], tuple[int, ...]] = {start: start}
        queue = deque([start])
        while not all((state := queue[0])[followed.index(tile)] in places for tile, places in goals.items()):
            queue.popleft()
            for to in self._around[state[0]]:
                after = (to, *(state[0] if place == to else place for place in state[1:]))
                if to in within and after not in came_from:
                    came_from[after] = state
                    queue.append(after)
        path = []
        while state != start:
            path.append(state[0])
            state = came_from[state]
        self.slide(path[::-1])

    def finish_line(self, line: list[int], inward: int, free: set[int]) -> None:
        """Place a row or a column. Its last two tiles go in together, within a small corner."""
        for place in line[:-2]:
            self.bring({place + 1: {place}}, free)
            free.remove(place)
        a, b = line[-2:]
        if (self.tiles[a], self.tiles[b]) != (a + 1, b + 1):
            corner = {place + step * inward for place in (a, b) for step in range(3)}
            self.bring({a + 1: {b}}, free)
            if self.tiles.index(b + 1) not in corner:
                self.bring({b + 1: corner}, free - {b})
            self.bring({0: corner}, free - {b, self.tiles.index(b + 1)})
            self.bring({a + 1: {a}, b + 1: {b}}, corner)
        free -= {a, b}


def solve(tiles: Sequence[int], seconds: float = TIME_LIMIT) -> tuple[list[int], bool]:
    """For a solvable position: the tiles to slide, and whether there is no shorter way."""
    board = _Board(tiles)
    side = board.side
    if side <= LARGEST_OPTIMAL and (path := shortest(tiles, side, seconds)[0]) is not None:
        board.slide(path)
        return board.moves, True
    free = set(range(side * side))
    for first in range(side - 3):
        board.finish_line([first * side + column for column in range(first, side)], side, free)
        board.finish_line([row * side + first for row in range(first + 1, side)], 1, free)
    places = sorted(free)
    rest = [places.index(board.tiles[place] - 1) + 1 if board.tiles[place] else 0 for place in places]
    board.slide([places[step] for step in shortest(rest, 3)[0] or ()])
    return board.moves, not board.moves
