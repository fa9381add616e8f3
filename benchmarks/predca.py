"""The g-factor by counting, beside the g-factor by listing every policy.

    python benchmarks/predca.py

No other tool computes it, so the peer is the literal definition that the tests use. Both answers
must agree. ``measure`` gives the timings and ``render`` prints them.
"""

import random
import runpy
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from refutable import predca
from refutable.spec.exact import Rational
from refutable.text.layout import table

REFERENCE = Path(__file__).resolve().parents[1] / "tests" / "reference" / "predca.py"
SIZES = (4, 8, 12, 64, 640)
MOST_LISTED = 12


@dataclass(frozen=True)
class Timing:
    """CPU seconds for one g-factor. ``listing`` is ``None`` where there are too many policies."""

    case: str
    counting: float
    listing: float | None


def random_lock(size: int, rng: random.Random) -> predca.Hypothesis:
    """A lock with unequally likely observations, and a player who is right on about 70%."""
    world, weights = predca.lock(size).world, [rng.randint(1, 20) for _ in range(size)]
    seen = predca.noise("O", [Rational(weight, sum(weights)) for weight in weights])
    policy = [predca.key(o) ^ (rng.random() < 0.3) for o in range(size)]
    return predca.Hypothesis(
        predca.World([seen, *world.variables[1:]], world.agents), {"player": policy}
    )


def timed(work: Callable[[], object]) -> tuple[float, object]:
    """The CPU seconds that some work takes, and its result."""
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def counted(h: predca.Hypothesis) -> Rational:
    """The probability in g."""
    return 1 / predca.g_factor(h, "player", "R").power


def measure(seed: int = 0) -> Iterator[Timing]:
    """Time both on fresh locks, so that nothing comes from a cache."""
    listed, rng = runpy.run_path(str(REFERENCE))["matching"], random.Random(seed)
    counted(random_lock(40, rng))  # imports what counting needs
    for size in SIZES:
        h = random_lock(size, rng)
        seconds, ours = timed(partial(counted, h))
        slow = None
        if size <= MOST_LISTED:
            goal = predca.scaled(h.world.variable("R"))
            slow, theirs = timed(partial(listed, h, "player", [goal]))
            if ours != theirs:
                raise AssertionError(f"counting gives {ours} and listing {theirs}")
        yield Timing(f"lock of {size} (2^{size} policies)", seconds, slow)


def render(timings: Iterable[Timing]) -> str:
    """The timings as a table."""
    rows = [("g-factor", "counting", "listing", "ratio")]
    for t in timings:
        slow = ("", "")
        if t.listing is not None:
            slow = (f"{1000 * t.listing:,.1f} ms", f"{t.listing / t.counting:,.0f}x")
        rows.append((t.case, f"{1000 * t.counting:,.1f} ms", *slow))
    return table(rows)


if __name__ == "__main__":
    print(render(measure()))
