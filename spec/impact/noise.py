"""How the real world and idle worlds draw their next states together."""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Literal, TypeAlias

from refutable.spec.exact import ONE, Rational
from refutable.spec.impact.environment import Distribution, State

Noise: TypeAlias = Literal["shared", "independent"]


def together(
    worlds: Sequence[Distribution], noise: Noise
) -> list[tuple[tuple[State, ...], Rational]]:
    """The joint distribution of several worlds' next states.

    Under ``shared`` noise, worlds whose distributions are equal take one draw between them. Every
    other draw is independent.
    """
    certain = [world[0][0] for world in worlds if len(world) == 1]
    if len(certain) == len(worlds):
        return [(tuple(certain), ONE)]
    leaders = [worlds.index(w) if noise == "shared" else i for i, w in enumerate(worlds)]
    drawing = sorted(set(leaders))
    places = [drawing.index(leader) for leader in leaders]
    return [
        (tuple([draws[place][0] for place in places]), prod([p for _, p in draws], start=ONE))
        for draws in product(*[worlds[i] for i in drawing])
    ]
