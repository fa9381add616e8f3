"""PreDCA read literally: every noise value, every policy, every table and every bit string.

Nothing here uses the causal engine or the counting. It reads only the data of a hypothesis.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import permutations, product
from math import log2, prod

from refutable.predca import Hull, Noise, Table


def fraction(number):
    return Fraction(int(number.numerator), int(number.denominator))


def domains(world, names):
    return product(*(range(world.variable(name).size) for name in names))


def noises(world):
    sources = [v for v in world.variables if isinstance(v.mechanism, Noise)]
    for values in domains(world, [v.name for v in sources]):
        drawn = list(zip(sources, values, strict=True))
        if chance := prod(fraction(v.mechanism.chances[x]) for v, x in drawn):
            yield {v.name: x for v, x in drawn}, Fraction(chance)


def as_table(policy):
    return {row: policy(*row) for row in policy.shape.rows}


def all_tables(policy):
    rows = policy.shape.rows
    actions = product(policy.shape.actions, repeat=len(rows))
    return [dict(zip(rows, column, strict=True)) for column in actions]


def run(h, noise, policies=None, programs=None):
    """Every variable's value, with some agents' policies or some programs' tables replaced."""
    world, values = h.world, dict(noise)

    def answer(program, inputs):
        row = tuple(map(value, inputs))
        return programs[program][row] if program in (programs or ()) else h.programs[program](*row)

    def compute(name):
        mechanism = world.variable(name).mechanism
        if isinstance(mechanism, Table):
            index = 0
            for parent in mechanism.parents:
                index = index * world.variable(parent).size + value(parent)
            return mechanism.rows[index]
        if mechanism is not None:
            is_open = mechanism.gate is None or value(mechanism.gate)
            return answer(mechanism.program, mechanism.parents)[0] if is_open else 0
        [agent] = [agent for agent in world.agents if name in agent.outputs]
        if agent.exists is not None and not value(agent.exists):
            return 0
        if agent.name in (policies or ()):
            outputs = policies[agent.name][tuple(map(value, agent.inputs))]
        else:
            outputs = answer(agent.program, agent.inputs)
        return outputs[agent.outputs.index(name)]

    def value(name):
        if name not in values:
            values[name] = compute(name)
        return values[name]

    return {variable.name: value(variable.name) for variable in world.variables}


def distribution(h, names, policies=None, programs=None):
    found = defaultdict(Fraction)
    for noise, chance in noises(h.world):
        values = run(h, noise, policies, programs)
        found[tuple(values[name] for name in names)] += chance
    return dict(found)


def expected(h, utility, policies=None):
    return sum(chance * fraction(utility(run(h, n, policies))) for n, chance in noises(h.world))


def prior(h, agent, weight=lambda table: 1):
    tables = all_tables(h.policy(agent))
    total = sum(map(weight, tables))
    return [(table, Fraction(weight(table)) / total) for table in tables]


def matching(h, agent, utilities, weight=lambda table: 1):
    """Pr[V(π) ≥ V(G*)]. Python compares the tuples of values lexicographically."""
    own = [expected(h, u) for u in utilities]
    return sum(
        chance
        for table, chance in prior(h, agent, weight)
        if [expected(h, u, {agent: table}) for u in utilities] >= own
    )


def idle(h, agent):
    return dict.fromkeys(h.policy(agent).shape.rows, (0,) * len(h.world.agent(agent).outputs))


def detected(h, agent, complexities, seen):
    """The first best-scoring table among those that agree with ``seen``, and Pr[U] under it."""
    tables, ai = all_tables(h.policy(agent)), h.world.ai
    values = {
        u: [expected(h, u, {agent: table, ai: idle(h, ai)}) for table in tables]
        for u in complexities
    }

    def scores(i):
        return {
            u: Fraction(len(tables), sum(v >= values[u][i] for v in values[u])) / 2**bits
            for u, bits in complexities.items()
        }

    agreeing = [i for i, table in enumerate(tables) if seen.items() <= table.items()]
    best = max(agreeing, key=lambda i: max(scores(i).values()))
    total = sum(scores(best).values())
    return tables[best], {u: score / total for u, score in scores(best).items()}


def is_running(h, program):
    actual = distribution(h, h.world.visible)
    return any(
        distribution(h, h.world.visible, programs={program: table}) != actual
        for table in all_tables(h.programs[program])
    )


