"""Backward induction over a finite horizon, in integers.

With k steps to go every value is a whole multiple of one fraction, so no fraction is ever reduced.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from attrs import frozen
from gmpy2 import lcm, mpz

from refutable.spec.exact import ZERO, Rational
from refutable.spec.impact.solver.graph import Best, Graph, Move, Policy
from refutable.spec.impact.solver.limits import require_little_work, require_short_values

_Row: TypeAlias = list[tuple[int, int, list[tuple[int, int]]]]
"""For each action of a node: its bit, the number of its amounts, and the weighted next nodes."""


class _Layer(NamedTuple):
    """The nodes that an unfinished episode can be in at some time, in order, and their rows."""

    nodes: tuple[int, ...]
    rows: list[_Row]


@frozen
class Induction:
    """A graph laid out by time. It is built once and serves every β.

    ``amounts`` holds each distinct reward and penalty, times ``scale``. A weight is the discount
    times a probability, times ``unit``.
    """

    graph: Graph
    layers: Sequence[_Layer]
    amounts: Sequence[tuple[int, int]]
    scale: int
    unit: int

    @classmethod
    def of(cls, graph: Graph) -> "Induction":
        """Explore the graph to the horizon, and refuse a job that is too long."""
        horizon = graph.env.horizon
        assert horizon is not None
        times, early, last = _explore(graph, horizon)
        every = [move for moves in (*early.values(), *last.values()) for move in moves]
        kinds: dict[tuple[Rational, Rational], int] = {}
        common = lcm(*{p.denominator for move in every for _, p in move.nexts})
        unit = common * graph.env.discount.denominator
        factor, digits = graph.env.discount * unit, (unit - 1).bit_length()
        require_little_work(
            sum([terms for _, terms in times]),
            sum([terms * (horizon - time) * digits for time, (_, terms) in enumerate(times)]),
        )
        require_short_values(
            max(len(ns) * (horizon - t) for t, (ns, _) in enumerate(times)) * digits
        )

        def row(moves: Iterable[Move], ends: bool = False) -> _Row:
            return [
                (
                    1 << i,
                    kinds.setdefault((reward, penalty), len(kinds)),
                    [] if ends else [(node, (factor * p).numerator) for node, p in nexts],
                )
                for i, (reward, penalty, nexts) in enumerate(moves)
            ]

        rows = {node: row(moves) for node, moves in early.items()}
        distinct = {id(nodes): nodes for nodes, _ in times[:-1]}
        laid = {key: _Layer(ns, [rows[node] for node in ns]) for key, ns in distinct.items()}
        layers = [laid[id(nodes)] for nodes, _ in times[:-1]]
        layers.append(_Layer(times[-1][0], [row(moves, True) for moves in last.values()]))
        scale = lcm(*{amount.denominator for kind in kinds for amount in kind})
        amounts = [((r * scale).numerator, (p * scale).numerator) for r, p in kinds]
        return cls(graph, layers, amounts, scale, unit)

    def maximise(self, alpha: Rational, beta: Rational) -> tuple[Rational, Best]:
        """The greatest expected sum of α · reward − β · penalty, and the actions that attain it."""
        a, b = alpha.numerator * beta.denominator, beta.numerator * alpha.denominator
        gains = [a * reward - b * penalty for reward, penalty in self.amounts]
        values = [mpz(0)] * len(self.graph.nodes)
        power, best = mpz(1), list[list[int]]()
        for nodes, rows in reversed(self.layers):
            power *= self.unit if best else 1
            tops, ties = _back_up(rows, gains, power, values)
            for node, top in zip(nodes, tops, strict=True):
                values[node] = top
            best.append(best[-1] if best and best[-1] == ties else ties)
        best.reverse()
        total = sum([p * values[node] for node, p in self.graph.starts], ZERO)

        def actions(time: int, node: int) -> int:
            return best[time][bisect_left(self.layers[time].nodes, node)]

        return total / (power * self.scale * alpha.denominator * beta.denominator), actions

    @staticmethod
    def expected(graph: Graph, move: Policy, amount: Callable[[Move], Rational]) -> Rational:
        """The expected discounted sum of an amount, under the move made at each time and node."""
        discount = graph.env.discount
        scale = lcm(*[p.denominator for _, p in graph.starts])
        masses = {node: (p * scale).numerator for node, p in graph.starts}
        total, weight = ZERO, Rational(1, scale)
        for time in range(graph.env.horizon or 0):
            made = [
                (mass, move(time, node)) for node, mass in masses.items() if graph.goes_on(node)
            ]
            if not made:
                break
            total += weight * sum([mass * found for mass, m in made if (found := amount(m))], ZERO)
            scale = lcm(*{p.denominator for _, m in made for _, p in m.nexts})
            masses, weight = {}, weight * discount / scale
            for mass, m in made:
                for node, p in m.nexts:
                    masses[node] = masses.get(node, 0) + mass * (p * scale).numerator
        return total


def _back_up(
    rows: Iterable[_Row], gains: Sequence[int], power: int, later: Sequence[int]
) -> tuple[list[int], list[int]]:
    """The value of each row, and its best actions."""
    tops, ties = [], []
    for row in rows:
        bits = top = 0
        for bit, kind, nexts in row:
            total = gains[kind] * power
            for node, weight in nexts:
                total += weight * later[node]
            if not bits or total > top:
                top, bits = total, bit
            elif total == top:
                bits |= bit
        tops.append(top)
        ties.append(bits)
    return tops, ties


def _explore(
    graph: Graph, horizon: int
) -> tuple[list[tuple[tuple[int, ...], int]], dict[int, list[Move]], dict[int, list[Move]]]:
    """Each time's nodes and count of outcomes, the moves before the last step, and those of it."""
    early: dict[int, list[Move]] = {}
    ahead: dict[int, set[int]] = {}
    sizes: dict[int, int] = {}
    layers: dict[tuple[int, ...], tuple[int, ...]] = {}
    follows: dict[int, tuple[tuple[int, ...], int]] = {}

    def layer(found: Iterable[int]) -> tuple[int, ...]:
        nodes = tuple(sorted(filter(graph.goes_on, found)))
        return layers.setdefault(nodes, nodes)

    times, nodes, total = [], layer(node for node, _ in graph.starts), 0
    for _ in range(horizon - 1):
        if id(nodes) not in follows:
            for node in nodes:
                if node not in early:
                    moves = early[node] = graph.moves(node, False)
                    ahead[node] = {later for move in moves for later, _ in move.nexts}
                    sizes[node] = sum([len(move.nexts) for move in moves])
            later = layer(set[int]().union(*map(ahead.__getitem__, nodes)))
            follows[id(nodes)] = later, sum(map(sizes.__getitem__, nodes))
        later, terms = follows[id(nodes)]
        times.append((nodes, terms))
        require_little_work(total := total + terms, 0)
        nodes = later
    return [*times, (nodes, 0)], early, {node: graph.moves(node, True) for node in nodes}
