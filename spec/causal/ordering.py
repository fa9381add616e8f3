"""Choosing the order in which variables are summed out."""

from collections.abc import Callable, Collection, Iterable, Mapping
from heapq import heapify, heappop, heappush
from math import prod
from typing import NamedTuple, TypeAlias

Neighbours: TypeAlias = dict[str, set[str]]
"""For each variable, those that share a table with it, itself among them."""

_CHEAP = 400
"""Entries per variable below which a second heuristic would cost more than it could save."""


class Plan(NamedTuple):
    """An order of elimination, the entries of its largest table, and those of all its tables."""

    order: list[str]
    largest: int
    work: int


def neighbours(scopes: Iterable[Collection[str]]) -> Neighbours:
    """Which variables share a table."""
    found: Neighbours = {}
    for scope in scopes:
        for name in scope:
            if name in found:
                found[name].update(scope)
            else:
                found[name] = set(scope)
    return found


def plan(
    scopes: Collection[Collection[str]], keep: Collection[str], sizes: Mapping[str, int], limit: int
) -> Plan:
    """A good order for all variables but ``keep``. It is cut short at a table past ``limit``.

    Each step greedily takes the variable with the smallest table. If that proves costly, it is
    compared with taking the one that links the fewest new pairs.
    """
    size = sizes.__getitem__

    def table(name: str, near: Neighbours) -> int:
        return prod(map(size, near[name]))

    def links(name: str, near: Neighbours) -> int:
        around, entries = near[name], table(name, near)
        if entries > limit:
            return limit * entries
        return limit * sum(len(around - near[other]) for other in around) + entries

    best = _greedy(neighbours(scopes), keep, table, table, limit)
    if best.work > _CHEAP * len(best.order):
        other = _greedy(neighbours(scopes), keep, links, table, limit)
        return min(best, other, key=lambda found: (found.largest > limit, found.work))
    return best


def _greedy(
    near: Neighbours,
    keep: Collection[str],
    cost: Callable[[str, Neighbours], int],
    table: Callable[[str, Neighbours], int],
    limit: int,
) -> Plan:
    costs = {name: cost(name, near) for name in near if name not in keep}
    heap = [(value, name) for name, value in costs.items()]
    heapify(heap)
    order: list[str] = []
    largest = work = 0
    while costs and largest <= limit:
        value, name = heappop(heap)
        if costs.get(name) != value:
            continue
        entries = value if cost is table else table(name, near)
        largest, work = max(largest, entries), work + entries
        order.append(name)
        del costs[name]
        around = near.pop(name)
        around.remove(name)
        for other in around:
            near[other] |= around
            near[other].remove(name)
        for other in around:
            if other in costs and (value := cost(other, near)) != costs[other]:
                costs[other] = value
                heappush(heap, (value, other))
    return Plan(order, largest, work)
