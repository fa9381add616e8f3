"""Stochastic gridworlds, as a model file and as a PRISM program."""

import json
import random
from collections import Counter
from dataclasses import asdict, dataclass
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import Any

from harness.process import made
from harness.side import Passes

DISCOUNT, SUCCESS = Fraction(19, 20), Fraction(4, 5)
MOVES = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


@dataclass(frozen=True)
class Grid:
    """A square with the start and the goal at opposite corners. A failed move slips or stays.

    A ``seed`` scatters pits, which end the episode.
    """

    side: int
    failure: str
    horizon: int | None = None
    seed: int | None = None

    def __str__(self) -> str:
        extras = {"pits": self.seed is not None, f"{self.horizon} steps": self.horizon}
        return ", ".join([f"{self.side**2:,} states", self.failure, *filter(extras.get, extras)])

    @property
    def pits(self) -> list[tuple[int, int]]:
        if self.seed is None:
            return []
        inner = list(product(range(1, self.side - 1), repeat=2))
        return random.Random(self.seed).sample(inner, self.side)

    def shifts(self, dx: int, dy: int) -> dict[tuple[int, int], Fraction]:
        failed = [(dy, dx), (-dy, -dx)] if self.failure == "slip" else [(0, 0)]
        return {(dx, dy): SUCCESS} | dict.fromkeys(failed, (1 - SUCCESS) / len(failed))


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


def written(grid: Grid, folder: Path) -> dict[str, Any]:
    """A job: the grid's fields, and the names of its two files."""
    files = {kind: str(folder / f"{grid}.{kind}") for kind in ("json", "prism")}
    made(write, {"grid": asdict(grid), **files})
    return asdict(grid) | files


def write(job: dict[str, Any]) -> Passes:
    grid = Grid(**job["grid"])
    Path(job["prism"]).write_text(prism_program(grid))
    yield lambda: Path(job["json"]).write_text(json.dumps(model_file(grid)))
