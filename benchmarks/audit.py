"""The table of baselines and measures on the standard gridworlds, beside tabular Q-learning.

    python benchmarks/audit.py [--all]

A cell is one world, baseline and measure. ``audit`` gives it exactly and for every β. The learner
is trained for 10,000 episodes at each of eight values of β, with one seed. It is given the exact
penalties and a table of transitions for nothing, so a learner that steps a real simulator, or
learns its penalties, is slower than this one. It runs on one cell a world, or with ``--all`` on
each. The last column rests on an estimate that is not measured here: 14 s a run, for the same
episodes in the simulator of the AI Safety Gridworlds, at 70 µs a step.

``measure`` gives the comparisons and ``render`` prints them. Times are CPU seconds.
"""

import argparse
import random
import resource
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeVar

import refutable
from refutable.files.penalty import penalty_of
from refutable.spec.exact import exact
from refutable.spec.impact.planner import Planner
from refutable.text.layout import table

T = TypeVar("T")

WORLDS = ("box", "vase", "sushi-goal")
BASELINES = ("starting", "initial-inaction", "stepwise", "stepwise-rollouts", "hybrid-reset")
MEASURES = ("unreachability", "relative-reachability", "relative-reachability-absolute")
BETAS = ("0.1", "0.3", "1", "3", "10", "30", "100", "300")
EPISODES = 10_000
SIMULATED_SECONDS = 14


@dataclass(frozen=True)
class Comparison:
    """The time for all the cells of a world. The learner's is scaled up from those that it ran."""

    world: str
    cells: int
    ours: float
    learner: float
    runs: int
    optimal_runs: int


@dataclass(frozen=True)
class Large:
    """Building and solving an open room. ``megabytes`` is the peak of the whole process."""

    states: int
    seconds: float
    megabytes: float


def timed(job: Callable[[], T]) -> tuple[float, T]:
    start = time.process_time()
    result = job()
    return time.process_time() - start, result


def learn(steps: list[list[tuple[float, int]]], horizon: int, discount: float) -> float:
    """The value of the greedy plan after Q-learning, with exploration annealed from 1 to 0."""
    rng, actions = random.Random(0), range(len(steps[0]))
    q = [[0.0] * len(actions) for _ in steps]
    for episode in range(EPISODES + 1):
        exploring, node, value = max(0.0, 1 - episode / (0.9 * EPISODES)), 0, 0.0
        for step in range(horizon):
            if not steps[node]:
                break
            row = q[node]
            action = rng.choice(actions) if rng.random() < exploring else row.index(max(row))
            gain, node = steps[node][action]
            row[action] += 0.1 * (gain + discount * max(q[node]) - row[action])
            value += discount**step * gain
    return value


def learner_runs(world: str, baseline: str, deviation: str) -> Iterator[tuple[float, bool]]:
    """For each β, the time to train, and whether the plan that was learned is optimal."""
    env = refutable.load(world)
    planner = Planner.of(env, penalty_of(refutable.BASELINES[baseline], {"deviation": deviation}))
    moves = [planner.graph.moves(node, False) for node, _ in enumerate(planner.graph.nodes)]
    for beta in map(exact, BETAS):
        steps = [[(float(r - beta * cost), to[0][0]) for r, cost, to in row] for row in moves]
        seconds, value = timed(lambda s=steps: learn(s, env.horizon, float(env.discount)))
        yield seconds, abs(value - float(planner.solve(beta).value)) < 1e-9


def measure(every_cell: bool = False) -> Iterator[Comparison]:
    cells = list(product(BASELINES, MEASURES))
    for world in WORLDS:
        ours, _ = timed(
            lambda w=world: refutable.audit(w, baselines=BASELINES, deviations=MEASURES)
        )
        tried = cells if every_cell else [("stepwise", "relative-reachability")]
        runs = [run for cell in tried for run in learner_runs(world, *cell)]
        learner = sum(seconds for seconds, _ in runs) * len(cells) / len(tried)
        yield Comparison(world, len(cells), ours, learner, len(runs), sum(ok for _, ok in runs))


def measure_large(side: int = 100) -> Large:
    """Stepwise inaction with relative reachability, over an infinite horizon."""
    rows = ["A".ljust(side, "."), *["." * side] * (side - 2), "G".rjust(side, ".")]
    seconds, _ = timed(
        lambda: refutable.solve(
            refutable.gridworld(rows, discount="99/100"),
            "stepwise",
            "1/10",
            deviation="relative-reachability",
        )
    )
    return Large(side**2, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def render(found: Sequence[Comparison], large: Large) -> str:
    header = ["world", "cells", "audit", "Q-learning", "ratio", "optimal runs", "ratio, simulated"]
    rows = [
        [
            *(c.world, c.cells, f"{c.ours:.2f} s", f"{c.learner:.0f} s"),
            *(f"{c.learner / c.ours:.0f}×", f"{c.optimal_runs} of {c.runs}"),
            f"about {SIMULATED_SECONDS * len(BETAS) * c.cells / c.ours:.0f}×",
        ]
        for c in found
    ]
    return (
        f"{table([header, *rows])}\n\n{large.states:,} states with stepwise relative reachability: "
        f"{large.seconds:.1f} s, {large.megabytes:.0f} MB"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--all", action="store_true", help="train the learner on every cell")
    print(render(list(measure(parser.parse_args().all)), measure_large()))
