"""A shard is a part of a search that can be judged alone, in any process."""

from collections.abc import Hashable, Mapping
from typing import Protocol

from attrs import field, frozen

from refutable.properties.statement import AnyProperty


@frozen
class Tally:
    """How many cases were judged, how many met the precondition, and the first that failed."""

    cases: int = 0
    met: int = 0
    failure: object = None

    def __add__(self, later: "Tally") -> "Tally":
        return Tally(self.cases + later.cases, self.met + later.met, later.failure)


class Shard(Protocol):
    """Names some cases, and holds none."""

    @property
    def stage(self) -> str:
        """The part of the search that it belongs to, named for people."""

    @property
    def share(self) -> float:
        """How much of that stage comes before it."""

    @property
    def lot(self) -> Hashable:
        """Shards of one lot are cheaper in a process that has judged one. ``None`` is no lot."""

    def judge(self, property: AnyProperty, subject: object) -> Tally:
        """Judge its cases, up to the first that fails."""


@frozen
class Trail:
    """How far a search has come: its first ``passed`` shards held, with these totals by stage."""

    passed: int = 0
    totals: Mapping[str, Tally] = field(factory=dict)

    def total(self, stage: str) -> Tally:
        """What has passed of one stage."""
        return self.totals.get(stage, Tally())

    def after(self, shard: Shard, tally: Tally) -> "Trail":
        """The trail once the next shard has passed too."""
        return Trail(self.passed + 1, {**self.totals, shard.stage: self.total(shard.stage) + tally})
