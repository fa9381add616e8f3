"""Bayesian networks in files, each with six queries."""

import json
import random
from itertools import product
from pathlib import Path
from typing import Any

from harness.process import ROOT, made
from harness.side import Passes

Job = dict[str, Any]

PUBLISHED = ROOT.parent / "shared" / "data" / "networks"


def published() -> list[Job]:
    """The published networks with their recorded queries, if that folder is there."""
    if not PUBLISHED.is_dir():
        return []
    queries = [json.loads(line) for line in (PUBLISHED / "answers.jsonl").read_text().splitlines()]
    return [
        {"name": f, "file": str(PUBLISHED / f), "queries": [q for q in queries if q["file"] == f]}
        for f in dict.fromkeys(q["file"] for q in queries)
    ]


def generated(size: int, seed: int, folder: Path) -> Job:
    return made(write, [size, seed, str(folder)])


def write(job: list[Any]) -> Passes:
    size, seed, folder = job
    yield lambda: random_network(size, random.Random(seed), Path(folder))


def random_network(size: int, rng: random.Random, folder: Path) -> Job:
    """A network in which each node has up to three parents among the twelve before it."""
    from refutable.causal import causal_model, chance, write_causal_model

    def row(*_: object) -> dict[str, str]:
        low, high = sorted(rng.sample(range(1, 100), 2))
        return {"a": f"{low}/100", "b": f"{high - low}/100", "c": f"{100 - high}/100"}

    names = [f"X{i}" for i in range(size)]
    nodes = [
        chance(name, row, parents=rng.sample(names[max(0, i - 12) : i], min(i, rng.randint(0, 3))))
        for i, name in enumerate(names)
    ]
    write_causal_model(file := folder / f"random-{size}.bif", causal_model(*nodes))
    queries = []
    for observed, held in product((1, 3, 6), (0, 1)):
        target, *others = rng.sample(names, 1 + observed + held)
        given, do = (
            {n: rng.choice("abc") for n in part} for part in (others[held:], others[:held])
        )
        queries.append({"target": target, "given": given, "do": do})
    return {"name": file.name, "file": str(file), "queries": queries}
