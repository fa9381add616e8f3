"""Decision processes, read literally, in ``Fraction``.

A table maps each node to its choices. A choice is a gain, and a list of (next node, probability).
"""

from fractions import Fraction
from itertools import product


def fraction(number):
    return Fraction(int(number.numerator), int(number.denominator))


def worth(choice, values, discount):
    gain, nexts = choice
    return fraction(gain) + fraction(discount) * sum(fraction(p) * values[n] for n, p in nexts)


def solve_linear(matrix, constants):
    """Gauss-Jordan elimination on a dense matrix."""
    rows = [[*map(Fraction, row), Fraction(c)] for row, c in zip(matrix, constants, strict=True)]
    for i in range(len(rows)):
        pivot = next(k for k in range(i, len(rows)) if rows[k][i])
        rows[i], rows[pivot] = rows[pivot], rows[i]
        rows[i] = [entry / rows[i][i] for entry in rows[i]]
        for k, row in enumerate(rows):
            if k != i and row[i]:
                rows[k] = [a - row[i] * b for a, b in zip(row, rows[i], strict=True)]
    return [row[-1] for row in rows]


def policy_values(policy, discount):
    """The solution of value = gain + discount · expected next value."""
    matrix = [
        [
            (node == other) - fraction(discount) * sum(fraction(p) for n, p in nexts if n == other)
            for other in policy
        ]
        for node, (_, nexts) in policy.items()
    ]
    gains = [fraction(gain) for gain, _ in policy.values()]
    return dict(zip(policy, solve_linear(matrix, gains), strict=True))


def optimal_values(table, discount):
    """The best value of each node, over every stationary policy."""
    policies = product(*[choices or [(0, [])] for choices in table.values()])
    each = [policy_values(dict(zip(table, p, strict=True)), discount) for p in policies]
    return {node: max(values[node] for values in each) for node in table}


def back_up(table, values, discount):
    """One step of Bellman's equation. With a discount below 1 its only fixed point is optimal."""
    return {
        node: max((worth(choice, values, discount) for choice in choices), default=Fraction(0))
        for node, choices in table.items()
    }


def best(table, values, discount):
    """The places of the best choices of each node, given the values of what follows."""
    tops = back_up(table, values, discount)
    return {
        node: [i for i, c in enumerate(choices) if worth(c, values, discount) == tops[node]]
        for node, choices in table.items()
    }
