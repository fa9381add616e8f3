"""Incentives and optimal policies on random influence diagrams, beside PyCID.

A case is five diagrams, which are built before the clock starts. Times are CPU time.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

from harness.comparison import Comparison, faster
from harness.process import sides
from harness.setting import Setting
from harness.side import Passes
from inputs.diagrams import Diagram, cells, random_diagram, random_graph

Graphs = list[dict[str, list[str]]]

PATIENCE = 15
"""The CPU seconds after which PyCID is stopped."""


def measure(setting: Setting) -> Iterator[Comparison]:
    rng = setting.rng()
    graphs = {
        f"{size} nodes": [random_graph(size, rng) for _ in range(5)]
        for size in setting.some([8], [12, 20])
    }
    diagrams = {
        f"{size} nodes, {count} to decide": [random_diagram(size, count, rng) for _ in range(5)]
        for size, count in setting.some([(8, 1)], [(12, 1), (8, 2), (12, 2)])
    }
    python, jobs = setting.python("PyCID"), list(graphs.values())
    runs = sides(our_incentives, jobs), sides(pycid_incentives, jobs, python)
    for case, one, other in zip(graphs, *runs, strict=True):
        yield Comparison("four criteria, every node", case, one, "PyCID", other, faster(20))
    for case, job in diagrams.items():
        [one], [other] = sides(our_policies, [job]), sides(pycid_policies, [job], python, PATIENCE)
        yield Comparison("optimal policy", case, one, "PyCID", other, faster(20))


def our_incentives(graphs: Graphs) -> Passes:
    from refutable.causal import CausalGraph, incentives

    def ask(built: list[Any]) -> Any:
        return [_others(incentives(graph).values()) for graph in built]

    while True:
        yield partial(ask, [CausalGraph(graph, "D", _named(graph, "U")) for graph in graphs])


def pycid_incentives(graphs: Graphs) -> Passes:
    from pycid import analyze

    def criteria(cid: Any) -> Iterator[list[str]]:
        yield analyze.admits_voi_list(cid, "D")
        yield analyze.admits_voc_list(cid)
        yield analyze.admits_ri_list(cid, "D")
        yield analyze.admits_ici_list(cid, "D")

    built = list(map(_cid, graphs))
    while True:
        yield lambda: [_others(criteria(cid)) for cid in built]


def our_policies(diagrams: list[Diagram]) -> Passes:
    from refutable.causal import causal_model, chance, decision, utility
    from refutable.decision import optimal_policy

    def node(name: str, entry: dict[str, Any]) -> Any:
        parents, table = entry["parents"], cells(entry)
        if name[0] == "D":
            return decision(name, (0, 1), parents=parents)
        if name[0] == "U":
            return utility(name, table, parents=parents)
        odds = {row: {0: f"{10 - n}/10", 1: f"{n}/10"} for row, n in table.items()}
        return chance(name, odds, parents=parents)

    def solve(models: list[Any]) -> list[float]:
        return [float(optimal_policy(model).value) for model in models]

    while True:
        yield partial(solve, [causal_model(*map(node, d, d.values())) for d in diagrams])


def pycid_policies(diagrams: list[Diagram]) -> Passes:
    def mechanism(name: str, entry: dict[str, Any]) -> Any:
        parents, table = entry["parents"], cells(entry)

        def function(**states: int) -> Any:
            n = table[tuple(states[parent] for parent in parents)]
            return n if name[0] == "U" else {0: 1 - n / 10, 1: n / 10}

        return [0, 1] if name[0] == "D" else function

    def build(diagram: Diagram) -> Any:
        cid = _cid({name: entry["parents"] for name, entry in diagram.items()})
        cid.add_cpds(**{name: mechanism(name, entry) for name, entry in diagram.items()})
        return cid

    def solve(cids: list[Any]) -> list[float]:
        for cid in cids:
            cid.impute_optimal_policy()
        return [float(cid.expected_utility({})) for cid in cids]

    while True:
        yield partial(solve, list(map(build, diagrams)))


def _cid(parents: dict[str, list[str]]) -> Any:
    from pycid import CID

    edges = [(parent, name) for name in parents for parent in parents[name]]
    return CID(edges, decisions=_named(parents, "D"), utilities=_named(parents, "U"))


def _named(names: Any, initial: str) -> list[str]:
    return [name for name in names if name[0] == initial]


def _others(criteria: Any) -> list[list[str]]:
    """The nodes that meet each criterion, but for the decision itself."""
    return [sorted(set(nodes) - {"D"}) for nodes in criteria]
