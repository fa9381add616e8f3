"""Linear equations over quantities, which may hold symbols."""

from collections.abc import Sequence

from refutable.spec.causal.quantity import Quantity, ratio, simplified


def solve(rows: Sequence[Sequence[Quantity]], unknowns: int) -> list[list[Quantity]] | None:
    """Solve ``A X = B``, given the rows of ``[A | B]``.

    The answer is the rows of ``X``; no rows if there are many solutions, and ``None`` if none.

    >>> [[str(x) for x in row] for row in solve([[1, 1, 1], [1, -2, 0]], 2)]
    [['2/3'], ['1/3']]
    """
    done: list[list[Quantity]] = []
    left = [list(map(simplified, row)) for row in rows]
    for column in range(unknowns):
        if (pivot := next((row for row in left if row[column] != 0), None)) is None:
            continue
        left.remove(pivot)
        pivot = [ratio(x, pivot[column]) for x in pivot]
        for row in (*done, *left):
            if (scale := row[column]) != 0:
                row[:] = [simplified(x - scale * y) for x, y in zip(row, pivot, strict=True)]
        done.append(pivot)
    if any(x != 0 for row in left for x in row):
        return None
    return [row[unknowns:] for row in done] if len(done) == unknowns else []
