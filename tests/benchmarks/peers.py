"""What the solvers are timed against: OR-tools' CP-SAT, and IDA* with linear conflict."""

from functools import cache

import numpy as np
from numba import njit


def cp_sat(size, groups, sums, givens=()):
    """How many ways (0, 1, or 2 for more) there are to fill cells so that each group differs and
    meets its sum."""
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    cells = [
        model.new_int_var(given or 1, given or 9, "") for given in (givens if len(givens) else [0] * size)
    ]
    for group, total in zip(groups, sums, strict=True):
        model.add_all_different([cells[index] for index in group])
        if total:
            model.add(sum(cells[index] for index in group) == total)

    class Count(cp_model.CpSolverSolutionCallback):
        found = 0

        def on_solution_callback(self):
            self.found += 1
            if self.found == 2:
                self.stop_search()

    solver, count = cp_model.CpSolver(), Count()
    solver.parameters.enumerate_all_solutions, solver.parameters.num_workers = True, 1
    solver.solve(model, count)
    return count.found


@cache
def _line_costs():
    """For each row, then each column, and each filling of it: its tiles' distances across it, plus two moves
    for every tile that must leave the line to let the others pass."""
    costs = np.zeros((8, 1 << 16), np.uint8)
    tiles = np.arange(1 << 16)[:, None] >> 4 * np.arange(4) & 15
    for line in range(8):
        across, along = np.divmod(tiles - 1, 4)[:: 1 if line < 4 else -1]
        at_home = (tiles > 0) & (across == line % 4)
        longest = at_home.astype(int)
        for last in range(4):
            for before in range(last):
                follows = at_home[:, last] & (along[:, before] < along[:, last])
                longest[:, last] = np.maximum(longest[:, last], follows * (longest[:, before] + 1))
        costs[line] = ((tiles > 0) * abs(across - line % 4)).sum(1) + 2 * (at_home.sum(1) - longest.max(1))
    return costs


@njit
def _search(board, costs, gap, previous, budget, nodes):
    estimate = 0
    for line in range(4):
        row = column = 0
        for index in range(4):
            row |= board[4 * line + index] << 4 * index
            column |= board[4 * index + line] << 4 * index
        estimate += costs[line, row] + costs[4 + line, column]
    if estimate > budget or estimate == 0:
        return estimate <= budget
    for to in (gap - 4, gap - 1 if gap % 4 else -1, gap + 1 if gap % 4 < 3 else -1, gap + 4):
        if 0 <= to < 16 and to != previous:
            nodes[0] += 1
            board[gap], board[to] = board[to], 0
            if _search(board, costs, to, gap, budget - 1, nodes):
                return True
            board[to], board[gap] = board[gap], 0
    return False


def linear_conflict_nodes(tiles, length):
    board, nodes = np.array(tiles), np.zeros(1, np.int64)
    bounds = range(length % 2, length + 1, 2)
    assert next(b for b in bounds if _search(board, _line_costs(), tiles.index(0), -1, b, nodes)) == length
    return int(nodes[0])
