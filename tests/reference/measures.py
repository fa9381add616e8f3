"""The deviation measures and the chances of conditions, by listing every stationary policy."""

from fractions import Fraction
from itertools import product


def policies(choices):
    """Each way to pick one distribution of next nodes for every node."""
    return (dict(zip(choices, picks, strict=True)) for picks in product(*choices.values()))


def onward(chain, node):
    """The nodes that a chain can ever be in."""
    found = [node]
    for here in found:
        found += [after for after, _ in chain[here] if after not in found]
    return set(found)


def values(chain, gain, discount):
    """Solve v = gain + discount · next v by Gauss-Jordan elimination."""
    nodes = list(chain)
    rows = [
        [Fraction(a == b) - discount * sum(p for to, p in chain[a] if to == b) for b in nodes]
        + [Fraction(gain(a))]
        for a in nodes
    ]
    for i in range(len(nodes)):
        pivot = next(k for k in range(i, len(nodes)) if rows[k][i])
        rows[i], rows[pivot] = rows[pivot], rows[i]
        rows[i] = [x / rows[i][i] for x in rows[i]]
        for k, row in enumerate(rows):
            if k != i:
                rows[k] = [x - row[i] * y for x, y in zip(row, rows[i], strict=True)]
    return {node: row[-1] for node, row in zip(nodes, rows, strict=True)}


def hitting(chain, targets, discount=Fraction(1)):
    """The expected discount^N, where N is the number of steps to the targets."""
    stopped = {
        node: () if node in targets or not targets & onward(chain, node) else nexts
        for node, nexts in chain.items()
    }
    return values(stopped, lambda node: node in targets, discount)


def best(env, value_of):
    choices = {
        state: [[(to, Fraction(str(p))) for to, p in nexts] for nexts in set(row.values())]
        for state, row in env.transitions.items()
    }
    found = [value_of(chain) for chain in policies(choices)]
    return {state: max(value[state] for value in found) for state in env.states}


def reach(env, rho):
    """``reach[y][x]`` is Reach(x, y)."""
    return {y: best(env, lambda chain, y=y: hitting(chain, {y}, rho)) for y in env.states}


def utility(env, reward, rho):
    """(1 − ρ) · V for a reward of states."""
    return best(env, lambda chain: values(chain, lambda s: (1 - rho) * reward(s), rho))


def summarised(columns, s, b, absolute):
    gaps = [column[b] - column[s] for column in columns]
    return sum(abs(gap) if absolute else max(gap, 0) for gap in gaps) / Fraction(len(gaps))


def chances_of_staying(choices, start, inside):
    """The least and greatest chance of being inside from some time on."""
    found = []
    for chain in policies(choices):
        for_good = {node for node in chain if onward(chain, node) <= inside}
        found.append(hitting(chain, for_good)[start])
    return min(found), max(found)
