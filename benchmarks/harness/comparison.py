"""Two runs of one job, and what is asked of ours."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

TOLERANCE = 1e-6


class Failure(Exception):
    """We could not do a job, or the two sides gave different answers."""


@dataclass(frozen=True)
class Run:
    """The time that a job took, its process's peak memory, and its answer.

    An ``unfinished`` run was stopped after ``seconds``. ``absent`` says why there was no run.
    ``whole`` is the CPU time of the process, of which ``seconds`` may be a part.
    """

    seconds: float = 0.0
    megabytes: float = 0.0
    answer: Any = None
    unfinished: bool = False
    absent: str = ""
    whole: float = 0.0

    def read(self, reading: Callable[[Any], Any]) -> "Run":
        """The same run, with its answer in the form that the other side gives."""
        if self.absent or self.unfinished:
            return self
        return replace(self, answer=reading(self.answer))

    def timing(self) -> "Run":
        """The same run, to be set beside one that was asked something else."""
        return self.read(lambda answer: None)


SKIPPED = Run(absent="skipped: not installed")


def fastest(runs: Iterable[Run]) -> Run:
    """The best of several ways of doing one job. Those that finished must agree."""
    best, *others = sorted(runs, key=lambda run: (bool(run.absent), run.unfinished, run.seconds))
    for other in others:
        _require_agreement("two runs of one job", best, other)
    return best


@dataclass(frozen=True)
class Target:
    """What is asked of our run. One that is ``relative`` needs the other side's too."""

    words: str
    is_met: Callable[[Run, Run], bool]
    relative: bool = True


def faster(times: float) -> Target:
    words = "no slower" if times == 1 else f"{times}× faster"
    return Target(words, lambda ours, theirs: theirs.seconds >= times * ours.seconds)


def within(seconds: float) -> Target:
    return Target(f"under {seconds} s", lambda ours, _: ours.seconds < seconds, relative=False)


def at_most(time: float | None = None, memory: float | None = None) -> Target:
    """Bounds on our time and memory, as multiples of the other side's."""
    bounds = {"seconds": (time, "time"), "megabytes": (memory, "memory")}
    given = {key: bound for key, bound in bounds.items() if bound[0] is not None}
    return Target(
        "at most " + ", ".join(f"{times}× the {what}" for times, what in given.values()),
        lambda ours, theirs: all(
            getattr(ours, key) <= times * getattr(theirs, key) for key, (times, _) in given.items()
        ),
    )


@dataclass(frozen=True)
class Comparison:
    """One row of a table. It cannot be made of a run of ours that failed, or of unequal answers."""

    work: str
    case: str
    ours: Run
    beside: str = ""
    theirs: Run | None = None
    target: Target | None = None

    def __post_init__(self) -> None:
        if self.ours.absent:
            raise Failure(f"{self.work}, {self.case}: {self.ours.absent}")
        if self.theirs:
            _require_agreement(f"{self.work}, {self.case}, {self.beside}", self.ours, self.theirs)

    @property
    def met(self) -> bool | None:
        """Whether the target is met, or ``None`` where there is none or the runs cannot tell."""
        theirs = self.theirs or Run(absent="no other side")
        if self.target is None or (self.target.relative and theirs.absent):
            return None
        return self.target.is_met(self.ours, theirs) or (None if theirs.unfinished else False)


def agree(one: Any, other: Any) -> bool:
    """Whether two answers are the same, floats to within the tolerance."""
    match one, other:
        case dict(), dict():
            return one.keys() == other.keys() and all(agree(one[key], other[key]) for key in one)
        case list(), list():
            return len(one) == len(other) and all(map(agree, one, other))
        case float(), float():
            return abs(one - other) <= TOLERANCE
    return one == other


def _require_agreement(job: str, one: Run, other: Run) -> None:
    if not (other.absent or other.unfinished or agree(one.answer, other.answer)):
        raise Failure(f"{job}: the answers differ: {one.answer!r:.300}, {other.answer!r:.300}")
