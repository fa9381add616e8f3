"""Optimal policies beside PyCID.

    python benchmarks/decision.py --pycid PYTHON

The option names an interpreter that has PyCID. Each side solves the same random diagrams in a
process of its own, building them before the clock starts, and the values must agree.
"""

import argparse
import json
import random
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from causal import Comparison, Job, Run, compared, process, render

Diagram = dict[str, dict[str, Any]]
"""For each node, its parents and a number for each row: a payoff, or tenths of probability."""

SHAPES = ((8, 1), (12, 1), (8, 2), (12, 2))
"""Nodes and decisions."""


def random_diagram(size: int, decisions: int, rng: random.Random) -> Diagram:
    """Binary nodes with up to three parents. Each decision sees all that the one before it did."""
    inner = [f"X{i}" for i in range(size - 2 - decisions)]
    for i, place in enumerate(sorted(rng.sample(range(1, len(inner) + 1), decisions))):
        inner.insert(place + i, f"D{i}")
    found: Diagram = {}
    for i, name in enumerate([*inner, "U0", "U1"]):
        parents = rng.sample(inner[:i], min(i, rng.randint(1, 2 if name[0] in "DU" else 3)))
        if name == "D1":
            parents = [parents[0], "D0", *found["D0"]["parents"]]
        elif name[0] == "U":
            parents.append(f"D{min(int(name[1]), decisions - 1)}")
        parents = list(dict.fromkeys(parents))
        found[name] = {"parents": parents, "cells": rng.choices(range(1, 10), k=2 ** len(parents))}
    return found


def cells(node: dict[str, Any]) -> dict[tuple[int, ...], int]:
    return dict(zip(product((0, 1), repeat=len(node["parents"])), node["cells"], strict=True))


def ours(diagram: Diagram) -> Callable[[], float]:
    from refutable.causal import causal_model, chance, decision, utility
    from refutable.decision import optimal_policy

    def node(name: str) -> Any:
        parents, table = diagram[name]["parents"], cells(diagram[name])
        if name[0] == "D":
            return decision(name, (0, 1), parents=parents)
        if name[0] == "U":
            return utility(name, table, parents=parents)
        odds = {row: {0: f"{10 - n}/10", 1: f"{n}/10"} for row, n in table.items()}
        return chance(name, odds, parents=parents)

    model = causal_model(*map(node, diagram))
    return lambda: float(optimal_policy(model).value)


def pycid(diagram: Diagram) -> Callable[[], float]:
    from pycid import CID

    def mechanism(name: str) -> Any:
        parents, table = diagram[name]["parents"], cells(diagram[name])

        def function(**states: int) -> Any:
            n = table[tuple(states[parent] for parent in parents)]
            return n if name[0] == "U" else {0: 1 - n / 10, 1: n / 10}

        return [0, 1] if name[0] == "D" else function

    edges = [(parent, name) for name in diagram for parent in diagram[name]["parents"]]
    decisions, utilities = ([name for name in diagram if name[0] == kind] for kind in "DU")
    cid = CID(edges, decisions=decisions, utilities=utilities)
    cid.add_cpds(**{name: mechanism(name) for name in diagram})

    def solve() -> float:
        cid.impute_optimal_policy()
        return float(cid.expected_utility({}))

    return solve


SIDES = {"ours": ours, "PyCID": pycid}


def serve(side: str, jobs: list[Job]) -> Iterator[Job]:
    """One pass over fresh models, after a first that pays for imports."""
    SIDES[side](jobs[0]["diagrams"][0])()
    for job in jobs:
        solvers = list(map(SIDES[side], job["diagrams"]))
        start = time.process_time()
        answer = [solve() for solve in solvers]
        yield {"seconds": time.process_time() - start, "answer": answer}


def measure(python: str, seed: int) -> Iterator[Comparison]:
    """Compare with the PyCID of this interpreter."""
    rng = random.Random(seed)
    jobs: list[Job] = [
        {"name": f"{n} nodes, {d} dec.", "diagrams": [random_diagram(n, d, rng) for _ in range(5)]}
        for n, d in SHAPES
    ]
    runs = []
    for interpreter, side in ((sys.executable, "ours"), (python, "PyCID")):
        whole = process([interpreter, __file__, "--side", side], json.dumps(jobs))
        if whole is None:
            raise RuntimeError(f"{interpreter} could not run the side {side!r}")
        runs.append([Run(job["seconds"], whole.megabytes, job["answer"]) for job in whole.answer])
    for job, one, other in zip(jobs, *runs, strict=True):
        yield compared("five optimal policies", job, "PyCID", one, other)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pycid", metavar="PYTHON")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--side", choices=SIDES, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.side:
        json.dump(list(serve(options.side, json.load(sys.stdin))), sys.stdout)
        return
    if not options.pycid:
        parser.error("name the interpreter that has PyCID")
    print(f"seed {options.seed}; CPU time, ours and the peer's; ratio; peak memory")
    for found in measure(options.pycid, options.seed):
        print(render(found), flush=True)


if __name__ == "__main__":
    main()
