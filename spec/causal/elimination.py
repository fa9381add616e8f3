"""Variable elimination, over the part of a model that bears on a query.

One algorithm serves floats, exact numbers and sympy expressions. An exact table is scaled to whole
numbers, since a constant factor drops out of every conditional probability.
"""

from collections.abc import Mapping, Sequence
from math import lcm, prod
from typing import Any, NamedTuple, TypeAlias

import numpy
from numpy.typing import NDArray

from refutable.spec.causal.graph import ancestry
from refutable.spec.causal.model import CausalModel
from refutable.spec.causal.ordering import neighbours, plan
from refutable.spec.causal.quantity import is_symbolic
from refutable.spec.causal.variable import State, Variable
from refutable.spec.errors import InputError, TooLarge

Array: TypeAlias = NDArray[Any]

MAX_BYTES = 2**31
"""The most memory that one table of a query may take."""
MAX_ANSWERS = 2**22
"""The most rows that an answer may have."""


class _Entries(NamedTuple):
    """A variable's table: a row for each row of its parents, a column for each state."""

    array: Array
    bits: int
    positive: bool


def weights(
    model: CausalModel,
    keep: Sequence[str],
    given: Mapping[str, State],
    do: Mapping[str, State],
    *,
    floats: bool = False,
) -> list[Any]:
    """Numbers in proportion to P(row, given | do), for each row of ``model.rows(keep)``.

    No variable may be in two of ``keep``, ``given`` and ``do``.
    """
    variables = model.by_name
    fixed = {name: variables[name].index[state] for name, state in (*given.items(), *do.items())}
    relevant = [name for name in ancestry(model.graph, [*keep, *given], cut=do) if name not in do]
    sizes = {name: len(variables[name].states) for name in relevant}
    if (answers := prod(sizes[name] for name in keep)) > MAX_ANSWERS:
        raise TooLarge(f"the answer would have {answers:,} rows, past the limit of {MAX_ANSWERS:,}")
    free = {name for name in relevant if sizes[name] > 1 and name not in fixed}
    scopes = {
        name: [other for other in (*variables[name].parents, name) if other in free]
        for name in relevant
    }
    kept = [name for name in keep if name in free]
    if given:
        scopes = _connected(model, scopes, kept, floats)
    tables = {name: _entries(variables[name], floats) for name in scopes}
    limit = MAX_BYTES // (8 if floats else 40 + sum(t.bits for t in tables.values()) // 8)
    order, largest, _ = plan(scopes.values(), kept, sizes, limit)
    if max(largest, answers) > limit:
        raise TooLarge(
            f"this query needs a table of at least {max(largest, answers):,} entries, which would "
            f"not fit in the limit of {MAX_BYTES >> 30} GiB"
            + ("" if floats else "; in floats it takes less")
        )
    rank = {name: i for i, name in enumerate([*order, *kept])}
    factors = []
    for name, scope in scopes.items():
        axes, shape = _layout(model, name)
        array = tables[name].array.reshape(shape)
        if len(scope) < len(axes):
            array = array[(*[fixed.get(other, _ALL) for other in axes], ...)]
        ranks = [rank[other] for other in scope]
        rising = sorted(ranks)
        if rising != ranks:
            array = array.transpose([ranks.index(i) for i in rising])
        factors.append((rising, array))
    found: list[Any] = _sum_out(factors, len(order), [sizes[n] for n in rank]).ravel().tolist()
    return found


_ALL = slice(None)
_Factor: TypeAlias = tuple[list[int], Array]
"""The ranks of some variables in rising order, and an array with an axis for each."""


def _sum_out(factors: list[_Factor], count: int, sizes: list[int]) -> Array:
    """The product of the factors, summed over the variables whose rank is below ``count``."""
    buckets: list[list[_Factor]] = [[] for _ in range(count + 1)]
    for factor in factors:
        buckets[min(factor[0][0], count) if factor[0] else count].append(factor)
    for i in range(count):
        ranks, array = _product(buckets[i], sizes)
        buckets[i].clear()
        summed = numpy.add.reduce(array, 0, keepdims=True)[0, ...]
        buckets[min(ranks[1], count) if len(ranks) > 1 else count].append((ranks[1:], summed))
    return _product(buckets[count], sizes)[1] if buckets[count] else numpy.ones((), dtype=object)


def _product(factors: list[_Factor], sizes: list[int]) -> _Factor:
    if len(factors) == 1:
        return factors[0]
    ranks = sorted({i for own, _ in factors for i in own})
    if len(factors) > 2:
        factors.sort(key=lambda factor: factor[1].size)
    found = None
    for own, array in factors:
        if len(own) < len(ranks) or not ranks:
            array = array.reshape([sizes[i] if i in own else 1 for i in ranks] or [1])
        found = array if found is None else found * array
    assert found is not None
    return ranks, found


def _connected(
    model: CausalModel, scopes: dict[str, list[str]], kept: list[str], floats: bool
) -> dict[str, list[str]]:
    """The tables that the evidence leaves joined to ``kept``, or to a table that holds a zero.

    The rest multiply to a positive constant. One with a zero might make the evidence impossible.
    """
    doubtful = {name for name in scopes if not _entries(model.by_name[name], floats).positive}
    near = neighbours(scopes.values())
    reached = {*kept, *(other for name in doubtful for other in scopes[name])}
    frontier = list(reached)
    for name in frontier:
        new = near[name] - reached
        reached |= new
        frontier.extend(new)
    return {
        name: scope
        for name, scope in scopes.items()
        if name in doubtful or (scope and scope[0] in reached)
    }


def _layout(model: CausalModel, name: str) -> tuple[list[str], list[int]]:
    """The variables that give a table its axes, and their sizes. One state takes no axis."""
    key = ("layout", name)
    if key not in model.memo:
        family = (*model.by_name[name].parents, name)
        axes = [other for other in family if len(model.by_name[other].states) > 1]
        model.memo[key] = axes, [len(model.by_name[other].states) for other in axes]
    found: tuple[list[str], list[int]] = model.memo[key]
    return found


def _entries(variable: Variable, floats: bool) -> _Entries:
    found: _Entries | None = variable.memo.get(floats)
    if found is None:
        found = variable.memo[floats] = _tabulated(variable, floats)
    return found


def _tabulated(variable: Variable, floats: bool) -> _Entries:
    if (count := len(variable.required_mechanism().rows) * len(variable.states)) > MAX_BYTES // 64:
        raise TooLarge(f"the table of {variable.name!r} would have {count:,} entries")
    flat = [weight for row in variable.table.rows.values() for weight in row]
    if any(map(is_symbolic, flat)):
        if floats:
            raise InputError(
                f"the table of {variable.name!r} has symbols, which floats cannot hold"
            )
        return _Entries(numpy.array(flat, dtype=object), 0, False)
    if floats:
        return _Entries(numpy.array(list(map(float, flat))), 0, all(flat))
    scale = lcm(*{int(weight.denominator) for weight in flat})
    whole = [int(weight * scale) for weight in flat]
    return _Entries(numpy.array(whole, dtype=object), scale.bit_length(), all(flat))
