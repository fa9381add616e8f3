"""Plots of learning. Lines differ in dashes and markers as well as in colour."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from refutable.files.disk import PathLike, write_atomically
from refutable.spec.decision.lesson import Lesson
from refutable.spec.decision.simulation import Simulation
from refutable.spec.errors import InputError, TooLarge
from refutable.text.decision_learning import title
from refutable.text.layout import inline

MAX_LESSONS = 16

_STYLES: Sequence[dict[str, Any]] = [
    {"color": color, "linestyle": dashes, "marker": marker}
    for color, dashes, marker in [
        ("#0072B2", "-", "o"),
        ("#D55E00", "--", "s"),
        ("#009E73", "-.", "^"),
        ("#CC79A7", (0, (5, 1)), "D"),
        ("#B8860B", (0, (3, 1, 1, 1, 1, 1)), "v"),
        ("#56B4E9", (0, (1, 1)), "X"),
        ("#555555", (0, (8, 3)), "P"),
    ]
]
_UNDATED: dict[str, dict[str, Any]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}


def learning_figure(*lessons: Lesson) -> Figure:
    """The weights and the reward over time: a row for each lesson, and one for its simulation."""
    if not 0 < len(lessons) <= MAX_LESSONS:
        raise TooLarge(f"a plot takes 1 to {MAX_LESSONS} lessons, not {len(lessons)}")
    count = sum(2 if lesson.simulation else 1 for lesson in lessons)
    with matplotlib.rc_context({"text.parse_math": False, "text.usetex": False}):
        figure = Figure(figsize=(10, 3.2 * count), layout="constrained")
        rows = iter(figure.subplots(count, 2, squeeze=False))
        for lesson in lessons:
            _expected(lesson, *next(rows))
            if lesson.simulation:
                _simulated(lesson, lesson.simulation, *next(rows))
    return figure


def save_figure(figure: Figure, path: PathLike) -> None:
    """Write a figure as PNG, SVG or PDF, by the file's suffix. The bytes are reproducible."""
    if (suffix := Path(path).suffix.lower().lstrip(".")) not in _UNDATED:
        raise InputError(f"{path}: a plot's name must end in .png, .svg or .pdf")
    buffer = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "refutable"}):
        figure.savefig(buffer, format=suffix, dpi=130, metadata=_UNDATED[suffix])
    write_atomically(path, buffer.getvalue())


def _expected(lesson: Lesson, left: Axes, right: Axes) -> None:
    course = lesson.course()
    _weights(lesson, left, course.times, course.weights)
    right.plot(course.times, course.rewards, color="black")
    _label(lesson, left, right, title(lesson), "time")


def _simulated(lesson: Lesson, runs: Simulation, left: Axes, right: Axes) -> None:
    low, high = numpy.quantile(runs.weights, [0.1, 0.9], axis=1)
    for i, style in _weights(lesson, left, runs.rounds, runs.weights.mean(1)):
        left.fill_between(runs.rounds, low[:, i], high[:, i], color=style["color"], alpha=0.12)
    right.plot(runs.rounds, runs.rewards.mean(1), color="black", label="mean of the runs")
    bounds = numpy.quantile(runs.rewards, [0.1, 0.9], axis=1)
    right.fill_between(runs.rounds, *bounds, color="black", alpha=0.1, label="middle 80% of runs")
    if runs.learner == "cross":
        course = lesson.course(runs.rounds[-1] * runs.pace)
        right.plot(course.times / runs.pace, course.rewards, "k:", label="expected dynamics")
    right.legend(fontsize="small")
    heading = f"Simulated: {len(runs.weights[0]):,} runs of {runs.learner}, seed {runs.seed}"
    _label(lesson, left, right, heading, "round")


def _weights(lesson: Lesson, axes: Axes, times: Any, weights: Any) -> list[tuple[int, Any]]:
    """Draw the options whose weights get highest, and say which got which style."""
    options = lesson.training.options
    highest = numpy.argsort(-weights.max(0), kind="stable")[: len(_STYLES)]
    drawn = list(zip(sorted(highest.tolist()), _STYLES, strict=False))
    lines = [
        axes.plot(times, weights[:, i], markevery=(0.02 * n, 0.15), markersize=4, **style)[0]
        for n, (i, style) in enumerate(drawn)
    ]
    some = f"top {len(drawn)} of {len(options)}" if len(drawn) < len(options) else None
    labels = [inline(options[i]) for i, _ in drawn]
    axes.legend(
        lines, labels, title=some, fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5)
    )
    return drawn


def _label(lesson: Lesson, left: Axes, right: Axes, heading: str, unit: str) -> None:
    left.set_title(heading, loc="left", fontsize="medium")
    left.set(xlabel=unit, ylabel=inline(f"weights on {lesson.training.lever}"), ylim=(-0.03, 1.03))
    right.set(xlabel=unit, ylabel="expected reward")
    for axes in (left, right):
        axes.spines[["top", "right"]].set_visible(False)
        axes.ticklabel_format(axis="x", scilimits=(-3, 6))
