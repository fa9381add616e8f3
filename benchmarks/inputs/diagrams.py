"""Random influence diagrams."""

import random
from itertools import product
from typing import Any

Diagram = dict[str, dict[str, Any]]
"""For each node, its parents and a number for each row: a payoff, or tenths of probability."""


def random_graph(size: int, rng: random.Random) -> dict[str, list[str]]:
    """The parents in a graph with one decision and two utilities, and no isolated node."""
    inner = [f"X{i}" for i in range(size - 3)]
    inner.insert(rng.randint(1, len(inner)), "D")
    names = [*inner, "U1", "U2"]
    return {n: rng.sample(inner[:i], min(i, rng.randint(1, 3))) for i, n in enumerate(names)}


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
