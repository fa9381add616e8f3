"""Comparisons of quantities that may hold symbols. Sympy is imported only if they do."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

from refutable.spec.causal.quantity import Quantity, is_symbolic, simplified

K = TypeVar("K")

Condition: TypeAlias = Any
"""``True``, ``False``, or a sympy condition on the symbols."""

_TESTS = {">": operator.gt, ">=": operator.ge, "==": operator.eq}
_MAX_PRUNED = 8


def signs(value: Quantity, assume: Sequence[Any] = ()) -> frozenset[int]:
    """Every sign that a quantity may have under the assumptions."""
    if not is_symbolic(value):
        return frozenset({(value > 0) - (value < 0)})
    from refutable.spec.decision.signs import ANY, region_of

    found = region_of(tuple(assume), frozenset(value.free_symbols)).signs(value)
    return ANY if found is None else found


def when(values: Iterable[Quantity], relation: str, assume: Sequence[Any] = ()) -> Condition:
    """Exactly when all the values are ``> 0``, ``>= 0`` or ``== 0``, given the assumptions."""
    test, undecided = _TESTS[relation], []
    for value in map(simplified, values):
        outcomes = {test(sign, 0) for sign in signs(value, assume)}
        if True not in outcomes:
            return False
        if False in outcomes:
            undecided.append(_solved(value, relation, assume))
    return all_of(undecided, assume)


def best(values: Mapping[K, Quantity], assume: Sequence[Any] = ()) -> dict[K, Condition]:
    """The keys whose value can be the highest, each with the exact condition for that.

    >>> from sympy.abc import M, T, a
    >>> best({"one": a * M, "two": M - a * M + T, "none": -T}, [M > T, T > 0, a > 0, a < 1])
    {'one': a >= (M + T)/(2*M), 'two': a <= (M + T)/(2*M)}
    """
    if not any(map(is_symbolic, values.values())):
        top = max(values.values())
        return {key: True for key, value in values.items() if value == top}
    distinct = dict.fromkeys(values.values())
    found = {value: when((value - other for other in distinct), ">=", assume) for value in distinct}
    return {key: found[value] for key, value in values.items() if found[value] is not False}


def all_of(conditions: Iterable[Condition], assume: Sequence[Any] = ()) -> Condition:
    """The conjunction of conditions that may hold, less the parts that the others imply."""
    if not (undecided := [condition for condition in conditions if condition is not True]):
        return True
    import sympy

    from refutable.spec.decision.signs import SIGNS

    relations = list(dict.fromkeys(r for each in undecided for r in sympy.And.make_args(each)))
    for relation in list(relations) if 1 < len(relations) <= _MAX_PRUNED else ():
        others = [other for other in relations if other is not relation]
        found = signs(relation.lhs - relation.rhs, [*assume, *others])
        allowed = found & SIGNS[relation.rel_op]
        if not allowed:
            return False
        if allowed == found:
            relations = others
        elif allowed == {0}:
            relations = [*others, sympy.Eq(relation.lhs, relation.rhs, evaluate=False)]
    return sympy.And(*dict.fromkeys(relations)) if relations else True


def chained(relations: Iterable[Any]) -> str:
    """Relations as people write them.

    >>> from sympy.abc import M, T, p
    >>> chained([M > T, T > 0, p > 0, p <= 1])
    'M > T > 0, 1 ≥ p > 0'
    """
    chains: list[list[Any]] = []
    for relation in relations:
        if getattr(relation, "rel_op", "") not in (">", ">=", "<", "<="):
            chains.append([None, relation, None])
            continue
        high, low = relation.gts, relation.lts
        mark = "≥" if "=" in relation.rel_op else ">"
        for chain in chains:
            if chain[-1] == high and high.free_symbols:
                chain += [mark, low]
                break
            if chain[0] == low and low.free_symbols:
                chain[:0] = [high, mark]
                break
        else:
            chains.append([high, mark, low])
    return ", ".join(" ".join(str(x) for x in chain if x is not None) for chain in chains)


def _solved(value: Any, relation: str, assume: Sequence[Any]) -> Any:
    """``value relation 0``, less its factors of known sign, and as a bound on a symbol if it is."""
    import sympy

    core = sympy.S.One
    for factor in sympy.Mul.make_args(sympy.factor(value)):
        found = signs(factor, assume)
        core *= min(found) if found in ({1}, {-1}) else factor
    for symbol in sorted(core.free_symbols, key=str, reverse=True):
        slope = sympy.cancel(core.diff(symbol))
        if not slope.has(symbol) and (found := signs(slope, assume)) in ({1}, {-1}):
            bound = sympy.factor(symbol - core / slope)
            facing = relation if found == {1} else relation.replace(">", "<")
            return sympy.Rel(symbol, bound, facing, evaluate=False)
    return sympy.Rel(core, 0, relation, evaluate=False)
