"""Comparisons as a table, for the terminal or in Markdown."""

import textwrap
from collections.abc import Iterable

from harness.comparison import SKIPPED, Comparison, Run

HEADER = ["work", "case", "time", "MB", "beside", "its time", "its MB", "ratio", "target", "met"]


def section(name: str, about: str, found: Iterable[Comparison], markdown: bool) -> str:
    """A suite's heading, its method and its table."""
    rows = [HEADER, *map(_row, found)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    if markdown:
        rows.insert(1, ["-" * width for width in widths])
    edge, gap = ("|", " | ") if markdown else ("", "  ")
    lines = [f"{edge} {gap.join(map(str.ljust, row, widths))} {edge}".strip() for row in rows]
    method = textwrap.fill(" ".join(about.replace("``", "`").split()), 100)
    return "\n".join([f"## {name}", "", method, "", *lines, ""])


def _row(found: Comparison) -> list[str]:
    met = {True: "yes", False: "MISSED", None: "not known" if found.target else ""}[found.met]
    sides = [*_cost(found.ours), found.beside, *_cost(found.theirs), _ratio(found)]
    return [found.work, found.case, *sides, found.target.words if found.target else "", met]


def _cost(run: Run | None) -> list[str]:
    if run is None:
        return ["", ""]
    if run.absent:
        return [run.absent if run is SKIPPED else "cannot do it", ""]
    amount, unit = (run.seconds, "s") if run.seconds >= 1 else (1000 * run.seconds, "ms")
    return [
        f"{'over ' * run.unfinished}{_figure(amount)} {unit}",
        f"{run.megabytes:,.0f}" * (run.megabytes > 0),
    ]


def _ratio(found: Comparison) -> str:
    if found.theirs is None or found.theirs.absent:
        return ""
    ratio = found.theirs.seconds / found.ours.seconds
    if ratio < 1:
        return f"{'under ' * found.theirs.unfinished}{_figure(1 / ratio)}× the time"
    return f"{'over ' * found.theirs.unfinished}{_figure(ratio)}× faster"


def _figure(amount: float) -> str:
    return f"{amount:,.{(amount < 1) + (amount < 10)}f}"
