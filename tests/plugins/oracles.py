"""A slow, obvious solver that the Sudoku and Kakuro solvers are checked against."""


def fillings(values, groups, sums):
    """Every way to fill the zeros so that each group's digits differ and meet its sum, if it has one."""
    if 0 not in values:
        if all(
            len({values[i] for i in g}) == len(g) and s in (0, sum(values[i] for i in g))
            for g, s in zip(groups, sums, strict=True)
        ):
            yield values
        return
    cell = values.index(0)
    for digit in set(range(1, 10)) - {values[i] for group in groups if cell in group for i in group}:
        yield from fillings([*values[:cell], digit, *values[cell + 1 :]], groups, sums)


def verdict(found):
    return ("none", "unique", "several")[len(found)]
