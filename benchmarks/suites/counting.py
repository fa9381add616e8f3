"""PreDCA's g-factor by counting, beside the literal reading in tests/, which lists every policy.

No other tool computes it. The locks are random. Times are CPU time.
"""

import random
from collections.abc import Iterator
from functools import partial
from typing import Any

from harness.comparison import Comparison, faster, within
from harness.process import sides
from harness.setting import Setting
from harness.side import Passes


def measure(setting: Setting) -> Iterator[Comparison]:
    *jobs, large = [[size, setting.seed] for size in (8, 12, 64)]
    for (size, _), one, other in zip(jobs, sides(ours, jobs), sides(literal, jobs), strict=True):
        yield Comparison("g-factor", f"2^{size} policies", one, "listing", other, faster(10))
    yield Comparison("g-factor", "2^64 policies", *sides(ours, [large]), target=within(1))


def random_lock(size: int, seed: int) -> Any:
    """A lock with unequally likely observations, and a player who is right on about 70%."""
    from refutable import Rational, predca

    rng = random.Random(seed)
    world, weights = predca.lock(size).world, [rng.randint(1, 20) for _ in range(size)]
    seen = predca.noise("O", [Rational(weight, sum(weights)) for weight in weights])
    policy = [predca.key(o) ^ (rng.random() < 0.3) for o in range(size)]
    return predca.Hypothesis(
        predca.World([seen, *world.variables[1:]], world.agents), {"player": policy}
    )


def ours(job: list[int]) -> Passes:
    from refutable.predca import g_factor

    def chance(h: Any) -> str:
        return str(1 / g_factor(h, "player", "R").power)

    chance(random_lock(40, 0))  # loads the libraries
    yield partial(chance, random_lock(*job))  # once, since an equal lock would be remembered


def literal(job: list[int]) -> Passes:
    from reference.predca import matching

    from refutable.predca import scaled

    h = random_lock(*job)
    yield lambda: str(matching(h, "player", [scaled(h.world.variable("R"))]))
