"""What a suite is told."""

import random
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from harness.peers import interpreter

T = TypeVar("T")


@dataclass(frozen=True)
class Setting:
    """``folder`` is an empty one for the suite's files, and ``peers`` holds their environments."""

    seed: int
    quick: bool
    folder: Path
    peers: Path | None = None

    def python(self, peer: str) -> str | None:
        return interpreter(self.peers, peer)

    def rng(self) -> random.Random:
        return random.Random(self.seed)

    def some(self, always: list[T], in_full: list[T]) -> list[T]:
        """The cases of a quick run, and the others too in a full one."""
        return always if self.quick else [*always, *in_full]