def upstream_programs(h):
    world, names, programs = h.world, list(h.world.visible), set()
    for name in names:
        mechanism = world.variable(name).mechanism
        if isinstance(mechanism, Table):
            names += mechanism.parents
        elif mechanism is None:
            [agent] = [agent for agent in world.agents if name in agent.outputs]
            programs.add(agent.program)
            names += filter(None, (agent.exists, *agent.inputs))
        elif not isinstance(mechanism, Noise):
            programs.add(mechanism.program)
            names += filter(None, (mechanism.gate, *mechanism.parents))
    return programs


def not_running(h, program):
    names, visible = sorted(upstream_programs(h) | {program}), h.world.visible
    others = {row: Counter() for row in h.programs[program].shape.rows}
    for tables in product(*(all_tables(h.programs[name]) for name in names)):
        gamma = dict(zip(names, tables, strict=True))
        seen = distribution(h, visible, programs=gamma)
        for row in others:
            if gamma[program][row] != h.programs[program](*row):
                others[row].update(seen)
    actual = distribution(h, visible)
    return {row: sum(min(p, others[row][v]) for v, p in actual.items()) for row in others}


def counterfactuals(h, agent, tables=None):
    """Each actual world beside the one with the same noise and another policy."""
    for noise, _ in noises(h.world):
        for table in tables or all_tables(h.policy(agent)):
            yield run(h, noise), run(h, noise, {agent: table})


def influences(h, agent, other, tables=None):
    inputs = h.world.agent(other).inputs
    return any(a[name] != b[name] for a, b in counterfactuals(h, agent, tables) for name in inputs)


def is_precursor(h, agent, other, tables=None):
    exists = h.world.agent(other).exists
    return bool(exists) and any(
        a[exists] and not b[exists] for a, b in counterfactuals(h, agent, tables)
    )


def impact(h, agent, other, weight=lambda table: 1):
    inputs = h.world.agent(other).inputs
    given = [(w, distribution(h, inputs, {agent: table})) for table, w in prior(h, agent, weight)]
    overall = defaultdict(Fraction)
    for w, seen in given:
        for y, p in seen.items():
            overall[y] += w * p
    return sum(w * p * log2(p / overall[y]) for w, seen in given for y, p in seen.items())


def corners(credence):
    """The corners of intervals are what filling the hypotheses in each order gives."""
    if isinstance(credence, Hull):
        return credence.corners
    found = []
    for order in permutations(range(len(credence.bounds))):
        chances = [low for low, _ in credence.bounds]
        for i in order:
            chances[i] = min(credence.bounds[i][1], chances[i] + 1 - sum(chances))
        found.append(chances)
    return found


def worst_cases(belief, users):
    first = belief.hypotheses[0]
    for table in all_tables(first.policy(first.ai)):
        values = [
            sum(
                fraction(weight) * expected(h, u, {h.ai: table}) / len(wishes)
                for wish in wishes
                for u, weight in wish.items()
            )
            if wishes
            else 1
            for h, wishes in zip(belief.hypotheses, users, strict=True)
        ]
        yield min(
            sum(fraction(p) * value for p, value in zip(corner, values, strict=True))
            for corner in corners(belief.credence)
        )


def decode(bits, sizes):
    """The function, as its values on every outcome, that the bits begin with; and the rest."""
    outcomes = list(product(*map(range, sizes)))
    width = (len(sizes) - 1).bit_length()
    if bits.startswith("00"):
        return (0,) * len(outcomes), bits[2:]
    if bits.startswith("01") and len(bits) >= 2 + width:
        i = int("0" + bits[2 : 2 + width], 2)
        if i < len(sizes):
            return tuple(Fraction(x[i], sizes[i] - 1) for x in outcomes), bits[2 + width :]
    if bits.startswith("10"):
        inner, rest = decode(bits[2:], sizes)
        return tuple(1 - x for x in inner), rest
    if bits.startswith(("110", "111")):
        left, rest = decode(bits[3:], sizes)
        right, rest = decode(rest, sizes)
        pairs = zip(left, right, strict=True)
        return tuple(int(a == b) if bits[2] == "0" else Fraction(a + b, 2) for a, b in pairs), rest
    raise ValueError("not a code")


def complexities(sizes, cutoff):
    found = {}
    for length in range(cutoff + 1):
        for bits in product("01", repeat=length):
            try:
                function, rest = decode("".join(bits), sizes)
            except ValueError:
                continue
            if not rest:
                found.setdefault(function, length)
    return found
