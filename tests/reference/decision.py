"""Decision theory read literally, from the full joint distribution and in plain fractions."""

from fractions import Fraction
from itertools import product
from math import prod


def worlds(model, rules=None):
    """Every world with its probability. ``rules[name](world)`` sets a variable by hand."""
    found = [({}, Fraction(1))]
    for name in model.graph.order:
        variable, longer = model[name], []
        for world, weight in found:
            if rules and name in rules:
                chances = {rules[name](world): 1}
            else:
                row = variable.table.rows[tuple(world[parent] for parent in variable.parents)]
                chances = dict(zip(variable.states, map(fraction, row), strict=True))
            longer += [({**world, name: s}, weight * p) for s, p in chances.items() if p]
        found = longer
    return found


def fraction(number):
    return Fraction(int(number.numerator), int(number.denominator))


def given(weighted, **seen):
    kept = [(world, p) for world, p in weighted if all(world[k] == v for k, v in seen.items())]
    total = sum(p for _, p in kept)
    return [(world, p / total) for world, p in kept]


def mean_utility(model, weighted):
    return sum(p * fraction(world[name]) for world, p in weighted for name in model.utilities)


def causal_value(problem, option):
    forced = worlds(problem.model, {problem.choice: lambda _: option})
    return mean_utility(problem.model, given(forced, **problem.seen))


def evidential_value(problem, option):
    news = {**problem.seen, problem.choice: option}
    return mean_utility(problem.model, given(worlds(problem.model), **news))


def count_policies(model):
    rows = {d: prod(len(model[p].states) for p in model[d].parents) for d in model.decisions}
    return prod(len(model[d].states) ** count for d, count in rows.items())


def best_value(model):
    """The highest expected utility, over every deterministic policy."""

    def rules(variable):
        rows = list(model.rows(variable.parents))
        for picks in product(variable.states, repeat=len(rows)):
            table = dict(zip(rows, picks, strict=True))
            yield lambda world, table=table: table[tuple(world[p] for p in variable.parents)]

    return max(
        mean_utility(model, worlds(model, dict(zip(model.decisions, policy, strict=True))))
        for policy in product(*(rules(model[name]) for name in model.decisions))
    )


def drift(problem, credited, weights):
    """The law of effect, where the weights replace the marginal of the choice."""
    model, seen = problem.model, given(worlds(problem.model), **problem.seen)
    after = {option: given(seen, **{problem.choice: option}) for option in weights}
    rounds = [(world, fraction(weights[o]) * p) for o in weights for world, p in after[o]]
    values = {world[credited] for world, _ in rounds}
    reward = {x: mean_utility(model, given(rounds, **{credited: x})) for x in values}
    credit = {o: sum(p * reward[world[credited]] for world, p in after[o]) for o in weights}
    return {o: fraction(w) * (credit[o] - mean_utility(model, rounds)) for o, w in weights.items()}
