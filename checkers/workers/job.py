"""The account of one search. Its shards may finish in any order, and count in their own."""

from collections import deque
from collections.abc import Iterator

from attrs import define, field

from refutable.checkers.shard import Shard, Tally, Trail
from refutable.properties.statement import AnyProperty

MAX_LOSSES = 3
"""A shard that has cost this many workers their lives is not tried again."""

_MAX_AHEAD = 10_000


@define(eq=False)
class Task:
    """A shard that does not count yet. ``fault`` says why a worker could not judge it."""

    shard: Shard
    is_running: bool = False
    tally: Tally | None = None
    fault: str | None = None
    losses: int = 0

    @property
    def has_passed(self) -> bool:
        return self.tally is not None and self.tally.failure is None

    @property
    def is_stopped(self) -> bool:
        """Whether the search may end here, so that later shards are not worth starting."""
        failed = self.tally is not None and not self.has_passed
        return failed or self.fault is not None or self.losses >= MAX_LOSSES


@define(eq=False)
class Job:
    """``trail`` covers the shards that have passed with none missing, and no others.

    ``failed`` is the shard after those, once its failure is accepted. ``parcel`` is the question
    as workers get it, or ``None`` if it stays in this process.
    """

    name: str
    property: AnyProperty
    subject: object
    _shards: Iterator[Shard]
    trail: Trail
    failed: tuple[Shard, Tally] | None = None
    parcel: bytes | None = None
    _open: deque[Task] = field(factory=deque)

    def first(self) -> Task | None:
        """Count what can be counted, and give the task that holds up the rest, if any does."""
        while self._open or self._extend():
            task = self._open[0]
            if task.tally is None or not task.has_passed:
                return None if self.failed else task
            self.trail = self.trail.after(task.shard, task.tally)
            self._open.popleft()
        return None

    def waiting(self, most_running: float) -> Task | None:
        """The first task that is worth starting, unless so many are running already."""
        running = 0
        for task in self._open:
            running += task.is_running
            if task.is_stopped or running >= most_running:
                return None
            if not task.is_running and task.tally is None:
                return task
        return self._open[-1] if len(self._open) < _MAX_AHEAD and self._extend() else None

    def left(self, most: int) -> int:
        """How many shards do not count yet, or ``most`` if there are more."""
        while len(self._open) < most and self._extend():
            pass
        return min(len(self._open), most)

    def _extend(self) -> bool:
        if (shard := next(self._shards, None)) is not None:
            self._open.append(Task(shard))
        return shard is not None
