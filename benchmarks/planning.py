"""Exact planning on stochastic gridworlds, beside Storm's exact mode.

    python benchmarks/planning.py --storm PYTHON

PYTHON is an interpreter that has stormpy. Each side runs in a process of its own, and the two exact
values must be equal. "In Python" times one solution of a model that is already in memory, so
Storm's building of its model is left out. "Whole command" times a process from start to end.
``measure`` gives the comparisons and ``render`` prints them.
"""

import argparse
import json
import random
import resource
import secrets
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import Any

from causal import Run, process

DISCOUNT, SUCCESS = Fraction(19, 20), Fraction(4, 5)
MOVES = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
METHODS = ("TOPOLOGICAL", "POLICY_ITERATION")
"""Storm's quickest exact methods here. Its rational search and linear programs are far slower."""


@dataclass(frozen=True)
class Grid:
    """A square with the start and the goal at opposite corners. A failed move slips or stays.

    A ``seed`` scatters pits, which end the episode. Storm is asked only where ``beta`` is 0.
    """

    side: int
    failure: str
    horizon: int | None = None
    seed: int | None = None
    beta: str = "0"

    def __str__(self) -> str:
        extras = {"pits": self.seed is not None, f"{self.horizon} steps": self.horizon}
        extras[f"β = {self.beta}"] = self.beta != "0"
        return ", ".join([f"{self.side**2:,} {self.failure}", *filter(extras.get, extras)])

    @property
    def pits(self) -> list[tuple[int, int]]:
        if self.seed is None:
            return []
        inner = list(product(range(1, self.side - 1), repeat=2))
        return random.Random(self.seed).sample(inner, self.side)

    def shifts(self, dx: int, dy: int) -> dict[tuple[int, int], Fraction]:
        failed = [(dy, dx), (-dy, -dx)] if self.failure == "slip" else [(0, 0)]
        return {(dx, dy): SUCCESS} | dict.fromkeys(failed, (1 - SUCCESS) / len(failed))


@dataclass(frozen=True)
class Comparison:
    """One job. ``theirs`` is ``None`` where Storm was not asked, or ran past ``timed_out`` s."""

    work: str
    case: str
    ours: Run
    theirs: Run | None
    timed_out: int | None = None


def grids(seed: int) -> list[Grid]:
    """The usual sizes, some from the seed, and pairs in which one size is ten times the other."""
    return [
        *(Grid(side, failure) for failure in ("stay", "slip") for side in (10, 32, 100)),
        Grid(50, "stay", seed=seed),
        Grid(32, "slip", seed=seed),
        *(Grid(17, "slip", horizon, seed) for horizon in (100, 1000)),
        *(Grid(side, "slip", 300) for side in (32, 100)),
        *(Grid(side, "stay", beta="1/1000000") for side in (32, 100)),
    ]


# The same grid in each side's language.


def model_file(grid: Grid) -> dict[str, Any]:
    last = grid.side - 1

    def outcomes(x: int, y: int, move: tuple[int, int]) -> dict[str, str]:
        chances = Counter[str]()
        for (dx, dy), chance in grid.shifts(*move).items():
            chances[f"{min(max(x + dx, 0), last)},{min(max(y + dy, 0), last)}"] += chance
        return {state: str(chance) for state, chance in chances.items()}

    states: dict[str, dict[str, Any]] = {
        f"{x},{y}": {
            "features": {"east": 2 * x > last},
            "next": {action: outcomes(x, y, move) for action, move in MOVES.items()},
        }
        for x, y in product(range(grid.side), repeat=2)
    }
    for x, y in [*grid.pits, (last, last)]:
        states[f"{x},{y}"] |= {"terminal": True, "goal": x == last}
    model = {"start": "0,0", "actions": ["noop", *MOVES], "discount": str(DISCOUNT)}
    return model | {"states": states} | ({"horizon": grid.horizon} if grid.horizon else {})


def prism_program(grid: Grid) -> str:
    """The discount is a chance of stopping, so the goal's probability is γ times our value."""
    last = grid.side - 1
    going = " & ".join(["!over", *(f"!(x={x} & y={y})" for x, y in [*grid.pits, (last, last)])])

    def command(action: str, shifts: dict[tuple[int, int], Fraction]) -> str:
        branches = [
            f"{DISCOUNT * p}:(x'=min(max(x{dx:+},0),{last})) & (y'=min(max(y{dy:+},0),{last}))"
            for (dx, dy), p in shifts.items()
        ]
        stop = f"{1 - DISCOUNT}:(over'=true) & (x'=0) & (y'=0)"
        return f"[{action}] {going} -> {' + '.join([*branches, stop])};"

    commands = [command(action, grid.shifts(*move)) for action, move in MOVES.items()]
    commands.append(command("noop", {(0, 0): Fraction(1)}))
    variables = f"x : [0..{last}] init 0; y : [0..{last}] init 0; over : bool init false;"
    return "\n".join(["mdp", "module grid", variables, *commands, "endmodule"])


# What each side does, in its own process.


