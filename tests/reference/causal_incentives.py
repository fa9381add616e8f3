"""The incentives of Everitt et al. read literally: criteria by path, definitions by policy.

The decision is ``D``.
"""

from itertools import product

import networkx as nx
from reference.causal import noises, world_of


def is_requisite(graph, utilities, node):
    downstream = utilities & nx.descendants(graph, "D")
    return not nx.is_d_separator(graph, {node}, downstream, {"D", *graph.pred["D"]} - {node})


def criteria(causal_graph):
    graph, utilities = nx.DiGraph(causal_graph.digraph), set(causal_graph.utilities)
    reduced = graph.copy()
    for parent in graph.pred["D"]:
        if not is_requisite(graph, utilities, parent):
            reduced.remove_edge(parent, "D")
    others = set(graph) - {"D"}
    return {
        "value-of-information": {
            x
            for x in others - nx.descendants(graph, "D")
            if is_requisite(nx.compose(graph, nx.DiGraph([(x, "D")])), utilities, x)
        },
        "value-of-control": {x for x in others for u in utilities if nx.has_path(reduced, x, u)},
        "response-incentive": {x for x in others if nx.has_path(reduced, x, "D")},
        "instrumental-control-incentive": {
            x
            for x in graph
            for u in utilities
            if nx.has_path(graph, "D", x) and nx.has_path(graph, x, u)
        },
    }


def policies(model, name, seen=None):
    seen = model[name].parents if seen is None else seen
    rows = list(model.rows(seen))
    for states in product(model[name].states, repeat=len(rows)):
        table = dict(zip(rows, states, strict=True))
        yield lambda world, table=table: table[tuple(world[parent] for parent in seen)]


def payoff(model, world):
    return sum(world[name] for name in model.utilities)


def value(model, rules):
    return sum(p * payoff(model, world_of(model, noise, rules=rules)) for noise, p in noises(model))


def optimal_policies(model):
    values = {policy: value(model, {"D": policy}) for policy in policies(model, "D")}
    return [policy for policy in values if values[policy] == max(values.values())]


def value_of_information(model, node):
    """The node is first read off a run with any action, which does not affect it."""

    def best(seen):
        runs = [(noise, p, world_of(model, noise, {"D": 0})) for noise, p in noises(model)]
        return max(
            sum(p * payoff(model, world_of(model, noise, {"D": rule(w)})) for noise, p, w in runs)
            for rule in policies(model, "D", seen)
        )

    others = [parent for parent in model["D"].parents if parent != node]
    return best([*others, node]) - best(others)


def value_of_control(model, node):
    pairs = product(policies(model, "D"), policies(model, node))
    best = max(value(model, {"D": policy, node: rule}) for policy, rule in pairs)
    return best - value(model, {"D": optimal_policies(model)[0]})


def has_response_incentive(model, node):
    return all(
        any(
            world_of(model, noise, {node: state}, {"D": policy})["D"]
            != world_of(model, noise, {}, {"D": policy})["D"]
            for noise, _ in noises(model)
            for state in model[node].states
        )
        for policy in optimal_policies(model)
    )


def has_instrumental_control_incentive(model, node):
    def gap(policy, context, action):
        total, rules = 0, {"D": policy}
        for noise, p in noises(model):
            actual = world_of(model, noise, {}, rules)
            if tuple(actual[parent] for parent in model["D"].parents) == context:
                nested = {node: world_of(model, noise, {"D": action})[node]}
                other = world_of(model, noise, nested, rules)
                total += p * (payoff(model, other) - payoff(model, actual))
        return total

    best = optimal_policies(model)
    return any(
        all(any(gap(policy, context, action) for action in model["D"].states) for policy in best)
        for context in model.rows(model["D"].parents)
    )
