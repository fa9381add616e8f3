"""Exact optimal values of a discounted decision process with cycles."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias, TypeVar

from refutable.spec.exact import ONE, ZERO, Rational

N = TypeVar("N", bound=Hashable)

Choice: TypeAlias = tuple[Rational, Sequence[tuple[N, Rational]]]
"""An immediate gain, and the next nodes with their probabilities."""


def worth(choice: Choice[N], values: Mapping[N, Rational], discount: Rational) -> Rational:
    """The gain of a choice plus the discounted value of what follows."""
    gain, nexts = choice
    for node, probability in nexts:
        gain = gain + discount * probability * values[node]
    return gain


def optimal_values(
    roots: Iterable[N],
    choices: Callable[[N], Sequence[Choice[N]]],
    discount: Rational,
    values: dict[N, Rational] | None = None,
) -> dict[N, Rational]:
    """The greatest discounted gain from each node that the roots lead to.

    A node with no choice is worth 0. ``values`` holds nodes solved before, and is added to.
    """
    values = {} if values is None else values
    for component in _components(roots, choices, values):
        if len(component) == 1:
            [(node, options)] = component.items()
            values[node] = max([_looped(node, c, values, discount) for c in options], default=ZERO)
        elif all(len(options) == 1 for options in component.values()):
            _solve_chain({node: cs[0] for node, cs in component.items()}, values, discount)
        else:
            _iterate_policies(component, values, discount)
    return values


def _looped(
    node: N, choice: Choice[N], values: Mapping[N, Rational], discount: Rational
) -> Rational:
    """The value of making one choice for as long as it leads back to its own node."""
    gain, nexts = choice
    staying = sum([p for other, p in nexts if other == node], ZERO)
    leaving = [(other, p) for other, p in nexts if other != node]
    return worth((gain, leaving), values, discount) / (1 - discount * staying)


def _iterate_policies(
    component: Mapping[N, Sequence[Choice[N]]], values: dict[N, Rational], discount: Rational
) -> None:
    policy = {node: max(options, key=lambda c: c[0]) for node, options in component.items()}
    improved = True
    while improved:
        for node in component:
            values.pop(node, None)
        optimal_values(component, lambda node: (policy[node],), discount, values)
        improved = False
        for node, options in component.items():
            best = max(options, key=lambda choice: worth(choice, values, discount))
            if (value := worth(best, values, discount)) > values[node]:
                policy[node], values[node], improved = best, value, True


def _solve_chain(
    chain: Mapping[N, Choice[N]], values: dict[N, Rational], discount: Rational
) -> None:
    """Solve value = gain + discount · next value, by eliminating one node after another."""
    constant: dict[N, Rational] = {}
    row: dict[N, dict[N, Rational]] = {node: {} for node in chain}
    users: dict[N, set[N]] = {node: set() for node in chain}
    for node, (gain, nexts) in chain.items():
        constant[node] = worth((gain, [n for n in nexts if n[0] not in chain]), values, discount)
        for other, probability in nexts:
            if other in chain:
                row[node][other] = row[node].get(other, ZERO) + discount * probability
                users[other].add(node)
    for node in chain:
        scale = ONE / (1 - row[node].pop(node, ZERO))
        constant[node] *= scale
        for other in row[node]:
            row[node][other] *= scale
            users[other].discard(node)
        for user in users[node] - {node}:
            weight = row[user].pop(node)
            constant[user] += weight * constant[node]
            for other, coefficient in row[node].items():
                row[user][other] = row[user].get(other, ZERO) + weight * coefficient
                users[other].add(user)
    for node in reversed(list(chain)):
        values[node] = worth((constant[node], list(row[node].items())), values, ONE)


def _components(
    roots: Iterable[N], choices: Callable[[N], Sequence[Choice[N]]], solved: Mapping[N, object]
) -> Iterator[dict[N, Sequence[Choice[N]]]]:
    """Strongly connected components, each after those that it leads to (Tarjan, 1972).

    The graph is explored as it is needed. The caller adds each component to ``solved``.
    """
    stack: list[tuple[N, Sequence[Choice[N]]]] = []
    place: dict[N, int] = {}
    lowest: list[int] = []
    path: list[tuple[int, Iterator[N]]] = [(-1, iter(roots))]
    while path:
        here, ahead = path[-1]
        for node in ahead:
            if node in solved:
                continue
            if node in place:
                lowest[-1] = min(lowest[-1], place[node])
                continue
            place[node] = len(stack)
            stack.append((node, options := choices(node)))
            lowest.append(place[node])
            path.append((place[node], iter([n for _, nexts in options for n, _ in nexts])))
            break
        else:
            path.pop()
            if here < 0:
                return
            if (low := lowest.pop()) < here:
                lowest[-1] = min(lowest[-1], low)
            else:
                yield dict(reversed(stack[here:]))
                del stack[here:]