def write(grid: Grid, folder: Path) -> dict[str, Any]:
    """Done in a child, since a process's peak memory counts what its parent held."""
    (folder / "grid.json").write_text(json.dumps(model_file(grid)))
    (folder / "grid.prism").write_text(prism_program(grid))
    return {}


def ours(grid: Grid, folder: Path) -> dict[str, Any]:
    """The libraries are loaded before the clock starts, by solving a small grid."""
    from refutable import load, solve

    solve(model_file(Grid(20, grid.failure, grid.horizon and 1)), "stepwise", 0)
    env, spent = load(folder / "grid.json"), list[float]()
    while sum(spent) < 0.5:
        start = time.process_time()
        value = solve(env, "stepwise", grid.beta).value
        spent.append(time.process_time() - start)
    return {"seconds": min(spent), "value": str(value)}


def storm(grid: Grid, folder: Path, method: str, patience: int) -> dict[str, Any]:
    import stormpy
    from stormpy import environments

    resource.setrlimit(resource.RLIMIT_CPU, (patience, patience))
    program = stormpy.parse_prism_program(str(folder / "grid.prism"))
    within, last = f"<={grid.horizon}" if grid.horizon else "", grid.side - 1
    properties = stormpy.parse_properties(f"Pmax=? [F{within} x={last} & y={last}]", program)
    model = stormpy.build_model[stormpy.Rational](program, properties)
    settings = environments.default(model)
    settings.solver().min_max().method = getattr(environments.MinMaxMethod, method)
    start = time.process_time()
    result = stormpy.model_checking(
        model, properties[0], only_initial_states=True, environment=settings
    )
    seconds, chance = time.process_time() - start, result.get_value(model.initial_states[0])
    return {"seconds": seconds, "value": str(Fraction(str(chance)) / DISCOUNT)}


SIDES = {side.__name__: side for side in (write, ours, storm)}


# Running the sides.


def run_side(python: str, side: str, grid: Grid, folder: str, *more: object) -> Run | None:
    return process([python, __file__, "--side", side], json.dumps([asdict(grid), folder, *more]))


def inside(run: Run) -> Run:
    """The part of a process that its own clock timed."""
    return Run(run.answer["seconds"], run.megabytes, run.answer)


def compare(grid: Grid, python: str | None, patience: int) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        run_side(sys.executable, "write", grid, folder)
        api = run_side(sys.executable, "ours", grid, folder)
        options = ["--baseline", "stepwise", "--beta", grid.beta, "--json"]
        file = str(Path(folder, "grid.json"))
        command = process([sys.executable, "-m", "refutable", "solve", file, *options])
        if api is None or command is None:
            raise RuntimeError(f"refutable failed on {grid}")
        theirs, timed_out = [], None
        if python and grid.beta == "0":
            for method in METHODS[:1] if grid.horizon else METHODS:
                before = resource.getrusage(resource.RUSAGE_CHILDREN)
                if run := run_side(python, "storm", grid, folder, method, patience):
                    theirs.append(run)
                    continue
                used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])
                if used < 0.9 * patience:
                    raise RuntimeError(f"{python} could not run Storm on {grid}")
                timed_out = patience
    if len({run.answer["value"] for run in (api, command, *theirs)}) > 1:
        raise RuntimeError(f"the exact values differ on {grid}")
    for work, own, others in (
        ("in Python", inside(api), map(inside, theirs)),
        ("whole command", command, theirs),
    ):
        best = min(others, key=lambda run: run.seconds, default=None)
        yield Comparison(work, str(grid), own, best, None if best else timed_out)


def measure(python: str | None, cases: Sequence[Grid], patience: int = 60) -> Iterator[Comparison]:
    """Solve each grid. Storm, under ``python``, has ``patience`` CPU seconds for each method."""
    for grid in cases:
        yield from compare(grid, python, patience)


def render(found: Comparison) -> str:
    """One line: each side's time and peak memory, and how many times faster we are."""
    own, other = found.ours, found.theirs
    line = f"{found.case:32}{found.work:14}{own.seconds:8.3f} s{own.megabytes:5.0f} MB"
    if other:
        ratio = other.seconds / own.seconds
        return f"{line}   Storm{other.seconds:8.3f} s{other.megabytes:5.0f} MB{ratio:8.1f}x"
    return f"{line}   Storm unfinished after {found.timed_out} s" if found.timed_out else line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--storm", metavar="PYTHON", help="an interpreter that has stormpy")
    parser.add_argument("--patience", type=int, default=60, metavar="SECONDS")
    parser.add_argument("--max-states", type=int, default=10_000, metavar="N")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--side", choices=SIDES, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.side:
        sys.set_int_max_str_digits(0)
        grid, folder, *more = json.load(sys.stdin)
        json.dump(SIDES[options.side](Grid(**grid), Path(folder), *more), sys.stdout)
        return
    print(f"seed {options.seed}; states; CPU time and peak memory, ours and Storm's; ratio")
    cases = [grid for grid in grids(options.seed) if grid.side**2 <= options.max_states]
    for found in measure(options.storm, cases, options.patience):
        print(render(found), flush=True)


if __name__ == "__main__":
    main()
