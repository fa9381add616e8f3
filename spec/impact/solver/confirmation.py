"""Policy iteration on a large table: floats propose, and exact arithmetic confirms or repairs."""

from collections.abc import Iterator, Sequence
from itertools import count

from gmpy2 import mpfr

from refutable.spec.exact import ZERO, Rational
from refutable.spec.impact.solver.choice import Table, looped, worth
from refutable.spec.impact.solver.evaluation import Values, evaluate

MAX_PROPOSALS = 40
"""After this many, each step is an exact greedy one, so the iteration surely ends."""


def optimum(table: Table, discount: Rational) -> tuple[Values, list[int]]:
    """The optimal values, and the choices that attain each, as the bits of an integer."""
    table = [choices or [(ZERO, ())] for choices in table]
    if all(len(choices) == 1 for choices in table):
        return evaluate([choice for (choice,) in table], discount), [1] * len(table)
    from refutable.spec.impact.solver.proposal import Proposer

    propose = Proposer(table, discount)
    policy = propose(_in_floats([gain for choices in table for gain, _ in choices]))
    for attempt in count(1):
        values = evaluate([cs[i] for cs, i in zip(table, policy, strict=True)], discount)
        best, greedy = best_choices(table, values, discount, policy)
        if greedy == policy:
            break
        again = policy
        if attempt < MAX_PROPOSALS:
            again = propose(_in_floats(list(_advantages(table, values, discount))))
        policy = greedy if again == policy else again
    return values, best


def best_choices(
    table: Table, values: Values, discount: Rational, policy: Sequence[int] | None = None
) -> tuple[list[int], list[int]]:
    """At each node, the choices that are worth just its value, as bits, and the best choice.

    ``values`` are those of ``policy``, whose choice stays unless another is strictly better.
    """
    scaled, scale = values
    ties, greedy = [], []
    for node, choices in enumerate(table):
        own = chosen = policy[node] if policy else -1
        value = top = scaled[node]
        bits = 0
        for i, (gain, nexts) in enumerate(choices):
            found = value if i == own else looped(node, (gain * scale, nexts), scaled, discount)
            if found == value:
                bits |= 1 << i
            elif found > top:
                top, chosen = found, i
        ties.append(bits)
        greedy.append(chosen)
    return ties, greedy


def _advantages(table: Table, values: Values, discount: Rational) -> Iterator[Rational]:
    """How far each choice beats its node's value, to a float's precision but at any magnitude.

    With these as its gains the table has the same optimal policies, and what floats missed the
    first time is now all that there is to see.
    """
    for node, choices in enumerate(table):
        for gain, nexts in choices:
            exact = worth((gain * values.scale, nexts), values.scaled, discount)
            yield mpfr(exact - values.scaled[node])


def _in_floats(gains: Sequence[Rational]) -> list[float]:
    """The gains, scaled so that the best is 1. None overflows, and none is lost to 0."""
    unit = mpfr(max(max(gains), 0) or -min(gains) or 1)
    return [
        0.0
        if not gain
        else min(max(abs(float(gain / unit)), 1e-300), 1e200) * (1 if gain > 0 else -1)
        for gain in gains
    ]
